//! The keys of the positions on the current line, and which of them other workers are busy with.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::search::Limit;
use crate::search::memory::Memory;
use crate::search::table::Hashed;

const BUSY_SLOTS: usize = 2048;
/// Looking at more of a line would make a very deep search quadratic.
const WATCHED: usize = 64;

/// The hashes of positions that some worker has been inside for a while. It only steers the order
/// of moves, so a collision costs nothing but time.
pub(crate) struct Busy([AtomicU64; BUSY_SLOTS]);

impl Busy {
    pub(crate) fn new() -> Self {
        Self([const { AtomicU64::new(0) }; BUSY_SLOTS])
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[hash as usize % BUSY_SLOTS]
    }
}

pub(super) struct Ancestor<K> {
    pub(super) key: Option<Hashed<K>>,
    /// The worker's node count when it opened the position.
    pub(super) opened_at: u64,
}

/// One entry for each position on the line but the first.
pub(crate) struct Ancestors<K> {
    list: Vec<Ancestor<K>>,
    pub(crate) busy: Option<Arc<Busy>>,
    /// How many of the list are marked as busy.
    marked: usize,
}

impl<K: Eq> Ancestors<K> {
    #[inline]
    pub(super) fn new() -> Self {
        Self { list: Vec::new(), busy: None, marked: 0 }
    }

    pub(super) fn make_room(&mut self, memory: &Memory) -> Result<(), Limit> {
        memory.make_room(&mut self.list)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: Option<Hashed<K>>, opened_at: u64) {
        assert!(self.list.len() != self.list.capacity());
        self.list.push(Ancestor { key, opened_at });
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, shared: bool) -> Option<Ancestor<K>> {
        let ancestor = self.list.pop()?;
        if shared && self.marked > self.list.len() {
            self.marked = self.list.len();
            if let (Some(busy), Some(key)) = (&self.busy, &ancestor.key) {
                busy.slot(key.hash).store(0, Relaxed);
            }
        }
        Some(ancestor)
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        while self.pop(true).is_some() {}
    }

    #[inline(always)]
    pub(super) fn is_busy(&self, hash: u64) -> bool {
        self.busy.as_ref().is_some_and(|busy| busy.slot(hash).load(Relaxed) == hash)
    }

    /// Marks the whole line as busy. Doing so only now and then leaves the many short-lived
    /// positions unmarked, and the marks in every core's cache.
    pub(crate) fn mark_busy(&mut self) {
        let Some(busy) = &self.busy else { return };
        for key in self.list[self.marked..].iter().filter_map(|ancestor| ancestor.key.as_ref()) {
            busy.slot(key.hash).store(key.hash, Relaxed);
        }
        self.marked = self.list.len();
    }

    /// The positions near the start of the line whose marks another worker has cleared, by index.
    pub(super) fn released(&self) -> impl Iterator<Item = (usize, &Hashed<K>)> {
        let marked = self.list[..self.marked.min(WATCHED)].iter().enumerate();
        marked
            .filter_map(|(index, ancestor)| Some((index, ancestor.key.as_ref()?)))
            .filter(|(_, key)| !self.is_busy(key.hash))
    }

    /// The depth at which the line last met `key`.
    pub(super) fn depth_of(&self, key: &Hashed<K>) -> Option<usize> {
        self.list
            .iter()
            .rposition(|ancestor| ancestor.key.as_ref() == Some(key))
            .map(|index| index + 1)
    }

    pub(super) fn free(self, memory: &Memory) {
        memory.free(self.list);
    }
}
