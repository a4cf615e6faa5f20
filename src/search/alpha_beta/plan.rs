//! What a searcher asks of one principal variation search.

use super::node::NO_HORIZON;
use super::repetition::PlayedPositions;
use super::scale::Scale;

/// What a search is for. That decides which table entries may end a line early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Only a bound outside the window causes a table cutoff, so the line is complete.
    ValueAndLine,
    /// An exact proven value causes a table cutoff too. To walk its line again after each better
    /// move would make a deep game quadratic.
    Value,
    /// A proven line. Nothing is guessed before the horizon: the search is not selective, and it
    /// ignores stored guesses and the positions that came before.
    ProvenLine,
}

/// How to search the root.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) depth: u32,
    pub(super) scale: Scale,
    pub(super) goal: Goal,
    /// Alpha and beta of the root, from the side of its mover.
    pub(super) window: (i64, i64),
    /// Whether the other moves of the root are left out.
    pub(super) is_given_move: bool,
    pub(super) is_selective: bool,
}

impl Plan {
    /// Whether the search may guess before its horizon.
    #[inline(always)]
    pub(super) fn is_heuristic(&self) -> bool {
        self.goal == Goal::ValueAndLine && self.depth != NO_HORIZON
    }
}

/// One search from the root, such as one iteration of iterative deepening.
pub(super) struct RootSearch<M, K> {
    pub(super) plan: Plan,
    /// The best move of the search before, which is tried first.
    pub(super) pv_move: M,
    pub(super) played: PlayedPositions<K>,
    /// Set by the search: a move that has beaten `pv_move`, and its value in points. It is of use
    /// when the search is stopped.
    pub(super) new_best: Option<(i64, M)>,
}

impl<M, K> RootSearch<M, K> {
    pub(super) fn new(plan: Plan, pv_move: M, played: &PlayedPositions<K>) -> Self {
        Self { plan, pv_move, played: played.clone(), new_best: None }
    }
}
