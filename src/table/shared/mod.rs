//! The transposition table of a search on several threads.
//!
//! A directory leads from a hash to a segment of buckets. The first segment grows until it fills a
//! huge page. From then on an overloaded segment splits in two (extendible hashing), so no step
//! moves more than 2 MiB. Each worker probes through its own [`TableHandle`], which has a copy of
//! the directory, so a probe locks nothing but its bucket.

mod bucket;
mod busy;
mod handle;
mod segment;

use std::hash::Hash;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use busy::BusyFlags;
pub(crate) use handle::TableHandle;

use crate::run::system::HUGE_PAGE;
use crate::run::{Charge, Memory};
use segment::{Insertion, Segment};

const FEWEST_BUCKETS: usize = 4;
/// The number of bits of a hash that can index the directory.
const DIRECTORY_BITS: u32 = 24;

type Directory<K, V> = Vec<Arc<Segment<K, V>>>;

/// Ignores poisoning. A key that panics in a comparison leaves the table valid, and the panic ends
/// the search anyway.
#[inline(always)]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The slot of `hash` in a directory with this many slots.
#[inline(always)]
fn slot(hash: u64, slots: usize) -> usize {
    (hash >> (64 - DIRECTORY_BITS)) as usize & slots.wrapping_sub(1)
}

/// The slots of the directory that lead to the same segment as `hash`.
fn aliases(hash: u64, local_depth: u32, slots: usize) -> impl Iterator<Item = usize> {
    (slot(hash, 1 << local_depth)..slots).step_by(1 << local_depth)
}

/// The entries live until the table and all its handles are dropped.
pub(crate) struct SharedTable<K, V> {
    memory: Memory,
    directory: Mutex<Directory<K, V>>,
    /// Pays for the heap that the keys own. Keys without a counted heap never take this lock.
    key_heap: Mutex<Charge>,
    /// What a new entry adds to its work class. It rises with each search of an engine.
    epoch: AtomicU8,
    pub(crate) busy: BusyFlags,
}

impl<K: Eq + Hash, V: Copy> SharedTable<K, V> {
    /// The number of buckets in a segment of full size.
    const MOST_BUCKETS: usize = match HUGE_PAGE / Segment::<K, V>::BUCKET_BYTES {
        ..FEWEST_BUCKETS => FEWEST_BUCKETS,
        buckets => buckets,
    };

    /// The first segment grows fourfold each time, in steps that end exactly at `MOST_BUCKETS`.
    fn size_above(buckets: usize) -> usize {
        let sizes = std::iter::successors(Some(Self::MOST_BUCKETS), |size| Some(size / 4));
        sizes.take_while(|&size| size > buckets).last().unwrap_or(Self::MOST_BUCKETS)
    }

    #[inline]
    pub(crate) fn new(memory: &Memory) -> Arc<Self> {
        Arc::new(Self {
            memory: memory.clone(),
            directory: Mutex::new(Vec::new()),
            key_heap: Mutex::new(Charge::new(memory)),
            epoch: AtomicU8::new(0),
            busy: BusyFlags::new(),
        })
    }

    fn affordable_buckets(&self) -> usize {
        self.memory.room_for_table() / Segment::<K, V>::bytes(1, 0)
    }

    fn add_first_segment(&self) {
        let mut directory = lock(&self.directory);
        let buckets = Self::size_above(FEWEST_BUCKETS - 1).min(self.affordable_buckets());
        if directory.is_empty() && buckets > 0 {
            directory.extend(Segment::new(buckets, 0, &self.memory));
        }
    }

    /// One larger segment, or two segments of full size, to replace `old`.
    fn successors(&self, old: &Segment<K, V>) -> Option<Directory<K, V>> {
        let (most, affordable) = (Self::MOST_BUCKETS, self.affordable_buckets());
        if old.len() < most {
            let buckets = Self::size_above(old.len()).min(affordable);
            let is_worthwhile = buckets == most || buckets > old.len() + old.len() / 8;
            is_worthwhile
                .then(|| Segment::new(buckets, 0, &self.memory))?
                .map(|larger| vec![larger])
        } else if affordable >= 2 * most && old.local_depth < DIRECTORY_BITS {
            let half = || Segment::new(most, old.local_depth + 1, &self.memory);
            Some(vec![half()?, half()?])
        } else {
            None
        }
    }

    /// Replaces `old`, the segment of `hash`. Other workers miss its entries while they move, which
    /// costs time but never an answer.
    fn grow(&self, old: &Segment<K, V>, hash: u64) {
        if old.claimed.swap(true, Relaxed) {
            return;
        }
        let Some(successors) = self.successors(old) else {
            old.frozen.store(true, Relaxed);
            return;
        };
        let successor =
            |slot: usize| &successors[(slot >> old.local_depth) & (successors.len() - 1)];
        {
            let mut directory = lock(&self.directory);
            if directory.len() < successors.len() << old.local_depth {
                directory.extend_from_within(..);
            }
            for alias in aliases(hash, old.local_depth, directory.len()) {
                directory[alias] = Arc::clone(successor(alias));
            }
            old.retired.store(true, Relaxed);
        }
        old.drain(|key, value, work| {
            let segment = successor(slot(key.hash, 1 << DIRECTORY_BITS));
            if let Insertion::Evicted(key) = segment.insert_new(key, value, work, true) {
                self.release_key_heap(self.memory.heap_of_key(&key));
            }
        });
    }

    #[inline(always)]
    fn release_key_heap(&self, bytes: usize) {
        if bytes > 0 {
            lock(&self.key_heap).release(bytes);
        }
    }

    fn bytes(&self) -> usize {
        let directory = lock(&self.directory);
        // Several slots can lead to one segment. Only the first of those slots counts.
        let firsts = directory.iter().enumerate().filter(|(slot, to)| slot >> to.local_depth == 0);
        let segments: usize = firsts.map(|(_, segment)| segment.charge.bytes()).sum();
        segments + lock(&self.key_heap).bytes()
    }
}
