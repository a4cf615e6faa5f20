//! One pass of a beam, over a tree of the surviving lines.

use std::cmp::Reverse;
use std::mem::swap;

use crate::game::Puzzle;
use crate::run::gain::{self, NO_PLAY, UNBOUNDED};
use crate::run::{ChargedVec, Halt, Limit, Limiter, MOST_ITEMS, Memory, Stats};
use crate::search::branch_and_bound::Bounds;
use crate::table::{Admission, DuplicateDetector, Label};
use crate::walk::{BestLine, UndoStack};

/// A move in the tree of the surviving lines. The tree is a list of its edges in preorder.
#[derive(Clone, Copy)]
struct Edge<M> {
    mv: M,
    /// The number of moves before this move.
    depth: u32,
}

/// A line that is one move longer than a leaf, and competes for a place in the next level.
struct Successor<M> {
    mv: M,
    /// The index of the leaf's edge in the tree.
    leaf: u32,
    /// The most that a play can gain through this line, or `NO_PLAY` once the line is superseded.
    bound: i64,
    /// The gain plus the estimate. The beam keeps the highest ranks.
    rank: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PassOutcome {
    /// The pass cut no line that could beat the incumbent.
    Proven,
    /// The pass cut such a line, and ended before its depth limit.
    CutByWidth,
    /// The pass cut such a line, and ended at its depth limit.
    CutByDepth,
    /// The pass reached its work limit.
    OutOfWork,
}

pub(super) struct BeamTree<G: Puzzle, D> {
    /// The best play so far.
    pub(super) incumbent: BestLine<G::Move>,
    /// Each frame holds the gain after its move. The moves that all lines share stay applied.
    stack: UndoStack<G, i64>,
    tree: ChargedVec<Edge<G::Move>>,
    next_tree: ChargedVec<Edge<G::Move>>,
    /// While the tree is rebuilt, the edges above the current leaf that are not yet in `next_tree`.
    pending: ChargedVec<Edge<G::Move>>,
    successors: ChargedVec<Successor<G::Move>>,
    ranks: ChargedVec<Reverse<i64>>,
    /// The lines of this pass. The start has number 0, and a successor has its index plus
    /// `first_line`.
    closed: D,
    first_line: u32,
    /// The most that any play can gain.
    root_bound: i64,
    /// The same, as far as the finished passes have lowered it.
    pub(super) ceiling: i64,
    /// Whether the search has met a bound that could be wrong. If not, its line needs no replay.
    pub(super) has_met_bound: bool,
    pruned: u64,
    deepest: usize,
    /// The moves applied to walk the tree, which are not counted as nodes.
    walked: u64,
    pub(super) limiter: Limiter,
}

impl<G: Puzzle, D: DuplicateDetector<G>> BeamTree<G, D> {
    pub(super) fn new(closed: D, memory: &Memory, limiter: Limiter) -> Self {
        Self {
            incumbent: BestLine::new(memory),
            stack: UndoStack::new(memory),
            tree: ChargedVec::new(memory),
            next_tree: ChargedVec::new(memory),
            pending: ChargedVec::new(memory),
            successors: ChargedVec::new(memory),
            ranks: ChargedVec::new(memory),
            closed,
            first_line: 1,
            root_bound: UNBOUNDED,
            ceiling: UNBOUNDED,
            has_met_bound: false,
            pruned: 0,
            deepest: 0,
            walked: 0,
            limiter,
        }
    }

    pub(super) fn stats(&self) -> Stats {
        let (depth, bytes) = (self.deepest, self.tree.memory().peak());
        let mut stats = Stats { depth, bytes, pruned: self.pruned, ..self.limiter.stats() };
        self.closed.count_into(&mut stats);
        stats
    }

    /// The moves applied so far.
    pub(super) fn work(&self) -> u64 {
        self.walked + self.limiter.nodes()
    }

    pub(super) fn free_stack(&mut self) {
        self.stack = UndoStack::new(self.tree.memory());
    }

    /// Searches level by level, and keeps `width` lines in each. It stops at `depth_limit`, or when
    /// the [`work`](Self::work) of the whole search reaches `work_limit`. It restores the game.
    pub(super) fn pass(
        &mut self,
        game: &mut G,
        width: usize,
        depth_limit: usize,
        work_limit: u64,
    ) -> Result<PassOutcome, Halt> {
        let pass = self.search_levels(game, width, depth_limit, work_limit);
        self.unwind(game, 0);
        pass
    }

    fn search_levels(
        &mut self,
        game: &mut G,
        width: usize,
        depth_limit: usize,
        work_limit: u64,
    ) -> Result<PassOutcome, Halt> {
        let start = gain::start::<G>();
        self.root_bound = Bounds::Optional.ceiling(game);
        self.ceiling = self.ceiling.min(self.root_bound);
        self.tree.clear();
        self.successors.clear();
        self.closed.clear();
        self.first_line = 0;
        self.admit(game, start)?;
        self.first_line = 1;
        self.offer_play(game, start, 0)?;
        self.expand(game, 0, start)?;

        // The pass is a proof if the incumbent reaches `best_cut`, the best bound of any cut line.
        let (mut best_cut, mut level) = (NO_PLAY, 1);
        while self.work() < work_limit {
            self.advance_line_numbers();
            best_cut = best_cut.max(self.select(if level < depth_limit { width } else { 0 })?);
            if self.successors.is_empty() {
                self.ceiling = self.ceiling.min(best_cut.max(self.incumbent.gain));
                return Ok(match (best_cut > self.incumbent.gain, level == depth_limit) {
                    (false, _) => PassOutcome::Proven,
                    (true, true) => PassOutcome::CutByDepth,
                    (true, false) => PassOutcome::CutByWidth,
                });
            }
            let shared = self.rebuild_tree(level)?;
            self.expand_leaves(game, level, shared)?;
            level += 1;
        }
        Ok(PassOutcome::OutOfWork)
    }

    fn unwind(&mut self, game: &mut G, len: usize) {
        while self.stack.len() > len
            && let Some((mv, _)) = self.stack.take_back(game)
        {
            self.incumbent.leave(mv, self.stack.len());
        }
    }

    /// Makes the line numbers of the next level follow the line numbers of this level.
    fn advance_line_numbers(&mut self) {
        self.first_line += self.successors.len() as u32;
        if self.first_line as usize > MOST_ITEMS || self.closed.is_too_large() {
            self.closed.clear();
            self.first_line = 1;
        }
    }

    /// Walks the tree and expands its leaves, which lie `level` moves deep. All lines share the
    /// first `shared` edges, so those moves stay applied and are removed from the tree.
    fn expand_leaves(&mut self, game: &mut G, level: usize, shared: usize) -> Result<(), Halt> {
        self.successors.clear();
        for index in 0..self.tree.len() {
            let Edge { mv, depth } = self.tree[index];
            self.unwind(game, depth as usize);
            let before = self.stack.frames().last().map_or(gain::start::<G>(), |&(_, gain)| gain);
            let gain = gain::add::<G>(before, game.move_score(mv))?;
            if self.stack.owes_heap(game) {
                self.stack.charge_heap(game, (0, D::heap_of_key(game, self.tree.memory())))?;
            }
            self.stack.play(game, mv, gain)?;
            if depth as usize + 1 == level {
                self.expand(game, (index - shared) as u32, gain)?;
            }
            self.limiter.watch(index)?;
        }
        self.walked += self.tree.len() as u64;
        self.tree.drain(..shared);
        Ok(())
    }

    fn expand(&mut self, game: &mut G, leaf: u32, gain: i64) -> Result<(), Halt> {
        self.deepest = self.deepest.max(self.stack.len());
        for mv in game.moves() {
            self.limiter.tick()?;
            let gain = gain::add::<G>(gain, game.move_score(mv))?;
            let undo = game.apply(mv);
            let outcome = self.generate(game, mv, leaf, gain);
            game.undo(mv, undo);
            self.incumbent.leave(mv, self.stack.len());
            outcome?;
        }
        Ok(())
    }

    #[inline]
    fn generate(&mut self, game: &G, mv: G::Move, leaf: u32, gain: i64) -> Result<(), Halt> {
        let bound = gain::upper_bound(game, gain).unwrap_or(UNBOUNDED);
        self.has_met_bound |= bound != UNBOUNDED && gain::is_fallible::<G>(gain, bound);
        if bound <= self.incumbent.gain {
            self.pruned += 1;
        } else if self.admit(game, gain)? {
            self.offer_play(game, gain, self.stack.len() + 1)?;
            let rank = gain::add_loosely::<G>(gain, game.estimate());
            self.successors.push(Successor { mv, leaf, bound, rank })?;
        }
        Ok(())
    }

    /// Whether the line that ends at `game` is no duplicate of a line of this pass. If so, it
    /// supersedes the successors that it makes needless.
    #[inline]
    fn admit(&mut self, game: &G, gain: i64) -> Result<bool, Limit> {
        let label = Label { gain, line: self.first_line + self.successors.len() as u32 };
        let admission = self.closed.admit(game, label, &mut self.limiter, |earlier| {
            if let Some(index) = earlier.checked_sub(self.first_line) {
                self.successors[index as usize].bound = NO_PLAY;
            }
        })?;
        Ok(matches!(admission, Admission::Admitted(_)))
    }

    /// Makes the play that stops at `game` the incumbent, if there is one and it is better.
    #[inline]
    fn offer_play(&mut self, game: &G, gain: i64, depth: usize) -> Result<(), Halt> {
        let Some(end) = game.end_score() else { return Ok(()) };
        let total = gain::add::<G>(gain, end)?;
        if total > self.incumbent.gain {
            self.incumbent.begin(total, depth)?;
        }
        gain::against_ceiling(total, self.root_bound)
    }

    /// Keeps the `width` best successors, in their order, and returns the best bound of those cut.
    fn select(&mut self, width: usize) -> Result<i64, Halt> {
        self.successors.retain(|successor| successor.bound > self.incumbent.gain);
        let mut best_cut = NO_PLAY;
        if self.successors.len() > width {
            self.ranks.clear();
            for (index, successor) in self.successors.iter().enumerate() {
                self.limiter.watch(index)?;
                self.ranks.push(Reverse(successor.rank))?;
            }
            let (kept, &mut Reverse(cutoff), _) = self.ranks.select_nth_unstable(width);
            let mut ties = kept.iter().filter(|rank| rank.0 == cutoff).count();
            self.successors.retain(|successor| {
                let tied = successor.rank == cutoff && ties > 0;
                ties -= usize::from(tied);
                let keep = tied || successor.rank > cutoff;
                if !keep {
                    best_cut = best_cut.max(successor.bound);
                }
                keep
            });
        }
        Ok(best_cut)
    }

    /// Rebuilds the tree from the lines that lead to successors, which become its leaves at depth
    /// `level`. Returns how many of its first edges all lines share.
    fn rebuild_tree(&mut self, level: usize) -> Result<usize, Halt> {
        let mut waiting = self.successors.iter().peekable();
        self.next_tree.clear();
        self.pending.clear();
        // Before the first level the tree is empty, and the start is its one leaf.
        for index in 0..self.tree.len().max(1) {
            if let Some(&edge) = self.tree.get(index) {
                while self.pending.pop_if(|above| above.depth >= edge.depth).is_some() {}
                self.pending.push(edge)?;
            }
            while let Some(successor) =
                waiting.next_if(|successor| successor.leaf as usize == index)
            {
                let leaf = Edge { mv: successor.mv, depth: level as u32 - 1 };
                for edge in self.pending.drain(..).chain([leaf]) {
                    self.next_tree.push(edge)?;
                }
            }
            self.limiter.watch(index)?;
        }
        swap(&mut self.tree, &mut self.next_tree);

        let forks = self.tree.windows(2).filter(|pair| pair[1].depth <= pair[0].depth);
        let first_fork = forks.map(|pair| pair[1].depth).min().unwrap_or(level as u32 - 1);
        Ok((first_fork - self.tree[0].depth) as usize)
    }
}
