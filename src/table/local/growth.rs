//! How the table makes room: by growing while it may, and then by evicting half of its entries.

use std::hash::Hash;

use super::Table;
use super::index::Index;
use crate::run::system::{advise_huge_pages, zeroed};
use crate::run::{Limit, Limiter, MOST_ITEMS};
use crate::table::hash::neighbourly;

const FIRST_SLOTS: usize = 256;
/// An index with fewer slots grows fourfold, as rebuilding it costs more than its memory.
const SMALL_INDEX: usize = 1 << 22;
/// How many entries ahead a rebuild asks for the slots that it will need.
const PREFETCH_DISTANCE: usize = 16;

impl<K: Eq + Hash, V: Copy> Table<K, V> {
    const ENTRY_BYTES: usize = size_of::<(K, V)>() + size_of::<u8>();

    pub(super) fn bytes(&self) -> usize {
        self.index.len() * Index::SLOT_BYTES + self.work.len() * Self::ENTRY_BYTES
    }

    /// Says whether there is room for another entry, as there is unless memory holds none at all.
    #[cold]
    pub(super) fn make_room_for(&mut self, key: &K, limiter: &mut Limiter) -> Result<bool, Limit> {
        if self.entries.len() >= self.room && !self.make_room(limiter)? {
            return Ok(false);
        }
        let bytes = self.memory.heap_of_key(key);
        // Evicting goes through the whole index, which a few keys do not repay.
        if bytes > self.memory.room_for_table() && self.key_bytes >= self.index.len() && self.evicts
        {
            self.evict_half(limiter)?;
        }
        let fits = bytes <= self.memory.room_for_table() && self.memory.charge(bytes).is_ok();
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
            self.grow_entries(len + extra.min(len.max(FIRST_SLOTS / 8)));
        }
        let slots = self.index.len();
        self.room = self.work.len().min(if len < slots / 2 { slots / 2 } else { fullest(slots) });
        if self.room <= len && len > 0 && self.evicts {
            self.evict_half(limiter)?;
        }
        Ok(self.entries.len() < self.room)
    }

    /// The slots and the entries of the table that holds the most within the memory limit.
    fn largest_shape(&self) -> (usize, usize) {
        let budget = (self.bytes() + self.key_bytes).saturating_add(self.memory.room_for_table());
        let entry_bytes = Self::ENTRY_BYTES + self.key_bytes / self.entries.len().max(1);
        largest_shape(budget, entry_bytes)
    }

    fn grow_index(&mut self, slots: usize, limiter: &mut Limiter) -> Result<(), Limit> {
        let extra = (slots - self.index.len()) * Index::SLOT_BYTES;
        // The new index takes no memory before it is written, and by then the old one is gone.
        let Ok(index) = self.memory.allocate(extra, || Index::new(slots)) else { return Ok(()) };
        self.index = index;
        self.fill_index(limiter)
    }

    fn grow_entries(&mut self, capacity: usize) {
        let (memory, extra) = (&self.memory, capacity - self.work.len());
        let _ = memory.allocate(extra * Self::ENTRY_BYTES, || {
            let mut work = zeroed(capacity)?;
            self.entries.try_reserve_exact(extra).ok()?;
            advise_huge_pages(&self.entries);
            work[..self.work.len()].copy_from_slice(&self.work);
            self.work = work;
            Some(())
        });
    }

    /// A limit may leave it unfinished. Entries are then missed, which costs time and no answer.
    fn fill_index(&mut self, limiter: &mut Limiter) -> Result<(), Limit> {
        let mut hashes = [0; PREFETCH_DISTANCE];
        for number in 0..self.entries.len() + PREFETCH_DISTANCE {
            let hash = &mut hashes[number % PREFETCH_DISTANCE];
            if let Some(due) = number.checked_sub(PREFETCH_DISTANCE) {
                self.index.fill(self.index.vacancy(*hash), due);
            }
            if let Some((key, _)) = self.entries.get(number) {
                *hash = neighbourly(key);
                self.index.prefetch(*hash);
            }
            limiter.watch(number)?;
        }
        Ok(())
    }

    /// Drops the half that took the least work, and of equals the oldest.
    fn evict_half(&mut self, limiter: &mut Limiter) -> Result<(), Limit> {
        let len = self.entries.len();
        self.first_reservation += len as u64;
        let mut doomed = cheapest_half(&self.work[..len], limiter)?;
        let mut kept = 0;
        for number in 0..len {
            if let count @ 1.. = &mut doomed[usize::from(self.work[number])] {
                *count -= 1;
            } else {
                self.entries.swap(kept, number);
                self.work.swap(kept, number);
                kept += 1;
            }
            limiter.watch(number)?;
        }
        self.counts.evictions += (len - kept) as u64;
        let freed = self.entries.drain(kept..).map(|(key, _)| self.memory.heap_of_key(&key));
        let freed = freed.sum::<usize>().min(self.key_bytes);
        self.key_bytes -= freed;
        self.memory.give_back(freed);
        self.work[kept..].fill(0);
        self.index.clear();
        self.fill_index(limiter)
    }
}

/// The most entries for an index that cannot grow. One that can is at most half full.
fn fullest(slots: usize) -> usize {
    slots / 4 * 3
}

fn largest_shape(budget: usize, entry_bytes: usize) -> (usize, usize) {
    let shapes = (2..=MOST_ITEMS.ilog2()).map(|power| 1_usize << power).map(|slots| {
        let left = budget.saturating_sub(slots.saturating_mul(Index::SLOT_BYTES));
        (slots, fullest(slots).min(left / entry_bytes))
    });
    shapes.filter(|&(_, entries)| entries > 0).max_by_key(|&(_, entries)| entries).unwrap_or((0, 0))
}

/// How many entries of each class of work make up the half that took the least.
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
