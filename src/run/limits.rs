//! How far a search may go.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How far a search may go. By default only memory is limited, to 1 GiB.
///
/// A search that reaches a limit returns its best so far, with
/// [`Status::Stopped`](crate::Status::Stopped). It notices time, nodes and cancellation within
/// 20 ms, plus the game's own code.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// use gametree::{Count, Limit, Limits, Search, Status};
///
/// let limits = Limits::new().nodes(1000).memory(256 << 20);
/// let report = Count::new().limits(limits).search(&mut Stairs { left: 80 })?;
/// assert_eq!(report.status, Status::Stopped(Limit::Nodes));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias("budget", "timeout", "deadline"))]
#[derive(Clone, Debug)]
#[must_use]
pub struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) nodes: Option<u64>,
    /// `None` is the default, under which only the heap that a state declares is counted.
    pub(crate) memory: Option<usize>,
    pub(crate) cancel: Option<Cancel>,
}

impl Limits {
    /// No limit but 1 GiB of memory.
    #[inline]
    pub const fn new() -> Self {
        Self { time: None, nodes: None, memory: None, cancel: None }
    }

    /// Stops after this much time.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Stops after this many nodes, over all threads.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.nodes = Some(nodes);
        self
    }

    /// The bytes that table, stack and frontier may take together, over all threads.
    ///
    /// A full table replaces entries; a full stack or frontier stops the search.
    ///
    /// Giving a limit also counts the heap that keys and copies of the state own. A key's is judged
    /// by what it feeds its hasher, and a state's by its key, unless it has
    /// [`heap_bytes`](crate::GameState::heap_bytes). The search then stays within about twice the
    /// limit. Not counted are the answer, and the first 16 KiB of each list.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Stops once `cancel`, or a clone of it, is cancelled.
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.cancel = Some(cancel);
        self
    }

    /// These limits, with each one that is not set taken from `others`.
    pub(crate) fn or(self, others: &Self) -> Self {
        Self {
            time: self.time.or(others.time),
            nodes: self.nodes.or(others.nodes),
            memory: self.memory.or(others.memory),
            cancel: self.cancel.or_else(|| others.cancel.clone()),
        }
    }

    /// Whether there is no limit of time or nodes.
    pub(crate) fn is_open_ended(&self) -> bool {
        self.time.is_none() && self.nodes.is_none()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

/// Stops searches from outside. Clones share one flag, which stays set.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// use gametree::{Cancel, Count, Limit, Limits, Search, Status};
///
/// let cancel = Cancel::new();
/// let mut search = Count::new().limits(Limits::new().cancel(cancel.clone()));
/// std::thread::spawn(move || cancel.cancel());
/// let report = search.search(&mut Stairs { left: 80 })?;
/// assert_eq!(report.status, Status::Stopped(Limit::Cancelled));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub(crate) Arc<AtomicBool>);

impl Cancel {
    /// A handle that is not cancelled.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that holds this handle.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    #[inline]
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What stopped a search. Its layout may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u64)]
pub enum Limit {
    /// [`Limits::time`].
    Time,
    /// [`Limits::nodes`].
    Nodes,
    /// [`Limits::memory`]. An endless line of moves also ends here.
    Memory,
    /// [`Limits::cancel`].
    Cancelled,
    /// [`AlphaBeta::depth`](crate::AlphaBeta::depth) or
    /// [`Expectimax::depth`](crate::Expectimax::depth).
    Depth,
    /// [`Beam::width`](crate::Beam::width).
    Width,
    /// [`Mcts::simulations`](crate::Mcts::simulations) or
    /// [`Nrpa::simulations`](crate::Nrpa::simulations).
    Simulations,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "the time limit",
            Self::Nodes => "the node limit",
            Self::Memory => {
                "the memory limit (raise it, or look for moves that cycle or never end)"
            }
            Self::Cancelled => "cancellation",
            Self::Depth => "the depth limit",
            Self::Width => "the width of the beam",
            Self::Simulations => "the number of simulations",
        })
    }
}
