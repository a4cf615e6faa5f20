//! A fixed number of buckets: the piece by which the table grows.

use std::hash::Hash;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::bucket::{Bucket, Hashed};
use super::lock::Lock;
use super::pages::{Pages, prefetch};

/// The most buckets that a key may try. Only keys that hash alike get this far.
const LONGEST_CHAIN: usize = 32;

pub(super) enum Stored {
    Quietly,
    /// A quarter of the buckets are now full, which happens at a load near 70%.
    Crowding,
    Evicting,
}

pub(super) struct Segment<K, V, L: Lock> {
    buckets: Pages<L::Cell<Bucket<K, V>>>,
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

#[repr(align(64))]
struct OwnLine<T>(T);

impl<K: Eq + Hash, V: Copy, L: Lock> Segment<K, V, L> {
    pub(super) const BUCKET_BYTES: usize = size_of::<L::Cell<Bucket<K, V>>>();

    pub(super) fn new(buckets: usize, level: u32) -> Option<Self> {
        Some(Self {
            buckets: Pages::new(buckets, || L::cell(Bucket::new()))?,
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

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        if let Some(bucket) = self.buckets.get(self.home(hash)) {
            prefetch::<_, 3>(bucket);
        }
    }

    /// Gives `found` the entry of `key`, with its bucket and way.
    #[inline(always)]
    fn find<R>(&self, key: &Hashed<K>, found: impl Fn(&mut Bucket<K, V>, usize) -> R) -> Option<R> {
        let mut index = self.home(key.hash);
        for step in 1..=LONGEST_CHAIN {
            let outcome = L::with(&self.buckets[index], |bucket| match bucket.find(key) {
                Some(way) => Break(Some(found(bucket, way))),
                None if bucket.has_spilled(key.hash) => Continue(()),
                None => Break(None),
            });
            if let Break(outcome) = outcome {
                return outcome;
            }
            index = (index + step) % self.len();
        }
        None
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &Hashed<K>) -> Option<V> {
        self.find(key, |bucket, way| bucket.value(way))
    }

    #[inline(always)]
    pub(super) fn put(&self, key: Hashed<K>, value: V, work: u8) -> Stored {
        match self.find(&key, |bucket, way| bucket.update(way, value, work)) {
            Some(()) => Stored::Quietly,
            None => self.add(key, value, work),
        }
    }

    /// Stores a key that is not there. Two threads may both add one; either entry is true.
    #[inline(always)]
    pub(super) fn add(&self, mut key: Hashed<K>, value: V, work: u8) -> Stored {
        let mut index = self.home(key.hash);
        let mut step = 1;
        loop {
            let outcome = L::with(&self.buckets[index], |bucket| {
                if !bucket.is_full() {
                    bucket.push(key, value, work);
                    Break(if bucket.is_full() { self.count_full_bucket() } else { Stored::Quietly })
                } else if step == LONGEST_CHAIN || self.frozen.load(Relaxed) {
                    bucket.evict(key, value, work);
                    Break(Stored::Evicting)
                } else {
                    bucket.spill(key.hash);
                    Continue(key)
                }
            });
            match outcome {
                Break(stored) => return stored,
                Continue(unplaced) => key = unplaced,
            }
            index = (index + step) % self.len();
            step += 1;
        }
    }

    fn count_full_bucket(&self) -> Stored {
        let full = self.full_buckets.0.fetch_add(1, Relaxed) + 1;
        if full > self.len() / 4 { Stored::Crowding } else { Stored::Quietly }
    }

    /// Empties the segment into `receive`.
    #[inline]
    pub(super) fn drain(&self, mut receive: impl FnMut(Hashed<K>, V, u8)) {
        for bucket in self.buckets.iter() {
            L::with(bucket, |bucket| bucket.drain(&mut receive));
        }
    }
}
