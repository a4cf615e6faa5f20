//! Best-first search.

mod all_best;
mod best_first;
mod best_plays;
mod copies;
mod links;
mod queue;

use std::marker::PhantomData;

pub use all_best::AllBest;
pub use best_plays::BestPlays;

use super::Search;
use crate::game::{Dominance, Keyed, Puzzle};
use crate::run::gain::{self, BestPlay};
use crate::run::mode::{Dominating, Plain};
use crate::run::{Error, Memory, Report, Settings, Solution, Status, limit_methods};
use crate::table::{Arrivals, BestArrivals, Fronts};
use best_first::BestFirst;

/// Finds the best play of a [`Puzzle`] whose moves can cycle, or proves that there is none.
///
/// It needs a [`bound`](Puzzle::bound), which may be inconsistent, and a [`Keyed`] game that is
/// `Clone`. It takes either aim and any move scores. With a bound of zero it is breadth-first or
/// Dijkstra search. It keeps the key of each position and a copy of each that waits; of a puzzle
/// from closures whose state is its key, it keeps only that. It stops at the memory limit with the
/// best so far. Which of several best plays it returns is left open.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
#[doc = include_str!("../../doc_games/stairs_key.txt")]
/// use gametree::{AStar, Search};
///
/// let best = AStar::new().search(&mut Stairs { left: 1001 })?.proven()?;
/// assert_eq!(best.map(|play| play.score), Some(501));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct AStar<D = Plain> {
    settings: Settings,
    mode: PhantomData<D>,
}

impl AStar {
    /// A search with the default limits.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), mode: PhantomData }
    }

    /// Drops a position if one that dominates it was reached with a score as good. The game needs a
    /// [`Dominance`], which takes the place of its key.
    pub fn dominance(self) -> AStar<Dominating> {
        AStar { settings: self.settings, mode: PhantomData }
    }

    /// Finds all the best plays instead of one. See [`BestPlays`].
    pub fn all_best(self) -> AllBest {
        AllBest { settings: self.settings }
    }
}

impl Default for AStar {
    fn default() -> Self {
        Self::new()
    }
}

impl<D> AStar<D> {
    limit_methods!();
}

impl<G: Puzzle + Keyed + Clone> Search<G> for AStar {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        let (memory, lasts) = (self.settings.memory(), game.closure_key().is_some());
        best_play(game, &self.settings, &memory, || BestArrivals::new(&memory, lasts))
    }
}

impl<G: Puzzle + Dominance + Clone> Search<G> for AStar<Dominating> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        let memory = self.settings.memory();
        best_play(game, &self.settings, &memory, || Fronts::new(&memory))
    }
}

fn best_play<G: Puzzle + Clone, A: Arrivals<G>>(
    game: &G,
    settings: &Settings,
    memory: &Memory,
    new_arrivals: impl Fn() -> A,
) -> Result<Report<BestPlay<G>>, Error> {
    let (search, status) = BestFirst::run(game, settings, memory, || (new_arrivals(), ()))?;
    let stats = search.stats();
    Ok(match search.links.moves(search.best.1) {
        Ok(moves) => Report::new(gain::solution::<G>(search.best.0, moves, status)?, status, stats),
        Err(limit) => Report::new(None, Status::Stopped(limit), stats),
    })
}
