//! Shortest paths: puzzles from a function that returns the successors, and a goal test.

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
) -> FnPuzzle<S, u32, impl FnRules<S, u32, Key = S>>
where
    N: Fn(&S) -> I,
    I: IntoIterator<Item = S>,
    G: Fn(&S) -> bool,
{
    let next = move |state: &S, steps: &mut Steps<S, u32>| {
        steps.extend(next(state).into_iter().map(|after| (after, 1)));
    };
    FnPuzzle::new(start, Arc::new(Paths::<_, _, true> { next, is_goal }))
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
) -> FnPuzzle<S, C, impl FnRules<S, C, Key = S>>
where
    N: Fn(&S) -> I,
    I: IntoIterator<Item = (S, C)>,
    G: Fn(&S) -> bool,
{
    let next = move |state: &S, steps: &mut Steps<S, C>| steps.extend(next(state));
    FnPuzzle::new(start, Arc::new(Paths::<_, _, false> { next, is_goal }))
}

/// The closures of a shortest path problem. With `UNIT_COSTS` every move costs 1.
struct Paths<N, G, const UNIT_COSTS: bool> {
    next: N,
    is_goal: G,
}

impl<N, G, const UNIT_COSTS: bool> Sealed for Paths<N, G, UNIT_COSTS> {}

impl<S: Clone, C: Score, N, G, const UNIT_COSTS: bool> FnRules<S, C> for Paths<N, G, UNIT_COSTS>
where
    N: Fn(&S, &mut Steps<S, C>),
    G: Fn(&S) -> bool,
{
    type Key = S;
    type ClassAndResources = ();
    const AIM: Aim = Aim::Minimize;
    const IS_SHORTEST_PATH: bool = true;
    const IS_UNWEIGHTED: bool = UNIT_COSTS;

    #[inline]
    fn next(&self, state: &S, steps: &mut Steps<S, C>) {
        if !(self.is_goal)(state) {
            (self.next)(state, steps);
        }
    }

    fn next_past_end(&self, state: &S, steps: &mut Steps<S, C>) {
        (self.next)(state, steps);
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
