//! The copying style, played in place: the steps from each state of the current line, in one list.

/// Where the closure of [`minimize`](crate::minimize) or [`maximize`](crate::maximize) puts the
/// steps from a state. A move is the index of a step, in the order in which they were pushed.
#[derive(Debug)]
pub struct Steps<S, C> {
    /// The state of a step that is being taken is out of its place.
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

/// The steps from one state.
#[derive(Clone, Copy)]
struct Level {
    first: usize,
    end: usize,
    /// The step to which the next level belongs. It is kept until another is taken, so that going
    /// back along a line and forward again lists nothing twice.
    taken: usize,
}

pub(super) struct Line<S, C> {
    steps: Steps<S, C>,
    levels: Vec<Level>,
    depth: usize,
}

impl<S, C: Copy> Line<S, C> {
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

    /// How many steps the current state has. `list` pushes them, unless they are there.
    #[inline(always)]
    pub(super) fn list(&mut self, list: impl FnOnce(&mut Steps<S, C>)) -> usize {
        if let Some(level) = self.levels.get(self.depth) {
            return level.end - level.first;
        }
        let first = self.steps.list.len();
        list(&mut self.steps);
        let end = self.steps.list.len();
        self.levels.push(Level { first, end, taken: usize::MAX });
        end - first
    }

    /// The score of a step, if the steps are listed.
    #[inline(always)]
    pub(super) fn score(&self, step: usize) -> Option<C> {
        Some(self.steps.list[self.levels.get(self.depth)?.first + step].1)
    }

    /// Takes a step, if the steps are listed, and returns its state.
    #[inline(always)]
    pub(super) fn advance(&mut self, step: usize) -> Option<S> {
        let level = self.levels.get_mut(self.depth)?;
        let (place, end) = (level.first + step, level.end);
        self.depth += 1;
        if std::mem::replace(&mut level.taken, step) != step {
            self.levels.truncate(self.depth);
            self.steps.list.truncate(end);
        }
        self.steps.list[place].0.take()
    }

    /// Puts the state of the last step back. A clone may be taken back past its start.
    #[inline(always)]
    pub(super) fn go_back(&mut self, step: usize, state: S) {
        match self.levels.get(self.depth.wrapping_sub(1)) {
            Some(level) => {
                self.steps.list[level.first + step].0 = Some(state);
                self.depth -= 1;
            }
            None => self.clear(),
        }
    }

    /// The mean bytes of a level, if each state owns `heap`.
    pub(super) fn bytes_a_level(&self, heap: usize) -> usize {
        let steps = self.steps.list.len().div_ceil(self.levels.len().max(1));
        size_of::<Level>() + steps.saturating_mul(size_of::<(Option<S>, C)>() + heap)
    }
}
