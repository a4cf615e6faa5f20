//! What a search has found so far, and what a search must provide to be resumable.

use serde::{Deserialize, Serialize};

use super::task_path::{PathCodec, TaskPath};
use crate::game::GameState;
use crate::parallel::Fork;
use crate::run::{Halt, Limit, Pass};
use crate::walk::{Frame, Walker};

/// The result of the part of the tree that has been searched. Each search fills in its own fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PartialResult {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) count: Option<u128>,
    /// The line of the best play. Its score is not stored, but found by replaying the line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) best: Option<TaskPath>,
    /// The pass of `IdaStar`, and the best upper bound that the pass has pruned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pass: Option<(Pass, i64)>,
    /// A subtree in which the table promises a better play, and the limit that came before the play
    /// was found. The table is not stored, so the subtree must be searched again.
    #[serde(skip)]
    pub(crate) unfollowed_hit: Option<(TaskPath, Limit)>,
}

/// The bounds with which branch and bound searches a task. They are gains.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SearchBounds {
    pub(crate) best: i64,
    pub(crate) prune_threshold: i64,
    pub(crate) ceiling: i64,
    pub(crate) pass: Option<Pass>,
}

/// A visitor whose work another run or process can take over. The defaults suit a count.
pub(crate) trait Resumable<G: GameState>: Fork {
    /// Whether what one task finds can prune other tasks.
    const PRUNES: bool = false;

    fn partial_result<F: Frame<G, Search = Self>>(
        dfs: &mut Walker<G, F>,
        game: &mut G,
    ) -> Result<PartialResult, Halt>;

    /// Merges in what an earlier run or another process has found.
    fn merge(&mut self, found: &PartialResult, codec: &mut PathCodec<G>) -> Result<(), Halt>;

    /// The number of positions that it has pruned.
    fn pruned(&self) -> u64 {
        0
    }

    fn bounds(&self) -> SearchBounds {
        SearchBounds::default()
    }

    fn set_bounds(&mut self, _cutoffs: SearchBounds) {}
}
