//! Games for two players.

use std::ops::RangeInclusive;

use super::GameState;

/// One of the two sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    /// The side that wants a high value.
    #[default]
    First,
    /// The side that wants a low value.
    Second,
}

impl Player {
    /// The opponent.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 1 for the first player and -1 for the second: the factor between this player's view of a
    /// value and the first player's.
    #[inline]
    #[must_use]
    pub const fn sign(self) -> i32 {
        match self {
            Self::First => 1,
            Self::Second => -1,
        }
    }
}

/// A zero-sum game for two players. Its value is the sum of its points plus its result.
///
/// Every value is from the first player's side and counts only what is still to come.
///
/// ```
#[doc = include_str!("../doc_games/nim.txt")]
/// use gametree::{AlphaBeta, Search, TwoPlayer};
///
/// // A move takes one to three stones, and whoever takes the last one wins.
/// impl TwoPlayer for Nim {
///     fn turn(&self) -> Player { self.turn }
///     fn result(&self) -> Option<i32> { (self.stones == 0).then(|| self.turn.other().sign()) }
/// }
///
/// let mut game = Nim { stones: 8, turn: Player::First };
/// assert_eq!(AlphaBeta::new().search(&mut game)?.proven()?.value, -1);
/// # Ok::<(), gametree::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a two-player game, which `AlphaBeta` needs",
    note = "implement `gametree::TwoPlayer` for `{Self}`: `turn` and `result`"
)]
pub trait TwoPlayer: GameState {
    /// Whose move it is. The same player may move again.
    fn turn(&self) -> Player;

    /// What `mv` adds to the value (a capture, a box), asked before it is applied.
    fn points(&self, mv: Self::Move) -> i32 {
        let _ = mv;
        0
    }

    /// `Some` once the game is over. `None` with no move is an error: a pass is a move.
    fn result(&self) -> Option<i32>;

    /// A range that holds the value of perfect play from here. A tight one prunes, and only a range
    /// lets a search know that a win cannot be bettered. An end at
    /// `i32::MAX` or `-i32::MAX` is open.
    fn value_range(&self) -> RangeInclusive<i32> {
        -i32::MAX..=i32::MAX
    }

    /// A guess at the value, used only by a search with a depth or a limit. A guess
    /// outside [`value_range`](Self::value_range) counts as the nearest end of the range.
    fn evaluate(&self) -> i32 {
        0
    }

    /// Those of the moves that are searched past the horizon, such as captures, so that no guess is
    /// made in the middle of an exchange. The mover may take [`evaluate`](Self::evaluate) instead.
    /// Every line of such moves must end.
    fn noisy_moves(&self) -> Option<Self::Moves> {
        None
    }

    /// Names a move across positions, such as by its piece and its square, so that one that often
    /// cuts is tried early. Small numbers take less memory.
    ///
    /// A move without a slot keeps its place in the order. So give none to those that `moves` ranks
    /// well itself, such as captures. Slots change the time of a search, and never a proven value.
    fn move_slot(&self, mv: Self::Move) -> Option<u16> {
        let _ = mv;
        None
    }
}
