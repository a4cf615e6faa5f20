//! The traits of a game, implemented for a puzzle from closures.

use std::hash::Hash;
use std::mem::replace;
use std::ops::Range;

use super::steps::{Step, Steps};
use super::{FnPuzzle, FnRules};
use crate::game::{Aim, ByValueWalk, Cutoff, Dominance, GameState, Keyed, Puzzle, Score, StepList};

/// The fewest bytes that a state is assumed to own, if it owns any heap.
const MIN_STATE_HEAP: usize = 32;

impl<S: Clone, C: Score, R: FnRules<S, C>> FnPuzzle<S, C, R> {
    /// Generates the steps for a search that uses a move without having called `moves`.
    #[cold]
    #[inline(never)]
    fn expand_late(&self) {
        self.moves();
    }

    /// Reads a step from the current state. `read` gets the list and the step's index in it.
    #[inline(always)]
    fn read_step<T>(&self, step: usize, read: impl FnOnce(&Steps<S, C>, usize) -> T) -> T {
        loop {
            let successors = self.successors.borrow();
            if let Some(index) = successors.index_of(step) {
                return read(successors.steps(), index);
            }
            drop(successors);
            self.expand_late();
        }
    }

    /// The bytes of one step with the heap of its state, given an estimate of a key's heap.
    fn step_bytes(&self, key_bytes: usize) -> usize {
        let heap = match self.heap_bytes() {
            0 if std::mem::needs_drop::<S>() => key_bytes.max(MIN_STATE_HEAP),
            declared => declared,
        };
        heap.saturating_add(size_of::<Step<S, C>>())
    }
}

impl<S: Clone, C: Score, R: FnRules<S, C>> GameState for FnPuzzle<S, C, R> {
    type Move = usize;
    type Moves = Range<usize>;
    type Undo = S;

    #[inline(always)]
    fn moves(&self) -> Range<usize> {
        self.successors.borrow_mut().expand(|steps| self.rules.next(&self.state, steps))
    }

    #[inline(always)]
    fn apply(&mut self, step: usize) -> S {
        loop {
            match self.successors.get_mut().apply(step) {
                Some(after) => return replace(&mut self.state, after),
                None => self.expand_late(),
            }
        }
    }

    #[inline(always)]
    fn undo(&mut self, step: usize, before: S) {
        self.successors.get_mut().undo(step, replace(&mut self.state, before));
    }

    #[inline(always)]
    fn heap_bytes(&self) -> usize {
        self.rules.heap_bytes(&self.state)
    }

    #[inline]
    fn heap_bytes_per_move(&self, key_bytes: usize) -> Option<usize> {
        Some(self.successors.borrow().bytes_per_level(self.step_bytes(key_bytes)))
    }

    #[inline]
    fn assign_reusing_buffers(&mut self, copy: Self) {
        self.successors.get_mut().clear();
        self.state = copy.state;
    }
}

impl<S: Clone, C: Score, R: FnRules<S, C>> Puzzle for FnPuzzle<S, C, R> {
    type Score = C;
    const AIM: Aim = R::AIM;
    const REFUSES_NEGATIVE_COSTS: bool = R::IS_SHORTEST_PATH && C::LEAST < 0;

    #[inline(always)]
    fn move_score(&self, step: usize) -> C {
        self.read_step(step, |steps, index| steps.list[index].1)
    }

    #[inline(always)]
    fn end_score(&self) -> Option<C> {
        self.rules.end(&self.state)
    }

    #[inline(always)]
    fn bound(&self) -> Option<C> {
        self.rules.bound(&self.state)
    }

    #[inline(always)]
    fn estimate(&self) -> C {
        self.rules.estimate(&self.state).or_else(|| self.bound()).unwrap_or(C::ZERO)
    }

    #[inline(always)]
    fn bound_from(&self, step: usize) -> Option<C> {
        self.read_step(step, Steps::bound_at)
    }

    #[inline(always)]
    fn moves_within(&self, cutoff: Cutoff) -> Option<(Range<usize>, Option<C>)> {
        let generate = |steps: &mut _| self.rules.next(&self.state, steps);
        Some(self.successors.borrow_mut().expand_within(cutoff, generate))
    }

    #[inline]
    fn walk_by_value<W: ByValueWalk<Self>>(&mut self, walk: &mut W) -> Option<W::Output> {
        let start = W::RESTORES_START.then(|| self.state.clone());
        let output = walk.run::<Steps<S, C>>(self);
        if let Some(start) = start {
            self.state = start;
        }
        Some(output)
    }
}

impl<S: Clone, C: Score, R: FnRules<S, C>> StepList<FnPuzzle<S, C, R>> for Steps<S, C> {
    const IS_UNWEIGHTED: bool = R::IS_UNWEIGHTED;

    #[inline(always)]
    fn new() -> Self {
        Self::new(R::AIM)
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.list.len()
    }

    #[inline(always)]
    fn truncate(&mut self, len: usize) {
        self.keep_first(len);
    }

    #[inline(always)]
    fn expand(&mut self, game: &FnPuzzle<S, C, R>, cutoff: Cutoff) -> Option<C> {
        self.generate(cutoff, |steps| game.rules.next(&game.state, steps))
    }

    fn expand_past_end(&mut self, game: &FnPuzzle<S, C, R>) {
        self.generate(Cutoff::NONE, |steps| game.rules.next_past_end(&game.state, steps));
    }

    #[inline(always)]
    fn bound_from(&self, index: usize) -> Option<C> {
        self.bound_at(index)
    }

    #[inline(always)]
    fn jump(&mut self, index: usize, game: &mut FnPuzzle<S, C, R>) -> C {
        let (state, score) = &mut self.list[index];
        if let Some(state) = state.take() {
            game.state = state;
        }
        *score
    }

    #[inline(always)]
    fn move_at(nth: usize) -> usize {
        nth
    }

    #[inline]
    fn step_bytes(game: &FnPuzzle<S, C, R>) -> usize {
        // The list grows by doubling, so each step may take twice its size.
        game.step_bytes(0).saturating_add(size_of::<Step<S, C>>())
    }
}

impl<S: Clone, C: Score, R: FnRules<S, C, Key: Eq + Hash>> Keyed for FnPuzzle<S, C, R> {
    type Key = R::Key;

    #[inline(always)]
    fn key(&self) -> R::Key {
        self.rules.key(&self.state)
    }

    #[inline(always)]
    fn dense_key(&self) -> Option<(usize, usize)> {
        self.rules.dense_key(&self.state)
    }

    #[inline(always)]
    fn borrowed_key(&self) -> Option<&R::Key> {
        R::key_is_state().map(|(as_key, _)| as_key(&self.state))
    }

    #[inline(always)]
    fn restore_from_key(&mut self, key: &R::Key) -> bool {
        let Some((_, as_state)) = R::key_is_state() else { return false };
        self.successors.get_mut().clear();
        self.state.clone_from(as_state(key));
        true
    }
}

/// What the closure of `with_dominance` returns.
#[diagnostic::on_unimplemented(
    message = "this puzzle does not say which states dominate others, which `.dominance()` needs",
    note = "call `.with_dominance(|state| (class, [resources]))` on it"
)]
pub trait ClassAndResources {
    type Class: Eq + Hash;
    type Resources;

    fn split(self) -> (Self::Class, Self::Resources);
    fn dominates(a: &Self::Resources, b: &Self::Resources) -> bool;
}

impl<K: Eq + Hash, T: PartialOrd, const N: usize> ClassAndResources for (K, [T; N]) {
    type Class = K;
    type Resources = [T; N];

    #[inline(always)]
    fn split(self) -> Self {
        self
    }

    #[inline(always)]
    fn dominates(a: &[T; N], b: &[T; N]) -> bool {
        a.iter().zip(b).all(|(a, b)| a <= b)
    }
}

impl<S: Clone, C: Score, R: FnRules<S, C, ClassAndResources: ClassAndResources>> Dominance
    for FnPuzzle<S, C, R>
{
    type Class = <R::ClassAndResources as ClassAndResources>::Class;
    type Resources = <R::ClassAndResources as ClassAndResources>::Resources;

    #[inline(always)]
    fn class(&self) -> Self::Class {
        self.rules.dominance(&self.state).split().0
    }

    #[inline(always)]
    fn resources(&self) -> Self::Resources {
        self.rules.dominance(&self.state).split().1
    }

    #[inline(always)]
    fn dominates(a: &Self::Resources, b: &Self::Resources) -> bool {
        R::ClassAndResources::dominates(a, b)
    }
}
