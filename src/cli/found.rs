//! The answer of any search.

use crate::game::{Payoff, Score};
use crate::inspect::general_view::Payoffs;
use crate::inspect::{Answer, summary_of, wide_score};
use crate::run::{Advice, Error, Report, Solution, Verdict};

pub(super) type Outcome<M> = Result<Report<AnyAnswer<M>>, Error>;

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
    Advice(Payoffs, Vec<M>),
    /// An answer, and a line that `--stats` prints after the statistics.
    WithNote(Box<Self>, String),
}

impl<M> AnyAnswer<M> {
    /// The same answer, with no more than one line.
    pub(super) fn into_best(self) -> Self {
        let Self::Lines(lines) = self else { return self };
        lines.into_iter().next().map_or(Self::Nothing, |(score, moves)| Self::Line(score, moves))
    }

    /// Replaces `list` with the moves of the answer, and each move with its index in `list`.
    pub(super) fn move_into(self, list: &mut Vec<M>) -> AnyAnswer<usize> {
        list.clear();
        let mut store = |mut moves: Vec<M>| {
            let first = list.len();
            if first == 0 {
                *list = moves;
            } else {
                list.append(&mut moves);
            }
            (first..list.len()).collect()
        };
        match self {
            Self::Nothing => AnyAnswer::Nothing,
            Self::Count(count) => AnyAnswer::Count(count),
            Self::WithNote(answer, note) => {
                AnyAnswer::WithNote(answer.move_into(list).into(), note)
            }
            Self::Line(score, moves) => AnyAnswer::Line(score, store(moves)),
            Self::Advice(value, moves) => AnyAnswer::Advice(value, store(moves)),
            Self::Lines(lines) => {
                AnyAnswer::Lines(lines.into_iter().map(|line| (line.0, store(line.1))).collect())
            }
        }
    }
}

impl<M, S: Score> From<Option<Solution<M, S>>> for Found<M> {
    fn from(play: Option<Solution<M, S>>) -> Self {
        Self(
            play.map_or(AnyAnswer::Nothing, |play| {
                AnyAnswer::Line(wide_score(play.score), play.moves)
            }),
        )
    }
}

impl<M, S: Score> From<Vec<Solution<M, S>>> for Found<M> {
    fn from(plays: Vec<Solution<M, S>>) -> Self {
        Self(AnyAnswer::Lines(
            plays.into_iter().map(|play| (wide_score(play.score), play.moves)).collect(),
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
        Self(AnyAnswer::Advice(Payoffs::of(advice.value), Vec::from_iter(advice.best)))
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
            Self::WithNote(answer, _) => answer.summary(),
            Self::Advice(value, _) => value.to_string(),
            Self::Lines(lines) => summary_of(lines.first().map(|line| line.0)),
        }
    }

    fn line(&self) -> &[M] {
        match self {
            Self::Line(_, moves) | Self::Advice(_, moves) => moves,
            Self::Lines(lines) => lines.first().map_or(&[], |line| &line.1),

            _ => &[],
        }
    }
}
