//! Iterative deepening A*.

use std::marker::PhantomData;

use super::Search;
use super::branch_and_bound::{Bounds, BranchAndBound, conclude};
use super::modes::{other_modes, relay_methods};
use crate::game::Puzzle;
use crate::parallel::Reach;
#[cfg(feature = "checkpoint")]
use crate::parallel::relay::{Relay, Work};
use crate::run::gain::{self, BestPlay};
use crate::run::mode::{OneThread, Plain};
use crate::run::{
    DeepeningSchedule, Error, Halt, Memory, Pass, Report, SearchFault, Settings, Solution,
    limit_methods, mode_methods,
};
use crate::walk::{Frame, PlainDfs, Walker};

/// Finds the best play of a [`Puzzle`] whose moves can cycle, in little memory.
///
/// It needs a [`bound`](Puzzle::bound), and takes either aim and any move scores. Each pass is a
/// depth-first search that gives up on lines whose bound misses a threshold; the next pass eases
/// the threshold. Memoized, the table carries improved bounds from pass to pass.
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
#[derive(Clone, Debug)]
#[must_use]
pub struct IdaStar<M = Plain, T = OneThread> {
    settings: Settings,
    reach: Reach,
    mode: PhantomData<(M, T)>,
}

impl IdaStar {
    /// A search without a table, on one thread.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), reach: Reach::NONE, mode: PhantomData }
    }
}

impl Default for IdaStar {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, T> IdaStar<M, T> {
    limit_methods!();
    mode_methods!(IdaStar { reach });
    relay_methods!(IdaStar {});

    fn solve<G: Puzzle, F: Frame<G, Search = BranchAndBound<G>>>(
        &self,
        game: &mut G,
        memory: &Memory,
        memo: F::Memo,
        walk: impl Fn(&mut Walker<G, F>, &mut G) -> Result<(), Halt>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        self.solve_from(None, game, memory, memo, walk)
    }

    #[cfg(feature = "checkpoint")]
    fn solve_in_shifts<G: Puzzle, F: Frame<G, Search = BranchAndBound<G>>>(
        &self,
        game: &mut G,
        memory: &Memory,
        memo: F::Memo,
        work: Work<'_, G, F>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let relay = Relay::begin(&self.reach, "ida".into(), game)?;
        let outcome = self
            .solve_from(relay.pass(), game, memory, memo, |dfs, game| relay.walk(dfs, game, work));
        relay.end(outcome)
    }

    fn solve_from<G: Puzzle, F: Frame<G, Search = BranchAndBound<G>>>(
        &self,
        pass: Option<Pass>,
        game: &mut G,
        memory: &Memory,
        memo: F::Memo,
        walk: impl Fn(&mut Walker<G, F>, &mut G) -> Result<(), Halt>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let search = BranchAndBound::new(Bounds::Required, memory);
        let mut dfs = Walker::new(search, memo, self.settings.limiter(), memory);
        let outcome = deepen(&mut dfs, game, pass, walk);
        conclude(&mut dfs, game, outcome)
    }
}

/// Each pass looks for a play that gains about `ceiling`. If there is none, the best bound that it
/// pruned is the next ceiling.
fn deepen<G: Puzzle, F: Frame<G, Search = BranchAndBound<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    first: Option<Pass>,
    walk: impl Fn(&mut Walker<G, F>, &mut G) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let mut ceiling = gain::upper_bound(game, gain::start::<G>())
        .ok_or(Halt::Fault(SearchFault::MissingBound))?;
    let mut schedule = DeepeningSchedule::new();
    if let Some(pass) = first {
        (ceiling, schedule) = (pass.ceiling, DeepeningSchedule::at(pass));
    }
    while ceiling > dfs.search.best {
        let slack = schedule.begin(&mut dfs.limiter);
        dfs.search.aim(ceiling.saturating_sub_unsigned(slack).saturating_sub(1), ceiling);
        dfs.search.pass = Some(schedule.pass(ceiling));
        let outcome = walk(dfs, game);
        if schedule.end(&mut dfs.limiter, outcome)? {
            ceiling = dfs.search.frontier;
        }
    }
    Ok(())
}

impl<G: Puzzle> Search<G> for IdaStar {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.solve(game, &self.settings.memory(), (), PlainDfs::walk)
    }
}

other_modes!(IdaStar, BranchAndBound<G>, Option<Solution<G::Move, G::Score>>);
