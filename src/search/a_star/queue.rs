//! The lines that wait, best bound first.
//!
//! Bounds mostly fall as the search goes on, which suits a radix heap: a line waits in the bucket
//! of the highest bit in which its bound differs from the current one, and only the nearest bucket
//! is ever sorted out. Where all steps cost the same, each bucket is a layer of breadth-first
//! search.

use std::collections::BinaryHeap;
use std::mem::{replace, take};

use crate::run::gain::{NO_PLAY, UNBOUNDED};
use crate::run::{Limit, Limiter, Memory};

/// An empty bucket with room for more tickets gives its memory back.
const LARGEST_KEPT: usize = 4096;

/// The greatest goes first: by bound, then the deepest, which is nearest to a finished play.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    pub(super) bound: i64,
    pub(super) depth: u32,
    pub(super) link: u32,
    /// Where its position is kept.
    pub(super) seat: u32,
    pub(super) gain: i64,
}

pub(super) struct Queue {
    /// The bound of the tickets in `current`. The last of them is the deepest, and goes first.
    level: i64,
    current: Vec<Ticket>,
    below: [Vec<Ticket>; 64],
    /// A bit for each bucket of `below` that has tickets.
    filled: u64,
    /// Only a bound that is not consistent rises above the level.
    above: BinaryHeap<Ticket>,
    memory: Memory,
}

impl Queue {
    pub(super) fn new(memory: &Memory) -> Self {
        let (below, above) = ([const { Vec::new() }; 64], BinaryHeap::new());
        Self {
            level: UNBOUNDED,
            current: Vec::new(),
            below,
            filled: 0,
            above,
            memory: memory.clone(),
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, ticket: Ticket) -> Result<(), Limit> {
        let bucket = match (ticket.bound ^ self.level).cast_unsigned().checked_ilog2() {
            None => &mut self.current,
            Some(bit) if ticket.bound < self.level => {
                self.filled |= 1 << bit;
                &mut self.below[bit as usize]
            }
            Some(_) => {
                self.reserve_above()?;
                self.above.push(ticket);
                return Ok(());
            }
        };
        self.memory.push(bucket, ticket)
    }

    #[inline(never)]
    fn reserve_above(&mut self) -> Result<(), Limit> {
        let len = self.above.len();
        if len < self.above.capacity() {
            return Ok(());
        }
        let allocate = &mut |room: usize| self.above.try_reserve_exact(room - len);
        self.memory.grow(size_of::<Ticket>(), len, len + 1, allocate)
    }

    /// The best ticket, unless its bound is no more than `bar`.
    #[inline(always)]
    pub(super) fn pop(&mut self, bar: i64, limiter: &Limiter) -> Result<Option<Ticket>, Limit> {
        if self.above.is_empty() && self.current.is_empty() && self.filled != 0 {
            self.descend(bar, limiter)?;
        }
        let best = if self.above.is_empty() { self.current.pop() } else { self.above.pop() };
        Ok(best.filter(|ticket| ticket.bound > bar))
    }

    /// Lowers the level to the best bound that waits, if that is more than `bar`.
    #[inline(never)]
    fn descend(&mut self, bar: i64, limiter: &Limiter) -> Result<(), Limit> {
        let nearest = self.filled.trailing_zeros() as usize;
        let (least, most) =
            self.below[nearest].iter().fold((UNBOUNDED, NO_PLAY), |ends, ticket| {
                (ends.0.min(ticket.bound), ends.1.max(ticket.bound))
            });
        if most <= bar {
            return Ok(());
        }
        let mut bucket = take(&mut self.below[nearest]);
        (self.level, self.filled) = (most, self.filled & (self.filled - 1));
        if least == most {
            bucket = replace(&mut self.current, bucket);
        }
        for (index, ticket) in bucket.drain(..).enumerate() {
            limiter.watch(index)?;
            self.push(ticket)?;
        }
        // Lines of equal gain are equally far from the end, as the bound sees it.
        if self.current.iter().any(|ticket| ticket.gain != self.current[0].gain) {
            self.current.sort_unstable_by_key(|ticket| ticket.depth);
        }
        if bucket.capacity() > LARGEST_KEPT {
            self.memory.free(bucket);
        } else {
            self.below[nearest] = bucket;
        }
        Ok(())
    }

    /// Gives back the memory, and with it the tickets.
    pub(super) fn free(&mut self) {
        let lists = self.below.iter_mut().chain([&mut self.current]).map(take);
        lists.chain([take(&mut self.above).into_vec()]).for_each(|list| self.memory.free(list));
        self.filled = 0;
    }
}
