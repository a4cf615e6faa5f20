//! Where a search gets its keys.

use std::convert::Infallible;
use std::hash::Hash;

use crate::game::Keyed;
use crate::run::mode::{Memoized, Plain};

/// Names the positions that go into a table. Where none does, all table code compiles away.
pub(crate) trait KeySource<G> {
    /// Whether different lines can share a key.
    const TRANSPOSES: bool;
    type Key: Eq + Hash;

    fn key(game: &G) -> Option<Self::Key>;
}

impl<G> KeySource<G> for Plain {
    const TRANSPOSES: bool = false;
    type Key = Infallible;

    #[inline(always)]
    fn key(_: &G) -> Option<Infallible> {
        None
    }
}

impl<G: Keyed> KeySource<G> for Memoized {
    const TRANSPOSES: bool = true;
    type Key = G::Key;

    #[inline(always)]
    fn key(game: &G) -> Option<G::Key> {
        Some(game.key())
    }
}
