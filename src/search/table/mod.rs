//! The transposition table: whole keys, empty at the start, growing to its budget, then replacing
//! the entries that were cheapest to compute.
//!
//! One segment grows until it fills a huge page. From then on a crowded segment splits in two
//! (extendible hashing), so no step moves more than 2 MiB. Each worker probes through its own
//! [`View`], a copy of the directory, so a probe locks nothing but its bucket.

mod bucket;
mod lock;
mod pages;
mod segment;
#[cfg(test)]
mod tests;

use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use bucket::Hashed;
pub(crate) use lock::{Local, Lock, Shared};

use super::Stats;
use super::memory::Memory;
use pages::HUGE_PAGE;
use segment::{Segment, Stored};

const FEWEST_BUCKETS: usize = 4;
/// The hash has this many bits for the directory.
const DEEPEST_LEVEL: u32 = 24;
/// From this many segments on, a probe is likely to miss the cache.
const LARGE_DIRECTORY: usize = 2;

type Directory<K, V, L> = Vec<Arc<Segment<K, V, L>>>;

#[inline(always)]
fn slot(hash: u64, slots: usize) -> usize {
    (hash >> (64 - DEEPEST_LEVEL)) as usize & slots.wrapping_sub(1)
}

/// The slots of the directory that lead to the same segment as `hash`.
fn aliases(hash: u64, level: u32, slots: usize) -> impl Iterator<Item = usize> {
    (slot(hash, 1 << level)..slots).step_by(1 << level)
}

pub(crate) struct Table<'m, K, V, L: Lock> {
    memory: &'m Memory,
    directory: Mutex<Directory<K, V, L>>,
    bytes: AtomicUsize,
}

impl<'m, K: Eq + Hash, V: Copy, L: Lock> Table<'m, K, V, L> {
    /// The buckets of a full-grown segment.
    const WHOLE: usize = match HUGE_PAGE / Segment::<K, V, L>::BUCKET_BYTES {
        ..FEWEST_BUCKETS => FEWEST_BUCKETS,
        buckets => buckets,
    };

    /// The first segment grows fourfold each time, in steps that end exactly at `WHOLE`.
    fn size_above(buckets: usize) -> usize {
        let sizes = std::iter::successors(Some(Self::WHOLE), |size| Some(size / 4));
        sizes.take_while(|&size| size > buckets).last().unwrap_or(Self::WHOLE)
    }

    #[inline]
    pub(crate) fn new(memory: &'m Memory) -> Self {
        Self { memory, directory: Mutex::new(Vec::new()), bytes: AtomicUsize::new(0) }
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_, K, V, L> {
        View { table: self, directory: Vec::new(), probes: 0, hits: 0, evictions: 0 }
    }

    #[inline]
    pub(crate) fn memory(&self) -> &'m Memory {
        self.memory
    }

    fn directory(&self) -> MutexGuard<'_, Directory<K, V, L>> {
        self.directory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn affordable_buckets(&self) -> usize {
        self.memory.room_for_table() / Segment::<K, V, L>::bytes(1, 0)
    }

    fn allocate(&self, buckets: usize, level: u32) -> Option<Arc<Segment<K, V, L>>> {
        let bytes = Segment::<K, V, L>::bytes(buckets, level);
        self.memory.take(bytes).ok()?;
        self.bytes.fetch_add(bytes, Relaxed);
        Segment::new(buckets, level).map(Arc::new)
    }

    fn begin(&self) {
        let mut directory = self.directory();
        let buckets = Self::size_above(FEWEST_BUCKETS - 1).min(self.affordable_buckets());
        if directory.is_empty() && buckets > 0 {
            directory.extend(self.allocate(buckets, 0));
        }
    }

    /// One larger segment, or two halves, to take the place of `old`.
    fn successors(&self, old: &Segment<K, V, L>) -> Option<Directory<K, V, L>> {
        let (whole, affordable) = (Self::WHOLE, self.affordable_buckets());
        if old.len() < whole {
            let buckets = Self::size_above(old.len()).min(affordable);
            let worthwhile = buckets == whole || buckets > old.len() + old.len() / 8;
            worthwhile.then(|| self.allocate(buckets, 0))?.map(|larger| vec![larger])
        } else if affordable >= 2 * whole && old.level < DEEPEST_LEVEL {
            (0..2).map(|_| self.allocate(whole, old.level + 1)).collect()
        } else {
            None
        }
    }

    /// Replaces the segment of `hash`. Other workers miss its entries while they move, which
    /// costs them time and never an answer.
    fn grow(&self, old: &Segment<K, V, L>, hash: u64) {
        if old.claimed.swap(true, Relaxed) {
            return;
        }
        let Some(successors) = self.successors(old) else {
            old.frozen.store(true, Relaxed);
            return;
        };
        let successor = |slot: usize| &successors[(slot >> old.level) & (successors.len() - 1)];
        {
            let mut directory = self.directory();
            if directory.len() < successors.len() << old.level {
                directory.extend_from_within(..);
            }
            for alias in aliases(hash, old.level, directory.len()) {
                directory[alias] = Arc::clone(successor(alias));
            }
            old.retired.store(true, Relaxed);
        }
        old.drain(|key, value, work| {
            successor(slot(key.hash, 1 << DEEPEST_LEVEL)).add(key, value, work);
        });
        let bytes = Segment::<K, V, L>::bytes(old.len(), old.level);
        self.memory.give_back(bytes);
        self.bytes.fetch_sub(bytes, Relaxed);
    }
}

/// One worker's way into a table.
pub(crate) struct View<'t, K, V, L: Lock> {
    table: &'t Table<'t, K, V, L>,
    directory: Directory<K, V, L>,
    probes: u64,
    hits: u64,
    evictions: u64,
}

impl<'t, K: Eq + Hash, V: Copy, L: Lock> View<'t, K, V, L> {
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

    /// Roughly how many times a probe costs what it does in a table that fits the cache.
    #[inline(always)]
    pub(crate) fn slowness(&self) -> u64 {
        (1 + u64::from(L::SHARED) + self.directory.len() as u64 / 2).min(8)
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
