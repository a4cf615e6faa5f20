//! Positions that are better than others.

use std::hash::Hash;

use super::GameState;

/// A dominance relation, which lets a search prune a position that is no better than another.
///
/// With `.dominance()`, [`AStar`](crate::AStar) and [`Beam`](crate::Beam) drop a position if one
/// that dominates it was reached with a score as good. A wrong claim gives wrong answers, so
/// [`check!`](crate::check!) tests it.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// use gametree::{AStar, Dominance, Search};
///
/// /// Whoever has fewer stairs left is no worse off.
/// impl Dominance for Stairs {
///     type Class = ();
///     type Resources = u32;
///     fn class(&self) {}
///     fn resources(&self) -> u32 { self.left }
///     fn dominates(a: &u32, b: &u32) -> bool { a <= b }
/// }
///
/// gametree::check!(Stairs { left: 20 }).unwrap();
/// let best = AStar::new().dominance().search(&mut Stairs { left: 1001 })?.proven()?;
/// assert_eq!(best.map(|play| play.score), Some(501));
/// # Ok::<(), gametree::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which positions dominate others, which `.dominance()` needs",
    note = "implement `gametree::Dominance` or, on a puzzle from closures, call `.with_dominance(..)`"
)]
#[doc(alias = "pareto", alias = "dominance pruning")]
pub trait Dominance: GameState {
    /// Only positions of one class are compared. A search takes time for each pair in a class that
    /// it keeps, so put everything that must be equal into the class.
    type Class: Eq + Hash;

    /// What may be better or worse within a class, such as the time or the room that is left.
    type Resources;

    /// The class of the current position.
    fn class(&self) -> Self::Class;

    /// The resources of the current position.
    fn resources(&self) -> Self::Resources;

    /// Whether each play from `b` is matched from `a` by one that scores at least as well, in no
    /// more moves. Return `true` for equal resources, or a position is searched once for each line
    /// that leads to it.
    fn dominates(a: &Self::Resources, b: &Self::Resources) -> bool;
}
