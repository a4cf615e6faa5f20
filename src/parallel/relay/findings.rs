//! What a search has found so far, and what it must be able to do to be handed on.

use serde::{Deserialize, Serialize};

use super::place::Place;
use crate::game::GameState;
use crate::parallel::Fork;
use crate::run::{Halt, Limit, Pass};
use crate::walk::{Frame, Visitor, Walker};

/// What the tasks that are done have come to. Each search fills in its own fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) count: Option<u128>,
    /// Only the line is kept, and replayed for its score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) best: Option<Place>,
    /// The pass of an iterative search, and the best upper bound that it has pruned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pass: Option<(Pass, i64)>,
    /// A subtree in which the table promises a better play, and the limit that kept it from being
    /// found.
    #[serde(skip)]
    pub(crate) promise: Option<(Place, Limit)>,
}

/// What a search for the best play looks for, in gains.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cutoffs {
    pub(crate) best: i64,
    pub(crate) bar: i64,
    pub(crate) ceiling: i64,
    pub(crate) pass: Option<Pass>,
}

/// A search whose work another run or process can take over.
pub(crate) trait Portable<G: GameState>: Visitor<G> + Fork {
    /// Whether what one task finds can spare others their work.
    const PRUNES: bool = false;

    /// A fork whose walks begin in a position that has this node.
    fn below(&mut self, node: Self::Node) -> Self;

    /// Puts the way to that position in front of the lines that it has found.
    fn lengthen(&mut self, _way: &mut dyn Iterator<Item = G::Move>) -> Result<(), Halt> {
        Ok(())
    }

    fn pruned(&self) -> u64 {
        0
    }

    fn cutoffs(&self) -> Cutoffs {
        Cutoffs::default()
    }

    fn pursue(&mut self, _cutoffs: Cutoffs) {}

    /// Gives back the memory of its lines.
    fn discard(self) {}

    fn findings<F: Frame<G, Search = Self>>(
        dfs: &mut Walker<G, F>,
        game: &mut G,
    ) -> Result<Findings, Halt>;

    /// Adds what was found in other tasks.
    fn absorb(&mut self, game: &mut G, findings: &Findings) -> Result<(), Halt>;
}
