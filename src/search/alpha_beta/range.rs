//! Bounds on the value of a position, from the side of the player to move.

use crate::game::{Player, TwoPlayer};

/// Greater than any sum of the points of 2^30 moves, and small enough to add such a sum to.
pub(super) const INFINITY: i64 = 1 << 62;
/// The end of a [`ValueRange`] that stands for no bound.
const OPEN: i32 = i32::MAX;

/// Turns a value from the first player's side to the side of `turn`, or back.
#[inline(always)]
pub(super) fn seen_by(turn: Player, value: i64) -> i64 {
    if turn == Player::First { value } else { -value }
}

/// A lower and an upper bound, in points. It is the solver's table entry, so it is kept small.
#[derive(Clone, Copy)]
pub(super) struct ValueRange {
    low: i32,
    high: i32,
}

impl ValueRange {
    /// The range that the rules promise.
    #[inline(always)]
    pub(super) fn of<G: TwoPlayer>(game: &G) -> Self {
        let (low, high) = game.value_range().into_inner();
        let (low, high) = (low.max(-OPEN), high.max(-OPEN));
        if game.turn() == Player::First {
            Self { low, high }
        } else {
            Self { low: -high, high: -low }
        }
    }

    /// A bound that does not fit 32 bits is weakened, so the range stays true.
    #[inline(always)]
    pub(super) fn new(low: i64, high: i64) -> Self {
        let fit = |end: i64| end.clamp((-OPEN).into(), OPEN.into()) as i32;
        Self { low: fit(low), high: fit(high) }
    }

    /// Whether a range can record both "more than `target`" and "at most `target`".
    #[inline(always)]
    pub(super) fn can_split_at(target: i64) -> bool {
        ((-OPEN).into()..OPEN.into()).contains(&target)
    }

    #[inline(always)]
    pub(super) fn low(self) -> i64 {
        if self.low == -OPEN { -INFINITY } else { self.low.into() }
    }

    #[inline(always)]
    pub(super) fn high(self) -> i64 {
        if self.high == OPEN { INFINITY } else { self.high.into() }
    }

    #[inline(always)]
    pub(super) fn intersect(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }
}
