//! What a search returns.

use std::fmt;
use std::time::Duration;

use super::{Error, Limit};

/// An answer, whether it is proven, and what it cost.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Report<A> {
    /// The answer, or the best so far if the search was stopped.
    pub answer: A,
    /// Whether the answer is proven.
    pub status: Status,
    /// What the search cost.
    pub stats: Stats,
    /// The details of [`Status::WrongBound`], which a `Copy` type cannot hold.
    pub(crate) fault: Option<Box<Error>>,
}

impl<A> Report<A> {
    /// A report, for a [`Search`](crate::Search) of your own.
    pub fn new(answer: A, status: Status, stats: Stats) -> Self {
        Self { answer, status, stats, fault: None }
    }

    /// The same report, with its answer converted.
    #[inline]
    pub(crate) fn map<B>(self, convert: impl FnOnce(A) -> B) -> Report<B> {
        let Self { answer, status, stats, fault } = self;
        Report { answer: convert(answer), status, stats, fault }
    }

    /// The answer, if it is proven.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if a limit stopped the search, and [`Error::WrongBound`] if the answer
    /// beats the puzzle's bound.
    pub fn proven(self) -> Result<A, Error> {
        match self.status {
            Status::Proven => Ok(self.answer),
            Status::Stopped(limit) => Err(Error::Stopped(limit)),
            Status::WrongBound => Err(self.fault.map_or(Error::Inconsistent, |fault| *fault)),
        }
    }
}

impl<A: fmt::Debug> fmt::Debug for Report<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { answer, status, stats, fault } = self;
        let mut report = f.debug_struct("Report");
        report.field("answer", answer).field("status", status).field("stats", stats);
        if let Some(fault) = fault {
            report.field("fault", fault);
        }
        report.finish()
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
    /// The answer is a real play, but it beats the puzzle's [`bound`](crate::Puzzle::bound) or
    /// [`bound_from`](crate::Puzzle::bound_from). So the bound is not admissible, and may have
    /// pruned a better play. [`Report::proven`] says where.
    ///
    /// ```
    /// use gametree::{AStar, Search, Status, minimize};
    ///
    /// // The bound forgets that a stride can take two stairs.
    /// let mut stairs = minimize(
    ///     4u32,
    ///     |&left, steps| for up in 1..=left.min(2) { steps.push(left - up, 1) },
    ///     |&left| (left == 0).then_some(0),
    /// ).with_bound(|&left| left);
    /// let report = AStar::new().search(&mut stairs)?;
    /// assert_eq!(report.status, Status::WrongBound);
    /// let message = report.proven().unwrap_err().to_string();
    /// assert!(message.contains("`bound` is 4, but the rest of the play scores 2"));
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias = "inadmissible")]
    WrongBound,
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
    /// If a limit stopped a search for the best play of a puzzle: a score that no play beats, given
    /// an admissible [`bound`](crate::Puzzle::bound). The best score lies between this and the
    /// answer's. It is `None` if the search knows no such score, and for any other search or
    /// status.
    ///
    /// ```
    #[doc = include_str!("../doc_games/stairs.txt")]
    /// use gametree::{Dfs, Limits, Search};
    ///
    /// let report = Dfs::new().limits(Limits::new().nodes(100)).search(&mut Stairs { left: 60 })?;
    /// assert_eq!(report.stats.bound, Some(30));
    /// assert!(report.answer.is_some_and(|play| play.score > 30));
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias("dual_bound", "best_bound", "optimality_gap"))]
    pub bound: Option<i128>,
}

impl Stats {
    /// Adds the counts and times of another run, and keeps the greater depth and sizes. A bound
    /// belongs to one run, so the sum has none.
    pub(crate) fn add(&mut self, other: &Self) {
        self.bound = None;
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
