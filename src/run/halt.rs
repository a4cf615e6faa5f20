//! Why a search leaves its loop early.

use super::{Error, Limit, Status};

/// One word, so that the inner loop passes it in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Halt {
    /// The answer is proven, so the rest of the tree does not matter.
    Solved,
    /// Another worker ended the search, and knows why; or a shift is over.
    Dismissed,
    /// The recursion is moving to the heap, and goes on from there. It never leaves a walk.
    Paused,
    /// Another worker is inside this position, so the move should wait. It never leaves a walk.
    Busy,
    /// A game rewound a snapshot to before it was taken, so the search must keep whole copies.
    NeedsJournal,
    Limit(#[cfg_attr(feature = "checkpoint", serde(with = "SentLimit"))] Limit),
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
}

/// Lets ranks send a [`Limit`] without making serde a part of its API.
#[cfg(feature = "checkpoint")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "Limit")]
enum SentLimit {
    Time,
    Nodes,
    Memory,
    Cancelled,
    Depth,
    Width,
    Simulations,
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// What the end of a search means to its caller.
#[inline]
pub(crate) fn status_of(outcome: Result<(), Halt>) -> Result<Status, Error> {
    match outcome {
        Ok(()) | Err(Halt::Solved) => Ok(Status::Proven),
        Err(Halt::Limit(limit)) => Ok(Status::Stopped(limit)),
        Err(Halt::Dismissed | Halt::Paused | Halt::Busy) => Ok(Status::Stopped(Limit::Cancelled)),
        Err(Halt::Overflow) => Err(Error::Overflow),
        Err(Halt::Cycle) => Err(Error::Cycle),
        Err(Halt::MissingBound) => Err(Error::MissingBound),
        Err(Halt::Stuck) => Err(Error::Stuck),
        Err(Halt::Inconsistent | Halt::NeedsJournal) => Err(Error::Inconsistent),
        Err(Halt::DenseKey) => Err(Error::DenseKey),
        Err(Halt::NegativeWeight) => Err(Error::NegativeWeight),
        Err(Halt::NoOutcome) => Err(Error::NoOutcome),
        Err(Halt::NotFinite) => Err(Error::NotFinite),
        Err(Halt::NoSuchPlayer) => Err(Error::NoSuchPlayer),
        Err(Halt::BadPrior) => Err(Error::BadPrior),
        Err(Halt::EndlessPlayout) => Err(Error::EndlessPlayout),
        Err(Halt::MoveOrder) => Err(Error::MoveOrder),
        Err(Halt::OpenRange) => Err(Error::OpenRange),
        Err(Halt::NoConvergence) => Err(Error::NoConvergence),
    }
}

impl Halt {
    /// For a step after a search, which either works or is a fault.
    pub(crate) fn into_error(self) -> Error {
        match status_of(Err(self)) {
            Ok(Status::Stopped(limit)) => Error::Stopped(limit),
            Ok(Status::Proven) => Error::Inconsistent,
            Err(error) => error,
        }
    }
}
