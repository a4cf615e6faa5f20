//! One memory budget for the table, stacks and frontier of a search.

use std::hash::Hash;
use std::mem::needs_drop;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::heap::{self, LIST_BYTES};
use super::{Limit, MOST_ITEMS};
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

    #[inline]
    pub(crate) fn peak(&self) -> usize {
        self.0.peak.load(Relaxed)
    }

    /// Starts the peak again, for another search on the same tables.
    pub(crate) fn reset_peak(&self) {
        self.0.peak.store(self.0.used.load(Relaxed), Relaxed);
    }

    /// The bytes that a table may still take. A full table can replace entries, but a full stack
    /// stops the search, so a share is left for the stacks.
    pub(crate) fn room_for_table(&self) -> usize {
        self.room().saturating_sub(self.share_of_stacks())
    }

    /// The bytes that a key may take when it replaces another. That mostly frees as much again, so
    /// it may use half of the stacks' share.
    pub(crate) fn room_to_replace(&self) -> usize {
        self.room().saturating_sub(self.share_of_stacks() / 2)
    }

    fn share_of_stacks(&self) -> usize {
        (self.budget() / 32).max((self.budget() / 4).min(64 << 10))
    }

    pub(crate) fn room(&self) -> usize {
        self.budget().saturating_sub(self.0.used.load(Relaxed))
    }

    /// Takes `bytes` from the budget, and keeps them if `allocate` succeeds.
    pub(super) fn take(
        &self,
        bytes: usize,
        allocate: &mut dyn FnMut() -> bool,
    ) -> Result<(), Limit> {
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
    pub(super) fn give_back(&self, bytes: usize) {
        if bytes > 0 {
            self.0.used.fetch_sub(bytes, Relaxed);
        }
    }
}
