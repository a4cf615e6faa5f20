//! Copies of the positions that wait.

use crate::game::{GameState, snapshot};
use crate::run::{Limit, Memory};

/// They lie apart from the queue, which then moves only tickets.
pub(super) struct Copies<G> {
    /// Each with the heap that is charged for it.
    seats: Vec<Option<(G, u32)>>,
    vacant: Vec<u32>,
    /// Whether copies leave out the journals of trails.
    takes_snapshots: bool,
    memory: Memory,
}

impl<G: GameState + Clone> Copies<G> {
    pub(super) fn new(takes_snapshots: bool, memory: &Memory) -> Self {
        Self { seats: Vec::new(), vacant: Vec::new(), takes_snapshots, memory: memory.clone() }
    }

    /// Seats a copy of `game`. `key_heap` says what its key owns.
    #[inline(always)]
    pub(super) fn keep(&mut self, game: &G, key_heap: impl Fn() -> usize) -> Result<u32, Limit> {
        let (copy, trails) =
            if self.takes_snapshots { snapshot::take(game) } else { (game.clone(), 0) };
        let heap = self.memory.heap_of_state(&copy, || key_heap().max(trails));
        let heap = u32::try_from(heap).unwrap_or(u32::MAX);
        self.memory.charge(heap as usize)?;
        let seat = self.vacant.pop().unwrap_or(self.seats.len() as u32);
        match self.seats.get_mut(seat as usize) {
            Some(vacant) => *vacant = Some((copy, heap)),
            None => self.memory.push(&mut self.seats, Some((copy, heap)))?,
        }
        Ok(seat)
    }

    #[inline(always)]
    pub(super) fn take(&mut self, seat: u32) -> Result<Option<G>, Limit> {
        self.memory.push(&mut self.vacant, seat)?;
        Ok(self.seats[seat as usize].take().map(|(copy, heap)| {
            self.memory.give_back(heap as usize);
            copy
        }))
    }

    /// Gives back the memory, and with it the copies.
    pub(super) fn free(&mut self) {
        self.memory.give_back(self.seats.iter().flatten().map(|&(_, heap)| heap as usize).sum());
        self.memory.free(std::mem::take(&mut self.seats));
        self.memory.free(std::mem::take(&mut self.vacant));
    }
}
