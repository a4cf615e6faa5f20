//! One pass of a beam, over a tree of the surviving lines.

use std::cmp::Reverse;
use std::mem::{swap, take};

use crate::game::Puzzle;
use crate::run::gain::{self, NO_PLAY, UNBOUNDED};
use crate::run::{Halt, Limit, Limiter, MOST_ITEMS, Memory, Stats};
use crate::search::branch_and_bound::Bounds;
use crate::table::{Admission, Arrivals};
use crate::walk::{BestLine, UndoStack};

/// A move of the tree, which is a list of them in depth-first order.
#[derive(Clone, Copy)]
struct Edge<M> {
    mv: M,
    /// The moves before this one.
    depth: u32,
}

/// A line one move longer than a leaf.
struct Candidate<M> {
    mv: M,
    /// The index of the leaf's edge in the tree.
    leaf: u32,
    /// `NO_PLAY` once it is out of the running.
    bound: i64,
    rank: i64,
}

/// What came of a pass.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// It cut no line that could beat the best.
    Proves,
    Cuts,
    /// It cut lines at its reach.
    FallsShort,
    /// It used up its work.
    IsPutOff,
}

pub(super) struct BeamTree<'t, G: Puzzle, A> {
    pub(super) best: BestLine<G::Move>,
    /// Each frame holds the gain after its move. The moves that all lines share stay applied.
    stack: UndoStack<G, i64>,
    tree: Vec<Edge<G::Move>>,
    next_tree: Vec<Edge<G::Move>>,
    /// The edges down to the current one that are not yet in `next_tree`.
    pending: Vec<Edge<G::Move>>,
    candidates: Vec<Candidate<G::Move>>,
    ranks: Vec<Reverse<i64>>,
    /// The lines of this pass. A candidate's tag is its index plus `first_tag`, and the start's is
    /// 0.
    arrivals: A,
    first_tag: u32,
    ceiling: i64,
    pruned: u64,
    deepest: usize,
    /// The moves applied to walk the tree, which are not nodes.
    walked: u64,
    limiter: Limiter,
    memory: &'t Memory,
}

impl<'t, G: Puzzle, A: Arrivals<G>> BeamTree<'t, G, A> {
    pub(super) fn new(arrivals: A, memory: &'t Memory, limiter: Limiter) -> Self {
        Self {
            best: BestLine::new(memory),
            stack: UndoStack::new(memory),
            tree: Vec::new(),
            next_tree: Vec::new(),
            pending: Vec::new(),
            candidates: Vec::new(),
            ranks: Vec::new(),
            arrivals,
            first_tag: 1,
            ceiling: UNBOUNDED,
            pruned: 0,
            deepest: 0,
            walked: 0,
            limiter,
            memory,
        }
    }

    pub(super) fn stats(&self) -> Stats {
        let mut stats = Stats {
            depth: self.deepest,
            bytes: self.memory.peak(),
            pruned: self.pruned,
            ..self.limiter.stats()
        };
        self.arrivals.count_into(&mut stats);
        stats
    }

    /// The moves applied so far.
    pub(super) fn work(&self) -> u64 {
        self.walked + self.limiter.nodes()
    }

    pub(super) fn free_stack(&mut self) {
        self.stack = UndoStack::new(self.memory);
    }

    /// Goes down at most `reach` levels, keeping `width` lines, while the work is less than
    /// `until`. It restores the game.
    pub(super) fn pass(
        &mut self,
        game: &mut G,
        width: usize,
        reach: usize,
        until: u64,
    ) -> Result<Ending, Halt> {
        let pass = self.descend(game, width, reach, until);
        self.unwind(game, 0);
        pass
    }

    fn descend(
        &mut self,
        game: &mut G,
        width: usize,
        reach: usize,
        until: u64,
    ) -> Result<Ending, Halt> {
        let start = gain::start::<G>();
        self.ceiling = Bounds::Optional.ceiling(game);
        self.tree.clear();
        self.candidates.clear();
        self.arrivals.clear();
        self.first_tag = 0;
        self.is_best_way_in(game, start)?;
        self.first_tag = 1;
        self.note_end(game, start, 0)?;
        self.expand(game, 0, start)?;

        let (mut best_cut, mut level) = (NO_PLAY, 1);
        while self.work() < until {
            self.pass_tags_on();
            best_cut = best_cut.max(self.select(if level < reach { width } else { 0 })?);
            if self.candidates.is_empty() {
                let cuts = if level == reach { Ending::FallsShort } else { Ending::Cuts };
                return Ok(if best_cut <= self.best.gain { Ending::Proves } else { cuts });
            }
            let trunk = self.regrow(level)?;
            self.expand_leaves(game, level, trunk)?;
            level += 1;
        }
        Ok(Ending::IsPutOff)
    }

    fn unwind(&mut self, game: &mut G, len: usize) {
        while self.stack.len() > len
            && let Some((mv, _)) = self.stack.take_back(game)
        {
            self.best.leave(mv, self.stack.len());
        }
    }

    /// Makes the tags of the next level follow those of this one.
    fn pass_tags_on(&mut self) {
        self.first_tag += self.candidates.len() as u32;
        if self.first_tag as usize > MOST_ITEMS || self.arrivals.is_crowding() {
            self.arrivals.clear();
            self.first_tag = 1;
        }
    }

    /// Walks the tree, whose leaves lie `level` moves deep. The `trunk`, its first edges that all
    /// lines share, then stays applied and leaves the tree.
    fn expand_leaves(&mut self, game: &mut G, level: usize, trunk: usize) -> Result<(), Halt> {
        self.candidates.clear();
        for index in 0..self.tree.len() {
            let Edge { mv, depth } = self.tree[index];
            self.unwind(game, depth as usize);
            let before = self.stack.frames().last().map_or(gain::start::<G>(), |&(_, gain)| gain);
            let gain = gain::add::<G>(before, game.move_score(mv))?;
            if self.stack.owes_heap(game) {
                self.stack.charge_heap(game, (0, A::heap_of_key(game, self.memory)))?;
            }
            self.stack.play(game, mv, gain)?;
            if depth as usize + 1 == level {
                self.expand(game, (index - trunk) as u32, gain)?;
            }
            self.limiter.watch(index)?;
        }
        self.walked += self.tree.len() as u64;
        self.tree.drain(..trunk);
        Ok(())
    }

    fn expand(&mut self, game: &mut G, leaf: u32, gain: i64) -> Result<(), Halt> {
        self.deepest = self.deepest.max(self.stack.len());
        for mv in game.moves() {
            self.limiter.tick()?;
            let gain = gain::add::<G>(gain, game.move_score(mv))?;
            let undo = game.apply(mv);
            let outcome = self.consider(game, mv, leaf, gain);
            game.undo(mv, undo);
            self.best.leave(mv, self.stack.len());
            outcome?;
        }
        Ok(())
    }

    #[inline]
    fn consider(&mut self, game: &G, mv: G::Move, leaf: u32, gain: i64) -> Result<(), Halt> {
        let bound = gain::upper_bound(game, gain).unwrap_or(UNBOUNDED);
        if bound <= self.best.gain {
            self.pruned += 1;
        } else if self.is_best_way_in(game, gain)? {
            self.note_end(game, gain, self.stack.len() + 1)?;
            let rank = gain::add_loosely::<G>(gain, game.estimate());
            self.memory.push(&mut self.candidates, Candidate { mv, leaf, bound, rank })?;
        }
        Ok(())
    }

    /// Whether no line of this pass does as well. It then takes the place of the candidates that it
    /// makes needless.
    #[inline]
    fn is_best_way_in(&mut self, game: &G, gain: i64) -> Result<bool, Limit> {
        let tag = self.first_tag + self.candidates.len() as u32;
        let admission = self.arrivals.admit(game, (gain, tag), &mut self.limiter, |earlier| {
            if let Some(index) = earlier.checked_sub(self.first_tag) {
                self.candidates[index as usize].bound = NO_PLAY;
            }
        })?;
        Ok(matches!(admission, Admission::Admitted(_)))
    }

    #[inline]
    fn note_end(&mut self, game: &G, gain: i64, depth: usize) -> Result<(), Halt> {
        let Some(end) = game.end_score() else { return Ok(()) };
        let total = gain::add::<G>(gain, end)?;
        if total > self.best.gain {
            self.best.begin(total, depth)?;
        }
        gain::against_ceiling(total, self.ceiling)
    }

    /// Keeps the `width` best candidates, in their order, and returns the best bound of those cut.
    fn select(&mut self, width: usize) -> Result<i64, Halt> {
        self.candidates.retain(|candidate| candidate.bound > self.best.gain);
        let mut best_cut = NO_PLAY;
        if self.candidates.len() > width {
            self.ranks.clear();
            for (index, candidate) in self.candidates.iter().enumerate() {
                self.limiter.watch(index)?;
                self.memory.push(&mut self.ranks, Reverse(candidate.rank))?;
            }
            let (kept, &mut Reverse(edge), _) = self.ranks.select_nth_unstable(width);
            let mut ties = kept.iter().filter(|rank| rank.0 == edge).count();
            self.candidates.retain(|candidate| {
                let tied = candidate.rank == edge && ties > 0;
                ties -= usize::from(tied);
                let keep = tied || candidate.rank > edge;
                if !keep {
                    best_cut = best_cut.max(candidate.bound);
                }
                keep
            });
        }
        Ok(best_cut)
    }

    /// Rebuilds the tree from the lines that lead to candidates, which become its leaves at depth
    /// `level`. Returns how many of its first edges all lines share.
    fn regrow(&mut self, level: usize) -> Result<usize, Halt> {
        let (tree, candidates) = (take(&mut self.tree), take(&mut self.candidates));
        let mut waiting = candidates.iter().peekable();
        self.next_tree.clear();
        self.pending.clear();
        // Before the first level the tree is empty, and the start is its one leaf.
        for index in 0..tree.len().max(1) {
            if let Some(&edge) = tree.get(index) {
                while self.pending.pop_if(|above| above.depth >= edge.depth).is_some() {}
                self.memory.push(&mut self.pending, edge)?;
            }
            while let Some(candidate) =
                waiting.next_if(|candidate| candidate.leaf as usize == index)
            {
                let leaf = Edge { mv: candidate.mv, depth: level as u32 - 1 };
                for edge in self.pending.drain(..).chain([leaf]) {
                    self.memory.push(&mut self.next_tree, edge)?;
                }
            }
            self.limiter.watch(index)?;
        }
        (self.tree, self.candidates) = (tree, candidates);
        swap(&mut self.tree, &mut self.next_tree);

        let forks = self.tree.windows(2).filter(|pair| pair[1].depth <= pair[0].depth);
        let first_fork = forks.map(|pair| pair[1].depth).min().unwrap_or(level as u32 - 1);
        Ok((first_fork - self.tree[0].depth) as usize)
    }
}
