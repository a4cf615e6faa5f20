//! The passes of one search: their depths, and the choice of a move at the root of each.

use std::ops::ControlFlow::Continue;

use crate::game::{GeneralGame, Parts};
use crate::run::{
    Advice, AdviceOn, Error, Halt, Limit, Limiter, Limits, Memory, MoveValue, Report, SearchFault,
    Settings, Stats, Status, prefers,
};
use crate::table::TableStats;
use crate::walk::{Backup, GeneralWalk, Mover, NO_HORIZON, turns};

/// A backup rule, with what it takes to read its values once the walk has ended.
pub(super) trait ValueSolver<G: GeneralGame>: Backup<G> + TableStats {
    fn payoff(&self, value: Self::Value) -> G::Payoff;

    /// Whether some value lay outside its position's payoff range. Only a guess can excuse that.
    fn has_left_range(&self) -> bool {
        false
    }

    /// The index of the root move to make. `best` is the first move with the best value.
    fn break_tie(
        &self,
        _player: usize,
        _moves: &[(G::Payoff, Self::Value)],
        best: usize,
        _limiter: &mut Limiter,
    ) -> Result<usize, Limit> {
        Ok(best)
    }
}

/// What the passes of one search share.
pub(crate) struct Passes<G: GeneralGame> {
    pub(super) limiter: Limiter,
    pub(super) memory: Memory,
    pub(super) stats: Stats,
    /// The advice of the last finished pass.
    advice: Option<AdviceOn<G>>,
}

impl<G: GeneralGame> Passes<G> {
    pub(super) fn new(settings: &Settings, memory: Memory) -> Self {
        let limiter = settings.limiter();
        Self { limiter, memory, stats: Stats::default(), advice: None }
    }

    /// Searches to `depth` and keeps the advice. It ends with `Solved` if it needed no guess.
    ///
    /// It uses the solver in `kept`, or else a `new` one, and leaves it there for the next pass.
    /// After a fault, or if the memory is full, it drops the solver instead.
    pub(super) fn search<S: ValueSolver<G>>(
        &mut self,
        kept: &mut Option<S>,
        new: impl FnOnce(&Memory) -> S,
        game: &mut G,
        depth: u32,
    ) -> Result<(), Halt> {
        let solver = kept.take().unwrap_or_else(|| new(&self.memory));
        let mut walk = GeneralWalk::new(solver, &mut self.limiter, &self.memory);
        let ending = Self::advise(&mut walk, &mut self.advice, game, depth);
        let mut stats = Stats { depth: walk.deepest, ..Stats::default() };
        match ending {
            Err(Halt::Fault(_) | Halt::MemoryLimit) => walk.backup.count_into(&mut stats),
            _ => *kept = Some(walk.backup),
        }
        self.stats.add_except_nodes_and_time(&stats);
        ending
    }

    fn advise<S: ValueSolver<G>>(
        walk: &mut GeneralWalk<G, S>,
        advice: &mut Option<AdviceOn<G>>,
        game: &mut G,
        depth: u32,
    ) -> Result<(), Halt> {
        let value = walk.walk(game, depth)?;
        let value = walk.backup.payoff(value);
        *advice = Some(match turns::mover(game)? {
            Continue(Mover::Player(_)) if depth == 0 => turns::static_advice(game)?,
            Continue(Mover::Player(player)) => Advice { value, ..choose(walk, player)? },
            _ => Advice::new(value, None),
        });
        if depth != NO_HORIZON {
            walk.limiter.finished_depth = depth as usize;
        }
        match (walk.has_guessed, walk.backup.has_left_range()) {
            (true, _) => Ok(()),
            (false, true) => Err(SearchFault::Inconsistent.into()),
            (false, false) => Err(Halt::Solved),
        }
    }

    pub(super) fn into_report(
        self,
        game: &G,
        status: Status,
    ) -> Result<Report<AdviceOn<G>>, Error> {
        let advice = self.advice.map_or_else(|| turns::static_advice(game), Ok);
        let finished_depth = self.limiter.finished_depth;
        let mut stats = Stats { finished_depth, bytes: self.memory.peak(), ..self.limiter.stats() };
        stats.add_except_nodes_and_time(&self.stats);
        Ok(Report::new(advice.map_err(Halt::into_error)?, status, stats))
    }
}

/// Chooses the depths to search. Any `Err` of a pass, even a proof, ends the search. `is_solved`
/// tells that an earlier search has proven the position.
pub(super) fn schedule(
    depth: u32,
    is_solved: bool,
    limits: &Limits,
    pass: &mut dyn FnMut(u32, &Limits) -> Result<(), Halt>,
) -> Result<(), Halt> {
    if depth <= 1 || limits.is_open_ended() {
        // A search that can be stopped first makes sure that it has some answer.
        if depth > 1 && limits.cancel.is_some() {
            pass(1, limits)?;
        }
        return pass(depth, limits).and(Err(Limit::Depth.into()));
    }
    // Reading a proof from the table takes fewer nodes than even the shortest pass.
    if !is_solved {
        pass(1, limits)?;
    }
    // The full depth gets half of the budget. If it fails, iterative deepening gets the rest.
    let (time, nodes) = (limits.time.map(|time| time / 2), limits.nodes.map(|nodes| nodes / 2));
    match pass(depth, &Limits { time, nodes, ..limits.clone() }) {
        Err(halt) if halt.limit().is_some() => {
            let first = if is_solved { 1 } else { 2 };
            (first..=depth).try_for_each(|depth| pass(depth, limits))?;
        }
        ending => ending?,
    }
    Err(Limit::Depth.into())
}

/// Ranks the root moves of a finished walk for `player`.
fn choose<G: GeneralGame, S: ValueSolver<G>>(
    walk: &mut GeneralWalk<G, S>,
    player: usize,
) -> Result<AdviceOn<G>, Limit> {
    let (solver, root_moves) = (&walk.backup, walk.root_moves.iter());
    let with_total =
        |&(_, reward, child): &(_, G::Payoff, _)| (reward.plus(solver.payoff(child)), child);
    let moves: Vec<_> = root_moves.clone().map(with_total).collect();
    let gain = |mv: usize| moves[mv].0.seen_by(player);
    let better = |best, mv| if prefers::<G::Payoff>(gain(mv), gain(best)) { mv } else { best };
    let best = solver.break_tie(player, &moves, (1..moves.len()).fold(0, better), walk.limiter)?;
    let choices = root_moves.zip(&moves).map(|(&(mv, ..), &(value, _))| MoveValue::new(mv, value));
    Ok(Advice::among(choices.collect(), best, player))
}
