//! What plain search to a horizon finds out about a position.

use super::general::Worth;

/// Beyond any value, with room to add points.
pub(super) const UNKNOWN: i128 = 1 << 100;

/// What lies within `horizon` moves of a position.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    pub(super) horizon: usize,
    /// Whether nothing lies beyond.
    pub(super) complete: bool,
    /// Whether some moves within the horizon were left out.
    pub(super) cut_short: bool,
    /// A puzzle's plays, and the best gain among them.
    pub(super) plays: u64,
    pub(super) best: Option<i128>,
    /// A two-player game's value lies between these.
    pub(super) low: i128,
    pub(super) high: i128,
    /// A general game's value.
    pub(super) worth: Worth,
}

impl Survey {
    /// The whole future of a puzzle, of which only the best gain is known.
    pub(super) fn exactly(best: Option<i128>) -> Self {
        let (low, high) = (-UNKNOWN, UNKNOWN);
        Self {
            horizon: usize::MAX,
            complete: true,
            cut_short: false,
            plays: 0,
            best,
            low,
            high,
            worth: Worth::open(),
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

    /// Whether it has plays that `other` would have seen if it had them too.
    pub(super) fn beats(&self, other: &Self) -> bool {
        other.sees_as_far_as(self) && (self.plays > other.plays || self.best > other.best)
    }

    pub(super) fn sees_as_far_as(&self, other: &Self) -> bool {
        self.complete || self.horizon >= other.horizon && !self.cut_short
    }
}
