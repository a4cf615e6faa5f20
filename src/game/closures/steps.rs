//! The list into which a closure pushes its steps.

use crate::game::{Aim, Cutoff, Score};

/// Where the closure of [`minimize`](crate::minimize) or [`maximize`](crate::maximize) puts the
/// steps from a state: its successors, with their scores. A move is the index of a step, in the
/// order in which they were pushed.
#[derive(Debug)]
#[doc(alias = "successors", alias = "neighbors")]
pub struct Steps<S, C> {
    pub(super) list: Vec<Step<S, C>>,
    /// The bound from each step on. It is only as long as the list up to the last call of `cut_off`,
    /// so a puzzle without such calls pays nothing for it.
    bounds: Vec<Option<C>>,
    /// The last bound that `cut_off` was given for the state that is being expanded.
    last_bound: Option<C>,
    /// Whether `cut_off` has returned `true` for that state.
    is_cut: bool,
    cutoff: Cutoff,
    aim: Aim,
}

/// A state and the score of the step to it. The state is `None` while the step is applied.
pub(super) type Step<S, C> = (Option<S>, C);

impl<S, C> Steps<S, C> {
    /// Adds a step that leads to `state`, and adds `score` to the play.
    #[inline]
    pub fn push(&mut self, state: S, score: C) {
        self.list.push((Some(state), score));
    }
}

impl<S, C: Score> Steps<S, C> {
    /// Promises that no play which starts with a step that is not yet pushed adds a better score than
    /// `bound`. That includes the score of the step itself.
    ///
    /// It returns `true` if the search needs none of those steps, and later pushes are then ignored.
    /// So it takes the place of `if so_far + this_move + rest >= best { break }`. Searches that do
    /// not use [`bound_from`](crate::Puzzle::bound_from) always get `false`, as does any search
    /// that has no play yet. So the loop must also end by itself.
    ///
    /// ```
    /// use gametree::{Dfs, Search, minimize};
    ///
    /// // The least sum of three rising numbers whose product is a multiple of 64.
    /// let mut numbers = minimize(
    ///     (3, 0, 1),
    ///     |&(left, last, product), steps| for next in last + 1..100u32 {
    ///         if left == 0 || steps.cut_off(next * left) { break }
    ///         steps.push((left - 1, next, product * next % 64), next);
    ///     },
    ///     |&(left, _, product)| (left == 0 && product == 0).then_some(0),
    /// );
    /// assert_eq!(Dfs::new().search(&mut numbers)?.proven()?.unwrap().score, 14);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias("prune", "break"))]
    #[inline]
    pub fn cut_off(&mut self, bound: C) -> bool {
        if !self.is_cut {
            self.bound_new_steps();
            (self.last_bound, self.is_cut) = (Some(bound), self.cutoff.prunes(self.aim, bound));
        }
        self.is_cut
    }

    /// Gives the last bound to the steps that were pushed after it.
    #[inline(always)]
    fn bound_new_steps(&mut self) {
        while self.bounds.len() < self.list.len() {
            self.bounds.push(self.last_bound);
        }
    }

    #[inline]
    pub(super) fn new(aim: Aim) -> Self {
        let (list, bounds) = (Vec::new(), Vec::new());
        Self { list, bounds, last_bound: None, is_cut: false, cutoff: Cutoff::NONE, aim }
    }

    /// Lets `push_steps` add the steps from one state. If it has left some out for the `cutoff`, this
    /// returns their bound.
    #[inline(always)]
    pub(super) fn generate(
        &mut self,
        cutoff: Cutoff,
        push_steps: impl FnOnce(&mut Self),
    ) -> Option<C> {
        self.cutoff = cutoff;
        push_steps(self);
        self.last_bound?;
        if std::mem::take(&mut self.is_cut) {
            self.list.truncate(self.bounds.len());
            return self.last_bound.take();
        }
        self.bound_new_steps();
        self.last_bound = None;
        None
    }

    #[inline(always)]
    pub(super) fn bound_at(&self, index: usize) -> Option<C> {
        *self.bounds.get(index)?
    }

    #[inline(always)]
    pub(super) fn keep_first(&mut self, len: usize) {
        self.list.truncate(len);
        self.bounds.truncate(len);
    }
}

impl<S, C> Extend<(S, C)> for Steps<S, C> {
    #[inline]
    fn extend<I: IntoIterator<Item = (S, C)>>(&mut self, steps: I) {
        steps.into_iter().for_each(|(state, score)| self.push(state, score));
    }
}
