//! What a search returns.

use std::time::Duration;

use super::{Error, Limit};

/// An answer, whether it is proven, and what it cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Report<A> {
    /// The answer, or the best so far if the search was stopped.
    pub answer: A,
    /// Whether the answer is proven.
    pub status: Status,
    /// What the search cost.
    pub stats: Stats,
}

impl<A> Report<A> {
    /// A report, for a [`Search`](crate::Search) of your own.
    pub fn new(answer: A, status: Status, stats: Stats) -> Self {
        Self { answer, status, stats }
    }

    /// The answer, if it is proven.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if a limit stopped the search.
    pub fn proven(self) -> Result<A, Error> {
        match self.status {
            Status::Proven => Ok(self.answer),
            Status::Stopped(limit) => Err(Error::Stopped(limit)),
        }
    }
}

/// Whether an answer is proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The answer is exact, given honest keys and bounds.
    Proven,
    /// A limit stopped the search, and the answer is the best so far.
    Stopped(Limit),
}

/// What a search cost, over all its threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("statistics", "nodes_expanded"))]
pub struct Stats {
    /// Moves applied and searched.
    pub nodes: u64,
    /// Time on the clock.
    pub elapsed: Duration,
    /// The most moves from the start at which a position was expanded. For a guess by
    /// `AlphaBeta` it is [`finished_depth`](Self::finished_depth).
    pub depth: usize,
    /// The last depth to which [`AlphaBeta`](crate::AlphaBeta) or [`Expectimax`](crate::Expectimax)
    /// searched every move, or 0. They may prove a game by looking further.
    pub finished_depth: usize,
    /// The playouts that [`Mcts`](crate::Mcts) or [`Nrpa`](crate::Nrpa) finished.
    pub simulations: u64,
    /// Positions that a bound or a cutoff left unfinished.
    pub pruned: u64,
    /// Positions looked up in the table.
    pub table_probes: u64,
    /// Lookups that found their position.
    pub table_hits: u64,
    /// Entries replaced because the table was full.
    pub table_evictions: u64,
    /// The size that the table reached.
    pub table_bytes: usize,
    /// The peak of everything that [`Limits::memory`](crate::Limits::memory) counts.
    pub bytes: usize,
}

impl Stats {
    /// Adds the counts and times of another run, and keeps the greater depth and sizes.
    pub(crate) fn add(&mut self, other: &Self) {
        self.nodes += other.nodes;
        self.elapsed += other.elapsed;
        self.add_except_nodes_and_time(other);
    }

    /// Like `add`, but without the nodes and the time, which a limiter counts.
    #[inline]
    pub(crate) fn add_except_nodes_and_time(&mut self, other: &Self) {
        self.simulations += other.simulations;
        self.pruned += other.pruned;
        self.table_probes += other.table_probes;
        self.table_hits += other.table_hits;
        self.table_evictions += other.table_evictions;
        self.depth = self.depth.max(other.depth);
        self.finished_depth = self.finished_depth.max(other.finished_depth);
        self.table_bytes = self.table_bytes.max(other.table_bytes);
        self.bytes = self.bytes.max(other.bytes);
    }
}

/// How far a running search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Nodes so far, over all threads.
    pub nodes: u64,
    /// Time so far.
    pub elapsed: Duration,
    /// The last depth that [`AlphaBeta`](crate::AlphaBeta) or [`Expectimax`](crate::Expectimax) has
    /// finished, or 0.
    pub finished_depth: usize,
}
