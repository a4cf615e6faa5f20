//! The type parameters of a search: plain or memoized, on one thread or several, and so on.
//!
//! Methods such as `.memoized()` and `.threads(n)` set them, so you name them only to store a
//! search in a field. The docs of a search show a bound such as `(M, T): Executor`. It holds if the
//! game has what [`Memoized`] and [`Threads`] ask for.

/// Marks a search without a table, or without another extra such as weights or dominance.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Plain;

/// Marks a search with a table. It needs a [`Keyed`](crate::Keyed) game.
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

/// Marks a search that drops dominated positions. It needs a game with a
/// [`Dominance`](crate::Dominance).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Dominating;

/// Marks a count with weights, a modulus or both.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Weighted;

/// Marks a search with a table that solves positions which recur.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cyclic;

/// Marks the game that [`general_tree`](crate::general_tree) hands to a search.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct General;
