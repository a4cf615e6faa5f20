//! The hash functions of the tables.

use std::hash::{BuildHasher, Hash, Hasher};

use ahash::{AHasher, RandomState};

/// Fixed seeds make node counts repeatable.
pub(crate) const SEEDS: RandomState = RandomState::with_seeds(
    0x6761_6d65_7472_6565,
    0x9e37_79b9_7f4a_7c15,
    0xc2b2_ae3d_27d4_eb4f,
    0x1656_67b1_9e37_79f9,
);

/// A hash in which every bit depends on the whole key.
#[inline(always)]
pub(super) fn uniform_hash<K: Hash>(key: &K) -> u64 {
    SEEDS.hash_one(key)
}

/// A locality-preserving hash.
///
/// Keys that differ only in the lowest bits of their last integers get hashes that differ only in
/// the lowest four bits, and so share a cache line of a table's index. A move tends to change a
/// counter by a little, so this avoids most cache misses. The rest of the key permutes those four
/// bits, so that no shape of key causes clustering.
#[inline(always)]
pub(super) fn local_hash<K: Hash>(key: &K) -> u64 {
    let mut hasher = LocalHasher { earlier: SEEDS.build_hasher(), last: [None; 2] };
    key.hash(&mut hasher);
    hasher.finish()
}

/// Keeps the last two integers of a key out of the mixing until `finish`. After inlining, only
/// their shifts and masks are left.
struct LocalHasher {
    earlier: AHasher,
    last: [Option<u64>; 2],
}

macro_rules! write_as_u64 {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline(always)]
        #[allow(clippy::cast_lossless, reason = "`usize` has no `From`")]
        fn $method(&mut self, integer: $integer) {
            self.write_u64(integer as u64);
        }
    )*};
}

impl Hasher for LocalHasher {
    write_as_u64!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize);

    #[inline(always)]
    fn write_u64(&mut self, integer: u64) {
        if let Some(oldest) = self.last[0] {
            self.earlier.write_u64(oldest);
        }
        self.last = [self.last[1], Some(integer)];
    }

    #[inline(always)]
    fn write_u128(&mut self, integer: u128) {
        self.earlier.write_u64((integer >> 64) as u64);
        self.write_u64(integer as u64);
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.earlier.write(bytes);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        let mut mixed = self.earlier.clone();
        let unmixed = match self.last {
            [Some(row), Some(column)] => {
                mixed.write_u64(row >> 2);
                mixed.write_u64(column >> 2);
                (row & 3) << 2 | column & 3
            }
            [_, Some(only)] => {
                mixed.write_u64(only >> 4);
                only & 15
            }
            _ => 0,
        };
        mixed.finish() ^ unmixed
    }
}
