//! The choice of the move to make, once the simulations have ended.

use super::quickest::winner;
use super::tree::{ROOT, SearchTree, TreeNode};
use crate::game::Payoff;
use crate::run::{Advice, Halt, MoveValue, ROUNDING, SearchFault, SecurityLevel};
use crate::walk::Mover;

/// The least that an estimate may stand for. The mean of equal payoffs can be a little too high.
fn less_rounding(estimate: f64) -> f64 {
    estimate - ROUNDING * estimate.abs()
}

impl<M: Copy, P: Payoff> SearchTree<M, P> {
    /// Chooses the final move. The root must have been visited.
    pub(super) fn advice(&self) -> Result<Advice<M, P>, Halt> {
        let (root, moves) = (&self.nodes[ROOT], self.root_moves());
        if !moves.iter().chain([root]).all(|node| self.value_of(node).is_all_finite()) {
            return Err(SearchFault::Overflow.into());
        }
        let Mover::Player(player) = self.root_mover else {
            return Ok(Advice::new(root.estimate(), None));
        };
        let choices = moves.iter().map(|node| MoveValue {
            mv: node.mv,
            visits: node.visits as u64,
            value: self.value_of(node),
        });
        let best = self.break_tie(player, self.best_by_value(player));
        let mut choices: Vec<_> = choices.collect();
        choices[best].value = root.bounds.clamp(choices[best].value);
        Ok(Advice::among(choices, best, player))
    }

    fn value_of(&self, node: &TreeNode<M, P>) -> P {
        if node.visits > 0.0 {
            node.estimate()
        } else {
            node.bounds.clamp(self.nodes[ROOT].estimate())
        }
    }

    /// The index of the most visited move, unless another move is proven to pay as much. A closed
    /// move gets no more visits, so only the open moves are ranked by their visits.
    fn best_by_value(&self, player: usize) -> usize {
        let moves = self.root_moves();
        let security = SecurityLevel::of(player, moves.iter().map(|node| node.bounds));
        let rank = |mv: usize| (moves[mv].visits, self.value_of(&moves[mv]).seen_by(player));
        let open = (0..moves.len()).filter(|&mv| !moves[mv].is_closed() && !self.is_proven());
        let most_visited = open.reduce(|best, mv| if rank(mv) > rank(best) { mv } else { best });
        most_visited.filter(|&mv| less_rounding(rank(mv).1) > security.least).unwrap_or(security.mv)
    }

    /// The index of the quickest win or the slowest loss, among the moves that are as good as
    /// `best`. A move that is not known to lose counts as the slowest loss.
    fn break_tie(&self, player: usize, best: usize) -> usize {
        let moves = self.root_moves();
        let value = self.nodes[ROOT].bounds.clamp(self.value_of(&moves[best]));
        let Some(winner) = winner(value) else { return best };
        let own_value = |mv: usize| {
            let (least, _) = moves[mv].bounds.seen_by(player);
            if self.is_proven() { least } else { self.value_of(&moves[mv]).seen_by(player) }
        };
        let distance =
            |mv: usize| moves[mv].distance_to(winner, less_rounding(value.seen_by(winner)));
        let sign = if winner == player { -1 } else { 1 };
        let rank = |mv: usize| (sign * i32::from(distance(mv)), own_value(mv));
        // An estimate alone does not displace the most visited move.
        let is_tied = |&mv: &usize| {
            own_value(mv) >= less_rounding(value.seen_by(player)) && distance(mv) != distance(best)
        };
        let tied = (0..moves.len()).filter(is_tied);
        tied.fold(best, |best, mv| if rank(mv) > rank(best) { mv } else { best })
    }
}
