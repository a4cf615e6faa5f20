//! The transposition table entry of principal variation search.

use super::scale::Scale;

/// What a value that was searched within a window says about the true value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    /// The search failed high.
    Lower,
    /// The search failed low.
    Upper,
    Exact,
}

/// A heuristic value: one that depends on `evaluate`.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Guess {
    pub(super) value: i64,
    /// The depth to which the value was searched, or 0 for no guess.
    pub(super) depth_left: u16,
    pub(super) bound: Bound,
}

/// Proofs and guesses are stored apart, so that a guess is never taken for a proof and never
/// replaces one. Values are scaled, and are from the side of the player to move.
#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    /// A lower and an upper bound that hold at any depth.
    pub(super) proven: (i64, i64),
    pub(super) guesses: Guesses,
    pub(super) scale: Scale,
    pub(super) best_move: Option<M>,
}

/// The deepest guess, and the most recent other one. One iteration meets a position at many depths,
/// so a single slot would keep losing a guess that is needed again.
#[derive(Clone, Copy)]
pub(super) struct Guesses([Guess; 2]);

impl Guesses {
    pub(super) const NONE: Self = Self([Guess { value: 0, depth_left: 0, bound: Bound::Exact }; 2]);

    /// A bound outside the window, from a search at least as deep as `depth_left`, which is not 0.
    #[inline(always)]
    pub(super) fn cutoff(&self, alpha: i64, beta: i64, depth_left: u32) -> Option<i64> {
        let causes_cutoff = |guess: &Guess| {
            let fails_high = guess.value >= beta && guess.bound != Bound::Upper;
            let fails_low = guess.value <= alpha && guess.bound != Bound::Lower;
            u32::from(guess.depth_left) >= depth_left && (fails_high || fails_low)
        };
        self.0.into_iter().find(causes_cutoff).map(|guess| guess.value)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, new: Guess) {
        let [deepest, _] = self.0;
        self.0 = if new.depth_left >= deepest.depth_left { [new, deepest] } else { [deepest, new] };
    }
}
