//! How a part of a tree is named, so that any worker or a later run can search it.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::Untried;
use crate::game::GameState;
use crate::run::{ChargedVec, Memory};

/// A subproblem: the subtree at the end of a line of moves, and then the subtrees of the moves that
/// are still untried along that line.
///
/// So everything that a stopped worker has not reached is one task. The task with the empty line is
/// the whole tree.
pub(crate) type Task<M> = ChargedVec<Branch<M>>;

/// One move on the line of a [`Task`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch<M> {
    pub(crate) mv: M,
    /// Index of the move among the moves of its position.
    pub(crate) index: usize,
    /// Index of the first untried move of that position. `None` if the task has no other move
    /// there.
    pub(crate) next: Option<NonZeroUsize>,
}

/// The moves of a position that come after the applied one, as a paused call keeps them.
pub(crate) struct Siblings<G: GameState> {
    /// `None` if all the other moves belong to other tasks.
    pub(crate) untried: Option<Untried<G>>,
    /// Index of the applied move. It is right only in a loop with `TRACKS_INDEX`.
    pub(crate) index: usize,
    /// Number of later moves donated to other workers. They come before the untried ones.
    pub(crate) donated: usize,
}

impl<G: GameState> Siblings<G> {
    #[inline(always)]
    pub(super) fn new(untried: Untried<G>, index: usize) -> Self {
        Self { untried: Some(untried), index, donated: 0 }
    }

    /// Index of the first untried move.
    #[inline(always)]
    pub(super) fn next_index(&self) -> usize {
        self.index + self.donated + 1
    }

    /// Describes the position for a [`Task`], given the applied move.
    pub(crate) fn branch(&self, mv: G::Move) -> Branch<G::Move> {
        let next = self.untried.as_ref().and(NonZeroUsize::new(self.next_index()));
        Branch { mv, index: self.index, next }
    }

    pub(super) fn heap_bytes(&self, memory: &Memory) -> usize {
        self.untried.as_ref().map_or(0, |untried| memory.heap_of_iterator(untried))
    }
}

/// A stretch of a resumable search. A walker that has one reports where it stopped, whether the
/// slice ran out, a limit was reached, or another worker ended the search.
pub(crate) struct TimeSlice<M> {
    /// The time on the limiter's clock at which the slice ends.
    pub(crate) ends_at: Duration,
    /// What the walker has not reached. It stays `None` if the walker stopped in the middle of a
    /// position, as it does at the memory limit.
    pub(crate) remainder: Option<Task<M>>,
}

impl<M> TimeSlice<M> {
    pub(crate) fn until(ends_at: Duration) -> Self {
        Self { ends_at, remainder: None }
    }
}
