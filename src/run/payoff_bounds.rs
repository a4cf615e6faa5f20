//! Proven bounds on the value of a general game, and how a position's bounds follow from the bounds
//! of its moves.

use std::ops::RangeInclusive;

use super::SearchFault;
use super::halt::Halt;
use crate::game::Payoff;

/// The relative difference up to which two sums count as equal but for rounding.
pub(crate) const ROUNDING: f64 = 1e-11;

/// Whether `high` is above `low` by more than rounding.
#[inline]
pub(crate) fn exceeds(high: f64, low: f64) -> bool {
    high > low && high - low > ROUNDING * (1.0 + high.abs().min(low.abs()).min(f64::MAX))
}

/// Whether a player prefers getting `new` to getting `old`. In a game with one number for each
/// player, the tie-break decides what the other players get, so rounding must not break a tie.
#[inline(always)]
pub(crate) fn prefers<P: Payoff>(new: f64, old: f64) -> bool {
    if P::IS_SCALAR { new > old } else { exceeds(new, old) }
}

/// An interval: each component of the value lies between the same components of `low` and `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PayoffBounds<P> {
    pub(crate) low: P,
    pub(crate) high: P,
}

impl<P: Payoff> PayoffBounds<P> {
    #[inline]
    pub(crate) fn unbounded() -> Self {
        Self { low: P::splat(f64::NEG_INFINITY), high: P::splat(f64::INFINITY) }
    }

    #[inline]
    pub(crate) fn exact(value: P) -> Self {
        Self { low: value, high: value }
    }

    /// The bounds of a payoff range. An end that is not a finite number is unbounded.
    #[inline]
    pub(crate) fn within(range: &RangeInclusive<f64>) -> Self {
        let finite_or = |end: f64, infinity| P::splat(if end.is_finite() { end } else { infinity });
        Self {
            low: finite_or(*range.start(), f64::NEG_INFINITY),
            high: finite_or(*range.end(), f64::INFINITY),
        }
    }

    /// The value, if the bounds have met.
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

    #[inline]
    pub(crate) fn widened(self, margin: f64) -> Self {
        Self { low: self.low.plus(P::splat(-margin)), high: self.high.plus(P::splat(margin)) }
    }

    /// Adds one term of an expected value.
    #[inline]
    pub(crate) fn plus_outcome(self, probability: f64, outcome: Self) -> Self {
        let (low, high) = (outcome.low.times(probability), outcome.high.times(probability));
        Self { low: self.low.plus(low), high: self.high.plus(high) }
    }

    /// The absolute value of the bound that is nearer to 0, for the component where that is
    /// greatest. The other bound may be very loose.
    #[inline(always)]
    pub(crate) fn magnitude(self) -> f64 {
        let nearer = self.low.zip_parts(self.high, |low, high| low.abs().min(high.abs()));
        nearer.parts().iter().copied().reduce(f64::max).unwrap_or(0.0)
    }

    /// The least and the most that the player gets.
    #[inline]
    pub(crate) fn seen_by(&self, player: usize) -> (f64, f64) {
        let (low, high) = (self.low.seen_by(player), self.high.seen_by(player));
        if P::sign_for(player) > 0.0 { (low, high) } else { (high, low) }
    }

    /// Replaces the bound on the least that the player gets.
    #[inline]
    pub(crate) fn with_least(mut self, player: usize, least: f64) -> Self {
        let end = if P::sign_for(player) > 0.0 { &mut self.low } else { &mut self.high };
        end.parts_mut()[P::index_of(player)] = least * P::sign_for(player);
        self
    }

    /// Whether the two intervals are disjoint by more than rounding.
    #[inline]
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        let is_above = |one: &Self, other: &Self| {
            one.low.parts().iter().zip(other.high.parts()).any(|(&low, &high)| exceeds(low, high))
        };
        is_above(self, other) || is_above(other, self)
    }

    /// The intersection. If the intervals are disjoint only by rounding, it lies within `other`.
    /// Rounding is relative to the `magnitude` of the terms that were added up, which may cancel.
    #[inline]
    pub(crate) fn intersect(self, other: Self, magnitude: f64) -> Result<Self, Halt> {
        if self.contradicts(&other) && self.contradicts(&other.widened(ROUNDING * magnitude)) {
            return Err(SearchFault::Inconsistent.into());
        }
        Ok(Self { low: other.clamp(self.low), high: other.clamp(self.high) })
    }
}

/// A player's security level (maximin value): the most that the player is sure to get.
#[derive(Clone, Copy)]
pub(crate) struct SecurityLevel {
    player: usize,
    pub(crate) least: f64,
    /// The index of the first move that secures `least`.
    pub(crate) mv: usize,
}

impl SecurityLevel {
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

    /// Whether the move with this index and these bounds can still be the best. A tie goes to the
    /// earlier move, which matters only in a game with one number for each player.
    pub(crate) fn allows<P: Payoff>(&self, mv: usize, bounds: &PayoffBounds<P>) -> bool {
        let most = bounds.seen_by(self.player).1;
        prefers::<P>(most, self.least)
            || mv == self.mv
            || !P::IS_SCALAR && mv < self.mv && !exceeds(self.least, most)
    }

    /// The bounds of the position: the hull of the moves that can still be the best.
    pub(crate) fn bounds<P: Payoff>(
        &self,
        moves: impl Iterator<Item = PayoffBounds<P>>,
    ) -> PayoffBounds<P> {
        let allowed = moves.enumerate().filter(|(mv, bounds)| self.allows(*mv, bounds));
        let hull = allowed.map(|(_, bounds)| bounds).reduce(|one, other| PayoffBounds {
            low: one.low.zip_parts(other.low, f64::min),
            high: one.high.zip_parts(other.high, f64::max),
        });
        hull.unwrap_or(PayoffBounds::unbounded()).with_least(self.player, self.least)
    }
}
