//! The transposition table of `AlphaBeta` on one thread.

use std::hash::Hash;
use std::marker::PhantomData;

use super::front_cache::{FrontCache, LOCAL_ENTRY_COST};
use super::hash::local_hash;
use super::keys::ProbedKey;
use super::{KeySource, Table, TableStats, TranspositionTable};
use crate::run::{Halt, Limiter, Memory, Stats};

/// A hash table with keys from the [`KeySource`] `N`.
///
/// A probe adds no entry, because only the store can tell whether a position belongs in the front
/// cache or in the table.
pub(crate) struct TwoPlayerTable<N, K, V> {
    front: FrontCache<K, V>,
    table: Table<K, V>,
    keys: PhantomData<N>,
}

impl<N, K: Eq + Hash, V: Copy> TwoPlayerTable<N, K, V> {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { front: FrontCache::new(memory), table: Table::new(memory), keys: PhantomData }
    }

    /// Keeps the entries of small subtrees in a [`FrontCache`], and out of the table.
    pub(crate) fn with_front_cache(mut self) -> Self {
        self.front.is_enabled = true;
        self
    }
}

impl<G, N: KeySource<G>, V: Copy> TranspositionTable<G, V> for TwoPlayerTable<N, N::Key, V> {
    type Keys = N;
    type Ticket = Option<ProbedKey<N::Key>>;

    #[inline(always)]
    fn probe(
        &mut self,
        game: &G,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Self::Ticket), Halt> {
        let Some(key) = N::key(game) else { return Ok((None, None)) };
        let hash = local_hash(&key);
        let value = self.front.get(hash, &key, || self.table.get(hash, &key));
        Ok((self.table.counts.record(value), Some(ProbedKey::new(hash, key, limiter))))
    }

    #[inline(always)]
    fn store(
        &mut self,
        _: &G,
        ticket: Self::Ticket,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Halt> {
        let Some(ProbedKey { hash, key, nodes_before, .. }) = ticket else { return Ok(()) };
        let nodes = limiter.nodes() - nodes_before;
        if let Some(key) = self.front.offer((hash, key), value, nodes, LOCAL_ENTRY_COST) {
            self.table.insert(hash, key, value, nodes, limiter)?;
        }
        Ok(())
    }
}

impl<N, K, V> TableStats for TwoPlayerTable<N, K, V> {
    fn count_into(&self, stats: &mut Stats) {
        self.table.count_into(stats);
    }

    fn age(&mut self) {
        self.table.age();
    }
}
