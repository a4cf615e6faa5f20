//! Beam search, in place.

mod pass;

use std::marker::PhantomData;

use super::Search;
use crate::game::{Dominance, Keyed, Puzzle};
use crate::run::gain::{self, BestPlay};
use crate::run::mode::{Dominating, Memoized, Plain};
use crate::run::{
    Error, Halt, Limit, Memory, Report, Settings, Solution, limit_methods, status_of,
};
use crate::table::{Arrivals, BestArrivals, Fronts};
use pass::{BeamTree, Ending};

/// A narrow beam can wander for ever in a puzzle with cycles. So the first pass ends at this depth,
/// and each pass that ends there doubles it.
const FIRST_REACH: usize = 4096;
/// Until the greedy line ends, wider passes apply this many moves for each of its next try.
const WORK_A_GREEDY_MOVE: u64 = 4;

/// Finds a good play of a [`Puzzle`] in a given time, and the best one given enough.
///
/// A pass goes down level by level, and keeps the lines with the best score plus
/// [`estimate`](Puzzle::estimate). The width starts at 1 and doubles until a limit stops the
/// search, or until a pass cuts no line whose [`bound`](Puzzle::bound) could beat the answer, which
/// is then proven. One state walks the surviving lines with `apply` and `undo`, so a line costs a
/// few bytes however large the state is. That walk is not counted as nodes, and takes longer the
/// earlier the surviving lines part. The greedy play, of width 1, always takes linear time.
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

    fn solve<G: Puzzle>(
        &self,
        game: &mut G,
        memory: &Memory,
        arrivals: impl Arrivals<G>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let mut tree = BeamTree::new(arrivals, memory, self.settings.limiter());
        let status = status_of(match self.width {
            Some(width) => {
                tree.pass(game, width, usize::MAX, u64::MAX).and_then(|pass| match pass {
                    Ending::Proves => Ok(()),
                    _ => Err(Limit::Width.into()),
                })
            }
            None => widen(&mut tree, game),
        })?;
        let stats = tree.stats();
        Ok(Report::new(
            gain::solution::<G>(tree.best.gain, tree.best.into_moves(), status)?,
            status,
            stats,
        ))
    }
}

/// Doubles the width until a pass cuts nothing that matters.
///
/// A wider pass can take quadratic time. So the greedy line, if it is too long for the first reach,
/// is tried ever further in between.
fn widen<G: Puzzle, A: Arrivals<G>>(tree: &mut BeamTree<G, A>, game: &mut G) -> Result<(), Halt> {
    let (mut width, mut reach, mut greedy_reach) = (2, FIRST_REACH, FIRST_REACH);
    loop {
        let is_unfinished = match tree.pass(game, 1, greedy_reach, u64::MAX) {
            Ok(Ending::Proves) => return Ok(()),
            Err(Halt::Limit(Limit::Memory)) if greedy_reach > FIRST_REACH => {
                tree.free_stack();
                false
            }
            pass => pass? == Ending::FallsShort,
        };
        let mut until = u64::MAX;
        if is_unfinished {
            (greedy_reach, reach) = (greedy_reach * 2, reach.max(2 * FIRST_REACH));
            until = tree.work() + greedy_reach as u64 * WORK_A_GREEDY_MOVE;
        }
        loop {
            match tree.pass(game, width, reach, until)? {
                Ending::Proves => return Ok(()),
                Ending::IsPutOff => break,
                Ending::FallsShort => reach = reach.saturating_mul(2),
                Ending::Cuts => {}
            }
            width = width.saturating_mul(2);
        }
    }
}

impl<G: Puzzle> Search<G> for Beam<Plain> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        self.solve(game, &self.settings.memory(), ())
    }
}

impl<G: Puzzle + Keyed> Search<G> for Beam<Memoized> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        let memory = self.settings.memory();
        self.solve(game, &memory, BestArrivals::new(&memory, false))
    }
}

impl<G: Puzzle + Dominance, M> Search<G> for Beam<M, Dominating> {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        let memory = self.settings.memory();
        self.solve(game, &memory, Fronts::new(&memory))
    }
}
