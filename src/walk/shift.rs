//! Walks that stop at a place from which any worker can go on.

use std::time::Duration;

/// The index of the move after that at `index`. Only shifts read it, and counting costs a light
/// game up to a tenth more instructions. So in a build without them it stays as it is.
#[inline(always)]
pub(super) const fn counted(index: usize) -> usize {
    if cfg!(feature = "checkpoint") { index.wrapping_add(1) } else { index }
}

/// A move on a line, and what is left to try beside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch<M> {
    pub(crate) mv: M,
    /// Its place among the moves of its position.
    pub(crate) index: usize,
    /// The moves from this index on are still to be tried. `None` if they are for other workers.
    pub(crate) next: Option<usize>,
}

/// A stretch of work. A walk on a shift tells where it stopped, also at a limit of time or nodes.
pub(crate) struct Shift<M> {
    /// The time on the limiter's clock at which it ends.
    pub(crate) ends_at: Duration,
    /// The line to the position that would have been searched next. It stays `None` if the walk
    /// ended in the middle of a position, as at the memory limit.
    pub(crate) stopped_at: Option<Vec<Branch<M>>>,
}

impl<M> Shift<M> {
    pub(crate) fn until(ends_at: Duration) -> Self {
        Self { ends_at, stopped_at: None }
    }
}
