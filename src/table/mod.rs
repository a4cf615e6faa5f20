//! The transposition tables.
//!
//! A depth-first loop sees every table through one trait, [`TranspositionTable`]: it probes when it
//! enters a position, and stores when it leaves the position.
//!
//! | Table | Serves | Keeps its entries in |
//! |---|---|---|
//! | [`PuzzleTable`] | a puzzle search on one thread | a [`Table`], or an array by `dense_key` |
//! | [`TwoPlayerTable`] | `AlphaBeta` on one thread | a [`Table`] |
//! | [`TableHandle`] | one of several threads | a [`SharedTable`] |
//!
//! Every table compares whole keys, so a hash collision costs time and never an answer. A table
//! starts empty and grows to the memory limit. Its replacement scheme then evicts the entries that
//! took the least work to compute, or that are old. A table borrows nothing, so it can outlive a
//! search.
//!
//! A search that only goes forwards has a [`ClosedSet`] or another [`DuplicateDetector`] instead.

mod closed_set;
mod dense;
mod duplicates;
mod front_cache;
mod fronts;
mod hash;
mod keys;
mod local;
mod puzzle;
mod shared;
#[cfg(test)]
mod tests;
mod two_player;

pub(crate) use closed_set::ClosedSet;
pub(crate) use dense::Compact;
pub(crate) use duplicates::{Admission, DuplicateDetector, Label};
pub(crate) use fronts::ParetoFronts;
pub(crate) use hash::SEEDS;
pub(crate) use keys::KeySource;
pub(crate) use local::{FrozenTable, HashedKey, Reservation, Table};
pub(crate) use puzzle::PuzzleTable;
pub(crate) use shared::{BusyFlags, SharedTable, TableHandle};
pub(crate) use two_player::TwoPlayerTable;

use crate::run::{Halt, Limiter, Memory, Stats};

/// A transposition table, as a depth-first loop sees it.
///
/// A probe or a store may have to rebuild the table. That takes long, so it watches the limiter.
pub(crate) trait TranspositionTable<G, V>: TableStats {
    /// Whether other workers use the table too.
    const SHARED: bool = false;
    type Keys: KeySource<G>;
    /// Tells [`store`](Self::store) where the probed position belongs, so that the key is hashed
    /// only once.
    type Ticket;

    /// Looks up the current position. Returns its stored value, if any, and a ticket for the store.
    fn probe(&mut self, game: &G, limiter: &mut Limiter)
    -> Result<(Option<V>, Self::Ticket), Halt>;

    /// Stores the value of the position that was probed for `ticket`. `game` is in that position.
    fn store(
        &mut self,
        game: &G,
        ticket: Self::Ticket,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Halt>;

    /// The heap bytes that a ticket for this position owns, and the heap bytes that its key owns.
    fn heap_bytes(game: &G, memory: &Memory) -> (usize, usize) {
        let key = Self::Keys::key(game).map_or(0, |key| memory.heap_of_key(&key));
        (if std::mem::needs_drop::<Self::Ticket>() { key } else { 0 }, key)
    }

    // Prefetching. A loop may ask for all children at once, so that the cache misses overlap.

    /// Whether probes miss the processor's cache so often that prefetching pays.
    fn wants_prefetch(&self, _game: &G) -> bool {
        false
    }

    /// Starts loading the memory that a probe of this position reads first. Returns the hash.
    fn prefetch(&self, _game: &G) -> u64 {
        0
    }

    /// Starts loading the memory that the same probe reads second.
    fn prefetch_entry(&self, _hash: u64) {}

    // Busy flags. Workers that share a table use them to stay out of each other's subtrees.

    /// Tells the other workers that this worker is searching the probed position.
    fn flag_as_busy(&self, _ticket: &mut Self::Ticket) {}

    /// Whether some worker has flagged the probed position.
    #[inline(always)]
    fn is_busy(&self, _ticket: &Self::Ticket) -> bool {
        false
    }

    /// The value that another worker has stored for a position since this worker flagged it.
    fn stored_by_others(&mut self, _ticket: &Self::Ticket) -> Option<V> {
        None
    }

    /// Leaves a position without storing a value, and lowers its flag.
    fn abandon(&self, _ticket: Self::Ticket) {}
}

/// A table that has statistics to report. `()` stands for no table.
pub(crate) trait TableStats {
    fn count_into(&self, stats: &mut Stats);

    /// The statistics of a search that has used this table, and has reached `depth`.
    #[inline]
    fn search_stats(&self, depth: usize, memory: &Memory, limiter: &Limiter) -> Stats {
        let mut stats = Stats { depth, bytes: memory.peak(), ..limiter.stats() };
        self.count_into(&mut stats);
        stats
    }

    /// Prepares a table that is kept for another search. The statistics start again, and the
    /// entries lose [`AGEING`] work classes, so that a full table evicts old entries first.
    fn age(&mut self) {}
}

impl TableStats for () {
    #[inline]
    fn count_into(&self, _: &mut Stats) {}
}

/// The statistics of one worker's probes and stores.
#[derive(Default)]
struct ProbeCounts {
    hits: u64,
    misses: u64,
    evictions: u64,
}

impl ProbeCounts {
    /// Counts the result of a probe, and passes it on.
    #[inline(always)]
    fn record<T>(&mut self, found: Option<T>) -> Option<T> {
        if found.is_some() {
            self.hits += 1;
        } else {
            self.misses += 1;
        }
        found
    }

    fn add_to(&self, stats: &mut Stats) {
        stats.table_probes += self.hits + self.misses;
        stats.table_hits += self.hits;
        stats.table_evictions += self.evictions;
    }
}

/// The work classes that an entry loses with each later search.
const AGEING: u8 = 2;

/// The priority of an entry in the replacement scheme: the logarithm of the size of its subtree.
#[inline(always)]
fn work_class(subtree_size: u64) -> u8 {
    (subtree_size | 1).ilog2() as u8 + 1
}
