//! Best-first search.

use std::collections::BinaryHeap;

use super::Search;
use crate::game::{Keyed, Puzzle, snapshot};
use crate::run::gain::{self, BestPlay, NO_PLAY, UNBOUNDED};
use crate::run::{
    Error, Halt, Limit, Limiter, Memory, Report, Settings, Solution, Stats, Status, limit_methods,
    status_of, try_collect,
};
use crate::table::{Store, Table, TableStats};

/// Finds the best play of a [`Puzzle`] whose moves can cycle, or proves that there is none.
///
/// It needs a [`bound`](Puzzle::bound), which may be inconsistent, and a [`Keyed`] game that is
/// `Clone`. It takes either aim and any move scores. With a bound of zero it is breadth-first or
/// Dijkstra search. It keeps a copy of every position that waits, and stops at the memory limit
/// with the best so far.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
#[doc = include_str!("../doc_games/stairs_key.txt")]
/// use gametree::{AStar, Search};
///
/// let best = AStar::new().search(&mut Stairs { left: 1001 })?.proven()?;
/// assert_eq!(best.map(|play| play.score), Some(501));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct AStar {
    settings: Settings,
}

impl AStar {
    /// A search with the default limits.
    pub const fn new() -> Self {
        Self { settings: Settings::new() }
    }

    limit_methods!();
}

impl Default for AStar {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Puzzle + Keyed + Clone> Search<G> for AStar {
    type Answer = Option<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestPlay<G>>, Error> {
        self.solve(game, self.settings.limiter(), true)
    }
}

impl AStar {
    fn solve<G: Puzzle + Keyed + Clone>(
        &self,
        game: &G,
        limiter: Limiter,
        takes_snapshots: bool,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let memory = self.settings.memory();
        let mut search = BestFirst {
            open: BinaryHeap::new(),
            level: UNBOUNDED,
            at_level: Vec::new(),
            waiting: Vec::new(),
            vacant: Vec::new(),
            links: Vec::new(),
            gains: Table::new(&memory),
            best: (NO_PLAY, ROOT),
            takes_snapshots,
            limiter,
            memory: &memory,
            stats: Stats::default(),
        };
        let outcome = search.expand_all(game);
        if outcome == Err(Halt::NeedsJournal) && takes_snapshots {
            let limiter = search.limiter.duplicate();
            drop(search);
            return self.solve(game, limiter, false);
        }
        let mut status = status_of(outcome)?;
        let mut stats = Stats { bytes: memory.peak(), ..search.limiter.stats() };
        stats.add(&search.stats);
        search.gains.count_into(&mut stats);
        (search.waiting, search.open) = Default::default();
        let answer = match search.line(search.best.1) {
            Ok(moves) => gain::solution::<G>(search.best.0, moves, status)?,
            Err(limit) => {
                status = Status::Stopped(limit);
                None
            }
        };
        Ok(Report::new(answer, status, stats))
    }
}

/// The link of the first position.
const ROOT: u32 = u32::MAX;

/// The greatest goes first: by bound, then the deepest, which is nearest to a finished play.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ticket {
    bound: i64,
    /// The depth, then the index into `waiting`.
    depth_and_seat: u64,
}

struct Waiting<G> {
    game: G,
    gain: i64,
    link: u32,
    /// The heap that is charged for `game`.
    heap: u32,
}

struct BestFirst<'t, G: Puzzle + Keyed> {
    open: BinaryHeap<Ticket>,
    /// The bound of the position being expanded. Its children with the same bound go first anyway, so
    /// they wait on a plain stack, while they are still in the cache.
    level: i64,
    at_level: Vec<Ticket>,
    /// The positions lie apart from the heap, so that sifting moves only tickets.
    waiting: Vec<Option<Waiting<G>>>,
    vacant: Vec<u32>,
    /// The last move of a line, and the link of the line before it.
    links: Vec<(G::Move, u32)>,
    /// The best gain on reaching each position. A forgotten one is only searched again.
    gains: Table<'t, G::Key, i64>,
    /// The gain and the link of the best play.
    best: (i64, u32),
    /// Whether copies leave out the journals of trails.
    takes_snapshots: bool,
    limiter: Limiter,
    memory: &'t Memory,
    stats: Stats,
}

impl<G: Puzzle + Keyed + Clone> BestFirst<'_, G> {
    fn expand_all(&mut self, start: &G) -> Result<(), Halt> {
        snapshot::missed_history();
        self.reach(start, gain::start::<G>(), None, 0)?;
        for turn in 0.. {
            let Some(ticket) = self.next_ticket() else { break };
            self.limiter.watch(turn)?;
            self.level = ticket.bound;
            let (depth, seat) = (ticket.depth_and_seat >> 32, ticket.depth_and_seat as u32);
            let Some(Waiting { mut game, gain, link, heap }) = self.waiting[seat as usize].take()
            else {
                continue;
            };
            self.memory.push(&mut self.vacant, seat)?;
            self.memory.give_back(heap as usize);
            let key = game.key();
            if self
                .gains
                .peek(Table::<_, i64>::hash(&key), &key)
                .is_some_and(|better| better > gain)
            {
                continue;
            }
            self.stats.depth = self.stats.depth.max(depth as usize);
            for mv in game.moves() {
                self.limiter.tick()?;
                let gain = gain::add::<G>(gain, game.move_score(mv))?;
                let undo = game.apply(mv);
                if std::mem::needs_drop::<G>() && snapshot::missed_history() {
                    return Err(Halt::NeedsJournal);
                }
                self.reach(&game, gain, Some((mv, link)), depth + 1)?;
                game.undo(mv, undo);
            }
        }
        Ok(())
    }

    /// The best position that waits, unless none can beat the best play.
    fn next_ticket(&mut self) -> Option<Ticket> {
        let rival = self.open.peek().map_or(NO_PLAY, |ticket| ticket.bound);
        let ticket =
            self.at_level.pop_if(|ticket| ticket.bound >= rival).or_else(|| self.open.pop());
        ticket.filter(|ticket| ticket.bound > self.best.0)
    }

    #[inline(always)]
    fn reach(
        &mut self,
        game: &G,
        gain: i64,
        via: Option<(G::Move, u32)>,
        depth: u64,
    ) -> Result<(), Halt> {
        let bound = gain::upper_bound(game, gain).ok_or(Halt::MissingBound)?;
        if bound <= self.best.0 {
            self.stats.pruned += 1;
            return Ok(());
        }
        // A better way in reopens a position: an inconsistent bound may have let it out early.
        let key = game.key();
        let hash = Table::<_, i64>::hash(&key);
        if self.gains.get(hash, &key).is_some_and(|known| known >= gain) {
            return Ok(());
        }
        let key_heap = self.memory.heap_of_key(&key);
        self.gains.put(hash, key, gain, 0, &mut self.limiter)?;

        let link = via.map_or(ROOT, |_| self.links.len() as u32);
        if let Some(via) = via {
            self.memory.push(&mut self.links, via)?;
        }
        if let Some(end) = game.end_score() {
            let total = gain::add::<G>(gain, end)?;
            if total > bound {
                return Err(Halt::Inconsistent);
            } else if total > self.best.0 {
                self.best = (total, link);
            }
        }
        let (game, trails) =
            if self.takes_snapshots { snapshot::take(game) } else { (game.clone(), 0) };
        let heap = u32::try_from(self.memory.heap_of_state(&game, || key_heap.max(trails)))
            .unwrap_or(u32::MAX);
        self.memory.charge(heap as usize)?;
        self.enqueue(Waiting { game, gain, link, heap }, bound, depth)
    }

    #[inline(always)]
    fn enqueue(&mut self, position: Waiting<G>, bound: i64, depth: u64) -> Result<(), Halt> {
        let seat = self.vacant.pop().unwrap_or(self.waiting.len() as u32);
        match self.waiting.get_mut(seat as usize) {
            Some(vacant) => *vacant = Some(position),
            None => self.memory.push(&mut self.waiting, Some(position))?,
        }
        let ticket = Ticket { bound, depth_and_seat: depth << 32 | u64::from(seat) };
        if bound == self.level {
            return Ok(self.memory.push(&mut self.at_level, ticket)?);
        }
        if self.open.len() == self.open.capacity() {
            let len = self.open.len();
            self.memory.grow(size_of::<Ticket>(), len, len + 1, &mut |room| {
                self.open.try_reserve_exact(room - len)
            })?;
        }
        self.open.push(ticket);
        Ok(())
    }

    fn line(&self, link: u32) -> Result<Vec<G::Move>, Limit> {
        let link_at = |link: u32| self.links.get(link as usize);
        let backwards = std::iter::successors(link_at(link), |&&(_, before)| link_at(before));
        let mut moves = try_collect(backwards.map(|&(mv, _)| mv))?;
        moves.reverse();
        Ok(moves)
    }
}
