//! The transposition tables. All compare whole keys, and start empty. The hash tables grow to the
//! memory limit, and then replace the entries that were cheapest to compute, unless a search needs
//! them all.
//!
//! | Table | Serves |
//! |---|---|
//! | [`Table`] | one thread |
//! | [`DenseTable`](dense::DenseTable) | one thread, on a game with a `dense_key` |
//! | [`SharedTable`] | several threads |
//! | [`FrontCache`] | searches that need not remember cheap positions, in front of another table |
//!
//! A depth-first loop sees any of them as a [`Memo`]. A search that goes forwards, level by level
//! or best first, has a [`ClosedSet`] or another [`DuplicateDetector`] instead.

mod by_key;
mod closed_set;
mod dense;
mod duplicates;
mod front_cache;
mod fronts;
mod hash;
mod keys;
mod local;
mod one_thread;
mod shared;
#[cfg(test)]
mod tests;

pub(crate) use by_key::{ByKey, Store};
pub(crate) use closed_set::ClosedSet;
pub(crate) use dense::Compact;
pub(crate) use duplicates::{Admission, DuplicateDetector, Label};
pub(crate) use front_cache::FrontCache;
pub(crate) use fronts::ParetoFronts;
pub(crate) use hash::SEEDS;
pub(crate) use keys::KeySource;
pub(crate) use local::{Reservation, Table};
pub(crate) use one_thread::OneThreadMemo;
pub(crate) use shared::{BusyFlags, SharedTable, TableHandle};

use crate::run::{Halt, Limiter, Memory, Stats};

/// What a depth-first loop asks of a table: one probe on entering a position, and one store on
/// leaving it. Either may have to rebuild the table, and then watches the limiter.
pub(crate) trait Memo<G, V>: TableStats {
    /// Whether other workers use the table too.
    const SHARED: bool;
    type Keys: KeySource<G>;
    /// What a probe learns that spares the store some work.
    type Ticket;

    fn probe(&mut self, game: &G, limiter: &mut Limiter)
    -> Result<(Option<V>, Self::Ticket), Halt>;

    fn store(
        &mut self,
        game: &G,
        ticket: Self::Ticket,
        value: V,
        limiter: &mut Limiter,
    ) -> Result<(), Halt>;

    /// The heap that a ticket for this position owns, and that its key does, where that is counted.
    fn heap_bytes(game: &G, memory: &Memory) -> (usize, usize) {
        let key = Self::Keys::key(game).map_or(0, |key| memory.heap_of_key(&key));
        (if std::mem::needs_drop::<Self::Ticket>() { key } else { 0 }, key)
    }

    /// Tells the other workers that this one has been inside the probed position for a while.
    fn flag_as_busy(&self, _ticket: &mut Self::Ticket) {}

    /// Whether another worker has flagged the probed position.
    #[inline(always)]
    fn is_busy(&self, _ticket: &Self::Ticket) -> bool {
        false
    }

    /// What another worker has stored for a position since this one flagged it.
    fn overtaken(&mut self, _ticket: &Self::Ticket) -> Option<V> {
        None
    }

    /// Leaves a position without a value.
    fn abandon(&self, _ticket: Self::Ticket) {}

    /// Whether probes wait on memory so much that it pays to [`prefetch`](Self::prefetch).
    fn wants_prefetch(&self, game: &G) -> bool;

    /// Starts loading what a probe of this position reads first, and returns its hash.
    fn prefetch(&self, game: &G) -> u64;

    /// Starts loading what that probe reads next.
    fn prefetch_entry(&self, hash: u64);
}

/// A table, or `()` for none, that has figures to report.
pub(crate) trait TableStats {
    fn count_into(&self, stats: &mut Stats);
}

impl TableStats for () {
    #[inline]
    fn count_into(&self, _: &mut Stats) {}
}

/// How the probes of a table went.
#[derive(Default)]
struct Counts {
    hits: u64,
    misses: u64,
    evictions: u64,
}

impl Counts {
    #[inline(always)]
    fn note<T>(&mut self, found: Option<T>) -> Option<T> {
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

/// How much it took to compute an entry, on a scale that fits a byte.
#[inline(always)]
fn work_class(steps: u64) -> u8 {
    (steps | 1).ilog2() as u8 + 1
}
