//! Why a search, or a replay, gives no answer.

use std::fmt;

use super::Limit;

/// Defines [`Error`] and [`SearchFault`] from one list of the errors that have no fields.
macro_rules! errors {
    ($($(#[$doc:meta])* $name:ident = $message:literal,)*) => {
        /// Why there is no answer to trust. Each message says what to mend. Where a variant does
        /// not speak for itself, `Debug` adds the message, so that `unwrap` and `?` in `main` show
        /// it too.
        #[derive(Clone, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Error {
            /// A proven answer was asked for, and a limit stopped the search.
            Stopped(Limit),
            /// A replayed move is not legal.
            #[non_exhaustive]
            IllegalMove {
                /// Its index in the line.
                index: usize,
                /// The move, as `Debug` prints it.
                name: String,
            },
            /// A replayed line does not score what it claims.
            #[non_exhaustive]
            WrongScore {
                /// What the line claims.
                claimed: i128,
                /// What its moves score.
                replayed: i128,
            },
            /// A proven answer was asked for, and the status is
            /// [`WrongBound`](crate::Status::WrongBound).
            #[non_exhaustive]
            WrongBound {
                /// The number of moves before the first position whose bound the play beats.
                index: usize,
                /// The play's move from that position, as `Debug` prints it, or `None` if it
                /// stops there.
                name: Option<String>,
                /// The move whose [`bound_from`](crate::Puzzle::bound_from) is wrong, or `None` if
                /// [`bound`](crate::Puzzle::bound) is.
                from_move: Option<String>,
                /// What the bound says.
                bound: i128,
                /// What the rest of the play scores.
                rest: i128,
            },
            /// A checkpoint cannot be read, used or written. The file is as it was.
            #[non_exhaustive]
            Checkpoint {
                /// The file, the cause and what to do.
                message: String,
            },
            $($(#[$doc])* $name,)*
        }

        impl Error {
            /// The texts of a variant that has no fields.
            fn name_and_message(&self) -> (&'static str, &'static str) {
                match self {
                    $(Self::$name => (stringify!($name), $message),)*
                    _ => ("", ""),
                }
            }
        }

        /// An [`Error`] that fits in one word, so that the loops can return it in a register.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
        #[repr(u64)]
        #[allow(dead_code, reason = "some errors arise only outside the loops")]
        pub(crate) enum SearchFault {
            $($name,)*
            /// The checkpoint cannot be written. The run that tried keeps the cause.
            NotSaved,
        }

        impl SearchFault {
            pub(crate) fn into_error(self) -> Error {
                match self {
                    $(Self::$name => Error::$name,)*
                    Self::NotSaved => {
                        Error::Checkpoint { message: "the checkpoint was not saved".into() }
                    }
                }
            }
        }
    };
}

errors! {
    /// A sum passed 64 bits, a count passed 128, or the answer does not fit its type.
    Overflow = "overflow: a sum passed 64 bits, a count passed 128, or the answer does not fit its \
        type; use a wider `Score` or smaller numbers",
    /// The search is caught in a line that repeats a position, or such lines make a count endless.
    Cycle = "a cycle of moves makes the lines endless; find one best play with `AStar`, give a \
        two-player search a depth or time limit, give `Expectimax` `.cycles` or a depth, or put a \
        count of moves left in the state and its key; if endless play is a draw for two players, \
        return `true` from `repetition_draws` and use memoized `AlphaBeta`, or use `Retrograde`",
    /// The search needs [`Puzzle::bound`](crate::Puzzle::bound), which returned `None`.
    MissingBound = "this search needs `Puzzle::bound` at every position; when minimizing scores \
        that are never negative, write `fn bound(&self) -> Option<Self::Score> { Some(0) }` or, \
        with closures, give the scores an unsigned type (`1u32`) or call `with_bound`",
    /// A player has no move, and the game is not over.
    Stuck = "a position has no move and no result; return `Some` from `result` or `Over` from \
        `to_move`, or offer a pass",
    /// The search met a contradiction: the game's `undo`, key, bound or value range is wrong.
    Inconsistent = "the rules contradict themselves: `undo`, `key`, `bound`, `value_range` or \
        `payoff_range` is wrong; run `check` to find where",
    /// A replayed line stops where the game is not over.
    Unfinished = "the line stops where the game is not over",
    /// [`Keyed::dense_key`](crate::Keyed::dense_key) gave an index that is not below its `len`, or
    /// two different `len`s.
    DenseKey = "`dense_key` must give an index below `len`, and the same `len` at every position; \
        run `check` to find where it does not",
    /// A [weighted](crate::Count::weighted) count met a negative score.
    NegativeWeight = "a weighted count met a negative score; each score is a number of ways, 0 or \
        more",
    /// A count was asked for [modulo](crate::Count::modulo) 0.
    ZeroModulus = "a count cannot be taken modulo 0",
    /// Chance is to move, and there is no outcome with a weight.
    NoOutcome = "chance is to move, but has no outcome; let `outcomes` give one whose weight is \
        not 0",
    /// A payoff, reward or guess is NaN or infinite.
    NotFinite = "a payoff, reward or guess is NaN or infinite; run `check` to find where",
    /// `to_move` names a player for whom the payoff has no number.
    NoSuchPlayer = "`to_move` names a player who has no payoff; players count from 0, and `f64` \
        has one, `ZeroSum` two and `[f64; N]` N",
    /// A [`prior`](crate::GameState::prior) is negative, NaN or infinite.
    BadPrior = "a `prior` is negative, NaN or infinite; give each move a finite one of 0 or more",
    /// A playout has passed four million moves, or has filled the memory with 65,536 or more.
    EndlessPlayout = "a playout does not end; let the rules end every play, or give `Mcts` a \
        `playout_depth`. A `prior` of 0 may hide the only way out. If endless play is a draw for \
        two players, return `true` from `repetition_draws`",
    /// [`Expectimax::cycles`](crate::Expectimax::cycles) met a cycle without a finite
    /// `payoff_range`.
    OpenRange = "positions recur, and solving that needs a finite `payoff_range` at each of them",
    /// The bounds of [`Expectimax::cycles`](crate::Expectimax::cycles) never meet.
    NoConvergence = "the bounds on a cycle never meet, as the players can go round it for ever at \
        no cost; remove the move that waits, or give it a negative reward; if endless play is a \
        draw for two players, use `Retrograde`",
    /// A position gave its moves in another order than before, so a checkpoint or another process
    /// cannot name them by their index.
    MoveOrder = "a position gave its moves in another order than before; checkpoints and MPI name \
        a move by its index, so sort moves that come from a hash set, and let `undo` restore their \
        order; a checkpoint also holds a digest of their `Debug` text, which may change with the \
        version of Rust",
    /// A move of a [`cheapest_path`](crate::cheapest_path) has a negative cost, or
    /// [`Bidirectional`](crate::Bidirectional) met a move that improves the score.
    NegativeCost = "`cheapest_path` or `Bidirectional` met a negative cost, which is a move that \
        improves the score; for scores of both signs use `minimize` or `maximize`, and another \
        search",
    /// [`Bidirectional`](crate::Bidirectional) met a move that no move takes back at the same cost.
    OneWayMove = "`Bidirectional` met a move that no move takes back at the same cost; run `check` \
        to find such a move, or use `AStar`, which allows one-way moves",
    /// [`Distances::dense`](crate::Distances::dense) needs
    /// [`Keyed::dense_key`](crate::Keyed::dense_key), which returned `None`.
    MissingDenseKey = "`.dense()` needs an index for each position; implement `Keyed::dense_key` \
        or, with closures, call `with_dense_key`",
    /// [`Distances::dense`](crate::Distances::dense) found a distance outside 0 to 254.
    DistanceRange = "a dense table holds distances from 0 to 254, and one lies outside; give a \
        `radius` of at most 254, use smaller scores, or leave out `.dense()`",
    /// A search with a [`radius`](crate::Distances::radius) maximizes, or met a negative cost.
    Radius = "a `radius` needs a puzzle that minimizes costs that are not negative; leave it out, \
        and filter the distances",
    /// [`Retrograde`](crate::Retrograde) met a move with [`points`](crate::TwoPlayer::points).
    Points = "retrograde analysis met a move with `points`; keep the score in the state and its \
        key, and return it from `result`",
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Programs match on this value, so it cannot say how deep the search was.
            Self::Stopped(limit @ Limit::Memory) => write!(
                f,
                "not proven: stopped by {limit}; if `stats.depth` is far more than a play needs, a \
                 cycle is likely, and `AStar` can search a puzzle with cycles"
            ),
            Self::Stopped(limit) => write!(f, "not proven: stopped by {limit}"),
            Self::IllegalMove { index, name } => {
                write!(f, "move {} of the line, {name}, is not legal there", index + 1)
            }
            Self::WrongScore { claimed, replayed } => {
                write!(f, "the line claims {claimed} but scores {replayed}")
            }
            Self::WrongBound { index, name, from_move, bound, rest } => {
                f.write_str("not proven: the bound is wrong: ")?;
                match name {
                    Some(name) => write!(f, "before move {} of the line, {name}, ", index + 1)?,
                    None => write!(f, "at the end of the line, after move {index}, ")?,
                }
                match from_move {
                    Some(mv) => write!(f, "`bound_from({mv})` or `cut_off`")?,
                    None => f.write_str("`bound`")?,
                }
                write!(
                    f,
                    " is {bound}, but the rest of the play scores {rest}; no play may beat a bound, \
                     so lower it if you minimize, and raise it if you maximize"
                )
            }
            Self::Checkpoint { message } => f.write_str(message),
            _ => f.write_str(self.name_and_message().1),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = match self {
            Self::Stopped(Limit::Memory) => "Stopped(Memory)",
            Self::Stopped(limit) => return write!(f, "Stopped({limit:?})"),
            Self::IllegalMove { index, name } => {
                return write!(f, "IllegalMove {{ index: {index}, name: {name:?} }}");
            }
            Self::WrongScore { claimed, replayed } => {
                return write!(f, "WrongScore {{ claimed: {claimed}, replayed: {replayed} }}");
            }
            Self::WrongBound { .. } => "WrongBound",
            Self::Checkpoint { .. } => "Checkpoint",
            _ => self.name_and_message().0,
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
