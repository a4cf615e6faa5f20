//! The positions that the workers are searching, for the ABDADA scheme.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 2048;

/// The hashes of the positions that some worker has been searching for a while.
///
/// Small subtrees get no flag, so the flags seldom change and stay in the cache of every core. They
/// affect only the order of moves, so a hash collision costs nothing but time.
pub(crate) struct BusyFlags(Box<[AtomicU64; SLOTS]>);

impl BusyFlags {
    pub(super) fn new() -> Self {
        Self(Box::new([const { AtomicU64::new(0) }; SLOTS]))
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[hash as usize % SLOTS]
    }

    pub(super) fn raise(&self, hash: u64) {
        self.slot(hash).store(hash, Relaxed);
    }

    #[inline]
    pub(super) fn lower(&self, hash: u64) {
        self.slot(hash).store(0, Relaxed);
    }

    #[inline(always)]
    pub(super) fn is_raised(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash
    }

    pub(crate) fn clear(&self) {
        self.0.iter().for_each(|slot| slot.store(0, Relaxed));
    }
}
