//! Memory that is paid from the budget, and given back on drop.

use std::collections::TryReserveError;
use std::ops::{Deref, DerefMut};

use super::{Limit, Memory};

/// The start of each list is not charged, so that a tiny budget means a tiny table.
pub(crate) const FREE_BYTES: usize = 16 << 10;
/// Keeps an index within 32 bits, and a sum of that many 32-bit scores within 64.
pub(crate) const MOST_ITEMS: usize = 1 << 30;

/// Bytes that one owner has taken from a [`Memory`]. Dropping it gives them back.
#[derive(Debug)]
pub(crate) struct Charge {
    bytes: usize,
    memory: Memory,
}

impl Charge {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { bytes: 0, memory: memory.clone() }
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline(always)]
    pub(crate) fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Pays for heap that is already allocated, such as by the user's code.
    #[inline(always)]
    pub(crate) fn add(&mut self, bytes: usize) -> Result<(), Limit> {
        if bytes > 0 {
            self.memory.take(bytes, &mut || true)?;
            self.bytes += bytes;
        }
        Ok(())
    }

    /// Pays `bytes` for what `allocate` makes. `allocate` returns `None` if the system refuses.
    pub(crate) fn allocate<T>(
        &mut self,
        bytes: usize,
        mut allocate: impl FnMut() -> Option<T>,
    ) -> Result<T, Limit> {
        let mut allocation = None;
        self.memory.take(bytes, &mut || {
            allocation = allocate();
            allocation.is_some()
        })?;
        self.bytes += bytes;
        allocation.ok_or(Limit::Memory)
    }

    /// Gives back `bytes`, or all that was paid if that is less.
    #[inline(always)]
    pub(crate) fn release(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.bytes -= bytes;
        self.memory.give_back(bytes);
    }

    /// Pays for a list to grow from a capacity of `old` items to at least `least`, and has
    /// `allocate` give the list its new capacity. That is twice the old one or, near the end of the
    /// budget, the old one plus half of what is left.
    #[cold]
    pub(crate) fn grow_list(
        &mut self,
        item_bytes: usize,
        old: usize,
        least: usize,
        allocate: &mut dyn FnMut(usize) -> Result<(), TryReserveError>,
    ) -> Result<(), Limit> {
        let size = item_bytes.max(1);
        let extra = match old {
            0 => (2048 / size).min(32),
            _ => old.min((self.memory.room() / 2 + FREE_BYTES.saturating_sub(old * size)) / size),
        };
        let new = least.max(old + extra);
        if new > MOST_ITEMS {
            return Err(Limit::Memory);
        }
        let price =
            |capacity: usize| capacity.saturating_mul(item_bytes).saturating_sub(FREE_BYTES);
        self.allocate(price(new) - price(old), || allocate(new).ok())
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        self.memory.give_back(self.bytes);
    }
}

/// A `Vec` whose capacity is charged to a [`Memory`].
///
/// Only [`push`](Self::push) and [`reserve`](Self::reserve) pay. The methods of `Vec` that add
/// items, such as `insert` and `extend`, may be used only within the room that `reserve` has made.
pub(crate) struct ChargedVec<T> {
    items: Vec<T>,
    charge: Charge,
}

impl<T> ChargedVec<T> {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { items: Vec::new(), charge: Charge::new(memory) }
    }

    #[inline(always)]
    pub(crate) fn memory(&self) -> &Memory {
        self.charge.memory()
    }

    /// Makes room for `len` items in all.
    #[inline]
    pub(crate) fn reserve(&mut self, len: usize) -> Result<(), Limit> {
        if len <= self.items.capacity() {
            return Ok(());
        }
        let items = &mut self.items;
        self.charge.grow_list(size_of::<T>(), items.capacity(), len, &mut |capacity| {
            items.try_reserve_exact(capacity - items.len())
        })
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<(), Limit> {
        self.reserve(self.items.len() + 1)?;
        self.items.push(item);
        Ok(())
    }

    /// Adds an item for which [`reserve`](Self::reserve) has made room.
    #[inline]
    pub(crate) fn push_reserved(&mut self, item: T) {
        debug_assert!(self.items.len() < self.items.capacity());
        self.items.push(item);
    }

    /// Moves the items and their charge out, and leaves an empty list with no capacity.
    #[inline]
    pub(crate) fn take(&mut self) -> Self {
        let empty = Self::new(self.memory());
        std::mem::replace(self, empty)
    }

    /// The items, no longer charged.
    #[inline]
    pub(crate) fn into_vec(self) -> Vec<T> {
        self.items
    }
}

impl<T> Deref for ChargedVec<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for ChargedVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

/// Collects an uncharged list, such as an answer. It fails, and does not abort, if the system has
/// no memory to give.
pub(crate) fn try_collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>, Limit> {
    let (items, mut list) = (items.into_iter(), Vec::new());
    list.try_reserve_exact(items.size_hint().0).or(Err(Limit::Memory))?;
    for item in items {
        list.try_reserve(1).or(Err(Limit::Memory))?;
        list.push(item);
    }
    Ok(list)
}
