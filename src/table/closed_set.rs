//! One numbering of positions, for the searches that treat a game as a graph.

use std::hash::Hash;

use super::{Table, TableStats};
use crate::game::Keyed;
use crate::run::{Limit, Limiter, Memory, Stats};

/// The positions that a search has generated, each with a value `V`, such as its distance.
///
/// Positions are numbered from 0 in the order of their insertion, so a search can keep more about
/// them in plain lists, and can name a position in four bytes.
pub(crate) struct ClosedSet<K, V>(Table<K, V>);

impl<K: Eq + Hash, V: Copy> ClosedSet<K, V> {
    /// A set that keeps every position, and gives [`Limit::Memory`] when it is full.
    pub(crate) fn new(memory: &Memory) -> Self {
        Self(Table::without_eviction(memory))
    }

    /// A set that forgets positions when it is full. Its numbers have no meaning.
    pub(crate) fn evicting(memory: &Memory) -> Self {
        Self(Table::new(memory))
    }

    /// Returns the number of the position of `game`, and its old value if the position is known.
    ///
    /// A new position gets `value`. A known position gets it if `improves` accepts the old value.
    #[inline(always)]
    pub(crate) fn insert<G: Keyed<Key = K>>(
        &mut self,
        game: &G,
        value: V,
        improves: impl FnOnce(V) -> bool,
        limiter: &mut Limiter,
    ) -> Result<(u32, Option<V>), Limit> {
        let (old, entry) = self.0.probe_position(game, value, limiter)?;
        if old.is_some_and(improves)
            && self.0.overwrite(entry, value)
            && game.borrowed_key().is_some()
        {
            // The key is the state, and its `Eq` may merge mirror images. The search must go on
            // from the image that the better line has reached.
            self.0.replace_key(entry, game.key());
        }
        Ok((self.0.number(entry)?, old))
    }

    /// Puts a game that has [`Keyed::restore_from_key`] in the position with this number.
    #[inline(always)]
    pub(crate) fn restore<G: Keyed<Key = K>>(&self, number: u32, game: &mut G) {
        if let Some((key, _)) = self.0.entry_at(number) {
            game.restore_from_key(key);
        }
    }

    #[inline]
    pub(crate) fn value(&self, number: u32) -> Option<V> {
        self.0.entry_at(number).map(|&(_, value)| value)
    }

    #[inline]
    pub(crate) fn key(&self, number: u32) -> Option<&K> {
        self.0.entry_at(number).map(|(key, _)| key)
    }

    #[inline]
    pub(crate) fn set_value(&mut self, number: u32, value: V) {
        self.0.set_value(number, value);
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// The keys, in the order of their numbers.
    pub(crate) fn into_keys(self) -> impl Iterator<Item = K> {
        self.into_entries().into_iter().map(|(key, _)| key)
    }

    /// The keys with their values, in the order of their numbers.
    pub(crate) fn into_entries(self) -> Vec<(K, V)> {
        self.0.into_entries()
    }
}

impl<K: Eq + Hash, V: Copy> TableStats for ClosedSet<K, V> {
    fn count_into(&self, stats: &mut Stats) {
        self.0.count_into(stats);
    }
}
