//! The search trees from both ends, and the report that is made from them.

use std::iter::successors;

use crate::game::{Keyed, Puzzle, Widen};
use crate::run::gain::{self, BestPlay};
use crate::run::{
    Error, Halt, Limit, Limiter, Memory, Report, SearchFault, Settings, Status, status_of,
    try_collect,
};
use crate::search::expander::Expander;
use crate::table::{ClosedSet, TableStats};
use crate::walk::line_from;

/// The index of the search from the start.
pub(super) const FORWARD: usize = 0;
/// The index of the search from the goal.
pub(super) const BACKWARD: usize = 1;

/// The number of the position that a move leads to, and the cost of the move.
///
/// The search trees hold no moves, because mirror images share a number and may have different
/// names for their moves.
pub(super) type WeightedEdge = (u32, i128);

/// The state that both loops share. The closed set has a value `V` for each position.
pub(super) struct SearchTrees<G: Keyed, V> {
    /// Both ends share it, so one probe finds a duplicate and also a meeting.
    pub(super) closed: ClosedSet<G::Key, V>,
    /// For each end, a cost below which every position has been expanded.
    pub(super) radii: [i128; 2],
    /// The position at which the halves of the incumbent meet.
    pub(super) meeting: Option<u32>,
    /// The cost of the incumbent, or `i128::MAX`.
    pub(super) best_cost: i128,
    pub(super) deepest: usize,
    pub(super) limiter: Limiter,
    pub(super) memory: Memory,
}

impl<G: Puzzle + Keyed + Clone, V: Copy> SearchTrees<G, V> {
    pub(super) fn new(settings: &Settings) -> Self {
        let (memory, limiter) = (settings.memory(), settings.limiter());
        let (closed, best_cost) = (ClosedSet::new(&memory), i128::MAX);
        Self { closed, radii: [0; 2], meeting: None, best_cost, deepest: 0, limiter, memory }
    }

    /// The report of a search between `ends`. `edge_to_parent` takes a side and a position, and
    /// gives the reverse of the move by which that side has reached the position.
    pub(super) fn report(
        &self,
        mut status: Status,
        ends: [&G; 2],
        expander: &mut impl Expander<G>,
        edge_to_parent: impl Fn(usize, u32) -> Option<WeightedEdge>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let end = ends[BACKWARD].end_score().map_or(0, |end| gain::orient::<G>(end.to_wide()));
        let gain_of = |cost| gain::exact(i128::from(gain::start::<G>()) - cost + end);
        let trace = |meeting| self.trace(ends[FORWARD], meeting, expander, edge_to_parent);
        let mut best = None;
        match self.meeting.map(trace).map(|moves| (moves, gain_of(self.best_cost))) {
            Some((Ok(moves), Ok(gain))) => best = gain::solution::<G>(gain, moves, status)?,
            Some((Err(halt), _)) => status = status_of(Err(halt))?,
            Some(_) if status == Status::Proven => return Err(Error::Overflow),
            _ => {}
        }

        let mut stats = self.closed.search_stats(self.deepest, &self.memory, &self.limiter);
        if status != Status::Proven {
            let bound = gain_of(self.best_cost.min(self.radii.iter().sum()));
            stats.bound = bound.ok().and_then(gain::score_of_bound::<G>);
        }
        Ok(Report::new(best, status, stats))
    }

    /// Plays from `start` through the position `meeting` to the goal, and returns the moves.
    fn trace(
        &self,
        start: &G,
        meeting: u32,
        expander: &mut impl Expander<G>,
        edge_to_parent: impl Fn(usize, u32) -> Option<WeightedEdge>,
    ) -> Result<Vec<G::Move>, Halt> {
        let first_half = line_from(meeting, |number| {
            let (parent, cost) = edge_to_parent(FORWARD, number)?;
            Some(((number, cost), parent))
        })?;
        let onward = |number| edge_to_parent(BACKWARD, number);
        let second_half = try_collect(successors(onward(meeting), |&(number, _)| onward(number)))?;

        let mut limiter = self.limiter.grace(u64::MAX);
        let mut play = |game: &mut G, (to, cost): WeightedEdge, is_goal| {
            let found = expander.find_child(game, is_goal, &mut limiter, |child, score, _| {
                Ok(cost_of::<G>(score) == cost && self.closed.key(to) == Some(&child.key()))
            });
            found?.ok_or(Halt::Fault(SearchFault::OneWayMove))
        };
        let (mut game, mut moves) = (start.clone(), Vec::new());
        moves.try_reserve_exact(first_half.len() + second_half.len()).or(Err(Limit::Memory))?;
        for edge in first_half {
            moves.push(play(&mut game, edge, false)?);
        }
        // The search has tested the reverse of each move so far, except the last. That move may be
        // one-way if the backward search has not left the goal, because the proof then comes from
        // the forward search alone. This allows a goal with no moves.
        if let (Some(back), 1..) = (edge_to_parent(FORWARD, meeting), self.radii[BACKWARD]) {
            play(&mut game.clone(), back, second_half.is_empty())?;
        }
        for edge in second_half {
            moves.push(play(&mut game, edge, false)?);
        }
        Ok(moves)
    }
}

/// The cost of a move with this score.
#[inline(always)]
pub(super) fn cost_of<G: Puzzle>(score: G::Score) -> i128 {
    -gain::orient::<G>(score.to_wide())
}
