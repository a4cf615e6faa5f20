//! The incumbent of a search for one best play.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::{BranchAndBound, Incumbent, Pruner};
use crate::game::GameState;
use crate::parallel::{Fork, Part};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{Halt, Memory, Pass};
use crate::walk::BestLine;

/// The visitor of `Dfs` and `IdaStar`.
pub(in crate::search) type FindBest<G> = BranchAndBound<OneBest<<G as GameState>::Move>>;

pub(crate) struct OneBest<M> {
    /// The best gain that this worker knows a play to have.
    pub(in crate::search) best: i64,
    /// The best play that was searched to its end.
    pub(super) play: BestLine<M>,
    /// The line to a position whose table entry promises a better play.
    ///
    /// Finding the rest of that play expands positions again. So it is done only once, for the last
    /// such line, when the [`report`](fn@super::report) is made.
    pub(super) table_hit_prefix: BestLine<M>,
    /// Whether this walk is the one that finds the rest of that play.
    pub(super) follows_table_hit: bool,
    /// The most moves that either line still lacks.
    unwritten: usize,
    /// Which pass of `IdaStar` this is. A checkpoint stores it.
    pub(in crate::search) pass: Option<Pass>,
    /// The best gain of any thread, once there are several.
    shared_best: Option<Arc<AtomicI64>>,
}

impl<M: Copy> OneBest<M> {
    #[inline]
    pub(in crate::search) fn new(memory: &Memory) -> Self {
        Self {
            best: NO_PLAY,
            play: BestLine::new(memory),
            table_hit_prefix: BestLine::new(memory),
            follows_table_hit: false,
            unwritten: 0,
            pass: None,
            shared_best: None,
        }
    }

    /// Whether the best play is so far only promised by the table.
    #[inline]
    pub(super) fn has_unfollowed_hit(&self) -> bool {
        self.table_hit_prefix.gain > self.play.gain
    }

    /// Takes `best` as the best gain, and ends the search if no play can gain more.
    pub(super) fn improve(
        &mut self,
        best: i64,
        depth: usize,
        pruner: &mut Pruner,
    ) -> Result<(), Halt> {
        (self.best, self.unwritten) = (best, depth);
        pruner.threshold = pruner.threshold.max(best);
        gain::against_ceiling(best, pruner.ceiling)
    }

    #[cold]
    fn write_lines(&mut self, mv: M, depth: usize) {
        self.play.leave(mv, depth);
        self.table_hit_prefix.leave(mv, depth);
        self.unwritten = depth;
    }
}

impl<M: Copy> Incumbent<M> for OneBest<M> {
    #[inline(always)]
    fn gain_to_beat(&self, _: &Pruner) -> i64 {
        self.best
    }

    #[cold]
    fn add_play(&mut self, total: i64, depth: usize, pruner: &mut Pruner) -> Result<(), Halt> {
        self.play.begin(total, depth)?;
        self.improve(total, depth, pruner)
    }

    #[cold]
    fn add_table_hit(
        &mut self,
        total: i64,
        depth: usize,
        pruner: &mut Pruner,
    ) -> Result<bool, Halt> {
        if self.follows_table_hit {
            return Ok(total <= pruner.threshold);
        }
        self.table_hit_prefix.begin(total, depth)?;
        self.improve(total, depth, pruner).map(|()| true)
    }

    #[inline(always)]
    fn leave(&mut self, mv: M, depth: usize) {
        if depth < self.unwritten {
            self.write_lines(mv, depth);
        }
    }
}

impl<M: Copy> BranchAndBound<OneBest<M>> {
    /// Prepares a pass that looks for plays above `threshold`, where none is above `ceiling`.
    pub(in crate::search) fn begin_pass(&mut self, threshold: i64, ceiling: i64) {
        let threshold = threshold.max(self.incumbent.best);
        self.pruner = Pruner { threshold, ceiling, best_pruned: NO_PLAY, ..self.pruner };
    }
}

impl<M: Copy> Fork for BranchAndBound<OneBest<M>> {
    fn fork(&mut self) -> Self {
        let shared_best =
            self.incumbent.shared_best.get_or_insert_with(|| Arc::new(NO_PLAY.into()));
        let shared_best = Some(Arc::clone(shared_best));
        Self {
            pruner: Pruner { best_pruned: NO_PLAY, pruned: 0, ..self.pruner },
            incumbent: OneBest { shared_best, ..OneBest::new(self.incumbent.play.memory()) },
            start: self.start,
        }
    }

    fn sync(&mut self) {
        if let Some(shared_best) = &self.incumbent.shared_best {
            let theirs = shared_best.load(Relaxed);
            if self.incumbent.best > theirs {
                shared_best.fetch_max(self.incumbent.best, Relaxed);
            }
            self.pruner.threshold = self.pruner.threshold.max(theirs);
        }
    }

    fn join(&mut self, other: Self, _: Part) -> Result<(), Halt> {
        let Self { pruner, incumbent, .. } = self;
        incumbent.best = incumbent.best.max(other.incumbent.best);
        incumbent.play.merge(other.incumbent.play);
        incumbent.table_hit_prefix.merge(other.incumbent.table_hit_prefix);
        pruner.threshold = pruner.threshold.max(incumbent.best);
        pruner.best_pruned = pruner.best_pruned.max(other.pruner.best_pruned);
        pruner.pruned += other.pruner.pruned;
        pruner.has_met_bound |= other.pruner.has_met_bound;
        Ok(())
    }
}
