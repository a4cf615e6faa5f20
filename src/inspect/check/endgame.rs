//! Plain search to a horizon: the truth that ranges and keys are held to.

use std::fmt::Debug;

use super::explorer::{Explorer, Finding};
use super::findings::FaultKind;
use super::view::MOST_MOVES;
use crate::game::{GameState, Player};

/// The last is also the deepest that `survey` recurses.
const HORIZONS: [usize; 14] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64];
/// Beyond any value, with room to add points.
pub(super) const UNKNOWN: i128 = 1 << 100;

/// What lies within `horizon` moves of a position.
#[derive(Clone, Copy)]
pub(super) struct Future {
    pub(super) horizon: usize,
    /// Whether nothing lies beyond.
    pub(super) complete: bool,
    /// A puzzle's plays, and the best gain among them.
    pub(super) plays: u64,
    pub(super) best: Option<i128>,
    /// A two-player game's value lies between these.
    pub(super) low: i128,
    pub(super) high: i128,
}

impl<G: GameState + Clone + PartialEq + Debug> Explorer<'_, G> {
    /// The futures of the current position at ever deeper horizons, as far as `nodes` reach.
    pub(super) fn solve_endgame(&mut self, nodes: u64) -> Result<Vec<Future>, Finding<G::Move>> {
        let (depth, until) = (self.depth(), self.coverage.nodes + nodes);
        let mut futures = Vec::new();
        for horizon in HORIZONS {
            let Some(future) = self.survey(horizon, until)? else { break };
            futures.push(future);
            if future.complete {
                break;
            }
        }
        self.leave_to(depth)?;
        Ok(futures)
    }

    /// `None`, at some deeper position, if the nodes run out.
    pub(super) fn survey(
        &mut self,
        horizon: usize,
        until: u64,
    ) -> Result<Option<Future>, Finding<G::Move>> {
        let (depth, count, sign) = (self.depth(), self.moves().len(), self.sign());
        let end = self.view().end;
        let (turn, result) = self
            .view()
            .duel
            .as_ref()
            .map_or((Player::First, None), |duel| (duel.turn, duel.result));
        let tried = if horizon == 0 { 0 } else { count };
        let complete = tried == count && count < MOST_MOVES;
        let worst = -UNKNOWN * i128::from(turn.sign());
        let (low, high) = if complete { (worst, worst) } else { (-UNKNOWN, UNKNOWN) };
        let mut future = Future {
            horizon,
            complete,
            plays: end.is_some().into(),
            best: end.map(|end| end * sign),
            low,
            high,
        };

        for index in 0..tried {
            if self.coverage.nodes >= until {
                return Ok(None);
            }
            let (mv, step) = (self.moves()[index], self.view().steps[index]);
            let points = self
                .rules
                .duel
                .as_ref()
                .map_or(0, |duel| i128::from((duel.points)(&self.game, mv)));
            self.enter(mv)?;
            let Some(next) = self.survey(horizon - 1, until)? else { return Ok(None) };
            self.leave_to(depth)?;
            let better = if turn == Player::First { i128::max } else { i128::min };
            future.complete &= next.complete;
            future.plays += next.plays;
            future.best = future.best.max(next.best.map(|best| best + step * sign));
            future.low = better(future.low, next.low + points);
            future.high = better(future.high, next.high + points);
        }
        if let Some(result) = result {
            (future.low, future.high) = (result.into(), result.into());
        }
        self.test_range(&future)?;
        self.test_key(future)?;
        Ok(Some(future))
    }

    fn test_range(&self, future: &Future) -> Result<(), Finding<G::Move>> {
        let Some(range) = self.view().duel.as_ref().map(|duel| &duel.value_range) else {
            return Ok(());
        };
        let (low, high) = (*range.start(), *range.end());
        if high < i32::MAX && future.low > high.into()
            || low > -i32::MAX && future.high < low.into()
        {
            let detail =
                format!("`value_range` is {range:?}, but {}\nin {:?}", future.value(), self.game);
            return Err(self.finding(FaultKind::ValueRange, detail));
        }
        Ok(())
    }
}

impl Future {
    /// What is known of a two-player game's value, in words.
    pub(super) fn value(&self) -> String {
        match (self.low > -UNKNOWN / 2, self.high < UNKNOWN / 2) {
            _ if self.low == self.high => format!("perfect play gives {}", self.low),
            (true, true) => format!("perfect play gives {} to {}", self.low, self.high),
            (true, false) => format!("perfect play gives at least {}", self.low),
            (false, _) => format!("perfect play gives at most {}", self.high),
        }
    }
}
