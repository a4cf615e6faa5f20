//! All the best plays: A* that records ties, and then a pass back from the goals.

use super::best_first::BestFirst;
use super::best_plays::BestPlays;
use super::ties::{DagNode, TieLog};
use crate::game::{Keyed, Puzzle};
use crate::run::{
    Error, Limit, Report, Settings, Status, gain, limit_methods, status_of, try_collect,
};
use crate::search::Search;
use crate::search::copies::needs_copies;
use crate::table::ClosedSet;

/// Finds all the best plays of a [`Puzzle`]. [`AStar::all_best`](crate::AStar::all_best) makes it,
/// and it answers [`BestPlays`], or `None` if no play ends.
///
/// It asks the same of a game as `AStar` does. It must keep every position that it meets, and stops
/// when they fill the memory limit. A stopped search answers the plays that it knows to have the
/// best score so far, or `None` if tracing them would take more than a moment past a time limit.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "all shortest paths", alias = "astar_bag")]
pub struct AllBest {
    pub(super) settings: Settings,
}

impl AllBest {
    limit_methods!();
}

impl<G: Puzzle + Keyed + Clone> Search<G> for AllBest {
    type Answer = Option<BestPlays<G::Key, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let (memory, mut copy) = (&self.settings.memory(), game.clone());
        let (closed, limiter) = (ClosedSet::new(memory), self.settings.limiter());
        let mut search = BestFirst::new(closed, needs_copies(game, &mut copy), limiter, memory);
        search.ties = Some(TieLog::new(memory));
        let status = status_of(search.search(game, copy))?;
        let (mut report, gain) = (search.report(game, status)?, search.incumbent.gain);
        let (Some(best), Some(ties)) = (report.answer.take(), search.ties) else {
            return Ok(report.map(|_| None));
        };
        let traced = ties.trace_back(&search.links, &search.limiter.grace(0));
        let plays = traced.and_then(|(mut dag, count)| {
            let keys = keep_keys(search.closed.into_keys(), &mut dag)?;
            let is_acyclic = status == Status::Proven && count != Err(Error::Cycle);
            Ok(BestPlays { score: best.score, gain, count, is_acyclic, keys, dag })
        });
        if let (Err(limit), Status::Proven) = (&plays, report.status) {
            report.status = Status::Stopped(*limit);
            report.stats.bound = gain::score_of_bound::<G>(gain);
        }
        report.stats.elapsed = search.limiter.stats().elapsed;
        Ok(report.map(|_| plays.ok()))
    }
}

/// Returns the keys that the DAG nodes use, and renumbers the DAG nodes to match that list.
fn keep_keys<K>(all: impl Iterator<Item = K>, dag: &mut [DagNode]) -> Result<Vec<K>, Limit> {
    dag.sort_unstable_by_key(|node| node.position);
    let mut groups = dag.chunk_by_mut(|a, b| a.position == b.position).peekable();
    let mut kept = 0;
    try_collect((0..).zip(all).filter_map(|(number, key)| {
        for node in groups.next_if(|group| group[0].position == number)? {
            node.position = kept;
        }
        kept += 1;
        Some(key)
    }))
}
