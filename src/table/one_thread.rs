//! The memo of a puzzle search on one thread: the hash table, or the array where a game has one.

use std::hash::Hash;

use super::dense::{Compact, DenseTable};
use super::hash::neighbourly;
use super::local::{Reservation, Table};
use super::{Memo, Store, TableStats};
use crate::game::Keyed;
use crate::run::mode::Memoized;
use crate::run::{Halt, Limiter, Memory, Stats};

/// For a game without a `dense_key`, the code for the array compiles away.
pub(crate) struct OneThreadMemo<K, V> {
    hashed: Table<K, V>,
    dense: DenseTable<V>,
}

impl<K: Eq + Hash, V: Compact> OneThreadMemo<K, V> {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { hashed: Table::new(memory), dense: DenseTable::new(memory) }
    }

    #[inline(always)]
    fn probe_hashed<G: Keyed<Key = K>>(
        &mut self,
        game: &G,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Reservation), Halt> {
        let (value, reservation) = self.hashed.reserve_position(game, V::BLANK, limiter)?;
        Ok((value.filter(|value| !value.is_blank()), reservation))
    }

    #[inline(always)]
    fn store_hashed<G: Keyed<Key = K>>(
        &mut self,
        game: &G,
        reservation: Reservation,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Halt> {
        if !self.hashed.settle(reservation, value) {
            self.hashed.settle_late(game.key(), reservation, value, limiter)?;
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn probe_without_array<G: Keyed<Key = K>>(
        &mut self,
        game: &G,
        dense_key: (usize, usize),
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Reservation), Halt> {
        self.dense.validate(dense_key)?;
        self.probe_hashed(game, limiter)
    }

    #[cold]
    #[inline(never)]
    fn store_without_array<G: Keyed<Key = K>>(
        &mut self,
        game: &G,
        (index, reservation): (usize, Reservation),
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Halt> {
        self.dense.note_early(index, value);
        self.store_hashed(game, reservation, value, limiter)
    }
}

impl<G: Keyed, V: Compact> Memo<G, V> for OneThreadMemo<G::Key, V> {
    const SHARED: bool = false;
    type Keys = Memoized;
    type Ticket = Reservation;

    #[inline(always)]
    fn probe(&mut self, game: &G, limiter: &mut Limiter) -> Result<(Option<V>, Reservation), Halt> {
        match game.dense_key() {
            None => self.probe_hashed(game, limiter),
            Some(key) if self.dense.covers(key) => Ok((self.dense.get(key.0), Reservation::NONE)),
            Some(key) => self.probe_without_array(game, key, limiter),
        }
    }

    #[inline(always)]
    fn store(
        &mut self,
        game: &G,
        reservation: Reservation,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Halt> {
        match game.dense_key() {
            None => self.store_hashed(game, reservation, value, limiter),
            Some(key) if self.dense.covers(key) => {
                self.dense.put(key.0, value);
                Ok(())
            }
            Some((index, _)) => {
                self.store_without_array(game, (index, reservation), value, limiter)
            }
        }
    }

    #[inline(always)]
    fn wants_prefetch(&self, game: &G) -> bool {
        game.dense_key().is_none() && self.hashed.waits_on_memory()
    }

    #[inline(always)]
    fn prefetch(&self, game: &G) -> u64 {
        let hash = match game.borrowed_key() {
            Some(key) => neighbourly(key),
            None => neighbourly(&game.key()),
        };
        self.hashed.prefetch(hash);
        hash
    }

    #[inline(always)]
    fn prefetch_entry(&self, hash: u64) {
        self.hashed.prefetch_entry(hash);
    }
}

impl<K: Eq + Hash, V: Compact> TableStats for OneThreadMemo<K, V> {
    fn count_into(&self, stats: &mut Stats) {
        self.hashed.count_into(stats);
        self.dense.count_into(stats);
    }
}
