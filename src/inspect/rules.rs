//! Whichever traits a game has, as values, for the tools that work on any game.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use crate::game::{Aim, GameState, Keyed, Player, Puzzle, TwoPlayer, Widen};

pub(crate) struct PuzzleRules<G: GameState> {
    /// 1 to maximize, and -1 to minimize.
    pub(crate) sign: i128,
    #[cfg(feature = "cli")]
    pub(crate) scored: bool,
    pub(crate) move_score: fn(&G, G::Move) -> i128,
    pub(crate) end_score: fn(&G) -> Option<i128>,
    /// `None` also for the bound that means "no idea".
    pub(crate) bound: fn(&G) -> Option<i128>,
    pub(crate) estimate: fn(&G) -> i128,
}

pub(crate) struct DuelRules<G: GameState> {
    pub(crate) turn: fn(&G) -> Player,
    pub(crate) points: fn(&G, G::Move) -> i32,
    pub(crate) result: fn(&G) -> Option<i32>,
    pub(crate) value_range: fn(&G) -> RangeInclusive<i32>,
    pub(crate) evaluate: fn(&G) -> i32,
}

pub(crate) struct KeyRules<G> {
    pub(crate) hash: fn(&G) -> u64,
    pub(crate) same: fn(&G, &G) -> bool,
    pub(crate) dense: fn(&G) -> Option<(usize, usize)>,
}

pub(crate) fn key_hash<G: Keyed>(game: &G) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(game.key())
}

/// The traits that a game has.
pub struct Rules<G: GameState> {
    pub(crate) puzzle: Option<PuzzleRules<G>>,
    pub(crate) duel: Option<DuelRules<G>>,
    pub(crate) key: Option<KeyRules<G>>,
    pub(crate) move_name: fn(&G, G::Move) -> String,
}

impl<G: GameState> Rules<G> {
    pub(crate) fn new() -> Self {
        Self { puzzle: None, duel: None, key: None, move_name: |_, mv| format!("{mv:?}") }
    }

    pub(crate) fn with_puzzle(mut self) -> Self
    where
        G: Puzzle,
    {
        self.puzzle = Some(PuzzleRules {
            sign: if G::AIM == Aim::Maximize { 1 } else { -1 },
            #[cfg(feature = "cli")]
            scored: G::Score::GREATEST != 0,
            move_score: |game, mv| game.move_score(mv).to_wide(),
            end_score: |game| game.end_score().map(Widen::to_wide),
            bound: |game| {
                game.bound()
                    .map(Widen::to_wide)
                    .filter(|&bound| !G::AIM.knows_nothing::<G::Score>(bound))
            },
            estimate: |game| game.estimate().to_wide(),
        });
        self
    }

    pub(crate) fn with_duel(mut self) -> Self
    where
        G: TwoPlayer,
    {
        self.duel = Some(DuelRules {
            turn: G::turn,
            points: G::points,
            result: G::result,
            value_range: G::value_range,
            evaluate: G::evaluate,
        });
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

    /// What `mv` adds: a puzzle's move score, or else a two-player game's points.
    pub(crate) fn step(&self, game: &G, mv: G::Move) -> i128 {
        match (&self.puzzle, &self.duel) {
            (Some(puzzle), _) => (puzzle.move_score)(game, mv),
            (_, Some(duel)) => (duel.points)(game, mv).into(),
            _ => 0,
        }
    }

    /// What stopping here adds, if a play may.
    pub(crate) fn end(&self, game: &G) -> Option<i128> {
        match (&self.puzzle, &self.duel) {
            (Some(puzzle), _) => (puzzle.end_score)(game),
            (_, Some(duel)) => (duel.result)(game).map(i128::from),
            _ => None,
        }
    }

    /// Whether a two-player game has ended, whatever moves it lists.
    pub(crate) fn is_over(&self, game: &G) -> bool {
        self.puzzle.is_none() && self.end(game).is_some()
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

detect!(puzzle: Puzzle => with_puzzle, duel: TwoPlayer => with_duel, key: Keyed => with_key);

impl<G: GameState> Lacks<G> for Detect<G> {}

/// Lets `check!` take a game or any reference to one.
pub trait AsGame: GameState {
    /// The game itself.
    fn gametree_game(&self) -> &Self {
        self
    }
}

impl<G: GameState> AsGame for G {}
