//! Beam search, in place.

mod pass;

use std::marker::PhantomData;

use super::Search;
use super::admissibility::checked_report;
use crate::game::{Dominance, Keyed, Puzzle};
use crate::run::gain::{self, BestPlay};
use crate::run::mode::{Dominating, Memoized, Plain};
use crate::run::{
    Error, Halt, Limit, Memory, Report, Settings, Solution, limit_methods, status_of,
};
use crate::table::{ClosedSet, DuplicateDetector, ParetoFronts};
use pass::{BeamTree, PassOutcome};

/// A narrow beam can wander for ever in a puzzle with cycles. So the first pass ends at this depth,
/// and each pass that reaches the depth limit doubles it.
const FIRST_DEPTH_LIMIT: usize = 4096;
/// While the greedy line is unfinished, wider passes may apply this many moves for each move of the
/// next greedy pass.
const WORK_PER_GREEDY_MOVE: u64 = 4;

/// Finds a good play of a [`Puzzle`] in a given time, and the best one given enough.
///
/// A pass goes down level by level, and keeps the lines with the best score plus
/// [`estimate`](Puzzle::estimate). The width starts at 1 and doubles until a limit stops the
/// search, or until a pass cuts no line whose [`bound`](Puzzle::bound) could beat the answer, which
/// is then proven. One state walks the surviving lines with `apply` and `undo`, so a line costs a
/// few bytes however large the state is. That walk is not counted as nodes. It is slowest if the
/// surviving lines share few of their first moves. The greedy play, of width 1, takes linear time.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
/// use gametree::{Beam, Limits, Search};
///
/// let report = Beam::new().limits(Limits::new().nodes(10_000)).search(&mut Stairs { left: 500 })?;
/// let good = report.answer.expect("even the first pass reaches the top");
/// assert!(good.score < 260);
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "beam search", alias = "greedy", alias = "iterative widening")]
pub struct Beam<M = Plain, D = Plain> {
    settings: Settings,
    width: Option<usize>,
    mode: PhantomData<(M, D)>,
}

impl Beam {
    /// A search without a table that widens until proven.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), width: None, mode: PhantomData }
    }
}

impl Default for Beam {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, D> Beam<M, D> {
    limit_methods!();

    /// Keeps only the best line to each position, so that no place in the beam is wasted. The game
    /// must be [`Keyed`].
    pub fn memoized(self) -> Beam<Memoized, D> {
        Beam { settings: self.settings, width: self.width, mode: PhantomData }
    }

    /// Drops a position if one that dominates it was reached with a score as good. The game needs a
    /// [`Dominance`], which takes the place of its key.
    pub fn dominance(self) -> Beam<M, Dominating> {
        Beam { settings: self.settings, width: self.width, mode: PhantomData }
    }

    /// Makes one pass of this width, at least 1. If it cuts a line that could matter, the search
    /// is stopped by [`Limit::Width`].
    pub fn width(mut self, width: usize) -> Self {
        self.width = Some(width.max(1));
        self
    }

    fn search_with<G: Puzzle>(
        &self,
        game: &mut G,
        memory: &Memory,
        closed: impl DuplicateDetector<G>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let mut tree = BeamTree::new(closed, memory, self.settings.limiter());
        let status = status_of(match self.width {
            Some(width) => {
                tree.pass(game, width, usize::MAX, u64::MAX).and_then(|pass| match pass {
                    PassOutcome::Proven => Ok(()),
                    _ => Err(Limit::Width.into()),
                })
            }
            None => widen(&mut tree, game),
        })?;
        tree.free_stack();
        let (stats, best) = (tree.stats(), tree.incumbent);
        let best = gain::solution::<G>(best.gain, best.into_moves(), status)?;
        let plays = if tree.has_met_bound { best.as_slice() } else { &[] };
        Ok(checked_report(game, plays, tree.ceiling, &tree.limiter, (status, stats)).map(|()| best))
    }
}

/// Doubles the width until a pass cuts no line that could beat the incumbent.
///
/// A wide pass can take quadratic time. So if the greedy line is longer than the first depth limit,
/// ever deeper greedy passes take turns with the wide passes.
fn widen<G: Puzzle>(
    tree: &mut BeamTree<G, impl DuplicateDetector<G>>,
    game: &mut G,
) -> Result<(), Halt> {
    let (mut width, mut depth_limit, mut greedy_limit) = (2, FIRST_DEPTH_LIMIT, FIRST_DEPTH_LIMIT);
    loop {
        let greedy_is_unfinished = match tree.pass(game, 1, greedy_limit, u64::MAX) {
            Ok(PassOutcome::Proven) => return Ok(()),
            // The greedy line may be endless, while a wider pass finds a short play.
            Err(Halt::MemoryLimit) if greedy_limit > FIRST_DEPTH_LIMIT => {
                tree.free_stack();
                false
            }
            pass => pass? == PassOutcome::CutByDepth,
        };
        let mut work_limit = u64::MAX;
        if greedy_is_unfinished {
            greedy_limit *= 2;
            depth_limit = depth_limit.max(2 * FIRST_DEPTH_LIMIT);
            work_limit = tree.work() + greedy_limit as u64 * WORK_PER_GREEDY_MOVE;
        }
        loop {
            match tree.pass(game, width, depth_limit, work_limit)? {
                PassOutcome::Proven => return Ok(()),
                PassOutcome::OutOfWork => break,
                PassOutcome::CutByDepth => depth_limit = depth_limit.saturating_mul(2),
                PassOutcome::CutByWidth => {}
            }
            width = width.saturating_mul(2);
        }
    }
}

impl<G: Puzzle> Search<G> for Beam<Plain> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        self.search_with(game, &self.settings.memory(), ())
    }
}

impl<G: Puzzle + Keyed> Search<G> for Beam<Memoized> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        let memory = self.settings.memory();
        self.search_with(game, &memory, ClosedSet::evicting(&memory))
    }
}

impl<G: Puzzle + Dominance, M> Search<G> for Beam<M, Dominating> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        let memory = self.settings.memory();
        self.search_with(game, &memory, ParetoFronts::new(&memory))
    }
}
