//! The closures of a puzzle. Each `with_` method wraps them, and replaces one.

use std::sync::Arc;

use super::Steps;
use crate::game::{Aim, Score};

/// The closures of an [`FnPuzzle`](crate::FnPuzzle) with states `S` and scores `C`. It is sealed,
/// and is named only to return such a puzzle:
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
    /// The state, or what `with_key` gives.
    type Key;
    /// What `with_dominance` gives, or `()` without it.
    type ClassAndResources;
    #[doc(hidden)]
    const AIM: Aim;

    #[doc(hidden)]
    fn next(&self, state: &S, steps: &mut Steps<S, C>);
    #[doc(hidden)]
    fn end(&self, state: &S) -> Option<C>;
    #[doc(hidden)]
    fn bound(&self, state: &S) -> Option<C>;
    #[doc(hidden)]
    fn key(&self, state: &S) -> Self::Key;
    #[doc(hidden)]
    fn state_as_key(state: &S) -> Option<&Self::Key>;
    #[doc(hidden)]
    fn key_as_state(key: &Self::Key) -> Option<&S>;
    #[doc(hidden)]
    fn dense_key(&self, state: &S) -> Option<(usize, usize)>;
    #[doc(hidden)]
    fn dominance(&self, state: &S) -> Self::ClassAndResources;
    #[doc(hidden)]
    fn heap_bytes(&self, state: &S) -> usize;
}

pub trait Sealed {}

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
    fn state_as_key(state: &S) -> Option<&S> {
        Some(state)
    }

    #[inline(always)]
    fn key_as_state(key: &S) -> Option<&S> {
        Some(key)
    }

    #[inline(always)]
    fn dense_key(&self, _: &S) -> Option<(usize, usize)> {
        None
    }

    #[inline(always)]
    fn dominance(&self, _: &S) {}

    #[inline(always)]
    fn heap_bytes(&self, _: &S) -> usize {
        0
    }
}

/// The parts of `FnRules` that a wrapper leaves as they are.
macro_rules! forward {
    ($($part:ident),*) => {
        const AIM: Aim = R::AIM;
        forward!(@method next(steps: &mut Steps<S, C>) -> ());
        forward!(@method end() -> Option<C>);
        $(forward!(@$part);)*
    };
    (@bound) => { forward!(@method bound() -> Option<C>); };
    (@dense_key) => { forward!(@method dense_key() -> Option<(usize, usize)>); };
    (@heap_bytes) => { forward!(@method heap_bytes() -> usize); };
    (@dominance) => {
        type ClassAndResources = R::ClassAndResources;
        forward!(@method dominance() -> R::ClassAndResources);
    };
    (@key) => {
        type Key = R::Key;
        forward!(@method key() -> R::Key);

        #[inline(always)]
        fn state_as_key(state: &S) -> Option<&R::Key> {
            R::state_as_key(state)
        }

        #[inline(always)]
        fn key_as_state(key: &R::Key) -> Option<&S> {
            R::key_as_state(key)
        }
    };
    (@method $name:ident($($argument:ident: $type:ty)?) -> $answer:ty) => {
        #[inline(always)]
        fn $name(&self, state: &S $(, $argument: $type)?) -> $answer {
            self.0.$name(state $(, $argument)?)
        }
    };
}

#[derive(Debug)]
pub struct WithBound<R, F>(pub(super) Arc<R>, pub(super) F);

impl<R, F> Sealed for WithBound<R, F> {}

impl<S, C, R: FnRules<S, C>, F: Fn(&S) -> C> FnRules<S, C> for WithBound<R, F> {
    forward!(key, dense_key, dominance, heap_bytes);

    #[inline(always)]
    fn bound(&self, state: &S) -> Option<C> {
        Some(self.1(state))
    }
}

#[derive(Debug)]
pub struct WithKey<R, F>(pub(super) Arc<R>, pub(super) F);

impl<R, F> Sealed for WithKey<R, F> {}

impl<S, C, K, R: FnRules<S, C>, F: Fn(&S) -> K> FnRules<S, C> for WithKey<R, F> {
    type Key = K;
    forward!(bound, dense_key, dominance, heap_bytes);

    #[inline(always)]
    fn key(&self, state: &S) -> K {
        self.1(state)
    }

    #[inline(always)]
    fn state_as_key(_: &S) -> Option<&K> {
        None
    }

    #[inline(always)]
    fn key_as_state(_: &K) -> Option<&S> {
        None
    }
}

#[derive(Debug)]
pub struct WithDenseKey<R, F>(pub(super) Arc<R>, pub(super) F, pub(super) usize);

impl<R, F> Sealed for WithDenseKey<R, F> {}

impl<S, C, R: FnRules<S, C>, F: Fn(&S) -> usize> FnRules<S, C> for WithDenseKey<R, F> {
    forward!(bound, key, dominance, heap_bytes);

    #[inline(always)]
    fn dense_key(&self, state: &S) -> Option<(usize, usize)> {
        Some((self.1(state), self.2))
    }
}

#[derive(Debug)]
pub struct WithDominance<R, F>(pub(super) Arc<R>, pub(super) F);

impl<R, F> Sealed for WithDominance<R, F> {}

impl<S, C, T, R: FnRules<S, C>, F: Fn(&S) -> T> FnRules<S, C> for WithDominance<R, F> {
    type ClassAndResources = T;
    forward!(bound, key, dense_key, heap_bytes);

    #[inline(always)]
    fn dominance(&self, state: &S) -> T {
        self.1(state)
    }
}

#[derive(Debug)]
pub struct WithHeapBytes<R, F>(pub(super) Arc<R>, pub(super) F);

impl<R, F> Sealed for WithHeapBytes<R, F> {}

impl<S, C, R: FnRules<S, C>, F: Fn(&S) -> usize> FnRules<S, C> for WithHeapBytes<R, F> {
    forward!(bound, key, dense_key, dominance);

    #[inline(always)]
    fn heap_bytes(&self, state: &S) -> usize {
        self.1(state)
    }
}
