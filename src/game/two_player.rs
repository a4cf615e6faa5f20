//! Games for two players.

use std::ops::RangeInclusive;

use super::GameState;

/// One of the two sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "side", alias = "color")]
pub enum Player {
    /// The maximizing side, which wants a high value.
    #[default]
    First,
    /// The minimizing side, which wants a low value.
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
#[doc(alias = "adversarial", alias = "zero-sum")]
pub trait TwoPlayer: GameState {
    /// Whose move it is. The same player may move again.
    #[doc(alias = "side to move")]
    fn turn(&self) -> Player;

    /// What `mv` adds to the value (a capture, a box). A search asks before it applies `mv`.
    fn points(&self, mv: Self::Move) -> i32 {
        let _ = mv;
        0
    }

    /// The terminal test: `Some` once the game is over, with what the ending adds to the value.
    /// `None` with no move is an error: a pass is a move.
    #[doc(alias = "terminal", alias = "utility", alias = "game over")]
    fn result(&self) -> Option<i32>;

    /// A range that holds the value of perfect play from here. A tight range prunes, and only a
    /// range lets a search know that nothing is better than a win. An end at `i32::MAX` or
    /// `-i32::MAX` is open.
    fn value_range(&self) -> RangeInclusive<i32> {
        -i32::MAX..=i32::MAX
    }

    /// The static evaluation: a heuristic guess at the value, for the horizon of iterative
    /// deepening. It never changes a proven value. A guess outside
    /// [`value_range`](Self::value_range) counts as the nearest end of the range.
    ///
    /// It is from the first player's side, whoever is to move, and on the scale of
    /// [`result`](Self::result). So make a win worth more than any guess: with results of 1 and -1,
    /// an opponent would prefer a guess of 100 to a win.
    #[doc(alias = "heuristic", alias = "static evaluation")]
    fn evaluate(&self) -> i32 {
        0
    }

    /// The legal moves that the quiescence search plays past the horizon, such as captures, so that
    /// no position is evaluated in the middle of an exchange. The mover may stand pat instead, and
    /// take [`evaluate`](Self::evaluate). Every line of such moves must end.
    #[doc(alias = "quiescence", alias = "captures", alias = "tactical moves")]
    fn noisy_moves(&self) -> Option<Self::Moves> {
        None
    }

    /// The index of a move for the history and killer heuristics, which try a move early if it has
    /// often caused a cutoff. It identifies the move across positions, such as by its piece and its
    /// square. Small numbers take less memory.
    ///
    /// A move without a slot keeps its place in the order. So give no slot to the moves that
    /// `moves` already orders well, such as captures. A selective search does not reduce such a
    /// move either. Slots change the time of a search, and never a proven value.
    #[doc(alias = "history heuristic", alias = "killer move", alias = "move ordering")]
    fn move_slot(&self, mv: Self::Move) -> Option<u16> {
        let _ = mv;
        None
    }

    /// Whether a game that comes back to a position, or never ends, is drawn with a value of 0. The
    /// answer must be the same in every position.
    ///
    /// Keep the earlier positions out of [`result`](Self::result) and out of the key: memoized
    /// [`AlphaBeta`](crate::AlphaBeta) finds the repetitions itself.
    #[doc(alias = "threefold repetition", alias = "graph history interaction")]
    fn repetition_draws(&self) -> bool {
        false
    }

    /// Whether the game is drawn by something that the key leaves out, such as fifty moves without
    /// a capture. A search asks only if `result` is `None`, and only for its guesses. Proofs ignore
    /// it, as the distance-to-mate tables of chess do.
    #[doc(alias = "fifty-move rule")]
    fn is_drawn_by_history(&self) -> bool {
        false
    }

    /// A move for `apply` that only passes the turn, where having to move is no harm (no zugzwang).
    /// It is not among `moves`, and it must change the key. Only a
    /// [`selective`](crate::AlphaBeta::selective) search asks for it.
    #[doc(alias = "null-move pruning", alias = "pass")]
    fn null_move(&self) -> Option<Self::Move> {
        None
    }

    /// Whether the mover must answer a threat, as in check. A
    /// [`selective`](crate::AlphaBeta::selective) search then reduces no move. Up to twice the
    /// depth of its iteration, it also looks one move deeper and does not stand pat.
    #[doc(alias = "check extension", alias = "in check")]
    fn is_forcing(&self) -> bool {
        false
    }
}
