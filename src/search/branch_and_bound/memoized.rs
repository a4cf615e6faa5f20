//! Branch and bound with a table.

use std::ops::ControlFlow::{self, Break, Continue};

use super::BranchAndBound;
use super::future::Future;
use crate::game::Puzzle;
use crate::run::Halt;
use crate::run::gain;
use crate::walk::Recurrence;

impl<G: Puzzle> Recurrence<G> for BranchAndBound<G> {
    type Value = Future;

    #[inline(always)]
    fn prune(&mut self, game: &G, score_so_far: i64) -> Result<Option<Future>, Halt> {
        let bound = self.pruning_bound(game, score_so_far)?;
        Ok(bound.map(|bound| Future::at_most::<G>(score_so_far, bound)))
    }

    #[inline(always)]
    fn recall(&mut self, score_so_far: i64, future: Future, depth: usize) -> Result<bool, Halt> {
        match future.total::<G>(score_so_far)? {
            bound if !future.is_exact() => {
                let prunes = self.prunes(bound);
                Ok(self.bounds.note_recall(prunes))
            }
            total if total <= self.best => Ok(true),
            total => self.recall_better(total, depth),
        }
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        score_so_far: i64,
        depth: usize,
    ) -> Result<ControlFlow<Future, Future>, Halt> {
        let Some(end) = game.end_score() else { return Ok(Continue(Future::DEAD)) };
        let total = gain::add::<G>(score_so_far, end)?;
        let stopping = Future::exactly::<G>(score_so_far, total);
        if total > self.best {
            self.improve(total, depth)?;
            if let Some(going_on) = self.prune(game, score_so_far)? {
                return Ok(Break(stopping.max(going_on)));
            }
        }
        Ok(Continue(stopping))
    }

    #[inline(always)]
    fn close(&mut self, mv: G::Move, depth: usize) {
        if depth < self.unwritten {
            self.write_lines(mv, depth);
        }
    }

    #[inline(always)]
    fn combine(&self, parent: (i64, Future), child: (i64, Future)) -> Result<Future, Halt> {
        Future::best_of::<G>(parent, child)
    }

    fn is_trapped(&self, game: &G, earlier: i64, now: i64) -> bool {
        self.bounds.is_trapped(game, (earlier, now), self.bar)
    }
}

impl<G: Puzzle> BranchAndBound<G> {
    #[cold]
    fn write_lines(&mut self, mv: G::Move, depth: usize) {
        self.play.leave(mv, depth);
        self.lead.leave(mv, depth);
        self.unwritten = depth;
    }

    /// Hears that the table promises a better play, and says whether to leave it at that.
    #[cold]
    fn recall_better(&mut self, total: i64, depth: usize) -> Result<bool, Halt> {
        if self.following {
            return Ok(total <= self.bar);
        }
        self.lead.begin(total, depth)?;
        self.raise_bar(total, depth).map(|()| true)
    }
}
