//! Several workers on one walk. The calling thread leads, and starts the others once the walk has
//! proved long enough to pay for them.
//!
//! Without a table they [`split`] the tree; with one they [`race`] through it. Either way they
//! meet only when they check their limits, never per node. Monte Carlo workers run [`apart`].

mod apart;
mod race;
mod split;
mod workers;

pub(crate) use apart::{Ended, Share, apart};
pub(crate) use race::race;
pub(crate) use split::split;

use crate::run::Halt;

/// A search of which each worker has its own.
pub(crate) trait Fork: Sized {
    /// The same search for another worker, with nothing found yet.
    fn fork(&mut self) -> Self;

    /// Exchanges what the workers have found so far.
    fn sync(&mut self) {}

    /// Takes in what another worker found, which is `part` of the tree.
    fn join(&mut self, other: Self, part: Part) -> Result<(), Halt>;
}

/// What another worker has walked.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Subtrees of its own.
    Disjoint,
    /// The whole tree.
    Whole,
    /// Some of the tree that this worker walked to its end.
    Needless,
    /// Some of the tree, as did this worker.
    Overlapping,
}
