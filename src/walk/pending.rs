//! Moves that are taken from their iterator early: to be sorted, prefetched or deferred.

use crate::run::{ChargedVec, Limit, Memory};

/// The most moves of one position that are buffered at once, because an iterator may be endless.
const BATCH: usize = 64;
/// The most moves of one position that are sorted. A board of 32 by 32 cells can have as many.
const MOST_ORDERED: usize = 1024;

#[derive(Clone, Copy)]
enum Pending<M> {
    Fresh(M),
    /// A move that was deferred once, and must be searched when it comes up again.
    Deferred(M),
    /// The iterator has ended, and must not be asked again.
    End,
}

/// A stack of moves, each with the depth of its position. The next move is on top.
pub(super) struct PendingMoves<M> {
    stack: ChargedVec<(u32, Pending<M>)>,
    /// Scratch space for sorting.
    unordered: Vec<M>,
}

impl<M: Copy> PendingMoves<M> {
    #[inline]
    pub(super) fn new(memory: &Memory) -> Self {
        Self { stack: ChargedVec::new(memory), unordered: Vec::new() }
    }

    /// The next move of the position at `depth`, and whether it may be deferred. It comes from
    /// `untried` if none is pending. A caller that knows so passes `false` for `has_pending`.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        has_pending: bool,
        depth: usize,
        untried: &mut impl Iterator<Item = M>,
    ) -> Option<(M, bool)> {
        let pending =
            if has_pending { self.stack.pop_if(|(at, _)| *at as usize == depth) } else { None };
        match pending {
            None => untried.next().map(|mv| (mv, true)),
            Some((_, Pending::Fresh(mv))) => Some((mv, true)),
            Some((_, Pending::Deferred(mv))) => Some((mv, false)),
            Some((_, Pending::End)) => None,
        }
    }

    /// Whether anything is pending for the position at `depth`.
    #[inline(always)]
    pub(super) fn has_move_at(&self, depth: usize) -> bool {
        self.stack.last().is_some_and(|(at, _)| *at as usize == depth)
    }

    /// Forgets the moves of every position from `depth` on.
    #[inline(always)]
    pub(super) fn forget(&mut self, depth: usize) {
        while self.stack.pop_if(|(at, _)| *at as usize >= depth).is_some() {}
    }

    /// Buffers a batch of moves from `untried`, and calls `look` on each.
    #[inline(always)]
    pub(super) fn buffer(
        &mut self,
        depth: usize,
        untried: &mut impl Iterator<Item = M>,
        mut look: impl FnMut(M),
    ) -> Result<(), Limit> {
        let base = self.stack.len();
        self.stack.reserve(base + BATCH + 1)?;
        for _ in 0..BATCH {
            let Some(mv) = untried.next() else {
                self.stack.push_reserved((depth as u32, Pending::End));
                break;
            };
            look(mv);
            self.stack.push_reserved((depth as u32, Pending::Fresh(mv)));
        }
        self.stack[base..].reverse();
        Ok(())
    }

    /// Gives the batch that was just buffered an order of this worker's own. Workers that took the
    /// same order would keep searching the same positions at the same time.
    #[inline(always)]
    pub(super) fn permute_for_worker(&mut self, depth: usize, worker: usize) {
        let buffered = self.buffered(depth);
        let batch = self.stack.len() - buffered..;
        if worker % 2 == 1 {
            self.stack[batch.clone()].reverse();
        }
        self.stack[batch].rotate_right((worker / 2 * (depth + 1)) % buffered.max(1));
    }

    /// How many moves of the position at `depth` are pending.
    #[inline(always)]
    fn buffered(&self, depth: usize) -> usize {
        let waits = |(at, pending): &&(u32, Pending<M>)| {
            *at as usize == depth && !matches!(pending, Pending::End)
        };
        self.stack.iter().rev().take_while(waits).count()
    }

    /// Buffers the first moves of a new position, and lets `order` sort them.
    #[inline(never)]
    pub(super) fn reorder(
        &mut self,
        depth: usize,
        untried: &mut impl Iterator<Item = M>,
        order: impl FnOnce(&mut [M]),
    ) -> Result<(), Limit> {
        let moves = &mut self.unordered;
        moves.clear();
        moves.extend(untried.take(MOST_ORDERED));
        order(moves);
        let len = self.stack.len();
        self.stack.reserve(len + moves.len() + 1)?;
        self.stack.extend((moves.len() < MOST_ORDERED).then_some((depth as u32, Pending::End)));
        self.stack.extend(moves.iter().rev().map(|&mv| (depth as u32, Pending::Fresh(mv))));
        Ok(())
    }

    /// Makes `mv` the next move, which may not be deferred.
    #[inline]
    pub(super) fn repeat(&mut self, depth: usize, mv: M) -> Result<(), Limit> {
        self.stack.push((depth as u32, Pending::Deferred(mv)))
    }

    /// Makes `mv` the one move of the root.
    pub(super) fn only(&mut self, mv: M) -> Result<(), Limit> {
        self.stack.push((0, Pending::End))?;
        self.repeat(0, mv)
    }

    /// Puts `mv` behind the other moves of its batch.
    #[inline(always)]
    pub(super) fn defer(
        &mut self,
        depth: usize,
        mv: M,
        untried: &mut impl Iterator<Item = M>,
    ) -> Result<(), Limit> {
        if !self.has_move_at(depth) {
            self.buffer(depth, untried, |_| ())?;
        }
        let len = self.stack.len();
        self.stack.reserve(len + 1)?;
        let index = len - self.buffered(depth);
        self.stack.insert(index, (depth as u32, Pending::Deferred(mv)));
        Ok(())
    }
}
