//! What is known of a value, from the side of the player to move.

use crate::game::{Player, TwoPlayer};

/// Beyond any sum of 2^30 moves' points, with room to add them.
pub(super) const INFINITY: i64 = 1 << 62;
const OPEN: i32 = i32::MAX;

/// Turns a value from the first player's side to that of `turn`, or back.
#[inline(always)]
pub(super) fn seen_by(turn: Player, value: i64) -> i64 {
    if turn == Player::First { value } else { -value }
}

/// A range whose ends are open at the ends of `i32`.
#[derive(Clone, Copy)]
pub(super) struct Range {
    low: i32,
    high: i32,
}

impl Range {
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

    /// An end that does not fit is moved outwards, which keeps the range true.
    #[inline(always)]
    pub(super) fn new(low: i64, high: i64) -> Self {
        let fit = |end: i64| end.clamp((-OPEN).into(), OPEN.into()) as i32;
        Self { low: fit(low), high: fit(high) }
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
    pub(super) fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }
}
