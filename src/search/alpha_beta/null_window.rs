//! A pass that asks only "is the value more than this?". That cuts the most and needs the least
//! state.

use std::ops::ControlFlow::{self, Break, Continue};

use super::range::{INFINITY, Range, seen_by};
use crate::game::{Player, TwoPlayer};
use crate::parallel::{Fork, Part};
use crate::run::Halt;
use crate::walk::{Minimax, Played};

/// Values are from the side of the player to move, and count only what is to come.
#[derive(Clone, Copy)]
pub(super) struct Node {
    target: i64,
    /// In the end, a lower bound if it is more than the target, and else an upper one.
    best: i64,
    known: Range,
    turn: Player,
}

impl Node {
    /// The reply, if what is known gives one.
    #[inline(always)]
    fn reply(&self) -> Option<i64> {
        if self.known.low() > self.target {
            Some(seen_by(self.turn, self.known.low()))
        } else if self.known.high() <= self.target {
            Some(seen_by(self.turn, self.known.high()))
        } else {
            None
        }
    }
}

/// Turns a target from the first player's side to that of `turn`, or back.
#[inline(always)]
fn target_for(turn: Player, target: i64) -> i64 {
    if turn == Player::First { target } else { -target - 1 }
}

pub(super) struct NullWindow<M> {
    pub(super) target: i64,
    last_move: Option<M>,
    /// The root's `best` and last move, which is the proof if `best` is more than the target.
    pub(super) outcome: Option<(i64, M)>,
    pub(super) pruned: u64,
    pub(super) shallowest_reply: usize,
}

impl<M> NullWindow<M> {
    pub(super) fn new() -> Self {
        Self { target: 0, last_move: None, outcome: None, pruned: 0, shallowest_reply: usize::MAX }
    }
}

impl<G: TwoPlayer> Minimax<G> for NullWindow<G::Move> {
    /// The target. It and the reply are from the first player's side.
    type Question = i64;
    type Value = i64;
    type Node = Node;
    type Entry = Range;

    const ORDERS: bool = false;

    fn root(&mut self, game: &G) -> Node {
        self.shallowest_reply = usize::MAX;
        Node { target: self.target, best: -INFINITY, known: Range::of(game), turn: game.turn() }
    }

    #[inline(always)]
    fn question(&self, node: &Node, points: i32) -> i64 {
        target_for(node.turn, node.target) - i64::from(points)
    }

    #[inline(always)]
    fn open(&mut self, game: &G, target: i64) -> ControlFlow<i64, Node> {
        if let Some(result) = game.result() {
            return Break(result.into());
        }
        let (turn, known) = (game.turn(), Range::of(game));
        let node = Node { target: target_for(turn, target), best: -INFINITY, known, turn };
        let Some(reply) = node.reply() else { return Continue(node) };
        self.pruned += 1;
        Break(reply)
    }

    #[inline(always)]
    fn recall(&self, node: &mut Node, entry: Range) -> Option<i64> {
        node.known = node.known.within(entry);
        node.reply()
    }

    fn settled_by(node: Node, entry: Range) -> Option<i64> {
        Node { known: node.known.within(entry), ..node }.reply()
    }

    #[inline(always)]
    fn combine(
        &mut self,
        _: &G,
        node: &mut Node,
        played: Played<G::Move>,
        value: i64,
    ) -> Result<bool, Halt> {
        node.best = node.best.max(seen_by(node.turn, i64::from(played.points) + value));
        self.last_move = Some(played.mv);
        self.shallowest_reply = self.shallowest_reply.min(played.depth);
        Ok(false)
    }

    #[inline(always)]
    fn has_value(node: &Node) -> bool {
        node.best != -INFINITY
    }

    #[inline(always)]
    fn is_cut(node: &Node) -> bool {
        node.best > node.target
    }

    #[inline(always)]
    fn close(&mut self, node: &mut Node) -> (i64, Range) {
        self.pruned += u64::from(node.best > node.target);
        let found = if node.best > node.target {
            Range::new(node.best, INFINITY)
        } else {
            Range::new(-INFINITY, node.best)
        };
        (seen_by(node.turn, node.best), node.known.within(found))
    }

    fn finish(&mut self, root: &Node) -> Result<(), Halt> {
        self.outcome = self.last_move.map(|mv| (root.best, mv));
        Ok(())
    }

    fn is_trapped(&self) -> bool {
        true
    }
}

impl<M: Copy> Fork for NullWindow<M> {
    fn fork(&mut self) -> Self {
        Self { target: self.target, ..Self::new() }
    }

    fn join(&mut self, other: Self, _: Part) -> Result<(), Halt> {
        self.pruned += other.pruned;
        self.outcome = self.outcome.or(other.outcome);
        Ok(())
    }
}
