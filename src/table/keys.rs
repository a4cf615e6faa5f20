//! Where a search gets its keys.

use std::convert::Infallible;
use std::hash::Hash;

use crate::game::Keyed;
use crate::run::Limiter;
use crate::run::mode::{Memoized, Plain};

/// Gives the key under which a position goes into a table. If the source never gives a key, all
/// table code compiles away.
pub(crate) trait KeySource<G> {
    /// Whether different lines can share a key, so that the table detects transpositions.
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

/// The ticket of a table that adds no entry on a probe, and so needs the key again for the store.
pub(crate) struct ProbedKey<K> {
    pub(super) hash: u64,
    pub(super) key: K,
    /// The worker's node count at the probe. The store gets the size of the subtree from it.
    pub(super) nodes_before: u64,
    /// Whether this worker has raised the busy flag of the position.
    pub(super) is_flagged: bool,
}

impl<K> ProbedKey<K> {
    #[inline(always)]
    pub(super) fn new(hash: u64, key: K, limiter: &Limiter) -> Self {
        Self { hash, key, nodes_before: limiter.nodes(), is_flagged: false }
    }
}
