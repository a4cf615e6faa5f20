//! The hash table of a search on several threads.
//!
//! One segment grows until it fills a huge page. From then on a crowded segment splits in two
//! (extendible hashing), so no step moves more than 2 MiB. Each worker probes through its own
//! [`TableHandle`], a copy of the directory, so a probe locks nothing but its bucket.

mod bucket;
mod busy;
mod handle;
mod segment;

use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use busy::BusyFlags;
pub(crate) use handle::TableHandle;

use crate::run::Memory;
use crate::run::system::HUGE_PAGE;
use segment::{Segment, Stored};

const FEWEST_BUCKETS: usize = 4;
/// The hash has this many bits for the directory.
const DEEPEST_LEVEL: u32 = 24;

type Directory<K, V> = Vec<Arc<Segment<K, V>>>;

/// A key that panics while compared leaves the table whole, and ends the search anyway.
#[inline(always)]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline(always)]
fn slot(hash: u64, slots: usize) -> usize {
    (hash >> (64 - DEEPEST_LEVEL)) as usize & slots.wrapping_sub(1)
}

/// The slots of the directory that lead to the same segment as `hash`.
fn aliases(hash: u64, level: u32, slots: usize) -> impl Iterator<Item = usize> {
    (slot(hash, 1 << level)..slots).step_by(1 << level)
}

pub(crate) struct SharedTable<K, V> {
    memory: Memory,
    directory: Mutex<Directory<K, V>>,
    bytes: AtomicUsize,
    pub(crate) busy: BusyFlags,
}

impl<K: Eq + Hash, V: Copy> SharedTable<K, V> {
    /// The buckets of a full-grown segment.
    const WHOLE: usize = match HUGE_PAGE / Segment::<K, V>::BUCKET_BYTES {
        ..FEWEST_BUCKETS => FEWEST_BUCKETS,
        buckets => buckets,
    };

    /// The first segment grows fourfold each time, in steps that end exactly at `WHOLE`.
    fn size_above(buckets: usize) -> usize {
        let sizes = std::iter::successors(Some(Self::WHOLE), |size| Some(size / 4));
        sizes.take_while(|&size| size > buckets).last().unwrap_or(Self::WHOLE)
    }

    #[inline]
    pub(crate) fn new(memory: &Memory) -> Arc<Self> {
        Arc::new(Self {
            memory: memory.clone(),
            directory: Mutex::new(Vec::new()),
            bytes: AtomicUsize::new(0),
            busy: BusyFlags::new(),
        })
    }

    fn affordable_buckets(&self) -> usize {
        self.memory.room_for_table() / Segment::<K, V>::bytes(1, 0)
    }

    fn allocate(&self, buckets: usize, level: u32) -> Option<Arc<Segment<K, V>>> {
        let bytes = Segment::<K, V>::bytes(buckets, level);
        let segment = self.memory.allocate(bytes, || Segment::new(buckets, level)).ok()?;
        self.bytes.fetch_add(bytes, Relaxed);
        Some(Arc::new(segment))
    }

    fn begin(&self) {
        let mut directory = lock(&self.directory);
        let buckets = Self::size_above(FEWEST_BUCKETS - 1).min(self.affordable_buckets());
        if directory.is_empty() && buckets > 0 {
            directory.extend(self.allocate(buckets, 0));
        }
    }

    /// One larger segment, or two halves, to take the place of `old`.
    fn successors(&self, old: &Segment<K, V>) -> Option<Directory<K, V>> {
        let (whole, affordable) = (Self::WHOLE, self.affordable_buckets());
        if old.len() < whole {
            let buckets = Self::size_above(old.len()).min(affordable);
            let worthwhile = buckets == whole || buckets > old.len() + old.len() / 8;
            worthwhile.then(|| self.allocate(buckets, 0))?.map(|larger| vec![larger])
        } else if affordable >= 2 * whole && old.level < DEEPEST_LEVEL {
            let low = self.allocate(whole, old.level + 1)?;
            let Some(high) = self.allocate(whole, old.level + 1) else {
                self.release(&low);
                return None;
            };
            Some(vec![low, high])
        } else {
            None
        }
    }

    /// Replaces the segment of `hash`. Other workers miss its entries while they move, which
    /// costs them time and never an answer.
    fn grow(&self, old: &Segment<K, V>, hash: u64) {
        if old.claimed.swap(true, Relaxed) {
            return;
        }
        let Some(successors) = self.successors(old) else {
            old.frozen.store(true, Relaxed);
            return;
        };
        let successor = |slot: usize| &successors[(slot >> old.level) & (successors.len() - 1)];
        {
            let mut directory = lock(&self.directory);
            if directory.len() < successors.len() << old.level {
                directory.extend_from_within(..);
            }
            for alias in aliases(hash, old.level, directory.len()) {
                directory[alias] = Arc::clone(successor(alias));
            }
            old.retired.store(true, Relaxed);
        }
        old.drain(|key, value, work| {
            let segment = successor(slot(key.hash, 1 << DEEPEST_LEVEL));
            if let Stored::Evicting(key) = segment.add(key, value, work, true) {
                self.release_bytes(self.memory.heap_of_key(&key));
            }
        });
        self.release(old);
    }

    fn release(&self, segment: &Segment<K, V>) {
        self.release_bytes(Segment::<K, V>::bytes(segment.len(), segment.level));
    }

    fn release_bytes(&self, bytes: usize) {
        self.memory.give_back(bytes);
        self.bytes.fetch_sub(bytes, Relaxed);
    }
}
