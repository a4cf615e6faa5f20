//! Depth-first branch and bound. `Dfs` is one pass of it, `IdaStar` several, and `Top` one pass
//! that keeps more plays.
//!
//! All scores here are [gains](gain), in which more is better.

mod bounds;
mod gain_to_go;
mod one_best;
mod report;
#[cfg(feature = "checkpoint")]
mod resumable;

use std::ops::ControlFlow::{self, Break, Continue};

pub(super) use bounds::Bounds;
use gain_to_go::GainToGo;
pub(super) use one_best::{FindBest, OneBest};
pub(super) use report::{grace, play_line, plays_to_replay, report};

use crate::game::{Cutoff, Puzzle};
use crate::run::gain::{self, NO_PLAY, UNBOUNDED};
use crate::run::{Halt, SearchFault};
use crate::walk::{Recurrence, ScoreVisitor, Visitor};

/// The best plays that a search has found so far: [one](OneBest), or the best k.
pub(crate) trait Incumbent<M> {
    /// A play must gain more than this to be kept.
    fn gain_to_beat(&self, pruner: &Pruner) -> i64;

    /// Keeps the play that ends in the current position, and tightens the `pruner`.
    fn add_play(&mut self, total: i64, depth: usize, pruner: &mut Pruner) -> Result<(), Halt>;

    /// The same for a play that the table promises below the current position. Returns `false` if
    /// the position must be searched all the same, to find the moves of that play.
    fn add_table_hit(
        &mut self,
        total: i64,
        depth: usize,
        pruner: &mut Pruner,
    ) -> Result<bool, Halt>;

    /// Called after `mv` was undone. A kept line is written in these calls.
    fn leave(&mut self, mv: M, depth: usize);

    /// Whether the prune threshold has a value, or is about to get one.
    fn expects_to_prune(&self, pruner: &Pruner) -> bool {
        pruner.threshold != NO_PLAY
    }
}

/// Decides which positions are pruned.
#[derive(Clone, Copy)]
pub(crate) struct Pruner {
    bounds: Bounds,
    /// A position is pruned unless its upper bound is more than this.
    pub(super) threshold: i64,
    /// No play gains more than this, so a play that gains as much ends the search.
    pub(super) ceiling: i64,
    /// The best upper bound that this pass has pruned.
    pub(super) best_pruned: i64,
    pub(super) pruned: u64,
    /// Whether the search has met a bound that could be wrong. If not, its line needs no replay.
    pub(super) has_met_bound: bool,
}

impl Pruner {
    #[inline]
    pub(super) fn new(bounds: Bounds, ceiling: i64) -> Self {
        Self {
            bounds,
            threshold: NO_PLAY,
            ceiling,
            best_pruned: NO_PLAY,
            pruned: 0,
            has_met_bound: false,
        }
    }

    /// The position's upper bound, if that prunes it.
    #[inline(always)]
    fn pruning_bound<G: Puzzle>(
        &mut self,
        game: &G,
        score_so_far: i64,
    ) -> Result<Option<i64>, Halt> {
        match self.bounds.upper_bound(game, score_so_far) {
            Some(bound) => {
                self.has_met_bound |= gain::is_fallible::<G>(score_so_far, bound);
                Ok(self.prunes(bound).then_some(bound))
            }
            None if self.bounds == Bounds::Required => Err(SearchFault::MissingBound.into()),
            None => Ok(None),
        }
    }

    #[inline(always)]
    fn prunes(&mut self, upper_bound: i64) -> bool {
        if upper_bound > self.threshold {
            return false;
        }
        self.best_pruned = self.best_pruned.max(upper_bound);
        self.pruned += 1;
        true
    }
}

/// The visitor of branch and bound. Its node is the score so far.
pub(crate) struct BranchAndBound<I> {
    pub(super) pruner: Pruner,
    pub(super) incumbent: I,
    /// The score at the position in which a walk begins.
    pub(super) start: i64,
}

impl<I> BranchAndBound<I> {
    #[inline]
    pub(super) fn new<G: Puzzle>(pruner: Pruner, incumbent: I) -> Self {
        Self { pruner, incumbent, start: gain::start::<G>() }
    }
}

impl<G: Puzzle, I: Incumbent<G::Move>> Visitor<G> for BranchAndBound<I> {
    type Node = i64;

    #[inline]
    fn root(&self) -> i64 {
        self.start
    }

    #[inline(always)]
    fn child(&self, game: &G, score_so_far: i64, mv: G::Move) -> Result<i64, Halt> {
        gain::add::<G>(score_so_far, game.move_score(mv))
    }

    #[inline(always)]
    fn enter(&mut self, game: &G, score_so_far: i64, depth: usize) -> Result<bool, Halt> {
        if self.pruner.pruning_bound(game, score_so_far)?.is_some() {
            return Ok(false);
        }
        if let Some(end) = game.end_score() {
            let total = gain::add::<G>(score_so_far, end)?;
            if total > self.incumbent.gain_to_beat(&self.pruner) {
                self.incumbent.add_play(total, depth, &mut self.pruner)?;
                // The new threshold may prune the moves that go on from here.
                return Ok(self.pruner.pruning_bound(game, score_so_far)?.is_none());
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn cut_moves(&mut self, game: &G, score_so_far: i64) -> Option<(G::Moves, Option<i64>)> {
        let (moves, bound) = game.moves_within(ScoreVisitor::<G>::cutoff(self, score_so_far))?;
        Some((
            moves,
            bound.and_then(|bound| ScoreVisitor::<G>::prune_by(self, score_so_far, bound)),
        ))
    }

    #[inline(always)]
    fn prune_from(&mut self, game: &G, score_so_far: i64, mv: G::Move) -> Option<i64> {
        if self.pruner.bounds == Bounds::Ignored {
            return None;
        }
        ScoreVisitor::<G>::prune_by(self, score_so_far, game.bound_from(mv)?)
    }

    #[inline(always)]
    fn leave(&mut self, mv: G::Move, depth: usize) {
        self.incumbent.leave(mv, depth);
    }
}

impl<G: Puzzle, I: Incumbent<G::Move>> ScoreVisitor<G> for BranchAndBound<I> {
    #[inline(always)]
    fn after_score(&self, score_so_far: i64, score: G::Score) -> Result<i64, Halt> {
        gain::add::<G>(score_so_far, score)
    }

    #[inline(always)]
    fn cutoff(&self, score_so_far: i64) -> Cutoff {
        let is_used = self.pruner.bounds != Bounds::Ignored;
        let threshold = if is_used { self.pruner.threshold } else { NO_PLAY };
        Cutoff { gain_so_far: score_so_far, threshold }
    }

    #[inline(always)]
    fn prune_by(&mut self, score_so_far: i64, bound: G::Score) -> Option<i64> {
        if self.pruner.bounds == Bounds::Ignored {
            return None;
        }
        self.pruner.has_met_bound = true;
        Some(gain::add_bound::<G>(score_so_far, bound)).filter(|&total| self.pruner.prunes(total))
    }
}

impl<G: Puzzle, I: Incumbent<G::Move>> Recurrence<G> for BranchAndBound<I> {
    type Value = GainToGo;

    const DEAD_END: GainToGo = GainToGo::DEAD_END;

    #[inline(always)]
    fn prune(&mut self, game: &G, score_so_far: i64) -> Result<Option<GainToGo>, Halt> {
        let bound = self.pruner.pruning_bound(game, score_so_far)?;
        Ok(bound.map(|bound| GainToGo::at_most::<G>(score_so_far, bound)))
    }

    #[inline(always)]
    fn table_hit(
        &mut self,
        score_so_far: i64,
        to_go: GainToGo,
        depth: usize,
    ) -> Result<bool, Halt> {
        let total = to_go.total::<G>(score_so_far)?;
        if !to_go.is_exact() {
            let prunes = self.pruner.prunes(total);
            if !prunes {
                self.pruner.bounds.note_repeat();
            }
            Ok(prunes)
        } else if total <= self.incumbent.gain_to_beat(&self.pruner) {
            Ok(true)
        } else {
            self.incumbent.add_table_hit(total, depth, &mut self.pruner)
        }
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        score_so_far: i64,
        depth: usize,
    ) -> Result<ControlFlow<GainToGo, GainToGo>, Halt> {
        let Some(end) = game.end_score() else { return Ok(Continue(GainToGo::DEAD_END)) };
        let total = gain::add::<G>(score_so_far, end)?;
        let stopping = GainToGo::exactly::<G>(score_so_far, total);
        if total > self.incumbent.gain_to_beat(&self.pruner) {
            self.incumbent.add_play(total, depth, &mut self.pruner)?;
            if let Some(going_on) = self.prune(game, score_so_far)? {
                return Ok(Break(stopping.max(going_on)));
            }
        }
        Ok(Continue(stopping))
    }

    #[inline(always)]
    fn combine(&self, parent: (i64, GainToGo), child: (i64, GainToGo)) -> Result<GainToGo, Halt> {
        GainToGo::best_of::<G>(parent, child)
    }

    #[inline(always)]
    fn with_pruned_moves(score_so_far: i64, value: GainToGo, bound: i64) -> GainToGo {
        value.max(GainToGo::at_most::<G>(score_so_far, bound))
    }

    /// A cycle that loses score ends by itself, once the bound prunes it.
    fn is_endless(&self, game: &G, earlier: i64, now: i64) -> bool {
        let expects_to_prune = self.incumbent.expects_to_prune(&self.pruner);
        let bound = self.pruner.bounds.upper_bound(game, now).unwrap_or(UNBOUNDED);
        now >= earlier || !expects_to_prune || bound == UNBOUNDED
    }
}
