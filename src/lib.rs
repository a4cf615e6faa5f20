//! Write a game's rules once, in place. Get a solver that is close to a hand-written one in speed,
//! says whether its answer is proven, and finds the mistakes in your rules.
//!
//! For a quick answer, give two closures to [`fewest_moves`], [`cheapest_path`], [`minimize`] or
//! [`maximize`], and ask for the [`best`](FnPuzzle::best) [`Play`]:
//!
//! ```
//! let play = gametree::fewest_moves(1, |&n| [n + 1, n * 3], |&n| n == 28).best()?;
//! assert_eq!(play.unwrap().states, [1, 3, 9, 27, 28]);
//! # Ok::<(), gametree::Error>(())
//! ```
//!
//! To play in place:
//!
//! 1. Implement [`GameState`]: `moves`, `apply` and `undo`.
//! 2. Add [`Puzzle`] for one player, [`TwoPlayer`] for two, or [`GeneralGame`] for dice or more
//!    players. [`Keyed`] turns on memoization.
//! 3. Put [`check!`] in a test.
//! 4. Pick a [`Search`], and [`compare`] it with others. [`solve`](Search::solve) gives its proven
//!    answer.
//!
//! | Search | Finds |
//! |---|---|
//! | [`Dfs`] | the best play, where every play ends; or the [`Top`] k |
//! | [`Count`], [`solutions`] | how many plays there are, and each of them |
//! | [`IdaStar`], [`AStar`] | the best play, where moves can cycle; or all the [`BestPlays`] |
//! | [`Bidirectional`] | the cheapest play to one given position, where moves can be taken back |
//! | [`positions`] | each position that can be reached |
//! | [`Distances`] | the best score with which each is reached, also as a pattern database |
//! | [`Beam`], [`Nrpa`] | a good play in a given time, with an estimate or without |
//! | [`AlphaBeta`] | the value and best line for two players, or those of [`EachMove`] |
//! | [`Retrograde`] | the value of every position for two players, where moves can cycle |
//! | [`Engine`] | a good move in each position of a game, as an opponent that keeps its table |
//! | [`Expectimax`] | the expected value and best move, with chance or any number of players |
//! | [`Mcts`] | a good move in any of those games, with no evaluation |
//!
//! [`Puzzle`] has a whole example. The `cli` feature gives any game a command line, and
//! `checkpoint` lets a search outlive its process.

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
    Aim, Bits, Dominance, FnPuzzle, FnRules, GameState, GeneralGame, Keyed, Mark, MoveList,
    MoveListIter, Payoff, Player, Puzzle, Score, Steps, Trail, Turn, TwoPlayer, ZeroSum,
    cheapest_path, fewest_moves, maximize, minimize,
};
pub use inspect::{
    Answer, Check, Comparison, ComparisonRow, Coverage, Fault, FaultKind, Recorder, Tree, compare,
    general_tree, perft, tree,
};
#[cfg(feature = "checkpoint")]
pub use parallel::resumable::Checkpoint;
pub use run::{
    Advice, Cancel, Error, Limit, Limiter, Limits, MoveValue, Progress, Report, Solution, Stats,
    Status, Verdict, mode,
};
pub use search::{
    AStar, AllBest, AlphaBeta, Beam, BestPlays, Bidirectional, Count, DenseDistances, Dfs,
    DistanceMap, Distances, EachMove, Ending, Engine, Expectimax, IdaStar, Mcts, Nrpa, Play,
    Positions, Retrograde, Search, Solutions, Tablebase, Top, positions, solutions,
};

/// What `check!` expands to, and what only the benchmarks and tests need. It is not part of the
/// API.
#[doc(hidden)]
pub mod __private {
    pub use crate::inspect::check::{AsGame, Detect, Lacks, run_check};
    #[cfg(feature = "checkpoint")]
    pub use crate::parallel::resumable::Simulation;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/recipes.md")]
struct Recipes;

#[cfg(doctest)]
#[doc = include_str!("../docs/searches.md")]
struct Searches;
