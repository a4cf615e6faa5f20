//! Fixed-point values, so that one comparison also breaks ties.
//!
//! A point is divided into sub-points. A heuristic value stays one sub-point inside the game's
//! value range, so that a real win is always better. For the quickest win, each move costs the
//! winner one sub-point, as with the distance to mate in a chess engine.

use super::range::{INFINITY, ValueRange, seen_by};
use crate::game::Player;

/// A scaled value further from 0 than this is an overflow.
pub(super) const MAX_SCALED: i64 = INFINITY / 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scale {
    /// A point has two to this power of sub-points.
    shift: u8,
    /// The sub-points that a move costs the first player: 1 if that player wants a short game, -1
    /// if the second player does, and otherwise 0.
    move_cost: i8,
}

impl Scale {
    /// The scale of a search to which the length of the game does not matter.
    pub(super) const ANY_LENGTH: Self = Self { shift: 2, move_cost: 0 };
    /// The first scale of a search for the quickest win, while the winner is unknown. It has room
    /// for lines of two million moves, and for sums of 37 bits.
    pub(super) const QUICKEST: Self = Self { shift: 24, move_cost: 0 };

    /// The scale in which moves cost the winner of a game with this value.
    pub(super) fn for_winner(self, value: i64) -> Self {
        if self == Self::ANY_LENGTH || value == 0 {
            return self;
        }
        Self { move_cost: value.signum() as i8, ..self }
    }

    /// Whether a value tells the length of its line.
    #[inline(always)]
    pub(super) fn counts_moves(self) -> bool {
        self.move_cost != 0
    }

    /// The length of the line of a proven value, in a scale that counts moves.
    pub(super) fn length_of(self, scaled: i64) -> u64 {
        scaled.abs_diff(self.to_points(scaled) << self.shift)
    }

    #[inline(always)]
    pub(super) fn of(self, points: i32) -> i64 {
        i64::from(points) << self.shift
    }

    /// What a move that scores `points` adds for the first player.
    #[inline(always)]
    pub(super) fn of_move(self, points: i32) -> i64 {
        self.of(points) - i64::from(self.move_cost)
    }

    /// A static evaluation, from the first player's side. It counts as longer than any real line.
    #[inline(always)]
    pub(super) fn of_eval(self, eval: i32) -> i64 {
        self.of(eval) - self.of(self.move_cost.into()) / 4
    }

    /// The nearest whole number of points.
    #[inline(always)]
    pub(super) fn to_points(self, scaled: i64) -> i64 {
        if scaled.abs() == INFINITY { scaled } else { (scaled + self.of(1) / 2) >> self.shift }
    }

    /// The scaled bounds of the mover's value, in a game that is not over.
    #[inline(always)]
    pub(super) fn bounds(self, range: ValueRange, turn: Player) -> (i64, i64) {
        let longest_line = self.of(3) / 8;
        let offsets = match seen_by(turn, self.move_cost.into()) {
            0 => (0, 0),
            1 => (-longest_line, -1),
            _ => (1, longest_line),
        };
        self.offset_bounds(range, offsets)
    }

    /// Brings a heuristic value of the mover strictly inside `range`.
    #[inline(always)]
    pub(super) fn clamp_eval(self, value: i64, range: ValueRange, turn: Player) -> i64 {
        let sub_point = i64::from(range.low() < range.high());
        let length = seen_by(turn, self.of_eval(0));
        let (low, high) = self.offset_bounds(range, (length + sub_point, length - sub_point));
        value.max(low).min(high)
    }

    /// Scales each end of `range` that is not open, and adds its offset in sub-points.
    #[inline(always)]
    fn offset_bounds(self, range: ValueRange, offsets: (i64, i64)) -> (i64, i64) {
        let (low, high) = (range.low(), range.high());
        (
            if low == -INFINITY { low } else { (low << self.shift) + offsets.0 },
            if high == INFINITY { high } else { (high << self.shift) + offsets.1 },
        )
    }
}
