//! The searches: one file or folder each.

mod a_star;
mod admissibility;
mod alpha_beta;
mod beam;
mod best;
mod bidirectional;
mod branch_and_bound;
mod copies;
mod count;
mod dfs;
mod distances;
mod engine;
mod expander;
mod expectimax;
mod ida_star;
mod mcts;
mod nrpa;
mod open_list;
mod positions;
mod retrograde;
mod solutions;
mod top;

pub use a_star::{AStar, AllBest, BestPlays};
pub use alpha_beta::{AlphaBeta, EachMove};
pub use beam::Beam;
pub use best::Play;
pub use bidirectional::Bidirectional;
pub use count::Count;
pub use dfs::Dfs;
pub use distances::{DenseDistances, DistanceMap, Distances};
pub use engine::Engine;
#[cfg(feature = "cli")]
pub(crate) use engine::Strategy;
pub use expectimax::Expectimax;
pub use ida_star::IdaStar;
pub use mcts::Mcts;
pub use nrpa::Nrpa;
pub use positions::{Positions, positions};
pub use retrograde::{Ending, Retrograde, Tablebase};
pub use solutions::{Solutions, solutions};
pub use top::Top;

use crate::game::GameState;
use crate::run::{Error, Report};

/// A way to search a game. It works as `dyn Search<G, Answer = A>`, and you can write your own:
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// use gametree::{Error, GameState, Limiter, Limits, Report, Search, Status};
///
/// /// Measures the line that always takes the first move.
/// struct FirstLine(Limits);
///
/// impl<G: GameState + Clone> Search<G> for FirstLine {
///     type Answer = usize;
///
///     fn search(&mut self, game: &mut G) -> Result<Report<usize>, Error> {
///         let (mut game, mut limiter, mut length) = (game.clone(), Limiter::new(&self.0), 0);
///         while let Some(mv) = game.moves().into_iter().next() {
///             if let Err(limit) = limiter.tick() {
///                 return Ok(Report::new(length, Status::Stopped(limit), limiter.stats()));
///             }
///             game.apply(mv);
///             length += 1;
///         }
///         Ok(Report::new(length, Status::Proven, limiter.stats()))
///     }
/// }
///
/// assert_eq!(FirstLine(Limits::new()).search(&mut Stairs { left: 5 })?.proven()?, 5);
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot search `{G}`",
    note = "`AlphaBeta` needs `TwoPlayer`; `Expectimax` and `Mcts` need that or `GeneralGame`",
    note = "the other searches need `Puzzle`, and `Nrpa` also moves that are `Hash`",
    note = "`.memoized()` and `AStar` need `Keyed`; `.threads(n)` needs `Clone + Send`",
    note = "the state of a puzzle from closures must be `Clone`, and `Eq + Hash` to be its key"
)]
pub trait Search<G: GameState> {
    /// What the search finds.
    type Answer;

    /// Searches from the current position. However it ends, `game` is left as it was.
    ///
    /// # Errors
    ///
    /// A fault that leaves no answer to trust. Reaching a limit is none: see [`Report::status`].
    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error>;

    /// The proven answer: [`search`](Self::search), and then [`Report::proven`].
    ///
    /// ```
    #[doc = include_str!("../doc_games/stairs.txt")]
    /// use gametree::{Count, Search};
    ///
    /// assert_eq!(Count::new().solve(&mut Stairs { left: 4 })?, 5);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// What `search` gives, or [`Error::Stopped`] if a limit stopped it.
    fn solve(&mut self, game: &mut G) -> Result<Self::Answer, Error> {
        self.search(game)?.proven()
    }
}

impl<G: GameState, S: Search<G> + ?Sized> Search<G> for &mut S {
    type Answer = S::Answer;

    fn search(&mut self, game: &mut G) -> Result<Report<S::Answer>, Error> {
        (**self).search(game)
    }
}

impl<G: GameState, S: Search<G> + ?Sized> Search<G> for Box<S> {
    type Answer = S::Answer;

    fn search(&mut self, game: &mut G) -> Result<Report<S::Answer>, Error> {
        (**self).search(game)
    }
}
