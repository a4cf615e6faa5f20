//! The phases of an alpha-beta search: solving outright, and ever deeper guesses.

use super::Outcome;
use super::null_window::NullWindow;
use super::range::{INFINITY, Range};
use super::solver::Solver;
use super::window::{Entry, NO_HORIZON, Window};
use crate::game::TwoPlayer;
use crate::run::{DeepeningSchedule, Halt, Limit, Limiter, Limits, Memory, Stats};
use crate::table::Memo;
use crate::walk::{CutoffDfs, Frame, Walker};

/// Calls the method of [`Phases`] that has the same name, with a table and a way to run a walk.
pub(super) trait Runner<G: TwoPlayer> {
    /// Whether different lines can share a table entry.
    const TRANSPOSES: bool;

    fn null_windows(&self, phases: &mut Phases<G>, memory: &Memory) -> Result<(), Halt>;

    fn windows(&self, phases: &mut Phases<G>, memory: &Memory, passes: Passes) -> Result<(), Halt>;
}

/// Passes with one window, and horizons past `done` and up to `deepest`.
#[derive(Clone, Copy)]
pub(super) struct Passes {
    window: (i64, i64),
    done: u32,
    deepest: u32,
}

pub(super) struct Phases<'a, G: TwoPlayer> {
    pub(super) game: &'a mut G,
    pub(super) limits: &'a Limits,
    pub(super) limiter: Limiter,
    /// The best answer so far.
    pub(super) answer: Outcome<G::Move>,
    /// The horizon of that answer, or 0.
    pub(super) finished_depth: u32,
    /// The figures of the finished phases, but for nodes and time.
    pub(super) stats: Stats,
}

impl<G: TwoPlayer> Phases<'_, G> {
    /// Ends well only if `answer` is proven.
    pub(super) fn search(
        &mut self,
        runner: &impl Runner<G>,
        depth: Option<u32>,
    ) -> Result<(), Halt> {
        if let Some(depth) = depth {
            return self.deepen(runner, depth);
        }
        let Limits { time, nodes, .. } = *self.limits;
        if time.is_none() && nodes.is_none() {
            return self.solve(runner);
        }
        // Solving outright is many times faster than deepening to the end, but leaves no good move
        // if it is stopped. Giving it half costs the deepening less than one level.
        let (time, nodes) = (time.map(|time| time / 2), nodes.map(|nodes| nodes / 2));
        self.limiter.set_limits(Limits { time, nodes, ..self.limits.clone() });
        match self.solve(runner) {
            Err(Halt::Limit(Limit::Time | Limit::Nodes | Limit::Memory) | Halt::Cycle) => {
                self.limiter.set_limits(self.limits.clone());
                self.deepen(runner, NO_HORIZON - 1)
            }
            outcome => outcome,
        }
    }

    fn solve<R: Runner<G>>(&mut self, runner: &R) -> Result<(), Halt> {
        let memory = Memory::new(self.limits.memory);
        if R::TRANSPOSES {
            return runner.null_windows(self, &memory);
        }
        let range = Range::of(self.game);
        let window = (range.low() - 1, range.high() + 1);
        runner.windows(self, &memory, Passes { window, done: NO_HORIZON - 1, deepest: NO_HORIZON })
    }

    fn deepen(&mut self, runner: &impl Runner<G>, deepest: u32) -> Result<(), Halt> {
        let passes = Passes { window: (-INFINITY, INFINITY), done: 0, deepest };
        runner.windows(self, &Memory::new(self.limits.memory), passes)
    }

    pub(super) fn null_windows<'m, M: Memo<G, Range>>(
        &mut self,
        memory: &'m Memory,
        memo: M,
        walk: impl Fn(&mut CutoffDfs<'m, G, NullWindow<G::Move>, M>, &mut G) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let dfs = Walker::new(NullWindow::new(), memo, self.limiter.duplicate(), memory);
        let mut solver = Solver { dfs, walk };
        let outcome = solver.solve(self.game, &mut self.answer);
        self.end_phase(solver.dfs.search.pruned, solver.dfs);
        outcome
    }

    /// Makes passes until one needs no guess.
    pub(super) fn windows<'m, M: Memo<G, Entry<G::Move>>>(
        &mut self,
        memory: &'m Memory,
        memo: M,
        Passes { window, mut done, deepest }: Passes,
        walk: impl Fn(&mut CutoffDfs<'m, G, Window<'m, G::Move>, M>, &mut G) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut schedule = DeepeningSchedule::new();
        let mut dfs = CutoffDfs::new(Window::new(memory), memo, self.limiter.duplicate(), memory);
        let outcome = (|| {
            while self.answer.guessed {
                if done == deepest {
                    return Err(Limit::Depth.into());
                }
                let steps = schedule.begin(&mut dfs.limiter).saturating_add(1);
                let horizon = done + steps.min((deepest - done).into()) as u32;
                dfs.search.aim(window, horizon, self.answer.moves.first().copied());
                let outcome = walk(&mut dfs, self.game);
                if schedule.end(&mut dfs.limiter, outcome)? {
                    self.answer = dfs.search.outcome.take().ok_or(Halt::Dismissed)?;
                    (done, self.finished_depth) = (horizon, horizon);
                }
            }
            Ok(())
        })();
        self.end_phase(dfs.search.pruned, dfs);
        outcome
    }

    fn end_phase<F: Frame<G>>(&mut self, pruned: u64, dfs: Walker<G, F>) {
        self.stats.add_but_limiter(&dfs.stats(pruned));
        self.limiter = dfs.limiter;
    }
}
