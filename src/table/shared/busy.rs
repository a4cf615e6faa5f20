//! Which positions the workers are inside.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 2048;

/// The hashes of positions that some worker has been inside for a while. Flagging only those leaves
/// the flags in every core's cache. They only steer the order of moves, so a collision costs
/// nothing but time.
pub(crate) struct BusyFlags(Box<[AtomicU64; SLOTS]>);

impl BusyFlags {
    pub(super) fn new() -> Self {
        Self(Box::new([const { AtomicU64::new(0) }; SLOTS]))
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[hash as usize % SLOTS]
    }

    pub(crate) fn raise(&self, hash: u64) {
        self.slot(hash).store(hash, Relaxed);
    }

    #[inline]
    pub(crate) fn lower(&self, hash: u64) {
        self.slot(hash).store(0, Relaxed);
    }

    #[inline(always)]
    pub(crate) fn is_raised(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash
    }

    pub(crate) fn clear(&self) {
        self.0.iter().for_each(|slot| slot.store(0, Relaxed));
    }
}
