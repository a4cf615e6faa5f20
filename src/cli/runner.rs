//! One search in one mode, compiled for one game.

use super::algorithm::SearchMode;
use super::found::{Found, Outcome};
use super::opponent::{Opponent, Start};
use super::plan::Plan;
use crate::game::GameState;
use crate::inspect::Tree;
use crate::run::{Error, Report};

type RunSearch<G> = Box<dyn Fn(&Plan, &mut G) -> Outcome<<G as GameState>::Move> + Send + Sync>;

/// Runs the same search on one thread, and records its tree.
pub(super) type Record<G> = fn(&Plan, &G) -> Result<Tree<G>, Error>;

/// Makes the same search as an opponent for `play`.
pub(super) type NewOpponent<G> = for<'a> fn(&Plan, Start<'a, G>) -> Opponent<'a, G>;

pub(super) struct Runner<G: GameState> {
    /// The index of the search in `Program::searches`.
    search: usize,
    mode: SearchMode,
    pub(super) run: RunSearch<G>,
    /// It is `None` if the verb `tree` cannot draw this search.
    pub(super) record: Option<Record<G>>,
    /// It is `None` if this search keeps nothing from one move to the next.
    pub(super) new_opponent: Option<NewOpponent<G>>,
}

impl<G: GameState> Runner<G> {
    pub(super) fn new<A: Into<Found<G::Move>>>(
        search: usize,
        mode: SearchMode,
        run: impl Fn(&Plan, &mut G) -> Result<Report<A>, Error> + Send + Sync + 'static,
    ) -> Self {
        let run: RunSearch<G> =
            Box::new(move |plan, game| Ok(run(plan, game)?.map(|answer| answer.into().0)));
        Self { search, mode, run, record: None, new_opponent: None }
    }

    /// The runner for a plan. A variant that ignores the table has one runner for both modes.
    pub(super) fn find<'r>(runners: &'r [Self], plan: &Plan) -> Result<&'r Self, Error> {
        let fits = |one: &&Self| one.search == plan.search && one.mode.variant == plan.mode.variant;
        let best = runners.iter().filter(fits).max_by_key(|one| one.mode.memo == plan.mode.memo);
        best.ok_or(Error::Inconsistent)
    }
}
