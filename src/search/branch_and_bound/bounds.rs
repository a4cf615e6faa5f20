//! How a search uses the game's bound, which is an admissible heuristic.

use crate::game::{Puzzle, Score};
use crate::run::gain::{self, UNBOUNDED};

/// How many positions a bound of 0 may cause to be searched again before it is ignored.
const ZERO_BOUND_TRIAL: u16 = 4096;

/// Whether a search prunes with [`Puzzle::bound`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Bounds {
    Ignored,
    /// The bound is used wherever the game gives one.
    Optional,
    /// A position without a bound is an error.
    Required,
    /// Like `Optional`, for a game whose bound is 0 at the start, and so probably everywhere.
    ///
    /// Such a bound prunes little. And the table cannot store a pruned subtree as exact, so the
    /// bound can make a memoized search repeat positions without end. The number counts down the
    /// repeats that are still allowed, and then the mode becomes `UnlessZero`.
    Provisional(u16),
    /// The bound is used only where it is not 0.
    UnlessZero,
}

impl Bounds {
    /// The mode that `.use_bound(on)` asks for.
    #[inline]
    pub(in crate::search) fn used_if(on: bool) -> Self {
        if on { Self::Optional } else { Self::Ignored }
    }

    /// The mode in which a search of `game` starts, if the user has asked for this one.
    #[inline]
    pub(in crate::search) fn for_game<G: Puzzle>(self, game: &G) -> Self {
        if self == Self::Optional && game.bound() == Some(G::Score::ZERO) {
            Self::Provisional(ZERO_BOUND_TRIAL)
        } else {
            self
        }
    }

    /// Notes that a position must be searched again, because the table has only a bound for it.
    #[inline(always)]
    pub(super) fn note_repeat(&mut self) {
        if let Self::Provisional(left) = *self {
            *self = left.checked_sub(1).map_or(Self::UnlessZero, Self::Provisional);
        }
    }

    /// The most that a play through this position can gain, if this mode uses its bound.
    #[inline(always)]
    pub(in crate::search) fn upper_bound<G: Puzzle>(
        self,
        game: &G,
        score_so_far: i64,
    ) -> Option<i64> {
        if self == Self::Ignored {
            return None;
        }
        gain::upper_bound(game, score_so_far)
            .filter(|&bound| bound != score_so_far || self != Self::UnlessZero)
    }

    /// The most that any play from the start can gain.
    #[inline]
    pub(in crate::search) fn ceiling<G: Puzzle>(self, game: &G) -> i64 {
        match self.upper_bound(game, gain::start::<G>()) {
            _ if gain::is_unscored::<G>() => gain::start::<G>(),
            bound => bound.unwrap_or(UNBOUNDED),
        }
    }
}
