//! A slice that can take back its writes.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::snapshot;

/// A slice that keeps a journal (an undo log) of its writes, so that a large state gets `undo` in
/// one line.
///
/// Return [`mark`](Self::mark) from `apply` and give it to [`rewind`](Self::rewind) in `undo`.
/// Trails compare, hash and print as their cells: the journal is not part of a position.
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
#[doc(alias("undo log", "journal", "reversible"))]
pub struct Trail<T> {
    cells: Box<[T]>,
    journal: Vec<(usize, T)>,
    /// The writes before the journal begins, which a snapshot leaves out.
    forgotten: usize,
}

/// A moment in the history of a [`Trail`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias("savepoint", "choice point"))]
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
        self.journal.push((index, old));
    }

    /// The present moment.
    #[inline]
    #[must_use]
    pub fn mark(&self) -> Mark {
        Mark(self.forgotten + self.journal.len())
    }

    /// Takes back every write made since `mark`. Marks made after it lose their meaning.
    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        if mark.0 < self.forgotten {
            snapshot::note_missed_history();
        }
        let start = mark.0.saturating_sub(self.forgotten).min(self.journal.len());
        for (index, old) in self.journal.drain(start..).rev() {
            self.cells[index] = old;
        }
    }
}

impl<T: Clone> Clone for Trail<T> {
    fn clone(&self) -> Self {
        let cells = self.cells.clone();
        if snapshot::includes_trail(size_of_val(&*cells)) {
            Self { cells, journal: Vec::new(), forgotten: self.mark().0 }
        } else {
            Self { cells, journal: self.journal.clone(), forgotten: self.forgotten }
        }
    }
}

impl<T> From<Vec<T>> for Trail<T> {
    fn from(cells: Vec<T>) -> Self {
        Self { cells: cells.into(), journal: Vec::new(), forgotten: 0 }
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
