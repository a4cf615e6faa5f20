//! Many processes (MPI ranks) on one search, as a master and its workers. Rank 0 hands out tasks,
//! each with a time slice. A worker hands back what it found and what it did not reach.

mod dispatch;
mod message;
#[cfg(feature = "mpi")]
mod mpi;
mod simulation;

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::time::Duration;

pub(super) use dispatch::Dispatcher;
use message::{Reply, Request};
#[cfg(feature = "mpi")]
pub(crate) use mpi::World;
pub use simulation::Simulation;

use super::local::LocalWorkers;

/// The processes of a search, as one of them sees them.
pub(crate) trait Ranks: Debug + Send + Sync + RefUnwindSafe {
    /// The number of ranks beside rank 0.
    fn workers(&self) -> usize;

    /// If this process is a worker, answers the requests for an instance and returns `true`.
    fn serve(&self, instance: u64, local: &mut dyn LocalWorkers) -> bool;

    /// `local` are the workers of the sender, which a simulation borrows.
    fn send(&self, worker: usize, request: &Request, local: &mut dyn LocalWorkers);

    /// Whether a worker still owes the reply to a request.
    fn is_busy(&self, _worker: usize) -> bool {
        false
    }

    /// The next reply and its worker, unless `timeout` passes first.
    fn receive(&self, timeout: Duration) -> Option<(usize, Reply)>;
}
