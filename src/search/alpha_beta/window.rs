//! One fail-soft alpha-beta pass, with a window and a horizon.
//!
//! A node's values are from the side of the player to move there, and count only what is to come.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Outcome;
use super::lines::{EMPTY, Lines};
use super::range::{INFINITY, Range, seen_by};
use crate::game::{Player, TwoPlayer};
use crate::parallel::{Fork, Part};
use crate::run::{Halt, Memory};
use crate::walk::Minimax;

/// The moves left where there is no horizon.
pub(super) const NO_HORIZON: u32 = u32::MAX >> 1;

/// A window from the first player's side, and the moves left to the horizon.
#[derive(Clone, Copy)]
pub(super) struct Question {
    window: (i64, i64),
    left: u32,
}

/// A value from the first player's side, with its line if it is exact.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    value: i64,
    line: u32,
    guessed: bool,
}

/// Turns a window from the first player's side to that of `turn`, or back.
#[inline(always)]
fn window_for(turn: Player, (alpha, beta): (i64, i64)) -> (i64, i64) {
    if turn == Player::First { (alpha, beta) } else { (-beta, -alpha) }
}

#[derive(Clone, Copy)]
pub(super) struct Node<M> {
    /// The window. A value strictly inside it is exact, and has a line.
    alpha: i64,
    beta: i64,
    /// What is known of the value without searching.
    low: i64,
    high: i64,
    best: i64,
    /// The moves left to the horizon.
    left: u32,
    line: u32,
    best_move: Option<M>,
    turn: Player,
    /// Whether `best` rests on a guess.
    guessed: bool,
    /// Whether `low` and `high` do.
    range_guessed: bool,
}

impl<M> Node<M> {
    #[inline(always)]
    fn new(turn: Player, (alpha, beta): (i64, i64), left: u32) -> Self {
        Self {
            alpha,
            beta,
            low: -INFINITY,
            high: INFINITY,
            best: -INFINITY,
            left,
            line: EMPTY,
            best_move: None,
            turn,
            guessed: false,
            range_guessed: false,
        }
    }

    /// The window for the next child. It is one wider than the known range, so that a value at an
    /// end of the range still lies inside and gets its line.
    #[inline(always)]
    fn window(&self) -> (i64, i64) {
        (self.alpha.max(self.low - 1).max(self.best), self.beta.min(self.high + 1))
    }

    #[inline(always)]
    fn is_cut(&self) -> bool {
        self.best >= self.beta.min(self.high)
    }

    /// The reply, if the node's range lies outside its window.
    #[inline(always)]
    fn reply(&self) -> Option<Reply> {
        let value = match (self.low >= self.beta, self.high <= self.alpha) {
            (true, _) => self.low,
            (_, true) => self.high,
            _ => return None,
        };
        Some(Reply { value: seen_by(self.turn, value), line: EMPTY, guessed: self.range_guessed })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    range: Range,
    /// The moves left to the horizon, doubled, plus one if the range rests on a guess.
    left: u32,
    best_move: Option<M>,
}

pub(super) struct Window<'m, M> {
    at_root: (i64, i64),
    horizon: u32,
    /// The move to try first at the root.
    favourite: Option<M>,
    pub(super) outcome: Option<Outcome<M>>,
    pub(super) pruned: u64,
    lines: Lines<'m, M>,
}

impl<'m, M: Copy> Window<'m, M> {
    pub(super) fn new(memory: &'m Memory) -> Self {
        Self {
            at_root: (-INFINITY, INFINITY),
            horizon: NO_HORIZON,
            favourite: None,
            outcome: None,
            pruned: 0,
            lines: Lines::new(memory),
        }
    }

    pub(super) fn aim(&mut self, window: (i64, i64), horizon: u32, favourite: Option<M>) {
        (self.at_root, self.horizon, self.favourite) = (window, horizon, favourite);
        self.lines.clear();
    }
}

impl<G: TwoPlayer> Minimax<G> for Window<'_, G::Move> {
    type Question = Question;
    type Value = Reply;
    type Node = Node<G::Move>;
    type Entry = Entry<G::Move>;

    const ORDERS: bool = true;

    /// The root has no floor, so that it always has a best move.
    fn root(&mut self, game: &G) -> Self::Node {
        let root = Node::new(game.turn(), self.at_root, self.horizon);
        Node { high: Range::of(game).high(), best_move: self.favourite, ..root }
    }

    #[inline(always)]
    fn question(node: &Self::Node, points: i32) -> Question {
        let ((alpha, beta), points) = (window_for(node.turn, node.window()), i64::from(points));
        let left = node.left - u32::from(node.left != NO_HORIZON);
        Question { window: (alpha - points, beta - points), left }
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        Question { window, left }: Question,
    ) -> ControlFlow<Reply, Self::Node> {
        if let Some(result) = game.result() {
            return Break(Reply { value: result.into(), line: EMPTY, guessed: false });
        }
        let (turn, range) = (game.turn(), Range::of(game));
        let (low, high) = (range.low(), range.high());
        let node = Node { low, high, ..Node::new(turn, window_for(turn, window), left) };
        if let Some(reply) = node.reply() {
            self.pruned += 1;
            return Break(reply);
        }
        if left == 0 {
            let guess = seen_by(turn, game.evaluate().into()).max(low).min(high);
            return Break(Reply { value: seen_by(turn, guess), line: EMPTY, guessed: true });
        }
        Continue(node)
    }

    #[inline(always)]
    fn recall(node: &mut Self::Node, entry: Self::Entry) -> Option<Reply> {
        node.best_move = entry.best_move;
        // Using an entry from another horizon would make the value depend on the table.
        let (left, guessed) = (entry.left >> 1, entry.left & 1 == 1);
        if left == node.left || left < node.left && !guessed {
            node.low = node.low.max(entry.range.low());
            node.high = node.high.min(entry.range.high());
            node.range_guessed = guessed;
        }
        node.reply()
    }

    #[inline(always)]
    fn first_move(node: &Self::Node) -> Option<G::Move> {
        node.best_move
    }

    #[inline(always)]
    fn combine(
        &mut self,
        node: &mut Self::Node,
        mv: G::Move,
        points: i32,
        reply: Reply,
    ) -> Result<(), Halt> {
        let value = seen_by(node.turn, i64::from(points) + reply.value);
        let (alpha, beta) = node.window();
        if alpha < value && value < beta {
            self.lines.discard(node.line);
            node.line = self.lines.prepend(mv, reply.line)?;
        } else {
            self.lines.discard(reply.line);
            if value >= beta {
                self.lines.discard(std::mem::replace(&mut node.line, EMPTY));
            }
        }
        if value > node.best {
            node.best = value;
            node.best_move = Some(mv);
        }
        // A cutoff rests on its one move. Any other value rests on them all.
        node.guessed = reply.guessed || node.guessed && !node.is_cut();
        Ok(())
    }

    #[inline(always)]
    fn has_value(node: &Self::Node) -> bool {
        node.best != -INFINITY
    }

    #[inline(always)]
    fn is_cut(node: &Self::Node) -> bool {
        node.is_cut()
    }

    #[inline(always)]
    fn close(&mut self, node: &mut Self::Node) -> (Reply, Self::Entry) {
        self.pruned += u64::from(node.is_cut());
        node.guessed |= node.range_guessed;
        node.best = node.best.max(node.low).min(node.high);
        let low = if node.best > node.alpha { node.best } else { node.low };
        let high = if node.best < node.beta { node.best } else { node.high };
        let (range, left) = (Range::new(low, high), node.left << 1 | u32::from(node.guessed));
        let value = seen_by(node.turn, node.best);
        (
            Reply { value, line: node.line, guessed: node.guessed },
            Entry { range, left, best_move: node.best_move },
        )
    }

    fn finish(&mut self, root: &Self::Node) -> Result<(), Halt> {
        let moves = if root.line == EMPTY {
            root.best_move.into_iter().collect()
        } else {
            self.lines.to_vec(root.line)?
        };
        self.outcome = Some(Outcome { value: root.best, guessed: root.guessed, moves });
        Ok(())
    }

    fn is_trapped(&self) -> bool {
        self.horizon == NO_HORIZON
    }
}

impl<M: Copy> Fork for Window<'_, M> {
    fn fork(&mut self) -> Self {
        let mut helper = Self::new(self.lines.memory);
        helper.aim(self.at_root, self.horizon, self.favourite);
        helper
    }

    fn join(&mut self, other: Self, _: Part) -> Result<(), Halt> {
        self.pruned += other.pruned;
        self.outcome = self.outcome.take().or(other.outcome);
        other.lines.free();
        Ok(())
    }
}
