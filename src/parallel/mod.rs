//! Tasks, and what runs them: threads, a checkpoint, MPI. Start with [`executor`].
//!
//! The calling thread is the *leader*. It starts the other threads, its *helpers*, once the search
//! has run long enough to pay for them. Without a table the workers [`split`](mod@split) the tree
//! into [`task`]s, and with one they [`race`](mod@race) through it. They exchange news only when
//! they check their limits, which is called a *poll*, and never at each node.
//!
//! [`resumable`] hands the same tasks to a checkpoint or to other processes. The Monte Carlo
//! searches have no tasks, and use [`root_parallel()`].

mod algorithm;
mod executor;
mod race;
#[cfg_attr(not(feature = "checkpoint"), path = "not_resumable.rs")]
pub(crate) mod resumable;
mod root_parallel;
mod split;
mod task;
mod workers;

pub(crate) use algorithm::{Algorithm, WalkTree};
pub(crate) use executor::Executor;
pub(crate) use race::race;
pub(crate) use resumable::{ResumeOptions, checkpoint_methods};
pub(crate) use root_parallel::{Sampled, Sampler, root_parallel, sample_alone};

use crate::run::Halt;

/// A search of which each worker has its own copy.
pub(crate) trait Fork: Sized {
    /// The same search for another worker, with nothing found yet.
    fn fork(&mut self) -> Self;

    /// Exchanges bounds with the other workers. It is called at each poll.
    fn sync(&mut self) {}

    /// Merges in what another worker found in `part` of the tree.
    fn join(&mut self, other: Self, part: Part) -> Result<(), Halt>;
}

/// How the part of the tree that another worker has searched relates to this worker's part.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// The two parts have nothing in common.
    Disjoint,
    /// The other worker has searched the whole tree.
    Whole,
    /// This worker has searched the other's part too, or will.
    Redundant,
    /// Neither has searched the whole tree, and the parts may overlap.
    Overlapping,
}
