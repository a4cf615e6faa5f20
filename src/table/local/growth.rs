//! How the table makes room. It grows while the budget allows. After that, its replacement scheme
//! evicts the half of the entries that took the least work.

use std::hash::Hash;

use super::Table;
use super::index::Index;
use crate::run::system::{advise_huge_pages, zeroed};
use crate::run::{Limit, Limiter, MOST_ITEMS};
use crate::table::hash::local_hash;

const FIRST_SLOTS: usize = 256;
/// An index with fewer slots grows fourfold, because rehashing costs more than its memory.
const SMALL_INDEX: usize = 1 << 22;
/// How many entries ahead rehashing prefetches the slots.
const PREFETCH_DISTANCE: usize = 16;

impl<K: Eq + Hash, V: Copy> Table<K, V> {
    const ENTRY_BYTES: usize = size_of::<(K, V)>() + size_of::<u8>();

    fn spare_bytes(&self) -> usize {
        self.charge.memory().room_for_table()
    }

    /// Makes room for one more entry, and pays for the heap of its key. Returns whether it could.
    #[cold]
    pub(super) fn make_room_for(&mut self, key: &K, limiter: &mut Limiter) -> Result<bool, Limit> {
        if self.entries.len() >= self.capacity && !self.make_room(limiter)? {
            return Ok(false);
        }
        let bytes = self.charge.memory().heap_of_key(key);
        // Eviction rebuilds the whole index, so it pays only if the keys own much heap.
        if bytes > self.spare_bytes() && self.key_bytes >= self.index.len() && self.evicts {
            self.evict_half(limiter)?;
        }
        let fits = bytes <= self.spare_bytes() && self.charge.add(bytes).is_ok();
        self.key_bytes += if fits { bytes } else { 0 };
        Ok(fits)
    }

    fn make_room(&mut self, limiter: &mut Limiter) -> Result<bool, Limit> {
        let (most_slots, most_entries) = self.largest_shape();
        let len = self.entries.len();
        if len >= self.index.len() / 2 && self.index.len() < most_slots && len < most_entries {
            let factor = if self.index.len() < SMALL_INDEX { 4 } else { 2 };
            self.grow_index((self.index.len() * factor).max(FIRST_SLOTS).min(most_slots), limiter)?;
        }
        if len == self.work.len() {
            // Taking only half of what is left leaves some for a frontier that grows alongside.
            let left = most_entries.saturating_sub(len);
            let extra = if left > len / 8 { left.div_ceil(2) } else { left };
            // Even a tiny graph search keeps dozens of positions, and each growth costs it much.
            let first = if self.evicts { FIRST_SLOTS / 8 } else { FIRST_SLOTS / 2 };
            self.grow_entries(len + extra.min(len.max(first)));
        }
        let slots = self.index.len();
        self.capacity =
            self.work.len().min(if len < slots / 2 { slots / 2 } else { most_entries_for(slots) });
        if self.capacity <= len && len > 0 && self.evicts {
            self.evict_half(limiter)?;
        }
        Ok(self.entries.len() < self.capacity)
    }

    /// The numbers of slots and of entries with which the table holds the most within the budget.
    fn largest_shape(&self) -> (usize, usize) {
        let budget = self.charge.bytes().saturating_add(self.spare_bytes());
        let entry_bytes = Self::ENTRY_BYTES + self.key_bytes / self.entries.len().max(1);
        // The best index has about as many slots as the budget has room for entries.
        let least = (budget / (entry_bytes + Index::SLOT_BYTES)).clamp(4, MOST_ITEMS);
        let powers = least.ilog2()..=MOST_ITEMS.ilog2();
        let shapes = powers.take(3).map(|power| 1_usize << power).map(|slots| {
            let left = budget.saturating_sub(slots.saturating_mul(Index::SLOT_BYTES));
            (slots, most_entries_for(slots).min(left / entry_bytes))
        });
        let best = shapes.filter(|&(_, entries)| entries > 0).max_by_key(|&(_, entries)| entries);
        best.unwrap_or((0, 0))
    }

    fn grow_index(&mut self, slots: usize, limiter: &mut Limiter) -> Result<(), Limit> {
        let extra = (slots - self.index.len()) * Index::SLOT_BYTES;
        // The new index takes no memory before it is written, and by then the old one is gone.
        let Ok(index) = self.charge.allocate(extra, || Index::new(slots)) else { return Ok(()) };
        self.index = index;
        if self.entries.is_empty() { Ok(()) } else { self.rehash(limiter) }
    }

    fn grow_entries(&mut self, capacity: usize) {
        let extra = capacity - self.work.len();
        // If this fails the table keeps its size, and the caller evicts.
        let _ = self.charge.allocate(extra * Self::ENTRY_BYTES, || {
            let mut work = zeroed(capacity)?;
            self.entries.try_reserve_exact(extra).ok()?;
            advise_huge_pages(&self.entries);
            work[..self.work.len()].copy_from_slice(&self.work);
            self.work = work;
            Some(())
        });
    }

    /// Fills an empty index. If a limit interrupts it, later probes miss some entries, which costs
    /// time but never an answer.
    fn rehash(&mut self, limiter: &mut Limiter) -> Result<(), Limit> {
        let mut hashes = [0; PREFETCH_DISTANCE];
        for number in 0..self.entries.len() + PREFETCH_DISTANCE {
            let hash = &mut hashes[number % PREFETCH_DISTANCE];
            if let Some(due) = number.checked_sub(PREFETCH_DISTANCE) {
                self.index.fill(self.index.vacancy(*hash), due);
            }
            if let Some((key, _)) = self.entries.get(number) {
                *hash = local_hash(key);
                self.index.prefetch(*hash);
            }
            limiter.watch(number)?;
        }
        Ok(())
    }

    /// Evicts the half of the entries that took the least work. Among equals, the oldest go first.
    fn evict_half(&mut self, limiter: &mut Limiter) -> Result<(), Limit> {
        let len = self.entries.len();
        self.first_reservation += len as u64;
        let mut victims = cheapest_half(&self.work[..len], limiter)?;
        let mut kept = 0;
        for number in 0..len {
            if let count @ 1.. = &mut victims[usize::from(self.work[number])] {
                *count -= 1;
            } else {
                self.entries.swap(kept, number);
                self.work.swap(kept, number);
                kept += 1;
            }
            limiter.watch(number)?;
        }
        self.counts.evictions += (len - kept) as u64;
        let freed =
            self.entries.drain(kept..).map(|(key, _)| self.charge.memory().heap_of_key(&key));
        let freed = freed.sum::<usize>().min(self.key_bytes);
        self.key_bytes -= freed;
        self.charge.release(freed);
        self.work[kept..].fill(0);
        self.index.clear();
        self.rehash(limiter)
    }
}

/// An index that cannot grow has a load factor of at most 3/4. An index that can grow stays at 1/2.
fn most_entries_for(slots: usize) -> usize {
    slots / 4 * 3
}

/// For each work class, the number of its entries that are in the cheapest half.
fn cheapest_half(work: &[u8], limiter: &Limiter) -> Result<[usize; 256], Limit> {
    let mut counts = [0; 256];
    for (number, &class) in work.iter().enumerate() {
        counts[usize::from(class)] += 1;
        limiter.watch(number)?;
    }
    let mut quota = work.len().div_ceil(2);
    for count in &mut counts {
        *count = quota.min(*count);
        quota -= *count;
    }
    Ok(counts)
}
