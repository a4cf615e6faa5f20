//! The list into which a closure pushes its steps.

use crate::game::{Aim, Score};

/// A slack at which [`Steps::cut_off`] is always `false`.
pub(crate) const NOTHING_TO_CUT: i128 = i128::MIN;

/// Where the closure of [`minimize`](crate::minimize) or [`maximize`](crate::maximize) puts the
/// steps from a state: its successors, with their scores. A move is the index of a step, in the
/// order in which they were pushed.
#[derive(Debug)]
#[doc(alias = "successors", alias = "neighbors")]
pub struct Steps<S, C> {
    pub(super) list: Vec<Step<S, C>>,
    aim: Aim,
    /// The search needs only steps from which the rest of a play could gain more than this.
    slack: i128,
    /// The bound that `cut_off` was given since the last push.
    rest_bound: Option<C>,
    /// Whether `cut_off` was called for the current state, and whether it has returned `true`.
    has_bounds: bool,
    is_cut: bool,
}

#[derive(Debug)]
pub(super) struct Step<S, C> {
    /// `None` while the step is applied.
    pub(super) state: Option<S>,
    pub(super) score: C,
    /// What [`bound_from`](crate::Puzzle::bound_from) returns for the step.
    pub(super) bound_from: Option<C>,
}

impl<S, C> Steps<S, C> {
    /// Adds a step that leads to `state`, and adds `score` to the play.
    #[inline]
    pub fn push(&mut self, state: S, score: C) {
        if !self.is_cut {
            self.list.push(Step { state: Some(state), score, bound_from: self.rest_bound.take() });
        }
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
            let wide = bound.to_wide();
            let gain = if self.aim == Aim::Maximize { wide } else { -wide };
            self.is_cut = gain <= self.slack && !self.aim.means_unbounded::<C>(wide);
            (self.rest_bound, self.has_bounds) = (Some(bound), true);
        }
        self.is_cut
    }

    #[inline]
    pub(super) const fn new(aim: Aim) -> Self {
        Self {
            list: Vec::new(),
            aim,
            slack: NOTHING_TO_CUT,
            rest_bound: None,
            has_bounds: false,
            is_cut: false,
        }
    }

    /// Lets `push_steps` add the steps from one state, of which the search needs only those that
    /// could gain more than `slack`. Returns the bound of the steps that were cut off, if any were.
    #[inline(always)]
    pub(super) fn generate(
        &mut self,
        slack: i128,
        push_steps: impl FnOnce(&mut Self),
    ) -> Option<C> {
        let first = self.list.len();
        (self.slack, self.rest_bound, self.has_bounds, self.is_cut) = (slack, None, false, false);
        push_steps(self);
        if !self.has_bounds {
            return None;
        }
        // A bound holds for all later steps too.
        let mut last_bound = None;
        for step in &mut self.list[first..] {
            last_bound = step.bound_from.or(last_bound);
            step.bound_from = last_bound;
        }
        self.rest_bound.filter(|_| self.is_cut)
    }
}

impl<S, C> Extend<(S, C)> for Steps<S, C> {
    #[inline]
    fn extend<I: IntoIterator<Item = (S, C)>>(&mut self, steps: I) {
        steps.into_iter().for_each(|(state, score)| self.push(state, score));
    }
}
