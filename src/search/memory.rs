//! One memory budget for the table, stacks and frontier of a search.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Limit;

/// The start of each list is not charged, so that a tiny budget means a tiny table.
const FREE_BYTES: usize = 16 << 10;
/// Keeps an index within 32 bits, and a sum of that many 32-bit scores within 64.
const MOST_ITEMS: usize = 1 << 30;

#[derive(Debug)]
pub(crate) struct Memory {
    budget: usize,
    used: AtomicUsize,
    peak: AtomicUsize,
}

impl Memory {
    #[inline]
    pub(crate) fn new(budget: usize) -> Self {
        Self { budget, used: AtomicUsize::new(0), peak: AtomicUsize::new(0) }
    }

    #[inline]
    pub(crate) fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }

    /// The bytes that a table may still take. It can do without more and a stack cannot, so it
    /// leaves a share.
    pub(crate) fn room_for_table(&self) -> usize {
        let share = (self.budget / 32).max((self.budget / 4).min(64 << 10));
        self.room().saturating_sub(share)
    }

    fn room(&self) -> usize {
        self.budget.saturating_sub(self.used.load(Relaxed))
    }

    pub(crate) fn take(&self, bytes: usize) -> Result<(), Limit> {
        if bytes > 0 {
            let fits = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= self.budget);
            let before = self.used.fetch_update(Relaxed, Relaxed, fits).or(Err(Limit::Memory))?;
            self.peak.fetch_max(before + bytes, Relaxed);
        }
        Ok(())
    }

    pub(crate) fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// Makes room for one more item. A charged list must grow in no other way.
    #[inline]
    pub(crate) fn make_room<T>(&self, list: &mut Vec<T>) -> Result<(), Limit> {
        if list.len() == list.capacity() { self.grow(list) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn push<T>(&self, list: &mut Vec<T>, item: T) -> Result<(), Limit> {
        self.make_room(list)?;
        list.push(item);
        Ok(())
    }

    #[cold]
    fn grow<T>(&self, list: &mut Vec<T>) -> Result<(), Limit> {
        list.try_reserve_exact(self.charge_growth::<T>(list.capacity())?).or(Err(Limit::Memory))
    }

    /// Pays for, and returns, the items that a full list of `old` may grow by: as many again or,
    /// near the end of the budget, half of what is left.
    #[inline]
    pub(crate) fn charge_growth<T>(&self, old: usize) -> Result<usize, Limit> {
        let size = size_of::<T>().max(1);
        if old == 0 && size <= FREE_BYTES {
            return Ok((2048 / size).clamp(1, 32));
        }
        let affordable = (self.room() / 2 + FREE_BYTES.saturating_sub(old * size)) / size;
        let extra = old.min(affordable).max(1);
        if old + extra > MOST_ITEMS {
            return Err(Limit::Memory);
        }
        self.take(charge::<T>(old + extra) - charge::<T>(old))?;
        Ok(extra)
    }

    /// Frees a charged list before the search ends.
    pub(crate) fn free<T>(&self, list: Vec<T>) {
        let bytes = charge::<T>(list.capacity());
        drop(list);
        self.give_back(bytes);
    }
}

fn charge<T>(capacity: usize) -> usize {
    (capacity * size_of::<T>()).saturating_sub(FREE_BYTES)
}
