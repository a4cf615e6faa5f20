//! A faster way through a puzzle whose moves come with the states that they lead to.
//!
//! A puzzle from closures has built every child state by the time that it lists its moves. Playing
//! those through `apply` and `undo` costs several times what the closures do. So it offers a search
//! the list itself, through [`Puzzle::walk_by_value`]. The answer, the line and the node count stay
//! the same.

use crate::game::Puzzle;

/// The steps from all the states of the current line, in one list. Users cannot name this trait.
pub trait StepList<G: Puzzle> {
    fn len(&self) -> usize;

    fn truncate(&mut self, len: usize);

    /// Appends the steps from the game's state, except those that cannot gain more than `slack`.
    /// Returns the bound of the steps that were left out, if any were.
    fn expand(&mut self, game: &G, slack: i128) -> Option<G::Score>;

    /// The `move_score` and the `bound_from` of the step at `index` in the list.
    fn scores(&self, index: usize) -> (G::Score, Option<G::Score>);

    /// Overwrites the game's state with the state of that step. Nothing undoes this.
    fn jump(&mut self, index: usize, game: &mut G);

    /// The move that is the `nth` step from its state.
    fn move_at(nth: usize) -> G::Move;

    /// Makes the game ready for `moves`, `apply` and `undo` after a jump.
    fn settle(game: &mut G);

    /// The memory that the list takes, with the heap of its states.
    fn bytes(&self, game: &G) -> usize;
}

/// A search that can use a [`StepList`]. It may leave the game in any state.
pub trait ByValueWalk<G: Puzzle> {
    fn run(&mut self, game: &mut G, steps: impl StepList<G>);
}
