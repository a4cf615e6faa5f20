//! How a search shares its budget between deepening and solving outright.
//!
//! Solving is many times faster than deepening to the end of the game, but leaves no good move if
//! it is stopped. So deepening goes first, and between its passes the solver gets turns.

use std::time::Duration;

use super::analysis::Analysis;
use super::runner::Workspace;
use super::window::NO_HORIZON;
use crate::game::TwoPlayer;
use crate::run::{DeepeningSchedule, Halt, Limit, Limits, SearchFault, Stats};

/// Up to here every depth is searched. Further on, a game whose passes hardly grow skips some.
const EVERY_DEPTH: u32 = 64;
/// The solver's first turn, in nodes, and those of deepening before it.
const FIRST_TURN: u64 = 256;
/// The solver gets so many nodes for each of deepening while it may finish, and else one for so
/// many. In all it gets at most half of a limit of time or nodes.
const ODDS: u64 = 16;
/// The least depth at which a game can show that it is narrow.
const NARROW_FROM: u64 = 12;
/// With no such limit the task is to solve, and deepening only keeps a move at hand.
const OPEN_ENDED_ODDS: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Schedule {
    /// Only deepening, up to this horizon.
    Deepen(u32),
    Solve,
    /// Both, with a limit of time or nodes.
    Play,
    /// Both, with only a limit of memory or a way to cancel.
    OpenEnded,
}

impl Schedule {
    pub(super) fn of(depth: Option<u32>, limits: &Limits) -> Self {
        match depth {
            Some(depth) => Self::Deepen(depth),
            None if limits.time.is_some() || limits.nodes.is_some() => Self::Play,
            None if limits.cancel.is_some() || limits.memory.is_some() => Self::OpenEnded,
            None => Self::Solve,
        }
    }

    /// Of how many parts of the memory the table of guesses gets one, if the solver has a table
    /// too.
    pub(super) fn guess_parts(self) -> Option<usize> {
        match self {
            Self::Play => Some(2),
            Self::OpenEnded => Some(32),
            _ => None,
        }
    }

    /// Ends well only if all is proven.
    pub(super) fn run<G: TwoPlayer>(
        self,
        analysis: &mut Analysis<G>,
        limits: &Limits,
    ) -> Result<(), Halt> {
        let deepest = if let Self::Deepen(depth) = self { depth } else { NO_HORIZON - 1 };
        let is_mixed = matches!(self, Self::Play | Self::OpenEnded);
        let mut solver = is_mixed.then(Turns::default);
        let mut steps = DeepeningSchedule::new();
        while self != Self::Solve && !analysis.is_proven() {
            match deepen(analysis, &mut steps, deepest) {
                Err(Halt::Limit(Limit::Memory)) if is_mixed => break,
                outcome => outcome?,
            }
            match solver.as_mut().map(|turns| turns.take(self, analysis, limits)) {
                Some(Err(Halt::Fault(SearchFault::Cycle) | Halt::Limit(Limit::Memory)))
                    if self == Self::Play =>
                {
                    solver = None;
                }
                Some(Err(Halt::Limit(Limit::Memory))) => break,
                outcome => outcome.unwrap_or(Ok(()))?,
            }
        }
        // Where the two do not fit together, solving alone may.
        analysis.stop_guessing();
        match analysis.solve() {
            Err(Halt::Fault(SearchFault::Cycle)) if self == Self::Play => Err(Limit::Memory.into()),
            outcome => outcome,
        }
    }
}

fn deepen<G: TwoPlayer>(
    analysis: &mut Analysis<G>,
    steps: &mut DeepeningSchedule,
    deepest: u32,
) -> Result<(), Halt> {
    let done = analysis.finished_depth();
    if done == deepest {
        return Err(Limit::Depth.into());
    } else if done < EVERY_DEPTH {
        return analysis.deepen(done + 1);
    }
    let step = steps.begin(&mut analysis.space.limiter).saturating_add(1);
    let outcome = analysis.deepen(done + step.min((deepest - done).into()) as u32);
    steps.end(&mut analysis.space.limiter, outcome).map(drop)
}

/// What the solver has had, and what it may need.
#[derive(Default)]
struct Turns {
    nodes: u64,
    time: Duration,
    /// A guess at the nodes of its current walk.
    needed: f64,
}

impl Turns {
    /// Gives the solver the turns that are due. Each is about as long as all before, as some work
    /// is lost.
    fn take<G: TwoPlayer>(
        &mut self,
        schedule: Schedule,
        analysis: &mut Analysis<G>,
        limits: &Limits,
    ) -> Result<(), Halt> {
        while !analysis.is_proven() {
            let before = analysis.space.limiter.stats();
            let budget = budget_in_nodes(limits, &before);
            let (deepening, first) =
                (before.nodes - self.nodes, FIRST_TURN.min(budget / ODDS).max(1));
            // Where depth comes cheaply, the cost of solving does not grow as `needed` takes it to.
            let depth = u64::from(analysis.finished_depth());
            let is_narrow = depth >= NARROW_FROM && deepening <= depth.saturating_pow(4);
            let allowance = match schedule {
                Schedule::OpenEnded => deepening.saturating_mul(OPEN_ENDED_ODDS),
                _ if deepening < first => 0,
                _ if is_narrow || self.needed <= 2.0 * budget as f64 => {
                    deepening.saturating_mul(ODDS)
                }
                _ => deepening / ODDS,
            };
            let due =
                if schedule == Schedule::OpenEnded { allowance } else { first.max(3 * self.nodes) };
            let nodes = due
                .min(limits.nodes.map_or(u64::MAX, |nodes| nodes / 2))
                .saturating_sub(self.nodes);
            let time = limits.time.map(|time| (time / 2).saturating_sub(self.time));
            if due > allowance || nodes == 0 || time == Some(Duration::ZERO) {
                break;
            }
            // The exact value takes several walks like the current one.
            analysis.asks_who_wins = self.nodes > 0 && self.needed * 64.0 > budget as f64;
            analysis.space.limiter.set_limits(Limits {
                nodes: Some(
                    before.nodes.saturating_add(nodes).min(limits.nodes.unwrap_or(u64::MAX)),
                ),
                time: time.map(|left| before.elapsed.saturating_add(left)).min(limits.time),
                ..limits.clone()
            });
            let outcome = analysis.solve();
            analysis.space.limiter.set_limits(limits.clone());
            match outcome {
                Err(Halt::Limit(Limit::Nodes | Limit::Time)) => {
                    self.note_turn(&analysis.space, &before);
                }
                outcome => return outcome,
            }
            analysis.space.limiter.check_limits()?;
            if Some(analysis.space.limiter.nodes()) == limits.nodes {
                return Err(Limit::Nodes.into());
            }
        }
        Ok(())
    }

    /// Its nodes have solved the last moves of a line. The cost of the whole grows as that did.
    fn note_turn(&mut self, space: &Workspace, before: &Stats) {
        let after = space.limiter.stats();
        self.nodes += after.nodes - before.nodes;
        self.time += after.elapsed.saturating_sub(before.elapsed);
        let (length, solved) =
            (space.stats.depth + 1, (space.stats.depth + 1).saturating_sub(space.shallowest_reply));
        self.needed = (self.nodes as f64).powf(length as f64 / solved as f64);
    }
}

/// The nodes that the limits allow in all, at the rate so far.
fn budget_in_nodes(limits: &Limits, so_far: &Stats) -> u64 {
    let in_time = limits
        .time
        .map(|time| (so_far.nodes as f64 * time.div_duration_f64(so_far.elapsed)) as u64);
    limits.nodes.unwrap_or(u64::MAX).min(in_time.unwrap_or(u64::MAX))
}
