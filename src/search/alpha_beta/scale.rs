//! Values in fractions of a point, so that one comparison also breaks ties.
//!
//! A guess at an end of the value range is a hair short of it, and so never hides a real win. For
//! the quickest win, each move costs the winner a hair.

use super::range::{INFINITY, Range, seen_by};
use crate::game::Player;

/// No scaled value is further from 0.
pub(super) const LARGEST: i64 = INFINITY / 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scale {
    /// A point is two to this power of hairs.
    shift: u8,
    /// 1 if the first player wants a short game, -1 if the second does, and else 0.
    tempo: i8,
}

impl Scale {
    pub(super) const PLAIN: Self = Self { shift: 2, tempo: 0 };

    /// It has room for lines of two million moves, and sums of 37 bits.
    pub(super) const fn quickest(tempo: i8) -> Self {
        Self { shift: 24, tempo }
    }

    /// The scale in which the winner of a game with this value hurries, if there is one.
    pub(super) fn hurrying(self, value: i64) -> Self {
        if self == Self::PLAIN || value == 0 { self } else { Self::quickest(value.signum() as i8) }
    }

    #[inline(always)]
    pub(super) fn of(self, value: i32) -> i64 {
        i64::from(value) << self.shift
    }

    /// What a move adds for the first player.
    #[inline(always)]
    pub(super) fn step(self, points: i32) -> i64 {
        self.of(points) - i64::from(self.tempo)
    }

    #[inline(always)]
    pub(super) fn round(self, scaled: i64) -> i64 {
        if scaled.abs() == INFINITY { scaled } else { (scaled + self.of(1) / 2) >> self.shift }
    }

    #[inline(always)]
    fn ends(self, range: Range, (below, above): (i64, i64)) -> (i64, i64) {
        let (low, high) = (range.low(), range.high());
        (
            if low == -INFINITY { low } else { (low << self.shift) + below },
            if high == INFINITY { high } else { (high << self.shift) + above },
        )
    }

    /// The scaled bounds of the mover's value, in a game that is not over.
    #[inline(always)]
    pub(super) fn bounds(self, range: Range, turn: Player) -> (i64, i64) {
        let longest = self.of(3) / 8;
        self.ends(
            range,
            match seen_by(turn, self.tempo.into()) {
                0 => (0, 0),
                1 => (-longest, -1),
                _ => (1, longest),
            },
        )
    }

    /// The same for a guess, which counts as longer than any real line.
    #[inline(always)]
    pub(super) fn guess_bounds(self, range: Range, turn: Player) -> (i64, i64) {
        let (hair, delay) = (i64::from(range.low() < range.high()), seen_by(turn, self.guess(0)));
        self.ends(range, (delay + hair, delay - hair))
    }

    /// A guess from the first player's side.
    #[inline(always)]
    pub(super) fn guess(self, value: i32) -> i64 {
        self.of(value) - self.of(self.tempo.into()) / 4
    }
}
