//! Iterative deepening A*.

use std::marker::PhantomData;

use super::Search;
use super::branch_and_bound::{Bounds, BranchAndBound, FindBest, OneBest, Pruner, report};
use crate::game::Puzzle;
use crate::parallel::{Algorithm, Executor, ResumeOptions, WalkTree, checkpoint_methods};
use crate::run::gain::{self, BestPlay, UNBOUNDED};
use crate::run::mode::{OneThread, Plain};
use crate::run::{
    DeepeningSchedule, Error, Halt, Memory, Report, SearchFault, Settings, Solution, limit_methods,
    mode_methods,
};
use crate::walk::{Frame, Walker};

/// Finds the best play of a [`Puzzle`] whose moves can cycle, in little memory.
///
/// This is iterative deepening A*. It needs a [`bound`](Puzzle::bound) as its admissible heuristic,
/// and takes either aim and any move scores. Each pass is a depth-first search that prunes the
/// lines whose bound misses a threshold, and the next pass eases the threshold. Memoized, the table
/// carries improved bounds from pass to pass.
///
/// Every cycle must cost something: a free one ends in [`Error::Cycle`] or at the memory limit.
/// On a puzzle with cycles and no play it runs until a limit, where [`AStar`](crate::AStar)
/// proves that there is none. When stopped, the answer is the best so far.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// use gametree::{IdaStar, Search};
///
/// let best = IdaStar::new().search(&mut Stairs { left: 31 })?.proven()?;
/// assert_eq!(best.map(|play| play.score), Some(16));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias("ida*", "iterative_deepening"))]
#[derive(Clone, Debug)]
#[must_use]
pub struct IdaStar<M = Plain, T = OneThread> {
    settings: Settings,
    resume_options: ResumeOptions,
    mode: PhantomData<(M, T)>,
}

impl IdaStar {
    /// A search without a table, on one thread.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), resume_options: ResumeOptions::NONE, mode: PhantomData }
    }
}

impl Default for IdaStar {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, T> IdaStar<M, T> {
    limit_methods!();
    mode_methods!(IdaStar { resume_options });
    checkpoint_methods!(IdaStar);
}

#[allow(private_bounds, reason = "the docs of the mode types say what each asks of the game")]
impl<G: Puzzle, M, T> Search<G> for IdaStar<M, T>
where
    (M, T): Executor<G, Self>,
{
    type Answer = Option<Solution<G::Move, G::Score>>;

    #[inline]
    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        <(M, T)>::execute(self, game)
    }
}

impl<G: Puzzle, M, T> Algorithm<G> for IdaStar<M, T> {
    type Visitor = FindBest<G>;
    type Answer = BestPlay<G>;

    #[inline]
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resume_options(&self) -> &ResumeOptions {
        &self.resume_options
    }

    fn checkpoint_name(&self) -> String {
        "ida".into()
    }

    fn new_visitor(&self, _: &G, memory: &Memory) -> FindBest<G> {
        BranchAndBound::new::<G>(Pruner::new(Bounds::Required, UNBOUNDED), OneBest::new(memory))
    }

    fn search_with<F: Frame<G, Search = FindBest<G>>>(
        &self,
        dfs: &mut Walker<G, F>,
        game: &mut G,
        walk: WalkTree<'_, G, F>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let outcome = deepen(dfs, game, walk);
        report(dfs, game, outcome)
    }
}

/// Each pass looks for a play that gains `ceiling`, less the schedule's slack. If there is none,
/// the best bound that the pass has pruned is the next ceiling.
fn deepen<G: Puzzle, F: Frame<G, Search = FindBest<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    walk: WalkTree<'_, G, F>,
) -> Result<(), Halt> {
    let root_bound =
        gain::upper_bound(game, gain::start::<G>()).ok_or(SearchFault::MissingBound)?;
    let (mut ceiling, mut schedule) = match dfs.search.incumbent.pass {
        Some(resumed) => (resumed.ceiling, DeepeningSchedule::at(resumed)),
        None => (root_bound, DeepeningSchedule::new()),
    };
    while ceiling > dfs.search.incumbent.best {
        let slack = schedule.begin(&mut dfs.limiter);
        dfs.search.begin_pass(ceiling.saturating_sub_unsigned(slack).saturating_sub(1), ceiling);
        dfs.search.incumbent.pass = Some(schedule.pass(ceiling));
        let outcome = walk(dfs, game);
        if schedule.end(&mut dfs.limiter, outcome)? {
            ceiling = dfs.search.pruner.best_pruned;
        }
    }
    Ok(())
}
