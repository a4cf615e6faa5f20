//! A worker's own small table, for entries too cheap to be worth a trip to memory or to another
//! core.

use super::{BusyFlags, Store, TableStats};
use crate::run::{Limit, Limiter, Memory, Stats};

/// It must stay in a core's own cache.
const BYTES: usize = 256 << 10;
/// The stores of a search that is long enough to pay for clearing the slots.
const OPEN_AFTER: u32 = 400;
/// The nodes from which a value is worth the main table.
const WORTH: u64 = 100;

/// Keeps cheap entries out of the `main` table, which so stays small.
pub(crate) struct Forgetful<K, V, S> {
    main: S,
    /// One slot a key, and the newest entry wins. Empty until the search is under way.
    recent: Vec<Option<(K, V)>>,
    early_stores: u32,
    hits: u64,
    memory: Memory,
}

impl<K, V, S> Forgetful<K, V, S> {
    const SLOTS: usize = 1 << (BYTES / size_of::<Option<(K, V)>>() + 1).ilog2();

    #[inline]
    pub(crate) fn new(main: S, memory: Memory) -> Self {
        Self { main, recent: Vec::new(), early_stores: 0, hits: 0, memory }
    }

    #[cold]
    fn count_early_store(&mut self) {
        self.early_stores = self.early_stores.saturating_add(1);
        let bytes = Self::SLOTS * size_of::<Option<(K, V)>>();
        if self.early_stores == OPEN_AFTER
            && !self.memory.counts_heap_of::<K>()
            && self.memory.room_for_table() >= bytes
        {
            let room = || self.recent.try_reserve_exact(Self::SLOTS).ok();
            if self.memory.allocate(bytes, room).is_ok() {
                self.recent.resize_with(Self::SLOTS, || None);
            }
        }
    }
}

impl<K: Eq, V: Copy, S: Store<K, V>> Store<K, V> for Forgetful<K, V, S> {
    const SHARED: bool = S::SHARED;

    #[inline(always)]
    fn hash(key: &K) -> u64 {
        S::hash(key)
    }

    #[inline(always)]
    fn get(&mut self, hash: u64, key: &K) -> Option<V> {
        match self.recent.get(hash as usize % Self::SLOTS) {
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
        match self.recent.get_mut(hash as usize % Self::SLOTS) {
            Some(slot) if nodes < WORTH => {
                *slot = Some((key, value));
                return Ok(());
            }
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

impl<K, V, S: TableStats> TableStats for Forgetful<K, V, S> {
    fn count_into(&self, stats: &mut Stats) {
        self.main.count_into(stats);
        stats.table_probes += self.hits;
        stats.table_hits += self.hits;
    }
}

impl<K, V, S> Drop for Forgetful<K, V, S> {
    fn drop(&mut self) {
        self.memory.give_back(size_of_val(&self.recent[..]));
    }
}
