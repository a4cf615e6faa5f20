//! The table of a game that numbers its positions: an array, once that pays.

use super::Counts;
use crate::run::system::{advise_huge_pages, zeroed};
use crate::run::{Halt, MOST_ITEMS, Memory, SearchFault, Stats};

/// The array waits until the search has stored one in so many of the indices. Clearing the cells
/// then costs about as much as hashing has so far.
const WORTHWHILE_SHARE: usize = 128;
/// Marks a cell that holds a value's code. Any other is 0, or the value's place in `wide` plus one.
const INLINE: u32 = 1 << 31;

/// A value whose common cases fit 31 bits.
pub(crate) trait Compact: Copy {
    /// A value that says nothing.
    const BLANK: Self;

    fn is_blank(self) -> bool;

    /// A code for [`decode`](Self::decode). One of 2^31 or more stands for "too wide".
    fn encode(self) -> u64;

    fn decode(code: u32) -> Self;
}

pub(super) struct DenseTable<V> {
    /// Empty while the array is not in use.
    cells: Vec<u32>,
    wide: Vec<V>,
    /// The game's `len`, or 0 before the first probe.
    len: usize,
    /// What was stored before the array was made. `None` from then on, or if it is given up.
    early: Option<Vec<(usize, V)>>,
    counts: Counts,
    memory: Memory,
}

impl<V: Compact> DenseTable<V> {
    #[inline]
    pub(super) fn new(memory: &Memory) -> Self {
        let (cells, wide, early) = (Vec::new(), Vec::new(), Some(Vec::new()));
        Self { cells, wide, len: 0, early, counts: Counts::default(), memory: memory.clone() }
    }

    /// Whether the array is in use, and this dense key is one of its own.
    #[inline(always)]
    pub(super) fn covers(&self, (index, len): (usize, usize)) -> bool {
        index < self.cells.len() && len == self.cells.len()
    }

    /// Holds a dense key to the rules.
    pub(super) fn validate(&mut self, (index, len): (usize, usize)) -> Result<(), Halt> {
        if self.len == 0 {
            self.len = len;
        }
        if index < len && len == self.len {
            Ok(())
        } else {
            Err(Halt::Fault(SearchFault::DenseKey))
        }
    }

    #[inline(always)]
    pub(super) fn get(&mut self, index: usize) -> Option<V> {
        let value = match self.cells[index] {
            cell @ INLINE.. => Some(V::decode(cell - INLINE)),
            0 => None,
            cell => Some(self.wide[cell as usize - 1]),
        };
        self.counts.note(value)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, index: usize, value: V) {
        match value.encode() {
            code if code < u64::from(INLINE) => self.cells[index] = code as u32 + INLINE,
            _ => self.put_wide(index, value),
        }
    }

    #[inline(never)]
    fn put_wide(&mut self, index: usize, value: V) {
        if let cell @ 1..INLINE = self.cells[index] {
            self.wide[cell as usize - 1] = value;
        } else if self.push_if_room(value) {
            self.cells[index] = self.wide.len() as u32;
        } else {
            // An array cannot evict, so the hash table takes over.
            self.counts.evictions += self.wide.len() as u64;
            self.memory.give_back(size_of_val(&std::mem::take(&mut self.cells)[..]));
            self.memory.free(std::mem::take(&mut self.wide));
        }
    }

    fn push_if_room(&mut self, value: V) -> bool {
        let has_room = self.wide.len() < self.wide.capacity() || self.memory.room_for_table() > 0;
        has_room && self.memory.push(&mut self.wide, value).is_ok()
    }

    /// Hears of a value that went into the hash table, and makes the array once it pays.
    pub(super) fn note_early(&mut self, index: usize, value: V) {
        let Some(mut early) = self.early.take() else { return };
        // Half of the room is left for wide values.
        let bytes = self.len.saturating_mul(size_of::<u32>());
        let fits = self.len <= MOST_ITEMS && bytes <= self.memory.room_for_table() / 2;
        if fits && self.memory.push(&mut early, (index, value)).is_ok() {
            if early.len() < self.len / WORTHWHILE_SHARE {
                self.early = Some(early);
                return;
            }
            self.cells = self.memory.allocate(bytes, || zeroed(self.len)).unwrap_or_default();
            advise_huge_pages(&self.cells);
            for &(index, value) in &early {
                if self.covers((index, self.len)) {
                    self.put(index, value);
                }
            }
        }
        self.memory.free(early);
    }

    pub(super) fn count_into(&self, stats: &mut Stats) {
        self.counts.add_to(stats);
        stats.table_bytes += size_of_val(&self.cells[..]) + size_of_val(&self.wide[..]);
    }
}
