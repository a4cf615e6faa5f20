//! All the best plays: A* that notes ties, and then a pass back from the ends of those plays.

use super::best_first::{BestFirst, Ties};
use super::best_plays::{BestPlays, Stage};
use super::links::Links;
use crate::game::{Keyed, Puzzle};
use crate::run::{
    Error, Limit, Limiter, Memory, Report, Settings, Status, gain, limit_methods, try_collect,
};
use crate::search::Search;
use crate::table::BestArrivals;

/// Finds all the best plays of a [`Puzzle`]. [`AStar::all_best`](crate::AStar::all_best) makes it,
/// and it answers [`BestPlays`], or `None` if no play ends.
///
/// It needs what `AStar` does. It must keep every position that it meets, and stops when they fill
/// the memory limit. When stopped, it answers the plays that it knows to have the best score so
/// far, or `None` if they cannot be traced within a moment of a time limit.
#[derive(Clone, Debug)]
#[must_use]
pub struct AllBest {
    pub(super) settings: Settings,
}

impl AllBest {
    limit_methods!();
}

impl<G: Puzzle + Keyed + Clone> Search<G> for AllBest {
    type Answer = Option<BestPlays<G::Key, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let memory = &self.settings.memory();
        let new_parts = || (BestArrivals::new(memory, true), TieLog::new(memory));
        let (search, mut status) = BestFirst::run(game, &self.settings, memory, new_parts)?;
        let mut stats = search.stats();
        let Some(best) = gain::solution::<G>(search.best.0, Vec::new(), status)? else {
            return Ok(Report::new(None, status, stats));
        };
        let grace = search.limiter.grace(0);
        let traced = search.ties.trace(&search.links, &grace).and_then(|(stages, count)| {
            let (keys, stages) = keep_keys(search.arrivals.into_keys(), stages)?;
            let is_finite = status == Status::Proven && count != Err(Error::Cycle);
            Ok(BestPlays::new((best.score, search.best.0), count, is_finite, keys, stages))
        });
        if let (Err(limit), Status::Proven) = (&traced, status) {
            status = Status::Stopped(*limit);
        }
        (stats.elapsed, stats.bytes) = (search.limiter.stats().elapsed, memory.peak());
        Ok(Report::new(traced.ok(), status, stats))
    }
}

/// The keys of the positions that `stages` name, and the stages numbered by those.
fn keep_keys<K>(
    all: impl Iterator<Item = K>,
    mut stages: Vec<Stage>,
) -> Result<(Vec<K>, Vec<Stage>), Limit> {
    stages.sort_unstable_by_key(|stage| stage.position);
    let (mut groups, mut kept) =
        (stages.chunk_by_mut(|a, b| a.position == b.position).peekable(), 0);
    let keys = try_collect((0..).zip(all).filter_map(|(number, key)| {
        for stage in groups.next_if(|group| group[0].position == number)? {
            stage.position = kept;
        }
        kept += 1;
        Some(key)
    }))?;
    Ok((keys, stages))
}

const NONE: u32 = u32::MAX;

/// What is noted of a link.
struct Reached {
    gain: i64,
    position: u32,
    last_tie: u32,
}

struct TieLog {
    reached: Vec<Reached>,
    /// The link from which a move ties, and the previous tie into the same link.
    ties: Vec<(u32, u32)>,
    /// The links at which a best play stops.
    ends: Vec<u32>,
    memory: Memory,
}

impl Ties for TieLog {
    const MATTER: bool = true;

    #[inline]
    fn note_link(&mut self, position: u32, gain: i64) -> Result<(), Limit> {
        self.memory.push(&mut self.reached, Reached { gain, position, last_tie: NONE })
    }

    #[inline]
    fn note_tie(&mut self, from: u32, to: u32) -> Result<(), Limit> {
        let last = &mut self.reached[to as usize].last_tie;
        self.memory.push(&mut self.ties, (from, *last))?;
        *last = self.ties.len() as u32 - 1;
        Ok(())
    }

    fn note_end(&mut self, link: u32, is_better: bool) -> Result<(), Limit> {
        // A list that has had an item has room for one, so a better play is never lost.
        if is_better {
            self.ends.clear();
        }
        self.memory.push(&mut self.ends, link)
    }
}

/// What the pass back knows of a link on a best play.
#[derive(Clone, Copy, Default)]
struct Traced {
    /// The plays from here that have been carried back so far. `None` once they overflow.
    plays: Option<u128>,
    /// The moves from here, on best plays, that are yet to be carried back.
    exits: u32,
}

impl TieLog {
    fn new(memory: &Memory) -> Self {
        Self { reached: Vec::new(), ties: Vec::new(), ends: Vec::new(), memory: memory.clone() }
    }

    /// The links from which one move leads to `link`, once for each such move.
    fn before<M: Copy>(&self, links: &Links<M>, link: u32) -> impl Iterator<Item = u32> {
        let tie = |number: u32| self.ties.get(number as usize);
        let ties = std::iter::successors(tie(self.reached[link as usize].last_tie), move |last| {
            tie(last.1)
        });
        links.back(link).map(|(_, from)| from).into_iter().chain(ties.map(|tie| tie.0))
    }

    /// The stages of the best plays, and how many plays there are.
    fn trace<M: Copy>(
        &self,
        links: &Links<M>,
        limiter: &Limiter,
    ) -> Result<(Vec<Stage>, Result<u128, Error>), Limit> {
        // The search may have filled its memory. This is part of the answer, and so is not counted.
        let memory = &Memory::new(Some(usize::MAX));
        // Breadth first from the ends. `places` has each link's place in `order`.
        let (mut places, mut order) = (memory.filled(links.len(), NONE)?, Vec::new());
        let mut traced = Vec::new();
        let mut meet = |link: u32, moves_left: u32, order: &mut Vec<_>, traced: &mut Vec<_>| {
            if places[link as usize] == NONE {
                places[link as usize] = order.len() as u32;
                memory.push(order, (link, moves_left))?;
                memory.push(traced, Traced { plays: Some((moves_left == 0).into()), exits: 0 })?;
            }
            Ok::<_, Limit>(places[link as usize] as usize)
        };
        for &end in &self.ends {
            meet(end, 0, &mut order, &mut traced)?;
        }
        for next in 0.. {
            let Some(&(link, moves_left)) = order.get(next) else { break };
            limiter.watch(next)?;
            for from in self.before(links, link) {
                let place = meet(from, moves_left + 1, &mut order, &mut traced)?;
                traced[place].exits += 1;
            }
        }

        // A link is carried back once all its exits are, which never happens to one before a cycle.
        let mut ready = Vec::new();
        for (&end, _) in self.ends.iter().zip(&traced).filter(|(_, traced)| traced.exits == 0) {
            memory.push(&mut ready, end)?;
        }
        let mut carried = 0;
        while let Some(link) = ready.pop() {
            limiter.watch(carried)?;
            carried += 1;
            let more = traced[places[link as usize] as usize].plays;
            for from in self.before(links, link) {
                let Traced { plays, exits } = &mut traced[places[from as usize] as usize];
                (*plays, *exits) =
                    (plays.zip(more).and_then(|(a, b)| a.checked_add(b)), *exits - 1);
                if *exits == 0 {
                    memory.push(&mut ready, from)?;
                }
            }
        }
        let count = match traced[places[0] as usize].plays {
            _ if carried < order.len() => Err(Error::Cycle),
            plays => plays.ok_or(Error::Overflow),
        };
        let stage = |&(link, moves_left): &(u32, u32)| {
            let Reached { gain, position, .. } = self.reached[link as usize];
            Stage { position, gain, moves_left }
        };
        Ok((try_collect(order.iter().map(stage))?, count))
    }
}
