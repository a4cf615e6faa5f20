//! Nested rollout policy adaptation (Rosin, 2011).

mod nest;
mod policy;

use std::hash::Hash;
use std::marker::PhantomData;

use super::Search;
use crate::game::Puzzle;
use crate::parallel::{Ended, Share, apart};
use crate::run::gain::{self, BestPlay, NO_PLAY};
use crate::run::mode::{OneThread, Threads};
use crate::run::{
    Error, Limit, Limiter, Memory, Report, Settings, Solution, Stats, limit_methods,
    sampling_methods, status_of,
};
use crate::walk::Playout;
use nest::{BestSoFar, Nest};

/// Finds a good play of a [`Puzzle`] that is too large to solve and has no good estimate, by
/// learning from random plays which moves to favour.
///
/// It names a move by its `Hash`, so equal moves should mean the same in any position: "take item
/// 7", not "the second option". Playouts start from the game's [`prior`](crate::GameState::prior),
/// and must end. The answer is the best play found, and is proven only if it meets the
/// [`bound`](Puzzle::bound) or the puzzle has no score.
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
    /// are 100 times 100. A search that only repeats itself ends early, and the top one then starts
    /// afresh. Level 0 learns nothing.
    pub fn level(mut self, level: u32) -> Self {
        self.level = Some(level.min(16));
        self
    }
}

fn work<G: Puzzle<Move: Hash>>(
    (settings, level): (&Settings, Option<u32>),
    share: &Share,
    game: &mut G,
    limiter: &mut Limiter,
    memory: &Memory,
) -> Ended<BestSoFar<G::Move>> {
    let mut nest = Nest::new(game, share, Playout::new(share.seed, limiter, memory));
    let ending = nest.run(game, settings, level);
    (nest.into_findings(), ending)
}

fn conclude<G: Puzzle>(
    (found, ending): Ended<Vec<BestSoFar<G::Move>>>,
    mut stats: Stats,
) -> Result<Report<BestPlay<G>>, Error> {
    let status = status_of(ending.and(Err(Limit::Simulations.into())))?;
    let mut best = (NO_PLAY, Vec::new());
    for own in found {
        stats.add_but_limiter(&own.stats);
        if own.gain > best.0 {
            best = (own.gain, own.moves);
        }
    }
    Ok(Report::new(gain::solution::<G>(best.0, best.1, status)?, status, stats))
}

impl<G: Puzzle<Move: Hash>> Search<G> for Nrpa {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let (mut limiter, memory, plan) =
            (self.settings.limiter(), self.settings.memory(), (&self.settings, self.level));
        let (found, ending) =
            work(plan, &Share::whole(&self.settings), game, &mut limiter, &memory);
        conclude::<G>((vec![found], ending), Stats { bytes: memory.peak(), ..limiter.stats() })
    }
}

impl<G: Puzzle<Move: Hash + Send> + Clone + Send> Search<G> for Nrpa<Threads> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let (mut limiter, memory, plan) =
            (self.settings.limiter(), self.settings.memory(), (&self.settings, self.level));
        let ended = apart(game, &self.settings, &mut limiter, &|share, game, limiter| {
            work(plan, share, game, limiter, &memory)
        });
        conclude::<G>(ended, Stats { bytes: memory.peak(), ..limiter.stats() })
    }
}
