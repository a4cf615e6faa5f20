//! The best line so far.

use crate::run::gain::NO_PLAY;
use crate::run::{ChargedVec, Limit, Memory};

/// A recursion has no list of its moves to copy. So the line is written as the search takes them
/// back, which also keeps a search whose every move improves the best linear.
pub(crate) struct BestLine<M> {
    pub(crate) gain: i64,
    /// Last move first.
    backwards: ChargedVec<M>,
    /// How many of the first moves are still applied, and not yet written.
    missing: usize,
}

impl<M: Copy> BestLine<M> {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { gain: NO_PLAY, backwards: ChargedVec::new(memory), missing: 0 }
    }

    /// Becomes the line to the current position, which is `depth` moves long.
    #[inline]
    pub(crate) fn begin(&mut self, gain: i64, depth: usize) -> Result<(), Limit> {
        self.backwards.reserve(depth)?;
        self.backwards.clear();
        (self.gain, self.missing) = (gain, depth);
        Ok(())
    }

    /// Hears that the move at `depth` was taken back.
    #[inline(always)]
    pub(crate) fn leave(&mut self, mv: M, depth: usize) {
        if depth < self.missing {
            self.write(mv);
        }
    }

    #[cold]
    fn write(&mut self, mv: M) {
        self.backwards.push_reserved(mv);
        self.missing -= 1;
    }

    /// Keeps the better of two lines that are whole.
    pub(crate) fn merge(&mut self, other: Self) {
        if other.gain > self.gain {
            *self = other;
        }
    }

    /// Puts moves in front of it, which come last first.
    pub(crate) fn prepend(&mut self, mut backwards: impl Iterator<Item = M>) -> Result<(), Limit> {
        backwards.try_for_each(|mv| self.backwards.push(mv))
    }

    pub(crate) fn moves(&self) -> impl DoubleEndedIterator<Item = M> {
        self.backwards.iter().rev().copied()
    }

    /// The moves, once all are taken back.
    #[inline]
    pub(crate) fn into_moves(mut self) -> Vec<M> {
        self.backwards.reverse();
        self.backwards.into_vec()
    }
}
