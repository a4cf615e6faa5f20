//! Game-tree search on rules written once, in place.

#[cfg(feature = "cli")]
pub mod cli;
mod game;
mod inspect;
mod search;

pub use game::{
    Aim, GameState, Keyed, Mark, MoveList, MoveListIter, Player, Puzzle, Score, Trail, TwoPlayer,
};
pub use inspect::{
    Answer, Check, Comparison, ComparisonRow, Coverage, Fault, FaultKind, Recorder, Tree, compare,
    tree,
};
pub use search::{
    AStar, AlphaBeta, Beam, Cancel, Count, Dfs, Error, IdaStar, Limit, Limiter, Limits, Progress,
    Report, Search, Solution, Solutions, Stats, Status, Verdict, mode, solutions,
};

/// What `check!` expands to. It is not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::inspect::check::run_check;
    pub use crate::inspect::rules::{AsGame, Detect, Lacks};
}
