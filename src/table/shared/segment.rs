//! A fixed number of buckets: the piece by which the table grows.

use std::hash::Hash;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::bucket::{Bucket, Hashed};
use super::lock;
use crate::run::system::{Pages, prefetch};

/// The most buckets that a key may try. Only keys that hash alike get this far.
const LONGEST_CHAIN: usize = 32;
/// In a table of 2^7 segments the filters no longer fit a cache either.
const DEEPEST_FILTERED_LEVEL: u32 = 6;

pub(super) enum Stored<K> {
    Updating,
    Quietly,
    /// A quarter of the buckets are now full, which happens at a load near 70%.
    Crowding,
    Evicting(K),
}

pub(super) struct Segment<K, V> {
    /// Each lock lies beside its entries, in a cache line that a probe loads anyway.
    buckets: Pages<Mutex<Bucket<K, V>>>,
    /// A Bloom filter for each bucket, of the keys whose home it is. It is small enough to stay in
    /// the cache, so a new position seldom waits for its bucket. It may be empty.
    filters: Box<[AtomicU32]>,
    /// How many bits of the hash its keys have in common.
    pub(super) level: u32,
    /// Set by the one worker that makes its successors.
    pub(super) claimed: AtomicBool,
    /// Set once its successors are in the directory.
    pub(super) retired: AtomicBool,
    /// Set once there is no memory for successors.
    pub(super) frozen: AtomicBool,
    /// Counting full buckets, not entries, spares the threads a shared write per entry.
    full_buckets: OwnLine<AtomicUsize>,
}

#[inline(always)]
fn filter_bits(hash: u64) -> u32 {
    1 << (hash >> 3 & 31) | 1 << (hash >> 8 & 31)
}

#[repr(align(64))]
struct OwnLine<T>(T);

impl<K: Eq + Hash, V: Copy> Segment<K, V> {
    pub(super) const BUCKET_BYTES: usize = size_of::<Mutex<Bucket<K, V>>>();

    fn filters(buckets: usize, level: u32) -> usize {
        if level <= DEEPEST_FILTERED_LEVEL { buckets } else { 0 }
    }

    pub(super) fn bytes(buckets: usize, level: u32) -> usize {
        buckets * Self::BUCKET_BYTES + Self::filters(buckets, level) * size_of::<AtomicU32>()
    }

    pub(super) fn new(buckets: usize, level: u32) -> Option<Self> {
        Some(Self {
            buckets: Pages::new(buckets, || Mutex::new(Bucket::new()))?,
            filters: (0..Self::filters(buckets, level)).map(|_| AtomicU32::new(0)).collect(),
            level,
            claimed: AtomicBool::new(false),
            retired: AtomicBool::new(false),
            frozen: AtomicBool::new(false),
            full_buckets: OwnLine(AtomicUsize::new(0)),
        })
    }

    pub(super) fn len(&self) -> usize {
        self.buckets.len()
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u64::from(hash as u32) * self.len() as u64) >> 32) as usize
    }

    /// The steps grow, which keeps full buckets from forming long runs.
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

    /// Gives `found` the entry of `key`, with its bucket and way.
    #[inline(always)]
    fn find<R>(
        &self,
        hash: u64,
        key: &K,
        found: impl Fn(&mut Bucket<K, V>, usize) -> R,
    ) -> Option<R> {
        let mut index = self.home(hash);
        if !self.may_hold(hash) {
            return None;
        }
        for step in 1..=LONGEST_CHAIN {
            let mut bucket = lock(&self.buckets[index]);
            match bucket.find(hash, key) {
                Some(way) => return Some(found(&mut bucket, way)),
                None if bucket.has_spilled(hash) => index = self.next(index, step),
                None => break,
            }
        }
        None
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64, key: &K) -> Option<V> {
        // The entry's cache line is known only from the tags, so asking for all saves a second
        // wait. After a miss, the bucket arrives in time for the store.
        self.prefetch(hash);
        self.find(hash, key, |bucket, way| bucket.value(way))
    }

    /// For a key that is seldom there and seldom stored: asks for the bucket only if it may be.
    #[inline(always)]
    pub(super) fn get_unlikely(&self, hash: u64, key: &K) -> Option<V> {
        if self.may_hold(hash) { self.get(hash, key) } else { None }
    }

    #[inline(always)]
    fn may_hold(&self, hash: u64) -> bool {
        let bits = filter_bits(hash);
        self.filters.get(self.home(hash)).is_none_or(|filter| filter.load(Relaxed) & bits == bits)
    }

    #[inline(always)]
    pub(super) fn put(&self, key: Hashed<K>, value: V, work: u8, may_add: bool) -> Stored<K> {
        match self.find(key.hash, &key.key, |bucket, way| bucket.update(way, value, work)) {
            Some(()) => Stored::Updating,
            None => self.add(key, value, work, may_add),
        }
    }

    /// Stores a key that is not there, in place of another unless it `may_add`.
    /// Two threads may both add one; either entry is true.
    #[inline(always)]
    pub(super) fn add(&self, key: Hashed<K>, value: V, work: u8, may_add: bool) -> Stored<K> {
        let mut index = self.home(key.hash);
        if let Some(filter) = self.filters.get(index) {
            // Bits that two threads lose only hide an entry.
            filter.store(filter.load(Relaxed) | filter_bits(key.hash), Relaxed);
        }
        let mut step = 1;
        loop {
            let mut bucket = lock(&self.buckets[index]);
            if may_add && !bucket.is_full() {
                bucket.push(key, value, work);
                return if bucket.is_full() { self.count_full_bucket() } else { Stored::Quietly };
            } else if !may_add || step == LONGEST_CHAIN || self.frozen.load(Relaxed) {
                return Stored::Evicting(bucket.evict(key, value, work));
            }
            bucket.spill(key.hash);
            index = self.next(index, step);
            step += 1;
        }
    }

    fn count_full_bucket(&self) -> Stored<K> {
        // A count that two threads lose only delays the growth, and a locked add would stall.
        let full = self.full_buckets.0.load(Relaxed) + 1;
        self.full_buckets.0.store(full, Relaxed);
        if full > self.len() / 4 { Stored::Crowding } else { Stored::Quietly }
    }

    /// Empties the segment into `receive`.
    #[inline]
    pub(super) fn drain(&self, mut receive: impl FnMut(Hashed<K>, V, u8)) {
        for bucket in self.buckets.iter() {
            lock(bucket).drain(&mut receive);
        }
    }
}
