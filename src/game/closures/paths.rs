//! Shortest paths: puzzles from a function that returns the successors, and a goal test.

use std::marker::PhantomData;
use std::sync::Arc;

use super::rules::{SameType, Sealed};
use super::{FnPuzzle, FnRules, Steps};
use crate::game::{Aim, Score};

/// The puzzle of reaching a goal in the fewest moves.
///
/// `next` returns the states that are one move away, and `is_goal` is the goal test. Both must
/// depend on the state alone. A play ends at its first goal, and the bound is 0. Moves may cycle:
/// [`best`](FnPuzzle::best) is breadth-first search.
///
/// ```
/// use gametree::fewest_moves;
///
/// let play = fewest_moves(1, |&n| [n + 1, n * 3], |&n| n == 28).best()?.unwrap();
/// assert_eq!((play.score, play.states), (4, vec![1, 3, 9, 27, 28]));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias = "bfs", alias = "breadth-first search", alias = "shortest path")]
pub fn fewest_moves<S: Clone, I, N, G>(
    start: S,
    next: N,
    is_goal: G,
) -> FnPuzzle<S, u32, Paths<N, G, UnitCost>>
where
    N: Fn(&S) -> I,
    I: IntoIterator<Item = S>,
    G: Fn(&S) -> bool,
{
    FnPuzzle::new(start, Arc::new(Paths { next, is_goal, costs: PhantomData }))
}

/// The puzzle of reaching a goal at the lowest cost.
///
/// It is like [`fewest_moves`], but `next` returns each state with the cost of the move to it.
/// [`best`](FnPuzzle::best) is Dijkstra's algorithm, or A* after
/// [`with_bound`](FnPuzzle::with_bound).
///
/// The cost may have a signed type, but must not be negative. A search that tries such a move gives
/// [`Error::NegativeCost`](crate::Error::NegativeCost). It cannot know of one in a part of the
/// graph that it has no need to visit. For scores of both signs, use [`minimize`](crate::minimize).
///
/// ```
/// use gametree::cheapest_path;
///
/// let play = cheapest_path(1, |&n| [(n + 1, 1), (n * 3, 5)], |&n| n == 28).best()?.unwrap();
/// assert_eq!((play.score, play.states), (13, vec![1, 2, 3, 9, 27, 28]));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias = "dijkstra", alias = "astar", alias = "shortest path")]
pub fn cheapest_path<S: Clone, C: Score, I, N, G>(
    start: S,
    next: N,
    is_goal: G,
) -> FnPuzzle<S, C, Paths<N, G, GivenCost>>
where
    N: Fn(&S) -> I,
    I: IntoIterator<Item = (S, C)>,
    G: Fn(&S) -> bool,
{
    FnPuzzle::new(start, Arc::new(Paths { next, is_goal, costs: PhantomData }))
}

/// The closures of a shortest path problem, whose [`Costs`] are `W`.
#[derive(Debug)]
pub struct Paths<N, G, W> {
    next: N,
    is_goal: G,
    costs: PhantomData<W>,
}

/// How an item that `next` returns becomes a state and a cost.
pub trait Costs<S, C> {
    type Item;
    const ARE_UNIT: bool = false;

    fn step(item: Self::Item) -> (S, C);
}

/// Every move costs 1.
#[derive(Debug)]
pub struct UnitCost;

impl<S> Costs<S, u32> for UnitCost {
    type Item = S;
    const ARE_UNIT: bool = true;

    #[inline(always)]
    fn step(state: S) -> (S, u32) {
        (state, 1)
    }
}

/// Every move comes with its cost.
#[derive(Debug)]
pub struct GivenCost;

impl<S, C> Costs<S, C> for GivenCost {
    type Item = (S, C);

    #[inline(always)]
    fn step(step: (S, C)) -> (S, C) {
        step
    }
}

impl<N, G, W> Sealed for Paths<N, G, W> {}

impl<S: Clone, C: Score, I, N, G, W: Costs<S, C>> FnRules<S, C> for Paths<N, G, W>
where
    N: Fn(&S) -> I,
    I: IntoIterator<Item = W::Item>,
    G: Fn(&S) -> bool,
{
    type Key = S;
    type ClassAndResources = ();
    const AIM: Aim = Aim::Minimize;
    const IS_SHORTEST_PATH: bool = true;
    const IS_UNWEIGHTED: bool = W::ARE_UNIT;

    // With one copy of this method, the compiler inlines the user's iterator into it.
    #[inline]
    fn next(&self, state: &S, steps: &mut Steps<S, C>) {
        if !(self.is_goal)(state) {
            steps.extend((self.next)(state).into_iter().map(W::step));
        }
    }

    fn next_past_end(&self, state: &S, steps: &mut Steps<S, C>) {
        for (after, cost) in (self.next)(state).into_iter().map(W::step) {
            steps.push(after, cost);
        }
    }

    #[inline(always)]
    fn end(&self, state: &S) -> Option<C> {
        (self.is_goal)(state).then_some(C::ZERO)
    }

    #[inline(always)]
    fn bound(&self, _: &S) -> Option<C> {
        Some(C::ZERO)
    }

    #[inline(always)]
    fn key(&self, state: &S) -> S {
        state.clone()
    }

    #[inline(always)]
    fn key_is_state() -> Option<SameType<S, S>> {
        Some((|state| state, |key| key))
    }

    #[inline(always)]
    fn dominance(&self, _: &S) {}
}
