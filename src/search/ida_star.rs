//! Iterative deepening A*.

use std::marker::PhantomData;

use super::best::{Best, Bounds};
use super::gain::{self, BestPlay};
use super::mode::{Memo, Mode, OneThread, Plain};
use super::pace::Pace;
use super::settings::{Settings, depth_first_search};
use super::threads::Split;
use super::{Error, Report, Solution};
use crate::game::Puzzle;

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
    mode: PhantomData<(M, T)>,
}

impl IdaStar {
    /// A search without a table, on one thread.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), mode: PhantomData }
    }
}

depth_first_search!(IdaStar {}, Puzzle, Option<Solution<G::Move, G::Score>>);

impl<M, T> IdaStar<M, T> {
    fn solve<G: Puzzle, K: Memo<G>>(
        &self,
        game: &mut G,
        mode: &impl Mode<G, Best<G, K>, Memo = K>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        Best::search(&self.settings, Bounds::Required, game, |walker, game, best| {
            let mut ceiling = best.hope(game, gain::start::<G>())?;
            let mut pace = Pace::new();
            while ceiling > best.gain() {
                let slack = pace.begin(&mut walker.limiter);
                best.aim(ceiling.saturating_sub_unsigned(slack).saturating_sub(1), ceiling);
                let outcome = mode.run(walker, game, best);
                if pace.end(&mut walker.limiter, outcome)? {
                    ceiling = best.frontier;
                }
            }
            Ok(())
        })
    }

    fn solve_split<G: Puzzle<Move: Send> + Clone + Send>(
        &self,
        game: &mut G,
    ) -> Result<Report<BestPlay<G>>, Error> {
        self.solve(game, &Split(self.settings.threads))
    }
}
