//! A faster way through a puzzle whose moves come with the states that they lead to.
//!
//! A puzzle from closures has built every child state by the time that it lists its moves. Playing
//! those through `apply` and `undo` costs several times what the closures do. So it offers a search
//! the list itself, through [`Puzzle::walk_by_value`]. The answer, the line and the node count stay
//! the same.

use crate::game::{Aim, Puzzle, Score};

/// Tells a puzzle which of its moves a search would prune, so that it need not list them.
#[derive(Clone, Copy, Debug)]
pub struct Cutoff {
    /// What the line has gained so far. A gain is a score, negated if the aim is to minimize.
    pub(crate) gain_so_far: i64,
    /// The search needs only plays that gain more than this. At `i64::MIN` it needs all.
    pub(crate) threshold: i64,
}

impl Cutoff {
    pub(crate) const NONE: Self = Self { gain_so_far: 0, threshold: i64::MIN };

    /// Whether a play whose rest scores `rest` would gain more than the threshold.
    #[inline(always)]
    pub(super) fn needs<C: Score>(self, aim: Aim, rest: C) -> bool {
        let gain = if aim == Aim::Maximize { rest.to_wide() } else { -rest.to_wide() };
        if C::GREATEST <= u32::MAX.into() {
            // Sums of such scores are far from the ends of `i64`.
            self.gain_so_far + gain as i64 > self.threshold
        } else {
            let total = i128::from(self.gain_so_far) + gain;
            total.clamp((i64::MIN + 1).into(), i64::MAX.into()) > self.threshold.into()
        }
    }
}

/// The steps from all the states of the current line, in one list. Users cannot name this trait.
pub trait StepList<G: Puzzle> {
    /// Whether the aim is to minimize, every move costs 1, and the end score and the bound are 0.
    const IS_UNWEIGHTED: bool;

    fn new() -> Self;

    fn len(&self) -> usize;

    fn truncate(&mut self, len: usize);

    /// Appends the steps from the game's state. If it leaves some out for the `cutoff`, it returns
    /// their bound.
    fn expand(&mut self, game: &G, cutoff: Cutoff) -> Option<G::Score>;

    /// Appends the steps from the game's state, even if the rules end every play there.
    fn expand_past_end(&mut self, game: &G);

    /// What [`Puzzle::bound_from`] says of the step at `index` in the list.
    fn bound_from(&self, index: usize) -> Option<G::Score>;

    /// Overwrites the game's state with the state of that step, and returns the step's score.
    fn jump(&mut self, index: usize, game: &mut G) -> G::Score;

    /// The move that is the `nth` step from its state.
    fn move_at(nth: usize) -> G::Move;

    /// The memory that one step takes, with the heap of its state.
    fn step_bytes(game: &G) -> usize;
}

/// A search that can use a [`StepList`]. It may leave the game in any state.
pub trait ByValueWalk<G: Puzzle> {
    type Output;

    /// Whether the puzzle must be put back in its first state. A search of a clone has no need.
    const RESTORES_START: bool = true;

    fn run<L: StepList<G>>(&mut self, game: &mut G) -> Self::Output;
}
