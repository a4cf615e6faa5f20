//! Estimates the heap that a key owns, from the data that it writes to a hasher.

use std::hash::{Hash, Hasher};

/// What a list costs beside its items: a header in its parent, and the allocator's own bytes.
pub(super) const LIST_BYTES: usize = 40;

pub(super) fn owned_by<K: Hash>(key: &K) -> usize {
    let mut estimator = HeapEstimator { bytes: 0, after_length: false };
    key.hash(&mut estimator);
    estimator.bytes
}

struct HeapEstimator {
    bytes: usize,
    /// Whether the last write was a `usize`. A list begins by writing its length as one.
    after_length: bool,
}

impl HeapEstimator {
    fn add_item(&mut self, bytes: usize) {
        self.bytes += bytes + if std::mem::take(&mut self.after_length) { LIST_BYTES } else { 0 };
    }
}

macro_rules! count_bytes {
    ($($method:ident: $integer:ty),*) => {$(
        fn $method(&mut self, _: $integer) {
            self.add_item(size_of::<$integer>());
        }
    )*};
}

impl Hasher for HeapEstimator {
    count_bytes!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

    /// A string or a list of integers comes in one piece.
    fn write(&mut self, bytes: &[u8]) {
        self.after_length = true;
        self.add_item(bytes.len());
    }

    fn write_usize(&mut self, _: usize) {
        self.bytes += size_of::<usize>();
        self.after_length = true;
    }

    /// The variant of an enum is hashed as an `isize`, and mostly takes a byte or two.
    fn write_isize(&mut self, _: isize) {
        self.add_item(2);
    }

    fn finish(&self) -> u64 {
        self.bytes as u64
    }
}
