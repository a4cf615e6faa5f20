//! From a hash to the number of an entry, by open addressing.

use crate::run::system::{advise_huge_pages, prefetch, zeroed};

/// The way to the next slot to try. Neighbouring keys fill a cache line of 16 slots together, so it
/// leads to the next line. It is odd, and so reaches every slot.
const STEP: usize = 17;

/// A power of two of slots, of which some are always vacant. A slot is 0, or else the number of an
/// entry plus one, with bits of its hash in the bits that no such number needs.
#[derive(Default)]
pub(super) struct Index {
    slots: Vec<u32>,
    mask: u32,
}

/// The slot that a new entry gets, and the bits of its hash.
#[derive(Clone, Copy)]
pub(super) struct Vacancy {
    slot: u32,
    tag: u32,
}

impl Index {
    pub(super) const SLOT_BYTES: usize = size_of::<u32>();

    /// `None` if the system has no memory to give.
    pub(super) fn new(slots: usize) -> Option<Self> {
        Some(Self { slots: zeroed(slots).inspect(advise_huge_pages)?, mask: slots as u32 - 1 })
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn clear(&mut self) {
        self.slots.fill(0);
    }

    /// Offers `accept` the entries that may have this hash, until it takes one. A slot with other
    /// hash bits gives a number past every entry, so `accept` tests those by its bounds check.
    #[inline(always)]
    pub(super) fn find<T>(
        &self,
        hash: u64,
        mut accept: impl FnMut(usize) -> Option<T>,
    ) -> Result<T, Vacancy> {
        let (mut slot, tag) = (hash as u32 & self.mask, (hash >> 32) as u32 & !self.mask);
        while let Some(&held @ 1..) = self.slots.get(slot as usize) {
            if let Some(found) = accept((held ^ tag).wrapping_sub(1) as usize) {
                return Ok(found);
            }
            slot = (slot + STEP as u32) & self.mask;
        }
        Err(Vacancy { slot, tag })
    }

    #[inline(always)]
    pub(super) fn vacancy(&self, hash: u64) -> Vacancy {
        let Err(vacancy) = self.find(hash, |_| None::<std::convert::Infallible>);
        vacancy
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, Vacancy { slot, tag }: Vacancy, entry: usize) {
        self.slots[slot as usize] = tag | (entry as u32 + 1);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch::<_, 1>(self.slots.as_ptr().wrapping_add((hash as u32 & self.mask) as usize));
    }
}
