//! The type parameters of a search: plain or memoized, on one thread or several.
//!
//! `.memoized()` and `.threads(n)` set them, so you name them only to store a search in a field.

use std::convert::Infallible;
use std::hash::Hash;
use std::marker::PhantomData;

use super::halt::Halt;
use super::table::{Local, Lock};
use super::walk::{Visitor, Walker};
use crate::game::{GameState, Keyed};

/// Marks a search without a table.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Plain;

/// Marks a search with a table. It needs a [`Keyed`] game.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Memoized;

/// Marks a search on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OneThread;

/// Marks a search on several threads. It needs a game that is `Clone + Send`, with moves and keys
/// that are `Send + Sync`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Threads;

/// Where the table's keys come from. With `ON` false, all table code compiles away.
pub(crate) trait Memo<G> {
    const ON: bool;
    /// Whether different lines can share a key.
    const TRANSPOSES: bool = Self::ON;
    type Key: Eq + Hash;
    type Kept<T: Copy + Send>: Kept<T>;
    fn key(game: &G) -> Option<Self::Key>;
}

/// A value that only the table needs. Without one it is `()`, and takes no room on the stack.
pub(crate) trait Kept<T>: Copy + Send {
    fn keep(value: T) -> Self;
    fn get(self) -> Option<T>;
}

impl<T> Kept<T> for () {
    #[inline(always)]
    fn keep(_: T) {}

    #[inline(always)]
    fn get(self) -> Option<T> {
        None
    }
}

impl<T: Copy + Send> Kept<T> for (T,) {
    #[inline(always)]
    fn keep(value: T) -> Self {
        (value,)
    }

    #[inline(always)]
    fn get(self) -> Option<T> {
        Some(self.0)
    }
}

impl<G> Memo<G> for Plain {
    const ON: bool = false;
    type Key = Infallible;
    type Kept<T: Copy + Send> = ();

    #[inline(always)]
    fn key(_: &G) -> Option<Infallible> {
        None
    }
}

impl<G: Keyed> Memo<G> for Memoized {
    const ON: bool = true;
    type Key = G::Key;
    type Kept<T: Copy + Send> = (T,);

    #[inline(always)]
    fn key(game: &G) -> Option<G::Key> {
        Some(game.key())
    }
}

pub(crate) type WalkerOf<'t, G, V, X> =
    Walker<'t, G, V, <X as Mode<G, V>>::Memo, <X as Mode<G, V>>::Lock>;

/// Walks a whole tree with one visitor, on however many threads.
pub(crate) trait Mode<G: GameState, V: Visitor<G>>: Sized {
    type Memo: Memo<G>;
    type Lock: Lock;
    fn run(
        &self,
        walker: &mut WalkerOf<G, V, Self>,
        game: &mut G,
        visitor: &mut V,
    ) -> Result<(), Halt>;
}

/// On the calling thread.
pub(crate) struct Alone<M>(pub(crate) PhantomData<M>);

impl<G: GameState, V: Visitor<G>, M: Memo<G>> Mode<G, V> for Alone<M> {
    type Memo = M;
    type Lock = Local;

    #[inline]
    fn run(
        &self,
        walker: &mut WalkerOf<G, V, Self>,
        game: &mut G,
        visitor: &mut V,
    ) -> Result<(), Halt> {
        walker.walk(game, visitor, &mut |_, _| Ok(()))
    }
}
