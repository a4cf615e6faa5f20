//! Probing and storing, for one worker.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::bucket::Hashed;
use super::segment::{Segment, Stored};
use super::{BusyFlags, Directory, SharedTable, aliases, lock, slot};
use crate::run::{Limit, Limiter, Stats};
use crate::table::hash::scattering;
use crate::table::{Counts, Store, TableStats, work_class};

/// One worker's way into a [`SharedTable`].
pub(crate) struct TableHandle<K, V> {
    table: Arc<SharedTable<K, V>>,
    directory: Directory<K, V>,
    counts: Counts,
}

impl<K: Eq + Hash, V: Copy> TableHandle<K, V> {
    pub(crate) fn new(table: &Arc<SharedTable<K, V>>) -> Self {
        Self { table: Arc::clone(table), directory: Vec::new(), counts: Counts::default() }
    }

    #[inline(always)]
    fn cached(&self, hash: u64) -> Option<&Arc<Segment<K, V>>> {
        self.directory.get(slot(hash, self.directory.len()))
    }

    #[inline(always)]
    fn refresh_if_stale(&mut self, hash: u64) {
        if self.cached(hash).is_none_or(|segment| segment.retired.load(Relaxed)) {
            self.refresh(hash);
        }
    }

    #[inline(always)]
    fn segment(&mut self, hash: u64) -> Option<&Arc<Segment<K, V>>> {
        self.refresh_if_stale(hash);
        self.cached(hash)
    }

    /// Catches up with the table's directory, at least for the segment of `hash`.
    #[cold]
    fn refresh(&mut self, hash: u64) {
        let current = lock(&self.table.directory);
        match self.cached(hash) {
            Some(stale) if current.len() == self.directory.len() => {
                for alias in aliases(hash, stale.level, current.len()) {
                    self.directory[alias] = Arc::clone(&current[alias]);
                }
            }
            _ => self.directory.clone_from(&current),
        }
    }

    #[cold]
    fn grow(&mut self, hash: u64) {
        match self.cached(hash) {
            Some(segment) => self.table.grow(segment, hash),
            None => self.table.begin(),
        }
        self.refresh(hash);
    }
}

impl<K: Eq + Hash, V: Copy> Store<K, V> for TableHandle<K, V> {
    const SHARED: bool = true;

    #[inline(always)]
    fn hash(key: &K) -> u64 {
        scattering(key)
    }

    #[inline(always)]
    fn get(&mut self, hash: u64, key: &K) -> Option<V> {
        let value = self.peek(hash, key);
        self.counts.note(value)
    }

    #[inline(always)]
    fn peek(&mut self, hash: u64, key: &K) -> Option<V> {
        self.segment(hash)?.get(hash, key)
    }

    #[inline(always)]
    fn get_unlikely(&mut self, hash: u64, key: &K) -> Option<V> {
        let value = self.segment(hash).and_then(|segment| segment.get_unlikely(hash, key));
        self.counts.note(value)
    }

    #[inline(always)]
    fn put(
        &mut self,
        hash: u64,
        key: K,
        value: V,
        nodes: u64,
        _: &mut Limiter,
    ) -> Result<(), Limit> {
        if self.directory.is_empty() {
            self.grow(hash);
        }
        self.refresh_if_stale(hash);
        let Some(segment) = self.cached(hash) else { return Ok(()) };
        let memory = &self.table.memory;
        let bytes = memory.heap_of_key(&key);
        let may_add = bytes == 0 || memory.room_for_table() >= bytes;
        if !may_add && memory.room_to_replace() < bytes || memory.charge(bytes).is_err() {
            return Ok(());
        }
        let freed = match segment.put(Hashed { hash, key }, value, work_class(nodes), may_add) {
            Stored::Updating => bytes,
            Stored::Quietly => 0,
            Stored::Crowding => {
                self.grow(hash);
                0
            }
            Stored::Evicting(key) => {
                self.counts.evictions += 1;
                memory.heap_of_key(&key)
            }
        };
        self.table.memory.give_back(freed);
        if bytes != freed {
            self.table.bytes.fetch_add(bytes.wrapping_sub(freed), Relaxed);
        }
        Ok(())
    }

    #[inline(always)]
    fn is_large(&self) -> bool {
        self.directory.len() > 1
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        if let Some(segment) = self.cached(hash) {
            segment.prefetch(hash);
        }
    }

    #[inline(always)]
    fn busy(&self) -> Option<&BusyFlags> {
        Some(&self.table.busy)
    }
}

impl<K, V> TableStats for TableHandle<K, V> {
    fn count_into(&self, stats: &mut Stats) {
        self.counts.add_to(stats);
        stats.table_bytes += self.table.bytes.load(Relaxed);
    }
}
