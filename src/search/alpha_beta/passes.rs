//! The passes that make up an alpha-beta search: probes that close in on the value, or ever deeper
//! guesses.

use super::window::{INFINITY, NO_HORIZON, Outcome, Window, range_of};
use crate::game::TwoPlayer;
use crate::search::halt::Halt;
use crate::search::mode::{Memo, Mode, WalkerOf};
use crate::search::pace::Pace;
use crate::search::{Limit, Limits};

pub(super) struct Passes<'a, 'm, G: TwoPlayer, X: Mode<G, Window<'m, G>>> {
    pub(super) walker: WalkerOf<'a, G, Window<'m, G>, X>,
    pub(super) window: Window<'m, G>,
    pub(super) game: &'a mut G,
    pub(super) mode: &'a X,
    /// The best answer so far.
    pub(super) answer: Outcome<G::Move>,
    /// The horizon of that answer, if it has one.
    pub(super) finished_depth: usize,
}

impl<'m, G: TwoPlayer, X: Mode<G, Window<'m, G>>> Passes<'_, 'm, G, X> {
    /// Ends well only if `answer` is proven.
    pub(super) fn run(&mut self, limits: &Limits, depth: Option<u32>) -> Result<(), Halt> {
        if let Some(depth) = depth {
            return self.deepen(depth);
        }
        if limits.time.is_none() && limits.nodes.is_none() {
            return self.solve();
        }
        // Solving outright is many times faster than deepening to the end, but leaves no good move
        // if it is stopped. Giving it half costs the deepening less than one level.
        let half = Limits {
            time: limits.time.map(|time| time / 2),
            nodes: limits.nodes.map(|nodes| nodes / 2),
            ..limits.clone()
        };
        self.walker.limiter.set_limits(half);
        match self.solve() {
            Err(Halt::Limit(Limit::Time | Limit::Nodes | Limit::Memory) | Halt::Cycle) => {
                self.walker.limiter.set_limits(limits.clone());
                self.deepen(NO_HORIZON - 1)
            }
            outcome => outcome,
        }
    }

    fn pass(&mut self, alpha: i64, beta: i64, horizon: u32) -> Result<Outcome<G::Move>, Halt> {
        self.window.aim(alpha, beta, horizon);
        self.mode.run(&mut self.walker, self.game, &mut self.window)?;
        let outcome = self.window.outcome.take().ok_or(Halt::Dismissed)?;
        if outcome.value > alpha {
            self.window.favourite = outcome.moves.first().copied();
        }
        Ok(outcome)
    }

    fn solve(&mut self) -> Result<(), Halt> {
        let (mut low, mut high) = range_of(self.game);
        // Null windows cut the most, but only a table lets one probe build on the last.
        let mut reach = 0;
        while X::Memo::TRANSPOSES && low < high {
            let probe = next_probe(low, high, reach);
            reach = (reach * 2 + 1).min(INFINITY / 4);
            let outcome = self.pass(probe, probe + 1, NO_HORIZON)?;
            if outcome.value > probe {
                low = outcome.value;
                self.answer.moves = outcome.moves;
            } else {
                high = outcome.value;
            }
        }
        let outcome = self.pass(low - 1, high + 1, NO_HORIZON)?;
        if !(low..=high).contains(&outcome.value) {
            return Err(Halt::Inconsistent);
        }
        self.answer = outcome;
        Ok(())
    }

    fn deepen(&mut self, deepest: u32) -> Result<(), Halt> {
        let (mut horizon, mut pace) = (0u32, Pace::new(self.walker.limiter.nodes()));
        while horizon < deepest {
            let slack = u32::try_from(pace.slack(self.walker.limiter.nodes())).unwrap_or(u32::MAX);
            horizon = (horizon + 1).saturating_add(slack).min(deepest);
            self.answer = self.pass(-INFINITY, INFINITY, horizon)?;
            self.finished_depth = horizon as usize;
            if !self.answer.guessed {
                return Ok(());
            }
        }
        Err(Limit::Depth.into())
    }
}

/// The next value to ask "is it more than this?" about, in `low..high`. An open end is approached
/// in steps of `reach`, which doubles.
fn next_probe(low: i64, high: i64, reach: i64) -> i64 {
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
