//! A small direct-mapped cache in front of a transposition table.

use crate::run::{Charge, Memory};

/// The most bytes of a cache, so that it stays in the processor cache of one core.
const BYTES: usize = 256 << 10;
/// The slots are allocated after this many stores, so that a short search need not clear them.
const ALLOCATE_AFTER: u64 = 400;
/// A value that took at least this many nodes to compute always goes to the main table.
const COSTLY_NODES: u64 = 100;
/// An entry in the table of one thread costs about as much time as this many nodes.
pub(super) const LOCAL_ENTRY_COST: u64 = 5;
/// The same for a shared table, whose entries need locks and travel between cores.
pub(super) const SHARED_ENTRY_COST: u64 = 64;

/// Holds the entries that are cheaper to compute again than to fetch from main memory or from
/// another core. Each worker has its own cache.
///
/// An entry saves its subtree at each hit. So the more hits the main table has for each store, the
/// smaller are the subtrees that go there. The rule reads no clock, so node counts are repeatable.
pub(super) struct FrontCache<K, V> {
    /// A cache that is not enabled never allocates its slots, and passes every entry on.
    pub(super) is_enabled: bool,
    /// Each key has one slot, and a new entry always replaces the old one.
    slots: Vec<Option<(K, V)>>,
    /// The probes that the main table has answered.
    main_hits: u64,
    /// The values that were passed on to the main table.
    main_stores: u64,
    charge: Charge,
}

impl<K: Eq, V: Copy> FrontCache<K, V> {
    const SLOTS: usize = match size_of::<Option<(K, V)>>() {
        0 => 1,
        slot_bytes => 1 << (BYTES / slot_bytes + 1).ilog2(),
    };

    #[inline]
    pub(super) fn new(memory: &Memory) -> Self {
        let charge = Charge::new(memory);
        Self { is_enabled: false, slots: Vec::new(), main_hits: 0, main_stores: 0, charge }
    }

    /// Looks for `key` in the cache, and then asks the main table through `get_from_main`.
    #[inline(always)]
    pub(super) fn get(
        &mut self,
        hash: u64,
        key: &K,
        get_from_main: impl FnOnce() -> Option<V>,
    ) -> Option<V> {
        match self.slots.get(hash as usize % Self::SLOTS) {
            Some(Some((held, value))) if held == key => Some(*value),
            _ => get_from_main().inspect(|_| self.main_hits += 1),
        }
    }

    /// Keeps a value that took `nodes` to compute, or returns its key for the main table, in which
    /// an entry costs as much as `entry_cost` nodes.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        (hash, key): (u64, K),
        value: V,
        nodes: u64,
        entry_cost: u64,
    ) -> Option<K> {
        match self.slots.get_mut(hash as usize % Self::SLOTS) {
            Some(slot)
                if nodes < COSTLY_NODES
                    && nodes * self.main_hits < entry_cost * self.main_stores =>
            {
                *slot = Some((key, value));
                return None;
            }
            // An older entry of this key must not hide the new one.
            Some(slot) => drop(slot.take_if(|(held, _)| *held == key)),
            None if self.is_enabled && self.main_stores == ALLOCATE_AFTER => self.allocate(),
            None => {}
        }
        self.main_stores += 1;
        Some(key)
    }

    #[cold]
    fn allocate(&mut self) {
        let (memory, bytes) = (self.charge.memory(), Self::SLOTS * size_of::<Option<(K, V)>>());
        if !memory.counts_heap_of::<K>() && memory.room_for_table() >= bytes {
            let reserve = || self.slots.try_reserve_exact(Self::SLOTS).ok();
            if self.charge.allocate(bytes, reserve).is_ok() {
                self.slots.resize_with(Self::SLOTS, || None);
            }
        }
    }
}
