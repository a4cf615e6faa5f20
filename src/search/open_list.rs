//! The open list of A*: the lines that wait to be expanded, best bound first.
//!
//! With a consistent heuristic the best bound only falls, which suits a radix heap. A line waits in
//! the bucket of the highest bit in which its bound differs from the current bound, and only the
//! nearest bucket is ever redistributed. If all moves cost the same, each bucket is a layer of
//! breadth-first search.

use std::collections::BinaryHeap;
use std::mem::swap;

use crate::run::gain::{NO_PLAY, UNBOUNDED};
use crate::run::{Charge, ChargedVec, Limit, Limiter, Memory};

/// An empty list with a larger capacity is freed.
const MAX_IDLE_CAPACITY: usize = 4096;

/// A line that waits. The greatest is expanded first: the line with the best bound and, among
/// those, the deepest, which is nearest to a finished play.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OpenLine {
    /// The textbook's f: the gain plus the heuristic.
    pub(super) bound: i64,
    pub(super) depth: u32,
    /// The number of the line among the parent links.
    pub(super) line: u32,
    /// The slot of its position among the copies.
    pub(super) slot: u32,
    /// The textbook's g.
    pub(super) gain: i64,
}

pub(super) struct OpenList {
    /// The lowest bound of any line that was the best in the list.
    pub(super) current_bound: i64,
    /// The lines with the current bound. The last is the deepest.
    current: ChargedVec<OpenLine>,
    /// The lines with a lower bound, in one list for each occupied bucket. A list that has been
    /// emptied serves the next bucket, so breadth-first search allocates only one.
    lists: Vec<ChargedVec<OpenLine>>,
    /// The index in `lists` of each occupied bucket.
    list_of: [u8; 64],
    /// A bit for each bucket that holds a line, and a bit for each list that does.
    occupied: u64,
    lists_in_use: u64,
    /// The lines with a higher bound, which only an inconsistent heuristic gives.
    above: BinaryHeap<OpenLine>,
    above_charge: Charge,
}

impl OpenList {
    pub(super) fn new(memory: &Memory) -> Self {
        Self {
            current_bound: UNBOUNDED,
            current: ChargedVec::new(memory),
            lists: Vec::new(),
            list_of: [0; 64],
            occupied: 0,
            lists_in_use: 0,
            above: BinaryHeap::new(),
            above_charge: Charge::new(memory),
        }
    }

    pub(super) fn memory(&self) -> &Memory {
        self.current.memory()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, line: OpenLine) -> Result<(), Limit> {
        let bucket = match (line.bound ^ self.current_bound).cast_unsigned().checked_ilog2() {
            None => &mut self.current,
            Some(bit) if line.bound < self.current_bound => {
                if self.occupied >> bit & 1 == 0 {
                    self.occupy(bit as usize);
                }
                &mut self.lists[usize::from(self.list_of[bit as usize])]
            }
            Some(_) => {
                self.reserve_above()?;
                self.above.push(line);
                return Ok(());
            }
        };
        bucket.push(line)
    }

    /// Gives an empty bucket the first list that is not in use.
    #[inline]
    fn occupy(&mut self, bucket: usize) {
        let list = self.lists_in_use.trailing_ones() as usize;
        if list == self.lists.len() {
            self.lists.push(ChargedVec::new(self.memory()));
        }
        self.list_of[bucket] = list as u8;
        self.occupied |= 1 << bucket;
        self.lists_in_use |= 1 << list;
    }

    #[inline(never)]
    fn reserve_above(&mut self) -> Result<(), Limit> {
        let len = self.above.len();
        if len < self.above.capacity() {
            return Ok(());
        }
        let allocate = &mut |capacity: usize| self.above.try_reserve_exact(capacity - len);
        self.above_charge.grow_list(size_of::<OpenLine>(), len, len + 1, allocate)
    }

    /// Takes out the best line, if its bound is more than `threshold`.
    #[inline(always)]
    pub(super) fn pop(
        &mut self,
        threshold: i64,
        limiter: &Limiter,
    ) -> Result<Option<OpenLine>, Limit> {
        if self.above.is_empty() && self.current.is_empty() && self.occupied != 0 {
            self.redistribute(threshold, limiter)?;
        }
        let best = if self.above.is_empty() { self.current.pop() } else { self.above.pop() };
        Ok(best.filter(|line| line.bound > threshold))
    }

    /// Lowers the current bound to the best bound in the nearest bucket, and spreads the lines of
    /// that bucket. If that bound is no more than `threshold`, the search is over.
    #[inline(never)]
    fn redistribute(&mut self, threshold: i64, limiter: &Limiter) -> Result<(), Limit> {
        let nearest = usize::from(self.list_of[self.occupied.trailing_zeros() as usize]);
        let (worst, best) =
            self.lists[nearest].iter().fold((UNBOUNDED, NO_PLAY), |(worst, best), line| {
                (worst.min(line.bound), best.max(line.bound))
            });
        if best <= threshold {
            return Ok(());
        }
        self.current_bound = best;
        if worst == best {
            swap(&mut self.current, &mut self.lists[nearest]);
        }
        self.occupied &= self.occupied - 1;
        for index in 0..self.lists[nearest].len() {
            limiter.watch(index)?;
            self.push(self.lists[nearest][index])?;
        }
        self.lists_in_use &= !(1 << nearest);
        self.lists[nearest].clear();
        if self.lists[nearest].capacity() > MAX_IDLE_CAPACITY {
            self.lists[nearest] = ChargedVec::new(self.memory());
        }
        // Lines with equal gains have equal heuristics, so none of them looks nearer to a goal.
        if self.current.iter().any(|line| line.gain != self.current[0].gain) {
            self.current.sort_unstable_by_key(|line| line.depth);
        }
        Ok(())
    }
}
