//! A small direct-mapped cache in front of a transposition table.

use super::{BusyFlags, Store, TableStats};
use crate::run::{Charge, Limit, Limiter, Memory, Stats};

/// The most bytes of a cache, so that it stays in the processor cache of one core.
const BYTES: usize = 256 << 10;
/// The slots are allocated after this many stores, so that a short search need not clear them.
const ALLOCATE_AFTER: u32 = 400;
/// A value that took at least this many nodes to compute goes to the main table.
const COSTLY_NODES: u64 = 100;

/// Holds the entries that are cheaper to compute again than to fetch from main memory or from
/// another core. That keeps the `main` table small. Each worker has its own cache.
pub(crate) struct FrontCache<K, V, S> {
    main: S,
    /// Each key has one slot, and a new entry always replaces the old one.
    slots: Vec<Option<(K, V)>>,
    early_stores: u32,
    hits: u64,
    charge: Charge,
}

impl<K, V, S> FrontCache<K, V, S> {
    const SLOTS: usize = 1 << (BYTES / size_of::<Option<(K, V)>>() + 1).ilog2();

    #[inline]
    pub(crate) fn new(main: S, memory: &Memory) -> Self {
        Self { main, slots: Vec::new(), early_stores: 0, hits: 0, charge: Charge::new(memory) }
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

impl<K: Eq, V: Copy, S: Store<K, V>> Store<K, V> for FrontCache<K, V, S> {
    const SHARED: bool = S::SHARED;

    #[inline(always)]
    fn hash(key: &K) -> u64 {
        S::hash(key)
    }

    #[inline(always)]
    fn get(&mut self, hash: u64, key: &K) -> Option<V> {
        match self.slots.get(hash as usize % Self::SLOTS) {
            Some(Some((held, value))) if held == key => {
                self.hits += 1;
                Some(*value)
            }
            _ => self.main.get_unlikely(hash, key),
        }
    }

    fn peek(&mut self, hash: u64, key: &K) -> Option<V> {
        self.main.peek(hash, key)
    }

    #[inline(always)]
    fn put(
        &mut self,
        hash: u64,
        key: K,
        value: V,
        nodes: u64,
        limiter: &mut Limiter,
    ) -> Result<(), Limit> {
        match self.slots.get_mut(hash as usize % Self::SLOTS) {
            Some(slot) if nodes < COSTLY_NODES => {
                *slot = Some((key, value));
                return Ok(());
            }
            // An older entry of this key must not hide the new one.
            Some(slot) => *slot = None,
            None => self.count_early_store(),
        }
        self.main.put(hash, key, value, nodes, limiter)
    }

    #[inline(always)]
    fn is_large(&self) -> bool {
        self.main.is_large()
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        self.main.prefetch(hash);
    }

    #[inline(always)]
    fn busy(&self) -> Option<&BusyFlags> {
        self.main.busy()
    }
}

impl<K, V, S: TableStats> TableStats for FrontCache<K, V, S> {
    fn count_into(&self, stats: &mut Stats) {
        self.main.count_into(stats);
        stats.table_probes += self.hits;
        stats.table_hits += self.hits;
    }
}
