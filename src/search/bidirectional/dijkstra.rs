//! Bidirectional Dijkstra's algorithm, for any costs that are not negative.

use super::trees::{BACKWARD, FORWARD, SearchTrees, WeightedEdge, cost_of};
use crate::game::{Keyed, Puzzle};
use crate::run::gain::{self, BestPlay, NO_PLAY};
use crate::run::{
    ChargedVec, Error, Halt, Limit, Memory, Report, SearchFault, Settings, status_of,
};
use crate::search::copies::Copies;
use crate::search::expander::{Expander, cannot_replay};
use crate::search::open_list::{OpenLine, OpenList};

/// The best line so far from one end to a position.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct DistanceLabel {
    gain: i64,
    /// The number of the position before the last move, or [`NO_PARENT`].
    parent: u32,
}

const NO_PARENT: u32 = u32::MAX;

/// The lines from one end that wait to be expanded. Each is named by the number of its position.
struct SideFrontier {
    /// The cheapest line, which is no longer in `open`.
    next: Option<OpenLine>,
    open: OpenList,
    /// The number of lines in `open`.
    len: usize,
}

impl SideFrontier {
    fn new(memory: &Memory) -> Self {
        Self { next: None, open: OpenList::new(memory), len: 0 }
    }
}

/// The cost of a line with this gain.
#[inline(always)]
fn cost_of_line<G: Puzzle>(gain: i64) -> i128 {
    gain::between::<G>(gain, gain::start::<G>())
}

pub(super) struct BidirectionalDijkstra<G: Keyed> {
    trees: SearchTrees<G, ()>,
    /// A label from each end for each position in the closed set.
    labels: ChargedVec<[DistanceLabel; 2]>,
    frontiers: [SideFrontier; 2],
    copies: Copies<G>,
}

impl<G: Puzzle + Keyed + Clone> BidirectionalDijkstra<G> {
    pub(super) fn new(needs_copies: bool, settings: &Settings) -> Self {
        let trees = SearchTrees::new(settings);
        Self {
            labels: ChargedVec::new(&trees.memory),
            frontiers: [SideFrontier::new(&trees.memory), SideFrontier::new(&trees.memory)],
            copies: Copies::new(needs_copies, &trees.memory),
            trees,
        }
    }

    /// Searches between the start and the goal, which are the `ends`. `game` is a clone to play on.
    pub(super) fn search(
        mut self,
        ends: [&G; 2],
        game: &mut G,
        mut expander: impl Expander<G>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let status = status_of(self.expand_all(ends, game, &mut expander))?;
        // The search may have filled the machine's memory, and building the answer needs some.
        self.frontiers.fill_with(|| SideFrontier::new(&self.trees.memory));
        self.copies.free();
        let edge_to_parent = |side, number| self.edge_to_parent(side, number);
        self.trees.report(status, ends, &mut expander, edge_to_parent)
    }

    fn expand_all<E: Expander<G>>(
        &mut self,
        ends: [&G; 2],
        game: &mut G,
        expander: &mut E,
    ) -> Result<(), Halt> {
        for side in [FORWARD, BACKWARD] {
            self.relax(
                side,
                ends[side],
                DistanceLabel { gain: gain::start::<G>(), parent: NO_PARENT },
                0,
            )?;
            self.advance(side)?;
        }
        let (mut side, mut radius) = (FORWARD, 0);
        for step in 0.. {
            // A play that is not yet known has a move from one frontier towards the other.
            let ([forward, backward], radii) = (&self.frontiers, self.trees.radii);
            let least_cost = i128::from(E::IS_UNWEIGHTED);
            if radii[FORWARD] + least_cost + radii[BACKWARD] >= self.trees.best_cost {
                break;
            }
            // Only a larger radius brings the proof nearer, so a side finishes its layer. Then the
            // smaller frontier is next. The forward search goes on after the backward search has
            // run out, because a one-way move may lead into the goal's part of the graph.
            if radii[side] > radius || backward.next.is_none() {
                let is_backward = backward.next.is_some() && backward.len < forward.len;
                side = if is_backward { BACKWARD } else { FORWARD };
                radius = radii[side];
            }
            let Some(line) = forward.next.and(self.frontiers[side].next) else { break };
            self.trees.limiter.watch(step)?;
            self.expand(side, line, game, expander)?;
            self.advance(side)?;
        }
        Ok(())
    }

    /// Takes the next line of one side out of its open list.
    #[inline(always)]
    fn advance(&mut self, side: usize) -> Result<(), Limit> {
        let frontier = &mut self.frontiers[side];
        frontier.next = frontier.open.pop(NO_PLAY, &self.trees.limiter)?;
        if let Some(line) = frontier.next {
            frontier.len -= 1;
            self.trees.radii[side] = cost_of_line::<G>(line.gain);
        }
        Ok(())
    }

    /// Relaxes each move after `line`, and tests that one of them takes back the line's last move.
    #[inline(always)]
    fn expand<E: Expander<G>>(
        &mut self,
        side: usize,
        line: OpenLine,
        game: &mut G,
        expander: &mut E,
    ) -> Result<(), Halt> {
        let parent = line.line;
        if self.labels[parent as usize][side].gain > line.gain {
            self.copies.remove(line.slot)?;
            return Ok(());
        }
        self.copies.restore(line.slot, game, |game| self.trees.closed.restore(parent, game))?;
        if side == FORWARD {
            self.trees.deepest = self.trees.deepest.max(line.depth as usize);
        }
        let mut missing_edge = self.edge_to_parent(side, parent);
        for (index, mv) in expander.moves(game, side == BACKWARD && line.depth == 0).enumerate() {
            self.trees.limiter.tick()?;
            let (score, undo) = expander.apply(game, (index, mv), cannot_replay)?;
            let cost = cost_of::<G>(score);
            if cost < 0 {
                return Err(SearchFault::NegativeCost.into());
            }
            let label = DistanceLabel { gain: gain::add::<G>(line.gain, score)?, parent };
            let (number, old_gain) = self.relax(side, game, label, line.depth + 1)?;
            missing_edge.take_if(|edge| *edge == (number, cost));
            // The reverse of this move would have given a cheaper line than `line`.
            if i128::from(old_gain) - cost > line.gain.into() {
                return Err(SearchFault::OneWayMove.into());
            }
            E::undo(game, mv, undo);
        }
        if missing_edge.is_some() { Err(SearchFault::OneWayMove.into()) } else { Ok(()) }
    }

    /// Opens the line that ends at `game`, unless an earlier line from the same end is as cheap.
    /// Returns the number of the position, and the gain of the earlier line.
    #[inline(always)]
    fn relax(
        &mut self,
        side: usize,
        game: &G,
        label: DistanceLabel,
        depth: u32,
    ) -> Result<(u32, i64), Limit> {
        let trees = &mut self.trees;
        let (number, known) = trees.closed.insert(game, (), |()| false, &mut trees.limiter)?;
        if known.is_none() {
            self.labels.push([DistanceLabel { gain: NO_PLAY, parent: NO_PARENT }; 2])?;
        }
        let labels = &mut self.labels[number as usize];
        let (gain, old_gain, other_gain) = (label.gain, labels[side].gain, labels[side ^ 1].gain);
        if gain > old_gain {
            labels[side] = label;
            if other_gain != NO_PLAY {
                let cost = cost_of_line::<G>(gain) + cost_of_line::<G>(other_gain);
                if cost < trees.best_cost {
                    (trees.meeting, trees.best_cost) = (Some(number), cost);
                }
            }
            let slot = self.copies.keep(game, number)?;
            let frontier = &mut self.frontiers[side];
            frontier.open.push(OpenLine { bound: gain, depth, line: number, slot, gain })?;
            frontier.len += 1;
        }
        Ok((number, old_gain))
    }

    /// The reverse of the last move of the best line from one end to a position.
    #[inline(always)]
    fn edge_to_parent(&self, side: usize, number: u32) -> Option<WeightedEdge> {
        let DistanceLabel { gain, parent } = self.labels[number as usize][side];
        let before = self.labels.get(parent as usize)?[side].gain;
        Some((parent, gain::between::<G>(gain, before)))
    }
}
