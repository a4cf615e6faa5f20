//! A small direct-mapped cache in front of a transposition table.

use crate::run::{Charge, Memory};

/// The most bytes of a cache, so that it stays in the processor cache of one core.
const BYTES: usize = 256 << 10;
/// The slots are allocated after this many stores, so that a short search need not clear them.
const ALLOCATE_AFTER: u32 = 400;
/// A value that took at least this many nodes to compute goes to the main table.
const COSTLY_NODES: u64 = 100;

/// Holds the entries that are cheaper to compute again than to fetch from main memory or from
/// another core. That keeps the main table small. Each worker has its own cache.
pub(super) struct FrontCache<K, V> {
    /// A cache that is not enabled never allocates its slots, and passes every entry on.
    pub(super) is_enabled: bool,
    /// Each key has one slot, and a new entry always replaces the old one.
    slots: Vec<Option<(K, V)>>,
    early_stores: u32,
    charge: Charge,
}

impl<K: Eq, V: Copy> FrontCache<K, V> {
    const SLOTS: usize = match size_of::<Option<(K, V)>>() {
        0 => 1,
        slot_bytes => 1 << (BYTES / slot_bytes + 1).ilog2(),
    };

    #[inline]
    pub(super) fn new(memory: &Memory) -> Self {
        Self { is_enabled: false, slots: Vec::new(), early_stores: 0, charge: Charge::new(memory) }
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64, key: &K) -> Option<V> {
        let (held, value) = self.slots.get(hash as usize % Self::SLOTS)?.as_ref()?;
        (held == key).then_some(*value)
    }

    /// Keeps a value that took `nodes` to compute, or returns its key for the main table.
    #[inline(always)]
    pub(super) fn offer(&mut self, hash: u64, key: K, value: V, nodes: u64) -> Option<K> {
        match self.slots.get_mut(hash as usize % Self::SLOTS) {
            Some(slot) if nodes < COSTLY_NODES => {
                *slot = Some((key, value));
                return None;
            }
            // An older entry of this key must not hide the new one.
            Some(slot) => *slot = None,
            None if self.is_enabled => self.count_early_store(),
            None => {}
        }
        Some(key)
    }

    #[cold]
    fn count_early_store(&mut self) {
        self.early_stores = self.early_stores.saturating_add(1);
        let bytes = Self::SLOTS * size_of::<Option<(K, V)>>();
        if self.early_stores == ALLOCATE_AFTER
            && !self.charge.memory().counts_heap_of::<K>()
            && self.charge.memory().room_for_table() >= bytes
        {
            let reserve = || self.slots.try_reserve_exact(Self::SLOTS).ok();
            if self.charge.allocate(bytes, reserve).is_ok() {
                self.slots.resize_with(Self::SLOTS, || None);
            }
        }
    }
}
