//! How a searcher divides its budget between iterative deepening and solving.
//!
//! With good move ordering, solving is many times faster than deepening to the end of the game. But
//! it leaves no good move if it is stopped. Deepening learns its own move order, and it proves a
//! short win without following the long lines. So the two take turns.

use std::time::Duration;

use super::mode::Mode;
use super::node::NO_HORIZON;
use super::runner::Workspace;
use super::searcher::Searcher;
use crate::game::TwoPlayer;
use crate::run::{DeepeningSchedule, Halt, Limit, Limits, SearchFault, Stats};
use crate::table::KeySource;

/// Every depth up to this one is searched. Beyond it, iterations that hardly grow skip depths.
const EVERY_DEPTH_UP_TO: u32 = 64;
/// The nodes of the solver's first turn, and of the deepening before that turn.
const FIRST_TURN: u64 = 256;
/// The nodes of the solver's first turn if there is no limit. Most searches end within it.
const HEAD_START: u64 = 1 << 18;
/// The most nodes that one of the two searches gets for each node of the other, under a limit.
const MAX_RATIO: u64 = 128;
/// The fewest nodes that a solver that may finish gets for each node of deepening.
const MIN_RATIO: u64 = 4;
/// The least depth at which a game can count as narrow.
const NARROW_FROM_DEPTH: u64 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Schedule {
    /// Only deepening, up to the user's depth.
    Deepen,
    /// Both, with no limit. Nobody needs a move early, so the solver goes first.
    Solve,
    /// Both, under a limit of time or nodes. The solver gets at most half of the limit.
    Play,
    /// Both, under only a memory limit or a way to cancel. The task is to solve, but deepening goes
    /// first, so that a good move is ready.
    OpenEnded,
}

impl Schedule {
    pub(super) fn new(depth: Option<u32>, limits: &Limits) -> Self {
        match depth {
            Some(_) => Self::Deepen,
            None if limits.time.is_some() || limits.nodes.is_some() => Self::Play,
            None if limits.cancel.is_some() || limits.memory.is_some() => Self::OpenEnded,
            None => Self::Solve,
        }
    }

    /// Deepening gets one of this many parts of the memory, and the solver gets the rest.
    pub(super) fn memory_parts(self) -> Option<usize> {
        match self {
            Self::Play => Some(2),
            Self::OpenEnded | Self::Solve => Some(32),
            Self::Deepen => None,
        }
    }
}

impl<G: TwoPlayer, M: Mode<G>> Searcher<G, M> {
    /// Searches until every root move is proven, which is `Ok`, or until a limit is reached.
    pub(super) fn think(
        &mut self,
        game: &mut G,
        schedule: Schedule,
        limits: &Limits,
    ) -> Result<(), Halt> {
        if game.repetition_draws() && M::Keys::TRANSPOSES && self.options.depth.is_none() {
            self.unite_memory();
            return self.think_with_repetition(game, schedule == Schedule::Play);
        }
        let does_both = schedule != Schedule::Deepen;
        // Without keys the solver follows a repetition until the memory is full. That ends a search
        // that nothing else would end, but it is of no use to a player.
        let is_futile = schedule == Schedule::Play && game.repetition_draws();
        let mut turns = (does_both && !is_futile).then(SolverTurns::default);
        // Without a table, the solver would lose all its work at the end of each turn.
        let only_solves = schedule == Schedule::Solve && !M::Keys::TRANSPOSES;
        let mut steps = DeepeningSchedule::new();
        while !only_solves && !self.is_proven() {
            let outcome =
                turns.as_mut().map(|turns| self.give_solver_turns(game, turns, schedule, limits));
            match outcome.unwrap_or(Ok(())) {
                // A player still needs a move if the game cannot be solved.
                Err(Halt::Fault(SearchFault::Cycle) | Halt::MemoryLimit)
                    if schedule == Schedule::Play =>
                {
                    turns = None;
                }
                Err(Halt::MemoryLimit) => break,
                Ok(()) if self.is_proven() => break,
                outcome => outcome?,
            }
            match self.next_iteration(game, &mut steps) {
                Err(Halt::MemoryLimit) if does_both => break,
                outcome => outcome?,
            }
        }
        // If deepening and solving do not fit in the memory together, solving alone may.
        self.unite_memory();
        match self.solve(game) {
            Err(Halt::Fault(SearchFault::Cycle)) if schedule == Schedule::Play => {
                Err(Limit::Memory.into())
            }
            outcome => outcome,
        }
    }

    pub(super) fn next_iteration(
        &mut self,
        game: &mut G,
        steps: &mut DeepeningSchedule,
    ) -> Result<(), Halt> {
        let max_depth = self.options.depth.unwrap_or(NO_HORIZON - 1);
        let finished = self.finished_depth();
        if finished == max_depth {
            return Err(Limit::Depth.into());
        } else if finished < EVERY_DEPTH_UP_TO {
            return self.deepen(game, finished + 1);
        }
        let step = steps.begin(&mut self.workspace.limiter).saturating_add(1);
        let outcome = self.deepen(game, finished + step.min((max_depth - finished).into()) as u32);
        steps.end(&mut self.workspace.limiter, outcome).map(drop)
    }

    /// Runs the solver for as long as it has a turn. Tighter limits end each turn.
    fn give_solver_turns(
        &mut self,
        game: &mut G,
        turns: &mut SolverTurns,
        schedule: Schedule,
        limits: &Limits,
    ) -> Result<(), Halt> {
        while !self.is_proven() {
            let before = self.workspace.limiter.stats();
            let depth = self.finished_depth().into();
            let Some(turn) = turns.next_turn(schedule, limits, &before, depth) else { break };
            // The exact value takes many walks like the current one, and the winner only two.
            let budget = budget_in_nodes(limits, &before);
            self.asks_who_wins = turns.nodes > 0 && turns.estimated_nodes * 64.0 > budget as f64;
            self.workspace.limiter.set_limits(turn);
            let outcome = self.solve(game);
            self.workspace.limiter.set_limits(limits.clone());
            if !matches!(outcome, Err(Halt::NodeLimit | Halt::TimeLimit)) {
                return outcome;
            }
            turns.record(&self.workspace, &before);
            self.workspace.limiter.check_limits()?;
            if Some(self.workspace.limiter.nodes()) == limits.nodes {
                return Err(Limit::Nodes.into());
            }
        }
        Ok(())
    }
}

/// What the solver has used so far, and what it may need.
#[derive(Default)]
struct SolverTurns {
    nodes: u64,
    time: Duration,
    /// An estimate of all the nodes of the solver's current walk.
    estimated_nodes: f64,
    /// The moves of the longest line so far.
    length: u64,
    /// The moves at the end of that line that the current walk has solved.
    solved: u64,
    /// The [`Workspace::late_cutoff_rate`] of the last turn.
    late_cutoff_rate: f64,
}

impl SolverTurns {
    /// The limits of the solver's next turn, if one is due after deepening to `depth`. A turn is
    /// longer than all earlier turns together, because stopping loses some work.
    fn next_turn(
        &self,
        schedule: Schedule,
        limits: &Limits,
        so_far: &Stats,
        depth: u64,
    ) -> Option<Limits> {
        let budget = budget_in_nodes(limits, so_far);
        let deepening = so_far.nodes - self.nodes;
        let first_turn = FIRST_TURN.min(budget / 16).max(1);
        let (total, is_due) = match (self.nodes, schedule) {
            (0, Schedule::Solve) => (HEAD_START, true),
            (0, Schedule::OpenEnded) => (first_turn, deepening > 0),
            (0, _) => (first_turn, deepening >= first_turn),
            (nodes, _) => (3 * nodes, 3 * nodes <= self.share(schedule, budget, deepening, depth)),
        };
        let half_of_limit = limits.nodes.map_or(u64::MAX, |nodes| nodes / 2);
        let nodes = total.min(half_of_limit).saturating_sub(self.nodes);
        let time = limits.time.map(|time| (time / 2).saturating_sub(self.time));
        (is_due && nodes > 0 && time != Some(Duration::ZERO)).then(|| Limits {
            nodes: Some(so_far.nodes.saturating_add(nodes).min(limits.nodes.unwrap_or(u64::MAX))),
            time: time.map(|time| so_far.elapsed.saturating_add(time)).min(limits.time),
            ..limits.clone()
        })
    }

    /// The nodes that the solver may have in all, after `deepening` nodes have reached `depth`.
    fn share(&self, schedule: Schedule, budget: u64, deepening: u64, depth: u64) -> u64 {
        // An engine that ponders has no budget, but it will not think for ever.
        let is_pondering = schedule == Schedule::Play && budget == u64::MAX;
        let budget = if is_pondering { deepening.saturating_mul(MAX_RATIO) } else { budget };
        // Where lines are very long, the solver's own estimate is far too low. So this extends the
        // growth of deepening to the end of the game, and grants the solver the fourth root of it.
        let least_nodes = (deepening as f64).powf(self.length as f64 / depth as f64 / 4.0);
        let may_finish = self.estimated_nodes.max(least_nodes) <= budget as f64;
        // Without a limit, deepening need not keep a good move ready.
        let max_ratio = if schedule == Schedule::Solve { 8 * MAX_RATIO } else { MAX_RATIO };
        let ratio = match may_finish {
            // Both estimates assume exponential growth, so they are far too high for a narrow game.
            _ if is_narrow(depth, deepening) => MAX_RATIO,
            false if schedule == Schedule::Play => return deepening / MAX_RATIO,
            _ if is_narrow(self.solved, self.nodes) => MAX_RATIO,
            false => MIN_RATIO,
            // The worse the solver's move order, the more likely deepening is to finish first. The
            // ratio is lowest if half of the cutoffs are late, and is 156 if a fifth are.
            true => ((0.25 / self.late_cutoff_rate.powi(4)) as u64).clamp(MIN_RATIO, max_ratio),
        };
        deepening.saturating_mul(ratio)
    }

    /// Counts a turn that was stopped. The nodes so far have solved the last moves of one line, and
    /// the estimate extends their branching factor to the whole line.
    fn record(&mut self, workspace: &Workspace, before: &Stats) {
        let after = workspace.limiter.stats();
        self.nodes += after.nodes - before.nodes;
        self.time += after.elapsed.saturating_sub(before.elapsed);
        self.length = workspace.stats.depth as u64 + 1;
        self.solved = self.length.saturating_sub(workspace.shallowest_backup as u64);
        self.estimated_nodes = (self.nodes as f64).powf(self.length as f64 / self.solved as f64);
        self.late_cutoff_rate = workspace.late_cutoff_rate;
    }
}

/// Whether a search of `depth` moves in `nodes` nodes has grown like a polynomial.
fn is_narrow(depth: u64, nodes: u64) -> bool {
    depth >= NARROW_FROM_DEPTH && nodes <= depth.saturating_pow(4)
}

/// The nodes that the limits allow in all, at the speed so far.
fn budget_in_nodes(limits: &Limits, so_far: &Stats) -> u64 {
    let in_time = limits
        .time
        .map(|time| (so_far.nodes as f64 * time.div_duration_f64(so_far.elapsed)) as u64);
    limits.nodes.unwrap_or(u64::MAX).min(in_time.unwrap_or(u64::MAX))
}
