//! How a graph search gets from a position to its children: by `apply` and `undo`, or by a jump to
//! each state that a puzzle from closures lists.

use crate::game::{ByValueWalk, Cutoff, Puzzle, StepList, snapshot};
use crate::run::{Halt, Limiter, SearchFault};

pub(super) trait Expander<G: Puzzle> {
    /// See [`StepList::IS_UNWEIGHTED`].
    const IS_UNWEIGHTED: bool;
    type Undo;

    /// The moves of `game`. If it `is_goal`, a puzzle from closures lists them even though a play
    /// must stop there.
    fn moves(&mut self, game: &G, is_goal: bool) -> impl Iterator<Item = G::Move> + use<Self, G>;

    /// Plays the move at this index of the last list, and returns its score. If the move needs the
    /// journals that a [`snapshot`] lacks, `replay` must give the position with its journals.
    fn apply(
        &mut self,
        game: &mut G,
        indexed_move: (usize, G::Move),
        replay: impl FnOnce() -> Result<G, Halt>,
    ) -> Result<(G::Score, Self::Undo), Halt>;

    /// Prepares `game` for the next move of the list. That need not restore the position.
    fn undo(game: &mut G, mv: G::Move, undo: Self::Undo);

    /// Counts each child of `game` as a node, and passes it to `accept` with the score of its move,
    /// until one is accepted. It then returns that move, and leaves `game` at that child. Otherwise
    /// it may leave `game` in any position.
    #[inline(always)]
    fn find_child(
        &mut self,
        game: &mut G,
        is_goal: bool,
        limiter: &mut Limiter,
        mut accept: impl FnMut(&G, G::Score, &mut Limiter) -> Result<bool, Halt>,
    ) -> Result<Option<G::Move>, Halt> {
        for (index, mv) in self.moves(game, is_goal).enumerate() {
            limiter.tick()?;
            let (score, undo) = self.apply(game, (index, mv), cannot_replay)?;
            if accept(game, score, limiter)? {
                return Ok(Some(mv));
            }
            Self::undo(game, mv, undo);
        }
        Ok(None)
    }
}

/// The `replay` of a search that keeps no moves.
pub(super) fn cannot_replay<G>() -> Result<G, Halt> {
    Err(SearchFault::Inconsistent.into())
}

/// A graph search that works with any [`Expander`].
pub(super) trait Traversal<G: Puzzle> {
    type Output;

    /// Searches from `start`. `game` is a clone to play on.
    fn run<E: Expander<G>>(&mut self, start: &G, game: &mut G, expander: E) -> Self::Output;

    /// Calls [`run`](Self::run) with the fastest expander that the puzzle has.
    #[inline]
    fn traverse(&mut self, start: &G, mut game: G) -> Self::Output {
        game.walk_by_value(&mut ByValueTraversal { traversal: self, start })
            .unwrap_or_else(|| self.run(start, &mut game, InPlace))
    }
}

/// Carries a traversal into [`Puzzle::walk_by_value`].
struct ByValueTraversal<'a, T: ?Sized, G> {
    traversal: &'a mut T,
    start: &'a G,
}

impl<G: Puzzle, T: Traversal<G> + ?Sized> ByValueWalk<G> for ByValueTraversal<'_, T, G> {
    type Output = T::Output;

    const RESTORES_START: bool = false;

    #[inline(always)]
    fn run<L: StepList<G>>(&mut self, game: &mut G) -> T::Output {
        self.traversal.run(self.start, game, ByValue(L::new()))
    }
}

/// Applies and undoes each move.
struct InPlace;

impl<G: Puzzle> Expander<G> for InPlace {
    const IS_UNWEIGHTED: bool = false;
    type Undo = G::Undo;

    #[inline(always)]
    fn moves(&mut self, game: &G, _: bool) -> impl Iterator<Item = G::Move> + use<G> {
        game.moves().into_iter()
    }

    #[inline(always)]
    fn apply(
        &mut self,
        game: &mut G,
        (_, mv): (usize, G::Move),
        replay: impl FnOnce() -> Result<G, Halt>,
    ) -> Result<(G::Score, G::Undo), Halt> {
        let score = game.move_score(mv);
        if let Some(undo) = snapshot::apply(game, mv) {
            return Ok((score, undo));
        }
        *game = replay()?;
        Ok((score, game.apply(mv)))
    }

    #[inline(always)]
    fn undo(game: &mut G, mv: G::Move, undo: G::Undo) {
        game.undo(mv, undo);
    }
}

/// Jumps to each state in a [`StepList`].
struct ByValue<L>(L);

impl<G: Puzzle, L: StepList<G>> Expander<G> for ByValue<L> {
    const IS_UNWEIGHTED: bool = L::IS_UNWEIGHTED;
    type Undo = ();

    #[inline(always)]
    fn moves(&mut self, game: &G, is_goal: bool) -> impl Iterator<Item = G::Move> + use<G, L> {
        self.0.truncate(0);
        if is_goal {
            self.0.expand_past_end(game);
        } else {
            self.0.expand(game, Cutoff::NONE);
        }
        (0..self.0.len()).map(L::move_at)
    }

    #[inline(always)]
    fn apply(
        &mut self,
        game: &mut G,
        (index, _): (usize, G::Move),
        _: impl FnOnce() -> Result<G, Halt>,
    ) -> Result<(G::Score, ()), Halt> {
        Ok((self.0.jump(index, game), ()))
    }

    #[inline(always)]
    fn undo(_: &mut G, _: G::Move, (): ()) {}
}
