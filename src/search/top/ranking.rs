//! Branch and bound that keeps a shortlist.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Continue};

use crate::game::Puzzle;
use crate::run::gain::{self, NO_PLAY, UNBOUNDED};
use crate::run::{Halt, Memory, SearchFault};
use crate::search::branch_and_bound::{Bounds, Future};
use crate::walk::{LineId, LineTree, Recurrence, Visitor};

/// A play, or a lead to the best play of a subtree.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    total: i64,
    arrival: Reverse<u64>,
    line: LineId,
    is_lead: bool,
}

/// A tree's nodes are at least half full.
const CANDIDATE_BYTES: usize = 2 * size_of::<Candidate>();
/// So many candidates are not charged, like the start of any list.
const FREE_CANDIDATES: usize = 256;

pub(super) struct Ranking<G: Puzzle> {
    /// No two candidates share a play.
    shortlist: BTreeSet<Candidate>,
    /// How many more plays are wanted.
    places: usize,
    /// The most candidates that are paid for.
    charged: usize,
    arrivals: u64,
    arrivals_at_check: Cell<u64>,
    /// A candidate must gain more than this.
    last_place: i64,
    /// The gain of the play to which a lead is being followed, and that play once it is found.
    promise: Option<i64>,
    kept_promise: Option<LineId>,
    /// A position is pruned unless its upper bound is more than this.
    bar: i64,
    ceiling: i64,
    /// The gain at the root of the walk.
    start: i64,
    bounds: Bounds,
    pub(super) lines: LineTree<G::Move>,
    pub(super) pruned: u64,
    memory: Memory,
}

impl<G: Puzzle> Ranking<G> {
    pub(super) fn new(game: &G, bounds: Bounds, places: usize, memory: &Memory) -> Self {
        Self {
            shortlist: BTreeSet::new(),
            places,
            charged: FREE_CANDIDATES,
            arrivals: 0,
            arrivals_at_check: Cell::new(0),
            last_place: NO_PLAY,
            promise: None,
            kept_promise: None,
            bar: NO_PLAY,
            ceiling: bounds.ceiling(game),
            start: gain::start::<G>(),
            bounds: bounds.for_game(game),
            lines: LineTree::new(memory),
            pruned: 0,
            memory: memory.clone(),
        }
    }

    /// Gives the best candidate its place, and returns its gain, its line and whether it is a lead.
    pub(super) fn take_best(&mut self) -> Option<(i64, LineId, bool)> {
        let Candidate { total, line, is_lead, .. } = self.shortlist.pop_last()?;
        self.places -= 1;
        Some((total, line, is_lead))
    }

    /// Lets no more candidates in.
    pub(super) fn seal(&mut self) {
        self.last_place = UNBOUNDED;
    }

    /// Readies a walk from the end of `lead`, where `start` is gained, to a play that gains
    /// `total`.
    pub(super) fn follow(&mut self, lead: LineId, start: i64, total: i64) {
        self.lines.start_from(lead);
        (self.start, self.ceiling, self.promise) = (start, total, Some(total));
        self.bar = self.last_place.min(total - 1);
    }

    pub(super) fn take_kept_promise(&mut self) -> Option<LineId> {
        self.kept_promise.take()
    }

    #[inline(always)]
    fn pruning_bound(&mut self, game: &G, score_so_far: i64) -> Option<i64> {
        self.bounds.upper_bound(game, score_so_far).filter(|&bound| self.prunes(bound))
    }

    #[inline(always)]
    fn prunes(&mut self, upper_bound: i64) -> bool {
        self.pruned += u64::from(upper_bound <= self.bar);
        upper_bound <= self.bar
    }

    /// Hears of the play that stops here, and returns its gain.
    #[inline(always)]
    fn stop(&mut self, game: &G, score_so_far: i64, depth: usize) -> Result<Option<i64>, Halt> {
        let Some(end) = game.end_score() else { return Ok(None) };
        let total = gain::add::<G>(score_so_far, end)?;
        if total > self.bar {
            self.consider(total, depth, false)?;
        }
        Ok(Some(total))
    }

    #[cold]
    fn consider(&mut self, total: i64, depth: usize, is_lead: bool) -> Result<(), Halt> {
        if total > self.ceiling {
            return Err(Halt::Fault(SearchFault::Inconsistent));
        }
        if self.shortlist.len() == self.charged {
            self.memory.charge(CANDIDATE_BYTES)?;
            self.charged += 1;
        }
        let line = self.lines.current(depth)?;
        if self.promise.take_if(|promised| *promised == total).is_some() {
            self.kept_promise = Some(line);
        } else {
            self.arrivals += 1;
            self.shortlist.insert(Candidate {
                total,
                arrival: Reverse(self.arrivals),
                line,
                is_lead,
            });
        }
        if self.shortlist.len() > self.places
            && let Some(dropped) = self.shortlist.pop_first()
        {
            self.lines.release(dropped.line);
        }
        if self.shortlist.len() == self.places {
            let last = self.shortlist.first().map_or(self.ceiling, |last| last.total);
            self.last_place = self.last_place.max(last);
        }
        self.bar = self.promise.map_or(self.last_place, |total| self.last_place.min(total - 1));
        if self.bar >= self.ceiling { Err(Halt::Solved) } else { Ok(()) }
    }
}

impl<G: Puzzle> Visitor<G> for Ranking<G> {
    /// The score so far.
    type Node = i64;

    fn root(&self) -> i64 {
        self.start
    }

    #[inline(always)]
    fn child(&self, game: &G, score_so_far: i64, mv: G::Move) -> Result<i64, Halt> {
        gain::add::<G>(score_so_far, game.move_score(mv))
    }

    #[inline(always)]
    fn enter(&mut self, game: &G, score_so_far: i64, depth: usize) -> Result<bool, Halt> {
        if self.pruning_bound(game, score_so_far).is_some() {
            return Ok(false);
        }
        self.stop(game, score_so_far, depth).map(|_| true)
    }

    #[inline(always)]
    fn leave(&mut self, mv: G::Move, depth: usize) {
        self.lines.leave(mv, depth);
    }
}

impl<G: Puzzle> Recurrence<G> for Ranking<G> {
    type Value = Future;

    #[inline(always)]
    fn prune(&mut self, game: &G, score_so_far: i64) -> Result<Option<Future>, Halt> {
        let bound = self.pruning_bound(game, score_so_far);
        Ok(bound.map(|bound| Future::at_most::<G>(score_so_far, bound)))
    }

    #[inline(always)]
    fn recall(&mut self, score_so_far: i64, future: Future, depth: usize) -> Result<bool, Halt> {
        match future.total::<G>(score_so_far)? {
            bound if !future.is_exact() => {
                let prunes = self.prunes(bound);
                Ok(self.bounds.note_recall(prunes))
            }
            total if total <= self.bar => Ok(true),
            total if self.promise == Some(total) => Ok(false),
            total => self.consider(total, depth, true).map(|()| true),
        }
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        score_so_far: i64,
        depth: usize,
    ) -> Result<ControlFlow<Future, Future>, Halt> {
        let stopping = |total| Future::exactly::<G>(score_so_far, total);
        Ok(Continue(self.stop(game, score_so_far, depth)?.map_or(Future::DEAD, stopping)))
    }

    #[inline(always)]
    fn combine(&self, parent: (i64, Future), child: (i64, Future)) -> Result<Future, Halt> {
        Future::best_of::<G>(parent, child)
    }

    fn is_trapped(&self, game: &G, earlier: i64, now: i64) -> bool {
        // A cycle that keeps filling the shortlist will raise the bar.
        let is_filling = self.arrivals_at_check.replace(self.arrivals) < self.arrivals;
        self.bounds.is_trapped(game, (earlier, now), self.bar.max(NO_PLAY + i64::from(is_filling)))
    }
}
