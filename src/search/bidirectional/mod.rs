//! Bidirectional search: one search from the start and one from the goal, until they meet.

mod breadth_first;
mod dijkstra;
mod expander;
mod trees;

use super::Search;
use super::copies::working_copy;
use crate::game::{ByValueWalk, Keyed, Puzzle, StepList};
use crate::run::gain::BestPlay;
use crate::run::{Error, Report, Settings, Solution, limit_methods};
use dijkstra::BidirectionalDijkstra;
use expander::{ByValue, Expander, InPlace};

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
        let (mut copy, needs_copies) = working_copy(game);
        let mut run = Run { search: self, start: game, needs_copies };
        copy.walk_by_value(&mut run).unwrap_or_else(|| run.dijkstra(InPlace, &mut copy))
    }
}

/// Carries the arguments into [`Puzzle::walk_by_value`].
struct Run<'a, G: Puzzle> {
    search: &'a Bidirectional<G>,
    start: &'a G,
    needs_copies: bool,
}

impl<G: Puzzle + Keyed + Clone> Run<'_, G> {
    fn dijkstra(
        &self,
        expander: impl Expander<G>,
        copy: &mut G,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let Bidirectional { goal, settings } = self.search;
        BidirectionalDijkstra::new(self.needs_copies, settings).search(
            [self.start, goal],
            copy,
            expander,
        )
    }
}

impl<G: Puzzle + Keyed + Clone> ByValueWalk<G> for Run<'_, G> {
    type Output = Result<Report<BestPlay<G>>, Error>;

    const RESTORES_START: bool = false;

    fn run<L: StepList<G>>(&mut self, copy: &mut G) -> Self::Output {
        let (Bidirectional { goal, settings }, expander) = (self.search, ByValue(L::new()));
        if L::IS_UNWEIGHTED && !self.needs_copies {
            breadth_first::search(settings, [self.start, goal], copy, expander)
        } else {
            self.dijkstra(expander, copy)
        }
    }
}
