//! How a graph search gets back to a position that waits to be expanded.

use crate::game::{GameState, Keyed, snapshot};
use crate::run::{Charge, ChargedVec, Limit, Memory};

/// Whether a graph search of `start` needs [`Copies`]. It does unless the game has
/// [`Keyed::restore_from_key`], which this function tries on `game`, a clone of `start`.
pub(super) fn needs_copies<G: Keyed>(start: &G, game: &mut G) -> bool {
    match start.borrowed_key() {
        Some(key) => !game.restore_from_key(key),
        None => !game.restore_from_key(&start.key()),
    }
}

/// A [`snapshot`] of the game for each position that waits, unless the closed set can restore
/// positions.
///
/// Either way a waiting position is named by a `u32`, its slot, so an open list moves no states.
pub(super) struct Copies<G> {
    /// If this is `false`, no copy is kept, and a slot is the position's number in the closed set.
    are_needed: bool,
    /// Each copy, with the bytes of heap that are charged for it.
    slots: ChargedVec<Option<(G, usize)>>,
    vacant: ChargedVec<u32>,
    heap: Charge,
}

impl<G: GameState + Clone> Copies<G> {
    pub(super) fn new(are_needed: bool, memory: &Memory) -> Self {
        let (slots, vacant) = (ChargedVec::new(memory), ChargedVec::new(memory));
        Self { are_needed, slots, vacant, heap: Charge::new(memory) }
    }

    /// Returns a slot for `game`, which has this `number` in the closed set.
    #[inline(always)]
    pub(super) fn keep(&mut self, game: &G, number: u32) -> Result<u32, Limit>
    where
        G: Keyed,
    {
        self.keep_with(game, number, |game, memory| memory.heap_of_key(&game.key()))
    }

    /// Like [`keep`](Self::keep), for a game that may have no key. A copy is assumed to own at
    /// least the `heap_of_key`.
    #[inline(always)]
    pub(super) fn keep_with(
        &mut self,
        game: &G,
        number: u32,
        heap_of_key: impl FnOnce(&G, &Memory) -> usize,
    ) -> Result<u32, Limit> {
        if !self.are_needed {
            return Ok(number);
        }
        let (memory, (copy, trails)) = (self.heap.memory(), snapshot::take(game));
        let heap = memory.heap_of_state(&copy, || heap_of_key(game, memory).max(trails));
        self.heap.add(heap)?;
        let slot = self.vacant.pop().unwrap_or(self.slots.len() as u32);
        match self.slots.get_mut(slot as usize) {
            Some(vacant) => *vacant = Some((copy, heap)),
            None => self.slots.push(Some((copy, heap)))?,
        }
        Ok(slot)
    }

    /// Drops all the copies, and gives back their memory.
    pub(super) fn free(&mut self) {
        if self.are_needed {
            *self = Self::new(false, self.heap.memory());
        }
    }

    /// Puts `game` in the position of a slot, and frees the slot. If no copies are kept, it calls
    /// `from_closed_set`.
    #[inline(always)]
    pub(super) fn restore(
        &mut self,
        slot: u32,
        game: &mut G,
        from_closed_set: impl FnOnce(&mut G),
    ) -> Result<(), Limit> {
        match self.remove(slot)? {
            Some(copy) => game.assign_reusing_buffers(copy),
            None => from_closed_set(game),
        }
        Ok(())
    }

    /// Frees a slot, and returns its copy if copies are kept.
    #[inline(always)]
    pub(super) fn remove(&mut self, slot: u32) -> Result<Option<G>, Limit> {
        if !self.are_needed {
            return Ok(None);
        }
        self.vacant.push(slot)?;
        let Some((copy, heap)) = self.slots[slot as usize].take() else { return Ok(None) };
        self.heap.release(heap);
        Ok(Some(copy))
    }
}
