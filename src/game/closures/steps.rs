//! The list into which a closure pushes its steps.

use std::fmt;

use crate::game::{Aim, Cutoff, Score};

/// Where the closure of [`minimize`](crate::minimize) or [`maximize`](crate::maximize) puts the
/// steps from a state: its successors, with their scores. A move is the index of a step, in the
/// order in which they were pushed.
#[doc(alias = "successors", alias = "neighbors")]
pub struct Steps<S, C> {
    pub(super) list: Vec<Step<S, C>>,
    /// The bound from each step on. Only `cut_off` makes it grow, so a puzzle that never
    /// calls `cut_off` pays nothing for it.
    bounds: Vec<Option<C>>,
    /// The bound of the next step, once `cut_off` was called for the state that is being expanded.
    last_bound: Option<C>,
    /// Once `cut_off` has returned `true`: the length of the list then, and the bound.
    cut: Option<(usize, C)>,
    cutoff: Cutoff,
    aim: Aim,
}

/// A state and the score of the step to it. The state is `None` while the step is applied.
pub(super) type Step<S, C> = (Option<S>, C);

/// `Vec::push`, except that the list is moved to where it grows. If no call ever gets the address
/// of a field, the compiler can keep a [`Steps`] in registers, and drop the fields that are not
/// used.
#[inline(always)]
fn push<T>(list: &mut Vec<T>, item: T) {
    #[cold]
    #[inline(never)]
    fn with_item<T>(mut list: Vec<T>, item: T) -> Vec<T> {
        list.push(item);
        list
    }
    if list.len() < list.capacity() {
        list.push(item);
    } else {
        *list = with_item(std::mem::take(list), item);
    }
}

impl<S, C> Steps<S, C> {
    /// Adds a step that leads to `state`, and adds `score` to the play.
    #[inline]
    pub fn push(&mut self, state: S, score: C) {
        push(&mut self.list, (Some(state), score));
    }
}

impl<S, C: Score> Steps<S, C> {
    /// Promises that no play which starts with a step that is not yet pushed adds a better score
    /// than `bound`. That includes the score of the step itself.
    ///
    /// It returns `true` if the search needs none of those steps, and later pushes are then
    /// ignored. So it takes the place of `if so_far + this_move + rest >= best { break }`. Searches
    /// that do not use [`bound_from`](crate::Puzzle::bound_from) always get `false`, as does `Dfs`
    /// until it has a play. So the loop must also end by itself.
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
        // Of two bounds with no push between them, `check!` must see the one that prunes first.
        let unused = self.last_bound.filter(|_| self.bounds.len() == self.list.len());
        self.bound_new_steps();
        self.last_bound = Some(match (unused, self.aim) {
            (None, _) => bound,
            (Some(earlier), Aim::Maximize) => earlier.min(bound),
            (Some(earlier), Aim::Minimize) => earlier.max(bound),
        });
        !self.cutoff.needs(self.aim, bound) && self.cut_here(bound)
    }

    /// Gives the steps that have no entry in `bounds` the bound that held when they were pushed.
    #[inline(always)]
    fn bound_new_steps(&mut self) {
        while self.bounds.len() < self.list.len() {
            push(&mut self.bounds, self.last_bound);
        }
    }

    #[inline(always)]
    fn cut_here(&mut self, bound: C) -> bool {
        if self.cut.is_none() && !self.aim.means_unbounded::<C>(bound.to_wide()) {
            self.cut = Some((self.list.len(), bound));
            // Nothing beats this threshold, so later calls for the same state return `true` too.
            self.cutoff.threshold = i64::MAX;
        }
        self.cut.is_some()
    }

    #[inline]
    pub(super) fn new(aim: Aim) -> Self {
        let (list, bounds) = (Vec::new(), Vec::new());
        Self { list, bounds, last_bound: None, cut: None, cutoff: Cutoff::NONE, aim }
    }

    /// Lets `push_steps` add the steps from one state. If it has left some out for the `cutoff`,
    /// this returns their bound.
    #[inline(always)]
    pub(super) fn generate(
        &mut self,
        cutoff: Cutoff,
        push_steps: impl FnOnce(&mut Self),
    ) -> Option<C> {
        (self.cutoff, self.last_bound) = (cutoff, None);
        push_steps(self);
        self.last_bound?;
        self.bound_new_steps();
        let (len, bound) = self.cut.take()?;
        self.keep_first(len);
        Some(bound)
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

#[allow(clippy::missing_fields_in_debug, reason = "the other fields belong to the search")]
impl<S: fmt::Debug, C: fmt::Debug> fmt::Debug for Steps<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Steps").field("list", &self.list).finish()
    }
}
