//! One memory budget for the table, stacks and frontier of a search.

use std::collections::TryReserveError;
use std::hash::Hash;
use std::mem::needs_drop;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::heap::{self, LIST_BYTES};
use super::{FREE_BYTES, Limit, MOST_ITEMS};
use crate::game::GameState;

const DEFAULT_BUDGET: usize = 1 << 30;

/// A handle to the budget of one search. Clones share it, also between threads.
///
/// Whatever grows with the search pays from it through a [`Charge`](super::Charge) or a
/// [`ChargedVec`](super::ChargedVec).
#[derive(Clone, Debug)]
pub(crate) struct Memory(Arc<Account>);

#[derive(Debug)]
struct Account {
    budget: AtomicUsize,
    /// Whether the user gave the budget. An estimate of the heap must not stop a search that has
    /// only the default one.
    estimates_heap: bool,
    used: AtomicUsize,
    peak: AtomicUsize,
}

impl Memory {
    #[inline]
    pub(crate) fn new(limit: Option<usize>) -> Self {
        Self::with_budget(limit.unwrap_or(DEFAULT_BUDGET), limit.is_some())
    }

    #[inline]
    fn with_budget(budget: usize, estimates_heap: bool) -> Self {
        let (used, peak) = (AtomicUsize::new(0), AtomicUsize::new(0));
        Self(Arc::new(Account { budget: budget.into(), estimates_heap, used, peak }))
    }

    fn budget(&self) -> usize {
        self.0.budget.load(Relaxed)
    }

    /// Takes one part in `parts` out of the budget, as a budget of its own.
    pub(crate) fn split_off(&self, parts: usize) -> Self {
        let part = self.budget() / parts;
        self.0.budget.fetch_sub(part, Relaxed);
        Self::with_budget(part, self.0.estimates_heap)
    }

    /// Takes back a budget that was split off, and whose memory has been freed.
    pub(crate) fn reunite(&self, part: &Self) {
        self.0.budget.fetch_add(part.budget(), Relaxed);
        self.0.peak.fetch_add(part.peak(), Relaxed);
    }

    /// Whether values of this type are charged for a heap.
    #[inline(always)]
    pub(crate) fn counts_heap_of<T>(&self) -> bool {
        needs_drop::<T>() && self.0.estimates_heap
    }

    #[inline(always)]
    pub(crate) fn heap_of_key<K: Hash>(&self, key: &K) -> usize {
        if self.counts_heap_of::<K>() { heap::owned_by(key) } else { 0 }
    }

    /// The heap of a copy of `game`: what it declares, or else the `guess`.
    #[inline(always)]
    pub(crate) fn heap_of_state<G: GameState>(
        &self,
        game: &G,
        guess: impl FnOnce() -> usize,
    ) -> usize {
        match game.heap_bytes() {
            0 if self.counts_heap_of::<G>() => guess(),
            declared => declared,
        }
    }

    /// Whether an iterator of this type looks like that of a `Vec`, and is charged for its heap.
    #[inline]
    pub(crate) fn counts_iterator<I>(&self) -> bool {
        self.counts_heap_of::<I>() && size_of::<I>() == size_of::<std::vec::IntoIter<u8>>()
    }

    pub(crate) fn heap_of_iterator<I: Iterator>(&self, items: &I) -> usize {
        match items.size_hint() {
            (len @ ..MOST_ITEMS, most) if most == Some(len) && self.counts_iterator::<I>() => {
                (len + 1).saturating_mul(size_of::<I::Item>()).saturating_add(LIST_BYTES)
            }
            _ => 0,
        }
    }

    /// Pays for heap that the user's code has allocated.
    #[inline(always)]
    pub(crate) fn charge(&self, bytes: usize) -> Result<(), Limit> {
        if bytes == 0 { Ok(()) } else { self.pay_for(bytes, &mut || true) }
    }

    #[inline]
    pub(crate) fn peak(&self) -> usize {
        self.0.peak.load(Relaxed)
    }

    /// The bytes that a table may still take. It can do without more and a stack cannot, so it
    /// leaves a share.
    pub(crate) fn room_for_table(&self) -> usize {
        self.room().saturating_sub(self.share_of_stacks())
    }

    /// The same for a key that replaces another, which mostly gives as much back.
    pub(crate) fn room_to_replace(&self) -> usize {
        self.room().saturating_sub(self.share_of_stacks() / 2)
    }

    fn share_of_stacks(&self) -> usize {
        (self.budget() / 32).max((self.budget() / 4).min(64 << 10))
    }

    pub(crate) fn room(&self) -> usize {
        self.budget().saturating_sub(self.0.used.load(Relaxed))
    }

    /// Makes room for `len` items in all. A charged list must grow in no other way.
    #[inline]
    pub(crate) fn reserve<T>(&self, list: &mut Vec<T>, len: usize) -> Result<(), Limit> {
        if len <= list.capacity() {
            return Ok(());
        }
        self.grow(size_of::<T>(), list.capacity(), len, &mut |capacity| {
            list.try_reserve_exact(capacity - list.len())
        })
    }

    /// A charged list of `len` copies of `item`.
    pub(crate) fn filled<T: Clone>(&self, len: usize, item: T) -> Result<Vec<T>, Limit> {
        let mut list = Vec::new();
        self.reserve(&mut list, len)?;
        list.resize(len, item);
        Ok(list)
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
    pub(crate) fn grow(
        &self,
        item_bytes: usize,
        old: usize,
        least: usize,
        allocate: &mut dyn FnMut(usize) -> Result<(), TryReserveError>,
    ) -> Result<(), Limit> {
        let size = item_bytes.max(1);
        let extra = match old {
            0 => (2048 / size).min(32),
            _ => old.min((self.room() / 2 + FREE_BYTES.saturating_sub(old * size)) / size),
        };
        let new = least.max(old + extra);
        if new > MOST_ITEMS {
            return Err(Limit::Memory);
        }
        self.pay_for(price(item_bytes, new) - price(item_bytes, old), &mut || allocate(new).is_ok())
    }

    /// Pays `bytes` for what `allocate` makes, unless the system has no memory to give.
    pub(crate) fn allocate<T>(
        &self,
        bytes: usize,
        mut allocate: impl FnMut() -> Option<T>,
    ) -> Result<T, Limit> {
        let mut allocation = None;
        self.pay_for(bytes, &mut || {
            allocation = allocate();
            allocation.is_some()
        })?;
        allocation.ok_or(Limit::Memory)
    }

    fn pay_for(&self, bytes: usize, allocate: &mut dyn FnMut() -> bool) -> Result<(), Limit> {
        if bytes == 0 {
            return allocate().then_some(()).ok_or(Limit::Memory);
        }
        let fits = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= self.budget());
        let before = self.0.used.fetch_update(Relaxed, Relaxed, fits).or(Err(Limit::Memory))?;
        if !allocate() {
            self.give_back(bytes);
            return Err(Limit::Memory);
        }
        self.0.peak.fetch_max(before + bytes, Relaxed);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn give_back(&self, bytes: usize) {
        if bytes > 0 {
            let _ =
                self.0.used.fetch_update(Relaxed, Relaxed, |used| Some(used.saturating_sub(bytes)));
        }
    }

    /// For a search that starts again, and has dropped all that it held.
    pub(crate) fn give_back_all(&self) {
        self.0.used.store(0, Relaxed);
    }

    /// Frees a charged list before the search ends.
    pub(crate) fn free<T>(&self, list: Vec<T>) {
        let bytes = price(size_of::<T>(), list.capacity());
        drop(list);
        self.give_back(bytes);
    }
}

fn price(size: usize, capacity: usize) -> usize {
    capacity.saturating_mul(size).saturating_sub(FREE_BYTES)
}
