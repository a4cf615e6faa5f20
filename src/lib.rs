//! Game-tree search on rules written once, in place.

mod game;
mod search;

pub use game::{
    Aim, GameState, Keyed, Mark, MoveList, MoveListIter, Player, Puzzle, Score, Trail, TwoPlayer,
};
pub use search::{
    AStar, AlphaBeta, Beam, Cancel, Count, Dfs, Error, IdaStar, Limit, Limiter, Limits, Progress,
    Report, Search, Solution, Solutions, Stats, Status, Verdict, mode, solutions,
};
