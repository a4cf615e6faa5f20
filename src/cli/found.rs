//! The answer of any search.

use crate::game::{Payoff, Score};
use crate::inspect::situation::Payoffs;
use crate::inspect::{Answer, scored, summary_of};
use crate::run::{Advice, Solution, Verdict};

/// What a search on the command line answers. A play, a verdict, a list of either, advice and a
/// count convert to it.
///
/// ```
/// use gametree::{Solution, cli::Found};
///
/// /// The answer of a search of your own.
/// struct Route(Vec<char>);
///
/// impl From<Route> for Found<char> {
///     fn from(Route(moves): Route) -> Self { Some(Solution::new(moves.len(), moves)).into() }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<M>(pub(super) AnyAnswer<M>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum AnyAnswer<M> {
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

impl<M> AnyAnswer<M> {
    /// The same answer, with no more than one line.
    pub(super) fn into_best(self) -> Self {
        let Self::Lines(lines) = self else { return self };
        lines.into_iter().next().map_or(Self::Nothing, |(score, moves)| Self::Line(score, moves))
    }

    /// The answer with lines of the same lengths that hold nothing, and their moves, one after
    /// another.
    pub(super) fn split(self) -> (AnyAnswer<()>, Vec<M>) {
        match self {
            Self::Nothing => (AnyAnswer::Nothing, Vec::new()),
            Self::Line(score, moves) => (AnyAnswer::Line(score, vec![(); moves.len()]), moves),
            Self::Advice(value, best) => {
                (AnyAnswer::Advice(value, best.as_ref().map(drop)), Vec::from_iter(best))
            }
            Self::Count(count) => (AnyAnswer::Count(count), Vec::new()),
            Self::Lines(lines) => {
                let shapes = lines.iter().map(|(score, moves)| (*score, vec![(); moves.len()]));
                (
                    AnyAnswer::Lines(shapes.collect()),
                    lines.into_iter().flat_map(|line| line.1).collect(),
                )
            }
        }
    }
}

impl<M, S: Score> From<Option<Solution<M, S>>> for Found<M> {
    fn from(play: Option<Solution<M, S>>) -> Self {
        Self(
            play.map_or(AnyAnswer::Nothing, |play| AnyAnswer::Line(scored(play.score), play.moves)),
        )
    }
}

impl<M, S: Score> From<Vec<Solution<M, S>>> for Found<M> {
    fn from(plays: Vec<Solution<M, S>>) -> Self {
        Self(AnyAnswer::Lines(
            plays.into_iter().map(|play| (scored(play.score), play.moves)).collect(),
        ))
    }
}

impl<M> From<Verdict<M>> for Found<M> {
    fn from(verdict: Verdict<M>) -> Self {
        Self(AnyAnswer::Line(Some(verdict.value.into()), verdict.moves))
    }
}

impl<M> From<Vec<Verdict<M>>> for Found<M> {
    fn from(verdicts: Vec<Verdict<M>>) -> Self {
        let line = |verdict: Verdict<M>| (Some(verdict.value.into()), verdict.moves);
        Self(AnyAnswer::Lines(verdicts.into_iter().map(line).collect()))
    }
}

impl<M, P: Payoff> From<Advice<M, P>> for Found<M> {
    fn from(advice: Advice<M, P>) -> Self {
        Self(AnyAnswer::Advice(Payoffs::of(advice.value), advice.best))
    }
}

impl<M> From<u128> for Found<M> {
    fn from(count: u128) -> Self {
        Self(AnyAnswer::Count(count))
    }
}

impl<M> Answer<M> for AnyAnswer<M> {
    fn summary(&self) -> String {
        match self {
            Self::Nothing => summary_of([]),
            Self::Line(score, _) => summary_of([*score]),
            Self::Count(count) => count.to_string(),
            Self::Advice(value, _) => value.to_string(),
            Self::Lines(lines) => summary_of(lines.first().map(|line| line.0)),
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
