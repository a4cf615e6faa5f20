//! A puzzle from two closures.

mod overrides;
mod paths;
mod puzzle;
mod rules;
mod steps;
mod successors;

use std::cell::RefCell;
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

pub use paths::{cheapest_path, fewest_moves};
pub use rules::FnRules;
pub use steps::Steps;

use super::{Cutoff, Score};
use overrides::{DenseKey, Overrides, StopAtEnd, WithEstimate};
use rules::Closures;
use successors::SuccessorStack;

/// A puzzle in which the lowest score wins.
///
/// `next` is the successor function: it pushes each step from a state, with its score. `end` is the
/// goal test: it returns `Some` where a play may stop, with the score that stopping adds. Both must
/// depend on the state alone. Give the scores an unsigned type, as in `1u32`: the puzzle then has
/// the bound of 0 that [`AStar`](crate::AStar) needs.
///
/// ```
/// use gametree::{AStar, Search, minimize};
///
/// let mut jumps = minimize(
///     1u32,
///     |&n, steps| { steps.push(n + 1, 1u32); steps.push(n * 3, 1) },
///     |&n| (n == 28).then_some(0),
/// );
/// let best = AStar::new().solve(&mut jumps)?.unwrap();
/// assert_eq!(jumps.states(&best.moves), [1, 3, 9, 27, 28]);
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias = "shortest path", alias = "minimise")]
pub fn minimize<S: Clone, C: Score, N, E>(
    start: S,
    next: N,
    end: E,
) -> FnPuzzle<S, C, Closures<N, E, false>>
where
    N: Fn(&S, &mut Steps<S, C>),
    E: Fn(&S) -> Option<C>,
{
    FnPuzzle::new(start, Arc::new(Closures { next, end }))
}

/// A puzzle in which the highest score wins. The arguments are those of [`minimize`].
///
/// ```
/// use gametree::maximize;
///
/// // Pick numbers with the greatest sum, no two of them neighbours.
/// let row = [2, 7, 9, 3, 1];
/// let picks = maximize(
///     0,
///     |&at, steps| if at < row.len() { steps.push(at + 2, row[at]); steps.push(at + 1, 0) },
///     |&at| (at >= row.len()).then_some(0),
/// );
/// assert_eq!(picks.best()?.unwrap().score, 12);
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias = "longest path", alias = "maximise")]
pub fn maximize<S: Clone, C: Score, N, E>(
    start: S,
    next: N,
    end: E,
) -> FnPuzzle<S, C, Closures<N, E, true>>
where
    N: Fn(&S, &mut Steps<S, C>),
    E: Fn(&S) -> Option<C>,
{
    FnPuzzle::new(start, Arc::new(Closures { next, end }))
}

/// The puzzle of [`fewest_moves`], [`cheapest_path`], [`minimize`] or [`maximize`], with states `S`
/// and scores `C`. [`best`](Self::best) solves it, and every search and tool for a
/// [`Puzzle`](crate::Puzzle) takes it. It is `Send` if its state is, and its closures are
/// `Send + Sync`.
///
/// A move is the index of a step. The puzzle compares and prints as its state does, and its clones
/// share the closures. `next` runs once when a position is expanded, and again only if a search
/// returns to a line that it has left. [`Nrpa`](crate::Nrpa) learns only if an index means the same
/// step in each state.
#[must_use]
pub struct FnPuzzle<S, C, R> {
    state: S,
    successors: RefCell<SuccessorStack<S, C>>,
    rules: Arc<R>,
}

impl<S, C: Score, R: FnRules<S, C>> FnPuzzle<S, C, R> {
    #[inline]
    fn new(state: S, rules: Arc<R>) -> Self {
        Self { state, successors: RefCell::new(SuccessorStack::new(R::AIM)), rules }
    }

    /// The same puzzle, with the closures that are not `()` in place of its own.
    #[allow(clippy::type_complexity, reason = "each closure has its own type")]
    fn overridden<B, K, I, D, H, E, const STOPS: bool>(
        self,
        bound: B,
        key: K,
        dense_key: I,
        dominance: D,
        heap: H,
        estimate: E,
    ) -> FnPuzzle<S, C, Overrides<R, B, K, I, D, H, E, STOPS>> {
        let base = self.rules;
        let rules = Arc::new(Overrides { base, bound, key, dense_key, dominance, heap, estimate });
        FnPuzzle { state: self.state, successors: RefCell::new(SuccessorStack::new(R::AIM)), rules }
    }

    /// The same rules from another state. The two puzzles share the closures.
    ///
    /// ```
    /// let to_zero = gametree::fewest_moves(9u32, |&n| [n - 1, n / 2], |&n| n == 0);
    /// assert_eq!(to_zero.at(100).best()?.unwrap().score, 7);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[inline]
    pub fn at(&self, state: S) -> Self {
        Self::new(state, Arc::clone(&self.rules))
    }

    /// The current state.
    #[inline]
    pub fn state(&self) -> &S {
        &self.state
    }

    /// The current state, and the state after each of `moves`. The list ends before a move that is
    /// not legal.
    pub fn states(&self, moves: &[usize]) -> Vec<S>
    where
        S: Clone,
    {
        let (mut steps, mut states) = (Steps::new(R::AIM), Vec::with_capacity(moves.len() + 1));
        states.push(self.state.clone());
        for (index, &mv) in moves.iter().enumerate() {
            steps.keep_first(0);
            steps.generate(Cutoff::NONE, |steps| self.rules.next(&states[index], steps));
            let Some(after) = steps.list.get_mut(mv).and_then(|step| step.0.take()) else { break };
            states.push(after);
        }
        states
    }

    /// Ends each play at the first state where `end` is `Some`: `next` is not called there. By
    /// default a play may stop at such a state, or go on.
    ///
    /// ```
    /// use gametree::{Count, Search, minimize};
    ///
    /// // The ways to reach 3 or more by adding 1 or 2.
    /// let mut sums = minimize(
    ///     0,
    ///     |&sum, steps| steps.extend([(sum + 1, ()), (sum + 2, ())]),
    ///     |&sum| (sum >= 3).then_some(()),
    /// )
    /// .stop_at_end();
    /// assert_eq!(Count::new().solve(&mut sums)?, 5);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias = "terminal state")]
    pub fn stop_at_end(self) -> FnPuzzle<S, C, StopAtEnd<R>> {
        self.overridden((), (), (), (), (), ())
    }

    /// Sets the [`bound`](crate::Puzzle::bound), an admissible heuristic: the best score that the
    /// rest of a play could add.
    ///
    /// By default the bound is 0 for [`fewest_moves`] and [`cheapest_path`], and when minimizing an
    /// unsigned score. Other puzzles have no bound.
    #[doc(alias = "heuristic", alias = "admissible heuristic")]
    pub fn with_bound<F: Fn(&S) -> C>(self, bound: F) -> FnPuzzle<S, C, Overrides<R, F>> {
        self.overridden(bound, (), (), (), (), ())
    }

    /// Sets the [`estimate`](crate::Puzzle::estimate) by which [`Beam`](crate::Beam) ranks its
    /// lines: a guess at the score that the rest of the best play adds. It need not be admissible.
    ///
    /// ```
    /// use gametree::{Beam, Search, fewest_moves};
    ///
    /// let mut jumps = fewest_moves(1u32, |&n| [n + 1, n * 3], |&n| n == 28)
    ///     .with_estimate(|&n| n.abs_diff(28));
    /// let greedy = Beam::new().width(1).search(&mut jumps)?.answer.unwrap();
    /// assert_eq!(jumps.states(&greedy.moves), [1, 3, 9, 27, 28]);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias = "heuristic")]
    pub fn with_estimate<F: Fn(&S) -> C>(self, estimate: F) -> FnPuzzle<S, C, WithEstimate<R, F>> {
        self.overridden((), (), (), (), (), estimate)
    }

    /// Sets the [key](crate::Keyed) for the transposition table, which may leave out what does not
    /// change the future. By default the state is the key.
    pub fn with_key<K: Eq + Hash, F: Fn(&S) -> K>(
        self,
        key: F,
    ) -> FnPuzzle<S, C, Overrides<R, (), F>> {
        self.overridden((), key, (), (), (), ())
    }

    /// Gives each position an index below `len`, as [`dense_key`](crate::Keyed::dense_key) does.
    #[doc(alias = "perfect hash")]
    pub fn with_dense_key<F: Fn(&S) -> usize>(
        self,
        len: usize,
        index: F,
    ) -> FnPuzzle<S, C, Overrides<R, (), (), DenseKey<F>>> {
        self.overridden((), (), DenseKey { index, len }, (), (), ())
    }

    /// Says how much [heap](crate::GameState::heap_bytes) a state owns, for the memory limit.
    pub fn with_heap_bytes<F: Fn(&S) -> usize>(
        self,
        bytes: F,
    ) -> FnPuzzle<S, C, Overrides<R, (), (), (), (), F>> {
        self.overridden((), (), (), (), bytes, ())
    }

    /// Sets a [`Dominance`](crate::Dominance), as a class and an array of resources. A state
    /// dominates another of its class if none of its resources is greater. If more of a resource is
    /// better, wrap it in [`Reverse`](std::cmp::Reverse) or negate it.
    ///
    /// For each play from the dominated state, the state that dominates must have a play that
    /// scores at least as well, in no more moves.
    pub fn with_dominance<K, T, const N: usize, F>(
        self,
        dominance: F,
    ) -> FnPuzzle<S, C, Overrides<R, (), (), (), F>>
    where
        K: Eq + Hash,
        T: PartialOrd,
        F: Fn(&S) -> (K, [T; N]),
    {
        self.overridden((), (), (), dominance, (), ())
    }
}

impl<S: Clone, C: Score, R: FnRules<S, C>> Clone for FnPuzzle<S, C, R> {
    #[inline]
    fn clone(&self) -> Self {
        self.at(self.state.clone())
    }
}

impl<S: PartialEq, C, R> PartialEq for FnPuzzle<S, C, R> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl<S: fmt::Debug, C, R> fmt::Debug for FnPuzzle<S, C, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
