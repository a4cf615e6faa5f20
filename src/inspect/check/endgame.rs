//! Plain search to a horizon: the truth that ranges, keys and dominance are held to.

use super::dominance::Classes;
use super::explorer::{Checkable, Explorer, Tested};
use super::fault::{FaultKind, Finding};
use super::future::{Survey, UNKNOWN};
use super::general::{Appraiser, Worth, describe};
use super::keys::{Testimony, Witnesses};
use crate::game::{GameState, Player};
use crate::inspect::kind::Nature;

/// The last is also the deepest that `survey` recurses.
const HORIZONS: [usize; 14] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64];

/// An explorer, and the futures that it has seen.
pub(super) struct Surveyor<'e, 'r, G: GameState> {
    pub(super) explorer: &'e mut Explorer<'r, G>,
    witnesses: Witnesses<G>,
    classes: Classes<G>,
}

impl<'e, 'r, G: Checkable> Surveyor<'e, 'r, G> {
    pub(super) fn new(explorer: &'e mut Explorer<'r, G>) -> Self {
        Self { explorer, witnesses: Witnesses::new(), classes: Classes::new() }
    }

    /// The futures of the current position at ever deeper horizons, as far as `nodes` reach.
    pub(super) fn solve_endgame(&mut self, nodes: u64) -> Tested<G, Vec<Survey>> {
        let (depth, until) = (self.explorer.depth(), self.explorer.coverage.nodes + nodes);
        let mut futures = Vec::new();
        for horizon in HORIZONS {
            let Some(future) = self.survey(horizon, until)? else { break };
            futures.push(future);
            if future.complete {
                break;
            }
        }
        self.explorer.leave_to(depth)?;
        Ok(futures)
    }

    /// `None`, at some deeper position, if the nodes run out.
    pub(super) fn survey(&mut self, horizon: usize, until: u64) -> Tested<G, Option<Survey>> {
        let (depth, sign, view) =
            (self.explorer.depth(), self.explorer.sign(), self.explorer.view());
        let (turn, result) = (view.turn.unwrap_or_default(), view.turn.and(view.end));
        let tried = if horizon == 0 { 0 } else { view.steps.len() };
        let cut_short = tried > 0 && view.is_cut_short();
        let complete = tried == view.steps.len() && !cut_short;
        let worst = -UNKNOWN * i128::from(turn.sign());
        let (low, high) = if complete { (worst, worst) } else { (-UNKNOWN, UNKNOWN) };
        let (plays, best) = (view.end.is_some().into(), view.end.map(|end| end * sign));
        let mut future =
            Survey { horizon, complete, cut_short, plays, best, low, high, worth: Worth::open() };
        let mut worths = Vec::new();

        for index in 0..tried {
            let explorer = &mut *self.explorer;
            // A position that is looked at afresh after a faulty undo may have lost moves.
            let (Some(&mv), true) = (explorer.moves().get(index), explorer.coverage.nodes < until)
            else {
                return Ok(None);
            };
            let step = explorer.view().steps[index];
            explorer.enter(mv)?;
            let Some(next) = self.survey(horizon - 1, until)? else { return Ok(None) };
            self.explorer.leave_to(depth)?;
            let better = if turn == Player::First { i128::max } else { i128::min };
            worths.extend(self.explorer.nature.is_general.then_some(next.worth));
            future.complete &= next.complete;
            future.cut_short |= next.cut_short;
            future.plays += next.plays;
            future.best = future.best.max(next.best.map(|best| best + step * sign));
            future.low = better(future.low, next.low + step);
            future.high = better(future.high, next.high + step);
        }
        if let Some(result) = result {
            (future.low, future.high) = (result, result);
        }
        future.worth = self.appraise(if cut_short { &[] } else { &worths })?;
        self.test_range(&future)?;
        self.witnesses.test(self.explorer, future)?;
        self.classes.test(self.explorer, future)?;
        Ok(Some(future))
    }

    /// What a general game is worth, given the worth after each move or none. It must fit the
    /// range.
    fn appraise(&self, next: &[Worth]) -> Tested<G, Worth> {
        let (explorer, Nature { players, is_zero_sum, .. }) =
            (&*self.explorer, self.explorer.nature);
        let Some(situation) = &explorer.view().situation else { return Ok(Worth::open()) };
        let appraiser = Appraiser { situation, players, is_zero_sum };
        let (worth, claim) = (appraiser.worth(next), appraiser.claim());
        if !worth.contradicts(&claim) {
            return Ok(worth);
        }
        let truth = describe(&worth, &claim, players);
        let detail =
            format!("`payoff_range` is {:?}, but {truth}\nin {:?}", situation.range, explorer.game);
        let advice = Some(&(
            "the value lies outside `payoff_range`",
            "widen the range; it counts only what is to come, for player 0 of a `ZeroSum` and else for every player",
        ));
        Err(Finding { advice, ..explorer.finding(FaultKind::ValueRange, detail) })
    }

    fn test_range(&self, future: &Survey) -> Tested<G> {
        let (low, high) = self.explorer.view().value_limits();
        if high.is_some_and(|high| future.low > high) || low.is_some_and(|low| future.high < low) {
            let (range, game) = (&self.explorer.view().value_range, &self.explorer.game);
            let detail = format!("`value_range` is {range:?}, but {}\nin {game:?}", future.value());
            return Err(self.explorer.finding(FaultKind::ValueRange, detail));
        }
        Ok(())
    }

    /// Looks equally far ahead from both positions of each pair that shares a key.
    pub(super) fn settle_suspects(&mut self, nodes: u64) -> Tested<G> {
        let suspects = self.witnesses.take_suspects();
        let share = nodes / (2 * suspects.len().max(1) as u64);
        for suspect in &suspects {
            let mut sides = Vec::new();
            for line in &suspect.lines {
                self.explorer.go_to(line)?;
                sides.push((self.solve_endgame(share)?, Testimony::of(self.explorer.view())));
            }
            for (&one, &other) in sides[0].0.iter().zip(&sides[1].0) {
                suspect.test(self.explorer, &[(&sides[0].1, one), (&sides[1].1, other)])?;
            }
        }
        self.explorer.leave_to(0)
    }
}
