//! What the builder methods of a puzzle make: its rules, with one part replaced.

use std::sync::Arc;

use super::rules::{SameType, Sealed};
use super::{FnRules, Steps};
use crate::game::Aim;

/// The rules `R`, with a [`Slot`] for each closure that may be replaced. An empty slot is `()`.
/// If `STOPS` is set, a state where a play may end has no steps.
///
/// It wraps the earlier rules and does not take them apart, because the clones of a puzzle share
/// them, and because `R` may be an `impl FnRules` whose closures have no names.
#[derive(Debug)]
pub struct Overrides<R, B = (), K = (), I = (), D = (), H = (), E = (), const STOPS: bool = false> {
    pub(super) base: Arc<R>,
    pub(super) bound: B,
    pub(super) key: K,
    pub(super) dense_key: I,
    pub(super) dominance: D,
    pub(super) heap: H,
    pub(super) estimate: E,
}

pub(super) type WithEstimate<R, E> = Overrides<R, (), (), (), (), (), E>;
pub(super) type StopAtEnd<R> = Overrides<R, (), (), (), (), (), (), true>;

/// A closure on states `S`, or `()` to inherit the `T` that the base rules give.
pub trait Slot<S, T> {
    type Output;
    const IS_EMPTY: bool = false;

    fn call(&self, state: &S, inherited: impl FnOnce() -> T) -> Self::Output;

    /// Passes on the proof that the inherited value is the state, if the slot is empty.
    #[inline(always)]
    fn inherit(_proof: SameType<S, T>) -> Option<SameType<S, Self::Output>> {
        None
    }
}

impl<S, T> Slot<S, T> for () {
    type Output = T;
    const IS_EMPTY: bool = true;

    #[inline(always)]
    fn call(&self, _: &S, inherited: impl FnOnce() -> T) -> T {
        inherited()
    }

    #[inline(always)]
    fn inherit(proof: SameType<S, T>) -> Option<SameType<S, T>> {
        Some(proof)
    }
}

impl<S, T, U, F: Fn(&S) -> U> Slot<S, T> for F {
    type Output = U;

    #[inline(always)]
    fn call(&self, state: &S, _: impl FnOnce() -> T) -> U {
        self(state)
    }
}

/// The arguments of [`with_dense_key`](super::FnPuzzle::with_dense_key).
#[derive(Debug)]
pub struct DenseKey<F> {
    pub(super) index: F,
    pub(super) len: usize,
}

impl<S, T, F: Fn(&S) -> usize> Slot<S, T> for DenseKey<F> {
    type Output = Option<(usize, usize)>;

    #[inline(always)]
    fn call(&self, state: &S, _: impl FnOnce() -> T) -> Self::Output {
        Some(((self.index)(state), self.len))
    }
}

impl<R, B, K, I, D, H, E, const STOPS: bool> Sealed for Overrides<R, B, K, I, D, H, E, STOPS> {}

impl<S, C, R: FnRules<S, C>, B, K, I, D, H, E, const STOPS: bool> FnRules<S, C>
    for Overrides<R, B, K, I, D, H, E, STOPS>
where
    B: Slot<S, Option<C>, Output: Into<Option<C>>>,
    K: Slot<S, R::Key>,
    I: Slot<S, Option<(usize, usize)>, Output = Option<(usize, usize)>>,
    D: Slot<S, R::ClassAndResources>,
    H: Slot<S, usize, Output = usize>,
    E: Slot<S, Option<C>, Output: Into<Option<C>>>,
{
    type Key = K::Output;
    type ClassAndResources = D::Output;
    const AIM: Aim = R::AIM;
    const IS_SHORTEST_PATH: bool = R::IS_SHORTEST_PATH;
    const IS_UNWEIGHTED: bool = R::IS_UNWEIGHTED && B::IS_EMPTY;

    #[inline(always)]
    fn next(&self, state: &S, steps: &mut Steps<S, C>) {
        if !STOPS || self.base.end(state).is_none() {
            self.base.next(state, steps);
        }
    }

    fn next_past_end(&self, state: &S, steps: &mut Steps<S, C>) {
        self.base.next_past_end(state, steps);
    }

    #[inline(always)]
    fn end(&self, state: &S) -> Option<C> {
        self.base.end(state)
    }

    #[inline(always)]
    fn bound(&self, state: &S) -> Option<C> {
        self.bound.call(state, || self.base.bound(state)).into()
    }

    #[inline(always)]
    fn key(&self, state: &S) -> Self::Key {
        self.key.call(state, || self.base.key(state))
    }

    #[inline(always)]
    fn key_is_state() -> Option<SameType<S, Self::Key>> {
        K::inherit(R::key_is_state()?)
    }

    #[inline(always)]
    fn dense_key(&self, state: &S) -> Option<(usize, usize)> {
        self.dense_key.call(state, || self.base.dense_key(state))
    }

    #[inline(always)]
    fn dominance(&self, state: &S) -> Self::ClassAndResources {
        self.dominance.call(state, || self.base.dominance(state))
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &S) -> usize {
        self.heap.call(state, || self.base.heap_bytes(state))
    }

    #[inline(always)]
    fn estimate(&self, state: &S) -> Option<C> {
        self.estimate.call(state, || self.base.estimate(state)).into()
    }
}
