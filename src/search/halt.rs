//! Why a search leaves its loop early.

use super::{Error, Limit, Status};

/// One byte, so that the inner loop passes it in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The answer is proven, so the rest of the tree does not matter.
    Solved,
    /// Another worker ended the search, and knows why.
    Dismissed,
    Limit(Limit),
    Overflow,
    Cycle,
    MissingBound,
    Stuck,
    Inconsistent,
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
        Err(Halt::Dismissed) => Ok(Status::Stopped(Limit::Cancelled)),
        Err(Halt::Overflow) => Err(Error::Overflow),
        Err(Halt::Cycle) => Err(Error::Cycle),
        Err(Halt::MissingBound) => Err(Error::MissingBound),
        Err(Halt::Stuck) => Err(Error::Stuck),
        Err(Halt::Inconsistent) => Err(Error::Inconsistent),
    }
}
