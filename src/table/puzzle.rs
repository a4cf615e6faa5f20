//! The transposition table of a puzzle search on one thread.

use std::hash::Hash;

use super::dense::{Compact, DenseTable};
use super::hash::local_hash;
use super::local::{Reservation, Table};
use super::{TableStats, TranspositionTable};
use crate::game::Keyed;
use crate::run::mode::Memoized;
use crate::run::{Halt, Limiter, Memory, Stats};

/// A hash table, and an array that takes over if the game has a `dense_key`. For any other game
/// the code for the array compiles away.
///
/// Nearly every probe that misses is followed by a store. So the probe adds a blank entry at once,
/// and the store needs no second lookup.
pub(crate) struct PuzzleTable<K, V> {
    hashed: Table<K, V>,
    dense: DenseTable<V>,
}

impl<K: Eq + Hash, V: Compact> PuzzleTable<K, V> {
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
        let (value, reservation) = self.hashed.probe_position(game, V::BLANK, limiter)?;
        Ok((value.filter(|value| !value.is_blank()), reservation))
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
        self.dense.note_early_store(index, value);
        self.hashed.store(reservation, value, || Some(game.key()), limiter)
    }
}

impl<G: Keyed, V: Compact> TranspositionTable<G, V> for PuzzleTable<G::Key, V> {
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
            None => self.hashed.store(reservation, value, || Some(game.key()), limiter),
            Some(key) if self.dense.covers(key) => {
                self.dense.insert(key.0, value);
                Ok(())
            }
            Some((index, _)) => {
                self.store_without_array(game, (index, reservation), value, limiter)
            }
        }
    }

    #[inline(always)]
    fn wants_prefetch(&self, game: &G) -> bool {
        game.dense_key().is_none() && self.hashed.is_memory_bound()
    }

    #[inline(always)]
    fn prefetch(&self, game: &G) -> u64 {
        let hash = match game.borrowed_key() {
            Some(key) => local_hash(key),
            None => local_hash(&game.key()),
        };
        self.hashed.prefetch_slot(hash);
        hash
    }

    #[inline(always)]
    fn prefetch_entry(&self, hash: u64) {
        self.hashed.prefetch_entry(hash);
    }
}

impl<K, V> TableStats for PuzzleTable<K, V> {
    fn count_into(&self, stats: &mut Stats) {
        self.hashed.count_into(stats);
        self.dense.count_into(stats);
    }
}
