//! An index from a hash to the number of an entry, by open addressing with a fixed stride.

use crate::run::system::{advise_huge_pages, prefetch, zeroed};

/// The distance between the slots of a probe sequence. Neighbouring keys fill a cache line of 16
/// slots together, so the stride leads to the next line. It is odd, and so reaches every slot.
const STRIDE: usize = 17;

/// The number of slots is a power of two, and some slots are always vacant.
///
/// A vacant slot is 0. In any other slot, the bits within `mask` hold the number of an entry plus
/// one. The bits above hold a tag: a part of the hash, which rules out most wrong entries.
#[derive(Default)]
pub(super) struct Index {
    slots: Vec<u32>,
    mask: u32,
}

/// The slot and the tag that a new entry gets.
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

    /// Passes the entry numbers of the probe sequence to `accept`, until it accepts one. A slot
    /// with another tag gives a number that is too large, so the bounds check in `accept` tests the
    /// tag.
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
            slot = (slot + STRIDE as u32) & self.mask;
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
