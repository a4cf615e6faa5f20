//! Games for one player.

use super::{ByValueWalk, Cutoff, GameState, Score};

/// Whether a high or a low score is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "objective")]
pub enum Aim {
    /// The highest score wins.
    Maximize,
    /// The lowest score wins.
    Minimize,
}

impl Aim {
    /// Whether `bound` is the best value of its type, which means that no bound is known.
    #[inline]
    pub(crate) fn means_unbounded<S: Score>(self, bound: i128) -> bool {
        let best = if self == Self::Maximize { S::GREATEST } else { S::LEAST };
        best != 0 && bound == best
    }
}

/// A game for one player. A play scores the sum of its move scores plus its end score.
///
/// ```
/// use gametree::{Aim, Dfs, GameState, Puzzle, Search};
///
/// /// Climb the stairs, one or two at a time, in the fewest strides.
/// struct Stairs { left: u32 }
///
/// impl GameState for Stairs {
///     type Move = u32;
///     type Moves = std::ops::RangeInclusive<u32>;
///     type Undo = ();
///     fn moves(&self) -> Self::Moves { 1..=self.left.min(2) }
///     fn apply(&mut self, up: u32) { self.left -= up }
///     fn undo(&mut self, up: u32, (): ()) { self.left += up }
/// }
///
/// impl Puzzle for Stairs {
///     type Score = u32;
///     const AIM: Aim = Aim::Minimize;
///     fn move_score(&self, _up: u32) -> u32 { 1 }
///     fn end_score(&self) -> Option<u32> { (self.left == 0).then_some(0) }
///     fn bound(&self) -> Option<u32> { Some(self.left / 2) }
/// }
///
/// let best = Dfs::new().search(&mut Stairs { left: 7 })?.proven()?;
/// assert_eq!(best.map(|play| play.score), Some(4));
/// # Ok::<(), gametree::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a puzzle, which this search needs",
    note = "implement `gametree::Puzzle` for `{Self}`: `Score`, `AIM`, `move_score` and `end_score`",
    note = "a game for two players is searched with `AlphaBeta`"
)]
#[doc(alias = "single-agent search", alias = "optimization problem")]
pub trait Puzzle: GameState {
    /// An integer of up to 64 bits, or `()` if any finished play will do.
    type Score: Score;

    /// Whether a high or a low score is better.
    const AIM: Aim;

    /// Whether a search fails with [`Error::NegativeCost`](crate::Error::NegativeCost) when it
    /// meets a negative score. Set it if the bound assumes that there is none, as the bound of
    /// [`cheapest_path`](crate::cheapest_path) does. A wrapper of a puzzle must forward it.
    ///
    /// ```
    /// use gametree::{Puzzle, cheapest_path};
    ///
    /// fn refuses<G: Puzzle>(_: &G) -> bool { G::REFUSES_NEGATIVE_COSTS }
    /// assert!(refuses(&cheapest_path(0, |&n| [(n + 1, 1_i32)], |&n| n == 3)));
    /// ```
    #[doc(alias = "non-negative weights")]
    const REFUSES_NEGATIVE_COSTS: bool = false;

    /// What `mv` adds to the score: its cost or its reward. A search asks before it applies `mv`.
    #[doc(alias = "cost", alias = "edge weight")]
    fn move_score(&self, mv: Self::Move) -> Self::Score;

    /// The goal test: `Some` if a play may stop here, with what stopping adds to the score.
    ///
    /// A search still plays on while there are moves. `None` with no move is a dead end.
    #[doc(alias = "goal test", alias = "is_goal")]
    fn end_score(&self) -> Option<Self::Score>;

    /// An admissible heuristic: the best score that the rest of a play could add. Giving one turns
    /// on pruning.
    ///
    /// No play from here may beat it with its remaining move scores plus its whole end score, and
    /// stopping here counts as a play. It need not be consistent from one move to the next. The
    /// type's best value, such as `MAX` when maximizing, means that no bound is known. So does
    /// `None`, which `IdaStar` and `AStar` refuse. To mark a dead end, offer no moves.
    #[doc(alias = "heuristic", alias = "admissible heuristic")]
    #[doc(alias = "lower bound", alias = "upper bound")]
    fn bound(&self) -> Option<Self::Score> {
        None
    }

    /// The best that the rest of a play could add, if it starts with `mv` or with a later move of
    /// [`moves`](GameState::moves). That includes the score of that move.
    ///
    /// [`Dfs`](crate::Dfs), [`Top`](crate::Top) and [`IdaStar`](crate::IdaStar) ask it before each
    /// move, and skip the rest of the moves if it cannot beat their best play. So it takes the
    /// place of `if so_far + this_move + rest >= best { break }`. As for [`bound`](Self::bound),
    /// `None` and the best value of the type mean "no idea".
    #[doc(alias("cut_off", "prune_siblings"))]
    #[inline(always)]
    fn bound_from(&self, mv: Self::Move) -> Option<Self::Score> {
        let _ = mv;
        None
    }

    /// A heuristic that need not be admissible: a guess at the score that the rest of the best play
    /// adds. It ranks the lines of a [`Beam`](crate::Beam). The default is the bound, or 0.
    #[doc(alias = "heuristic")]
    fn estimate(&self) -> Self::Score {
        self.bound().unwrap_or(Score::ZERO)
    }

    /// Saves listing moves that `bound_from` would prune. It may return the moves without
    /// the last ones that `cutoff` prunes, and then the bound of those too.
    #[doc(hidden)]
    #[inline(always)]
    fn moves_within(&self, _cutoff: Cutoff) -> Option<(Self::Moves, Option<Self::Score>)> {
        None
    }

    /// Runs `walk`, if the puzzle can be searched without `apply` and `undo`.
    #[doc(hidden)]
    #[inline(always)]
    fn walk_by_value<W: ByValueWalk<Self>>(&mut self, _walk: &mut W) -> Option<W::Output>
    where
        Self: Sized,
    {
        None
    }
}
