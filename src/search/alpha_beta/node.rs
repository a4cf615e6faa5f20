//! A position whose moves are being searched within a window.

use super::entry::Guesses;
use super::lines::EMPTY;
use super::range::{INFINITY, Range, seen_by};
use super::scale::Scale;
use crate::game::Player;

/// A scaled value from the first player's side, with its line if it is exact.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub(super) value: i64,
    pub(super) line: u32,
    pub(super) guessed: bool,
    /// Whether the line runs to the end of the game.
    pub(super) ends: bool,
}

/// Turns a window from the first player's side to that of `turn`, or back.
#[inline(always)]
pub(super) fn window_for(turn: Player, (alpha, beta): (i64, i64)) -> (i64, i64) {
    if turn == Player::First { (alpha, beta) } else { (-beta, -alpha) }
}

/// Its values are scaled, are from the side of the player to move, and count only what is to come.
#[derive(Clone, Copy)]
pub(super) struct Node<M> {
    /// The window. A value strictly inside it is exact, and has a line.
    pub(super) alpha: i64,
    pub(super) beta: i64,
    /// What is proven of the value without searching.
    pub(super) low: i64,
    pub(super) high: i64,
    /// The game's own range, which holds every guess.
    pub(super) range: Range,
    pub(super) best: i64,
    /// What the table had.
    pub(super) guesses: Guesses,
    /// The moves left to the horizon.
    pub(super) left: u32,
    pub(super) line: u32,
    pub(super) best_move: Option<M>,
    pub(super) turn: Player,
    /// Whether `best` rests on a guess, and whether its line runs to the end of the game.
    pub(super) guessed: bool,
    pub(super) ends: bool,
    /// Whether the next move is only asked if it beats the best, which most do not.
    pub(super) scouts: bool,
}

impl<M> Node<M> {
    #[inline(always)]
    pub(super) fn new(
        turn: Player,
        (alpha, beta): (i64, i64),
        left: u32,
        range: Range,
        scale: Scale,
    ) -> Self {
        let (low, high) = scale.bounds(range, turn);
        Self {
            alpha,
            beta,
            low,
            high,
            range,
            best: -INFINITY,
            guesses: Guesses::NONE,
            left,
            line: EMPTY,
            best_move: None,
            turn,
            guessed: false,
            ends: false,
            scouts: false,
        }
    }

    /// The window for the next move. It is one wider than the known range, so that a value at an
    /// end of the range still lies inside and gets its line.
    #[inline(always)]
    pub(super) fn window(&self) -> (i64, i64) {
        (self.alpha.max(self.low - 1).max(self.best), self.beta.min(self.high + 1))
    }

    #[inline(always)]
    pub(super) fn is_cut(&self) -> bool {
        self.best >= self.beta.min(self.high)
    }

    /// A guess, brought within the game's range.
    #[inline(always)]
    pub(super) fn tame(&self, guess: i64, scale: Scale) -> i64 {
        let (low, high) = scale.guess_bounds(self.range, self.turn);
        guess.max(low).min(high)
    }

    /// A reply without a line.
    #[inline(always)]
    pub(super) fn bare(&self, value: i64, guessed: bool) -> Reply {
        Reply { value: seen_by(self.turn, value), line: EMPTY, guessed, ends: false }
    }

    /// The reply, if what is proven lies outside the window.
    #[inline(always)]
    pub(super) fn proof(&self) -> Option<Reply> {
        match (self.low >= self.beta, self.high <= self.alpha) {
            (true, _) => Some(self.bare(self.low, false)),
            (_, true) => Some(self.bare(self.high, false)),
            _ => None,
        }
    }
}
