//! What a worker is asked, and how it answers.

use std::mem::replace;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::parallel::relay::findings::{Cutoffs, Findings};
use crate::parallel::relay::local::{Budget, LocalWorkers};
use crate::parallel::relay::place::Place;
use crate::parallel::task::Worked;
use crate::run::{Halt, SearchFault, Stats};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Order {
    pub(super) instance: u64,
    pub(super) tasks: Vec<Place>,
    pub(super) cutoffs: Cutoffs,
    pub(super) nodes: u64,
    pub(super) time: Duration,
    /// Whether other workers are short of tasks.
    pub(super) divide: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub(super) ending: Result<(), Halt>,
    /// What it found and what is left. `None` if the order must be given again.
    pub(super) done: Option<(Findings, Vec<Place>)>,
    pub(super) cost: Cost,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).unwrap_or_default()
}

/// It fails only if the processes run different programs.
pub(super) fn decode<T: DeserializeOwned>(message: &[u8]) -> Result<T, Halt> {
    serde_json::from_slice(message).or(Err(Halt::Fault(SearchFault::Inconsistent)))
}

/// The [`Stats`] of one order.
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
    pub(super) fn refusal(halt: Halt) -> Self {
        Self { ending: Err(halt), done: None, cost: Cost::default() }
    }
}

impl Order {
    /// Of the worker's own limits, only memory and cancellation count: the budget stands for the
    /// others.
    pub(super) fn carry_out(&self, local: &mut dyn LocalWorkers) -> Reply {
        let (fresh, mut reply) =
            (local.limiter().afresh(), Reply::refusal(Halt::Fault(SearchFault::Inconsistent)));
        let own = replace(local.limiter(), fresh);
        local.aside(self.cutoffs, &mut |local| {
            let before = local.stats();
            let Worked { ending, open } =
                local.work(&self.tasks, Budget { ends_at: self.time, nodes: self.nodes });
            let cost = Cost::between(&before, &local.stats());
            let done = open.map(|mut open| {
                if self.divide && ending == Err(Halt::SliceEnded) {
                    local.divide(&mut open)?;
                }
                match local.findings()? {
                    Findings { promise: Some((_, limit)), .. } => Err(limit.into()),
                    found => Ok((found, open)),
                }
            });
            reply =
                done.transpose().map_or_else(Reply::refusal, |done| Reply { ending, done, cost });
        });
        *local.limiter() = own;
        reply
    }
}
