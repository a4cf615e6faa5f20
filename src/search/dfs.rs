//! Depth-first search for the best play.

use std::marker::PhantomData;

use super::branch_and_bound::{Bounds, BranchAndBound, conclude};
use super::modes::{other_modes, relay_methods};
use super::{Search, Top};
use crate::game::Puzzle;
use crate::parallel::Reach;
#[cfg(feature = "checkpoint")]
use crate::parallel::relay::{Relay, Work};
use crate::run::gain::{BestPlay, NO_PLAY};
use crate::run::mode::{OneThread, Plain};
use crate::run::{Error, Halt, Memory, Report, Settings, Solution, limit_methods, mode_methods};
use crate::walk::{Frame, PlainDfs, Walker};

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
    reach: Reach,
    mode: PhantomData<(M, T)>,
}

impl Dfs {
    /// A search without a table, on one thread, that uses the bound if there is one.
    #[inline]
    pub const fn new() -> Self {
        Self {
            settings: Settings::new(),
            bounds: Bounds::Optional,
            reach: Reach::NONE,
            mode: PhantomData,
        }
    }
}

impl Default for Dfs {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, T> Dfs<M, T> {
    limit_methods!();
    mode_methods!(Dfs { bounds, reach });
    relay_methods!(Dfs { bounds });

    /// Whether to prune with the puzzle's bound. Turn it off to see what the bound saves.
    #[inline]
    pub fn use_bound(mut self, on: bool) -> Self {
        self.bounds = if on { Bounds::Optional } else { Bounds::Ignored };
        self
    }

    /// One walk of branch and bound over the whole tree.
    #[inline]
    fn solve<G: Puzzle, F: Frame<G, Search = BranchAndBound<G>>>(
        &self,
        game: &mut G,
        memory: &Memory,
        memo: F::Memo,
        walk: impl FnOnce(&mut Walker<G, F>, &mut G) -> Result<(), Halt>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let search = BranchAndBound::new(self.bounds.for_game(game), memory);
        let mut dfs = Walker::<G, F>::new(search, memo, self.settings.limiter(), memory);
        dfs.search.aim(NO_PLAY, self.bounds.ceiling(game));
        let outcome = walk(&mut dfs, game);
        conclude(&mut dfs, game, outcome)
    }

    #[cfg(feature = "checkpoint")]
    fn solve_in_shifts<G: Puzzle, F: Frame<G, Search = BranchAndBound<G>>>(
        &self,
        game: &mut G,
        memory: &Memory,
        memo: F::Memo,
        work: Work<'_, G, F>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let relay = Relay::begin(&self.reach, "dfs".into(), game)?;
        let outcome = self.solve(game, memory, memo, |dfs, game| relay.walk(dfs, game, work));
        relay.end(outcome)
    }
}

impl<M> Dfs<M> {
    /// Finds the `k` best plays instead of one. See [`Top`].
    pub fn top(self, k: usize) -> Top<M> {
        Top::new(self.settings, self.bounds, k)
    }
}

impl<G: Puzzle> Search<G> for Dfs {
    type Answer = Option<Solution<G::Move, G::Score>>;

    #[inline]
    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.solve(game, &self.settings.memory(), (), PlainDfs::walk)
    }
}

other_modes!(Dfs, BranchAndBound<G>, Option<Solution<G::Move, G::Score>>);
