//! A slice that can take back its writes.

mod journal;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use super::snapshot::TrailBytes;
use journal::{Journal, Write};

/// A slice that keeps a journal (an undo log) of its writes, so that a large state gets `undo` in
/// one line.
///
/// Return [`mark`](Self::mark) from `apply` and give it to [`rewind`](Self::rewind) in `undo`.
/// Trails compare, hash and print as their cells: the journal is not part of a position. A clone
/// can be rewound as far as the original. It copies the cells and shares the journal, so a long
/// history does not make it slow.
///
/// ```
/// use gametree::Trail;
///
/// let mut cells = Trail::from(vec![0; 4]);
/// let mark = cells.mark();
/// cells.set(2, 7);
/// assert_eq!(*cells, [0, 0, 7, 0]);
/// cells.rewind(mark);
/// assert_eq!(*cells, [0; 4]);
/// ```
#[doc(alias = "undo log", alias = "journal", alias = "reversible")]
pub struct Trail<T> {
    cells: Box<[T]>,
    /// Only `clone` locks the mutex, because it must change the journal through `&self`.
    journal: Mutex<Journal<T>>,
    /// The number of writes in the journal.
    writes: usize,
}

/// A moment in the history of a [`Trail`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "savepoint", alias = "choice point")]
pub struct Mark(usize);

impl<T> Trail<T> {
    /// Writes a cell and remembers what it held.
    ///
    /// # Panics
    ///
    /// Like a slice, if `index` is out of bounds.
    #[inline]
    pub fn set(&mut self, index: usize, value: T) {
        let old = std::mem::replace(&mut self.cells[index], value);
        let journal = self.journal.get_mut().unwrap_or_else(PoisonError::into_inner);
        journal.recent.push(Write { index, old });
        self.writes += 1;
    }

    /// The present moment.
    #[inline]
    #[must_use]
    pub fn mark(&self) -> Mark {
        Mark(self.writes)
    }

    /// Takes back every write made since `mark`. Marks made after it lose their meaning.
    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        let journal = self.journal.get_mut().unwrap_or_else(PoisonError::into_inner);
        let writes = self.writes;
        self.writes = writes.min(mark.0);
        for len in (mark.0..writes).rev() {
            let Some(write) = journal.recent.pop() else {
                return journal.rewind_shared(&mut self.cells, len + 1, mark.0);
            };
            self.cells[write.index] = write.old;
        }
    }
}

impl<T: Clone> Clone for Trail<T> {
    fn clone(&self) -> Self {
        let cells = self.cells.clone();
        let (journal, journal_bytes) =
            self.journal.lock().unwrap_or_else(PoisonError::into_inner).share(self.writes);
        TrailBytes { cells: size_of_val(&*cells), journal: journal_bytes }.record();
        Self { cells, journal: Mutex::new(journal), writes: self.writes }
    }
}

impl<T> From<Vec<T>> for Trail<T> {
    fn from(cells: Vec<T>) -> Self {
        Self { cells: cells.into(), journal: Mutex::new(Journal::new()), writes: 0 }
    }
}

impl<T> FromIterator<T> for Trail<T> {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        Vec::from_iter(cells).into()
    }
}

impl<T> Deref for Trail<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.cells
    }
}

impl<T: PartialEq> PartialEq for Trail<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl<T: Eq> Eq for Trail<T> {}

impl<T: Hash> Hash for Trail<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cells.hash(state);
    }
}

impl<T: fmt::Debug> fmt::Debug for Trail<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.fmt(f)
    }
}
