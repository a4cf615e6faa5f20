//! What the tools need from any search's answer.

use std::hash::Hash;

use super::general_view::Payoffs;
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

/// Widens a score. The score `()` gives `None`.
pub(crate) fn wide_score<S: Score>(score: S) -> Option<i128> {
    (S::GREATEST != 0).then(|| score.to_wide())
}

/// Joins the scores of some plays into one text.
pub(crate) fn summary_of(scores: impl IntoIterator<Item = Option<i128>>) -> String {
    let text = |score: Option<i128>| score.map_or("solved".into(), |score| score.to_string());
    let texts: Vec<_> = scores.into_iter().map(text).collect();
    if texts.is_empty() { "none".into() } else { texts.join(" ") }
}

impl<M, S: Score> Answer<M> for Option<Solution<M, S>> {
    fn summary(&self) -> String {
        summary_of(self.iter().map(|play| wide_score(play.score)))
    }

    fn line(&self) -> &[M] {
        self.as_ref().map_or(&[], |play| &play.moves)
    }
}

impl<M, S: Score> Answer<M> for Vec<Solution<M, S>> {
    fn summary(&self) -> String {
        summary_of(self.iter().map(|play| wide_score(play.score)))
    }

    fn line(&self) -> &[M] {
        self.first().map_or(&[], |play| &play.moves)
    }
}

impl<M, K: Eq + Hash, S: Score> Answer<M> for Option<BestPlays<K, S>> {
    fn summary(&self) -> String {
        summary_of(self.iter().map(|best| wide_score(best.score)))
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

impl<M> Answer<M> for Vec<Verdict<M>> {
    fn summary(&self) -> String {
        summary_of(self.iter().map(|verdict| Some(verdict.value.into())))
    }

    fn line(&self) -> &[M] {
        self.first().map_or(&[], |verdict| &verdict.moves)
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
