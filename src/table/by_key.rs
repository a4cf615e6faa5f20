//! The memo that keeps each open position's key, and looks it up again to store.

use std::marker::PhantomData;

use super::{BusyFlags, KeySource, Memo, TableStats};
use crate::run::{Halt, Limit, Limiter, Stats};

/// A hash table. `hash` is always [`Store::hash`] of the key.
pub(crate) trait Store<K, V>: TableStats {
    const SHARED: bool;

    fn hash(key: &K) -> u64;

    fn get(&mut self, hash: u64, key: &K) -> Option<V>;

    /// A lookup that the statistics leave out.
    fn peek(&mut self, hash: u64, key: &K) -> Option<V>;

    /// Like `get`, for a key that is seldom there and seldom stored.
    #[inline(always)]
    fn get_unlikely(&mut self, hash: u64, key: &K) -> Option<V> {
        self.get(hash, key)
    }

    /// Stores a value that took `nodes` to compute.
    fn put(
        &mut self,
        hash: u64,
        key: K,
        value: V,
        nodes: u64,
        limiter: &mut Limiter,
    ) -> Result<(), Limit>;

    /// Whether it has outgrown the caches.
    fn is_large(&self) -> bool;

    fn prefetch(&self, hash: u64);

    /// The flags by which workers tell where they are, if the table is shared.
    #[inline(always)]
    fn busy(&self) -> Option<&BusyFlags> {
        None
    }
}

pub(crate) struct ByKey<N, S> {
    store: S,
    keys: PhantomData<N>,
}

pub(crate) struct OpenKey<K> {
    hash: u64,
    key: K,
    /// The worker's node count when it opened the position.
    opened_at: u64,
    is_flagged: bool,
}

impl<N, S> ByKey<N, S> {
    #[inline]
    pub(crate) fn new(store: S) -> Self {
        Self { store, keys: PhantomData }
    }
}

impl<G, V, N: KeySource<G>, S: Store<N::Key, V>> Memo<G, V> for ByKey<N, S> {
    const SHARED: bool = S::SHARED;
    type Keys = N;
    type Ticket = Option<OpenKey<N::Key>>;

    #[inline(always)]
    fn probe(
        &mut self,
        game: &G,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Self::Ticket), Halt> {
        let Some(key) = N::key(game) else { return Ok((None, None)) };
        let hash = S::hash(&key);
        let value = self.store.get(hash, &key);
        Ok((value, Some(OpenKey { hash, key, opened_at: limiter.nodes(), is_flagged: false })))
    }

    #[inline(always)]
    fn store(
        &mut self,
        _: &G,
        ticket: Self::Ticket,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Halt> {
        let Some(OpenKey { hash, key, opened_at, is_flagged }) = ticket else { return Ok(()) };
        self.store.put(hash, key, value, limiter.nodes() - opened_at, limiter)?;
        if let Some(busy) = self.store.busy().filter(|_| is_flagged) {
            busy.lower(hash);
        }
        Ok(())
    }

    fn flag_as_busy(&self, ticket: &mut Self::Ticket) {
        if let (Some(busy), Some(open @ OpenKey { is_flagged: false, .. })) =
            (self.store.busy(), ticket)
        {
            busy.raise(open.hash);
            open.is_flagged = true;
        }
    }

    fn overtaken(&mut self, ticket: &Self::Ticket) -> Option<V> {
        let open = ticket.as_ref().filter(|open| open.is_flagged)?;
        if self.store.busy()?.is_raised(open.hash) {
            return None;
        }
        self.store.peek(open.hash, &open.key)
    }

    fn abandon(&self, ticket: Self::Ticket) {
        if let (Some(busy), Some(OpenKey { hash, is_flagged: true, .. })) =
            (self.store.busy(), ticket)
        {
            busy.lower(hash);
        }
    }

    #[inline(always)]
    fn is_busy(&self, ticket: &Self::Ticket) -> bool {
        self.store.busy().zip(ticket.as_ref()).is_some_and(|(busy, open)| busy.is_raised(open.hash))
    }

    #[inline(always)]
    fn wants_prefetch(&self, _: &G) -> bool {
        self.store.is_large()
    }

    #[inline(always)]
    fn prefetch(&self, game: &G) -> u64 {
        let hash = N::key(game).map_or(0, |key| S::hash(&key));
        self.store.prefetch(hash);
        hash
    }

    #[inline(always)]
    fn prefetch_entry(&self, _: u64) {}
}

impl<N, S: TableStats> TableStats for ByKey<N, S> {
    fn count_into(&self, stats: &mut Stats) {
        self.store.count_into(stats);
    }
}
