//! The successors of each state on the current line, in one list. They let a puzzle whose closure
//! copies states be played in place.

/// Where the closure of [`minimize`](crate::minimize) or [`maximize`](crate::maximize) puts the
/// steps from a state: its successors, with their scores. A move is the index of a step, in the
/// order in which they were pushed.
#[derive(Debug)]
#[doc(alias = "successors", alias = "neighbors")]
pub struct Steps<S, C> {
    /// The state of a step is `None` while that step is applied.
    list: Vec<(Option<S>, C)>,
}

impl<S, C> Steps<S, C> {
    /// Adds a step that leads to `state`, and adds `score` to the play.
    #[inline]
    pub fn push(&mut self, state: S, score: C) {
        self.list.push((Some(state), score));
    }
}

impl<S, C> Extend<(S, C)> for Steps<S, C> {
    #[inline]
    fn extend<I: IntoIterator<Item = (S, C)>>(&mut self, steps: I) {
        steps.into_iter().for_each(|(state, score)| self.push(state, score));
    }
}

/// Where the steps from one state lie in the list.
#[derive(Clone, Copy)]
struct Level {
    first: usize,
    end: usize,
    /// The step to which the next level belongs. That level is kept until another step is applied,
    /// so that going back along a line and forward again generates nothing twice.
    last_applied: usize,
}

/// The steps from the states of the current line, with one level for each state.
pub(super) struct SuccessorStack<S, C> {
    steps: Steps<S, C>,
    levels: Vec<Level>,
    /// The level of the current state, which is missing until that state is expanded.
    depth: usize,
}

impl<S, C: Copy> SuccessorStack<S, C> {
    #[inline]
    pub(super) const fn new() -> Self {
        Self { steps: Steps { list: Vec::new() }, levels: Vec::new(), depth: 0 }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.steps.list.clear();
        self.levels.clear();
        self.depth = 0;
    }

    /// Returns how many steps the current state has. `generate` pushes them the first time.
    #[inline(always)]
    pub(super) fn expand(&mut self, generate: impl FnOnce(&mut Steps<S, C>)) -> usize {
        if let Some(level) = self.levels.get(self.depth) {
            return level.end - level.first;
        }
        let first = self.steps.list.len();
        generate(&mut self.steps);
        let end = self.steps.list.len();
        self.levels.push(Level { first, end, last_applied: usize::MAX });
        end - first
    }

    /// The score of a step, if the current state is expanded.
    #[inline(always)]
    pub(super) fn score(&self, step: usize) -> Option<C> {
        Some(self.steps.list[self.levels.get(self.depth)?.first + step].1)
    }

    /// Takes the state of a step out of the list, if the current state is expanded.
    #[inline(always)]
    pub(super) fn apply(&mut self, step: usize) -> Option<S> {
        let level = self.levels.get_mut(self.depth)?;
        let (index, end) = (level.first + step, level.end);
        self.depth += 1;
        if std::mem::replace(&mut level.last_applied, step) != step {
            self.levels.truncate(self.depth);
            self.steps.list.truncate(end);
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

    /// The mean bytes of the levels whose step is applied, if each state owns `state_heap` bytes.
    ///
    /// Deeper levels do not count. They are left from an earlier line, or from an earlier search.
    pub(super) fn bytes_per_level(&self, state_heap: usize) -> usize {
        let steps =
            self.levels[..self.depth].last().map_or(0, |last| last.end.div_ceil(self.depth));
        let step_bytes = state_heap.saturating_add(size_of::<(Option<S>, C)>());
        steps.saturating_mul(step_bytes).saturating_add(size_of::<Level>())
    }
}
