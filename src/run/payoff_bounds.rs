//! What is proven about the value of a general game, and how that follows from the moves.

use std::ops::RangeInclusive;

use super::SearchFault;
use super::halt::Halt;
use crate::game::Payoff;

/// How far apart two sums may be, as a share of their size, if they differ only by rounding.
const ROUNDING: f64 = 1e-11;

/// Whether `high` is above `low` by more than rounding.
#[inline]
pub(crate) fn exceeds(high: f64, low: f64) -> bool {
    high > low && high - low > ROUNDING * (1.0 + high.abs().min(low.abs()).min(f64::MAX))
}

/// Whether a player prefers getting `new` to getting `old`. Where the others have numbers of their
/// own, a tie decides what they get, and so rounding must not break it.
#[inline(always)]
pub(crate) fn prefers<P: Payoff>(new: f64, old: f64) -> bool {
    if P::IS_SCALAR { new > old } else { exceeds(new, old) }
}

/// Each number of the value lies between those of `low` and `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PayoffBounds<P> {
    pub(crate) low: P,
    pub(crate) high: P,
}

impl<P: Payoff> PayoffBounds<P> {
    #[inline]
    pub(crate) fn open() -> Self {
        Self { low: P::splat(f64::NEG_INFINITY), high: P::splat(f64::INFINITY) }
    }

    #[inline]
    pub(crate) fn exact(value: P) -> Self {
        Self { low: value, high: value }
    }

    /// An end that is no finite number is open.
    #[inline]
    pub(crate) fn within(range: &RangeInclusive<f64>) -> Self {
        let end = |end: f64, open: f64| P::splat(if end.is_finite() { end } else { open });
        Self { low: end(*range.start(), f64::NEG_INFINITY), high: end(*range.end(), f64::INFINITY) }
    }

    #[inline]
    pub(crate) fn value(&self) -> Option<P> {
        (self.low == self.high).then_some(self.low)
    }

    #[inline]
    pub(crate) fn clamp(&self, value: P) -> P {
        let at_least = value.zip_parts(self.low, |part, low| if part < low { low } else { part });
        at_least.zip_parts(self.high, |part, high| if part > high { high } else { part })
    }

    #[inline]
    pub(crate) fn plus(self, reward: P) -> Self {
        Self { low: reward.plus(self.low), high: reward.plus(self.high) }
    }

    /// Adds an outcome that has this `probability`.
    #[inline]
    pub(crate) fn plus_outcome(self, probability: f64, outcome: Self) -> Self {
        let (low, high) = (outcome.low.times(probability), outcome.high.times(probability));
        Self { low: self.low.plus(low), high: self.high.plus(high) }
    }

    /// The least and the most that the player gets.
    #[inline]
    pub(crate) fn seen_by(&self, player: usize) -> (f64, f64) {
        let (low, high) = (self.low.seen_by(player), self.high.seen_by(player));
        if P::sign_for(player) > 0.0 { (low, high) } else { (high, low) }
    }

    /// The same, but the least that the player gets is `least`.
    #[inline]
    pub(crate) fn with_least(mut self, player: usize, least: f64) -> Self {
        let end = if P::sign_for(player) > 0.0 { &mut self.low } else { &mut self.high };
        end.parts_mut()[P::index_of(player)] = least * P::sign_for(player);
        self
    }

    /// Whether no value lies within both.
    #[inline]
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        let is_above = |one: &Self, other: &Self| {
            one.low.parts().iter().zip(other.high.parts()).any(|(&low, &high)| exceeds(low, high))
        };
        is_above(self, other) || is_above(other, self)
    }

    /// What is known from both. Where they miss each other by rounding, `other` counts.
    #[inline]
    pub(crate) fn narrowed(self, other: Self) -> Result<Self, Halt> {
        if self.contradicts(&other) {
            return Err(Halt::Fault(SearchFault::Inconsistent));
        }
        Ok(Self { low: other.clamp(self.low), high: other.clamp(self.high) })
    }
}

/// The most that a player is sure to get, and the first move that makes sure of it.
#[derive(Clone, Copy)]
pub(crate) struct Guarantee {
    player: usize,
    pub(crate) least: f64,
    pub(crate) mv: usize,
}

impl Guarantee {
    pub(crate) fn of<P: Payoff>(
        player: usize,
        moves: impl Iterator<Item = PayoffBounds<P>>,
    ) -> Self {
        let none = Self { player, least: f64::NEG_INFINITY, mv: 0 };
        moves.enumerate().fold(none, |best, (mv, bounds)| match bounds.seen_by(player).0 {
            least if prefers::<P>(least, best.least) => Self { player, least, mv },
            _ => best,
        })
    }

    /// Whether the player may yet make this move. A tie goes to the first, which matters only to
    /// players with numbers of their own.
    pub(crate) fn allows<P: Payoff>(&self, mv: usize, bounds: &PayoffBounds<P>) -> bool {
        let most = bounds.seen_by(self.player).1;
        prefers::<P>(most, self.least)
            || mv == self.mv
            || !P::IS_SCALAR && mv < self.mv && !exceeds(self.least, most)
    }

    /// The bounds of the position with these moves.
    pub(crate) fn bounds<P: Payoff>(
        &self,
        moves: impl Iterator<Item = PayoffBounds<P>>,
    ) -> PayoffBounds<P> {
        let allowed = moves.enumerate().filter(|(mv, bounds)| self.allows(*mv, bounds));
        let hull = allowed.map(|(_, bounds)| bounds).reduce(|one, other| PayoffBounds {
            low: one.low.zip_parts(other.low, f64::min),
            high: one.high.zip_parts(other.high, f64::max),
        });
        hull.unwrap_or(PayoffBounds::open()).with_least(self.player, self.least)
    }
}
