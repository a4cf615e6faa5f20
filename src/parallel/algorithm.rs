//! What a depth-first search of a puzzle must say about itself, so that any executor can run it.

use super::Fork;
use super::resumable::{Resumable, ResumeOptions};
use crate::game::Puzzle;
use crate::run::{Error, Halt, Memory, Report, Settings};
use crate::table::Compact;
use crate::walk::{Frame, Recurrence, ScoreVisitor, Walker};

/// Makes one pass over the tree, on whatever workers the executor has.
pub(crate) type WalkTree<'a, G, F> =
    &'a mut dyn FnMut(&mut Walker<G, F>, &mut G) -> Result<(), Halt>;

/// `Dfs`, `IdaStar` or `Count`, apart from how it is run.
pub(crate) trait Algorithm<G: Puzzle> {
    /// What the loop calls at each position. It also holds what has been found.
    type Visitor: Recurrence<G, Value: Compact + Send + Sync>
        + ScoreVisitor<G>
        + Fork
        + Resumable<G>;
    type Answer;

    fn settings(&self) -> &Settings;

    #[cfg_attr(not(feature = "checkpoint"), expect(dead_code, reason = "nothing is resumed"))]
    fn resume_options(&self) -> &ResumeOptions;

    /// The name under which a checkpoint stores this search. It is part of the file format.
    #[cfg_attr(not(feature = "checkpoint"), expect(dead_code, reason = "nothing is stored"))]
    fn checkpoint_name(&self) -> String;

    fn new_visitor(&self, game: &G, memory: &Memory) -> Self::Visitor;

    /// Calls `walk` for each pass that the search needs, and makes the report.
    fn search_with<F: Frame<G, Search = Self::Visitor>>(
        &self,
        dfs: &mut Walker<G, F>,
        game: &mut G,
        walk: WalkTree<'_, G, F>,
    ) -> Result<Report<Self::Answer>, Error>;
}

/// The walker of the calling thread. Making it starts the clock.
#[inline]
pub(super) fn new_walker<G: Puzzle, A: Algorithm<G>, F: Frame<G, Search = A::Visitor>>(
    algorithm: &A,
    game: &G,
    memory: &Memory,
    table: F::Memo,
) -> Walker<G, F> {
    Walker::new(algorithm.new_visitor(game, memory), table, algorithm.settings().limiter(), memory)
}
