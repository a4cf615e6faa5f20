//! Depth-limited search without pruning. Value ranges, keys and dominance are tested against it.

use super::dominance::DominanceClasses;
use super::explorer::{Checkable, Explorer, TestResult};
use super::fault::{FaultKind, RawFault};
use super::general::{PayoffBackup, PlayerBounds, describe};
use super::keys::{KeyTable, PositionSummary, SameKeyPair};
use super::size::is_truncated;
use super::subtree_value::{SubtreeValue, UNKNOWN};
use crate::game::{GameState, Player};

/// The depths of iterative deepening. The last one also limits the recursion.
const HORIZONS: [usize; 14] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64];

/// An explorer, and the values that it has found for keys and dominance classes.
pub(super) struct BruteForce<'e, 'r, G: GameState> {
    pub(super) explorer: &'e mut Explorer<'r, G>,
    keys: KeyTable<G>,
    classes: DominanceClasses<G>,
}

impl<'e, 'r, G: Checkable> BruteForce<'e, 'r, G> {
    pub(super) fn new(explorer: &'e mut Explorer<'r, G>) -> Self {
        Self { explorer, keys: KeyTable::new(), classes: DominanceClasses::new() }
    }

    /// Searches the current position to ever greater depths, until `nodes` moves are used up.
    pub(super) fn solve_endgame(&mut self, nodes: u64) -> TestResult<G, Vec<SubtreeValue>> {
        let (depth, until) = (self.explorer.depth(), self.explorer.coverage.nodes + nodes);
        let mut by_depth = Vec::new();
        for horizon in HORIZONS {
            let Some(to_go) = self.search_to_depth(horizon, until)? else { break };
            by_depth.push(to_go);
            if to_go.complete {
                break;
            }
        }
        self.explorer.leave_to(depth)?;
        Ok(by_depth)
    }

    /// Searches `horizon` moves deep. Once the node count reaches `until` it returns `None`, and
    /// leaves the explorer at some deeper position.
    pub(super) fn search_to_depth(
        &mut self,
        horizon: usize,
        until: u64,
    ) -> TestResult<G, Option<SubtreeValue>> {
        let (depth, sign, view) =
            (self.explorer.depth(), self.explorer.sign(), self.explorer.view());
        let (turn, result) = (view.turn.unwrap_or_default(), view.turn.and(view.end));
        let tried = if horizon == 0 { 0 } else { view.scores.len() };
        let is_truncated = tried > 0 && is_truncated(view);
        let complete = tried == view.scores.len() && !is_truncated;
        let worst = -UNKNOWN * i128::from(turn.sign());
        let (low, high) = if complete { (worst, worst) } else { (-UNKNOWN, UNKNOWN) };
        let (plays, best) = (view.end.is_some().into(), view.end.map(|end| end * sign));
        let mut to_go = SubtreeValue {
            horizon,
            complete,
            is_truncated,
            plays,
            best,
            low,
            high,
            payoff_bounds: PlayerBounds::unbounded(),
        };
        let mut child_bounds = Vec::new();

        for index in 0..tried {
            let explorer = &mut *self.explorer;
            // After a faulty `undo`, a fresh view of the position may have fewer moves.
            let (Some(&mv), true) = (explorer.moves().get(index), explorer.coverage.nodes < until)
            else {
                return Ok(None);
            };
            let move_score = explorer.view().scores[index];
            explorer.enter(mv)?;
            let Some(next) = self.search_to_depth(horizon - 1, until)? else { return Ok(None) };
            self.explorer.leave_to(depth)?;
            let better = if turn == Player::First { i128::max } else { i128::min };
            child_bounds.extend(self.explorer.info.is_general().then_some(next.payoff_bounds));
            to_go.complete &= next.complete;
            to_go.is_truncated |= next.is_truncated;
            to_go.plays += next.plays;
            to_go.best = to_go.best.max(next.best.map(|best| best + move_score * sign));
            to_go.low = better(to_go.low, next.low + move_score);
            to_go.high = better(to_go.high, next.high + move_score);
        }
        // The null move adds nothing to the value, but its position must obey the rules too.
        if let Some(null_move) = self.explorer.null_move() {
            self.explorer.enter(null_move)?;
            let Some(_) = self.search_to_depth(horizon / 2, until)? else { return Ok(None) };
            self.explorer.leave_to(depth)?;
        }
        if let Some(result) = result {
            (to_go.low, to_go.high) = (result, result);
        }
        to_go.payoff_bounds =
            self.back_up_payoffs(if is_truncated { &[] } else { &child_bounds })?;
        self.test_range(&to_go)?;
        self.keys.test(self.explorer, to_go)?;
        self.classes.test(self.explorer, to_go)?;
        Ok(Some(to_go))
    }

    /// Backs up the value of a general game from the values after its moves, which may be missing.
    /// The value must lie in `payoff_range`.
    fn back_up_payoffs(&self, next: &[PlayerBounds]) -> TestResult<G, PlayerBounds> {
        let explorer = &*self.explorer;
        let Some(general) = &explorer.view().general else { return Ok(PlayerBounds::unbounded()) };
        let backup = PayoffBackup { general, info: explorer.info };
        let (payoff_bounds, claim) = (backup.payoff_bounds(next), backup.claim());
        if !payoff_bounds.contradicts(&claim) {
            return Ok(payoff_bounds);
        }
        let truth = describe(&payoff_bounds, &claim, explorer.info.players);
        let detail =
            format!("`payoff_range` is {:?}, but {truth}\nin {:?}", general.range, explorer.game);
        let advice = Some(&(
            "the value lies outside `payoff_range`",
            "widen the range; it counts only what is to come, for player 0 of a `ZeroSum` and else for every player",
        ));
        Err(RawFault { advice, ..explorer.raw_fault(FaultKind::ValueRange, detail) })
    }

    fn test_range(&self, to_go: &SubtreeValue) -> TestResult<G> {
        let (low, high) = self.explorer.view().value_limits();
        if high.is_some_and(|high| to_go.low > high) || low.is_some_and(|low| to_go.high < low) {
            let (range, game) = (&self.explorer.view().value_range, &self.explorer.game);
            let detail = format!("`value_range` is {range:?}, but {}\nin {game:?}", to_go.value());
            return Err(self.explorer.raw_fault(FaultKind::ValueRange, detail));
        }
        Ok(())
    }

    /// Searches both positions of each pair that shares a key to the same depths, with `nodes`
    /// moves in all. The lines to those positions may be far longer than the searches, so only the
    /// nearest pairs are taken, whose lines have `replayed_moves` in all.
    pub(super) fn compare_same_key_pairs(
        &mut self,
        nodes: u64,
        replayed_moves: u64,
    ) -> TestResult<G> {
        let (mut pairs, mut total) = (self.keys.take_pairs(), 0);
        pairs.sort_by_key(SameKeyPair::moves_to_replay);
        pairs.retain(|pair| {
            total += pair.moves_to_replay();
            total as u64 <= replayed_moves
        });
        let share = nodes / (2 * pairs.len().max(1) as u64);
        for pair in &pairs {
            let mut sides = Vec::new();
            for line in &pair.lines {
                self.explorer.go_to(line)?;
                sides.push((self.solve_endgame(share)?, PositionSummary::of(self.explorer.view())));
            }
            for (&one, &other) in sides[0].0.iter().zip(&sides[1].0) {
                pair.test(self.explorer, &[(&sides[0].1, one), (&sides[1].1, other)])?;
            }
        }
        self.explorer.leave_to(0)
    }
}
