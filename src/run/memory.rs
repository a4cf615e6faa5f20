//! One memory budget for the table, stacks and frontier of a search.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Limit;

/// The start of each list is not charged, so that a tiny budget means a tiny table.
const FREE_BYTES: usize = 16 << 10;
/// Keeps an index within 32 bits, and a sum of that many 32-bit scores within 64.
pub(crate) const MOST_ITEMS: usize = 1 << 30;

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

    pub(crate) fn room(&self) -> usize {
        self.budget.saturating_sub(self.used.load(Relaxed))
    }

    /// Makes room for `len` items in all. A charged list must grow in no other way.
    #[inline]
    pub(crate) fn reserve<T>(&self, list: &mut Vec<T>, len: usize) -> Result<(), Limit> {
        if len <= list.capacity() {
            return Ok(());
        }
        self.grow::<T>(list.capacity(), len, |capacity| {
            list.try_reserve_exact(capacity - list.len())
        })
    }

    #[inline]
    pub(crate) fn push<T>(&self, list: &mut Vec<T>, item: T) -> Result<(), Limit> {
        self.reserve(list, list.len() + 1)?;
        list.push(item);
        Ok(())
    }

    /// Pays for a list with room for `old` items to hold `least`, and has `allocate` give it its
    /// new capacity: twice the old or, near the end of the budget, half of what is left.
    #[cold]
    pub(crate) fn grow<T>(
        &self,
        old: usize,
        least: usize,
        allocate: impl FnOnce(usize) -> Result<(), TryReserveError>,
    ) -> Result<(), Limit> {
        let size = size_of::<T>().max(1);
        let extra = match old {
            0 => (2048 / size).min(32),
            _ => old.min((self.room() / 2 + FREE_BYTES.saturating_sub(old * size)) / size),
        };
        let new = least.max(old + extra);
        if new > MOST_ITEMS {
            return Err(Limit::Memory);
        }
        self.allocate(charge::<T>(new) - charge::<T>(old), || allocate(new).ok())
    }

    /// Pays `bytes` for what `allocate` makes, unless the system has no memory to give.
    pub(crate) fn allocate<T>(
        &self,
        bytes: usize,
        allocate: impl FnOnce() -> Option<T>,
    ) -> Result<T, Limit> {
        if bytes == 0 {
            return allocate().ok_or(Limit::Memory);
        }
        let fits = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= self.budget);
        let before = self.used.fetch_update(Relaxed, Relaxed, fits).or(Err(Limit::Memory))?;
        let Some(allocation) = allocate() else {
            self.give_back(bytes);
            return Err(Limit::Memory);
        };
        self.peak.fetch_max(before + bytes, Relaxed);
        Ok(allocation)
    }

    pub(crate) fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// Frees a charged list before the search ends.
    pub(crate) fn free<T>(&self, list: Vec<T>) {
        let bytes = charge::<T>(list.capacity());
        drop(list);
        self.give_back(bytes);
    }
}

fn charge<T>(capacity: usize) -> usize {
    capacity.saturating_mul(size_of::<T>()).saturating_sub(FREE_BYTES)
}
