//! Null-window search, which asks only whether the value is more than a target. That question
//! allows the most cutoffs, and needs no line. The steps are those of `walk/cutoff.rs`.

use std::ops::ControlFlow::{self, Break, Continue};

use super::range::{INFINITY, ValueRange, seen_by};
use crate::game::{Player, TwoPlayer};
use crate::parallel::{Fork, Part};
use crate::run::{Halt, SearchFault};
use crate::walk::{AfterMove, Negamax, Played};

/// The local variables of a call. Values are in points, are from the side of the player to move,
/// and count only the points still to come.
#[derive(Clone, Copy)]
pub(super) struct NullWindowNode {
    /// Alpha. Beta is one more.
    target: i64,
    /// In the end it is a lower bound if it is more than the target, and otherwise an upper bound.
    best: i64,
    /// The bounds that the rules and the table prove.
    proven: ValueRange,
    turn: Player,
}

impl NullWindowNode {
    /// The value to return if a proven bound answers the question.
    #[inline(always)]
    fn proven_cutoff(&self) -> Option<i64> {
        if self.proven.low() > self.target {
            Some(seen_by(self.turn, self.proven.low()))
        } else if self.proven.high() <= self.target {
            Some(seen_by(self.turn, self.proven.high()))
        } else {
            None
        }
    }
}

/// Turns a target from the first player's side to the side of `turn`, or back.
#[inline(always)]
fn target_for(turn: Player, target: i64) -> i64 {
    if turn == Player::First { target } else { -target - 1 }
}

pub(super) struct NullWindow<M> {
    /// The target of the root, from the side of its mover.
    pub(super) target: i64,
    last_move: Option<M>,
    /// The bound of the root and its last move. If the root fails high, that move is the cause.
    pub(super) answer: Option<(i64, M)>,
    pub(super) pruned: u64,
    /// The cutoffs by a move that was not the first of its position.
    pub(super) late_cutoffs: u64,
    /// The least depth to which the latest walk has backed up a value.
    pub(super) shallowest_backup: usize,
}

impl<M> NullWindow<M> {
    pub(super) fn new(target: i64) -> Self {
        Self {
            target,
            last_move: None,
            answer: None,
            pruned: 0,
            late_cutoffs: 0,
            shallowest_backup: usize::MAX,
        }
    }
}

impl<G: TwoPlayer> Negamax<G> for NullWindow<G::Move> {
    /// The target.
    type Window = i64;
    type Value = i64;
    type Node = NullWindowNode;
    type Entry = ValueRange;

    const REORDERS: bool = false;

    fn root(&mut self, game: &G) -> Self::Node {
        self.shallowest_backup = usize::MAX;
        let (turn, proven) = (game.turn(), ValueRange::of(game));
        NullWindowNode { target: self.target, best: -INFINITY, proven, turn }
    }

    /// Step 1.
    #[inline(always)]
    fn enter(&mut self, game: &G, target: i64, _: usize) -> ControlFlow<i64, Self::Node> {
        if let Some(result) = game.result() {
            return Break(result.into());
        }
        let (turn, proven) = (game.turn(), ValueRange::of(game));
        let node =
            NullWindowNode { target: target_for(turn, target), best: -INFINITY, proven, turn };
        let Some(value) = node.proven_cutoff() else { return Continue(node) };
        self.pruned += 1;
        Break(value)
    }

    /// Step 3.
    #[inline(always)]
    fn use_entry(&self, node: &mut Self::Node, entry: ValueRange) -> Option<i64> {
        node.proven = node.proven.intersect(entry);
        node.proven_cutoff()
    }

    /// Step 5.
    #[inline(always)]
    fn is_cutoff(node: &Self::Node) -> bool {
        node.best > node.target
    }

    /// Step 6. The table cannot record the answer to a target beyond 32 bits, and without the table
    /// the search would take exponential time. So such a target is an overflow.
    #[inline(always)]
    fn child_window(
        &self,
        game: &G,
        node: &mut Self::Node,
        mv: G::Move,
    ) -> Result<(i32, i64), Halt> {
        let points = game.points(mv);
        let target = target_for(node.turn, node.target) - i64::from(points);
        let fits = points == 0 || ValueRange::can_split_at(target);
        if fits { Ok((points, target)) } else { Err(Halt::Fault(SearchFault::Overflow)) }
    }

    /// Step 7.
    #[inline(always)]
    fn back_up(
        &mut self,
        _: &G,
        node: &mut Self::Node,
        Played { mv, points, depth }: Played<G::Move>,
        child: i64,
    ) -> Result<AfterMove, Halt> {
        let value = seen_by(node.turn, i64::from(points) + child);
        if value > node.target {
            self.pruned += 1;
            self.late_cutoffs += u64::from(node.best != -INFINITY);
        }
        node.best = node.best.max(value);
        self.last_move = Some(mv);
        self.shallowest_backup = self.shallowest_backup.min(depth);
        Ok(AfterMove::NextMove)
    }

    #[inline(always)]
    fn has_value(node: &Self::Node) -> bool {
        node.best != -INFINITY
    }

    /// Step 8.
    #[inline(always)]
    fn leave(&mut self, node: &mut Self::Node) -> (i64, ValueRange) {
        let found = if node.best > node.target {
            ValueRange::new(node.best, INFINITY)
        } else {
            ValueRange::new(-INFINITY, node.best)
        };
        (seen_by(node.turn, node.best), node.proven.intersect(found))
    }

    fn finish(&mut self, root: &Self::Node) -> Result<(), Halt> {
        self.answer = self.last_move.map(|mv| (root.best, mv));
        Ok(())
    }

    fn decided_by(node: Self::Node, entry: ValueRange) -> Option<i64> {
        NullWindowNode { proven: node.proven.intersect(entry), ..node }.proven_cutoff()
    }
}

impl<M: Copy> Fork for NullWindow<M> {
    fn fork(&mut self) -> Self {
        Self::new(self.target)
    }

    fn join(&mut self, other: Self, _: Part) -> Result<(), Halt> {
        self.pruned += other.pruned;
        self.late_cutoffs += other.late_cutoffs;
        self.answer = self.answer.or(other.answer);
        Ok(())
    }
}
