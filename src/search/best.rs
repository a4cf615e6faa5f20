//! The best play of a puzzle from closures, by a search that suits the puzzle.

use std::hash::Hash;

use super::{AStar, Dfs, Search};
use crate::game::{FnPuzzle, FnRules, Puzzle, Score};
use crate::run::{Error, Solution};

/// A play of a puzzle from closures, with states `S` and scores `C`. See [`FnPuzzle::best`].
///
/// ```
/// let play = gametree::fewest_moves(1, |&n| [n + 1, n * 3], |&n| n == 4).best()?.unwrap();
/// assert_eq!((play.score, play.states, play.moves), (2, vec![1, 3, 4], vec![1, 0]));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias = "path")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Play<S, C> {
    /// The sum of the scores of the steps, plus the end score.
    pub score: C,
    /// The start, and the state after each move.
    pub states: Vec<S>,
    /// For each move, its index among the steps that `next` gives.
    pub moves: Vec<usize>,
}

impl<S: Clone, C: Score, R: FnRules<S, C, Key: Eq + Hash>> FnPuzzle<S, C, R> {
    /// The proven best play from the current state, or `None` if no play ends.
    ///
    /// For [`fewest_moves`](crate::fewest_moves) and [`cheapest_path`](crate::cheapest_path) it
    /// runs [`AStar`]. For [`minimize`](crate::minimize) and [`maximize`](crate::maximize) it runs
    /// memoized [`Dfs`], and starts again with `AStar` if that meets a cycle and the puzzle has a
    /// bound. To set limits, use threads or get statistics, pick a [`Search`] yourself.
    ///
    /// ```
    /// use gametree::maximize;
    ///
    /// // Cut a rod of length 4 into the pieces that sell best.
    /// let prices = [0, 1, 5, 8, 9];
    /// let rod = maximize(
    ///     4,
    ///     |&left, steps| steps.extend((1..=left).map(|cut| (left - cut, prices[cut]))),
    ///     |&left| (left == 0).then_some(0),
    /// );
    /// let play = rod.best()?.unwrap();
    /// assert_eq!((play.score, play.states), (10, vec![4, 2, 0]));
    /// # Ok::<(), gametree::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// What the search gives, such as [`Error::Cycle`] for a puzzle without a bound, or
    /// [`Error::Stopped`] at the default memory limit of 1 GiB.
    #[doc(alias = "solve", alias = "optimum")]
    pub fn best(&self) -> Result<Option<Play<S, C>>, Error> {
        let game = &mut self.clone();
        let best = if R::IS_SHORTEST_PATH {
            AStar::new().solve(game)
        } else {
            match Dfs::new().memoized().solve(game) {
                Err(Error::Cycle) if self.bound().is_some() => AStar::new().solve(game),
                best => best,
            }
        };
        Ok(best?.map(|Solution { score, moves }| Play {
            score,
            states: self.states(&moves),
            moves,
        }))
    }
}
