//! The plain loop for a puzzle from closures, which jumps from state to state and needs no undo.
//!
//! The list of steps already is a stack of all that is left to search, so this loop does not recurse.
//! It cannot hand its line to other workers, and serves only a walker that works alone.

use super::{PlainDfs, Visitor};
use crate::game::{ByValueWalk, Cutoff, Puzzle, StepList};
use crate::run::{Charge, ChargedVec, FREE_BYTES, Halt, Limit};

/// A visitor that can be given the scores of a move in place of the move.
pub(crate) trait ScoreVisitor<G: Puzzle>: Visitor<G> {
    /// The node after a move that scores `score`.
    fn after_score(&self, node: Self::Node, score: G::Score) -> Result<Self::Node, Halt>;

    /// Which moves from this node the visitor would prune.
    #[inline(always)]
    fn cutoff(&self, _node: Self::Node) -> Cutoff {
        Cutoff::NONE
    }

    /// Prunes the moves that `bound` covers, if it allows that, and then returns their upper bound.
    #[inline(always)]
    fn prune_by(&mut self, _node: Self::Node, _bound: G::Score) -> Option<i64> {
        None
    }
}

/// A position on the current line. Its steps start at index `first` of the list.
#[derive(Clone, Copy)]
struct Level<N> {
    node: N,
    first: usize,
    /// Index of the first untried step.
    next: usize,
}

/// The positions above the current one, the root first.
struct Ancestors<N> {
    /// It never shrinks, so that a push is mostly just a write.
    levels: ChargedVec<Level<N>>,
    depth: usize,
    /// Pays for the list of steps, whenever the line gets deeper than before.
    steps_charge: Charge,
}

impl<N: Copy> Ancestors<N> {
    #[inline(always)]
    fn push(&mut self, level: Level<N>, steps_bytes: impl FnOnce() -> usize) -> Result<(), Limit> {
        if let Some(slot) = self.levels.get_mut(self.depth) {
            *slot = level;
        } else {
            let bytes = steps_bytes().saturating_sub(FREE_BYTES);
            self.steps_charge.add(bytes.saturating_sub(self.steps_charge.bytes()))?;
            self.levels.push(level)?;
        }
        self.depth += 1;
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Level<N>> {
        let level = *self.levels.get(self.depth.wrapping_sub(1))?;
        self.depth -= 1;
        Some(level)
    }
}

/// Carries the outcome out of [`Puzzle::walk_by_value`].
struct WalkWith<'a, W> {
    walker: &'a mut W,
    outcome: Option<Result<(), Halt>>,
}

impl<G: Puzzle, V: ScoreVisitor<G>> ByValueWalk<G> for WalkWith<'_, PlainDfs<G, V>> {
    #[inline]
    fn run<L: StepList<G>>(&mut self, game: &mut G) {
        self.outcome = Some(self.walker.walk_steps::<L>(game));
    }
}

impl<G: Puzzle, V: ScoreVisitor<G>> PlainDfs<G, V> {
    /// Like [`walk`](Self::walk), but by value if the puzzle offers that.
    #[inline]
    pub(crate) fn walk_alone(&mut self, game: &mut G) -> Result<(), Halt> {
        let mut by_value = WalkWith { walker: self, outcome: None };
        game.walk_by_value(&mut by_value);
        by_value.outcome.unwrap_or_else(|| self.walk(game))
    }

    #[inline(never)]
    fn walk_steps<L: StepList<G>>(&mut self, game: &mut G) -> Result<(), Halt> {
        let (levels, steps_charge) = (ChargedVec::new(&self.memory), Charge::new(&self.memory));
        let mut ancestors = Ancestors { levels, depth: 0, steps_charge };
        let outcome = self.search_steps(game, &mut L::new(), &mut ancestors);
        // After a halt, the visitor must still hear of each move that leads to where it happened.
        while let Some(level) = ancestors.pop() {
            self.search.leave(L::move_at(level.next - 1 - level.first), ancestors.depth);
        }
        self.gauge.deepest = self.gauge.deepest.max(ancestors.levels.len().saturating_sub(1));
        outcome
    }

    #[inline(always)]
    fn search_steps<L: StepList<G>>(
        &mut self,
        game: &mut G,
        steps: &mut L,
        ancestors: &mut Ancestors<V::Node>,
    ) -> Result<(), Halt> {
        let mut here = Level { node: self.search.root(), first: 0, next: 0 };
        loop {
            // 1. Visit the game's state, and list its steps.
            if self.search.enter(game, here.node, ancestors.depth)?
                && let Some(bound) = steps.expand(game, self.search.cutoff(here.node))
            {
                self.search.prune_by(here.node, bound);
            }

            // 2. Go back up to the nearest position with a step that is neither tried nor pruned.
            while here.next >= steps.len()
                || (steps.bound_from(here.next))
                    .is_some_and(|bound| self.search.prune_by(here.node, bound).is_some())
            {
                steps.truncate(here.first);
                let Some(parent) = ancestors.pop() else { return Ok(()) };
                here = parent;
                self.search.leave(L::move_at(here.next - 1 - here.first), ancestors.depth);
            }

            // 3. Take that step.
            let node = self.search.after_score(here.node, steps.jump(here.next, game))?;
            self.limiter.tick()?;
            ancestors.push(Level { next: here.next + 1, ..here }, || steps.bytes(game))?;
            here = Level { node, first: steps.len(), next: steps.len() };
        }
    }
}
