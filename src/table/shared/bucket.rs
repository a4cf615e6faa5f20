//! An eight-way bucket. A tag for each way finds an entry without comparing every key.

use std::hash::Hash;

use arrayvec::ArrayVec;

use crate::table::hash::uniform_hash;

const WAYS: usize = 8;
/// A work class has seven bits.
pub(super) const WORK_MODULUS: u8 = 128;
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// A key with its hash. Bits 0-31 pick the bucket, 32-38 are the tag, and 40-63 pick the segment.
pub(super) struct HashedKey<K> {
    pub(super) hash: u64,
    pub(super) key: K,
}

/// A tag is never zero, because zero marks a free way.
#[inline(always)]
fn tag(hash: u64) -> u8 {
    (hash >> 32) as u8 | 0x80
}

#[inline(always)]
fn overflow_bit(hash: u64) -> u64 {
    0x80 << (hash % 8 * 8)
}

#[repr(C)]
pub(super) struct Bucket<K, V> {
    /// The tag of each way, one byte each.
    tags: u64,
    /// One byte for each way. The low seven bits are the work class of its entry. The eight high
    /// bits together are a Bloom filter of the keys that found this bucket full and overflowed.
    work: u64,
    entries: ArrayVec<(K, V), WAYS>,
}

impl<K: Eq + Hash, V: Copy> Bucket<K, V> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { tags: 0, work: 0, entries: ArrayVec::new() }
    }

    /// The way that holds `wanted`. One subtraction compares all eight tags.
    #[inline(always)]
    pub(super) fn find(&self, hash: u64, wanted: &K) -> Option<usize> {
        let differences = self.tags ^ (LOW_BITS * u64::from(tag(hash)));
        let mut matches = differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS;
        while matches != 0 {
            let way = matches.trailing_zeros() as usize / 8;
            if self.entries.get(way).is_some_and(|(key, _)| key == wanted) {
                return Some(way);
            }
            matches &= matches - 1;
        }
        None
    }

    #[inline(always)]
    pub(super) fn value(&self, way: usize) -> V {
        self.entries[way].1
    }

    /// The new value builds on the old value, so it inherits the old priority.
    #[inline(always)]
    pub(super) fn update(&mut self, way: usize, value: V, work: u8) {
        self.entries[way].1 = value;
        if self.rank(way, work) < WORK_MODULUS / 2 {
            self.set_work(way, work);
        }
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.entries.is_full()
    }

    /// Whether a key with this hash may lie in a later bucket.
    #[inline(always)]
    pub(super) fn has_overflowed(&self, hash: u64) -> bool {
        self.work & overflow_bit(hash) != 0
    }

    #[inline(always)]
    pub(super) fn mark_overflow(&mut self, hash: u64) {
        self.work |= overflow_bit(hash);
    }

    /// Adds to a bucket that is not full.
    #[inline(always)]
    pub(super) fn push(&mut self, key: HashedKey<K>, value: V, work: u8) {
        let shift = self.entries.len() % WAYS * 8;
        self.tags |= u64::from(tag(key.hash)) << shift;
        self.work |= u64::from(work) << shift;
        self.entries.push((key.key, value));
    }

    /// The replacement scheme: replaces the entry that took the least work. Returns the evicted
    /// key, which is the new key if the bucket is empty.
    pub(super) fn evict(&mut self, key: HashedKey<K>, value: V, work: u8) -> K {
        // Starting at a way that the hash picks spreads ties over the bucket.
        let ways = (0..WAYS).map(|way| (way + key.hash as usize % WAYS) % WAYS);
        let ways = ways.filter(|&way| way < self.entries.len());
        let Some(way) = ways.min_by_key(|&way| self.rank(way, work)) else { return key.key };
        self.tags = self.tags & !(0xff << (way * 8)) | u64::from(tag(key.hash)) << (way * 8);
        self.set_work(way, work);
        std::mem::replace(&mut self.entries[way], (key.key, value)).0
    }

    /// The work class of an entry, on a scale in whose middle lies the class `new`. Classes wrap
    /// around as the table ages, so they compare as serial numbers do.
    #[inline(always)]
    fn rank(&self, way: usize, new: u8) -> u8 {
        (self.work_of(way) + WORK_MODULUS / 2).wrapping_sub(new) % WORK_MODULUS
    }

    #[inline(always)]
    fn work_of(&self, way: usize) -> u8 {
        (self.work >> (way * 8)) as u8 & 0x7f
    }

    #[inline(always)]
    fn set_work(&mut self, way: usize, work: u8) {
        self.work = self.work & !(0x7f << (way * 8)) | u64::from(work) << (way * 8);
    }

    /// Empties the bucket into `receive`.
    #[inline]
    pub(super) fn drain(&mut self, mut receive: impl FnMut(HashedKey<K>, V, u8)) {
        self.tags = 0;
        while let Some((key, value)) = self.entries.pop() {
            receive(
                HashedKey { hash: uniform_hash(&key), key },
                value,
                self.work_of(self.entries.len()),
            );
        }
    }
}
