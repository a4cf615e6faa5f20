//! The solver: null-window searches that close in on the value, much as in MTD(f). That pays only
//! with a transposition table, which lets each search build on the earlier ones.

use super::lines::RootLine;
use super::null_window::NullWindow;
use super::range::{INFINITY, ValueRange, seen_by};
use super::runner::{Run, Runner, Walk, Workspace};
use crate::game::TwoPlayer;
use crate::run::{Halt, SearchFault, Stats, try_collect};
use crate::table::{TableStats, TranspositionTable, TwoPlayerTable};
use crate::walk::{CutoffDfs, UndoStack, closes_cycle, is_cycle_check_due};

/// The proven bounds on the mover's value. A stopped solver continues from them.
#[derive(Clone, Copy)]
pub(super) struct Bracket<M> {
    pub(super) low: i64,
    pub(super) high: i64,
    /// The move that proves `low`.
    pub(super) best_move: Option<M>,
    /// Whether to find the sign of the value before its size.
    pub(super) asks_who_wins: bool,
    /// How far the next target goes towards an open end. It doubles with each search.
    step: i64,
}

impl<M> Bracket<M> {
    pub(super) fn new(range: ValueRange) -> Self {
        Self {
            low: range.low(),
            high: range.high(),
            best_move: None,
            asks_who_wins: false,
            step: 0,
        }
    }

    /// The target of the next search, in `low..high`.
    fn next_target(&self) -> i64 {
        let Self { low, high, step, .. } = *self;
        let decides_winner = [0, -1].into_iter().find(|target| (low..high).contains(target));
        if let Some(target) = decides_winner.filter(|_| self.asks_who_wins) {
            return target;
        }
        match (low > -INFINITY, high < INFINITY) {
            (false, false) => 0,
            (true, false) => low + step,
            (false, true) => high - 1 - step,
            // A target far from zero is cheap, because in most games it asks about a quick win.
            (true, true) => match low + (high - low) / 2 {
                middle if middle <= 0 => middle.min(low / 2),
                middle => middle.max(high / 2),
            }
            .clamp(low, high - 1),
        }
    }
}

impl<G, M> Run<G, Bracket<G::Move>> for Runner<G, NullWindow<G::Move>, M>
where
    G: TwoPlayer,
    M: TranspositionTable<G, ValueRange>,
{
    fn run(
        &mut self,
        game: &mut G,
        bracket: &mut Bracket<G::Move>,
        workspace: &mut Workspace,
    ) -> Result<RootLine<G::Move>, Halt> {
        let walker = self.start(NullWindow::new(0), workspace);
        let mut solver = Solver { walker, walk: &self.walk };
        let line = solver.find_value(game, bracket).and_then(|value| solver.find_line(game, value));
        let search = self.finish(solver.walker, workspace);
        workspace.shallowest_backup = search.shallowest_backup;
        workspace.late_cutoff_rate = search.late_cutoffs as f64 / search.pruned.max(1) as f64;
        workspace.stats.pruned += search.pruned;
        line
    }
}

struct Solver<'a, G: TwoPlayer, M: TranspositionTable<G, ValueRange>> {
    walker: CutoffDfs<G, NullWindow<G::Move>, M>,
    walk: &'a Walk<G, NullWindow<G::Move>, M>,
}

/// The principal variation so far. Each frame has the value before its move, from the first
/// player's side, and the number of moves that have been tried there.
type ProofLine<G> = UndoStack<G, (i64, usize)>;

impl<G: TwoPlayer, M: TranspositionTable<G, ValueRange>> Solver<'_, G, M> {
    /// Narrows `bracket` to the mover's value. The game must not be over.
    fn find_value(&mut self, game: &mut G, bracket: &mut Bracket<G::Move>) -> Result<i64, Halt> {
        while bracket.low < bracket.high {
            let target = bracket.next_target();
            match self.test(game, target)? {
                (bound, mv) if bound > target => {
                    (bracket.low, bracket.best_move) = (bound, Some(mv));
                }
                (bound, _) => bracket.high = bound,
            }
            bracket.step = (bracket.step * 2 + 1).min(INFINITY / 4);
        }
        if bracket.low > bracket.high {
            return Err(Halt::Fault(SearchFault::Inconsistent));
        }
        Ok(bracket.low)
    }

    /// One null-window search. It returns a lower bound above `target` with the move that proves
    /// it, or an upper bound of at most `target`.
    fn test(&mut self, game: &mut G, target: i64) -> Result<(i64, G::Move), Halt> {
        if !ValueRange::can_split_at(target) {
            return Err(Halt::Fault(SearchFault::Overflow));
        }
        self.walker.search.target = target;
        self.walk.run(&mut self.walker, game)?;
        self.walker.search.answer.take().ok_or(Halt::Aborted)
    }

    /// Finds a principal variation, given the mover's value.
    fn find_line(&mut self, game: &mut G, own_value: i64) -> Result<RootLine<G::Move>, Halt> {
        self.walker.free_stacks();
        let mut line = ProofLine::new(&self.walker.memory);
        let value = seen_by(game.turn(), own_value);
        let mut outcome = self.follow_proofs(game, &mut line, value);
        if outcome == Err(Halt::Fault(SearchFault::Cycle)) {
            line.unwind(game, 0);
            outcome = self.search_for_line(game, &mut line, value);
        }
        let moves = outcome.and_then(|()| Ok(try_collect(line.moves())?));
        line.unwind(game, 0);
        Ok(RootLine::proven(own_value, moves?))
    }

    /// Plays, in each position, the move that proves its known value.
    fn follow_proofs(
        &mut self,
        game: &mut G,
        line: &mut ProofLine<G>,
        mut value: i64,
    ) -> Result<(), Halt> {
        while game.result().is_none() {
            let (own, mut moves) = (seen_by(game.turn(), value), game.moves().into_iter());
            let (bound, mv) = match moves.next() {
                Some(forced) if moves.next().is_none() => {
                    self.walker.limiter.tick().map(|()| (own, forced))?
                }
                _ => self.test(game, own - 1)?,
            };
            if bound != own {
                return Err(Halt::Fault(SearchFault::Inconsistent));
            }
            let points = game.points(mv);
            line.play(game, mv, (value, 0))?;
            value -= i64::from(points);
            let is_due = is_cycle_check_due(line.len());
            if is_due && closes_cycle::<G, M::Keys, _, _>(line, game, |_| (), |_, (), ()| true) {
                return Err(Halt::Fault(SearchFault::Cycle));
            }
        }
        Ok(())
    }

    /// In a game with cycles, a move that keeps the value need not bring the end nearer. So this
    /// searches all such moves, depth first, and enters no position twice.
    fn search_for_line(
        &mut self,
        game: &mut G,
        line: &mut ProofLine<G>,
        value: i64,
    ) -> Result<(), Halt> {
        let mut visited = TwoPlayerTable::<M::Keys, _, ()>::new(&self.walker.memory);
        let (mut value, mut tried) = (value, 0);
        while game.result().is_none() {
            let Some(mv) = game.moves().into_iter().nth(tried) else {
                (_, (value, tried)) =
                    line.take_back(game).ok_or(Halt::Fault(SearchFault::Cycle))?;
                continue;
            };
            self.walker.limiter.tick()?;
            let (before, rest) = (line.len(), value - i64::from(game.points(mv)));
            tried += 1;
            line.play(game, mv, (value, tried))?;
            let (seen, ticket) = visited.probe(game, &mut self.walker.limiter)?;
            if seen.is_none() && self.has_value(game, rest)? {
                visited.store(game, ticket, (), &mut self.walker.limiter)?;
                (value, tried) = (rest, 0);
            } else {
                line.unwind(game, before);
            }
        }
        Ok(())
    }

    /// Whether the position has exactly this value, from the first player's side.
    fn has_value(&mut self, game: &mut G, value: i64) -> Result<bool, Halt> {
        if let Some(result) = game.result() {
            return Ok(value == i64::from(result));
        }
        let (own, range) = (seen_by(game.turn(), value), ValueRange::of(game));
        Ok((range.low()..=range.high()).contains(&own)
            && (range.low() == own || self.test(game, own - 1)?.0 >= own)
            && (range.high() == own || self.test(game, own)?.0 <= own))
    }
}

/// The solver of a mode that has none.
pub(super) enum NoSolver {}

impl TableStats for NoSolver {
    fn count_into(&self, _: &mut Stats) {}
}

impl<G: TwoPlayer, Job> Run<G, Job> for NoSolver {
    fn run(
        &mut self,
        _: &mut G,
        _: &mut Job,
        _: &mut Workspace,
    ) -> Result<RootLine<G::Move>, Halt> {
        match *self {}
    }
}
