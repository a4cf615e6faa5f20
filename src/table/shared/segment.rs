//! A segment of the shared table: a fixed number of buckets, with open addressing between them.

use std::hash::Hash;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::bucket::{Bucket, HashedKey};
use super::lock;
use crate::run::system::{Pages, prefetch};
use crate::run::{Charge, Memory};

/// The most buckets that a key may try. Only keys that hash alike get this far.
const LONGEST_PROBE: usize = 32;
/// Segments of a greater local depth get no Bloom filters, because so many would not fit in a
/// cache.
const DEEPEST_FILTERED: u32 = 6;

/// What an insertion did.
pub(super) enum Insertion<K> {
    /// The key already had an entry.
    Updated,
    Added,
    /// The entry was added, and the segment should grow: a quarter of its buckets are full, which
    /// happens at a load factor near 70%.
    Overloaded,
    /// This key lost its entry.
    Evicted(K),
}

pub(super) struct Segment<K, V> {
    /// Each lock lies beside its entries, in a cache line that a probe loads anyway.
    buckets: Pages<Mutex<Bucket<K, V>>>,
    /// A Bloom filter for each bucket, of the keys whose home it is. It is small enough to stay in
    /// the cache, so a new position seldom waits for its bucket. It may be empty.
    filters: Box<[AtomicU32]>,
    /// The number of directory bits that the hashes of all its keys have in common.
    pub(super) local_depth: u32,
    /// Set by the one worker that replaces this segment.
    pub(super) claimed: AtomicBool,
    /// Set once the successors of this segment are in the directory.
    pub(super) retired: AtomicBool,
    /// Set once there is no memory for successors. A full bucket then evicts and does not overflow.
    pub(super) frozen: AtomicBool,
    /// Counting full buckets, not entries, spares the threads a shared write per entry.
    full_buckets: CacheAligned<AtomicUsize>,
    /// A retired segment stays charged until the last worker lets go of it.
    pub(super) charge: Charge,
}

#[inline(always)]
fn filter_bits(hash: u64) -> u32 {
    1 << (hash >> 3 & 31) | 1 << (hash >> 8 & 31)
}

/// Gives a value a cache line of its own, to avoid false sharing.
#[repr(align(64))]
struct CacheAligned<T>(T);

impl<K: Eq + Hash, V: Copy> Segment<K, V> {
    pub(super) const BUCKET_BYTES: usize = size_of::<Mutex<Bucket<K, V>>>();

    fn filters(buckets: usize, local_depth: u32) -> usize {
        if local_depth <= DEEPEST_FILTERED { buckets } else { 0 }
    }

    pub(super) fn bytes(buckets: usize, local_depth: u32) -> usize {
        buckets * Self::BUCKET_BYTES + Self::filters(buckets, local_depth) * size_of::<AtomicU32>()
    }

    /// `None` if the budget or the system has no memory for the segment.
    pub(super) fn new(buckets: usize, local_depth: u32, memory: &Memory) -> Option<Arc<Self>> {
        let mut charge = Charge::new(memory);
        let allocate = || Pages::new(buckets, || Mutex::new(Bucket::new()));
        Some(Arc::new(Self {
            buckets: charge.allocate(Self::bytes(buckets, local_depth), allocate).ok()?,
            filters: (0..Self::filters(buckets, local_depth)).map(|_| AtomicU32::new(0)).collect(),
            local_depth,
            claimed: AtomicBool::new(false),
            retired: AtomicBool::new(false),
            frozen: AtomicBool::new(false),
            full_buckets: CacheAligned(AtomicUsize::new(0)),
            charge,
        }))
    }

    pub(super) fn len(&self) -> usize {
        self.buckets.len()
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u64::from(hash as u32) * self.len() as u64) >> 32) as usize
    }

    /// Quadratic probing, which keeps full buckets from forming long clusters.
    #[inline(always)]
    fn next(&self, index: usize, step: usize) -> usize {
        if index + step < self.len() { index + step } else { (index + step) % self.len() }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        if let Some(bucket) = self.buckets.get(self.home(hash)) {
            prefetch::<_, 4>(bucket);
        }
        if let Some(filter) = self.filters.get(self.home(hash)) {
            prefetch::<_, 1>(filter);
        }
    }

    /// Calls `found` with the locked bucket and the way that hold `key`.
    #[inline(always)]
    fn find<R>(
        &self,
        hash: u64,
        key: &K,
        found: impl Fn(&mut Bucket<K, V>, usize) -> R,
    ) -> Option<R> {
        let mut index = self.home(hash);
        if !self.may_contain(hash) {
            return None;
        }
        for step in 1..=LONGEST_PROBE {
            let mut bucket = lock(&self.buckets[index]);
            match bucket.find(hash, key) {
                Some(way) => return Some(found(&mut bucket, way)),
                None if bucket.has_overflowed(hash) => index = self.next(index, step),
                None => break,
            }
        }
        None
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64, key: &K) -> Option<V> {
        self.find(hash, key, |bucket, way| bucket.value(way))
    }

    /// Asks the Bloom filter, which does not touch the bucket.
    #[inline(always)]
    pub(super) fn may_contain(&self, hash: u64) -> bool {
        let bits = filter_bits(hash);
        self.filters.get(self.home(hash)).is_none_or(|filter| filter.load(Relaxed) & bits == bits)
    }

    /// Stores a value. Unless `may_add` is set, a new key must evict another key.
    #[inline(always)]
    pub(super) fn insert(
        &self,
        key: HashedKey<K>,
        value: V,
        work: u8,
        may_add: bool,
    ) -> Insertion<K> {
        match self.find(key.hash, &key.key, |bucket, way| bucket.update(way, value, work)) {
            Some(()) => Insertion::Updated,
            None => self.insert_new(key, value, work, may_add),
        }
    }

    /// Stores a key that was not found. Two threads may both insert the same key, which does no
    /// harm because both entries are correct.
    #[inline(always)]
    pub(super) fn insert_new(
        &self,
        key: HashedKey<K>,
        value: V,
        work: u8,
        may_add: bool,
    ) -> Insertion<K> {
        let mut index = self.home(key.hash);
        if let Some(filter) = self.filters.get(index) {
            // A race between two threads can lose bits, which only makes a later probe miss.
            filter.store(filter.load(Relaxed) | filter_bits(key.hash), Relaxed);
        }
        let mut step = 1;
        loop {
            let mut bucket = lock(&self.buckets[index]);
            if may_add && !bucket.is_full() {
                bucket.push(key, value, work);
                return if bucket.is_full() { self.count_full_bucket() } else { Insertion::Added };
            } else if !may_add || step == LONGEST_PROBE || self.frozen.load(Relaxed) {
                return Insertion::Evicted(bucket.evict(key, value, work));
            }
            bucket.mark_overflow(key.hash);
            index = self.next(index, step);
            step += 1;
        }
    }

    fn count_full_bucket(&self) -> Insertion<K> {
        // An atomic add would stall. A race can lose a count, which only delays the growth.
        let full = self.full_buckets.0.load(Relaxed) + 1;
        self.full_buckets.0.store(full, Relaxed);
        if full > self.len() / 4 { Insertion::Overloaded } else { Insertion::Added }
    }

    /// Empties the segment into `receive`.
    #[inline]
    pub(super) fn drain(&self, mut receive: impl FnMut(HashedKey<K>, V, u8)) {
        for bucket in self.buckets.iter() {
            lock(bucket).drain(&mut receive);
        }
    }
}
