//! How a searcher divides its budget between iterative deepening and solving.
//!
//! Solving is many times faster than deepening to the end of the game, but it leaves no good move
//! if it is stopped. So deepening goes first, and the solver gets turns between the iterations.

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
/// While the solver may finish, it gets this many nodes for each node of deepening. Otherwise
/// deepening gets this many for each node of the solver.
const NODE_RATIO: u64 = 16;
/// The solver's nodes for each node of deepening in an open-ended search.
const OPEN_ENDED_NODE_RATIO: u64 = 64;
/// The least depth at which a game can count as narrow.
const NARROW_FROM_DEPTH: u64 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Schedule {
    /// Only deepening, up to the user's depth.
    Deepen,
    /// Only solving, because nothing can stop the search.
    Solve,
    /// Both, under a limit of time or nodes. The solver gets at most half of the limit.
    Play,
    /// Both, under only a memory limit or a way to cancel. The task is to solve, and deepening
    /// only keeps a good move ready.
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
            Self::OpenEnded => Some(32),
            Self::Deepen | Self::Solve => None,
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
        let does_both = matches!(schedule, Schedule::Play | Schedule::OpenEnded);
        // Without keys, a search with no horizon would follow a repetition until the memory is full.
        let mut turns = (does_both && !game.repetition_draws()).then(SolverTurns::default);
        let mut steps = DeepeningSchedule::new();
        while schedule != Schedule::Solve && !self.is_proven() {
            match self.next_iteration(game, &mut steps) {
                Err(Halt::MemoryLimit) if does_both => break,
                outcome => outcome?,
            }
            let Some(solver_turns) = &mut turns else { continue };
            match self.give_solver_turns(game, solver_turns, schedule, limits) {
                // A player still needs a move if the game cannot be solved.
                Err(Halt::Fault(SearchFault::Cycle) | Halt::MemoryLimit)
                    if schedule == Schedule::Play =>
                {
                    turns = None;
                }
                Err(Halt::MemoryLimit) => break,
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
        let first_turn = FIRST_TURN.min(budget / NODE_RATIO).max(1);
        // The estimate assumes exponential growth, so it is far too high for a narrow game.
        let is_narrow = depth >= NARROW_FROM_DEPTH && deepening <= depth.saturating_pow(4);
        let may_finish = is_narrow || self.estimated_nodes <= 2.0 * budget as f64;
        let share = match schedule {
            Schedule::OpenEnded => deepening.saturating_mul(OPEN_ENDED_NODE_RATIO),
            _ if deepening < first_turn => 0,
            _ if may_finish => deepening.saturating_mul(NODE_RATIO),
            _ => deepening / NODE_RATIO,
        };
        let total =
            if schedule == Schedule::OpenEnded { share } else { first_turn.max(3 * self.nodes) };
        let half_of_limit = limits.nodes.map_or(u64::MAX, |nodes| nodes / 2);
        let nodes = total.min(half_of_limit).saturating_sub(self.nodes);
        let time = limits.time.map(|time| (time / 2).saturating_sub(self.time));
        (total <= share && nodes > 0 && time != Some(Duration::ZERO)).then(|| Limits {
            nodes: Some(so_far.nodes.saturating_add(nodes).min(limits.nodes.unwrap_or(u64::MAX))),
            time: time.map(|time| so_far.elapsed.saturating_add(time)).min(limits.time),
            ..limits.clone()
        })
    }

    /// Counts a turn that was stopped. The nodes so far have solved the last moves of one line, and
    /// the estimate extends their branching factor to the whole line.
    fn record(&mut self, workspace: &Workspace, before: &Stats) {
        let after = workspace.limiter.stats();
        self.nodes += after.nodes - before.nodes;
        self.time += after.elapsed.saturating_sub(before.elapsed);
        let length = workspace.stats.depth + 1;
        let solved = length.saturating_sub(workspace.shallowest_backup);
        self.estimated_nodes = (self.nodes as f64).powf(length as f64 / solved as f64);
    }
}

/// The nodes that the limits allow in all, at the speed so far.
fn budget_in_nodes(limits: &Limits, so_far: &Stats) -> u64 {
    let in_time = limits
        .time
        .map(|time| (so_far.nodes as f64 * time.div_duration_f64(so_far.elapsed)) as u64);
    limits.nodes.unwrap_or(u64::MAX).min(in_time.unwrap_or(u64::MAX))
}
