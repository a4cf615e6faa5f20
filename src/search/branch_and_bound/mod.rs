//! Branch and bound for the best play of a puzzle. `Dfs` is one pass of it, and `IdaStar` several.

mod conclusion;
mod future;
mod memoized;
#[cfg(feature = "checkpoint")]
mod portable;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

pub(super) use conclusion::{conclude, grace, play_line};
pub(super) use future::Future;

use crate::game::{Puzzle, Score};
use crate::parallel::{Fork, Part};
use crate::run::gain::{self, NO_PLAY, UNBOUNDED};
use crate::run::{Halt, Memory, Pass, SearchFault};
use crate::walk::{BestLine, Visitor};

/// What to do about the game's bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bounds {
    Ignored,
    Optional,
    Required,
    /// For the bound of 0 that a puzzle from closures has of itself. It prunes little, and what it
    /// prunes the table cannot keep as exact. So it is dropped once it has caused this many more
    /// positions to be searched again, which keeps a memoized search linear in its positions.
    OnTrial(u16),
    /// After that trial. A bound that only starts at 0 still prunes.
    UnlessZero,
}

impl Bounds {
    /// What a search that starts at `game` does, if it is asked for this.
    #[inline]
    pub(super) fn for_game<G: Puzzle>(self, game: &G) -> Self {
        let is_idle =
            || game.heap_bytes_per_move(0).is_some() && game.bound() == Some(G::Score::ZERO);
        if self == Self::Optional && is_idle() { Self::OnTrial(4096) } else { self }
    }

    /// Hears whether a bound from the table `prunes`, and passes that on. If it does not, its
    /// position is searched again.
    #[inline(always)]
    pub(super) fn note_recall(&mut self, prunes: bool) -> bool {
        if let (Self::OnTrial(left), false) = (*self, prunes) {
            *self = left.checked_sub(1).map_or(Self::UnlessZero, Self::OnTrial);
        }
        prunes
    }

    #[inline(always)]
    pub(super) fn upper_bound<G: Puzzle>(self, game: &G, score_so_far: i64) -> Option<i64> {
        if self == Self::Ignored {
            return None;
        }
        gain::upper_bound(game, score_so_far)
            .filter(|&bound| bound != score_so_far || self != Self::UnlessZero)
    }

    /// The most that any play from the start can gain.
    #[inline]
    pub(super) fn ceiling<G: Puzzle>(self, game: &G) -> i64 {
        match self.upper_bound(game, gain::start::<G>()) {
            _ if gain::is_unscored::<G>() => gain::start::<G>(),
            bound => bound.unwrap_or(UNBOUNDED),
        }
    }

    /// Whether a line that meets a position again will go on for ever. One that loses score ends by
    /// itself once the bound can prune it at `bar`.
    pub(super) fn is_trapped<G: Puzzle>(
        self,
        game: &G,
        (earlier, now): (i64, i64),
        bar: i64,
    ) -> bool {
        let is_unbounded = self.upper_bound(game, now).is_none_or(|bound| bound == UNBOUNDED);
        now >= earlier || bar == NO_PLAY || is_unbounded
    }
}

/// All scores are [gains](gain).
pub(super) struct BranchAndBound<G: Puzzle> {
    /// The best gain that this worker knows a play to have.
    pub(super) best: i64,
    /// A position is pruned unless its upper bound is more than this.
    bar: i64,
    /// No play gains more than this, so one that gains as much ends the search.
    ceiling: i64,
    /// The best upper bound that this pass pruned.
    pub(super) frontier: i64,
    /// Which pass this is, if there are several.
    pub(super) pass: Option<Pass>,
    /// The gain at the root.
    start: i64,
    bounds: Bounds,
    pruned: u64,
    /// The best play that was walked to its end.
    play: BestLine<G::Move>,
    /// The way to a position whose table entry promises a better one. Walking on at each such
    /// promise would expand positions again, so only the last is followed, by [`conclude`].
    lead: BestLine<G::Move>,
    /// How many moves either line still lacks.
    unwritten: usize,
    /// Set while following that promise.
    following: bool,
    /// The best gain of any worker.
    shared: Option<Arc<AtomicI64>>,
    memory: Memory,
}

impl<G: Puzzle> Visitor<G> for BranchAndBound<G> {
    /// The score so far.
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
        if self.pruning_bound(game, score_so_far)?.is_some() {
            return Ok(false);
        }
        if let Some(end) = game.end_score() {
            let total = gain::add::<G>(score_so_far, end)?;
            if total > self.best {
                self.improve(total, depth)?;
                return Ok(self.pruning_bound(game, score_so_far)?.is_none());
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn leave(&mut self, mv: G::Move, depth: usize) {
        self.play.leave(mv, depth);
    }
}

impl<G: Puzzle> BranchAndBound<G> {
    #[inline]
    pub(super) fn new(bounds: Bounds, memory: &Memory) -> Self {
        Self {
            best: NO_PLAY,
            bar: NO_PLAY,
            ceiling: UNBOUNDED,
            frontier: NO_PLAY,
            pass: None,
            start: gain::start::<G>(),
            bounds,
            pruned: 0,
            play: BestLine::new(memory),
            lead: BestLine::new(memory),
            unwritten: 0,
            following: false,
            shared: None,
            memory: memory.clone(),
        }
    }

    /// Readies a pass that looks for plays above `bar`, knowing of none above `ceiling`.
    #[inline]
    pub(super) fn aim(&mut self, bar: i64, ceiling: i64) {
        self.bar = bar.max(self.best);
        self.ceiling = ceiling;
        self.frontier = NO_PLAY;
    }

    #[inline(always)]
    pub(super) fn upper_bound(&self, game: &G, score_so_far: i64) -> Option<i64> {
        self.bounds.upper_bound(game, score_so_far)
    }

    /// The position's upper bound, if that prunes it.
    #[inline(always)]
    fn pruning_bound(&mut self, game: &G, score_so_far: i64) -> Result<Option<i64>, Halt> {
        match self.upper_bound(game, score_so_far) {
            Some(bound) => Ok(self.prunes(bound).then_some(bound)),
            None if self.bounds == Bounds::Required => Err(Halt::Fault(SearchFault::MissingBound)),
            None => Ok(None),
        }
    }

    #[inline(always)]
    fn prunes(&mut self, upper_bound: i64) -> bool {
        if upper_bound > self.bar {
            return false;
        }
        self.frontier = self.frontier.max(upper_bound);
        self.pruned += 1;
        true
    }

    /// Hears of a better play, which ends `depth` moves from the start.
    #[cold]
    fn improve(&mut self, total: i64, depth: usize) -> Result<(), Halt> {
        self.play.begin(total, depth)?;
        self.raise_bar(total, depth)
    }

    fn raise_bar(&mut self, best: i64, depth: usize) -> Result<(), Halt> {
        self.unwritten = depth;
        (self.best, self.bar) = (best, self.bar.max(best));
        gain::against_ceiling(best, self.ceiling)
    }
}

impl<G: Puzzle> Fork for BranchAndBound<G> {
    fn fork(&mut self) -> Self {
        let shared = self.shared.get_or_insert_with(|| Arc::new(AtomicI64::new(NO_PLAY)));
        let shared = Some(Arc::clone(shared));
        Self {
            bar: self.bar,
            ceiling: self.ceiling,
            start: self.start,
            shared,
            ..Self::new(self.bounds, &self.memory)
        }
    }

    fn sync(&mut self) {
        if let Some(shared) = &self.shared {
            let theirs = shared.load(Relaxed);
            if self.best > theirs {
                shared.fetch_max(self.best, Relaxed);
            }
            self.bar = self.bar.max(theirs);
        }
    }

    fn join(&mut self, other: Self, _: Part) -> Result<(), Halt> {
        self.best = self.best.max(other.best);
        self.bar = self.bar.max(self.best);
        self.frontier = self.frontier.max(other.frontier);
        self.pruned += other.pruned;
        self.play.merge(other.play);
        self.lead.merge(other.lead);
        Ok(())
    }
}
