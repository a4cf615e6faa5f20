//! Why a search, or a replay, gives no answer.

use std::fmt;

use super::Limit;

/// Why there is no answer to trust. Each message says what to mend, and `Debug` prints it after the
/// variant, so that `unwrap` and `?` in `main` show it too.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A proven answer was asked for, and a limit stopped the search.
    Stopped(Limit),
    /// A sum passed 64 bits, a count passed 128, or the answer does not fit its type.
    Overflow,
    /// The search is caught in a line that repeats a position, or such lines make a count endless.
    Cycle,
    /// The search needs [`Puzzle::bound`](crate::Puzzle::bound), which returned `None`.
    MissingBound,
    /// A two-player game has no move and no result.
    Stuck,
    /// The search met a contradiction: the game's `undo`, key, bound or value range is wrong.
    Inconsistent,
    /// A replayed move is not legal.
    #[non_exhaustive]
    IllegalMove {
        /// Its index in the line.
        index: usize,
        /// The move, as `Debug` prints it.
        name: String,
    },
    /// A replayed line stops where the game is not over.
    Unfinished,
    /// A replayed line does not score what it claims.
    #[non_exhaustive]
    WrongScore {
        /// What the line claims.
        claimed: i128,
        /// What its moves score.
        replayed: i128,
    },
    /// [`Keyed::dense_key`](crate::Keyed::dense_key) gave an index that is not below its `len`, or
    /// two different `len`s.
    DenseKey,
    /// A [weighted](crate::Count::weighted) count met a negative score.
    NegativeWeight,
    /// A count was asked for [modulo](crate::Count::modulo) 0.
    ZeroModulus,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped(limit) => write!(f, "not proven: stopped by {limit}"),
            Self::Overflow => f.write_str(
                "overflow: a sum passed 64 bits, a count passed 128, or the answer does not fit \
                 its type; use a wider `Score` or smaller numbers",
            ),
            Self::Cycle => f.write_str(
                "a cycle of moves makes the lines endless; find one best play with `AStar`, give a \
                 two-player search a depth or time limit, or put a count of moves left in the state \
                 and its key",
            ),
            Self::MissingBound => f.write_str(
                "this search needs `Puzzle::bound` at every position; when minimizing scores that \
                 are never negative, write `fn bound(&self) -> Option<Self::Score> { Some(0) }` \
                 or, with closures, give the scores an unsigned type (`1u32`) or call `with_bound`",
            ),
            Self::Stuck => f.write_str(
                "a position has no move and no result; return `Some` from `result`, or offer a pass",
            ),
            Self::Inconsistent => f.write_str(
                "the rules contradict themselves: `undo`, `key`, `bound` or `value_range` is \
                 wrong; run `check` to find where",
            ),
            Self::IllegalMove { index, name } => {
                write!(f, "move {} of the line, {name}, is not legal there", index + 1)
            }
            Self::Unfinished => f.write_str("the line stops where the game is not over"),
            Self::WrongScore { claimed, replayed } => {
                write!(f, "the line claims {claimed} but scores {replayed}")
            }
            Self::NegativeWeight => f.write_str(
                "a weighted count met a negative score; each score is a number of ways, 0 or more",
            ),
            Self::ZeroModulus => f.write_str("a count cannot be taken modulo 0"),
            Self::DenseKey => f.write_str(
                "`dense_key` must give an index below `len`, and the same `len` at every \
                 position; run `check` to find where it does not",
            ),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = match self {
            Self::Stopped(limit) => return write!(f, "Stopped({limit:?})"),
            Self::IllegalMove { index, name } => {
                return write!(f, "IllegalMove {{ index: {index}, name: {name:?} }}");
            }
            Self::WrongScore { claimed, replayed } => {
                return write!(f, "WrongScore {{ claimed: {claimed}, replayed: {replayed} }}");
            }
            Self::Overflow => "Overflow",
            Self::Cycle => "Cycle",
            Self::MissingBound => "MissingBound",
            Self::Stuck => "Stuck",
            Self::Inconsistent => "Inconsistent",
            Self::Unfinished => "Unfinished",
            Self::DenseKey => "DenseKey",
            Self::NegativeWeight => "NegativeWeight",
            Self::ZeroModulus => "ZeroModulus",
        };
        write!(f, "{variant} ({self})")
    }
}

impl std::error::Error for Error {}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}
