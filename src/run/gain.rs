//! A puzzle's scores as *gains*: one `i64` in which more is always better. So the searches need
//! only maximize, whatever the aim and the score type.

use std::cmp::Ordering;

use super::halt::Halt;
use super::{Error, SearchFault, Solution, Status};
use crate::game::{Aim, Puzzle, Widen};

/// Worse than any play.
pub(crate) const NO_PLAY: i64 = i64::MIN;
/// The upper bound of a position about which nothing is known. Better than any play.
pub(crate) const UNBOUNDED: i64 = i64::MAX;

/// The gain before the first move. Unsigned 64-bit sums start at one end, to have the whole range.
#[inline]
pub(crate) fn start<G: Puzzle>() -> i64 {
    match G::AIM {
        _ if G::Score::GREATEST <= i64::MAX.into() => 0,
        Aim::Maximize => NO_PLAY + 1,
        Aim::Minimize => UNBOUNDED - 1,
    }
}

/// Whether the puzzle has no score, so that every play is the best.
#[inline]
pub(crate) fn is_unscored<G: Puzzle>() -> bool {
    G::Score::GREATEST == 0
}

/// Whether scores have at most 32 bits. Their sums need no check, as no line has over 2^30 moves.
#[inline]
pub(crate) fn is_narrow<G: Puzzle>() -> bool {
    G::Score::GREATEST <= u32::MAX.into()
}

/// Turns a score into a gain, and a gain back into a score.
#[inline]
pub(crate) fn orient<G: Puzzle>(wide: i128) -> i128 {
    match G::AIM {
        Aim::Maximize => wide,
        Aim::Minimize => -wide,
    }
}

/// What was gained between two points of one play.
#[inline]
pub(crate) fn between<G: Puzzle>(earlier: i64, later: i64) -> i128 {
    if is_narrow::<G>() {
        (later - earlier).into()
    } else {
        i128::from(later) - i128::from(earlier)
    }
}

/// Converts a sum to a gain, or fails if it does not fit.
#[inline]
pub(crate) fn exact(wide: i128) -> Result<i64, Halt> {
    match i64::try_from(wide) {
        Ok(gain) if gain != NO_PLAY && gain != UNBOUNDED => Ok(gain),
        _ => Err(Halt::Fault(SearchFault::Overflow)),
    }
}

/// Fails if `score` is negative, in a puzzle that refuses such costs.
#[inline]
pub(crate) fn check_sign<G: Puzzle>(score: G::Score) -> Result<(), Halt> {
    let is_refused = G::REFUSES_NEGATIVE_COSTS && score.to_wide() < 0;
    if is_refused { Err(SearchFault::NegativeCost.into()) } else { Ok(()) }
}

#[inline]
pub(crate) fn add<G: Puzzle>(gain: i64, score: G::Score) -> Result<i64, Halt> {
    check_sign::<G>(score)?;
    let step = orient::<G>(score.to_wide());
    if is_narrow::<G>() { Ok(gain + step as i64) } else { exact(i128::from(gain) + step) }
}

/// Adds a bound or an estimate, and saturates. It never gives `NO_PLAY`, because a play whose sum
/// is too low to fit is still a play.
#[inline]
pub(crate) fn add_loosely<G: Puzzle>(gain: i64, score: G::Score) -> i64 {
    let step = orient::<G>(score.to_wide());
    if is_narrow::<G>() {
        gain + step as i64
    } else {
        (i128::from(gain) + step).clamp((NO_PLAY + 1).into(), UNBOUNDED.into()) as i64
    }
}

/// The most that a play through this position can gain, if the game has a bound.
#[inline]
pub(crate) fn upper_bound<G: Puzzle>(game: &G, gain: i64) -> Option<i64> {
    game.bound().map(|bound| add_bound::<G>(gain, bound))
}

/// Adds a bound, which may be the value that means "no idea".
#[inline]
pub(crate) fn add_bound<G: Puzzle>(gain: i64, bound: G::Score) -> i64 {
    let is_unbounded = G::AIM.means_unbounded::<G::Score>(bound.to_wide());
    if is_unbounded { UNBOUNDED } else { add_loosely::<G>(gain, bound) }
}

/// Whether a play could beat the upper `bound` of a position that was reached with `gain`. No play
/// beats a bound of 0 on costs that cannot be negative.
#[inline(always)]
pub(crate) fn is_fallible<G: Puzzle>(gain: i64, bound: i64) -> bool {
    !(G::AIM == Aim::Minimize && G::Score::LEAST == 0 && bound == gain)
}

/// Converts an upper bound on whole plays to a score, if it says anything.
pub(crate) fn score_of_bound<G: Puzzle>(bound: i64) -> Option<i128> {
    let is_known = bound != UNBOUNDED && bound != NO_PLAY && !is_unscored::<G>();
    is_known.then(|| orient::<G>(i128::from(bound) - i128::from(start::<G>())))
}

/// Ends the search if a play reaches the `ceiling`. A play above it shows that the bound is wrong.
#[inline]
pub(crate) fn against_ceiling(gain: i64, ceiling: i64) -> Result<(), Halt> {
    match gain.cmp(&ceiling) {
        Ordering::Less => Ok(()),
        Ordering::Equal => Err(Halt::Solved),
        Ordering::Greater => Err(Halt::Fault(SearchFault::Inconsistent)),
    }
}

/// The answer of a search for the best play.
pub(crate) type BestPlay<G> =
    Option<Solution<<G as crate::game::GameState>::Move, <G as Puzzle>::Score>>;

/// Converts a gain back to a score.
///
/// A stopped search may hold a play too poor for the score's type. It then has no answer yet, which
/// is no overflow: the best play may fit.
#[inline]
pub(crate) fn solution<G: Puzzle>(
    gain: i64,
    moves: Vec<G::Move>,
    status: Status,
) -> Result<BestPlay<G>, Error> {
    let gained = i128::from(gain) - i128::from(start::<G>());
    match G::Score::from_wide(orient::<G>(gained)) {
        _ if gain == NO_PLAY => Ok(None),
        Some(score) => Ok(Some(Solution::new(score, moves))),
        None if status != Status::Proven && gained < 0 => Ok(None),
        None => Err(Error::Overflow),
    }
}
