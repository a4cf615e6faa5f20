//! The answer of any search.

use crate::game::{Payoff, Score};
use crate::inspect::Answer;
use crate::inspect::situation::Payoffs;
use crate::run::{Advice, Solution, Verdict};

/// What a search on the command line answers. The answers of the built-in searches convert to it.
///
/// ```
/// use gametree::{Solution, cli::Found};
///
/// assert_eq!(Found::from(Some(Solution::new(7, vec!['a']))), Found::Line(Some(7), vec!['a']));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Found<M> {
    /// No play.
    Nothing,
    /// A line, with its score or value if the game has scores.
    Line(Option<i128>, Vec<M>),
    /// A number of plays.
    Count(u128),
    /// Several lines, the best first.
    Lines(Vec<(Option<i128>, Vec<M>)>),
    /// The value of a general game, and the move to make if a player is to move.
    Advice(Payoffs, Option<M>),
}

impl<M> Found<M> {
    /// The same answer, with no more than one line.
    pub(super) fn into_best(self) -> Self {
        let Self::Lines(lines) = self else { return self };
        lines.into_iter().next().map_or(Self::Nothing, |(score, moves)| Self::Line(score, moves))
    }

    /// The answer with lines of the same lengths that hold nothing, and their moves, one after another.
    pub(super) fn split(self) -> (Found<()>, Vec<M>) {
        match self {
            Self::Nothing => (Found::Nothing, Vec::new()),
            Self::Line(score, moves) => (Found::Line(score, vec![(); moves.len()]), moves),
            Self::Advice(value, best) => {
                (Found::Advice(value, best.as_ref().map(drop)), Vec::from_iter(best))
            }
            Self::Count(count) => (Found::Count(count), Vec::new()),
            Self::Lines(lines) => {
                let shapes = lines.iter().map(|(score, moves)| (*score, vec![(); moves.len()]));
                (
                    Found::Lines(shapes.collect()),
                    lines.into_iter().flat_map(|line| line.1).collect(),
                )
            }
        }
    }
}

impl<M, S: Score> From<Option<Solution<M, S>>> for Found<M> {
    fn from(play: Option<Solution<M, S>>) -> Self {
        play.map_or(Self::Nothing, |play| {
            Self::Line((S::GREATEST != 0).then(|| play.score.to_wide()), play.moves)
        })
    }
}

impl<M, S: Score> From<Vec<Solution<M, S>>> for Found<M> {
    fn from(plays: Vec<Solution<M, S>>) -> Self {
        let line =
            |play: Solution<M, S>| ((S::GREATEST != 0).then(|| play.score.to_wide()), play.moves);
        Self::Lines(plays.into_iter().map(line).collect())
    }
}

impl<M> From<Verdict<M>> for Found<M> {
    fn from(verdict: Verdict<M>) -> Self {
        Self::Line(Some(verdict.value.into()), verdict.moves)
    }
}

impl<M> From<Vec<Verdict<M>>> for Found<M> {
    fn from(verdicts: Vec<Verdict<M>>) -> Self {
        Self::Lines(
            verdicts
                .into_iter()
                .map(|verdict| (Some(verdict.value.into()), verdict.moves))
                .collect(),
        )
    }
}

impl<M, P: Payoff> From<Advice<M, P>> for Found<M> {
    fn from(advice: Advice<M, P>) -> Self {
        Self::Advice(Payoffs::of(advice.value), advice.best)
    }
}

impl<M> From<u128> for Found<M> {
    fn from(count: u128) -> Self {
        Self::Count(count)
    }
}

impl<M> Answer<M> for Found<M> {
    fn summary(&self) -> String {
        match self {
            Self::Nothing => "none".into(),
            Self::Line(None, _) => "solved".into(),
            Self::Line(Some(score), _) => score.to_string(),
            Self::Count(count) => count.to_string(),
            Self::Advice(value, _) => value.to_string(),
            Self::Lines(lines) => match lines.first() {
                Some(&(score, _)) => Self::Line(score, Vec::new()).summary(),
                None => Self::Nothing.summary(),
            },
        }
    }

    fn line(&self) -> &[M] {
        match self {
            Self::Line(_, moves) => moves,
            Self::Lines(lines) => lines.first().map_or(&[], |line| &line.1),
            Self::Advice(_, best) => best.as_slice(),
            _ => &[],
        }
    }
}
