//! The loop of A*.

use super::copies::Copies;
use super::links::Links;
use super::queue::{Queue, Ticket};
use crate::game::{Puzzle, snapshot};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{
    Error, Halt, Limit, Limiter, Memory, SearchFault, Settings, Stats, Status, status_of,
};
use crate::table::{Admission, Arrivals};

/// What a search for all the best plays must hear. A search for one, which has `()`, hears nothing.
pub(super) trait Ties {
    /// Whether a line that can only equal the best play is still searched.
    const MATTER: bool;

    /// The next link reaches the position with this number.
    #[inline(always)]
    fn note_link(&mut self, _position: u32, _gain: i64) -> Result<(), Limit> {
        Ok(())
    }

    /// A move from one link reaches the position of another, with the same gain.
    #[inline(always)]
    fn note_tie(&mut self, _from: u32, _to: u32) -> Result<(), Limit> {
        Ok(())
    }

    /// A play that is the best so far, or as good, stops at this link.
    #[inline(always)]
    fn note_end(&mut self, _link: u32, _is_better: bool) -> Result<(), Limit> {
        Ok(())
    }
}

impl Ties for () {
    const MATTER: bool = false;
}

pub(super) struct BestFirst<G: Puzzle, A, T> {
    queue: Queue,
    copies: Copies<G>,
    pub(super) links: Links<G::Move>,
    pub(super) arrivals: A,
    pub(super) ties: T,
    /// The gain and the link of the best play.
    pub(super) best: (i64, u32),
    /// A line is dropped unless its bound is more than this.
    bar: i64,
    pruned: u64,
    deepest: u32,
    pub(super) limiter: Limiter,
    memory: Memory,
}

impl<G: Puzzle + Clone, A: Arrivals<G>, T: Ties> BestFirst<G, A, T> {
    /// Searches with copies that have no journals or, if the game needs those, again with whole
    /// ones.
    pub(super) fn run(
        game: &G,
        settings: &Settings,
        memory: &Memory,
        new_parts: impl Fn() -> (A, T),
    ) -> Result<(Self, Status), Error> {
        let (mut limiter, mut takes_snapshots) = (settings.limiter(), true);
        loop {
            let (arrivals, ties) = new_parts();
            let mut search = Self {
                queue: Queue::new(memory),
                copies: Copies::new(takes_snapshots, memory),
                links: Links::new(memory),
                arrivals,
                ties,
                best: (NO_PLAY, 0),
                bar: NO_PLAY,
                pruned: 0,
                deepest: 0,
                limiter,
                memory: memory.clone(),
            };
            let outcome = search.expand_all(game);
            search.queue.free();
            search.copies.free();
            if outcome != Err(Halt::NeedsJournal) || !std::mem::take(&mut takes_snapshots) {
                return Ok((search, status_of(outcome)?));
            }
            limiter = search.limiter;
            memory.give_back_all();
        }
    }

    fn expand_all(&mut self, start: &G) -> Result<(), Halt> {
        snapshot::missed_history();
        self.reach(start, gain::start::<G>(), None, 0)?;
        let mut game = start.clone();
        for turn in 0.. {
            let Some(ticket) = self.queue.pop(self.bar, &self.limiter)? else { break };
            self.limiter.watch(turn)?;
            let copy = if A::holds_states(&game) { None } else { self.copies.take(ticket.seat)? };
            if self.links.is_superseded(ticket.link) {
                continue;
            }
            match copy {
                Some(copy) => game.closure_adopt(copy),
                None => self.arrivals.restore(ticket.seat, &mut game),
            }
            self.expand(&mut game, ticket)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, game: &mut G, ticket: Ticket) -> Result<(), Halt> {
        self.deepest = self.deepest.max(ticket.depth);
        for mv in game.moves() {
            self.limiter.tick()?;
            let gain = gain::add::<G>(ticket.gain, game.move_score(mv))?;
            let undo = game.apply(mv);
            if std::mem::needs_drop::<G>() && !A::holds_states(game) && snapshot::missed_history() {
                return Err(Halt::NeedsJournal);
            }
            self.reach(game, gain, Some((mv, ticket.link)), ticket.depth + 1)?;
            game.undo(mv, undo);
        }
        Ok(())
    }

    #[inline(always)]
    fn reach(
        &mut self,
        game: &G,
        gain: i64,
        back: Option<(G::Move, u32)>,
        depth: u32,
    ) -> Result<(), Halt> {
        let bound = gain::upper_bound(game, gain).ok_or(Halt::Fault(SearchFault::MissingBound))?;
        if bound <= self.bar {
            self.pruned += 1;
            return Ok(());
        }
        // A better way in reopens a position: an inconsistent bound may have let it out early.
        let link = back.map_or(0, |_| self.links.len() as u32);
        let supersede = |earlier| self.links.supersede(earlier);
        let position =
            match self.arrivals.admit(game, (gain, link), &mut self.limiter, supersede)? {
                Admission::Refused => return Ok(()),
                Admission::Tied(to) => {
                    return Ok(self.ties.note_tie(back.map_or(0, |back| back.1), to)?);
                }
                Admission::Admitted(position) => position,
            };
        self.ties.note_link(position, gain)?;
        back.map_or(Ok(()), |(mv, before)| self.links.push(mv, before))?;
        if let Some(end) = game.end_score() {
            self.note_end(gain::add::<G>(gain, end)?, bound, link)?;
        }
        let seat = if A::holds_states(game) {
            position
        } else {
            self.copies.keep(game, || A::heap_of_key(game, &self.memory))?
        };
        Ok(self.queue.push(Ticket { bound, depth, link, seat, gain })?)
    }

    fn note_end(&mut self, total: i64, bound: i64, link: u32) -> Result<(), Halt> {
        if total > bound {
            return Err(Halt::Fault(SearchFault::Inconsistent));
        } else if total > self.bar {
            self.ties.note_end(link, total > self.best.0)?;
            (self.best, self.bar) = ((total, link), total - i64::from(T::MATTER));
        }
        Ok(())
    }

    pub(super) fn stats(&self) -> Stats {
        let (depth, bytes) = (self.deepest as usize, self.memory.peak());
        let mut stats = Stats { depth, bytes, pruned: self.pruned, ..self.limiter.stats() };
        self.arrivals.count_into(&mut stats);
        stats
    }
}
