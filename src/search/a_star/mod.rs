//! A*: best-first search with an open list, a closed set and parent links.

mod all_best;
mod best_first;
mod best_plays;
mod breadth_first;
mod parent_links;
mod ties;

use std::marker::PhantomData;

pub use all_best::AllBest;
pub use best_plays::BestPlays;

use super::Search;
use super::copies::needs_copies;
use crate::game::{Dominance, Keyed, Puzzle};
use crate::run::gain::BestPlay;
use crate::run::mode::{Dominating, Plain};
use crate::run::{Error, Report, Settings, Solution, limit_methods, status_of};
use crate::table::{ClosedSet, DuplicateDetector, ParetoFronts};
use best_first::BestFirst;
use breadth_first::BreadthFirst;

/// Finds the best play of a [`Puzzle`] whose moves can cycle, or proves that there is none.
///
/// It needs a [`Keyed`] game that is `Clone`, and a [`bound`](Puzzle::bound): a heuristic that is
/// admissible, but need not be consistent. It takes either aim and any move scores. With a bound of
/// zero it is breadth-first search or Dijkstra's algorithm.
///
/// It keeps the key of each position in its closed set. It also keeps a copy of each position on
/// its open list, unless the game has [`restore_from_key`](Keyed::restore_from_key). At the memory
/// limit it stops with the best play so far. If several plays are best, it may return any of them.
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
#[doc(alias = "A*", alias = "dijkstra", alias = "bfs", alias = "best-first search")]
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
        let mut copy = game.clone();
        let needs_copies = needs_copies(game, &mut copy);
        if !needs_copies
            && let Some(Some(report)) = copy.walk_by_value(&mut BreadthFirst(&self.settings))
        {
            return report;
        }
        let memory = &self.settings.memory();
        // With copies of the open positions, forgetting a key only repeats work.
        let closed =
            if needs_copies { ClosedSet::evicting(memory) } else { ClosedSet::new(memory) };
        best_play(game, copy, BestFirst::new(closed, needs_copies, self.settings.limiter(), memory))
    }
}

impl<G: Puzzle + Dominance + Clone> Search<G> for AStar<Dominating> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        let (memory, limiter) = (&self.settings.memory(), self.settings.limiter());
        let copy = game.clone();
        best_play(game, copy, BestFirst::new(ParetoFronts::new(memory), true, limiter, memory))
    }
}

fn best_play<G: Puzzle + Clone>(
    start: &mut G,
    copy: G,
    mut search: BestFirst<G, impl DuplicateDetector<G>>,
) -> Result<Report<BestPlay<G>>, Error> {
    let status = status_of(search.search(start, copy))?;
    search.report(start, status)
}
