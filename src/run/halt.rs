//! Why a search leaves its loop early: a control signal, a limit, or a fault.

use super::{Error, Limit, Status};

/// What the loops return in place of a value. It is small and `Copy`, so that passing it up a
/// recursion costs next to nothing.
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
    /// The search is stopped, and its answer is the best so far.
    Limit(#[cfg_attr(feature = "checkpoint", serde(with = "SerdeLimit"))] Limit),
    /// The search has no answer to trust.
    Fault(SearchFault),
}

/// An [`Error`] that a running search can meet. Each is documented at the variant of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum SearchFault {
    Overflow,
    Cycle,
    MissingBound,
    Stuck,
    Inconsistent,
    DenseKey,
    NegativeWeight,
    NoOutcome,
    NotFinite,
    NoSuchPlayer,
    BadPrior,
    EndlessPlayout,
    OpenRange,
    NoConvergence,
    MoveOrder,
    NegativeCost,
    /// The checkpoint cannot be written. The run that tried keeps the cause, and reports that.
    #[cfg(feature = "checkpoint")]
    NotSaved,
}

/// Lets ranks send a [`Limit`] without making serde a part of its API.
#[cfg(feature = "checkpoint")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "Limit")]
enum SerdeLimit {
    Time,
    Nodes,
    Memory,
    Cancelled,
    Depth,
    Width,
    Simulations,
}

impl From<Limit> for Halt {
    #[inline(always)]
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<SearchFault> for Halt {
    #[inline(always)]
    fn from(fault: SearchFault) -> Self {
        Self::Fault(fault)
    }
}

impl SearchFault {
    pub(crate) fn into_error(self) -> Error {
        match self {
            Self::Overflow => Error::Overflow,
            Self::Cycle => Error::Cycle,
            Self::MissingBound => Error::MissingBound,
            Self::Stuck => Error::Stuck,
            Self::Inconsistent => Error::Inconsistent,
            Self::DenseKey => Error::DenseKey,
            Self::NegativeWeight => Error::NegativeWeight,
            Self::NoOutcome => Error::NoOutcome,
            Self::NotFinite => Error::NotFinite,
            Self::NoSuchPlayer => Error::NoSuchPlayer,
            Self::BadPrior => Error::BadPrior,
            Self::EndlessPlayout => Error::EndlessPlayout,
            Self::OpenRange => Error::OpenRange,
            Self::NoConvergence => Error::NoConvergence,
            Self::MoveOrder => Error::MoveOrder,
            Self::NegativeCost => Error::NegativeCost,
            #[cfg(feature = "checkpoint")]
            Self::NotSaved => Error::Checkpoint { message: "the checkpoint was not saved".into() },
        }
    }
}

/// Turns the way in which a search ended into the status of its report, or into an error.
#[inline]
pub(crate) fn status_of(outcome: Result<(), Halt>) -> Result<Status, Error> {
    match outcome {
        Ok(()) | Err(Halt::Solved) => Ok(Status::Proven),
        Err(Halt::Limit(limit)) => Ok(Status::Stopped(limit)),
        Err(Halt::Fault(fault)) => Err(fault.into_error()),
        // Only an MPI worker ends a whole search with a signal, and its report is not used.
        Err(Halt::Aborted | Halt::SliceEnded | Halt::Paused | Halt::Busy) => {
            Ok(Status::Stopped(Limit::Cancelled))
        }
    }
}

impl Halt {
    /// For a step outside the search proper, which has no partial answer to give.
    pub(crate) fn into_error(self) -> Error {
        match status_of(Err(self)) {
            Ok(Status::Stopped(limit)) => Error::Stopped(limit),
            Ok(_) => Error::Inconsistent,
            Err(error) => error,
        }
    }
}
