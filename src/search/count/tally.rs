//! The visitor of a count.

use std::marker::PhantomData;
use std::ops::ControlFlow::{self, Continue};

use super::arithmetic::{Arithmetic, CountOptions, Plays};
use crate::game::Puzzle;
#[cfg(feature = "checkpoint")]
use crate::parallel::resumable::{PartialResult, PathCodec, Resumable};
use crate::parallel::{Fork, Part};
use crate::run::Halt;
#[cfg(feature = "checkpoint")]
use crate::walk::{Frame, Walker};
use crate::walk::{Recurrence, ScoreVisitor, Visitor};

/// Adds each play to a running total as soon as the walk meets it. So a stopped count has a total
/// too, and the totals of separate tasks simply add up.
pub(crate) struct Tally<A> {
    pub(super) total: u128,
    options: CountOptions,
    arithmetic: PhantomData<A>,
}

impl<A: Arithmetic> Tally<A> {
    pub(super) fn new(options: CountOptions) -> Self {
        Self { total: 0, options, arithmetic: PhantomData }
    }

    /// Adds `plays` that start at the end of a line with these weights.
    #[inline(always)]
    fn add(&mut self, line: A::Weights, plays: u128) -> Result<(), Halt> {
        self.total = A::add_to_total(self.options, self.total, line, plays)?;
        Ok(())
    }

    /// Counts the play that stops in this position, if any, and returns the weight of its end.
    #[inline(always)]
    fn count_end<G: Puzzle>(&mut self, game: &G, line: A::Weights) -> Result<u128, Halt> {
        let Some(end) = game.end_score() else { return Ok(0) };
        let weight = A::end_weight::<G>(self.options, end)?;
        self.add(line, weight).map(|()| weight)
    }
}

impl<G: Puzzle, A: Arithmetic> Visitor<G> for Tally<A> {
    type Node = A::Weights;

    fn root(&self) -> A::Weights {
        A::EMPTY_LINE
    }

    #[inline(always)]
    fn child(&self, game: &G, line: A::Weights, mv: G::Move) -> Result<A::Weights, Halt> {
        A::extend::<G>(self.options, line, || game.move_score(mv))
    }

    #[inline(always)]
    fn enter(&mut self, game: &G, line: A::Weights, _: usize) -> Result<bool, Halt> {
        self.count_end(game, line).map(|_| true)
    }
}

impl<G: Puzzle, A: Arithmetic> ScoreVisitor<G> for Tally<A> {
    #[inline(always)]
    fn after_score(&self, line: A::Weights, score: G::Score) -> Result<A::Weights, Halt> {
        A::extend::<G>(self.options, line, || score)
    }
}

impl<G: Puzzle, A: Arithmetic> Recurrence<G> for Tally<A> {
    type Value = Plays;

    const DEAD_END: Plays = Plays(0);

    #[inline(always)]
    fn table_hit(&mut self, line: A::Weights, plays: Plays, _: usize) -> Result<bool, Halt> {
        self.add(line, plays.0).map(|()| true)
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        line: A::Weights,
        _: usize,
    ) -> Result<ControlFlow<Plays, Plays>, Halt> {
        self.count_end(game, line).map(|plays| Continue(Plays(plays)))
    }

    #[inline(always)]
    fn combine(
        &self,
        (_, plays): (A::Weights, Plays),
        (child, child_plays): (A::Weights, Plays),
    ) -> Result<Plays, Halt> {
        Ok(Plays(A::add_child(self.options, plays.0, child, child_plays.0)))
    }
}

impl<A: Arithmetic> Fork for Tally<A> {
    fn fork(&mut self) -> Self {
        Self::new(self.options)
    }

    fn join(&mut self, other: Self, part: Part) -> Result<(), Halt> {
        match part {
            Part::Disjoint => self.add(A::EMPTY_LINE, other.total)?,
            Part::Whole => self.total = other.total,
            Part::Overlapping => self.total = self.total.max(other.total),
            Part::Redundant => {}
        }
        Ok(())
    }
}

#[cfg(feature = "checkpoint")]
impl<G: Puzzle, A: Arithmetic> Resumable<G> for Tally<A> {
    fn partial_result<F: Frame<G, Search = Self>>(
        dfs: &mut Walker<G, F>,
        _: &mut G,
    ) -> Result<PartialResult, Halt> {
        Ok(PartialResult { count: Some(dfs.search.total), ..PartialResult::default() })
    }

    fn merge(&mut self, found: &PartialResult, _: &mut PathCodec<G>) -> Result<(), Halt> {
        self.add(A::EMPTY_LINE, found.count.unwrap_or(0))
    }
}
