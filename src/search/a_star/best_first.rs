//! The loop of A*.

use super::parent_links::{ParentLinks, ROOT};
use super::ties::TieLog;
use crate::game::Puzzle;
use crate::run::gain::{self, BestPlay, NO_PLAY, UNBOUNDED};
use crate::run::{Error, Halt, Limiter, Memory, Report, SearchFault, Stats, Status};
use crate::search::admissibility::checked_report;
use crate::search::copies::Copies;
use crate::search::expander::{Expander, Traversal};
use crate::search::open_list::{OpenLine, OpenList};
use crate::table::{Admission, DuplicateDetector, Label};

pub(super) struct BestFirst<G: Puzzle, D> {
    open: OpenList,
    pub(super) closed: D,
    copies: Copies<G>,
    pub(super) links: ParentLinks<G::Move>,
    /// Only a search for all the best plays has this log.
    pub(super) ties: Option<TieLog>,
    /// The best play so far.
    pub(super) incumbent: Label,
    /// A line is pruned unless its bound is more than this.
    prune_threshold: i64,
    /// After the search, the lowest bound of any expanded line. Each was the best open line in its
    /// turn, so only an inadmissible heuristic lets a play gain more.
    lowest_bound: i64,
    pruned: u64,
    deepest: u32,
    pub(super) limiter: Limiter,
}

impl<G: Puzzle + Clone, D: DuplicateDetector<G>> Traversal<G> for BestFirst<G, D> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run<E: Expander<G>>(&mut self, start: &G, game: &mut G, mut expander: E) -> Self::Output {
        self.generate(game, gain::start::<G>(), None, 0)?;
        for step in 0.. {
            let Some(best) = self.open.pop(self.prune_threshold, &self.limiter)? else { break };
            self.limiter.watch(step)?;
            if self.links.is_superseded(best.line) {
                self.copies.remove(best.slot)?;
                continue;
            }
            self.copies.restore(best.slot, game, |game| self.closed.restore(best.slot, game))?;
            self.deepest = self.deepest.max(best.depth);
            for (index, mv) in expander.moves(game, false).enumerate() {
                self.limiter.tick()?;
                let replay = || self.replay(start, best.line);
                let (score, undo) = expander.apply(game, (index, mv), replay)?;
                let gain = gain::add::<G>(best.gain, score)?;
                self.generate(game, gain, Some((mv, best.line)), best.depth + 1)?;
                E::undo(game, mv, undo);
            }
        }
        Ok(())
    }
}

impl<G: Puzzle + Clone, D: DuplicateDetector<G>> BestFirst<G, D> {
    pub(super) fn new(closed: D, needs_copies: bool, limiter: Limiter, memory: &Memory) -> Self {
        Self {
            open: OpenList::new(memory),
            closed,
            copies: Copies::new(needs_copies, memory),
            links: ParentLinks::new(memory),
            ties: None,
            incumbent: Label { gain: NO_PLAY, line: ROOT },
            prune_threshold: NO_PLAY,
            lowest_bound: UNBOUNDED,
            pruned: 0,
            deepest: 0,
            limiter,
        }
    }

    /// Searches from `start` until no open line can beat the incumbent. `game` is a clone to play
    /// on.
    pub(super) fn search(&mut self, start: &G, game: G) -> Result<(), Halt> {
        let outcome = self.traverse(start, game);
        self.lowest_bound = self.open.current_bound;
        // The search may have filled the machine's memory, and building the answer needs some.
        self.open = OpenList::new(self.open.memory());
        self.copies.free();
        outcome
    }

    /// The position at the end of `line`, with the whole journals that its snapshot lacks.
    #[cold]
    fn replay(&self, start: &G, line: u32) -> Result<G, Halt> {
        let mut game = start.clone();
        for mv in self.links.moves(line)? {
            game.apply(mv);
        }
        Ok(game)
    }

    /// Adds the line that ends at `game` to the open list, unless it is pruned or a duplicate.
    /// `parent` is its last move and the line before that move.
    #[inline(always)]
    fn generate(
        &mut self,
        game: &G,
        gain: i64,
        parent: Option<(G::Move, u32)>,
        depth: u32,
    ) -> Result<(), Halt> {
        let bound = gain::upper_bound(game, gain).ok_or(SearchFault::MissingBound)?;
        if bound <= self.prune_threshold {
            self.pruned += 1;
            return Ok(());
        }

        // A better line reopens a position, which an inconsistent heuristic may have expanded
        // early.
        let line = if parent.is_some() { self.links.next_line() } else { ROOT };
        let (label, supersede) = (Label { line, gain }, |worse| self.links.supersede(worse));
        let position = match self.closed.admit(game, label, &mut self.limiter, supersede)? {
            Admission::Admitted(position) => position,
            Admission::Refused => return Ok(()),
            Admission::Tied(earlier) => {
                if let (Some(ties), Some((_, parent))) = (&mut self.ties, parent) {
                    ties.add_parent(earlier, parent)?;
                }
                return Ok(());
            }
        };
        if let Some(ties) = &mut self.ties {
            ties.add_line(position, gain)?;
        }
        if let Some((mv, parent)) = parent {
            self.links.push(mv, parent)?;
        }

        // A play may stop here and also go on, so a goal is opened like any other position.
        if let Some(end) = game.end_score() {
            self.offer_play(gain::add::<G>(gain, end)?, bound, line)?;
        }
        let slot = self.copies.keep_with(game, position, D::heap_of_key)?;
        Ok(self.open.push(OpenLine { bound, depth, line, slot, gain })?)
    }

    /// Makes the play that stops at the end of `line` the incumbent, if it is good enough.
    fn offer_play(&mut self, gain: i64, bound: i64, line: u32) -> Result<(), Halt> {
        if gain > bound {
            return Err(SearchFault::Inconsistent.into());
        } else if gain > self.prune_threshold {
            if let Some(ties) = &mut self.ties {
                ties.add_goal(line, gain > self.incumbent.gain)?;
            }
            self.incumbent = Label { line, gain };
            // A search for all the best plays also needs the lines that can only equal this play.
            self.prune_threshold = gain - i64::from(self.ties.is_some());
        }
        Ok(())
    }

    /// The report of a search that has ended with `status`. `start` is restored.
    pub(super) fn report(
        &self,
        start: &mut G,
        status: Status,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let (best, status) = match self.links.moves(self.incumbent.line) {
            Ok(moves) => (gain::solution::<G>(self.incumbent.gain, moves, status)?, status),
            Err(limit) => (None, Status::Stopped(limit)),
        };
        // A play beats a bound on its line only if it is above the lowest bound. So a search with
        // an admissible heuristic replays nothing.
        let plays = if self.incumbent.gain > self.lowest_bound { best.as_slice() } else { &[] };
        let stats =
            self.closed.search_stats(self.deepest as usize, self.open.memory(), &self.limiter);
        let ending = (status, Stats { pruned: self.pruned, ..stats });
        Ok(checked_report(start, plays, self.lowest_bound, &self.limiter, ending).map(|()| best))
    }
}
