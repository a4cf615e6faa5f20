//! What a depth-limited search finds out about a position.

use super::general::PlayerBounds;

/// It is greater than any value, and leaves room to add points.
pub(super) const UNKNOWN: i128 = 1 << 100;

/// What the rest of a game can add, as far as a search of `horizon` moves can tell.
#[derive(Clone, Copy)]
pub(super) struct SubtreeValue {
    pub(super) horizon: usize,
    /// Whether every line ends within the horizon.
    pub(super) complete: bool,
    /// Whether some moves within the horizon were left out.
    pub(super) is_truncated: bool,
    /// The number of a puzzle's plays.
    pub(super) plays: u64,
    /// The best gain among those plays.
    pub(super) best: Option<i128>,
    /// The lower and upper bound on a two-player game's value.
    pub(super) low: i128,
    pub(super) high: i128,
    /// A general game's value.
    pub(super) payoff_bounds: PlayerBounds,
}

impl SubtreeValue {
    /// The exact value of a puzzle's position. The number of plays is not known.
    pub(super) fn exactly(best: Option<i128>) -> Self {
        let (low, high) = (-UNKNOWN, UNKNOWN);
        Self {
            horizon: usize::MAX,
            complete: true,
            is_truncated: false,
            plays: 0,
            best,
            low,
            high,
            payoff_bounds: PlayerBounds::unbounded(),
        }
    }

    /// What is known of a two-player game's value, in words.
    pub(super) fn value(&self) -> String {
        match (self.low > -UNKNOWN / 2, self.high < UNKNOWN / 2) {
            _ if self.low == self.high => format!("perfect play gives {}", self.low),
            (true, true) => format!("perfect play gives {} to {}", self.low, self.high),
            (true, false) => format!("perfect play gives at least {}", self.low),
            (false, _) => format!("perfect play gives at most {}", self.high),
        }
    }

    /// A puzzle's plays, in words.
    pub(super) fn plays(&self, sign: i128) -> String {
        let within =
            if self.complete { String::new() } else { format!(" within {} moves", self.horizon) };
        match self.best {
            Some(best) => {
                format!("{} play(s) end{within}, the best adding {}", self.plays, best * sign)
            }
            None => format!("no play ends{within}"),
        }
    }

    /// Whether this position has more or better plays than `other`, whose search was deep enough to
    /// find them.
    pub(super) fn beats(&self, other: &Self) -> bool {
        other.is_as_deep_as(self) && (self.plays > other.plays || self.best > other.best)
    }

    pub(super) fn is_as_deep_as(&self, other: &Self) -> bool {
        self.complete || self.horizon >= other.horizon && !self.is_truncated
    }
}
