//! A list of moves that needs no allocation.

use std::iter::FusedIterator;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

/// A list that holds `N` moves without allocating, and any more on the heap.
///
/// ```
/// use gametree::MoveList;
///
/// let mut moves: MoveList<u8, 8> = (1..4).collect();
/// moves.push(0);
/// moves.sort_unstable();
/// assert_eq!(*moves, [0, 1, 2, 3]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveList<M, const N: usize>(SmallVec<[M; N]>);

impl<M, const N: usize> MoveList<M, N> {
    /// An empty list.
    #[inline]
    #[must_use]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    /// Adds a move at the end.
    #[inline]
    pub fn push(&mut self, mv: M) {
        self.0.push(mv);
    }
}

impl<M, const N: usize> Default for MoveList<M, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, const N: usize> Deref for MoveList<M, N> {
    type Target = [M];

    #[inline]
    fn deref(&self) -> &[M] {
        &self.0
    }
}

impl<M, const N: usize> DerefMut for MoveList<M, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [M] {
        &mut self.0
    }
}

impl<M, const N: usize> FromIterator<M> for MoveList<M, N> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = M>>(moves: I) -> Self {
        let mut list = Self::new();
        list.extend(moves);
        list
    }
}

impl<M, const N: usize> Extend<M> for MoveList<M, N> {
    #[inline]
    fn extend<I: IntoIterator<Item = M>>(&mut self, moves: I) {
        // For a few moves, this beats the reserving that `SmallVec::extend` does first.
        moves.into_iter().for_each(|mv| self.push(mv));
    }
}

impl<M, const N: usize> IntoIterator for MoveList<M, N> {
    type Item = M;
    type IntoIter = MoveListIter<M, N>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        MoveListIter(self.0.into_iter())
    }
}

impl<'a, M, const N: usize> IntoIterator for &'a MoveList<M, N> {
    type Item = &'a M;
    type IntoIter = std::slice::Iter<'a, M>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// The moves of a [`MoveList`], by value.
#[derive(Clone, Debug)]
pub struct MoveListIter<M, const N: usize>(smallvec::IntoIter<[M; N]>);

impl<M, const N: usize> Iterator for MoveListIter<M, N> {
    type Item = M;

    #[inline]
    fn next(&mut self) -> Option<M> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<M, const N: usize> DoubleEndedIterator for MoveListIter<M, N> {
    #[inline]
    fn next_back(&mut self) -> Option<M> {
        self.0.next_back()
    }
}

impl<M, const N: usize> ExactSizeIterator for MoveListIter<M, N> {}

impl<M, const N: usize> FusedIterator for MoveListIter<M, N> {}
