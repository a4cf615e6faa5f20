//! A list of moves that needs no allocation.
//!
//! A search makes a list at every node, so the type is shaped for the optimizer. A short list has a
//! variant for each length and needs no index, and no cold function gets the address of a list. The
//! list can then live in registers. A list in memory would stall the processor on each copy.

mod iter;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::{ManuallyDrop, needs_drop, replace};
use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use Inline::{Four, Many, One, Three, Two, Zero};
pub use iter::MoveListIter;

/// A list that holds `N` moves without allocating, and any more on the heap.
///
/// ```
/// use gametree::MoveList;
///
/// let mut moves: MoveList<u8, 8> = (1..4).collect();
/// moves.push(0);
/// moves.sort_unstable();
/// assert_eq!(*moves, [0, 1, 2, 3]);
/// assert_eq!(*MoveList::from(['a', 'b']), ['a', 'b']);
/// ```
#[derive(Clone)]
pub struct MoveList<M, const N: usize> {
    /// `Zero` once the list has spilled.
    inline: Inline<M, N>,
    spilled: Option<Spilled<M>>,
}

/// The moves of a list that has outgrown `N`. The box keeps this to one word in the other lists.
type Spilled<M> = Box<Vec<M>>;

#[derive(Clone)]
enum Inline<M, const N: usize> {
    Zero,
    One([M; 1]),
    Two([M; 2]),
    Three([M; 3]),
    Four([M; 4]),
    Many(Buffer<M, N>),
}

/// An `ArrayVec` whose drop compiles to nothing, unless the moves need dropping.
#[derive(Clone)]
struct Buffer<M, const N: usize>(ManuallyDrop<ArrayVec<M, N>>);

impl<M, const N: usize> Buffer<M, N> {
    #[inline(always)]
    fn new() -> Self {
        Self(ManuallyDrop::new(ArrayVec::new_const()))
    }
}

impl<M, const N: usize> Drop for Buffer<M, N> {
    #[inline(always)]
    fn drop(&mut self) {
        if needs_drop::<M>() {
            self.0.clear();
        }
    }
}

impl<M, const N: usize> MoveList<M, N> {
    /// Whether the list uses the variants for each length, and not `Many`.
    const IS_SHORT: bool = N <= 4 && size_of::<M>() <= 8;

    /// An empty list.
    #[inline]
    #[must_use]
    pub fn new() -> Self {
        Self { inline: if Self::IS_SHORT { Zero } else { Many(Buffer::new()) }, spilled: None }
    }

    /// Adds a move at the end.
    #[inline(always)]
    pub fn push(&mut self, mv: M) {
        if let Err(mv) = self.push_inline(mv) {
            let inline = replace(&mut self.inline, Zero);
            let spilled = Self { inline, spilled: self.spilled.take() }.spill([mv]);
            // There is nothing to drop, but the optimizer cannot tell.
            std::mem::forget(self.spilled.replace(spilled));
        }
    }

    #[inline(always)]
    fn push_inline(&mut self, mv: M) -> Result<(), M> {
        if !Self::IS_SHORT {
            return match &mut self.inline {
                Many(moves) if moves.0.len() < N => {
                    moves.0.push(mv);
                    Ok(())
                }
                _ => Err(mv),
            };
        }
        let (inline, pushed) = match replace(&mut self.inline, Zero) {
            Zero if N > 0 && self.spilled.is_none() => (One([mv]), Ok(())),
            One([a]) if N > 1 => (Two([a, mv]), Ok(())),
            Two([a, b]) if N > 2 => (Three([a, b, mv]), Ok(())),
            Three([a, b, c]) if N > 3 => (Four([a, b, c, mv]), Ok(())),
            full => (full, Err(mv)),
        };
        self.inline = inline;
        pushed
    }

    /// Puts all the moves on the heap, followed by `more`.
    #[cold]
    #[inline(never)]
    #[allow(clippy::unnecessary_box_returns, reason = "see `Spilled`")]
    fn spill(mut self, more: impl IntoIterator<Item = M>) -> Spilled<M> {
        let mut moves = self.spilled.take().unwrap_or_else(|| Box::new(self.into_iter().collect()));
        moves.extend(more);
        moves
    }
}

impl<M, const N: usize> Default for MoveList<M, N> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<M, const N: usize> From<[M; N]> for MoveList<M, N> {
    #[inline]
    fn from(moves: [M; N]) -> Self {
        moves.into_iter().collect()
    }
}

impl<M, const N: usize> FromIterator<M> for MoveList<M, N> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = M>>(moves: I) -> Self {
        let (mut list, mut moves) = (Self::new(), moves.into_iter());
        match moves.try_for_each(|mv| list.push_inline(mv)) {
            Ok(()) => list,
            Err(mv) => {
                Self { inline: Zero, spilled: Some(list.spill([mv].into_iter().chain(moves))) }
            }
        }
    }
}

impl<M, const N: usize> Extend<M> for MoveList<M, N> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = M>>(&mut self, moves: I) {
        moves.into_iter().for_each(|mv| self.push(mv));
    }
}

impl<M, const N: usize> Deref for MoveList<M, N> {
    type Target = [M];

    #[inline]
    fn deref(&self) -> &[M] {
        match &self.inline {
            Zero => self.spilled.as_ref().map_or(&[], |moves| moves),
            One(moves) => moves,
            Two(moves) => moves,
            Three(moves) => moves,
            Four(moves) => moves,
            Many(moves) => &moves.0,
        }
    }
}

impl<M, const N: usize> DerefMut for MoveList<M, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [M] {
        match &mut self.inline {
            Zero => self.spilled.as_mut().map_or(&mut [], |moves| moves),
            One(moves) => moves,
            Two(moves) => moves,
            Three(moves) => moves,
            Four(moves) => moves,
            Many(moves) => &mut moves.0,
        }
    }
}

impl<M: fmt::Debug, const N: usize> fmt::Debug for MoveList<M, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MoveList").field(&&**self).finish()
    }
}

impl<M: PartialEq, const N: usize> PartialEq for MoveList<M, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<M: Eq, const N: usize> Eq for MoveList<M, N> {}

impl<M: Hash, const N: usize> Hash for MoveList<M, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (**self).hash(hasher);
    }
}

impl<'a, M, const N: usize> IntoIterator for &'a MoveList<M, N> {
    type Item = &'a M;
    type IntoIter = std::slice::Iter<'a, M>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
