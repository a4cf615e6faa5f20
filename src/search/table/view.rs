//! Probing and storing, for one worker.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::scratch::Scratch;
use super::segment::{Segment, Stored};
use super::{Directory, Hashed, Lock, Table, aliases, slot};
use crate::search::Stats;

/// From this many segments on, a probe is likely to miss the cache.
const LARGE_DIRECTORY: usize = 2;
/// The probes of a search that is long enough to pay for clearing a scratch table.
const SCRATCH_AFTER: u64 = 500;
/// The nodes from which a value is worth the table. On Connect Four, 64 to 256 are about as fast.
const WORTH: u64 = 100;

/// One worker's way into a table.
pub(crate) struct View<'t, K, V, L: Lock> {
    table: &'t Table<'t, K, V, L>,
    directory: Directory<K, V, L>,
    scratch: Scratch<K, V>,
    probes: u64,
    hits: u64,
    evictions: u64,
}

impl<'t, K: Eq + Hash, V: Copy, L: Lock> View<'t, K, V, L> {
    #[inline]
    pub(super) fn new(table: &'t Table<'t, K, V, L>) -> Self {
        Self {
            table,
            directory: Vec::new(),
            scratch: Scratch::new(),
            probes: 0,
            hits: 0,
            evictions: 0,
        }
    }

    pub(crate) fn table(&self) -> &'t Table<'t, K, V, L> {
        self.table
    }

    #[inline(always)]
    fn cached(&self, hash: u64) -> Option<&Arc<Segment<K, V, L>>> {
        self.directory.get(slot(hash, self.directory.len()))
    }

    #[inline(always)]
    fn segment(&mut self, hash: u64) -> Option<&Arc<Segment<K, V, L>>> {
        if L::SHARED && self.cached(hash).is_none_or(|segment| segment.retired.load(Relaxed)) {
            self.refresh(hash);
        }
        self.cached(hash)
    }

    /// Catches up with the table's directory, at least for the segment of `hash`.
    #[cold]
    fn refresh(&mut self, hash: u64) {
        let current = self.table.directory();
        match self.cached(hash) {
            Some(stale) if current.len() == self.directory.len() => {
                for alias in aliases(hash, stale.level, current.len()) {
                    self.directory[alias] = Arc::clone(&current[alias]);
                }
            }
            _ => self.directory.clone_from(&current),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, key: &Hashed<K>) -> Option<V> {
        self.get_if(key, |_| true)
    }

    /// A lookup in which an entry that is not `current` counts as a miss.
    #[inline(always)]
    pub(crate) fn get_if(&mut self, key: &Hashed<K>, current: impl Fn(&V) -> bool) -> Option<V> {
        let value = self.peek(key).filter(current);
        self.counted(value)
    }

    #[inline(always)]
    fn counted(&mut self, value: Option<V>) -> Option<V> {
        self.probes += 1;
        self.hits += u64::from(value.is_some());
        value
    }

    /// A lookup that the statistics leave out.
    #[inline(always)]
    pub(crate) fn peek(&mut self, key: &Hashed<K>) -> Option<V> {
        self.segment(key.hash)?.get(key)
    }

    /// Stores a value that took `nodes` to compute.
    #[inline(always)]
    pub(crate) fn put(&mut self, key: Hashed<K>, value: V, nodes: u64) {
        if self.directory.is_empty() {
            self.grow(key.hash);
        }
        let hash = key.hash;
        let work = (u64::BITS - nodes.leading_zeros()) as u8;
        let Some(segment) = self.segment(hash) else { return };
        match segment.put(key, value, work) {
            Stored::Quietly => {}
            Stored::Crowding => self.grow(hash),
            Stored::Evicting => self.evictions += 1,
        }
    }

    #[cold]
    fn grow(&mut self, hash: u64) {
        match self.cached(hash) {
            Some(segment) => self.table.grow(segment, hash),
            None => self.table.begin(),
        }
        self.refresh(hash);
    }

    /// Like `get`, for a search that stores with [`put_by_worth`](Self::put_by_worth).
    #[inline(always)]
    pub(crate) fn get_by_worth(&mut self, key: &Hashed<K>) -> Option<V> {
        let value = self.scratch.get(key).or_else(|| self.segment(key.hash)?.get_if_likely(key));
        self.counted(value)
    }

    /// Like `put`, for a search that may forget. Once it is under way, only a value that is worth
    /// the wait goes into the table, which so stays small. The others go into the scratch table.
    #[inline(always)]
    pub(crate) fn put_by_worth(&mut self, key: Hashed<K>, value: V, nodes: u64) {
        if self.scratch.is_open() && nodes < WORTH {
            return self.scratch.set(key.hash, Some((key.key, value)));
        }
        self.scratch.set(key.hash, None);
        self.put(key, value, nodes);
        if !self.scratch.is_open() && self.probes >= SCRATCH_AFTER {
            self.scratch.open(self.table.memory);
        }
    }

    pub(crate) fn free_scratch(&mut self) {
        self.scratch.free(self.table.memory);
    }

    /// Whether probes wait on memory, so that [`prefetch`](Self::prefetch) pays.
    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        self.directory.len() >= LARGE_DIRECTORY
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        if let Some(segment) = self.cached(hash) {
            segment.prefetch(hash);
        }
    }

    /// Adds the table's figures, and the peak of memory, to `stats`.
    #[inline]
    pub(crate) fn count_into(&self, stats: &mut Stats) {
        stats.table_probes += self.probes;
        stats.table_hits += self.hits;
        stats.table_evictions += self.evictions;
        stats.table_bytes = self.table.bytes.load(Relaxed);
        stats.bytes = self.table.memory.peak();
    }
}
