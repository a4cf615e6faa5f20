//! Keeps the passes of an iterative search growing, but not exploding.

use super::halt::Halt;
use super::{Limit, Limiter};

/// Passes shorter than this are too cheap to hurry.
const SHORT_PASS: u64 = 256;
/// A pass with slack is given up at this many times the nodes of the last one.
const MOST_GROWTH: u64 = 8;

/// A search that goes one step further each pass is quadratic if a step adds only a few nodes, as
/// on a long line or with scores that all differ. Slack makes it take more steps at once. Slack can
/// also overshoot into a bushy part of the tree, so such a pass is only a trial.
pub(crate) struct DeepeningSchedule {
    slack: u64,
    last_pass: u64,
    /// The nodes at the start of this pass.
    start: u64,
    /// Its nodes in earlier runs.
    carried: u64,
    /// The user's node limit, while a trial's stands in its place.
    replaced: Option<u64>,
}

/// What it takes to begin a pass of `IdaStar` again.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pass {
    /// No play gains more.
    pub(crate) ceiling: i64,
    slack: u64,
    last_nodes: u64,
    /// Its nodes in earlier runs.
    nodes: u64,
    /// The limiter's count when it began in this run.
    #[cfg_attr(feature = "checkpoint", serde(skip))]
    #[cfg_attr(not(feature = "checkpoint"), expect(dead_code, reason = "only a checkpoint asks"))]
    start: u64,
}

#[cfg(feature = "checkpoint")]
impl Pass {
    /// The same for a later run, if the limiter has now counted `nodes`.
    pub(crate) fn after(self, nodes: u64) -> Self {
        Self { nodes: self.nodes + nodes.saturating_sub(self.start), ..self }
    }
}

impl DeepeningSchedule {
    pub(crate) fn at(pass: Pass) -> Self {
        Self { slack: pass.slack, last_pass: pass.last_nodes, carried: pass.nodes, ..Self::new() }
    }

    /// The pass that has just begun.
    pub(crate) fn pass(&self, ceiling: i64) -> Pass {
        Pass {
            ceiling,
            slack: self.slack,
            last_nodes: self.last_pass,
            nodes: self.carried,
            start: self.start,
        }
    }

    pub(crate) fn new() -> Self {
        Self { slack: 0, last_pass: 0, start: 0, carried: 0, replaced: None }
    }

    /// Begins a pass, and says how much further than the least step it should go.
    pub(crate) fn begin(&mut self, limiter: &mut Limiter) -> u64 {
        self.start = limiter.nodes();
        let allowance = self.last_pass.max(SHORT_PASS).saturating_mul(MOST_GROWTH);
        let trial = self.start.saturating_add(allowance.saturating_sub(self.carried));
        if self.slack > 0 && trial < limiter.node_limit() {
            self.replaced = Some(limiter.node_limit());
            limiter.set_node_limit(trial);
        }
        self.slack
    }

    /// Ends a pass, and says whether it finished. If not, it must be made again.
    pub(crate) fn end(
        &mut self,
        limiter: &mut Limiter,
        outcome: Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let carried = std::mem::take(&mut self.carried);
        if let Some(nodes) = self.replaced.take() {
            limiter.set_node_limit(nodes);
            if outcome == Err(Halt::Limit(Limit::Nodes)) {
                self.slack /= 4;
                return Ok(false);
            }
        }
        let pass = carried + limiter.nodes() - self.start;
        if pass >= SHORT_PASS && pass < self.last_pass + self.last_pass / 4 {
            self.slack = self.slack.saturating_mul(2).saturating_add(1);
        } else if pass / 4 > self.last_pass {
            self.slack /= 2;
        }
        self.last_pass = pass;
        outcome.map(|()| true)
    }
}
