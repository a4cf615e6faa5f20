//! Puzzles from boxed closures.
//!
//! Each closure has a type of its own, for which a search is compiled again. Puzzles from these
//! functions share one type if their states and their scores do.

use gametree::{FnPuzzle, FnRules, Score, Steps};

type Next<'a, S, C> = Box<dyn Fn(&S, &mut Steps<S, C>) + 'a>;
type End<'a, S, C> = Box<dyn Fn(&S) -> Option<C> + 'a>;

pub fn minimize<'a, S: Clone + 'a, C: Score + 'a>(
    start: S,
    next: impl Fn(&S, &mut Steps<S, C>) + 'a,
    end: impl Fn(&S) -> Option<C> + 'a,
) -> FnPuzzle<S, C, impl FnRules<S, C, Key = S>> {
    gametree::minimize(start, Box::new(next) as Next<S, C>, Box::new(end) as End<S, C>)
}

pub fn maximize<'a, S: Clone + 'a, C: Score + 'a>(
    start: S,
    next: impl Fn(&S, &mut Steps<S, C>) + 'a,
    end: impl Fn(&S) -> Option<C> + 'a,
) -> FnPuzzle<S, C, impl FnRules<S, C, Key = S>> {
    gametree::maximize(start, Box::new(next) as Next<S, C>, Box::new(end) as End<S, C>)
}
