//! Bidirectional search: one search from the start and one from the goal, until they meet.

mod breadth_first;
mod dijkstra;
mod trees;

use super::Search;
use super::copies::needs_copies;
use super::expander::{Expander, Traversal};
use crate::game::{Keyed, Puzzle};
use crate::run::gain::BestPlay;
use crate::run::{Error, Report, Settings, Solution, limit_methods};
use dijkstra::BidirectionalDijkstra;

/// Finds the cheapest play that ends at one given position, by searching from both ends.
///
/// Each end is searched to about half the distance. So if the number of positions grows
/// exponentially with the distance, it visits about the square root of the number that
/// breadth-first search visits. It uses no [`bound`](Puzzle::bound). It keeps the key of every
/// position, and at the memory limit it stops with the best play so far.
///
/// ```
/// use gametree::{Bidirectional, Search, fewest_moves};
///
/// // Sort a stack of pancakes by flipping its top.
/// let flips = |&stack: &[u8; 6]| (2..=6).map(move |top| { let mut to = stack; to[..top].reverse(); to });
/// let sorted = fewest_moves([1, 2, 3, 4, 5, 6], flips, |stack| stack.is_sorted());
/// let mut stack = sorted.at([5, 3, 6, 1, 4, 2]);
/// assert_eq!(Bidirectional::to(sorted).solve(&mut stack)?.map(|play| play.score), Some(7));
/// # Ok::<(), gametree::Error>(())
/// ```
///
/// # What the puzzle needs
///
/// The search from the goal plays the puzzle's own moves. So **each move must be reversible**: some
/// move must take it back at the same cost. A cost is a move's score, negated if the aim is to
/// maximize, and must be 0 or more.
///
/// The search tests the move by which it reached each position that it expands, and each move of
/// its answer, except perhaps a move into the goal. It gives [`Error::OneWayMove`] or
/// [`Error::NegativeCost`] for a fault that it meets.
///
/// It cannot see such a move from a position that it never expands, and may then call a play proven
/// although that move gives a cheaper one. So ask [`check!`](crate::check!) too, which tells
/// [whether moves are reversible](crate::Coverage::is_reversible).
///
/// The answer `None` does not rely on reversible moves: it comes only after a search of every
/// position that the start leads to.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("bfs_bidirectional", "bidirectional search", "meet in the middle"))]
pub struct Bidirectional<G> {
    goal: G,
    settings: Settings,
}

impl<G> Bidirectional<G> {
    /// A search for `goal`, which must have the same rules as the game that is searched.
    ///
    /// A play ends at any position with the key of `goal`, so it may end at a mirror image. The
    /// [`end_score`](Puzzle::end_score) of `goal`, if it has one, is added to the score. Other end
    /// scores are ignored.
    ///
    /// If `goal` offers no moves, the search runs from the start alone: it is exact, but no faster
    /// than Dijkstra's algorithm. That does not apply to a puzzle from closures that stops at its
    /// goal, because the search calls `next` on `goal` all the same.
    pub const fn to(goal: G) -> Self {
        Self { goal, settings: Settings::new() }
    }

    limit_methods!();
}

impl<G: Puzzle + Keyed + Clone> Search<G> for Bidirectional<G> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        self.traverse(game, game.clone())
    }
}

impl<G: Puzzle + Keyed + Clone> Traversal<G> for Bidirectional<G> {
    type Output = Result<Report<BestPlay<G>>, Error>;

    fn run<E: Expander<G>>(&mut self, start: &G, game: &mut G, expander: E) -> Self::Output {
        let (ends, needs_copies) = ([start, &self.goal], needs_copies(start, game));
        if E::IS_UNWEIGHTED && !needs_copies {
            breadth_first::search(&self.settings, ends, game, expander)
        } else {
            BidirectionalDijkstra::new(needs_copies, &self.settings).search(ends, game, expander)
        }
    }
}
