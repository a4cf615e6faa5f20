//! Why a search leaves its loop early: a control signal, a limit, or a fault.

use super::{Error, Limit, SearchFault, Status};

/// What the loops return in place of a value. It must be one word, as wide as a score: only then
/// does a `Result<i64, Halt>` come back in registers. So only one variant may have a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Halt {
    /// The answer is proven, so the rest of the tree does not matter.
    Solved,
    /// Another worker has ended the search, and reports the reason itself.
    Aborted,
    /// A resumable search has used up its time slice, and goes on in the next one.
    SliceEnded,
    /// The recursion is moving its frames to the undo stack. The walker that asked for this catches
    /// it.
    Paused,
    /// Another worker is inside this position, so the move should wait. The parent position catches
    /// it.
    Busy,
    // The search is stopped by the `Limit` of the same name, and its answer is the best so far.
    TimeLimit,
    NodeLimit,
    MemoryLimit,
    Cancelled,
    DepthLimit,
    WidthLimit,
    SimulationLimit,
    /// The search has no answer to trust.
    Fault(SearchFault),
}

const _: () = assert!(size_of::<Halt>() == size_of::<i64>());

impl From<Limit> for Halt {
    #[inline(always)]
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Time => Self::TimeLimit,
            Limit::Nodes => Self::NodeLimit,
            Limit::Memory => Self::MemoryLimit,
            Limit::Cancelled => Self::Cancelled,
            Limit::Depth => Self::DepthLimit,
            Limit::Width => Self::WidthLimit,
            Limit::Simulations => Self::SimulationLimit,
        }
    }
}

impl From<SearchFault> for Halt {
    #[inline(always)]
    fn from(fault: SearchFault) -> Self {
        Self::Fault(fault)
    }
}

/// Turns the way in which a search ended into the status of its report, or into an error.
#[inline]
pub(crate) fn status_of(outcome: Result<(), Halt>) -> Result<Status, Error> {
    match outcome {
        Ok(()) | Err(Halt::Solved) => Ok(Status::Proven),
        Err(Halt::Fault(fault)) => Err(fault.into_error()),
        // Only an MPI worker ends a whole search with a signal, and its report is not used.
        Err(halt) => Ok(Status::Stopped(halt.limit().unwrap_or(Limit::Cancelled))),
    }
}

impl Halt {
    /// The limit that has stopped the search, if that is what happened.
    pub(crate) fn limit(self) -> Option<Limit> {
        match self {
            Self::TimeLimit => Some(Limit::Time),
            Self::NodeLimit => Some(Limit::Nodes),
            Self::MemoryLimit => Some(Limit::Memory),
            Self::Cancelled => Some(Limit::Cancelled),
            Self::DepthLimit => Some(Limit::Depth),
            Self::WidthLimit => Some(Limit::Width),
            Self::SimulationLimit => Some(Limit::Simulations),
            _ => None,
        }
    }

    /// For a step outside the search proper, which has no partial answer to give.
    pub(crate) fn into_error(self) -> Error {
        match status_of(Err(self)) {
            Ok(Status::Stopped(limit)) => Error::Stopped(limit),
            Ok(_) => Error::Inconsistent,
            Err(error) => error,
        }
    }
}
