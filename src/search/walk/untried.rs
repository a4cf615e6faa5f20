//! The moves that are yet to be tried, for each position on the current line.

use crate::search::Limit;
use crate::search::memory::Memory;

/// A position's iterator, if it is small enough to live in registers and wait in a frame.
pub(super) type Held<I> = Option<I>;

/// The iterators that are not held. A large one stays in its slot throughout, because copying it to
/// and fro costs more than a light game's move.
pub(crate) struct Untried<I>(Vec<I>);

impl<I> Untried<I> {
    const IN_PLACE: bool = size_of::<I>() > 16;

    #[inline]
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    /// Must come before an `open` that makes the line longer than ever.
    #[inline]
    pub(super) fn make_room(&mut self, memory: &Memory) -> Result<(), Limit> {
        if Self::IN_PLACE { memory.make_room(&mut self.0) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn open_root(&mut self, moves: I, memory: &Memory) -> Result<Held<I>, Limit> {
        if Self::IN_PLACE {
            memory.push(&mut self.0, moves).map(|()| None)
        } else {
            Ok(Some(moves))
        }
    }

    /// Goes down to a new position.
    #[inline(always)]
    pub(super) fn open(&mut self, moves: impl FnOnce() -> I) -> Held<I> {
        if !Self::IN_PLACE {
            return Some(moves());
        }
        // Knowing that there is room, the compiler builds the iterator in its slot.
        assert!(self.0.len() != self.0.capacity());
        self.0.push(moves());
        None
    }

    /// Returns to the parent.
    #[inline(always)]
    pub(super) fn close(&mut self) {
        if Self::IN_PLACE {
            self.0.truncate(self.0.len().saturating_sub(1));
        }
    }

    #[inline(always)]
    pub(super) fn current<'a>(&'a mut self, held: &'a mut Held<I>) -> &'a mut I {
        let current = if Self::IN_PLACE { self.0.last_mut() } else { held.as_mut() };
        current.expect("a position is open")
    }

    /// The untried moves at `depth`, which lies above the current position.
    pub(crate) fn above<'a>(&'a mut self, depth: usize, held: &'a mut Held<I>) -> &'a mut I {
        held.as_mut().unwrap_or_else(|| &mut self.0[depth])
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn free(self, memory: &Memory) {
        memory.free(self.0);
    }
}
