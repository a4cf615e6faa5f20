//! The plain loop for a puzzle from closures, which jumps from state to state and needs no undo.
//!
//! The list of steps already is a stack of all that is left to search, so this loop does not
//! recurse. It cannot hand its line to other workers, and serves only a walker that works alone.

use super::{PlainDfs, ScoreVisitor};
use crate::game::{ByValueWalk, Puzzle, StepList};
use crate::run::{Charge, ChargedVec, FREE_BYTES, Halt};

/// A position on the current line. Its steps start at index `first` of the list.
#[derive(Clone, Copy)]
struct Level<N> {
    node: N,
    first: usize,
    /// Index of the first untried step. The step before it is the one that is being searched.
    next: usize,
}

impl<G: Puzzle, V: ScoreVisitor<G>> ByValueWalk<G> for PlainDfs<G, V> {
    type Output = Result<(), Halt>;

    #[inline]
    fn run<L: StepList<G>>(&mut self, game: &mut G) -> Result<(), Halt> {
        self.walk_steps::<L>(game)
    }
}

impl<G: Puzzle, V: ScoreVisitor<G>> PlainDfs<G, V> {
    /// Like [`walk`](Self::walk), but by value if the puzzle offers that.
    #[inline]
    pub(crate) fn walk_alone(&mut self, game: &mut G) -> Result<(), Halt> {
        game.walk_by_value(self).unwrap_or_else(|| self.walk(game))
    }

    #[inline(never)]
    fn walk_steps<L: StepList<G>>(&mut self, game: &mut G) -> Result<(), Halt> {
        let (mut steps, mut steps_charge) = (L::new(), Charge::new(&self.memory));
        // `levels[d]` is the position at depth `d` of the current line, for each `d` below `depth`.
        let mut levels = ChargedVec::<Level<V::Node>>::new(&self.memory);
        let (mut node, mut depth) = (self.search.root(), 0);
        let current_move = |level: &Level<V::Node>| L::move_at(level.next - 1 - level.first);

        let outcome = (|| loop {
            // 1. Visit the game's state, and list its steps.
            let first = steps.len();
            if self.search.enter(game, node, depth)?
                && let Some(bound) = steps.expand(game, self.search.cutoff(node))
            {
                self.search.prune_by(node, bound);
            }

            // 2. Find the next step: the first of those, or else the nearest untried one above.
            let mut index = first;
            if steps.len() > first && !self.prunes_step(&steps, first, node) {
                let level = Level { node, first, next: first + 1 };
                if let Some(slot) = levels.get_mut(depth) {
                    *slot = level;
                } else {
                    // The line is deeper than ever before, so the levels above are charged again.
                    let bytes =
                        first.saturating_mul(L::step_bytes(game)).saturating_sub(FREE_BYTES);
                    steps_charge.add(bytes.saturating_sub(steps_charge.bytes()))?;
                    levels.push(level)?;
                }
                depth += 1;
            } else {
                // The steps of each level end where those of the level below begin.
                let mut end = first;
                loop {
                    let Some(level) = levels.get_mut(depth.wrapping_sub(1)) else { return Ok(()) };
                    self.search.leave(current_move(level), depth - 1);
                    if level.next < end && !self.prunes_step(&steps, level.next, level.node) {
                        (index, node) = (level.next, level.node);
                        level.next += 1;
                        break;
                    }
                    (end, depth) = (level.first, depth - 1);
                }
                steps.truncate(end);
            }

            // 3. Take that step.
            node = self.search.after_score(node, steps.jump(index, game))?;
            self.limiter.tick()?;
        })();

        // After a halt, the visitor must still be told of each move on the line to it.
        for (depth, level) in levels[..depth].iter().enumerate().rev() {
            self.search.leave(current_move(level), depth);
        }
        self.gauge.deepest = self.gauge.deepest.max(levels.len().saturating_sub(1));
        outcome
    }

    /// Whether the step at `index` is pruned, and with it all later steps from the same position.
    #[inline(always)]
    fn prunes_step(&mut self, steps: &impl StepList<G>, index: usize, node: V::Node) -> bool {
        steps.bound_from(index).is_some_and(|bound| self.search.prune_by(node, bound).is_some())
    }
}
