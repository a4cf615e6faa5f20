//! Nested rollout policy adaptation (Rosin, 2011).

mod nested;
mod policy;

use std::hash::Hash;
use std::marker::PhantomData;

use super::Search;
use super::admissibility::checked_report;
use super::branch_and_bound::Bounds;
use crate::game::Puzzle;
use crate::parallel::{Sampled, root_parallel, sample_alone};
use crate::run::gain::{self, BestPlay, NO_PLAY};
use crate::run::mode::{OneThread, Threads};
use crate::run::{
    Error, Limit, Report, Settings, Solution, limit_methods, sampling_methods, status_of,
};
use nested::{BestRollout, NestedSearch};

/// Finds a good play of a [`Puzzle`] that is too large to solve and has no good heuristic, by
/// learning from random plays which moves to favour.
///
/// It identifies a move by its `Hash`, so equal moves should mean the same in any position: "take
/// item 7", not "the second option". Playouts start from the game's
/// [`prior`](crate::GameState::prior), and must end. The answer is the best play found, and is
/// proven only if it meets the [`bound`](Puzzle::bound) or the puzzle has no score.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
/// use gametree::{Nrpa, Search};
///
/// let report = Nrpa::new().simulations(1000).search(&mut Stairs { left: 60 })?;
/// assert_eq!(report.answer.map(|play| play.score), Some(30));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "nested rollout policy adaptation", alias = "nested Monte Carlo search")]
pub struct Nrpa<T = OneThread> {
    settings: Settings,
    level: Option<u32>,
    mode: PhantomData<T>,
}

impl Nrpa {
    /// A search on one thread, whose level suits its simulations or limits.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), level: None, mode: PhantomData }
    }
}

impl Default for Nrpa {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Nrpa<T> {
    limit_methods!();
    sampling_methods!(Nrpa { level });

    /// Nests this many searches, up to 16, which share the simulations evenly: 10,000 at level 2
    /// are 100 times 100. A level that keeps finding the same play ends early. If that is the top
    /// level, the search restarts with a new policy. Level 0 learns nothing.
    pub fn level(mut self, level: u32) -> Self {
        self.level = Some(level.min(16));
        self
    }
}

/// Runs the workers with `sample`, and reports their best play.
fn solve<G: Puzzle>(
    game: &mut G,
    settings: &Settings,
    sample: impl FnOnce(&mut G) -> Sampled<Vec<BestRollout<G::Move>>>,
) -> Result<Report<BestPlay<G>>, Error> {
    let (limiter, ceiling) = (settings.limiter(), Bounds::Optional.ceiling(game));
    let Sampled { found, stats, ending } = sample(game);
    let status = status_of(ending.and(Err(Limit::Simulations.into())))?;
    let best = found.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best });
    let (gain, moves) = best.unwrap_or((NO_PLAY, Vec::new()));
    let best = gain::solution::<G>(gain, moves, status)?;
    Ok(checked_report(game, best.as_slice(), ceiling, &limiter, (status, stats)).map(|()| best))
}

impl<G: Puzzle<Move: Hash>> Search<G> for Nrpa {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        solve(game, &self.settings, |game| {
            sample_alone(game, &self.settings, |sampler, game| {
                NestedSearch::run(&self.settings, self.level, sampler, game)
            })
        })
    }
}

impl<G: Puzzle<Move: Hash + Send> + Clone + Send> Search<G> for Nrpa<Threads> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        solve(game, &self.settings, |game| {
            root_parallel(game, &self.settings, |sampler, game| {
                NestedSearch::run(&self.settings, self.level, sampler, game)
            })
        })
    }
}
