//! The hash table of a search on one thread.
//!
//! Entries lie in a list in the order of their insertion, and an [`Index`] leads to them. A search
//! mostly meets again the positions that it met a short while ago. So the entries that it needs lie
//! close together, and inserting one is an append.

mod frozen;
mod growth;
mod index;

pub(crate) use frozen::FrozenTable;

use std::borrow::Borrow;
use std::hash::Hash;

use super::hash::local_hash;
use super::{AGEING, ProbeCounts, TableStats, work_class};
use crate::game::Keyed;
use crate::run::system::prefetch;
use crate::run::{Charge, Halt, Limit, Limiter, Memory, Stats};
use index::{Index, Vacancy};

/// Entries that take no more bytes than this mostly stay in the processor's caches.
const CACHE_BYTES: usize = 4 << 20;

/// A hash table that compares whole keys. Its capacity is whatever the memory budget allows.
pub(crate) struct Table<K, V> {
    index: Index,
    entries: Vec<(K, V)>,
    /// The [`work_class`] of each entry, or 0 while the entry is only reserved.
    work: Vec<u8>,
    /// How many entries fit before the table must grow or evict.
    capacity: usize,
    /// The [`Reservation`] of the first entry. Eviction moves the entries, so it raises this number
    /// past all earlier reservations, which makes them expire.
    first_reservation: u64,
    /// The heap bytes that the keys own, if the budget counts them.
    key_bytes: usize,
    /// Whether a full table evicts entries. If not, it refuses new keys.
    evicts: bool,
    pub(super) counts: ProbeCounts,
    /// Pays for the index, the entries and `key_bytes`.
    charge: Charge,
}

/// A key with its [`local_hash`].
pub(crate) struct HashedKey<K> {
    hash: u64,
    key: K,
}

/// The place of an entry. It expires when the table next evicts.
#[derive(Clone, Copy)]
pub(crate) struct Reservation(u64);

impl Reservation {
    /// The reservation of a key that has no entry.
    pub(crate) const NONE: Self = Self(0);
}

impl<K: Eq + Hash, V: Copy> Table<K, V> {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self {
            index: Index::default(),
            entries: Vec::new(),
            work: Vec::new(),
            capacity: 0,
            first_reservation: 1,
            key_bytes: 0,
            evicts: true,
            counts: ProbeCounts::default(),
            charge: Charge::new(memory),
        }
    }

    /// A table that never evicts, so that each key keeps its [`number`](Self::number).
    pub(crate) fn without_eviction(memory: &Memory) -> Self {
        Self { evicts: false, ..Self::new(memory) }
    }

    /// The number of an entry in a table without eviction, counted from 0 in the order of
    /// insertion. It fails if the table had no room for the key.
    #[inline(always)]
    pub(super) fn number(&self, Reservation(reservation): Reservation) -> Result<u32, Limit> {
        match reservation.checked_sub(self.first_reservation) {
            None if !self.evicts => Err(Limit::Memory),
            number => Ok(number.unwrap_or(0) as u32),
        }
    }

    #[inline(always)]
    pub(super) fn entry_at(&self, number: u32) -> Option<&(K, V)> {
        self.entries.get(number as usize)
    }

    #[inline(always)]
    pub(super) fn set_value(&mut self, number: u32, value: V) {
        self.entries[number as usize].1 = value;
    }

    /// The entries, in the order of their numbers.
    pub(super) fn into_entries(self) -> Vec<(K, V)> {
        self.entries
    }

    /// Removes every entry, and keeps the capacity.
    pub(super) fn clear(&mut self) {
        self.first_reservation += self.entries.len() as u64;
        self.work[..self.entries.len()].fill(0);
        self.entries.clear();
        self.index.clear();
        self.charge.release(std::mem::take(&mut self.key_bytes));
    }

    /// The number and the value of the entry for `key`, or else the slot for a new entry.
    #[inline(always)]
    fn find(&self, hash: u64, key: &K) -> Result<(usize, V), Vacancy> {
        self.index.find(hash, |number| {
            let (held, value) = self.entries.get(number)?;
            (held == key).then_some((number, *value))
        })
    }

    /// The number of slots that a lookup of `key` reads.
    #[cfg(test)]
    pub(super) fn probe_length(&self, key: &K) -> usize {
        let mut probes = 0;
        let _ = self.index.find(local_hash(key), |number| {
            probes += 1;
            self.entries.get(number).filter(|(held, _)| held == key)
        });
        probes
    }

    /// Appends an entry and returns its number, or `None` if there is no room for it.
    #[inline(always)]
    fn add(
        &mut self,
        hash: u64,
        mut vacancy: Vacancy,
        (key, value): (K, V),
        limiter: &mut Limiter,
    ) -> Result<Option<usize>, Limit> {
        if self.entries.len() >= self.capacity || self.charge.memory().counts_heap_of::<K>() {
            if !self.make_room_for(&key, limiter)? {
                return Ok(None);
            }
            vacancy = self.index.vacancy(hash);
        }
        let number = self.entries.len();
        self.index.fill(vacancy, number);
        self.entries.push((key, value));
        Ok(Some(number))
    }

    /// Probes for `key`, and returns its value and the place of its entry. A new key gets an entry
    /// with the value `blank`, so that [`store`](Self::store) needs no second lookup.
    #[inline(always)]
    pub(crate) fn probe(
        &mut self,
        key: K,
        blank: V,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Reservation), Limit> {
        self.probe_borrowed(local_hash(&key), key, |key| key, blank, limiter)
    }

    /// Probes for the key of a position. A state that is its own key is copied only if it is new.
    #[inline(always)]
    pub(super) fn probe_position<G: Keyed<Key = K>>(
        &mut self,
        game: &G,
        blank: V,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Reservation), Limit> {
        match game.borrowed_key() {
            Some(key) => self.probe_borrowed(local_hash(key), key, |_| game.key(), blank, limiter),
            None => self.probe(game.key(), blank, limiter),
        }
    }

    #[inline(always)]
    fn probe_borrowed<Q: Borrow<K>>(
        &mut self,
        hash: u64,
        key: Q,
        to_owned: impl FnOnce(Q) -> K,
        blank: V,
        limiter: &mut Limiter,
    ) -> Result<(Option<V>, Reservation), Limit> {
        let (value, number) = match self.find(hash, key.borrow()) {
            Ok((number, value)) => (Some(value), Some(number)),
            Err(vacancy) => (None, self.add(hash, vacancy, (to_owned(key), blank), limiter)?),
        };
        let reservation = number.map_or(0, |number| self.first_reservation + number as u64);
        Ok((self.counts.record(value), Reservation(reservation)))
    }

    /// Stores the value of a reserved entry. It calls `key` only if the reservation has expired.
    #[inline(always)]
    pub(crate) fn store(
        &mut self,
        reservation: Reservation,
        value: V,
        key: impl FnOnce() -> Option<K>,
        limiter: &mut Limiter,
    ) -> Result<(), Halt> {
        if !self.overwrite(reservation, value)
            && let Some(key) = key()
        {
            self.store_expired(key, reservation, value, limiter)?;
        }
        Ok(())
    }

    /// Overwrites a reserved entry, and returns `false` if the reservation has expired. The entries
    /// that were added after this entry stand for the size of its subtree.
    #[inline(always)]
    pub(super) fn overwrite(&mut self, Reservation(reservation): Reservation, value: V) -> bool {
        let number = reservation.wrapping_sub(self.first_reservation);
        let len = self.entries.len() as u64;
        if number < len {
            self.entries[number as usize].1 = value;
            self.work[number as usize] = work_class(len - number);
        }
        number < len
    }

    /// Replaces the key of a reserved entry by an equal one. The reservation must not have expired.
    pub(super) fn replace_key(&mut self, Reservation(reservation): Reservation, key: K) {
        self.entries[(reservation - self.first_reservation) as usize].0 = key;
    }

    /// The key of a reserved entry, for a change that leaves it equal. It calls `key` only if the
    /// reservation has expired.
    #[inline]
    pub(crate) fn key_mut(
        &mut self,
        Reservation(reservation): Reservation,
        key: impl FnOnce() -> Option<K>,
    ) -> Option<&mut K> {
        let number = match reservation.checked_sub(self.first_reservation) {
            Some(number) => number as usize,
            None => key().and_then(|key| self.find(local_hash(&key), &key).ok())?.0,
        };
        Some(&mut self.entries[number].0)
    }

    #[cold]
    fn store_expired(
        &mut self,
        key: K,
        Reservation(reservation): Reservation,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Limit> {
        let added_since = self.first_reservation + self.entries.len() as u64 - reservation;
        self.insert(local_hash(&key), key, value, added_since, limiter)
    }

    /// The value of `key`, whose [`local_hash`] is `hash`. It does not count as a probe.
    #[inline(always)]
    pub(super) fn get(&self, hash: u64, key: &K) -> Option<V> {
        self.find(hash, key).ok().map(|(_, value)| value)
    }

    /// Stores a value without a reservation.
    #[inline]
    pub(super) fn insert(
        &mut self,
        hash: u64,
        key: K,
        value: V,
        subtree_size: u64,
        limiter: &mut Limiter,
    ) -> Result<(), Limit> {
        let number = match self.find(hash, &key) {
            Ok((number, _)) => Some(number),
            Err(vacancy) => self.add(hash, vacancy, (key, value), limiter)?,
        };
        if let Some(number) = number {
            self.entries[number].1 = value;
            // The new value builds on the old value, so it inherits the old priority.
            self.work[number] = self.work[number].max(work_class(subtree_size));
        }
        Ok(())
    }

    /// Whether the table has outgrown the caches, and most probes are hits. Each probe is then two
    /// cache misses, with too little work between probes to hide them.
    #[inline(always)]
    pub(super) fn is_memory_bound(&self) -> bool {
        self.entries.len() >= CACHE_BYTES / size_of::<(K, V)>().max(1)
            && self.counts.hits > 2 * self.counts.misses
    }

    #[inline(always)]
    pub(super) fn prefetch_slot(&self, hash: u64) {
        self.index.prefetch(hash);
    }

    #[inline(always)]
    pub(super) fn prefetch_entry(&self, hash: u64) {
        if let Ok(entry) = self.index.find(hash, |number| self.entries.get(number)) {
            prefetch::<_, 1>(entry);
        }
    }
}

impl<K: Eq + Hash> Table<K, ()> {
    /// The [`number`](Self::number) of `key` in a table without eviction, and whether the key is
    /// new.
    #[inline(always)]
    pub(crate) fn intern(&mut self, key: K, limiter: &mut Limiter) -> Result<(u32, bool), Limit> {
        self.intern_hashed(HashedKey { hash: local_hash(&key), key }, limiter)
    }

    /// Starts to load the slot of `key` into the cache, for a later
    /// [`intern_hashed`](Self::intern_hashed).
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: K) -> HashedKey<K> {
        let hash = local_hash(&key);
        self.prefetch_slot(hash);
        HashedKey { hash, key }
    }

    /// Does what [`intern`](Self::intern) does, and need not hash the key again.
    #[inline(always)]
    pub(crate) fn intern_hashed(
        &mut self,
        HashedKey { hash, key }: HashedKey<K>,
        limiter: &mut Limiter,
    ) -> Result<(u32, bool), Limit> {
        let (known, reservation) = self.probe_borrowed(hash, key, |key| key, (), limiter)?;
        Ok((self.number(reservation)?, known.is_none()))
    }
}

impl<K, V> TableStats for Table<K, V> {
    fn count_into(&self, stats: &mut Stats) {
        self.counts.add_to(stats);
        stats.table_bytes += self.charge.bytes();
    }

    fn age(&mut self) {
        self.counts = ProbeCounts::default();
        for work in &mut self.work[..self.entries.len()] {
            *work = work.saturating_sub(AGEING).max(1);
        }
    }
}
