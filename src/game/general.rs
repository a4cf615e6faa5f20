//! Games with chance, real payoffs, or any number of players.

use std::ops::RangeInclusive;

use super::payoff::{Parts, Payoff, ZeroSum};
use super::{GameState, TwoPlayer};

/// What happens next in a [`GeneralGame`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn<P> {
    /// This player, counted from 0, picks one of the [`moves`](GameState::moves).
    Player(usize),
    /// A chance node: one of the [`outcomes`](GeneralGame::outcomes) happens.
    Chance,
    /// The game has ended, with this payoff on top of its rewards.
    Over(P),
}

/// A game with chance, real payoffs, or any number of players. Nothing is hidden from a player.
///
/// A play pays the sum of its rewards plus its final payoff, and each player maximizes their
/// expected payoff. Every value counts only what is still to come. Each [`TwoPlayer`] game is such
/// a game already.
///
/// ```
/// use gametree::{Expectimax, GameState, GeneralGame, Search, Turn};
///
/// /// Roll a die up to `rolls` times, and score the last face. A `face` of 0 is a die in the air.
/// #[derive(Clone, Copy)]
/// struct Dice { rolls: u8, face: u8 }
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Move { Keep, Again, Face(u8) }
///
/// impl GameState for Dice {
///     type Move = Move;
///     type Moves = Vec<Move>;
///     type Undo = Self;
///     fn moves(&self) -> Vec<Move> {
///         if self.face > 0 && self.rolls > 0 { vec![Move::Keep, Move::Again] } else { vec![] }
///     }
///     fn apply(&mut self, mv: Move) -> Self {
///         let before = *self;
///         match mv {
///             Move::Keep => self.rolls = 0,
///             Move::Again => self.face = 0,
///             Move::Face(face) => *self = Dice { rolls: self.rolls - 1, face },
///         }
///         before
///     }
///     fn undo(&mut self, _: Move, before: Self) { *self = before }
/// }
///
/// impl GeneralGame for Dice {
///     type Payoff = f64;
///     fn to_move(&self) -> Turn<f64> {
///         match (self.face, self.rolls) {
///             (0, _) => Turn::Chance,
///             (face, 0) => Turn::Over(face.into()),
///             _ => Turn::Player(0),
///         }
///     }
///     fn outcomes(&self, mut each: impl FnMut(Move, u32)) { (1..=6).for_each(|face| each(Move::Face(face), 1)) }
/// }
///
/// let advice = Expectimax::new().search(&mut Dice { rolls: 2, face: 4 })?.proven()?;
/// assert_eq!(advice.best, Some(Move::Again));
/// assert!((advice.value - 4.25).abs() < 1e-12);
/// # Ok::<(), gametree::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a general game, which `Expectimax` and `Mcts` need",
    note = "implement `gametree::GeneralGame` for `{Self}`: `Payoff` and `to_move`; or `TwoPlayer`"
)]
#[doc(alias = "stochastic game", alias = "MDP", alias = "multiplayer")]
pub trait GeneralGame: GameState {
    /// `f64` for one player, [`ZeroSum`] for two opponents, or `[f64; N]` for N players.
    type Payoff: Payoff;

    /// Whose move it is, or the final payoff. A player must have a move: a pass is a move.
    fn to_move(&self) -> Turn<Self::Payoff>;

    /// At [`Turn::Chance`]: calls `each` with every outcome and its weight. An outcome is a move
    /// for `apply`.
    ///
    /// The probability of an outcome is its share of all the weights. `moves` must be empty at a
    /// chance node, so that no search can choose the dice.
    #[doc(alias = "chance node", alias = "probability")]
    fn outcomes(&self, each: impl FnMut(Self::Move, u32)) {
        let _ = each;
    }

    /// What a move or an outcome pays at once. A search asks before it applies `mv`.
    fn reward(&self, mv: Self::Move) -> Self::Payoff {
        let _ = mv;
        Parts::splat(0.0)
    }

    /// The static evaluation: a heuristic guess at the value, asked only where a player is to move
    /// at the horizon. A guess outside [`payoff_range`](Self::payoff_range) counts as the nearest
    /// end of the range.
    #[doc(alias = "heuristic", alias = "static evaluation")]
    fn guess(&self) -> Self::Payoff {
        Parts::splat(0.0)
    }

    /// A range that holds the value of best play from here: the value of player 0 for [`ZeroSum`],
    /// and otherwise the value of every player.
    ///
    /// It lets [`Mcts`](crate::Mcts) know that nothing is better than a win, and
    /// [`Expectimax::cycles`](crate::Expectimax::cycles) needs a finite range.
    fn payoff_range(&self) -> RangeInclusive<f64> {
        f64::NEG_INFINITY..=f64::INFINITY
    }

    /// [`TwoPlayer::repetition_draws`], under a name that does not collide with it.
    #[doc(hidden)]
    fn has_draw_by_repetition(&self) -> bool {
        false
    }

    /// [`TwoPlayer::is_drawn_by_history`], under a name that does not collide with it.
    #[doc(hidden)]
    fn has_draw_by_history(&self) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<G: TwoPlayer> GeneralGame for G {
    type Payoff = ZeroSum;

    #[inline]
    fn to_move(&self) -> Turn<ZeroSum> {
        match self.result() {
            Some(result) => Turn::Over(ZeroSum(result.into())),
            None => Turn::Player(self.turn() as usize),
        }
    }

    #[inline]
    fn reward(&self, mv: G::Move) -> ZeroSum {
        ZeroSum(self.points(mv).into())
    }

    #[inline]
    fn guess(&self) -> ZeroSum {
        ZeroSum(self.evaluate().into())
    }

    #[inline]
    fn payoff_range(&self) -> RangeInclusive<f64> {
        let (low, high) = self.value_range().into_inner();
        let low = if low > -i32::MAX { low.into() } else { f64::NEG_INFINITY };
        low..=if high < i32::MAX { high.into() } else { f64::INFINITY }
    }

    #[inline]
    fn has_draw_by_repetition(&self) -> bool {
        self.repetition_draws()
    }

    #[inline]
    fn has_draw_by_history(&self) -> bool {
        self.is_drawn_by_history()
    }
}
