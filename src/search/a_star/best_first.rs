//! The loop of A*.

use super::parent_links::{ParentLinks, ROOT};
use super::ties::TieLog;
use crate::game::{ByValueWalk, Cutoff, Puzzle, StepList, snapshot};
use crate::run::gain::{self, BestPlay, NO_PLAY, UNBOUNDED};
use crate::run::{Error, Halt, Limiter, Memory, Report, SearchFault, Stats, Status};
use crate::search::admissibility::checked_report;
use crate::search::copies::Copies;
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
    ceiling: i64,
    pruned: u64,
    deepest: u32,
    pub(super) limiter: Limiter,
}

impl<G: Puzzle + Clone, D: DuplicateDetector<G>> ByValueWalk<G> for BestFirst<G, D> {
    type Output = Result<(), Halt>;

    const RESTORES_START: bool = false;

    #[inline(always)]
    fn run<L: StepList<G>>(&mut self, game: &mut G) -> Result<(), Halt> {
        let mut steps = L::new();
        self.expand_all(game, |search, game, line| search.expand_by_value(game, line, &mut steps))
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
            ceiling: UNBOUNDED,
            pruned: 0,
            deepest: 0,
            limiter,
        }
    }

    /// Searches from `start` until no open line can beat the incumbent. `game` is a clone to play
    /// on.
    pub(super) fn run(&mut self, start: &G, mut game: G) -> Result<(), Halt> {
        let outcome = game.walk_by_value(self).unwrap_or_else(|| {
            self.expand_all(&mut game, |search, game, line| search.expand(game, line, start))
        });
        self.ceiling = self.open.current_bound;
        // The search may have filled the machine's memory, and building the answer needs some.
        self.open = OpenList::new(self.open.memory());
        self.copies.free();
        outcome
    }

    #[inline(always)]
    fn expand_all(
        &mut self,
        game: &mut G,
        mut expand: impl FnMut(&mut Self, &mut G, OpenLine) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.generate(game, gain::start::<G>(), None, 0)?;
        for step in 0.. {
            let Some(best) = self.open.pop(self.prune_threshold, &self.limiter)? else { break };
            self.limiter.watch(step)?;
            let is_copied = self.copies.restore(best.slot, game)?;
            if self.links.is_superseded(best.line) {
                continue;
            }
            if !is_copied {
                self.closed.restore(best.slot, game);
            }
            self.deepest = self.deepest.max(best.depth);
            expand(self, game, best)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, game: &mut G, parent: OpenLine, start: &G) -> Result<(), Halt> {
        for mv in game.moves() {
            self.limiter.tick()?;
            let gain = gain::add::<G>(parent.gain, game.move_score(mv))?;
            let undo = if let Some(undo) = snapshot::apply(game, mv) {
                undo
            } else {
                *game = self.replay(start, parent.line)?;
                game.apply(mv)
            };
            self.generate(game, gain, Some((mv, parent.line)), parent.depth + 1)?;
            game.undo(mv, undo);
        }
        Ok(())
    }

    /// Like [`expand`](Self::expand), for a puzzle that lists the states after its moves.
    #[inline(always)]
    fn expand_by_value<L: StepList<G>>(
        &mut self,
        game: &mut G,
        parent: OpenLine,
        steps: &mut L,
    ) -> Result<(), Halt> {
        steps.truncate(0);
        steps.expand(game, Cutoff::NONE);
        for index in 0..steps.len() {
            self.limiter.tick()?;
            let gain = gain::add::<G>(parent.gain, steps.jump(index, game))?;
            self.generate(game, gain, Some((L::move_at(index), parent.line)), parent.depth + 1)?;
        }
        Ok(())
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
        let slot = self.copies.keep(game, position, D::heap_of_key)?;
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
        // A play beats a bound on its line only if it is above the ceiling. So a search with an
        // admissible heuristic replays nothing.
        let plays = if self.incumbent.gain > self.ceiling { best.as_slice() } else { &[] };
        let ending = (status, self.stats());
        Ok(checked_report(start, plays, self.ceiling, &self.limiter, ending).map(|()| best))
    }

    fn stats(&self) -> Stats {
        let (depth, bytes) = (self.deepest as usize, self.open.memory().peak());
        let mut stats = Stats { depth, bytes, pruned: self.pruned, ..self.limiter.stats() };
        self.closed.count_into(&mut stats);
        stats
    }
}
