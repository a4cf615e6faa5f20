//! The traits that a game implements, as a table of functions.
//!
//! Rust cannot ask at run time whether a type has a trait. So the table is filled where the traits
//! are known, in `check!` or in a constructor of `Cli`, and the tools need no bounds on them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::general_view::{Payoffs, Reward};
use super::view::{Facts, View, first_moves, first_moves_or_outcomes};
use crate::game::{
    Aim, Dominance, GameState, GeneralGame, Keyed, Parts, Puzzle, TwoPlayer, Widen, snapshot,
};

/// The trait that says what a good play is. The `Debug` text of each variant is the trait's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameKind {
    GameState,
    Puzzle,
    TwoPlayer,
    GeneralGame,
}

/// What is the same for every position of a game.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct GameInfo {
    pub(crate) kind: GameKind,
    /// It is 0 for a game that has only moves.
    pub(crate) players: usize,
    /// Whether one number gives the payoffs of two players.
    pub(crate) is_zero_sum: bool,
    /// Whether the game implements `Puzzle`. It may do so beside its `kind`.
    pub(crate) implements_puzzle: bool,
    /// It is -1 for a puzzle that minimizes, and 1 for any other game.
    pub(crate) sign: i128,
    /// It is false for a puzzle whose score is `()`.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line asks"))]
    pub(crate) is_scored: bool,
    pub(crate) is_keyed: bool,
    pub(crate) has_dominance: bool,
    /// The size of an `Undo`, or `None` if it looks like a copy of a state that owns heap.
    pub(crate) undo_bytes: Option<usize>,
}

impl GameInfo {
    pub(crate) fn is_puzzle(self) -> bool {
        self.kind == GameKind::Puzzle
    }

    pub(crate) fn is_general(self) -> bool {
        self.kind == GameKind::GeneralGame
    }
}

/// A hash that is the same in every run.
pub(crate) fn stable_hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// The rules of a game, seen as one [`GameKind`].
pub(crate) struct Rules<G: GameState> {
    pub(crate) info: GameInfo,
    /// Gives the same moves as [`view`](Self::view), at less cost.
    pub(crate) moves: fn(&G, usize) -> Vec<G::Move>,
    pub(crate) reward: fn(&G, G::Move) -> Reward,
    pub(crate) view_of_kind: fn(&G, usize) -> View<G::Move>,
    add_key: fn(&G, &mut Facts),
    add_class: fn(&G, &mut Facts),
    pub(crate) have_same_key: fn(&G, &G) -> bool,
    /// Calls `restore_from_key` on the first position, with the key of the second.
    pub(crate) restore_from_key_of: fn(&mut G, &G) -> bool,
    /// Whether two positions have the same class, and the first dominates the second.
    pub(crate) dominates: fn(&G, &G) -> bool,
    pub(crate) move_name: fn(&G, G::Move) -> String,
}

impl<G: GameState> Rules<G> {
    /// The rules of a game that has only moves.
    pub(crate) fn new() -> Self {
        Self {
            info: GameInfo {
                kind: GameKind::GameState,
                players: 0,
                is_zero_sum: false,
                implements_puzzle: false,
                sign: 1,
                is_scored: true,
                is_keyed: false,
                has_dominance: false,
                undo_bytes: (!snapshot::is_undo::<G>()).then_some(size_of::<G::Undo>()),
            },
            moves: first_moves,
            reward: |_, _| Reward::default(),
            view_of_kind: View::of_moves,
            add_key: |_, _| (),
            add_class: |_, _| (),
            have_same_key: |_, _| false,
            restore_from_key_of: |_, _| false,
            dominates: |_, _| false,
            move_name: |_, mv| format!("{mv:?}"),
        }
    }

    /// Looks at a position and its first `max_moves` moves.
    pub(crate) fn view(&self, game: &G, max_moves: usize) -> View<G::Move> {
        let mut view = (self.view_of_kind)(game, max_moves);
        (self.add_key)(game, &mut view.facts);
        (self.add_class)(game, &mut view.facts);
        view
    }
}

impl<G: Puzzle> Rules<G> {
    pub(crate) fn puzzle() -> Self {
        let mut rules = Self::new();
        rules.info = GameInfo {
            kind: GameKind::Puzzle,
            players: 1,
            implements_puzzle: true,
            sign: if G::AIM == Aim::Maximize { 1 } else { -1 },
            is_scored: G::Score::GREATEST != 0,
            ..rules.info
        };
        rules.reward = |game, mv| Reward::of_score(game.move_score(mv).to_wide());
        rules.view_of_kind = View::of_puzzle;
        rules
    }
}

impl<G: TwoPlayer> Rules<G> {
    pub(crate) fn two_player() -> Self {
        let mut rules = Self::new();
        rules.info =
            GameInfo { kind: GameKind::TwoPlayer, players: 2, is_zero_sum: true, ..rules.info };
        rules.reward = |game, mv| Reward::of_score(game.points(mv).into());
        rules.view_of_kind = View::of_two_player;
        rules
    }
}

impl<G: GeneralGame> Rules<G> {
    pub(crate) fn general() -> Self {
        let mut rules = Self::new();
        rules.info = GameInfo {
            kind: GameKind::GeneralGame,
            players: G::Payoff::PLAYERS,
            is_zero_sum: G::Payoff::PLAYERS == 2 && G::Payoff::IS_SCALAR,
            ..rules.info
        };
        rules.moves = first_moves_or_outcomes;
        rules.reward = |game, mv| Reward { score: 0, payoffs: Payoffs::of(game.reward(mv)) };
        rules.view_of_kind = View::of_general;
        rules
    }
}

impl<G: Keyed> Rules<G> {
    pub(crate) fn enable_key(&mut self) {
        self.info.is_keyed = true;
        self.add_key = |game, facts| {
            facts.key_hash = Some(stable_hash(game.key()));
            facts.dense_key = game.dense_key();
        };
        self.have_same_key = |one, other| one.key() == other.key();
        self.restore_from_key_of = |game, other| game.restore_from_key(&other.key());
    }
}

impl<G: Dominance> Rules<G> {
    pub(crate) fn enable_dominance(&mut self) {
        self.info.has_dominance = true;
        self.add_class = |game, facts| facts.class_hash = stable_hash(game.class());
        self.dominates =
            |a, b| a.class() == b.class() && G::dominates(&a.resources(), &b.resources());
    }
}
