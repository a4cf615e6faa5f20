//! Taking the moves out of a list.

use std::iter::FusedIterator;
use std::mem::{ManuallyDrop, needs_drop, replace};
use std::{fmt, vec};

use arrayvec::ArrayVec;

use super::Inline::{Four, Many, One, Three, Two};
use super::{MoveList, Spilled};

/// The moves of a [`MoveList`], by value.
#[derive(Clone)]
pub struct MoveListIter<M, const N: usize> {
    inline: Remaining<M, N>,
    spilled: Option<Box<vec::IntoIter<M>>>,
}

#[derive(Clone)]
enum Remaining<M, const N: usize> {
    /// The moves shift towards the front at each step, so that no index is needed.
    Few([Option<M>; 4]),
    Many(Cursor<M, N>),
    Empty,
}

/// An iterator whose drop compiles to nothing, unless the moves need dropping.
#[derive(Clone)]
struct Cursor<M, const N: usize>(ManuallyDrop<arrayvec::IntoIter<M, N>>);

impl<M, const N: usize> Drop for Cursor<M, N> {
    #[inline(always)]
    fn drop(&mut self) {
        if needs_drop::<M>() {
            self.0.by_ref().for_each(drop);
        }
    }
}

impl<M, const N: usize> IntoIterator for MoveList<M, N> {
    type Item = M;
    type IntoIter = MoveListIter<M, N>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        let spilled = self.spilled.map(drain);
        let inline = if Self::IS_SHORT {
            Remaining::Few(match self.inline {
                One([a]) if N > 0 => [Some(a), None, None, None],
                Two([a, b]) if N > 1 => [Some(a), Some(b), None, None],
                Three([a, b, c]) if N > 2 => [Some(a), Some(b), Some(c), None],
                Four([a, b, c, d]) if N > 3 => [Some(a), Some(b), Some(c), Some(d)],
                _ => [None, None, None, None],
            })
        } else {
            match self.inline {
                Many(mut moves) if !moves.0.is_empty() => Remaining::Many(Cursor(
                    ManuallyDrop::new(replace(&mut *moves.0, ArrayVec::new_const()).into_iter()),
                )),
                _ => Remaining::Empty,
            }
        };
        MoveListIter { inline, spilled }
    }
}

#[cold]
#[inline(never)]
#[allow(clippy::boxed_local, clippy::unnecessary_box_returns, reason = "see `Spilled`")]
fn drain<M>(moves: Spilled<M>) -> Box<vec::IntoIter<M>> {
    Box::new(moves.into_iter())
}

impl<M, const N: usize> Iterator for MoveListIter<M, N> {
    type Item = M;

    #[inline(always)]
    fn next(&mut self) -> Option<M> {
        let is_short = MoveList::<M, N>::IS_SHORT;
        let next = match &mut self.inline {
            Remaining::Few([a, b, c, d]) if is_short => {
                replace(a, replace(b, replace(c, d.take())))
            }
            Remaining::Many(moves) if !is_short => moves.0.next(),
            _ => None,
        };
        next.or_else(|| self.spilled.as_mut()?.next())
    }

    /// Separate loops for the inline and the spilled moves are faster than a test at each move.
    #[inline(always)]
    fn fold<B, F: FnMut(B, M) -> B>(mut self, start: B, mut step: F) -> B {
        let inline = match &mut self.inline {
            Remaining::Few(moves) => {
                moves.iter_mut().map_while(Option::take).fold(start, &mut step)
            }
            Remaining::Many(moves) => moves.0.by_ref().fold(start, &mut step),
            Remaining::Empty => start,
        };
        match self.spilled.take() {
            Some(moves) => moves.fold(inline, step),
            None => inline,
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let inline = match &self.inline {
            Remaining::Few(moves) => moves.iter().flatten().count(),
            Remaining::Many(moves) => moves.0.len(),
            Remaining::Empty => 0,
        };
        let len = inline + self.spilled.as_ref().map_or(0, ExactSizeIterator::len);
        (len, Some(len))
    }
}

impl<M, const N: usize> DoubleEndedIterator for MoveListIter<M, N> {
    fn next_back(&mut self) -> Option<M> {
        let last = match &mut self.inline {
            Remaining::Few(moves) => moves.iter_mut().rev().find_map(Option::take),
            Remaining::Many(moves) => moves.0.next_back(),
            Remaining::Empty => None,
        };
        last.or_else(|| self.spilled.as_mut()?.next_back())
    }
}

impl<M, const N: usize> ExactSizeIterator for MoveListIter<M, N> {}

impl<M, const N: usize> FusedIterator for MoveListIter<M, N> {}

impl<M: fmt::Debug, const N: usize> fmt::Debug for MoveListIter<M, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MoveListIter").field("len", &self.len()).finish_non_exhaustive()
    }
}
