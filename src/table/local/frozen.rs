//! The entries of a table whose search is over, as a part of its answer.

use std::hash::Hash;
use std::sync::OnceLock;

use super::Table;
use super::index::Index;
use crate::run::Charge;
use crate::table::hash::local_hash;

/// Entries with distinct keys, which no longer change.
///
/// The first lookup builds the index, unless a finished search has handed over its own. A limit may
/// interrupt the rehashing of that index, and a stopped search has no time to finish it.
pub(crate) struct FrozenTable<K, V> {
    entries: Vec<(K, V)>,
    /// Holds `None` if the system had no memory for the index.
    index: OnceLock<Option<Index>>,
}

impl<K, V: Copy> Table<K, V> {
    /// The entries and the index of a finished search, and the charge that pays for them.
    pub(crate) fn freeze(self) -> (FrozenTable<K, V>, Charge) {
        (FrozenTable { entries: self.entries, index: Some(self.index).into() }, self.charge)
    }
}

impl<K, V: Copy> FrozenTable<K, V> {
    pub(crate) fn new(entries: Vec<(K, V)>) -> Self {
        Self { entries, index: OnceLock::new() }
    }

    /// Keeps the entries whose number `keeps` accepts, which numbers them anew.
    pub(crate) fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        let mut numbers = 0..;
        self.entries.retain(|_| numbers.next().is_some_and(&keeps));
        self.index = OnceLock::new();
    }

    pub(crate) fn entries(&self) -> &[(K, V)] {
        &self.entries
    }
}

impl<K: Eq + Hash, V: Copy> FrozenTable<K, V> {
    #[inline]
    pub(crate) fn get(&self, key: &K) -> Option<V> {
        self.number(key).map(|number| self.entries[number].1)
    }

    /// The place of `key` in [`entries`](Self::entries).
    #[inline]
    pub(crate) fn number(&self, key: &K) -> Option<usize> {
        let matching = |number: usize| {
            self.entries.get(number).filter(|(held, _)| held == key).map(|_| number)
        };
        match self.index.get_or_init(|| self.build_index()) {
            Some(index) => index.find(local_hash(key), matching).ok(),
            None => (0..self.entries.len()).find_map(matching),
        }
    }

    fn build_index(&self) -> Option<Index> {
        let mut index = Index::new((2 * self.entries.len()).next_power_of_two())?;
        for (number, (key, _)) in self.entries.iter().enumerate() {
            index.fill(index.vacancy(local_hash(key)), number);
        }
        Some(index)
    }
}
