//! The successors of a position, for a search that needs no moves: by `apply` and `undo`, or from
//! the list of a puzzle from closures.

use crate::game::{ByValueWalk, Cutoff, Keyed, Puzzle, StepList, Widen, snapshot};
use crate::run::{Halt, Limiter, Memory, SearchFault};
use crate::search::copies::working_copy;

pub(super) trait Successors<G: Puzzle> {
    /// Calls `visit` in each successor, with the score of the move to it, and counts it as a node.
    /// It may leave the game in any position.
    fn for_each(
        &mut self,
        game: &mut G,
        limiter: &mut Limiter,
        visit: impl FnMut(&G, G::Score, &mut Limiter) -> Result<(), Halt>,
    ) -> Result<(), Halt>;
}

/// A search of all the positions that can be reached from `game`, which is a [`working_copy`].
pub(super) trait Traversal<G: Puzzle> {
    fn run(
        &mut self,
        game: &mut G,
        needs_copies: bool,
        successors: impl Successors<G>,
        limiter: &mut Limiter,
    ) -> Result<(), Halt>;
}

/// Runs `traversal` from `start`, with the fastest [`Successors`] that the puzzle has.
pub(super) fn traverse<G: Puzzle + Keyed + Clone>(
    traversal: &mut impl Traversal<G>,
    start: &G,
    limiter: &mut Limiter,
) -> Result<(), Halt> {
    let (mut game, needs_copies) = working_copy(start);
    game.walk_by_value(&mut Walk { traversal, needs_copies, limiter })
        .unwrap_or_else(|| traversal.run(&mut game, needs_copies, InPlace, limiter))
}

/// A score as a cost. It fails if the score is negative.
#[inline(always)]
pub(super) fn cost_of<G: Puzzle>(score: G::Score) -> Result<u64, Halt> {
    u64::try_from(score.to_wide()).or(Err(SearchFault::NegativeCost.into()))
}

pub(super) fn heap_of_key<G: Keyed>(game: &G, memory: &Memory) -> usize {
    memory.heap_of_key(&game.key())
}

/// Carries a traversal into [`Puzzle::walk_by_value`].
struct Walk<'a, T> {
    traversal: &'a mut T,
    needs_copies: bool,
    limiter: &'a mut Limiter,
}

impl<G: Puzzle, T: Traversal<G>> ByValueWalk<G> for Walk<'_, T> {
    type Output = Result<(), Halt>;

    const RESTORES_START: bool = false;

    #[inline(always)]
    fn run<L: StepList<G>>(&mut self, game: &mut G) -> Result<(), Halt> {
        self.traversal.run(game, self.needs_copies, ByValue(L::new()), self.limiter)
    }
}

struct InPlace;

impl<G: Puzzle> Successors<G> for InPlace {
    #[inline(always)]
    fn for_each(
        &mut self,
        game: &mut G,
        limiter: &mut Limiter,
        mut visit: impl FnMut(&G, G::Score, &mut Limiter) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        for mv in game.moves() {
            limiter.tick()?;
            let score = game.move_score(mv);
            let undo = snapshot::apply(game, mv).ok_or(SearchFault::Inconsistent)?;
            visit(game, score, limiter)?;
            game.undo(mv, undo);
        }
        Ok(())
    }
}

struct ByValue<L>(L);

impl<G: Puzzle, L: StepList<G>> Successors<G> for ByValue<L> {
    #[inline(always)]
    fn for_each(
        &mut self,
        game: &mut G,
        limiter: &mut Limiter,
        mut visit: impl FnMut(&G, G::Score, &mut Limiter) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.0.truncate(0);
        self.0.expand(game, Cutoff::NONE);
        for index in 0..self.0.len() {
            limiter.tick()?;
            let score = self.0.jump(index, game);
            visit(game, score, limiter)?;
        }
        Ok(())
    }
}
