//! A worker's own small table, for entries too cheap to be worth a trip to memory or to another core.

use super::bucket::Hashed;
use crate::search::memory::Memory;

/// It must stay in a core's own cache.
const BYTES: usize = 256 << 10;

/// One slot a key, and the newest entry wins. It is empty until it is opened.
pub(super) struct Scratch<K, V>(Vec<Option<(K, V)>>);

impl<K: Eq, V: Copy> Scratch<K, V> {
    const SLOTS: usize = 1 << (BYTES / size_of::<Option<(K, V)>>() + 1).ilog2();

    #[inline]
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    #[inline(always)]
    pub(super) fn is_open(&self) -> bool {
        !self.0.is_empty()
    }

    #[cold]
    pub(super) fn open(&mut self, memory: &Memory) {
        let bytes = Self::SLOTS * size_of::<Option<(K, V)>>();
        if memory.room_for_table() >= bytes && memory.take(bytes).is_ok() {
            self.0.resize_with(Self::SLOTS, || None);
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, wanted: &Hashed<K>) -> Option<V> {
        let (key, value) = self.0.get(wanted.hash as usize % Self::SLOTS)?.as_ref()?;
        (*key == wanted.key).then_some(*value)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, hash: u64, entry: Option<(K, V)>) {
        if let Some(slot) = self.0.get_mut(hash as usize % Self::SLOTS) {
            *slot = entry;
        }
    }

    pub(super) fn free(&mut self, memory: &Memory) {
        memory.give_back(size_of_val(&std::mem::take(&mut self.0)[..]));
    }
}
