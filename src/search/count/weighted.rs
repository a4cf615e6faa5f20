//! Counting with weights, a modulus or both.

use std::ops::ControlFlow::{self, Continue};

use super::Counter;
use super::tally::Plays;
use crate::game::{Puzzle, Widen};
use crate::parallel::{Fork, Part};
use crate::run::{Halt, SearchFault, gain};
use crate::walk::{Recurrence, Visitor};

/// Stands for any number that does not fit. It is no overflow yet: it may be multiplied by 0, or
/// lead to no play.
const TOO_MANY: u128 = u128::MAX - 1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Arithmetic {
    pub(super) has_weights: bool,
    pub(super) modulus: Option<u64>,
}

impl Arithmetic {
    #[inline(always)]
    fn weight<G: Puzzle>(self, score: G::Score) -> Result<u64, Halt> {
        if !self.has_weights || gain::is_unscored::<G>() {
            return Ok(1);
        }
        u64::try_from(score.to_wide()).or(Err(Halt::Fault(SearchFault::NegativeWeight)))
    }

    /// With a modulus, `one` and `other` are below 2^64.
    #[inline(always)]
    fn times(self, one: u128, other: u128) -> u128 {
        if (one | other) >> 64 != 0 {
            return one.saturating_mul(other).min(TOO_MANY);
        }
        let product = u128::from(one as u64) * u128::from(other as u64);
        match (self.modulus, u64::try_from(product)) {
            (Some(modulus), Ok(small)) if small >= modulus => (small % modulus).into(),
            (Some(modulus), Err(_)) => product % u128::from(modulus),
            _ => product,
        }
    }

    /// With a modulus, `one` and `other` are below it.
    #[inline(always)]
    fn plus(self, one: u128, other: u128) -> u128 {
        let sum = one.saturating_add(other);
        match self.modulus {
            None => sum.min(TOO_MANY),
            Some(modulus) => sum.checked_sub(modulus.into()).unwrap_or(sum),
        }
    }
}

/// The weights of a line: their product, and that of its last move.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    line: Plays,
    last: u64,
}

pub(super) struct WeightedTally {
    arithmetic: Arithmetic,
    total: u128,
    /// The weights of the position in which a walk begins.
    pub(super) root: Weights,
}

impl WeightedTally {
    /// Counts the play that stops here, and returns the weight of its end.
    #[inline(always)]
    fn stop<G: Puzzle>(&mut self, game: &G, weights: Weights) -> Result<u128, Halt> {
        let Some(end) = game.end_score() else { return Ok(0) };
        let end = self.arithmetic.times(1, self.arithmetic.weight::<G>(end)?.into());
        self.add(self.arithmetic.times(weights.line.0, end)).map(|()| end)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, plays: u128) -> Result<(), Halt> {
        self.total = self.arithmetic.plus(self.total, plays);
        if self.total == TOO_MANY { Err(Halt::Fault(SearchFault::Overflow)) } else { Ok(()) }
    }
}

impl<G: Puzzle> Visitor<G> for WeightedTally {
    type Node = Weights;

    fn root(&self) -> Weights {
        self.root
    }

    #[inline(always)]
    fn child(&self, game: &G, before: Weights, mv: G::Move) -> Result<Weights, Halt> {
        let last = self.arithmetic.weight::<G>(game.move_score(mv))?;
        Ok(Weights { line: Plays(self.arithmetic.times(before.line.0, last.into())), last })
    }

    #[inline(always)]
    fn enter(&mut self, game: &G, weights: Weights, _: usize) -> Result<bool, Halt> {
        self.stop(game, weights).map(|_| true)
    }
}

impl<G: Puzzle> Recurrence<G> for WeightedTally {
    type Value = Plays;

    #[inline(always)]
    fn prune(&mut self, _: &G, _: Weights) -> Result<Option<Plays>, Halt> {
        Ok(None)
    }

    #[inline(always)]
    fn recall(&mut self, weights: Weights, plays: Plays, _: usize) -> Result<bool, Halt> {
        self.add(self.arithmetic.times(weights.line.0, plays.0)).map(|()| true)
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        weights: Weights,
        _: usize,
    ) -> Result<ControlFlow<Plays, Plays>, Halt> {
        self.stop(game, weights).map(|plays| Continue(Plays(plays)))
    }

    #[inline(always)]
    fn combine(
        &self,
        (_, plays): (Weights, Plays),
        (child, more): (Weights, Plays),
    ) -> Result<Plays, Halt> {
        Ok(Plays(self.arithmetic.plus(plays.0, self.arithmetic.times(child.last.into(), more.0))))
    }

    fn is_trapped(&self, _: &G, _: Weights, _: Weights) -> bool {
        true
    }
}

impl Fork for WeightedTally {
    fn fork(&mut self) -> Self {
        Self { total: 0, ..*self }
    }

    fn join(&mut self, other: Self, part: Part) -> Result<(), Halt> {
        match part {
            Part::Disjoint => return self.add(other.total),
            Part::Whole => self.total = other.total,
            Part::Overlapping => self.total = self.total.max(other.total),
            Part::Needless => {}
        }
        Ok(())
    }
}

impl Counter for WeightedTally {
    fn new(arithmetic: Arithmetic) -> Self {
        Self { arithmetic, total: 0, root: Weights { line: Plays(1), last: 1 } }
    }

    fn count(&self) -> u128 {
        self.total
    }
}
