//! Branch and bound for the best play of a puzzle. `Dfs` is one pass of it, and `IdaStar` several.

mod run;

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::gain::{self, NO_PLAY, UNBOUNDED};
use super::halt::Halt;
use super::mode::{Kept, Memo};
use super::stack::{Line, Path};
use super::walk::Visitor;
use crate::game::Puzzle;

/// What to do about the game's bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bounds {
    Ignored,
    Optional,
    Required,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<B> {
    gain: i64,
    below: B,
}

/// What the subtree of a position has come to, in gains from the start of the play.
#[derive(Clone, Copy)]
pub(crate) struct Below {
    /// The best real play.
    found: i64,
    /// The best hope among what was pruned.
    pruned: i64,
}

impl<B: Kept<Below>> Node<B> {
    #[inline(always)]
    fn new(gain: i64) -> Self {
        Self { gain, below: B::keep(Below { found: NO_PLAY, pruned: NO_PLAY }) }
    }

    #[inline(always)]
    fn note(&mut self, found: i64, pruned: i64) {
        if let Some(old) = self.below.get() {
            self.below =
                B::keep(Below { found: old.found.max(found), pruned: old.pruned.max(pruned) });
        }
    }
}

/// The most that the rest of a play can gain, doubled, plus one if some play gains just that.
#[derive(Clone, Copy)]
pub(crate) struct Entry(i64);

impl Entry {
    /// Marks a position from which no play ends.
    const DEAD: i64 = i64::MIN / 2;

    #[inline(always)]
    fn is_exact(self) -> bool {
        self.0 & 1 == 1
    }

    /// The gain of the whole play, for a position reached with `gain`.
    #[inline(always)]
    fn total(self, gain: i64) -> Result<i64, Halt> {
        match self.0 >> 1 {
            Self::DEAD => Ok(NO_PLAY),
            future if self.is_exact() => gain::exact(i128::from(gain) + i128::from(future)),
            future => Ok(gain.saturating_add(future).max(NO_PLAY + 1)),
        }
    }
}

pub(crate) struct Best<G: Puzzle, M> {
    /// A position is pruned unless it can hope for more than this.
    bar: i64,
    /// No play gains more than this, so one that gains as much ends the search.
    ceiling: i64,
    /// The best hope that this pass pruned.
    pub(crate) frontier: i64,
    /// The gain at the root.
    start: i64,
    bounds: Bounds,
    pruned: u64,
    /// The best play that was walked to its end.
    whole: Line<G::Move>,
    /// The way to a position whose entry promises a better one. Walking on at each such promise
    /// would expand positions again, so only the last is followed, by `conclude`.
    lead: Line<G::Move>,
    /// Set while following that promise.
    following: bool,
    /// The best gain of any worker.
    shared: Option<Arc<AtomicI64>>,
    game: PhantomData<fn(G, M)>,
}

impl<G: Puzzle, M: Memo<G>> Best<G, M> {
    #[inline]
    fn new(bounds: Bounds) -> Self {
        Self {
            bar: NO_PLAY,
            ceiling: UNBOUNDED,
            frontier: NO_PLAY,
            start: gain::start::<G>(),
            bounds,
            pruned: 0,
            whole: Line::new(0),
            lead: Line::new(1),
            following: false,
            shared: None,
            game: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn gain(&self) -> i64 {
        self.whole.gain.max(self.lead.gain)
    }

    /// Readies a pass that looks for plays above `bar`, knowing of none above `ceiling`.
    #[inline]
    pub(crate) fn aim(&mut self, bar: i64, ceiling: i64) {
        self.bar = bar.max(self.gain());
        self.ceiling = ceiling;
        self.frontier = NO_PLAY;
    }

    #[inline(always)]
    pub(crate) fn hope(&self, game: &G, gain: i64) -> Result<i64, Halt> {
        if self.bounds == Bounds::Ignored {
            return Ok(UNBOUNDED);
        }
        match gain::hope(game, gain) {
            Some(hope) => Ok(hope),
            None if self.bounds == Bounds::Required => Err(Halt::MissingBound),
            None => Ok(UNBOUNDED),
        }
    }

    /// Says whether a position with this hope is worth searching, and prunes it if not.
    #[inline(always)]
    fn clears_bar(&mut self, node: &mut Node<M::Kept<Below>>, hope: i64) -> bool {
        if hope > self.bar {
            return true;
        }
        node.note(NO_PLAY, hope);
        self.frontier = self.frontier.max(hope);
        self.pruned += 1;
        false
    }

    #[inline(always)]
    fn raise_bar(&mut self, gain: i64) -> Result<(), Halt> {
        self.bar = self.bar.max(gain);
        gain::against_ceiling(gain, self.ceiling)
    }
}

impl<G: Puzzle, M: Memo<G>> Visitor<G> for Best<G, M> {
    type Node = Node<M::Kept<Below>>;
    type Step = G::Score;
    type Entry = Entry;

    #[inline]
    fn root(&mut self, _: &G) -> Self::Node {
        Node::new(self.start)
    }

    #[inline(always)]
    fn step(game: &G, mv: G::Move) -> G::Score {
        game.move_score(mv)
    }

    #[inline(always)]
    fn arrive(
        &mut self,
        game: &G,
        parent: &Self::Node,
        step: G::Score,
        node: &mut Self::Node,
    ) -> Result<bool, Halt> {
        let gain = gain::add::<G>(parent.gain, step)?;
        *node = Node::new(gain);
        Ok(self.clears_bar(node, self.hope(game, gain)?))
    }

    #[inline(always)]
    fn open<D>(
        &mut self,
        game: &G,
        node: &mut Self::Node,
        entry: Option<Entry>,
        path: Path<G, D>,
    ) -> Result<bool, Halt> {
        if let Some(entry) = entry {
            let total = entry.total(node.gain)?;
            if entry.is_exact() && !(self.following && total > self.bar) {
                node.note(total, NO_PLAY);
                if total > self.gain() && !self.following {
                    self.lead.record(total, path);
                    self.raise_bar(total)?;
                }
                return Ok(false);
            }
            if !self.clears_bar(node, total) {
                return Ok(false);
            }
        }
        if let Some(end) = game.end_score() {
            let total = gain::add::<G>(node.gain, end)?;
            node.note(total, NO_PLAY);
            if total > self.gain() {
                self.whole.record(total, path);
                self.raise_bar(total)?;
                return Ok(self.clears_bar(node, self.hope(game, node.gain)?));
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn entry(&self, node: &Self::Node) -> Option<Entry> {
        let Below { found, pruned } = node.below.get()?;
        // A pruned subtree gives only a bound: storing it as exact would hide a better play.
        let exact = found >= pruned;
        let future = match found.max(pruned) {
            NO_PLAY => Entry::DEAD,
            total => match total.saturating_sub(node.gain) {
                future if future > Entry::DEAD => future,
                _ if exact => return None,
                _ => Entry::DEAD + 1,
            },
        };
        Some(Entry(future.checked_mul(2)? | i64::from(exact)))
    }

    #[inline(always)]
    fn fold(
        &mut self,
        child: &Self::Node,
        _: G::Move,
        parent: &mut Self::Node,
    ) -> Result<(), Halt> {
        if let Some(Below { found, pruned }) = child.below.get() {
            parent.note(found, pruned);
        }
        Ok(())
    }

    #[inline(always)]
    fn standing(node: &Self::Node) -> i64 {
        node.gain
    }

    /// A cycle that loses score ends by itself once the bound can prune it.
    fn is_trapped(&self, game: &G, earlier: i64, now: i64) -> bool {
        now >= earlier || self.bar == NO_PLAY || self.hope(game, now) == Ok(UNBOUNDED)
    }

    fn fork(&mut self) -> Self {
        let shared =
            Arc::clone(self.shared.get_or_insert_with(|| Arc::new(AtomicI64::new(NO_PLAY))));
        Self {
            bar: self.bar,
            ceiling: self.ceiling,
            shared: Some(shared),
            ..Self::new(self.bounds)
        }
    }

    fn sync(&mut self) {
        if let Some(shared) = &self.shared {
            let theirs = shared.load(Relaxed);
            if self.gain() > theirs {
                shared.fetch_max(self.gain(), Relaxed);
            }
            self.bar = self.bar.max(theirs);
        }
    }

    fn join(&mut self, other: Self, _: bool) -> Result<(), Halt> {
        self.frontier = self.frontier.max(other.frontier);
        self.pruned += other.pruned;
        if other.whole.gain > self.whole.gain {
            self.whole = other.whole;
        }
        if other.lead.gain > self.lead.gain {
            self.lead = other.lead;
        }
        Ok(())
    }
}
