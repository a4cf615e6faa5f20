//! Whichever traits a game has, as values, for the tools that work on any game.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::marker::PhantomData;

use super::kind::{AsGeneral, AsPuzzle, AsTwoPlayer, Kind, OnlyMoves};
use crate::game::{Dominance, GameState, GeneralGame, Keyed, Puzzle, TwoPlayer};

pub(crate) struct KeyRules<G> {
    pub(crate) hash: fn(&G) -> u64,
    pub(crate) same: fn(&G, &G) -> bool,
    pub(crate) dense: fn(&G) -> Option<(usize, usize)>,
}

pub(crate) struct DominanceRules<G> {
    /// The hash of the class.
    pub(crate) class: fn(&G) -> u64,
    /// Whether the first is of the second's class, and dominates it.
    pub(crate) dominates: fn(&G, &G) -> bool,
}

fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

pub(crate) fn key_hash<G: Keyed>(game: &G) -> u64 {
    hash_of(game.key())
}

/// The traits that a game has.
pub struct Rules<G: GameState> {
    kinds: Vec<Box<dyn Kind<G>>>,
    pub(crate) key: Option<KeyRules<G>>,
    pub(crate) dominance: Option<DominanceRules<G>>,
    pub(crate) move_name: fn(&G, G::Move) -> String,
}

impl<G: GameState> Rules<G> {
    pub(crate) fn new() -> Self {
        Self { kinds: Vec::new(), key: None, dominance: None, move_name: |_, mv| format!("{mv:?}") }
    }

    pub(crate) fn with_puzzle(mut self) -> Self
    where
        G: Puzzle,
    {
        self.kinds.push(Box::new(AsPuzzle));
        self
    }

    pub(crate) fn with_duel(mut self) -> Self
    where
        G: TwoPlayer,
    {
        self.kinds.push(Box::new(AsTwoPlayer));
        self
    }

    /// A two-player game is a general one of itself, and needs no second look.
    pub(crate) fn with_general(mut self) -> Self
    where
        G: GeneralGame,
    {
        if self.kinds.iter().all(|kind| kind.nature().players < 2) {
            self.kinds.push(Box::new(AsGeneral));
        }
        self
    }

    pub(crate) fn with_key(mut self) -> Self
    where
        G: Keyed,
    {
        self.key = Some(KeyRules {
            hash: key_hash,
            same: |one, other| one.key() == other.key(),
            dense: G::dense_key,
        });
        self
    }

    pub(crate) fn with_dominance(mut self) -> Self
    where
        G: Dominance,
    {
        self.dominance = Some(DominanceRules {
            class: |game| hash_of(game.class()),
            dominates: |a, b| {
                a.class() == b.class() && G::dominates(&a.resources(), &b.resources())
            },
        });
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn of(
        kind: Box<dyn Kind<G>>,
        key: Option<KeyRules<G>>,
        move_name: fn(&G, G::Move) -> String,
    ) -> Self {
        Self { kinds: vec![kind], key, dominance: None, move_name }
    }

    /// The first kind that the game is.
    pub(crate) fn kind(&self) -> &dyn Kind<G> {
        self.kinds.first().map_or(&OnlyMoves, |kind| &**kind)
    }

    pub(crate) fn other_kinds(&self) -> impl Iterator<Item = &dyn Kind<G>> {
        self.kinds.iter().skip(1).map(|kind| &**kind)
    }
}

impl<G: GameState> fmt::Debug for Rules<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").finish_non_exhaustive()
    }
}

/// Finds the traits of a concrete type for `check!`. An inherent method wins over a trait's, but
/// exists only where its bounds hold.
#[derive(Debug)]
pub struct Detect<G>(PhantomData<G>);

impl<G: GameState> Detect<G> {
    /// A detector for the type of `game`, and rules with no trait yet.
    pub fn of(_game: &G) -> (Self, Rules<G>) {
        (Self(PhantomData), Rules::new())
    }
}

macro_rules! detect {
    ($($method:ident: $has:ident => $with:ident),*) => {
        $(impl<G: $has> Detect<G> {
            /// Adds a trait that the game has.
            pub fn $method(&self, rules: Rules<G>) -> Rules<G> {
                rules.$with()
            }
        })*

        /// The fallbacks of [`Detect`].
        pub trait Lacks<G: GameState> {
            $(/// Skips a trait that the game lacks.
            fn $method(&self, rules: Rules<G>) -> Rules<G> {
                rules
            })*
        }
    };
}

detect!(puzzle: Puzzle => with_puzzle, duel: TwoPlayer => with_duel, general: GeneralGame => with_general, key: Keyed => with_key, dominance: Dominance => with_dominance);

impl<G: GameState> Lacks<G> for Detect<G> {}

/// Lets `check!` take a game or any reference to one.
pub trait AsGame: GameState {
    /// The game itself.
    fn gametree_game(&self) -> &Self {
        self
    }
}

impl<G: GameState> AsGame for G {}
