//! The depth-first loops, and the undo stack that they share.
//!
//! | Loop | Serves |
//! |---|---|
//! | [`plain`], the first to read | `Dfs`, `Count` and `IdaStar` |
//! | [`memoized`] | the same searches with a transposition table |
//! | [`cutoff`] | `AlphaBeta` |
//!
//! Each loop is a recursive method of [`Walker`], which holds what all of them need. A *walk* is
//! one run of a loop over a tree, and a *line* is the list of moves from the root to a position.
//!
//! A puzzle from closures gets a faster form of the plain loop, in [`by_value`].
//!
//! Iterators, which must return in the middle of a walk, use [`LazyWalk`]. `Expectimax` uses
//! [`GeneralWalk`], and the Monte Carlo searches use [`Playout`].

mod best_line;
mod by_value;
mod cutoff;
mod cycle;
mod gauge;
mod general;
mod lazy;
mod line_tree;
mod memoized;
mod pending;
mod plain;
mod playout;
mod stack;
mod task;
pub(crate) mod turns;
mod walker;

pub(crate) use best_line::BestLine;
pub(crate) use cutoff::{AfterMove, CutoffDfs, Negamax, Played};
pub(crate) use cycle::{closes_cycle, is_cycle_check_due};
pub(crate) use general::{Backup, GeneralWalk, NO_HORIZON, TableHit, Transition};
pub(crate) use lazy::LazyWalk;
pub(crate) use line_tree::{LineId, LineTree, line_from};
pub(crate) use memoized::{MemoizedDfs, Recurrence};
pub(crate) use plain::{PlainDfs, ScoreVisitor, TaskFrame, Visitor};
pub(crate) use playout::{Playout, sample_index};
pub(crate) use stack::UndoStack;
pub(crate) use task::{Branch, Siblings, Task, TimeSlice};
pub(crate) use turns::Mover;
pub(crate) use walker::{Frame, OnPoll, Walker, task_of};

use crate::game::GameState;

/// The moves of a position that are yet to be tried.
pub(crate) type Untried<G> = <<G as GameState>::Moves as IntoIterator>::IntoIter;
