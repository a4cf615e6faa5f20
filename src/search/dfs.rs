//! Depth-first search for the best play.

use std::marker::PhantomData;

use super::best::{Best, Bounds};
use super::gain::{self, BestPlay, NO_PLAY};
use super::mode::{Memo, Mode, OneThread, Plain};
use super::settings::{Settings, depth_first_search};
use super::threads::Split;
use super::{Error, Report, Solution};
use crate::game::Puzzle;

/// Finds the best play of a [`Puzzle`] whose plays all end, by depth-first search.
///
/// It prunes if the puzzle has a [`bound`](Puzzle::bound). Among equal plays one thread returns
/// the first in move order, so a puzzle whose score is `()` gets its first play. The answer is
/// `None` if no play ends, and when stopped it is the best so far.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
#[doc = include_str!("../doc_games/stairs_key.txt")]
/// use gametree::{Dfs, Search};
///
/// let mut game = Stairs { left: 9 };
/// let plain = Dfs::new().search(&mut game)?;
/// let memoized = Dfs::new().memoized().search(&mut game)?;
/// assert!(memoized.stats.nodes < plain.stats.nodes);
///
/// let best = memoized.proven()?.expect("the top can be reached");
/// assert_eq!((best.score, best.moves), (5, vec![1, 2, 2, 2, 2]));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Dfs<M = Plain, T = OneThread> {
    settings: Settings,
    bounds: Bounds,
    mode: PhantomData<(M, T)>,
}

impl Dfs {
    /// A search without a table, on one thread, that uses the bound if there is one.
    #[inline]
    pub const fn new() -> Self {
        Self { settings: Settings::new(), bounds: Bounds::Optional, mode: PhantomData }
    }
}

depth_first_search!(Dfs { bounds }, Puzzle, Option<Solution<G::Move, G::Score>>);

impl<M, T> Dfs<M, T> {
    /// Whether to prune with the puzzle's bound. Turn it off to see what the bound saves.
    #[inline]
    pub fn use_bound(mut self, on: bool) -> Self {
        self.bounds = if on { Bounds::Optional } else { Bounds::Ignored };
        self
    }

    #[inline]
    fn solve<G: Puzzle, K: Memo<G>>(
        &self,
        game: &mut G,
        mode: &impl Mode<G, Best<G, K>, Memo = K>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        Best::search(&self.settings, self.bounds, game, |walker, game, best| {
            let start = gain::start::<G>();
            let ceiling = if gain::is_unscored::<G>() { start } else { best.hope(game, start)? };
            best.aim(NO_PLAY, ceiling);
            mode.run(walker, game, best)
        })
    }

    fn solve_split<G: Puzzle<Move: Send> + Clone + Send>(
        &self,
        game: &mut G,
    ) -> Result<Report<BestPlay<G>>, Error> {
        self.solve(game, &Split(self.settings.threads))
    }
}
