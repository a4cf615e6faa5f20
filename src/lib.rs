//! Write a game's rules once, in place. Get a solver as fast as a hand-written one, which says
//! whether its answer is proven and finds the mistakes in your rules.
//!
//! 1. Implement [`GameState`]: `moves`, `apply` and `undo`.
//! 2. Add [`Puzzle`] for one player, or [`TwoPlayer`] for two. [`Keyed`] turns on memoization.
//! 3. Put [`check!`] in a test.
//! 4. Pick a [`Search`], and [`compare`] it with others.
//!
//! | Search | Finds |
//! |---|---|
//! | [`Dfs`] | the best play, where every play ends |
//! | [`Count`], [`solutions`] | how many plays there are, and each of them |
//! | [`IdaStar`], [`AStar`] | the best play, where moves can cycle |
//! | [`Beam`] | a good play in a given time |
//! | [`AlphaBeta`] | the value and best line for two players |
//!
//! [`Puzzle`] has a whole example. The `cli` feature gives any game a command line.

#[cfg(feature = "cli")]
pub mod cli;
mod game;
mod inspect;
mod parallel;
mod run;
mod search;
mod table;
mod walk;

pub use game::{
    Aim, Bits, GameState, Keyed, Mark, MoveList, MoveListIter, Player, Puzzle, Score, Trail,
    TwoPlayer,
};
pub use inspect::{
    Answer, Check, Comparison, ComparisonRow, Coverage, Fault, FaultKind, Recorder, Tree, compare,
    tree,
};
pub use run::{
    Cancel, Error, Limit, Limiter, Limits, Progress, Report, Solution, Stats, Status, Verdict, mode,
};
pub use search::{AStar, AlphaBeta, Beam, Count, Dfs, IdaStar, Search, Solutions, solutions};

/// What `check!` expands to. It is not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::inspect::check::run_check;
    pub use crate::inspect::rules::{AsGame, Detect, Lacks};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
