//! Solving with a table, by null-window probes that close in on the value. That pays only where a
//! table lets each probe build on the last.

use super::Outcome;
use super::null_window::NullWindow;
use super::range::{INFINITY, Range, seen_by};
use crate::game::TwoPlayer;
use crate::run::{Halt, SearchFault, try_collect};
use crate::table::{Memo, TwoPlayerTable};
use crate::walk::{CutoffDfs, UndoStack, closes_cycle, is_cycle_check_due};

/// What is proven so far of the mover's value.
#[derive(Clone, Copy)]
pub(super) struct Bracket<M> {
    pub(super) low: i64,
    pub(super) high: i64,
    /// The move that proves `low`.
    pub(super) proof: Option<M>,
    pub(super) asks_who_wins: bool,
    reach: i64,
}

impl<M> Bracket<M> {
    pub(super) fn new(range: Range) -> Self {
        Self { low: range.low(), high: range.high(), proof: None, asks_who_wins: false, reach: 0 }
    }
}

pub(super) struct Solver<G: TwoPlayer, M: Memo<G, Range>, W> {
    pub(super) dfs: CutoffDfs<G, NullWindow<G::Move>, M>,
    pub(super) walk: W,
}

/// A line. Each frame has the value before its move, from the first player's side, and how many
/// moves were tried there.
type ProofLine<G> = UndoStack<G, (i64, usize)>;

impl<G, M, W> Solver<G, M, W>
where
    G: TwoPlayer,
    M: Memo<G, Range>,
    W: Fn(&mut CutoffDfs<G, NullWindow<G::Move>, M>, &mut G) -> Result<(), Halt>,
{
    /// Finds the value and the line of a game that is not over. If it is stopped, it can go on
    /// later from the same `bracket`.
    pub(super) fn solve(
        &mut self,
        game: &mut G,
        bracket: &mut Bracket<G::Move>,
    ) -> Result<Outcome<G::Move>, Halt> {
        while bracket.low < bracket.high {
            let is_open = |target: &i64| {
                bracket.asks_who_wins && (bracket.low..bracket.high).contains(target)
            };
            let target = [0, -1]
                .into_iter()
                .find(is_open)
                .unwrap_or_else(|| next_target(bracket.low, bracket.high, bracket.reach));
            match self.probe(game, target)? {
                (bound, mv) if bound > target => (bracket.low, bracket.proof) = (bound, Some(mv)),
                (bound, _) => bracket.high = bound,
            }
            bracket.reach = (bracket.reach * 2 + 1).min(INFINITY / 4);
        }
        let low = bracket.low;
        if low != bracket.high {
            return Err(Halt::Fault(SearchFault::Inconsistent));
        }

        self.dfs.free_stacks();
        let (mut line, value) = (ProofLine::new(&self.dfs.memory), seen_by(game.turn(), low));
        let mut traced = self.follow_proofs(game, &mut line, value);
        if traced == Err(Halt::Fault(SearchFault::Cycle)) {
            line.unwind(game, 0);
            traced = self.search_for_line(game, &mut line, value);
        }
        let moves = traced.and_then(|()| Ok(try_collect(line.moves())?));
        line.unwind(game, 0);
        Ok(Outcome::proven(low, moves?))
    }

    /// A bound on the mover's value that says whether it is more than `target`, and if so the move
    /// that proves it.
    fn probe(&mut self, game: &mut G, target: i64) -> Result<(i64, G::Move), Halt> {
        self.dfs.search.target = target;
        (self.walk)(&mut self.dfs, game)?;
        self.dfs.search.outcome.take().ok_or(Halt::Aborted)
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
                    self.dfs.limiter.tick().map(|()| (own, forced))?
                }
                _ => self.probe(game, own - 1)?,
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

    /// A move that keeps the value need not bring the end nearer. So this searches all such moves,
    /// depth first, and enters no position twice.
    fn search_for_line(
        &mut self,
        game: &mut G,
        line: &mut ProofLine<G>,
        value: i64,
    ) -> Result<(), Halt> {
        let mut visited = TwoPlayerTable::<M::Keys, _, ()>::new(&self.dfs.memory);
        let (mut value, mut tried) = (value, 0);
        while game.result().is_none() {
            let Some(mv) = game.moves().into_iter().nth(tried) else {
                (_, (value, tried)) =
                    line.take_back(game).ok_or(Halt::Fault(SearchFault::Cycle))?;
                continue;
            };
            self.dfs.limiter.tick()?;
            let (before, rest) = (line.len(), value - i64::from(game.points(mv)));
            tried += 1;
            line.play(game, mv, (value, tried))?;
            let (seen, ticket) = visited.probe(game, &mut self.dfs.limiter)?;
            if seen.is_none() && self.has_value(game, rest)? {
                visited.store(game, ticket, (), &mut self.dfs.limiter)?;
                (value, tried) = (rest, 0);
            } else {
                line.unwind(game, before);
            }
        }
        Ok(())
    }

    fn has_value(&mut self, game: &mut G, value: i64) -> Result<bool, Halt> {
        if let Some(result) = game.result() {
            return Ok(value == i64::from(result));
        }
        let (own, range) = (seen_by(game.turn(), value), Range::of(game));
        Ok((range.low()..=range.high()).contains(&own)
            && (range.low() == own || self.probe(game, own - 1)?.0 >= own)
            && (range.high() == own || self.probe(game, own)?.0 <= own))
    }
}

/// The next target, in `low..high`. An open end is approached in steps of `reach`, which doubles.
fn next_target(low: i64, high: i64, reach: i64) -> i64 {
    match (low > -INFINITY, high < INFINITY) {
        (false, false) => 0,
        (true, false) => low + reach,
        (false, true) => high - 1 - reach,
        // A probe far from zero is cheap, as in most games it asks about a quick win or loss.
        (true, true) => match low + (high - low) / 2 {
            middle if middle <= 0 => middle.min(low / 2),
            middle => middle.max(high / 2),
        }
        .clamp(low, high - 1),
    }
}
