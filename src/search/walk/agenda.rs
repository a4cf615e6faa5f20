//! Moves drawn from their iterator early, to be reordered or looked at ahead of time.

use crate::search::Limit;
use crate::search::memory::Memory;

/// The most moves of one position that wait here: a game's iterator may be endless.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Item<M> {
    Fresh(M),
    /// A move that was put off once, and must not be again.
    PutOff(M),
    /// The iterator has ended, and must not be asked again.
    End,
}

/// A stack of items, each with the depth of its position. The next move is on top.
pub(super) struct Agenda<M>(Vec<(u32, Item<M>)>);

impl<M: Copy + PartialEq> Agenda<M> {
    #[inline]
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, depth: usize) -> Option<Item<M>> {
        self.0.pop_if(|(at, _)| *at as usize == depth).map(|(_, item)| item)
    }

    /// Forgets the moves of every position from `depth` on.
    #[inline(always)]
    pub(super) fn forget(&mut self, depth: usize) {
        while self.0.pop_if(|(at, _)| *at as usize >= depth).is_some() {}
    }

    /// Draws a batch from `rest`, and shows each move to `look`.
    #[inline(always)]
    pub(super) fn draw(
        &mut self,
        depth: usize,
        rest: &mut impl Iterator<Item = M>,
        memory: &Memory,
        mut look: impl FnMut(M),
    ) -> Result<(), Limit> {
        let base = self.0.len();
        for _ in 0..BATCH {
            let Some(mv) = rest.next() else {
                memory.push(&mut self.0, (depth as u32, Item::End))?;
                break;
            };
            look(mv);
            memory.push(&mut self.0, (depth as u32, Item::Fresh(mv)))?;
        }
        self.0[base..].reverse();
        Ok(())
    }

    /// Gives the batch just drawn an order of this worker's own. Workers that took the same order
    /// would fall into step, and then each search what the other does.
    #[inline(always)]
    pub(super) fn stir(&mut self, depth: usize, worker: usize) {
        let drawn = self.drawn(depth);
        let batch = self.0.len() - drawn..;
        if worker % 2 == 1 {
            self.0[batch.clone()].reverse();
        }
        self.0[batch].rotate_right((worker / 2 * (depth + 1)) % drawn.max(1));
    }

    /// How many moves of the position at `depth` wait.
    #[inline(always)]
    fn drawn(&self, depth: usize) -> usize {
        let waits =
            |(at, item): &&(u32, Item<M>)| *at as usize == depth && !matches!(item, Item::End);
        self.0.iter().rev().take_while(waits).count()
    }

    /// Makes `first` the next move of a position just opened, if it is in the first batch.
    #[inline(always)]
    pub(super) fn promote(
        &mut self,
        depth: usize,
        first: M,
        rest: &mut impl Iterator<Item = M>,
        memory: &Memory,
    ) -> Result<(), Limit> {
        let base = self.0.len();
        self.draw(depth, rest, memory, |_| ())?;
        let batch = &mut self.0[base..];
        if let Some(at) =
            batch.iter().position(|item| matches!(item.1, Item::Fresh(mv) if mv == first))
        {
            batch[at..].rotate_left(1);
        }
        Ok(())
    }

    /// Makes `mv` wait for the rest of its batch.
    #[inline(always)]
    pub(super) fn put_off(
        &mut self,
        depth: usize,
        mv: M,
        rest: &mut impl Iterator<Item = M>,
        memory: &Memory,
    ) -> Result<(), Limit> {
        if self.0.last().is_none_or(|(at, _)| *at as usize != depth) {
            self.draw(depth, rest, memory, |_| ())?;
        }
        let place = self.0.len() - self.drawn(depth);
        memory.make_room(&mut self.0)?;
        self.0.insert(place, (depth as u32, Item::PutOff(mv)));
        Ok(())
    }

    /// Makes `mv`, which was just taken back, the next move again.
    pub(super) fn retry(&mut self, depth: usize, mv: M, memory: &Memory) -> Result<(), Limit> {
        self.forget(depth + 1);
        memory.push(&mut self.0, (depth as u32, Item::PutOff(mv)))
    }

    pub(super) fn free(self, memory: &Memory) {
        memory.free(self.0);
    }
}
