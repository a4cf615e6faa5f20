//! The phases of an alpha-beta search: solving outright, and ever deeper guesses.

use super::Outcome;
use super::probe::Probe;
use super::range::{INFINITY, Range};
use super::window::{NO_HORIZON, Window};
use crate::game::TwoPlayer;
use crate::search::halt::Halt;
use crate::search::memory::Memory;
use crate::search::mode::{Memo, Mode};
use crate::search::pace::Pace;
use crate::search::table::{Lock, Table};
use crate::search::walk::{Visitor, Walker};
use crate::search::{Limit, Limiter, Limits, Stats};

/// A way to run both kinds of pass.
pub(super) trait Duel<G: TwoPlayer>:
    Mode<G, Probe<G::Move>> + for<'m> Mode<G, Window<'m, G>>
{
}

impl<G: TwoPlayer, X: Mode<G, Probe<G::Move>> + for<'m> Mode<G, Window<'m, G>>> Duel<G> for X {}

pub(super) struct Run<'a, G: TwoPlayer, X> {
    pub(super) game: &'a mut G,
    pub(super) mode: &'a X,
    pub(super) limits: &'a Limits,
    pub(super) limiter: Limiter,
    /// The best answer so far.
    pub(super) answer: Outcome<G::Move>,
    /// The horizon of that answer, or 0.
    pub(super) finished_depth: u32,
    /// The figures of the finished phases, but for nodes and time.
    pub(super) stats: Stats,
}

impl<G: TwoPlayer, X: Duel<G>> Run<'_, G, X> {
    /// Ends well only if `answer` is proven.
    pub(super) fn search(&mut self, depth: Option<u32>) -> Result<(), Halt> {
        if let Some(depth) = depth {
            return self.deepen(depth);
        }
        let Limits { time, nodes, .. } = *self.limits;
        if time.is_none() && nodes.is_none() {
            return self.solve();
        }
        // Solving outright is many times faster than deepening to the end, but leaves no good move
        // if it is stopped. Giving it half costs the deepening less than one level.
        let (time, nodes) = (time.map(|time| time / 2), nodes.map(|nodes| nodes / 2));
        self.limiter.set_limits(Limits { time, nodes, ..self.limits.clone() });
        match self.solve() {
            Err(Halt::Limit(Limit::Time | Limit::Nodes | Limit::Memory) | Halt::Cycle) => {
                self.limiter.set_limits(self.limits.clone());
                self.deepen(NO_HORIZON - 1)
            }
            outcome => outcome,
        }
    }

    fn solve(&mut self) -> Result<(), Halt> {
        if !<X as Mode<G, Probe<G::Move>>>::Memo::TRANSPOSES {
            let range = Range::of(self.game);
            return self.passes(NO_HORIZON - 1, NO_HORIZON, range.low() - 1, range.high() + 1);
        }
        let memory = Memory::new(self.limits.memory);
        let table = Table::new(&memory);
        let (mut walker, mut probe) = (Walker::new(&table, self.limiter.duplicate()), Probe::new());
        let outcome = probe.solve(&mut walker, self.game, self.mode, &mut self.answer);
        self.end_phase(walker, probe.pruned);
        outcome
    }

    fn deepen(&mut self, deepest: u32) -> Result<(), Halt> {
        self.passes(0, deepest, -INFINITY, INFINITY)
    }

    /// Makes passes with horizons past `done` and up to `deepest`, until one needs no guess.
    fn passes(&mut self, mut done: u32, deepest: u32, alpha: i64, beta: i64) -> Result<(), Halt> {
        let mut pace = Pace::new();
        let memory = Memory::new(self.limits.memory);
        let table = Table::new(&memory);
        let (mut walker, mut window) =
            (Walker::new(&table, self.limiter.duplicate()), Window::new(&memory));
        let outcome = (|| {
            while self.answer.guessed {
                if done == deepest {
                    return Err(Limit::Depth.into());
                }
                let steps =
                    pace.begin(&mut walker.limiter).saturating_add(1).min((deepest - done).into());
                let horizon = done + steps as u32;
                window.aim(alpha, beta, horizon, self.answer.moves.first().copied());
                let outcome = self.mode.run(&mut walker, self.game, &mut window);
                if pace.end(&mut walker.limiter, outcome)? {
                    self.answer = window.outcome.take().ok_or(Halt::Dismissed)?;
                    (done, self.finished_depth) = (horizon, horizon);
                }
            }
            Ok(())
        })();
        self.end_phase(walker, window.pruned);
        outcome
    }

    fn end_phase<V: Visitor<G>, M: Memo<G>, L: Lock>(
        &mut self,
        walker: Walker<G, V, M, L>,
        pruned: u64,
    ) {
        self.stats.add_but_limiter(&walker.stats(pruned));
        self.limiter = walker.limiter;
    }
}
