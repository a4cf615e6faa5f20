//! The answer of a search of a general game.

use crate::game::{GameState, GeneralGame, Payoff};

/// The value of a [`GeneralGame`], and the move to make.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "best move", alias = "expected value")]
pub struct Advice<M, P> {
    /// The expected payoff of best play from here. It is an estimate unless the report is proven.
    pub value: P,
    /// The move to make. `None` where chance is to move, or the game is over.
    pub best: Option<M>,
    /// The moves of the player, `best` first and then by falling value. It is empty if there is no
    /// `best`, or a limit came before any move had a value.
    pub choices: Vec<MoveValue<M, P>>,
}

/// The value that a search has found for one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "action value", alias = "Q-value", alias = "visit count")]
pub struct MoveValue<M, P> {
    /// The move.
    pub mv: M,
    /// The number of simulations of [`Mcts`](crate::Mcts) that began with this move. It is 0 for
    /// other searches.
    pub visits: u64,
    /// The move's reward plus the value of the position after it. A proof by `Mcts` covers only the
    /// value of the best move.
    pub value: P,
}

impl<M, P> MoveValue<M, P> {
    /// A move with no visits, for a [`Search`](crate::Search) of your own.
    pub fn new(mv: M, value: P) -> Self {
        Self { mv, visits: 0, value }
    }
}

impl<M, P> Advice<M, P> {
    /// Advice with no choices, for a [`Search`](crate::Search) of your own.
    pub fn new(value: P, best: Option<M>) -> Self {
        Self { value, best, choices: Vec::new() }
    }
}

impl<M: Copy, P: Payoff> Advice<M, P> {
    /// The advice to make the move at index `best`. `choices` is in the order of the moves.
    pub(crate) fn among(mut choices: Vec<MoveValue<M, P>>, best: usize, player: usize) -> Self {
        choices[..=best].rotate_right(1);
        choices[1..].sort_by(|a, b| b.value.seen_by(player).total_cmp(&a.value.seen_by(player)));
        Self { value: choices[0].value, best: Some(choices[0].mv), choices }
    }
}

pub(crate) type AdviceOn<G> = Advice<<G as GameState>::Move, <G as GeneralGame>::Payoff>;
