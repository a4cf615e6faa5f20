//! The plain loop for a puzzle from closures, which jumps from state to state and needs no undo.
//!
//! It cannot pause, so it serves only a walker that works alone. When it has used its budget of call
//! stack, the ordinary [`plain`](super::plain) loop searches the subtrees below.

use std::mem::replace;

use super::gauge::DepthGauge;
use super::{Frame, PlainDfs, Visitor};
use crate::game::{ByValueWalk, NOTHING_TO_CUT, Puzzle, StepList};
use crate::run::{Charge, FREE_BYTES, Halt, Limit};

/// A visitor that can be given the scores of a move in place of the move.
pub(crate) trait ScoreVisitor<G: Puzzle>: Visitor<G> {
    /// The node after a move that scores `score`.
    fn after_score(&self, node: Self::Node, score: G::Score) -> Result<Self::Node, Halt>;

    /// Moves are pruned unless the rest of a play through them could gain more than this.
    #[inline(always)]
    fn slack(&self, _node: Self::Node) -> i128 {
        NOTHING_TO_CUT
    }

    /// Prunes the moves that `bound` covers, if it allows that, and then returns their upper bound.
    #[inline(always)]
    fn prune_by(&mut self, _node: Self::Node, _bound: G::Score) -> Option<i64> {
        None
    }
}

struct ChargedSteps<L> {
    list: L,
    charge: Charge,
}

/// Carries the outcome out of [`Puzzle::walk_by_value`].
struct WalkWith<'a, W> {
    walker: &'a mut W,
    outcome: Option<Result<(), Halt>>,
}

impl<G: Puzzle, V: ScoreVisitor<G>> ByValueWalk<G> for WalkWith<'_, PlainDfs<G, V>> {
    #[inline]
    fn run(&mut self, game: &mut G, list: impl StepList<G>) {
        let walker = &mut *self.walker;
        let steps = &mut ChargedSteps { list, charge: Charge::new(&walker.memory) };
        walker.gauge.begin(0);
        self.outcome = Some(walker.visit_state(game, steps, walker.search.root(), 0));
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

    /// Searches the game's state, which is `depth` moves from the start.
    #[inline(always)]
    fn visit_state<L: StepList<G>>(
        &mut self,
        game: &mut G,
        steps: &mut ChargedSteps<L>,
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        if !self.search.enter(game, node, depth)? {
            return Ok(());
        }
        let first = steps.list.len();
        if let Some(bound) = steps.list.expand(game, self.search.slack(node)) {
            self.search.prune_by(node, bound);
        }
        if steps.list.len() == first {
            Ok(())
        } else {
            self.descend(game, steps, first, node, depth)
        }
    }

    /// Searches the steps from index `first` to the end of the list.
    #[inline(never)]
    fn descend<L: StepList<G>>(
        &mut self,
        game: &mut G,
        steps: &mut ChargedSteps<L>,
        first: usize,
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        if self.gauge.is_due(depth) && !self.measure_steps(game, steps, depth)? {
            return self.try_steps::<L, false>(game, steps, first, node, depth);
        }
        self.try_steps::<L, true>(game, steps, first, node, depth)
    }

    /// The loop itself. `RECURSES` says whether the call stack has room for another level.
    #[inline(always)]
    fn try_steps<L: StepList<G>, const RECURSES: bool>(
        &mut self,
        game: &mut G,
        steps: &mut ChargedSteps<L>,
        first: usize,
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        for index in first..steps.list.len() {
            let (score, bound_from) = steps.list.scores(index);
            if bound_from.is_some_and(|bound| self.search.prune_by(node, bound).is_some()) {
                break;
            }
            let child = self.search.after_score(node, score)?;
            steps.list.jump(index, game);
            self.limiter.tick()?;
            let outcome = if RECURSES {
                self.visit_state(game, steps, child, depth + 1)
            } else {
                L::settle(game);
                self.walk_subtree(game, child, depth + 1)
            };
            self.search.leave(L::move_at(index - first), depth);
            outcome?;
        }
        steps.list.truncate(first);
        Ok(())
    }

    /// Charges the list, and says whether the call stack has room for another level.
    #[cold]
    #[inline(never)]
    fn measure_steps<L: StepList<G>>(
        &mut self,
        game: &G,
        steps: &mut ChargedSteps<L>,
        depth: usize,
    ) -> Result<bool, Limit> {
        let bytes = steps.list.bytes(game).saturating_sub(FREE_BYTES);
        steps.charge.add(bytes.saturating_sub(steps.charge.bytes()))?;
        Ok(self.gauge.measure(depth, &self.memory))
    }

    /// Runs the plain loop from the game's state, with a budget of call stack of its own.
    #[cold]
    #[inline(never)]
    fn walk_subtree(&mut self, game: &mut G, node: V::Node, depth: usize) -> Result<(), Halt> {
        let own_gauge = replace(&mut self.gauge, DepthGauge::new());
        self.root_depth = depth;
        let outcome = self.drive(game, &|walker, game| Frame::enter(walker, game, node), None);
        self.root_depth = 0;
        let deepest = replace(&mut self.gauge, own_gauge).deepest;
        self.gauge.deepest = self.gauge.deepest.max(deepest);
        outcome
    }
}
