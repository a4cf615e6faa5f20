//! A search that is chosen at run time.

use std::sync::Arc;

use super::Algorithm;
use crate::game::{GameState, Score};
use crate::inspect::Answer;
use crate::run::{Error, Limits, Progress, Report, Solution, Verdict};
use crate::search::Search;

pub(super) type Watcher = Arc<dyn Fn(Progress) + Send + Sync>;

#[derive(Clone)]
pub(super) struct Plan {
    /// `None` counts.
    pub(super) algorithm: Option<Algorithm>,
    pub(super) memo: bool,
    pub(super) bound: bool,
    pub(super) threads: usize,
    pub(super) depth: Option<usize>,
    pub(super) width: Option<usize>,
    pub(super) limits: Limits,
    pub(super) watcher: Watcher,
}

/// The answer of any search.
pub(super) enum Found<M> {
    Nothing,
    /// A line, with its score or value if the game has scores.
    Line(Option<i128>, Vec<M>),
    Count(u128),
}

impl<M, S: Score> From<Option<Solution<M, S>>> for Found<M> {
    fn from(play: Option<Solution<M, S>>) -> Self {
        play.map_or(Self::Nothing, |play| {
            Self::Line((S::GREATEST != 0).then(|| play.score.to_wide()), play.moves)
        })
    }
}

impl<M> From<Verdict<M>> for Found<M> {
    fn from(verdict: Verdict<M>) -> Self {
        Self::Line(Some(verdict.value.into()), verdict.moves)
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
        }
    }

    fn line(&self) -> &[M] {
        if let Self::Line(_, moves) = self { moves } else { &[] }
    }
}

pub(super) type Solver<G> = Box<dyn Search<G, Answer = Found<<G as GameState>::Move>>>;
/// Builds the search of a plan that the game offers.
pub(super) type Builder<G> = fn(&Plan) -> Solver<G>;

/// Gives a search the answer type of all.
pub(super) struct Erased<S>(pub(super) S);

impl<G: GameState, S: Search<G, Answer: Into<Found<G::Move>>>> Search<G> for Erased<S> {
    type Answer = Found<G::Move>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let Report { answer, status, stats } = self.0.search(game)?;
        Ok(Report::new(answer.into(), status, stats))
    }
}

/// A [`Builder`] for a `puzzle` or a `duel`.
///
/// Its options are types, so it is a macro: the depth-first searches get the calls in the first
/// brackets, and a plan with `memo` those in the second. A game with a key also gets `AStar`.
macro_rules! builder {
    (puzzle [$($threads:ident)?] [$($memoized:ident)?]) => {
        |plan| match plan.algorithm {
            None => builder!(@box plan, crate::Count::new()$(.$threads(plan.threads))?, $($memoized)?),
            Some(Algorithm::IdaStar) => builder!(@box plan, crate::IdaStar::new()$(.$threads(plan.threads))?, $($memoized)?),
            Some(Algorithm::Beam) => {
                let beam = plan.width.map_or(crate::Beam::new(), |width| crate::Beam::new().width(width));
                builder!(@box plan, beam, $($memoized)?)
            }
            $(Some(Algorithm::AStar) => builder!(@keyed $memoized plan, crate::AStar::new()),)?
            Some(_) => builder!(@box plan, crate::Dfs::new().use_bound(plan.bound)$(.$threads(plan.threads))?, $($memoized)?),
        }
    };
    (duel [$($threads:ident)?] [$($memoized:ident)?]) => {
        |plan| {
            let search = plan.depth.map_or(crate::AlphaBeta::new(), |depth| crate::AlphaBeta::new().depth(depth));
            builder!(@box plan, search$(.$threads(plan.threads))?, $($memoized)?)
        }
    };
    (@keyed $memoized:ident $plan:ident, $search:expr) => {
        builder!(@box $plan, $search,)
    };
    (@box $plan:ident, $search:expr, $($memoized:ident)?) => {{
        let watcher = std::sync::Arc::clone(&$plan.watcher);
        let search = $search.limits($plan.limits.clone()).progress(move |progress| watcher(progress));
        $(if $plan.memo {
            return Box::new(crate::cli::plan::Erased(search.$memoized()));
        })?
        Box::new(crate::cli::plan::Erased(search))
    }};
}

pub(super) use builder;
