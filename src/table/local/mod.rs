//! The hash table of a search on one thread.
//!
//! Entries lie in order of arrival, behind an [`Index`]. A search mostly meets again what it met a
//! short while ago, so the entries that it needs are close together, and a new one is an append.

mod growth;
mod index;

use std::borrow::Borrow;
use std::hash::Hash;

use super::by_key::Store;
use super::hash::neighbourly;
use super::{Counts, TableStats, work_class};
use crate::game::Keyed;
use crate::run::system::prefetch;
use crate::run::{Limit, Limiter, Memory, Stats};
use index::{Index, Vacancy};

/// Entries of no more than this mostly stay in the processor's nearer caches.
const CACHE_BYTES: usize = 4 << 20;

pub(crate) struct Table<K, V> {
    index: Index,
    entries: Vec<(K, V)>,
    /// The [`work_class`] of each entry, or 0 while it is only reserved.
    work: Vec<u8>,
    /// How many entries fit before the table must grow or evict.
    room: usize,
    /// The [`Reservation`] of the first entry. Evicting moves entries, and raises this past all
    /// reservations that are out.
    first_reservation: u64,
    /// The heap that the keys own, where that is counted.
    key_bytes: usize,
    /// Whether a full table makes room, or refuses new keys.
    evicts: bool,
    counts: Counts,
    memory: Memory,
}

/// Where an entry lies, until the table next evicts.
#[derive(Clone, Copy)]
pub(crate) struct Reservation(u64);

impl Reservation {
    pub(crate) const NONE: Self = Self(0);
}

impl<K: Eq + Hash, V: Copy> Table<K, V> {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self {
            index: Index::default(),
            entries: Vec::new(),
            work: Vec::new(),
            room: 0,
            first_reservation: 1,
            key_bytes: 0,
            evicts: true,
            counts: Counts::default(),
            memory: memory.clone(),
        }
    }

    /// A table that never evicts, so that the number of an entry names it for good.
    pub(crate) fn lasting(memory: &Memory) -> Self {
        Self { evicts: false, ..Self::new(memory) }
    }

    /// The number of an entry in a lasting table, unless it found no room.
    #[inline(always)]
    pub(crate) fn number(&self, Reservation(reservation): Reservation) -> Result<u32, Limit> {
        match reservation.checked_sub(self.first_reservation) {
            None if !self.evicts => Err(Limit::Memory),
            number => Ok(number.unwrap_or(0) as u32),
        }
    }

    #[inline(always)]
    pub(crate) fn key_at(&self, number: u32) -> Option<&K> {
        self.entries.get(number as usize).map(|(key, _)| key)
    }

    /// The keys, in the order of their numbers.
    pub(crate) fn into_keys(self) -> impl Iterator<Item = K> {
        self.entries.into_iter().map(|(key, _)| key)
    }

    /// Forgets every entry, and keeps the room.
    pub(crate) fn clear(&mut self) {
        self.first_reservation += self.entries.len() as u64;
        self.work[..self.entries.len()].fill(0);
        self.entries.clear();
        self.index.clear();
        self.memory.give_back(std::mem::take(&mut self.key_bytes));
    }

    /// The number and the value of the entry for `key`.
    #[inline(always)]
    fn find(&self, hash: u64, key: &K) -> Result<(usize, V), Vacancy> {
        self.index.find(hash, |number| {
            let (held, value) = self.entries.get(number)?;
            (held == key).then_some((number, *value))
        })
    }

    #[cfg(test)]
    pub(super) fn probes_for(&self, key: &K) -> usize {
        let mut probes = 0;
        let _ = self.index.find(neighbourly(key), |number| {
            probes += 1;
            self.entries.get(number).filter(|(held, _)| held == key)
        });
        probes
    }

    /// The number of a new entry, unless there is no memory even for one.
    #[inline(always)]
    fn add(
        &mut self,
        hash: u64,
        mut vacancy: Vacancy,
        entry: (K, V),
        limiter: &mut Limiter,
    ) -> Result<Option<usize>, Limit> {
        if self.entries.len() >= self.room || self.memory.counts_heap_of::<K>() {
            if !self.make_room_for(&entry.0, limiter)? {
                return Ok(None);
            }
            vacancy = self.index.vacancy(hash);
        }
        let number = self.entries.len();
        self.index.fill(vacancy, number);
        self.entries.push(entry);
        Ok(Some(number))
    }

    /// The value of `key`. A key that is new gets an entry of `blank`, so that
    /// [`settle`](Self::settle) needs no second lookup.
    #[inline(always)]
    pub(crate) fn reserve(
        &mut self,
        key: K,
        blank: V,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Reservation), Limit> {
        self.reserve_as(key, |key| key, blank, limiter)
    }

    /// Reserves the key of a position, and copies a state that is its own key only if it is new.
    #[inline(always)]
    pub(crate) fn reserve_position<G: Keyed<Key = K>>(
        &mut self,
        game: &G,
        blank: V,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Reservation), Limit> {
        match game.borrowed_key() {
            Some(key) => self.reserve_as(key, |_| game.key(), blank, limiter),
            None => self.reserve(game.key(), blank, limiter),
        }
    }

    #[inline(always)]
    fn reserve_as<Q: Borrow<K>>(
        &mut self,
        key: Q,
        to_owned: impl FnOnce(Q) -> K,
        blank: V,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Reservation), Limit> {
        let hash = neighbourly(key.borrow());
        let (value, number) = match self.find(hash, key.borrow()) {
            Ok((number, value)) => (Some(value), Some(number)),
            Err(vacancy) => (None, self.add(hash, vacancy, (to_owned(key), blank), limiter)?),
        };
        let reservation = number.map_or(0, |number| self.first_reservation + number as u64);
        Ok((self.counts.note(value), Reservation(reservation)))
    }

    /// Writes a reserved entry, and says whether it was still there. Its work is taken to be the
    /// number of entries that came after it.
    #[inline(always)]
    pub(crate) fn settle(&mut self, Reservation(reservation): Reservation, value: V) -> bool {
        let number = reservation.wrapping_sub(self.first_reservation);
        let len = self.entries.len() as u64;
        if number < len {
            self.entries[number as usize].1 = value;
            self.work[number as usize] = work_class(len - number);
        }
        number < len
    }

    /// Stores a value whose reservation has lapsed.
    #[cold]
    pub(crate) fn settle_late(
        &mut self,
        key: K,
        Reservation(reservation): Reservation,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Limit> {
        let since = self.first_reservation + self.entries.len() as u64 - reservation;
        self.put(neighbourly(&key), key, value, since, limiter)
    }

    /// Whether the table has outgrown the caches, and most probes are hits. Each is then two waits
    /// for memory, with too little work between them to hide one.
    #[inline(always)]
    pub(super) fn waits_on_memory(&self) -> bool {
        self.entries.len() >= CACHE_BYTES / size_of::<(K, V)>().max(1)
            && self.counts.hits > 2 * self.counts.misses
    }

    #[inline(always)]
    pub(super) fn prefetch_entry(&self, hash: u64) {
        if let Ok(entry) = self.index.find(hash, |number| self.entries.get(number)) {
            prefetch::<_, 1>(entry);
        }
    }
}

impl<K: Eq + Hash, V: Copy> Store<K, V> for Table<K, V> {
    const SHARED: bool = false;

    #[inline(always)]
    fn hash(key: &K) -> u64 {
        neighbourly(key)
    }

    #[inline(always)]
    fn get(&mut self, hash: u64, key: &K) -> Option<V> {
        let value = self.peek(hash, key);
        self.counts.note(value)
    }

    #[inline(always)]
    fn peek(&mut self, hash: u64, key: &K) -> Option<V> {
        self.find(hash, key).ok().map(|(_, value)| value)
    }

    #[inline]
    fn put(
        &mut self,
        hash: u64,
        key: K,
        value: V,
        nodes: u64,
        limiter: &mut Limiter,
    ) -> Result<(), Limit> {
        let number = match self.find(hash, &key) {
            Ok((number, _)) => Some(number),
            Err(vacancy) => self.add(hash, vacancy, (key, value), limiter)?,
        };
        if let Some(number) = number {
            self.entries[number].1 = value;
            // The new value builds on the old, so it keeps the old one's worth.
            self.work[number] = self.work[number].max(work_class(nodes));
        }
        Ok(())
    }

    #[inline(always)]
    fn is_large(&self) -> bool {
        self.index.len() >= 1 << 18
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        self.index.prefetch(hash);
    }
}

impl<K: Eq + Hash, V: Copy> TableStats for Table<K, V> {
    fn count_into(&self, stats: &mut Stats) {
        self.counts.add_to(stats);
        stats.table_bytes += self.bytes() + self.key_bytes;
    }
}
