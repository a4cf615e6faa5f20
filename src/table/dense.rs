//! A direct-address table: an array with one cell for each `dense_key` of a game.

use super::{ProbeCounts, TableStats};
use crate::run::system::{advise_huge_pages, zeroed};
use crate::run::{Charge, ChargedVec, Halt, MOST_ITEMS, Memory, SearchFault, Stats};

/// The array is allocated once the search has stored one value for every so many cells. Clearing
/// the cells then costs about as much as hashing has cost so far.
const CELLS_PER_EARLY_STORE: usize = 128;
/// Marks a cell that holds the code of a value. Any other cell is 0 if it is empty, or else the
/// index of its value in `wide` plus one.
const INLINE: u32 = 1 << 31;

/// A value whose common cases fit in 31 bits.
pub(crate) trait Compact: Copy {
    /// The value of an entry that is reserved and not yet stored.
    const BLANK: Self;

    fn is_blank(self) -> bool;

    /// A code for [`decode`](Self::decode). A code of 2^31 or more means "too wide".
    fn encode(self) -> u64;

    fn decode(code: u32) -> Self;
}

pub(super) struct DenseTable<V> {
    /// Empty while the array is not in use.
    cells: Vec<u32>,
    cells_charge: Charge,
    /// The values that do not fit in a cell.
    wide: ChargedVec<V>,
    /// The number of dense keys that the game declares, or 0 before the first probe.
    len: usize,
    /// The stores to copy into the array when it is allocated. `None` once the array is allocated,
    /// or has turned out not to fit.
    early_stores: Option<ChargedVec<(usize, V)>>,
    counts: ProbeCounts,
}

impl<V: Compact> DenseTable<V> {
    #[inline]
    pub(super) fn new(memory: &Memory) -> Self {
        Self {
            cells: Vec::new(),
            cells_charge: Charge::new(memory),
            wide: ChargedVec::new(memory),
            len: 0,
            early_stores: Some(ChargedVec::new(memory)),
            counts: ProbeCounts::default(),
        }
    }

    /// Whether the array is in use, and has a cell for this dense key.
    #[inline(always)]
    pub(super) fn covers(&self, (index, len): (usize, usize)) -> bool {
        index < self.cells.len() && len == self.cells.len()
    }

    /// Checks that the index is in range, and that the game always declares the same range.
    pub(super) fn validate(&mut self, (index, len): (usize, usize)) -> Result<(), Halt> {
        if self.len == 0 {
            self.len = len;
        }
        if index < len && len == self.len { Ok(()) } else { Err(SearchFault::DenseKey.into()) }
    }

    #[inline(always)]
    pub(super) fn get(&mut self, index: usize) -> Option<V> {
        let value = match self.cells[index] {
            cell @ INLINE.. => Some(V::decode(cell - INLINE)),
            0 => None,
            cell => Some(self.wide[cell as usize - 1]),
        };
        self.counts.record(value)
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, index: usize, value: V) {
        match value.encode() {
            code if code < u64::from(INLINE) => self.cells[index] = code as u32 + INLINE,
            _ => self.insert_wide(index, value),
        }
    }

    #[inline(never)]
    fn insert_wide(&mut self, index: usize, value: V) {
        let has_room =
            self.wide.len() < self.wide.capacity() || self.wide.memory().room_for_table() > 0;
        if let cell @ 1..INLINE = self.cells[index] {
            self.wide[cell as usize - 1] = value;
        } else if has_room && self.wide.push(value).is_ok() {
            self.cells[index] = self.wide.len() as u32;
        } else {
            // An array has no replacement scheme, so the hash table takes over.
            self.counts.evictions += self.wide.take().len() as u64;
            self.cells = Vec::new();
            self.cells_charge.release(self.cells_charge.bytes());
        }
    }

    /// Notes a value that went into the hash table, and allocates the array once that pays.
    pub(super) fn note_early_store(&mut self, index: usize, value: V) {
        let Some(early_stores) = &mut self.early_stores else { return };
        // Half of the room is left for wide values.
        let bytes = self.len.saturating_mul(size_of::<u32>());
        let fits = self.len <= MOST_ITEMS && bytes <= early_stores.memory().room_for_table() / 2;
        if !fits || early_stores.push((index, value)).is_err() {
            self.early_stores = None;
        } else if let Some(stores) =
            self.early_stores.take_if(|stores| stores.len() >= self.len / CELLS_PER_EARLY_STORE)
        {
            self.cells = self.cells_charge.allocate(bytes, || zeroed(self.len)).unwrap_or_default();
            advise_huge_pages(&self.cells);
            for &(index, value) in stores.iter() {
                if self.covers((index, self.len)) {
                    self.insert(index, value);
                }
            }
        }
    }
}

impl<V> TableStats for DenseTable<V> {
    fn count_into(&self, stats: &mut Stats) {
        self.counts.add_to(stats);
        stats.table_bytes += self.cells_charge.bytes() + size_of_val(&self.wide[..]);
    }
}
