//! The two ways to visit the children of a position.

use crate::game::{Cutoff, Puzzle, StepList, snapshot};
use crate::run::{Halt, SearchFault};

pub(super) trait Expander<G: Puzzle> {
    /// No move costs less than this.
    const LEAST_COST: i128;

    /// Passes each child of `game` to `accept`, with the score of its move, until one is accepted.
    /// It then returns that move, and leaves `game` at that child. Otherwise it may leave `game` in
    /// any position. A puzzle from closures lists the moves of a position that `is_goal`, even if a
    /// play must stop there.
    fn find_child(
        &mut self,
        game: &mut G,
        is_goal: bool,
        accept: impl FnMut(&G, G::Score) -> Result<bool, Halt>,
    ) -> Result<Option<G::Move>, Halt>;
}

/// Applies and undoes each move.
pub(super) struct InPlace;

impl<G: Puzzle> Expander<G> for InPlace {
    const LEAST_COST: i128 = 0;

    #[inline(always)]
    fn find_child(
        &mut self,
        game: &mut G,
        _: bool,
        mut accept: impl FnMut(&G, G::Score) -> Result<bool, Halt>,
    ) -> Result<Option<G::Move>, Halt> {
        for mv in game.moves() {
            let score = game.move_score(mv);
            let undo = snapshot::apply(game, mv).ok_or(SearchFault::Inconsistent)?;
            if accept(game, score)? {
                return Ok(Some(mv));
            }
            game.undo(mv, undo);
        }
        Ok(None)
    }
}

/// Jumps to each state in a [`StepList`].
pub(super) struct ByValue<L>(pub(super) L);

impl<G: Puzzle, L: StepList<G>> Expander<G> for ByValue<L> {
    const LEAST_COST: i128 = L::IS_UNWEIGHTED as i128;

    #[inline(always)]
    fn find_child(
        &mut self,
        game: &mut G,
        is_goal: bool,
        mut accept: impl FnMut(&G, G::Score) -> Result<bool, Halt>,
    ) -> Result<Option<G::Move>, Halt> {
        let steps = &mut self.0;
        steps.truncate(0);
        if is_goal {
            steps.expand_past_end(game);
        } else {
            steps.expand(game, Cutoff::NONE);
        }
        for index in 0..steps.len() {
            let score = steps.jump(index, game);
            if accept(game, score)? {
                return Ok(Some(L::move_at(index)));
            }
        }
        Ok(None)
    }
}
