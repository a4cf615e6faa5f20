//! Depth-first search for the best play.

use std::marker::PhantomData;

use super::branch_and_bound::{Bounds, BranchAndBound, FindBest, OneBest, Pruner, report};
use super::{Search, Top};
use crate::game::Puzzle;
use crate::parallel::{Algorithm, Executor, ResumeOptions, WalkTree, checkpoint_methods};
use crate::run::gain::BestPlay;
use crate::run::mode::{OneThread, Plain};
use crate::run::{Error, Memory, Report, Settings, Solution, limit_methods, mode_methods};
use crate::walk::{Frame, Walker};

/// Finds the best play of a [`Puzzle`] whose plays all end, by depth-first search.
///
/// If the puzzle has a [`bound`](Puzzle::bound), this is branch and bound. With
/// [`memoized`](Self::memoized) it is top-down dynamic programming.
///
/// Among equal plays one thread returns the first in move order, so a puzzle whose score is `()`
/// gets its first play. The answer is `None` if no play ends. A stopped search returns the best
/// play so far.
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
#[doc(alias("backtracking", "branch_and_bound", "dynamic_programming", "depth_first"))]
#[derive(Clone, Debug)]
#[must_use]
pub struct Dfs<M = Plain, T = OneThread> {
    settings: Settings,
    bounds: Bounds,
    resume_options: ResumeOptions,
    mode: PhantomData<(M, T)>,
}

impl Dfs {
    /// A search without a table, on one thread, that uses the bound if there is one.
    #[inline]
    pub const fn new() -> Self {
        Self {
            settings: Settings::new(),
            bounds: Bounds::Optional,
            resume_options: ResumeOptions::NONE,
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
    mode_methods!(Dfs { bounds, resume_options });
    checkpoint_methods!(Dfs);

    /// Whether to prune with the puzzle's bound. Turn it off to see what the bound saves.
    #[inline]
    pub fn use_bound(mut self, on: bool) -> Self {
        self.bounds = Bounds::used_if(on);
        self
    }
}

impl<M> Dfs<M> {
    /// Finds the `k` best plays instead of one. See [`Top`].
    pub fn top(self, k: usize) -> Top<M> {
        Top::new(self.settings, self.bounds, k)
    }
}

#[allow(private_bounds, reason = "the docs of the mode types say what each asks of the game")]
impl<G: Puzzle, M, T> Search<G> for Dfs<M, T>
where
    (M, T): Executor<G, Self>,
{
    type Answer = Option<Solution<G::Move, G::Score>>;

    #[inline]
    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        <(M, T)>::execute(self, game)
    }
}

impl<G: Puzzle, M, T> Algorithm<G> for Dfs<M, T> {
    type Visitor = FindBest<G>;
    type Answer = BestPlay<G>;

    #[inline]
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resume_options(&self) -> &ResumeOptions {
        &self.resume_options
    }

    fn checkpoint_name(&self) -> String {
        "dfs".into()
    }

    #[inline]
    fn new_visitor(&self, game: &G, memory: &Memory) -> FindBest<G> {
        let pruner = Pruner::new(self.bounds.for_game(game), self.bounds.ceiling(game));
        BranchAndBound::new::<G>(pruner, OneBest::new(memory))
    }

    #[inline]
    fn search_with<F: Frame<G, Search = FindBest<G>>>(
        &self,
        dfs: &mut Walker<G, F>,
        game: &mut G,
        walk: WalkTree<'_, G, F>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let outcome = walk(dfs, game);
        report(dfs, game, outcome)
    }
}
