//! Several workers on one walk. The calling thread leads, and starts the others once the walk has
//! proved long enough to pay for them.
//!
//! Without a table they [`split`] the tree; with one they [`race`] through it. Either way they
//! meet only when they check their limits, never per node. Monte Carlo workers run [`apart`].
//! The [`task`]s of a split also go to a checkpoint or to other processes, in `relay`.

mod apart;
mod race;
#[cfg(feature = "checkpoint")]
pub(crate) mod relay;
mod split;
mod task;
mod workers;

pub(crate) use apart::{Ended, Share, apart};
pub(crate) use race::race;
#[cfg(feature = "checkpoint")]
pub(crate) use relay::Reach;
pub(crate) use split::split;
#[cfg(feature = "checkpoint")]
pub(crate) use split::split_tasks;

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
    /// Some of the tree that this worker has walked to its end, or will.
    Needless,
    /// Some of the tree, as did this worker.
    Overlapping,
}

/// Without the feature `checkpoint`, a search stays in its process.
#[cfg(not(feature = "checkpoint"))]
#[derive(Clone, Debug)]
pub(crate) struct Reach;

#[cfg(not(feature = "checkpoint"))]
impl Reach {
    pub(crate) const NONE: Self = Self;
}
