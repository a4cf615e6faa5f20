//! Many processes on one search. One hands out tasks, each with a budget, and the others hand back
//! what they found and what they did not reach.

mod dispatch;
#[cfg(feature = "mpi")]
mod mpi;
mod order;
mod simulation;

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::time::Duration;

pub(super) use dispatch::dispatch;
#[cfg(feature = "mpi")]
pub(crate) use mpi::World;
use order::{Order, Reply};
pub use simulation::Simulation;

use super::local::LocalWorkers;

/// The processes of a search, as one of them sees them.
pub(crate) trait Ranks: Debug + Send + Sync + RefUnwindSafe {
    fn workers(&self) -> usize;

    /// If this process is a worker, carries out the orders for an instance, and says so.
    fn serve(&self, instance: u64, local: &mut dyn LocalWorkers) -> bool;

    /// `local` are the workers of the sender, which a simulation borrows.
    fn send(&self, worker: usize, order: &Order, local: &mut dyn LocalWorkers);

    fn receive(&self, patience: Duration) -> Option<(usize, Reply)>;
}
