//! What branch and bound stores in the table for a position: its value-to-go.

use crate::game::Puzzle;
use crate::run::gain::{self, NO_PLAY, UNBOUNDED};
use crate::run::{Halt, SearchFault};
use crate::table::Compact;

/// The most that the rest of a play can gain: either exactly, or as an upper bound. A pruned
/// subtree gives only a bound, and storing that as exact would hide a better play.
///
/// The number is twice the gain, plus one if it is exact. In this form a parent's value is simply
/// the maximum over its children, and is exact only if no bound exceeds the best exact child.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GainToGo(i64);

/// The code of a gain of zero, in the middle of what a [`Compact`] code holds.
const ZERO_CODE: i64 = 1 << 30;

impl GainToGo {
    /// No play ends from here.
    pub(super) const DEAD_END: Self = Self(i64::MIN + 1);
    /// The least bound. It stands for any gain that is too poor to fit.
    const LEAST: Self = Self(i64::MIN + 2);

    /// A gain that does not fit becomes a bound. That can cost time, but never changes the answer.
    #[inline(always)]
    fn fit(doubled: i128) -> Self {
        Self(doubled.clamp(Self::LEAST.0.into(), Self::BLANK.0.into()) as i64)
    }

    #[inline(always)]
    pub(super) fn exactly<G: Puzzle>(score_so_far: i64, total: i64) -> Self {
        Self::fit(2 * gain::between::<G>(score_so_far, total) + 1)
    }

    #[inline(always)]
    pub(super) fn at_most<G: Puzzle>(score_so_far: i64, total: i64) -> Self {
        Self::fit(2 * gain::between::<G>(score_so_far, total))
    }

    #[inline(always)]
    pub(super) fn is_exact(self) -> bool {
        self.0 & 1 == 1
    }

    /// A position's value, updated with that of one more child. Each comes with the score so far.
    #[inline(always)]
    pub(super) fn best_of<G: Puzzle>(
        (before, best): (i64, Self),
        (after, child): (i64, Self),
    ) -> Result<Self, Halt> {
        Ok(best.max(child.before::<G>(before, after)?))
    }

    /// The value of the position before a move that takes the score so far `from` one gain `to`
    /// another.
    #[inline(always)]
    fn before<G: Puzzle>(self, from: i64, to: i64) -> Result<Self, Halt> {
        Ok(match self {
            Self::DEAD_END => self,
            _ if gain::is_narrow::<G>() => Self(
                self.0.checked_add(2 * (to - from)).ok_or(Halt::Fault(SearchFault::Overflow))?,
            ),
            Self::BLANK => self,
            // Nearly every sum fits 64 bits, in which it takes half as many instructions.
            _ => {
                match to.checked_sub(from).and_then(|step| step.checked_mul(2)?.checked_add(self.0))
                {
                    Some(sum) if (Self::LEAST.0..=Self::BLANK.0).contains(&sum) => Self(sum),
                    _ => Self::fit(i128::from(self.0) + 2 * gain::between::<G>(from, to)),
                }
            }
        })
    }

    /// The gain of the whole play, or its upper bound.
    #[inline(always)]
    pub(super) fn total<G: Puzzle>(self, score_so_far: i64) -> Result<i64, Halt> {
        let to_go = self.0 >> 1;
        match self {
            Self::DEAD_END => Ok(NO_PLAY),
            _ if gain::is_narrow::<G>() => Ok(score_so_far + to_go),
            Self::BLANK => Ok(UNBOUNDED),
            _ if self.is_exact() => gain::exact(i128::from(score_so_far) + i128::from(to_go)),
            _ => Ok(score_so_far.saturating_add(to_go).max(NO_PLAY + 1)),
        }
    }
}

impl Compact for GainToGo {
    const BLANK: Self = Self(i64::MAX - 1);

    #[inline(always)]
    fn is_blank(self) -> bool {
        self == Self::BLANK
    }

    #[inline(always)]
    fn encode(self) -> u64 {
        match self.0.wrapping_add(ZERO_CODE) {
            _ if self == Self::DEAD_END => 0,
            0 => u64::MAX,
            code => code as u64,
        }
    }

    #[inline(always)]
    fn decode(code: u32) -> Self {
        if code == 0 { Self::DEAD_END } else { Self(i64::from(code) - ZERO_CODE) }
    }
}
