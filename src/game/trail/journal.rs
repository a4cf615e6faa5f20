//! The undo log of a trail, which its clones share.
//!
//! A search may keep millions of clones, each a few writes after another. If every clone copied the
//! journal, that would take quadratic time and memory. So cloning moves the recent writes into an
//! immutable chunk, and the original and the clone both point to that chunk.

use std::mem::take;
use std::sync::{Arc, Mutex, PoisonError};

/// What one write replaced.
pub(super) struct Write<T> {
    pub(super) index: usize,
    pub(super) old: T,
}

/// The writes of a trail, oldest first: those in `shared`, and then those in `recent`.
pub(super) struct Journal<T> {
    /// The newest chunk. Its last writes may have been taken back, and are then ignored.
    shared: Option<Arc<Chunk<T>>>,
    pub(super) recent: Vec<Write<T>>,
}

/// The writes between two clonings.
struct Chunk<T> {
    older: Option<Arc<Chunk<T>>>,
    /// The number of writes before the first of this chunk.
    start: usize,
    /// They never change. The mutex lets a trail be `Send` even if `T` is not `Sync`.
    writes: Mutex<Box<[Write<T>]>>,
    /// `T::clone`, which rewinding needs and does not ask for.
    clone_value: fn(&T) -> T,
}

impl<T> Journal<T> {
    pub(super) const fn new() -> Self {
        Self { shared: None, recent: Vec::new() }
    }

    /// Returns an equal journal, and the bytes of the chunk that this adds. `len` is the number of
    /// all writes.
    pub(super) fn share(&mut self, len: usize) -> (Self, usize)
    where
        T: Clone,
    {
        let mut bytes = 0;
        if !self.recent.is_empty() {
            let writes = take(&mut self.recent).into_boxed_slice();
            // An `Arc` adds two counters.
            bytes = size_of::<(Chunk<T>, [usize; 2])>() + size_of_val(&*writes);
            self.shared = Some(Arc::new(Chunk {
                older: self.shared.take(),
                start: len - writes.len(),
                writes: Mutex::new(writes),
                clone_value: T::clone,
            }));
        }
        (Self { shared: self.shared.clone(), recent: Vec::new() }, bytes)
    }

    /// Takes back shared writes, from `len` of them down to `target`. There is no recent write.
    #[cold]
    pub(super) fn rewind_shared(&mut self, cells: &mut [T], mut len: usize, target: usize) {
        while len > target
            && let Some(chunk) = &self.shared
        {
            let kept = target.saturating_sub(chunk.start);
            let writes = chunk.writes.lock().unwrap_or_else(PoisonError::into_inner);
            for write in writes[kept..len - chunk.start].iter().rev() {
                cells[write.index] = (chunk.clone_value)(&write.old);
            }
            drop(writes);
            len = chunk.start + kept;
            if kept == 0 {
                self.shared = chunk.older.clone();
            }
        }
    }
}

/// Frees the chain of chunks in a loop, because a recursive drop could overflow the call stack.
impl<T> Drop for Chunk<T> {
    fn drop(&mut self) {
        while let Some(mut older) = self.older.take().and_then(Arc::into_inner) {
            self.older = older.older.take();
        }
    }
}
