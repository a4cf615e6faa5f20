//! The step size of iterative deepening, chosen so that the passes grow geometrically.

use super::Limiter;
use super::halt::Halt;

/// A pass with fewer nodes than this is too cheap to need a larger step.
const SHORT_PASS: u64 = 256;
/// A pass with slack is abandoned at this many times the nodes of the previous pass.
const MAX_GROWTH: u64 = 8;

/// A search that goes one step further in each pass is quadratic if a step adds only a few nodes,
/// as on a long line or with scores that all differ. So this schedule adds *slack* to the step
/// while the passes hardly grow. Slack can overshoot into a wide part of the tree, so a pass with
/// slack is only a trial, under a node limit of its own.
pub(crate) struct DeepeningSchedule {
    slack: u64,
    /// The nodes of the previous pass.
    last_pass: u64,
    /// The limiter's node count at the start of this pass.
    start: u64,
    /// The nodes that this pass had used before it was resumed from a checkpoint.
    resumed_nodes: u64,
    /// The user's node limit, while the limit of a trial replaces it.
    user_node_limit: Option<u64>,
}

/// The state from which a pass of `IdaStar` is resumed. Checkpoints store these field names.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pass {
    /// The threshold of the pass: no play has a greater gain.
    pub(crate) ceiling: i64,
    slack: u64,
    /// The nodes of the previous pass.
    last_nodes: u64,
    /// The nodes that this pass has used in earlier runs.
    nodes: u64,
    /// The limiter's node count when the pass began in this run.
    #[cfg_attr(feature = "checkpoint", serde(skip))]
    #[cfg_attr(not(feature = "checkpoint"), expect(dead_code, reason = "only a checkpoint asks"))]
    start: u64,
}

#[cfg(feature = "checkpoint")]
impl Pass {
    /// The pass as a later run resumes it, if the limiter has now counted `nodes`.
    pub(crate) fn after(self, nodes: u64) -> Self {
        Self { nodes: self.nodes + nodes.saturating_sub(self.start), ..self }
    }
}

impl DeepeningSchedule {
    /// The schedule of a search that resumes `pass`.
    pub(crate) fn at(pass: Pass) -> Self {
        Self {
            slack: pass.slack,
            last_pass: pass.last_nodes,
            resumed_nodes: pass.nodes,
            ..Self::new()
        }
    }

    /// The pass that has just begun.
    pub(crate) fn pass(&self, ceiling: i64) -> Pass {
        Pass {
            ceiling,
            slack: self.slack,
            last_nodes: self.last_pass,
            nodes: self.resumed_nodes,
            start: self.start,
        }
    }

    pub(crate) fn new() -> Self {
        Self { slack: 0, last_pass: 0, start: 0, resumed_nodes: 0, user_node_limit: None }
    }

    /// Begins a pass, and returns its slack: how much further than the least step it should go.
    pub(crate) fn begin(&mut self, limiter: &mut Limiter) -> u64 {
        self.start = limiter.nodes();
        let allowance = self.last_pass.max(SHORT_PASS).saturating_mul(MAX_GROWTH);
        let trial = self.start.saturating_add(allowance.saturating_sub(self.resumed_nodes));
        if self.slack > 0 && trial < limiter.node_limit() {
            self.user_node_limit = Some(limiter.node_limit());
            limiter.set_node_limit(trial);
        }
        self.slack
    }

    /// Ends a pass, and returns whether it finished. An abandoned trial must be repeated.
    pub(crate) fn end(
        &mut self,
        limiter: &mut Limiter,
        outcome: Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let resumed_nodes = std::mem::take(&mut self.resumed_nodes);
        if let Some(nodes) = self.user_node_limit.take() {
            limiter.set_node_limit(nodes);
            if outcome == Err(Halt::NodeLimit) {
                self.slack /= 4;
                return Ok(false);
            }
        }
        let pass = resumed_nodes + limiter.nodes() - self.start;
        if pass >= SHORT_PASS && pass < self.last_pass + self.last_pass / 4 {
            self.slack = self.slack.saturating_mul(2).saturating_add(1);
        } else if pass / 4 > self.last_pass {
            self.slack /= 2;
        }
        self.last_pass = pass;
        outcome.map(|()| true)
    }
}
