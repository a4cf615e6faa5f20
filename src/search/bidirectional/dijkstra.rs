//! The loop of bidirectional Dijkstra's algorithm.

use super::expander::Expander;
use super::labels::{BACKWARD, FORWARD, Label, Labels, NO_PARENT};
use crate::game::{Keyed, Puzzle, Widen};
use crate::run::gain::{self, BestPlay, NO_PLAY};
use crate::run::{
    Error, Halt, Limit, Limiter, Memory, Report, SearchFault, Settings, Stats, Status, status_of,
};
use crate::search::copies::Copies;
use crate::search::open_list::{OpenLine, OpenList};
use crate::table::TableStats;

/// The lines from one end that wait to be expanded. Each is named by the number of its position.
struct Frontier {
    /// The cheapest line, which is no longer in `open`.
    next: Option<OpenLine>,
    open: OpenList,
    /// The number of lines in `open`.
    len: usize,
    /// The cost of `next`, or of the last line if none is left. Every position that is nearer to
    /// this end has been expanded.
    radius: i128,
}

impl Frontier {
    fn new(memory: &Memory) -> Self {
        Self { next: None, open: OpenList::new(memory), len: 0, radius: 0 }
    }

    #[inline(always)]
    fn advance<G: Puzzle>(&mut self, limiter: &Limiter) -> Result<(), Limit> {
        self.next = self.open.pop(NO_PLAY, limiter)?;
        if let Some(line) = self.next {
            (self.len, self.radius) = (self.len - 1, cost::<G>(line.gain));
        }
        Ok(())
    }
}

/// The cost of a line with this gain.
#[inline(always)]
fn cost<G: Puzzle>(gain: i64) -> i128 {
    gain::between::<G>(gain, gain::start::<G>())
}

pub(super) struct Dijkstra<G: Keyed> {
    labels: Labels<G>,
    frontiers: [Frontier; 2],
    copies: Copies<G>,
    /// The position at which the halves of the incumbent meet.
    meeting: Option<u32>,
    /// The cost of the incumbent, or `i128::MAX`.
    best_cost: i128,
    deepest: u32,
    limiter: Limiter,
}

impl<G: Puzzle + Keyed + Clone> Dijkstra<G> {
    pub(super) fn new(needs_copies: bool, settings: &Settings) -> Self {
        let memory = &settings.memory();
        Self {
            labels: Labels::new(memory),
            frontiers: [Frontier::new(memory), Frontier::new(memory)],
            copies: Copies::new(needs_copies, memory),
            meeting: None,
            best_cost: i128::MAX,
            deepest: 0,
            limiter: settings.limiter(),
        }
    }

    /// Searches between the start and the goal, which are the `ends`. `game` is a clone to play on.
    pub(super) fn search(
        mut self,
        ends: [&G; 2],
        game: &mut G,
        mut expander: impl Expander<G>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let mut status = status_of(self.expand_all(ends, game, &mut expander))?;
        let [forward, backward] = self.frontiers.map(|frontier| frontier.radius);
        // The search may have filled the machine's memory, and building the answer needs some.
        self.copies.free();

        let end = ends[BACKWARD].end_score().map_or(0, |end| gain::orient::<G>(end.to_wide()));
        let gain_of = |cost| gain::exact(i128::from(gain::start::<G>()) - cost + end);
        let mut best = None;
        if let Some(meeting) = self.meeting {
            // A search that has not left the goal relies on no reversible move. That allows a goal
            // with no moves.
            let (tests_meeting, grace) = (backward > 0, self.limiter.grace(u64::MAX));
            match self.labels.trace(ends[FORWARD], meeting, tests_meeting, &mut expander, grace) {
                Ok(moves) => match gain_of(self.best_cost) {
                    Ok(gain) => best = gain::solution::<G>(gain, moves, status)?,
                    Err(_) if status == Status::Proven => return Err(Error::Overflow),
                    Err(_) => {}
                },
                Err(halt) => status = status_of(Err(halt))?,
            }
        }

        let (depth, bytes) = (self.deepest as usize, self.labels.by_number.memory().peak());
        let mut stats = Stats { depth, bytes, ..self.limiter.stats() };
        self.labels.closed.count_into(&mut stats);
        if status != Status::Proven {
            let bound = gain_of(self.best_cost.min(forward + backward));
            stats.bound = bound.ok().and_then(gain::score_of_bound::<G>);
        }
        Ok(Report::new(best, status, stats))
    }

    fn expand_all<E: Expander<G>>(
        &mut self,
        ends: [&G; 2],
        game: &mut G,
        expander: &mut E,
    ) -> Result<(), Halt> {
        for side in [FORWARD, BACKWARD] {
            self.relax(side, ends[side], Label { gain: gain::start::<G>(), parent: NO_PARENT }, 0)?;
            self.frontiers[side].advance::<G>(&self.limiter)?;
        }
        let (mut side, mut radius) = (FORWARD, 0);
        for step in 0.. {
            // A play that is not yet known leaves one frontier and then enters the other.
            let [forward, backward] = &self.frontiers;
            if forward.radius + E::LEAST_COST + backward.radius >= self.best_cost {
                break;
            }
            // Only a larger radius brings the proof nearer, so a side finishes its layer. Then the
            // smaller frontier is next. The forward search goes on after the backward search has
            // run out, because a one-way move may lead into the goal's part of the graph.
            let Some(forward_line) = forward.next else { break };
            if self.frontiers[side].radius > radius || backward.next.is_none() {
                let is_backward = backward.next.is_some() && backward.len < forward.len;
                side = if is_backward { BACKWARD } else { FORWARD };
                radius = self.frontiers[side].radius;
            }
            self.limiter.watch(step)?;
            self.expand(side, self.frontiers[side].next.unwrap_or(forward_line), game, expander)?;
            self.frontiers[side].advance::<G>(&self.limiter)?;
        }
        Ok(())
    }

    /// Relaxes each move after `line`, and tests that one of them takes back the line's last move.
    #[inline(always)]
    fn expand(
        &mut self,
        side: usize,
        line: OpenLine,
        game: &mut G,
        expander: &mut impl Expander<G>,
    ) -> Result<(), Halt> {
        let (parent, is_copied) = (line.line, self.copies.restore(line.slot, game)?);
        if self.labels.by_number[parent as usize][side].gain > line.gain {
            return Ok(());
        }
        if !is_copied {
            self.labels.closed.restore(parent, game);
        }
        if side == FORWARD {
            self.deepest = self.deepest.max(line.depth);
        }
        let mut missing_edge = self.labels.edge_to_parent(side, parent);
        expander.find_child(game, side == BACKWARD && line.depth == 0, |child, score| {
            self.limiter.tick()?;
            let step = gain::orient::<G>(score.to_wide());
            if step > 0 {
                return Err(SearchFault::NegativeCost.into());
            }
            let label = Label { gain: gain::add::<G>(line.gain, score)?, parent };
            let (number, old_gain) = self.relax(side, child, label, line.depth + 1)?;
            missing_edge.take_if(|edge| *edge == (number, step));
            // If the reverse of this move existed, it would have given a cheaper line than `line`.
            if i128::from(old_gain) + step > line.gain.into() {
                return Err(SearchFault::OneWayMove.into());
            }
            Ok(false)
        })?;
        if missing_edge.is_some() { Err(SearchFault::OneWayMove.into()) } else { Ok(()) }
    }

    /// Opens the line that ends at `game`, unless an earlier line from the same end is as cheap.
    /// Returns the number of the position, and the gain of the earlier line.
    #[inline(always)]
    fn relax(
        &mut self,
        side: usize,
        game: &G,
        label: Label,
        depth: u32,
    ) -> Result<(u32, i64), Limit> {
        let number = self.labels.number(game, &mut self.limiter)?;
        let labels = &mut self.labels.by_number[number as usize];
        let (gain, old_gain, other_gain) = (label.gain, labels[side].gain, labels[side ^ 1].gain);
        if gain > old_gain {
            labels[side] = label;
            if other_gain != NO_PLAY && cost::<G>(gain) + cost::<G>(other_gain) < self.best_cost {
                self.best_cost = cost::<G>(gain) + cost::<G>(other_gain);
                self.meeting = Some(number);
            }
            let heap_of_key = |game: &G, memory: &Memory| memory.heap_of_key(&game.key());
            let slot = self.copies.keep(game, number, heap_of_key)?;
            let frontier = &mut self.frontiers[side];
            frontier.open.push(OpenLine { bound: gain, depth, line: number, slot, gain })?;
            frontier.len += 1;
        }
        Ok((number, old_gain))
    }
}
