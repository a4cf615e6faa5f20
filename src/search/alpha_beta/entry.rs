//! What the table keeps of a position between passes with a horizon.

use super::scale::Scale;

/// What a value that was searched within a window says of the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    AtLeast,
    AtMost,
    Exactly,
}

/// A value that rests on `evaluate`.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Guess {
    pub(super) value: i64,
    /// The moves to the horizon, up to what fits, or 0 for no guess. It answers for fewer too.
    pub(super) left: u16,
    pub(super) bound: Bound,
}

impl Guess {
    const NONE: Self = Self { value: 0, left: 0, bound: Bound::Exactly };

    #[inline(always)]
    fn answers(self, (alpha, beta): (i64, i64), left: u32) -> bool {
        let is_high = self.value >= beta && self.bound != Bound::AtMost;
        u32::from(self.left) >= left
            && (is_high || self.value <= alpha && self.bound != Bound::AtLeast)
    }
}

/// The deepest guess, and the latest that is less deep. Neither pushes the other out, as a position
/// is met at many depths in one pass.
#[derive(Clone, Copy)]
pub(super) struct Guesses([Guess; 2]);

impl Guesses {
    pub(super) const NONE: Self = Self([Guess::NONE; 2]);

    /// A value outside the window, from a search of at least `left` moves, which is not 0.
    #[inline(always)]
    pub(super) fn answer(&self, window: (i64, i64), left: u32) -> Option<i64> {
        self.0.into_iter().find(|guess| guess.answers(window, left)).map(|guess| guess.value)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, guess: Guess) {
        let [deepest, _] = self.0;
        self.0 = if guess.left >= deepest.left { [guess, deepest] } else { [deepest, guess] };
    }
}

/// Proofs and guesses are kept apart, so that a guess never passes for a proof, nor pushes one out.
#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    /// The bounds of the mover's value, at any horizon.
    pub(super) proven: (i64, i64),
    pub(super) guesses: Guesses,
    pub(super) scale: Scale,
    pub(super) best_move: Option<M>,
}
