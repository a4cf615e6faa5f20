//! The successors of each state on the current line, in one list. They let a puzzle whose closure
//! copies states be played in place.

use std::ops::Range;

use super::steps::Steps;
use crate::game::{Aim, Cutoff, Score};

/// Where the steps from one state lie in the list.
#[derive(Clone, Copy)]
struct StepRange {
    first: usize,
    end: usize,
    /// Whether [`Steps::cut_off`] has left out the later steps.
    is_cut: bool,
    /// The step to which the next level belongs. That level is kept until another step is applied,
    /// so that going back along a line and forward again generates nothing twice.
    last_applied: usize,
}

impl StepRange {
    /// Where `step` lies in the list, unless it was cut off.
    #[inline(always)]
    fn index_of(&self, step: usize) -> Option<usize> {
        Some(self.first + step).filter(|&index| index < self.end || !self.is_cut)
    }
}

/// The steps from the states of the current line, with one level for each state.
pub(super) struct SuccessorStack<S, C> {
    steps: Steps<S, C>,
    levels: Vec<StepRange>,
    /// The level of the current state, which is missing until that state is expanded.
    depth: usize,
}

impl<S, C: Score> SuccessorStack<S, C> {
    #[inline]
    pub(super) fn new(aim: Aim) -> Self {
        Self { steps: Steps::new(aim), levels: Vec::new(), depth: 0 }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.steps.keep_first(0);
        self.levels.clear();
        self.depth = 0;
    }

    /// Returns all the moves of the current state. `generate` pushes its steps the first time.
    #[inline(always)]
    pub(super) fn expand(&mut self, generate: impl FnOnce(&mut Steps<S, C>)) -> Range<usize> {
        self.expand_within(Cutoff::NONE, generate).0
    }

    /// The same with a `cutoff`, as for [`Steps::generate`]. It also returns the bound of the steps
    /// that were cut off, if any were.
    #[inline(always)]
    pub(super) fn expand_within(
        &mut self,
        cutoff: Cutoff,
        generate: impl FnOnce(&mut Steps<S, C>),
    ) -> (Range<usize>, Option<C>) {
        if let Some(&StepRange { first, end, is_cut, .. }) = self.levels.get(self.depth) {
            if !is_cut {
                return (0..end - first, None);
            }
            self.levels.truncate(self.depth);
            self.steps.keep_first(first);
        }
        let first = self.steps.list.len();
        let cut_bound = self.steps.generate(cutoff, generate);
        let (end, is_cut) = (self.steps.list.len(), cut_bound.is_some());
        self.levels.push(StepRange { first, end, is_cut, last_applied: usize::MAX });
        (0..end - first, cut_bound)
    }

    /// Where a step from the current state lies in the list, if the step has been generated.
    #[inline(always)]
    pub(super) fn index_of(&self, step: usize) -> Option<usize> {
        self.levels.get(self.depth)?.index_of(step)
    }

    #[inline(always)]
    pub(super) fn steps(&self) -> &Steps<S, C> {
        &self.steps
    }

    /// Takes the state of a step out of the list, if the step has been generated.
    #[inline(always)]
    pub(super) fn apply(&mut self, step: usize) -> Option<S> {
        let level = self.levels.get_mut(self.depth)?;
        let (index, end) = (level.index_of(step)?, level.end);
        self.depth += 1;
        if std::mem::replace(&mut level.last_applied, step) != step {
            self.levels.truncate(self.depth);
            self.steps.keep_first(end);
        }
        self.steps.list[index].0.take()
    }

    /// Puts the state of the last step back into the list.
    #[inline(always)]
    pub(super) fn undo(&mut self, step: usize, state: S) {
        match self.levels.get(self.depth.wrapping_sub(1)) {
            Some(level) => {
                self.steps.list[level.first + step].0 = Some(state);
                self.depth -= 1;
            }
            // A clone starts with no levels, and may be taken back past its start.
            None => self.clear(),
        }
    }

    /// The mean bytes of the levels whose step is applied, if each step takes `step_bytes`.
    ///
    /// Deeper levels do not count. They are left from an earlier line, or from an earlier search.
    pub(super) fn bytes_per_level(&self, step_bytes: usize) -> usize {
        let steps =
            self.levels[..self.depth].last().map_or(0, |last| last.end.div_ceil(self.depth));
        steps.saturating_mul(step_bytes).saturating_add(size_of::<StepRange>())
    }
}
