//! Several searches of one game, side by side.

mod cursor;
mod text;

use std::time::Duration;

use super::Answer;
use crate::game::{GameState, Keyed, Puzzle};
use crate::run::{Error, Limit, Limits, Report, Stats, Status, gain};
use crate::search::{AStar, Count, Dfs, Search};
use cursor::with_cursor;
#[cfg(feature = "cli")]
pub(crate) use text::format_bytes;

/// How long a row may run, unless the user says otherwise.
pub(crate) const DEFAULT_ROW_TIME: Duration = Duration::from_secs(5);
/// The name of the row of [`AStar`].
const ASTAR: &str = "astar";

/// Runs [`Dfs`] plain and memoized, and again with the bound if the puzzle has one. On a puzzle
/// without a score, whose first play would end `Dfs`, it runs [`Count`], if that finishes. If
/// `Dfs` is caught in a cycle and the puzzle has a bound, it also runs [`AStar`].
///
/// That needs no `Clone` here. Without [`restore_from_key`](Keyed::restore_from_key), `AStar` then
/// goes from position to position by `undo` and `apply`, which is slower than a search of its own.
///
/// Each row stops after 5 seconds. For other searches or limits, build a [`Comparison`].
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
#[doc = include_str!("../../doc_games/stairs_key.txt")]
/// let comparison = gametree::compare(&mut Stairs { left: 25 })?;
/// assert!(comparison.agree());
/// println!("{comparison}");
/// # Ok::<(), gametree::Error>(())
/// ```
///
/// # Errors
///
/// The first error of a search, except a cycle, which its row shows.
pub fn compare<G: Puzzle + Keyed>(game: &mut G) -> Result<Comparison, Error> {
    let mut comparison = Comparison::new();
    let limits = Limits::new().time(DEFAULT_ROW_TIME);
    if gain::is_unscored::<G>() {
        let count = Count::new().limits(limits.clone());
        let counted = comparison.run_pair("count", count.clone(), count.memoized(), game);
        if counted.is_ok() && comparison.agree() || comparison.disagree {
            return Ok(comparison);
        }
        comparison = Comparison::new();
    }
    let dfs = Dfs::new().limits(limits.clone());
    let without_bound = dfs.clone().use_bound(false);
    comparison.run_pair("dfs", without_bound.clone(), without_bound.memoized(), game)?;
    if game.bound().is_some() {
        comparison.run_pair("dfs + bound", dfs.clone(), dfs.memoized(), game)?;
        // A puzzle that `AStar` refuses, such as one that lacks a bound somewhere, keeps its rows.
        if comparison.has_cycle()
            && let Ok(report) = with_cursor(game, |game| AStar::new().limits(limits).search(game))
        {
            comparison.add_row(ASTAR, Ok(report))?;
        }
    }
    Ok(comparison)
}

/// A table of searches. It prints answer, nodes, time, hit rate and table memory, and a verdict.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
#[doc = include_str!("../../doc_games/stairs_key.txt")]
/// use gametree::{AStar, Comparison, IdaStar};
///
/// let game = &mut Stairs { left: 25 };
/// let mut comparison = Comparison::new();
/// comparison.run_pair("ida", IdaStar::new(), IdaStar::new().memoized(), game)?;
/// comparison.run("astar", AStar::new(), game)?;
/// assert!(comparison.rows().iter().all(|row| row.answer == "13"));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    rows: Vec<ComparisonRow>,
    /// The index of the plain row of each pair. The memoized row follows it.
    pairs: Vec<usize>,
    /// The number of instances after the first.
    extra_instances: u64,
    disagree: bool,
}

/// One search of a [`Comparison`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// The search's name.
    pub name: String,
    /// The [`summary`](Answer::summary) of its answer, on the first instance.
    pub answer: String,
    /// A limit that stopped it.
    pub limit: Option<Limit>,
    /// Whether it was caught in a cycle.
    pub cycle: bool,
    /// Whether its play beats the bound, as [`Status::WrongBound`] says.
    pub wrong_bound: bool,
    /// The number of instances on which a limit, a cycle or a wrong bound left it without a proof.
    pub stopped: u64,
    /// Its cost over all instances.
    pub stats: Stats,
    /// The number of instances on which it ran.
    instances: u64,
}

impl ComparisonRow {
    /// Whether the search came to its end. With correct rules all such rows have one answer.
    fn has_finished(&self) -> bool {
        self.limit.is_none() && !self.cycle
    }
}

impl Comparison {
    /// A table with no rows.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a search as a new row.
    ///
    /// # Errors
    ///
    /// The search's error, except a cycle, which the row shows.
    pub fn run<G, S>(&mut self, name: &str, mut search: S, game: &mut G) -> Result<(), Error>
    where
        G: GameState,
        S: Search<G, Answer: Answer<G::Move>>,
    {
        self.add_row(name, search.search(game))
    }

    pub(crate) fn add_row<M>(
        &mut self,
        name: &str,
        outcome: Result<Report<impl Answer<M>>, Error>,
    ) -> Result<(), Error> {
        let (name, answer) = (name.into(), "none".into());
        let mut new = ComparisonRow {
            name,
            answer,
            limit: None,
            cycle: false,
            wrong_bound: false,
            stopped: 1,
            stats: Stats::default(),
            instances: 1,
        };
        match outcome {
            Ok(report) => {
                (new.answer, new.stats) = (report.answer.summary(), report.stats);
                match report.status {
                    Status::Proven => new.stopped = 0,
                    Status::Stopped(limit) => new.limit = Some(limit),
                    Status::WrongBound => new.wrong_bound = true,
                }
            }
            // A cycle means that the search does not suit the game, which a comparison should show.
            Err(Error::Cycle) => new.cycle = true,
            Err(error) => return Err(error),
        }
        self.disagree |= new.has_finished()
            && self.rows.iter().any(|row| row.has_finished() && row.answer != new.answer);
        self.rows.push(new);
        Ok(())
    }

    /// Runs one search plain and memoized, as two rows that the verdict weighs.
    ///
    /// If the memoized one is caught in a cycle, the plain one is not run: it would take the same
    /// moves until the memory is full.
    ///
    /// # Errors
    ///
    /// The first error of the two.
    pub fn run_pair<G: GameState>(
        &mut self,
        name: &str,
        mut plain: impl Search<G, Answer: Answer<G::Move>>,
        mut memoized: impl Search<G, Answer: Answer<G::Move>>,
        game: &mut G,
    ) -> Result<(), Error> {
        let with_table = memoized.search(game);
        self.add_pair(name, || plain.search(game), with_table)
    }

    pub(crate) fn add_pair<M, A: Answer<M>>(
        &mut self,
        name: &str,
        plain: impl FnOnce() -> Result<Report<A>, Error>,
        with_table: Result<Report<impl Answer<M>>, Error>,
    ) -> Result<(), Error> {
        let has_cycle = matches!(with_table, Err(Error::Cycle));
        self.add_row(name, if has_cycle { Err(Error::Cycle) } else { plain() })?;
        self.add_row(&format!("{name} + table"), with_table)?;
        self.pairs.push(self.rows.len() - 2);
        Ok(())
    }

    /// Adds the comparison of another instance to the rows of the same names, making totals.
    pub fn merge(&mut self, other: Self) {
        if self.rows.is_empty() {
            *self = other;
            return;
        }
        self.extra_instances += other.extra_instances + 1;
        self.disagree |= other.disagree;
        for new in other.rows {
            if let Some(row) = self.rows.iter_mut().find(|row| row.name == new.name) {
                row.limit = row.limit.or(new.limit);
                row.cycle |= new.cycle;
                row.wrong_bound |= new.wrong_bound;
                row.stopped += new.stopped;
                row.instances += new.instances;
                row.stats.add(&new.stats);
            } else {
                self.rows.push(new);
            }
        }
    }

    /// The rows, in the order in which they ran.
    #[must_use]
    pub fn rows(&self) -> &[ComparisonRow] {
        &self.rows
    }

    /// Whether some answer is proven, on each instance all proven answers are the same, and no play
    /// beats the bound.
    #[must_use]
    pub fn agree(&self) -> bool {
        self.fault().is_none() && self.rows.iter().any(|row| row.stopped < row.instances)
    }

    /// What the rows show to be wrong with the rules.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        if self.disagree {
            Some("the searches disagree")
        } else {
            self.rows.iter().any(|row| row.wrong_bound).then_some("a play beats the bound")
        }
    }

    pub(crate) fn has_cycle(&self) -> bool {
        self.rows.iter().any(|row| row.cycle)
    }
}
