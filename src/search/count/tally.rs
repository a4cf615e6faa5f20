//! Counting each play once.

use std::ops::ControlFlow::{self, Continue};

use super::{Arithmetic, Counter};
use crate::game::Puzzle;
use crate::parallel::{Fork, Part};
use crate::run::{Halt, SearchFault};
use crate::table::Compact;
use crate::walk::{Recurrence, Visitor};

/// The plays so far.
pub(super) struct Tally(u128);

impl Tally {
    #[inline(always)]
    pub(super) fn add(&mut self, plays: u128) -> Result<(), Halt> {
        self.0 = self.0.checked_add(plays).ok_or(Halt::Fault(SearchFault::Overflow))?;
        Ok(())
    }
}

impl<G: Puzzle> Visitor<G> for Tally {
    type Node = ();

    fn root(&self) {}

    #[inline(always)]
    fn child(&self, _: &G, (): (), _: G::Move) -> Result<(), Halt> {
        Ok(())
    }

    #[inline(always)]
    fn enter(&mut self, game: &G, (): (), _: usize) -> Result<bool, Halt> {
        if game.end_score().is_some() {
            self.0 += 1;
        }
        Ok(true)
    }
}

/// The plays from a position on. Its alignment adds no padding to a table entry.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
pub(super) struct Plays(pub(super) u128);

impl Compact for Plays {
    const BLANK: Self = Self(u128::MAX);

    #[inline(always)]
    fn is_blank(self) -> bool {
        self.0 == u128::MAX
    }

    #[inline(always)]
    fn encode(self) -> u64 {
        u64::try_from(self.0).unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn decode(code: u32) -> Self {
        Self(code.into())
    }
}

impl<G: Puzzle> Recurrence<G> for Tally {
    type Value = Plays;

    #[inline(always)]
    fn prune(&mut self, _: &G, (): ()) -> Result<Option<Plays>, Halt> {
        Ok(None)
    }

    #[inline(always)]
    fn recall(&mut self, (): (), plays: Plays, _: usize) -> Result<bool, Halt> {
        self.add(plays.0).map(|()| true)
    }

    #[inline(always)]
    fn open(&mut self, game: &G, (): (), _: usize) -> Result<ControlFlow<Plays, Plays>, Halt> {
        let plays = game.end_score().is_some().into();
        self.add(plays).map(|()| Continue(Plays(plays)))
    }

    /// The tally holds both counts already, so their sum fits.
    #[inline(always)]
    fn combine(&self, ((), plays): ((), Plays), ((), more): ((), Plays)) -> Result<Plays, Halt> {
        Ok(Plays(plays.0 + more.0))
    }

    fn is_trapped(&self, _: &G, (): (), (): ()) -> bool {
        true
    }
}

impl Fork for Tally {
    fn fork(&mut self) -> Self {
        Self(0)
    }

    fn join(&mut self, other: Self, part: Part) -> Result<(), Halt> {
        self.add(match part {
            Part::Disjoint => other.0,
            Part::Whole | Part::Overlapping => other.0.saturating_sub(self.0),
            Part::Needless => 0,
        })
    }
}

impl Counter for Tally {
    fn new(_: Arithmetic) -> Self {
        Self(0)
    }

    fn count(&self) -> u128 {
        self.0
    }
}
