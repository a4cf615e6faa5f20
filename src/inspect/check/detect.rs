//! Finds the traits of a concrete game type for `check!`.
//!
//! An inherent method takes priority over a trait method of the same name, but it exists only
//! where its bounds hold. This gives a form of specialization on stable Rust.

use std::fmt;

use crate::game::{Dominance, GameState, GeneralGame, Keyed, Puzzle, TwoPlayer};
use crate::inspect::rules::{GameKind, Rules};

/// The rules of a game: one set for each of `Puzzle`, `TwoPlayer` and `GeneralGame` that it has.
#[must_use]
pub struct Detect<G: GameState>(pub(super) Vec<Rules<G>>);

impl<G: GameState> Detect<G> {
    /// Starts with the rules of a game that has only moves.
    pub fn of(_game: &G) -> Self {
        Self(vec![Rules::new()])
    }

    fn with_kind(mut self, mut rules: Rules<G>) -> Self {
        rules.info.implements_puzzle |= self.0[0].info.is_puzzle();
        self.0.retain(|known| known.info.kind != GameKind::GameState);
        self.0.push(rules);
        self
    }
}

impl<G: Puzzle> Detect<G> {
    /// Adds `Puzzle`.
    pub fn puzzle(self) -> Self {
        self.with_kind(Rules::puzzle())
    }
}

impl<G: TwoPlayer> Detect<G> {
    /// Adds `TwoPlayer`.
    pub fn two_player(self) -> Self {
        self.with_kind(Rules::two_player())
    }
}

impl<G: GeneralGame> Detect<G> {
    /// Adds `GeneralGame`, unless that trait only comes from the blanket impl for `TwoPlayer`.
    pub fn general(self) -> Self {
        let is_two_player = self.0.iter().any(|rules| rules.info.kind == GameKind::TwoPlayer);
        if is_two_player { self } else { self.with_kind(Rules::general()) }
    }
}

impl<G: Keyed> Detect<G> {
    /// Adds `Keyed`.
    pub fn keyed(mut self) -> Self {
        self.0.iter_mut().for_each(Rules::enable_key);
        self
    }
}

impl<G: Dominance> Detect<G> {
    /// Adds `Dominance`.
    pub fn dominance(mut self) -> Self {
        self.0.iter_mut().for_each(Rules::enable_dominance);
        self
    }
}

/// The fallbacks of [`Detect`], for the traits that a game lacks.
#[allow(missing_docs, clippy::return_self_not_must_use, reason = "each changes nothing")]
pub trait Lacks: Sized {
    fn puzzle(self) -> Self {
        self
    }

    fn two_player(self) -> Self {
        self
    }

    fn general(self) -> Self {
        self
    }

    fn keyed(self) -> Self {
        self
    }

    fn dominance(self) -> Self {
        self
    }
}

impl<G: GameState> Lacks for Detect<G> {}

impl<G: GameState> fmt::Debug for Detect<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detect").finish_non_exhaustive()
    }
}

/// Lets `check!` take a game or any reference to one.
pub trait AsGame: GameState {
    /// The game itself.
    fn gametree_game(&self) -> &Self {
        self
    }
}

impl<G: GameState> AsGame for G {}
