//! Keeps the passes of an iterative search growing.

/// Passes shorter than this are too cheap to hurry.
const SHORT_PASS: u64 = 256;

/// A search that goes one step further each pass is quadratic if a step adds only a few nodes, as
/// on a long line or with scores that all differ. Slack makes it take more steps at once.
pub(crate) struct Pace {
    slack: u64,
    nodes: u64,
    last_pass: u64,
}

impl Pace {
    pub(crate) fn new(nodes: u64) -> Self {
        Self { slack: 0, nodes, last_pass: 0 }
    }

    /// How much further than the least step the next pass should go, given the nodes so far.
    pub(crate) fn slack(&mut self, nodes: u64) -> u64 {
        let pass = nodes - self.nodes;
        if pass >= SHORT_PASS && pass < self.last_pass + self.last_pass / 4 {
            self.slack = self.slack.saturating_mul(2).saturating_add(1);
        } else if pass > self.last_pass * 4 {
            self.slack /= 2;
        }
        (self.nodes, self.last_pass) = (nodes, pass);
        self.slack
    }
}
