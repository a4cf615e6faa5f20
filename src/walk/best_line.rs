//! The moves of the best play so far.

use crate::run::gain::NO_PLAY;
use crate::run::{ChargedVec, Limit, Memory};

/// A line of moves and its gain.
///
/// A recursion has no list of its moves to copy. So the line is written while the search undoes
/// them. That also keeps the time linear when every move of a long line improves the best.
pub(crate) struct BestLine<M> {
    pub(crate) gain: i64,
    /// The moves that are written, last move first.
    backwards: ChargedVec<M>,
    /// How many of the first moves are still applied, and so not yet written.
    unwritten: usize,
}

impl<M: Copy> BestLine<M> {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { gain: NO_PLAY, backwards: ChargedVec::new(memory), unwritten: 0 }
    }

    #[inline]
    pub(crate) fn memory(&self) -> &Memory {
        self.backwards.memory()
    }

    /// Becomes the line to the current position, which is `depth` moves from the start.
    #[inline]
    pub(crate) fn begin(&mut self, gain: i64, depth: usize) -> Result<(), Limit> {
        self.backwards.reserve(depth)?;
        self.backwards.clear();
        (self.gain, self.unwritten) = (gain, depth);
        Ok(())
    }

    /// Must be called whenever the move at `depth` was undone.
    #[inline]
    pub(crate) fn leave(&mut self, mv: M, depth: usize) {
        if depth < self.unwritten {
            self.backwards.push_reserved(mv);
            self.unwritten -= 1;
        }
    }

    /// Keeps the better of two completely written lines.
    pub(crate) fn merge(&mut self, other: Self) {
        if other.gain > self.gain {
            *self = other;
        }
    }

    /// Puts `moves` in front of the line.
    pub(crate) fn prepend(
        &mut self,
        moves: impl DoubleEndedIterator<Item = M>,
    ) -> Result<(), Limit> {
        moves.rev().try_for_each(|mv| self.backwards.push(mv))
    }

    pub(crate) fn moves(&self) -> impl DoubleEndedIterator<Item = M> + ExactSizeIterator {
        self.backwards.iter().rev().copied()
    }

    /// The moves of a completely written line.
    #[inline]
    pub(crate) fn into_moves(mut self) -> Vec<M> {
        self.backwards.reverse();
        self.backwards.into_vec()
    }
}
