//! What the tools need from any search's answer.

use std::hash::Hash;

use super::situation::Payoffs;
use crate::game::{Payoff, Score};
use crate::run::{Advice, Solution, Verdict};
use crate::search::BestPlays;

/// An answer that [`Comparison`](crate::Comparison) can compare and [`tree`](crate::tree) can draw,
/// for a game whose moves are `M`.
///
/// ```
/// use gametree::{Answer, Solution};
///
/// let answer = Some(Solution::new(7, vec!['a', 'b']));
/// assert_eq!((answer.summary().as_str(), answer.line()), ("7", &['a', 'b'][..]));
/// ```
pub trait Answer<M> {
    /// The part on which all proven answers agree: a score, value or count, without the line.
    fn summary(&self) -> String;

    /// The best line, if the answer has one.
    fn line(&self) -> &[M] {
        &[]
    }
}

impl<M, S: Score> Answer<M> for Option<Solution<M, S>> {
    fn summary(&self) -> String {
        self.as_ref().map_or("none".into(), |play| score_text(play.score))
    }

    fn line(&self) -> &[M] {
        self.as_ref().map_or(&[], |play| &play.moves)
    }
}

fn score_text<S: Score>(score: S) -> String {
    if S::GREATEST == 0 { "solved".into() } else { score.to_wide().to_string() }
}

impl<M, K: Eq + Hash, S: Score> Answer<M> for Option<BestPlays<K, S>> {
    fn summary(&self) -> String {
        self.as_ref().map_or("none".into(), |best| score_text(best.score))
    }
}

impl<M> Answer<M> for Verdict<M> {
    fn summary(&self) -> String {
        self.value.to_string()
    }

    fn line(&self) -> &[M] {
        &self.moves
    }
}

impl<M, P: Payoff> Answer<M> for Advice<M, P> {
    fn summary(&self) -> String {
        Payoffs::of(self.value).to_string()
    }

    fn line(&self) -> &[M] {
        self.best.as_slice()
    }
}

impl<M> Answer<M> for u128 {
    fn summary(&self) -> String {
        self.to_string()
    }
}
