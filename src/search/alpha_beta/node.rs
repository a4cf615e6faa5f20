//! What principal variation search passes down to a position, holds there, and returns.

use super::entry::Guesses;
use super::lines::NO_LINE;
use super::range::{INFINITY, ValueRange, seen_by};
use super::scale::Scale;
use crate::game::Player;

/// The depth that is left in a search without a horizon. Moves do not reduce it.
pub(super) const NO_HORIZON: u32 = u32::MAX >> 1;

/// The arguments of a call. A value strictly between `alpha` and `beta` is exact, and has a line.
#[derive(Clone, Copy)]
pub(super) struct SearchWindow {
    pub(super) alpha: i64,
    pub(super) beta: i64,
    /// The number of moves to the horizon.
    pub(super) depth_left: u32,
}

impl SearchWindow {
    /// Turns the window from the first player's side to the side of `turn`, or back.
    #[inline(always)]
    pub(super) fn seen_by(self, turn: Player) -> Self {
        if turn == Player::First {
            self
        } else {
            Self { alpha: -self.beta, beta: -self.alpha, ..self }
        }
    }
}

/// What a call returns: a scaled value from the first player's side, with its line if it is exact.
#[derive(Clone, Copy)]
pub(super) struct NodeValue {
    pub(super) value: i64,
    pub(super) line: u32,
    /// Whether the value depends on `evaluate`.
    pub(super) is_guess: bool,
    /// Whether the line runs to the end of the game.
    pub(super) reaches_end: bool,
}

/// The local variables of a call. Values are scaled, are from the side of the player to move, and
/// count only the points still to come.
#[derive(Clone, Copy)]
pub(super) struct PvsNode<M> {
    pub(super) alpha: i64,
    pub(super) beta: i64,
    pub(super) depth_left: u32,
    pub(super) turn: Player,
    /// The range that the rules promise.
    pub(super) range: ValueRange,
    /// The bounds that the range and the table prove.
    pub(super) low: i64,
    pub(super) high: i64,
    /// The guesses of the table entry, which are stored again with the new value.
    pub(super) guesses: Guesses,
    /// The best value so far. The next three fields describe it, as in a [`NodeValue`].
    pub(super) best: i64,
    pub(super) line: u32,
    pub(super) is_guess: bool,
    pub(super) reaches_end: bool,
    /// The move of `best` or, before any move is searched, the move to try first.
    pub(super) best_move: Option<M>,
    /// Whether the next move gets a null window, which asks only whether it beats the best.
    pub(super) is_scouting: bool,
}

impl<M> PvsNode<M> {
    /// `window` is from the side of `turn`.
    #[inline(always)]
    pub(super) fn new(turn: Player, window: SearchWindow, range: ValueRange, scale: Scale) -> Self {
        let (low, high) = scale.bounds(range, turn);
        Self {
            alpha: window.alpha,
            beta: window.beta,
            depth_left: window.depth_left,
            turn,
            range,
            low,
            high,
            guesses: Guesses::NONE,
            best: -INFINITY,
            line: NO_LINE,
            is_guess: false,
            reaches_end: false,
            best_move: None,
            is_scouting: false,
        }
    }

    /// Alpha and beta for the next move. They stay one sub-point outside the proven bounds, so that
    /// a value equal to a bound is still exact and gets its line.
    #[inline(always)]
    pub(super) fn narrowed_window(&self) -> (i64, i64) {
        (self.alpha.max(self.low - 1).max(self.best), self.beta.min(self.high + 1))
    }

    #[inline(always)]
    pub(super) fn is_cutoff(&self) -> bool {
        self.best >= self.beta.min(self.high)
    }

    /// The value to return if a proven bound lies outside the window.
    #[inline(always)]
    pub(super) fn proven_cutoff(&self) -> Option<NodeValue> {
        match (self.low >= self.beta, self.high <= self.alpha) {
            (true, _) => Some(self.without_line(self.low, false)),
            (_, true) => Some(self.without_line(self.high, false)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn without_line(&self, value: i64, is_guess: bool) -> NodeValue {
        NodeValue { value: seen_by(self.turn, value), line: NO_LINE, is_guess, reaches_end: false }
    }
}
