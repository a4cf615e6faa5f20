//! The closures of a puzzle, and the defaults for those that are not given.

use super::Steps;
use crate::game::{Aim, Score};

/// The closures of an [`FnPuzzle`](crate::FnPuzzle) with states `S` and scores `C`. It is sealed,
/// and you name it only in a function that returns such a puzzle:
///
/// ```
/// use gametree::{FnPuzzle, FnRules, minimize};
///
/// fn halving(start: u32) -> FnPuzzle<u32, u8, impl FnRules<u32, u8, Key = u32>> {
///     minimize(start, |&n, steps| if n > 1 { steps.push(n / 2, 1) }, |&n| (n == 1).then_some(0))
/// }
///
/// gametree::check!(halving(100)).unwrap();
/// ```
pub trait FnRules<S, C>: Sealed {
    /// What the closure of `with_key` returns, or the state without that closure.
    type Key;
    /// What the closure of `with_dominance` returns, or `()` without that closure.
    type ClassAndResources;
    #[doc(hidden)]
    const AIM: Aim;
    /// Whether the rules come from `fewest_moves` or `cheapest_path`.
    #[doc(hidden)]
    const IS_SHORTEST_PATH: bool = false;
    /// Whether they come from `fewest_moves`, and still have its bound of 0.
    #[doc(hidden)]
    const IS_UNWEIGHTED: bool = false;

    #[doc(hidden)]
    fn next(&self, state: &S, steps: &mut Steps<S, C>);
    #[doc(hidden)]
    fn end(&self, state: &S) -> Option<C>;
    #[doc(hidden)]
    fn bound(&self, state: &S) -> Option<C>;
    #[doc(hidden)]
    fn key(&self, state: &S) -> Self::Key;
    #[doc(hidden)]
    fn key_is_state() -> Option<SameType<S, Self::Key>>;
    #[doc(hidden)]
    fn dominance(&self, state: &S) -> Self::ClassAndResources;

    /// Like `next`, but also at a state where the rules end every play.
    #[doc(hidden)]
    fn next_past_end(&self, state: &S, steps: &mut Steps<S, C>) {
        self.next(state, steps);
    }

    #[doc(hidden)]
    #[inline(always)]
    fn dense_key(&self, _: &S) -> Option<(usize, usize)> {
        None
    }

    #[doc(hidden)]
    #[inline(always)]
    fn heap_bytes(&self, _: &S) -> usize {
        0
    }

    #[doc(hidden)]
    #[inline(always)]
    fn estimate(&self, _: &S) -> Option<C> {
        None
    }
}

pub trait Sealed {}

/// A proof that `A` and `B` are one type: the identity function in both directions.
pub type SameType<A, B> = (fn(&A) -> &B, fn(&B) -> &A);

/// The closures of `minimize` or `maximize`.
#[derive(Debug)]
pub struct Closures<N, E, const MAXIMIZES: bool> {
    pub(super) next: N,
    pub(super) end: E,
}

impl<N, E, const MAXIMIZES: bool> Sealed for Closures<N, E, MAXIMIZES> {}

impl<S: Clone, C: Score, N, E, const MAXIMIZES: bool> FnRules<S, C> for Closures<N, E, MAXIMIZES>
where
    N: Fn(&S, &mut Steps<S, C>),
    E: Fn(&S) -> Option<C>,
{
    type Key = S;
    type ClassAndResources = ();
    const AIM: Aim = if MAXIMIZES { Aim::Maximize } else { Aim::Minimize };

    #[inline(always)]
    fn next(&self, state: &S, steps: &mut Steps<S, C>) {
        (self.next)(state, steps);
    }

    #[inline(always)]
    fn end(&self, state: &S) -> Option<C> {
        (self.end)(state)
    }

    #[inline(always)]
    fn bound(&self, _: &S) -> Option<C> {
        (!MAXIMIZES && C::LEAST == 0).then_some(C::ZERO)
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
