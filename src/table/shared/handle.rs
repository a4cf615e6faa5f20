//! How one worker probes the shared table and stores into it.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::bucket::{HashedKey, WORK_MODULUS};
use super::segment::{Insertion, Segment};
use super::{Directory, SharedTable, aliases, lock, slot};
use crate::run::{Halt, Limiter, Stats};
use crate::table::front_cache::{FrontCache, SHARED_ENTRY_COST};
use crate::table::hash::uniform_hash;
use crate::table::keys::ProbedKey;
use crate::table::{AGEING, KeySource, ProbeCounts, TableStats, TranspositionTable, work_class};

type NewHandle<N, K, V> = fn(&Arc<SharedTable<K, V>>) -> TableHandle<N, K, V>;

/// One worker's access to a [`SharedTable`], with keys from the [`KeySource`] `N`.
pub(crate) struct TableHandle<N, K, V> {
    table: Arc<SharedTable<K, V>>,
    /// A copy of the table's directory, which may be out of date.
    directory: Directory<K, V>,
    front: FrontCache<K, V>,
    counts: ProbeCounts,
    keys: PhantomData<N>,
}

impl<N, K: Eq + Hash, V: Copy> TableHandle<N, K, V> {
    pub(crate) fn new(table: &Arc<SharedTable<K, V>>) -> Self {
        Self {
            table: Arc::clone(table),
            directory: Vec::new(),
            front: FrontCache::new(&table.memory),
            counts: ProbeCounts::default(),
            keys: PhantomData,
        }
    }

    /// Keeps the entries of small subtrees in this worker's own [`FrontCache`], and out of the
    /// shared table.
    pub(crate) fn with_front_cache(mut self) -> Self {
        self.front.is_enabled = true;
        self
    }

    /// The table, and the function that makes another worker's handle like this one.
    pub(crate) fn share(&self) -> (Arc<SharedTable<K, V>>, NewHandle<N, K, V>) {
        let with_front_cache: NewHandle<N, K, V> = |table| Self::new(table).with_front_cache();
        (Arc::clone(&self.table), if self.front.is_enabled { with_front_cache } else { Self::new })
    }

    /// The segment of `hash` in the copy of the directory. It may be retired.
    #[inline(always)]
    fn known_segment(&self, hash: u64) -> Option<&Arc<Segment<K, V>>> {
        self.directory.get(slot(hash, self.directory.len()))
    }

    /// Updates the copy of the directory if it has no live segment for `hash`.
    #[inline(always)]
    fn refresh_if_stale(&mut self, hash: u64) {
        if self.known_segment(hash).is_none_or(|segment| segment.retired.load(Relaxed)) {
            self.refresh(hash);
        }
    }

    #[cold]
    fn refresh(&mut self, hash: u64) {
        let current = lock(&self.table.directory);
        match self.known_segment(hash) {
            Some(stale) if current.len() == self.directory.len() => {
                for alias in aliases(hash, stale.local_depth, current.len()) {
                    self.directory[alias] = Arc::clone(&current[alias]);
                }
            }
            _ => self.directory.clone_from(&current),
        }
    }

    #[cold]
    fn grow(&mut self, hash: u64) {
        match self.known_segment(hash) {
            Some(segment) => self.table.grow(segment, hash),
            None => self.table.add_first_segment(),
        }
        self.refresh(hash);
    }

    #[inline(always)]
    fn get(directory: &Directory<K, V>, hash: u64, key: &K, has_front_cache: bool) -> Option<V> {
        let segment = directory.get(slot(hash, directory.len()))?;
        // The cache line of the entry is known only after the tags are read, so prefetching the
        // whole bucket saves a second cache miss. After a miss the bucket arrives in time for the
        // store, but behind a front cache most stores never reach the bucket.
        if !has_front_cache || segment.may_contain(hash) {
            segment.prefetch(hash);
        }
        segment.get(hash, key)
    }

    #[inline(always)]
    fn insert(&mut self, hash: u64, key: K, value: V, work: u8) {
        if self.directory.is_empty() {
            self.grow(hash);
        }
        self.refresh_if_stale(hash);
        let Some(segment) = self.known_segment(hash) else { return };
        let memory = &self.table.memory;
        let work = work.wrapping_add(self.table.epoch.load(Relaxed)) % WORK_MODULUS;
        let bytes = memory.heap_of_key(&key);
        let may_add = bytes == 0 || memory.room_for_table() >= bytes;
        let may_store = may_add || memory.room_to_replace() >= bytes;
        if !may_store || bytes > 0 && lock(&self.table.key_heap).add(bytes).is_err() {
            return;
        }
        match segment.insert(HashedKey { hash, key }, value, work, may_add) {
            Insertion::Updated => self.table.release_key_heap(bytes),
            Insertion::Added => {}
            Insertion::Overloaded => self.grow(hash),
            Insertion::Evicted(key) => {
                self.table.release_key_heap(memory.heap_of_key(&key));
                self.counts.evictions += 1;
            }
        }
    }
}

impl<G, N: KeySource<G>, V: Copy> TranspositionTable<G, V> for TableHandle<N, N::Key, V> {
    const SHARED: bool = true;
    type Keys = N;
    type Ticket = Option<ProbedKey<N::Key>>;

    #[inline(always)]
    fn probe(
        &mut self,
        game: &G,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Self::Ticket), Halt> {
        let Some(key) = N::key(game) else { return Ok((None, None)) };
        let hash = uniform_hash(&key);
        self.refresh_if_stale(hash);
        let has_front_cache = self.front.is_enabled;
        let value =
            self.front.get(hash, &key, || Self::get(&self.directory, hash, &key, has_front_cache));
        Ok((self.counts.record(value), Some(ProbedKey::new(hash, key, limiter))))
    }

    #[inline(always)]
    fn store(
        &mut self,
        _: &G,
        ticket: Self::Ticket,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Halt> {
        let Some(ProbedKey { hash, key, nodes_before, is_flagged }) = ticket else { return Ok(()) };
        let nodes = limiter.nodes() - nodes_before;
        if let Some(key) = self.front.offer((hash, key), value, nodes, SHARED_ENTRY_COST) {
            self.insert(hash, key, value, work_class(nodes));
        }
        if is_flagged {
            self.table.busy.lower(hash);
        }
        Ok(())
    }

    #[inline(always)]
    fn wants_prefetch(&self, _: &G) -> bool {
        self.directory.len() > 1
    }

    #[inline(always)]
    fn prefetch(&self, game: &G) -> u64 {
        let hash = N::key(game).map_or(0, |key| uniform_hash(&key));
        if let Some(segment) = self.known_segment(hash) {
            segment.prefetch(hash);
        }
        hash
    }

    fn flag_as_busy(&self, ticket: &mut Self::Ticket) {
        if let Some(probed @ ProbedKey { is_flagged: false, .. }) = ticket {
            self.table.busy.raise(probed.hash);
            probed.is_flagged = true;
        }
    }

    #[inline(always)]
    fn is_busy(&self, ticket: &Self::Ticket) -> bool {
        ticket.as_ref().is_some_and(|probed| self.table.busy.is_raised(probed.hash))
    }

    fn stored_by_others(&mut self, ticket: &Self::Ticket) -> Option<V> {
        let probed = ticket.as_ref().filter(|probed| probed.is_flagged)?;
        // A worker that stores a position lowers its flag.
        if self.table.busy.is_raised(probed.hash) {
            return None;
        }
        self.refresh_if_stale(probed.hash);
        Self::get(&self.directory, probed.hash, &probed.key, self.front.is_enabled)
    }

    fn abandon(&self, ticket: Self::Ticket) {
        if let Some(ProbedKey { hash, is_flagged: true, .. }) = ticket {
            self.table.busy.lower(hash);
        }
    }
}

impl<N, K: Eq + Hash, V: Copy> TableStats for TableHandle<N, K, V> {
    fn count_into(&self, stats: &mut Stats) {
        self.counts.add_to(stats);
        stats.table_bytes += self.table.bytes();
    }

    /// To visit every bucket would take long, so later entries get a higher class instead. That
    /// waits until the table is full, because the classes of entries that stay too long wrap
    /// around.
    fn age(&mut self) {
        if std::mem::take(&mut self.counts).evictions > 0 {
            self.table.epoch.fetch_add(AGEING, Relaxed);
        }
    }
}
