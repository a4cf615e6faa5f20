//! The messages between rank 0 and a worker.

use std::mem::replace;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::parallel::resumable::local::{LocalWorkers, SliceBudget};
use crate::parallel::resumable::partial_result::{PartialResult, SearchBounds};
use crate::parallel::resumable::task_path::TaskPath;
use crate::parallel::task::TaskOutcome;
use crate::run::{Halt, SearchFault, Stats};

/// Asks a worker to search tasks for one time slice.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(super) instance: u64,
    pub(super) tasks: Vec<TaskPath>,
    pub(super) bounds: SearchBounds,
    pub(super) nodes: u64,
    /// The worker makes the slice longer if its tasks take long to set up.
    pub(super) slice_time: Duration,
    /// What is left of the user's time limit.
    pub(super) time_limit: Option<Duration>,
    /// Whether other workers are short of tasks.
    pub(super) divide: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub(super) ending: Result<(), Halt>,
    /// What the worker found, and the tasks that are left. `None` if all must be searched again.
    pub(super) progress: Option<(PartialResult, Vec<TaskPath>)>,
    pub(super) cost: Cost,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).unwrap_or_default()
}

/// It fails only if the processes run different programs.
pub(super) fn decode<T: DeserializeOwned>(message: &[u8]) -> Result<T, Halt> {
    serde_json::from_slice(message).or(Err(Halt::Fault(SearchFault::Inconsistent)))
}

/// The [`Stats`] of one request.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Cost {
    pub(super) nodes: u64,
    pub(super) time: Duration,
    counts: [u64; 4],
    sizes: [usize; 3],
}

impl Cost {
    fn between(before: &Stats, after: &Stats) -> Self {
        let counts = |stats: &Stats| {
            [stats.pruned, stats.table_probes, stats.table_hits, stats.table_evictions]
        };
        Self {
            nodes: after.nodes,
            time: after.elapsed,
            counts: std::array::from_fn(|at| counts(after)[at].saturating_sub(counts(before)[at])),
            sizes: [after.depth, after.table_bytes, after.bytes],
        }
    }

    pub(super) fn stats(&self) -> Stats {
        let ([pruned, table_probes, table_hits, table_evictions], [depth, table_bytes, bytes]) =
            (self.counts, self.sizes);
        Stats {
            depth,
            pruned,
            table_probes,
            table_hits,
            table_evictions,
            table_bytes,
            bytes,
            ..Stats::default()
        }
    }
}

impl Reply {
    pub(super) fn failure(halt: Halt) -> Self {
        Self { ending: Err(halt), progress: None, cost: Cost::default() }
    }
}

impl Request {
    /// Searches the tasks. Of the worker's own limits only memory and cancellation count, as the
    /// request has the others.
    pub(super) fn execute(&self, local: &mut dyn LocalWorkers) -> Reply {
        let limiter = local.limiter().restarted(self.time_limit);
        let own_limiter = replace(local.limiter(), limiter);
        let mut reply = Reply::failure(Halt::Aborted);
        local.with_fresh_search(self.bounds, &mut |local| {
            reply = self.search(local).unwrap_or_else(Reply::failure);
        });
        *local.limiter() = own_limiter;
        reply
    }

    fn search(&self, local: &mut dyn LocalWorkers) -> Result<Reply, Halt> {
        let before = local.stats();
        let budget = SliceBudget {
            overhead_since: Duration::ZERO,
            ends_at: self.slice_time,
            nodes: self.nodes,
        };
        let TaskOutcome { ending, open } = local.search_slice(&self.tasks, budget);
        let cost = Cost::between(&before, &local.stats());
        let Some(mut open) = open else { return Ok(Reply { ending, progress: None, cost }) };
        if self.divide && ending == Err(Halt::SliceEnded) {
            local.divide(&mut open)?;
        }
        match local.partial_result()? {
            PartialResult { unfollowed_hit: Some((_, limit)), .. } => Err(limit.into()),
            found => Ok(Reply { ending, progress: Some((found, open)), cost }),
        }
    }
}
