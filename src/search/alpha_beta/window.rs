//! One fail-soft alpha-beta pass, with a window and a horizon.
//!
//! A node's values are from the side of the player to move there, and count only what is to come.

use std::marker::PhantomData;

use super::lines::{EMPTY, Lines};
use super::range::{INFINITY, Range};
use super::{Outcome, after_move};
use crate::game::{Player, TwoPlayer};
use crate::search::halt::Halt;
use crate::search::memory::Memory;
use crate::search::stack::Path;
use crate::search::walk::Visitor;

/// The moves left where there is no horizon.
pub(super) const NO_HORIZON: u32 = u32::MAX >> 1;

#[derive(Clone, Copy)]
pub(super) struct Node<M> {
    /// The window. A value strictly inside it is exact, and has a line.
    alpha: i64,
    beta: i64,
    /// What is known of the value without searching.
    low: i64,
    high: i64,
    best: i64,
    /// The points of the move that led here, from the first player's side.
    points: i32,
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
    /// The window for the next child. It is one wider than the known range, so that a value at an
    /// end of the range still lies inside and gets its line.
    #[inline(always)]
    fn window(&self) -> (i64, i64) {
        (self.alpha.max(self.low - 1).max(self.best), self.beta.min(self.high + 1))
    }

    /// Settles the node if its range lies outside its window.
    #[inline(always)]
    fn needs_search(&mut self) -> bool {
        if self.low >= self.beta {
            self.best = self.low;
        } else if self.high <= self.alpha {
            self.best = self.high;
        } else {
            return true;
        }
        self.guessed = self.range_guessed;
        false
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    range: Range,
    /// The moves left to the horizon, doubled, plus one if the range rests on a guess.
    left: u32,
    best_move: Option<M>,
}

pub(super) struct Window<'m, G: TwoPlayer> {
    alpha: i64,
    beta: i64,
    horizon: u32,
    /// The move to try first at the root.
    favourite: Option<G::Move>,
    pub(super) outcome: Option<Outcome<G::Move>>,
    pub(super) pruned: u64,
    lines: Lines<'m, G::Move>,
    game: PhantomData<fn(G)>,
}

impl<'m, G: TwoPlayer> Window<'m, G> {
    pub(super) fn new(memory: &'m Memory) -> Self {
        Self {
            alpha: -INFINITY,
            beta: INFINITY,
            horizon: NO_HORIZON,
            favourite: None,
            outcome: None,
            pruned: 0,
            lines: Lines::new(memory),
            game: PhantomData,
        }
    }

    pub(super) fn aim(&mut self, alpha: i64, beta: i64, horizon: u32, favourite: Option<G::Move>) {
        (self.alpha, self.beta, self.horizon, self.favourite) = (alpha, beta, horizon, favourite);
        self.lines.clear();
    }

    #[inline(always)]
    fn node(game: &G, alpha: i64, beta: i64, points: i32, left: u32) -> Node<G::Move> {
        Node {
            alpha,
            beta,
            low: -INFINITY,
            high: INFINITY,
            best: -INFINITY,
            points,
            left,
            line: EMPTY,
            best_move: None,
            turn: game.turn(),
            guessed: false,
            range_guessed: false,
        }
    }
}

impl<G: TwoPlayer> Visitor<G> for Window<'_, G> {
    type Node = Node<G::Move>;
    type Step = i32;
    type Entry = Entry<G::Move>;

    const CUTS: bool = true;
    const ORDERS: bool = true;

    /// The root is always searched, and with no floor, so that it always has a best move.
    fn root(&mut self, game: &G) -> Self::Node {
        let root = Self::node(game, self.alpha, self.beta, 0, self.horizon);
        Node { high: Range::of(game).high(), best_move: self.favourite, ..root }
    }

    #[inline(always)]
    fn step(game: &G, mv: G::Move) -> i32 {
        game.points(mv)
    }

    #[inline(always)]
    fn arrive(
        &mut self,
        game: &G,
        parent: &Self::Node,
        points: i32,
        node: &mut Self::Node,
    ) -> Result<bool, Halt> {
        let (alpha, beta) = parent.window();
        let won = i64::from(points) * i64::from(parent.turn.sign());
        let (alpha, beta) = if game.turn() == parent.turn {
            (alpha - won, beta - won)
        } else {
            (won - beta, won - alpha)
        };
        let left = parent.left - u32::from(parent.left != NO_HORIZON);
        *node = Self::node(game, alpha, beta, points, left);
        let sign = i64::from(node.turn.sign());

        if let Some(result) = game.result() {
            node.best = i64::from(result) * sign;
            return Ok(false);
        }
        let range = Range::of(game);
        (node.low, node.high) = (range.low(), range.high());
        if !node.needs_search() {
            self.pruned += 1;
            return Ok(false);
        }
        if left == 0 {
            node.best = (i64::from(game.evaluate()) * sign).max(node.low).min(node.high);
            node.guessed = true;
        }
        Ok(left != 0)
    }

    #[inline(always)]
    fn open<D>(
        &mut self,
        _: &G,
        node: &mut Self::Node,
        entry: Option<Self::Entry>,
        _: Path<G, D>,
    ) -> Result<bool, Halt> {
        let Some(entry) = entry else { return Ok(true) };
        node.best_move = entry.best_move;
        // Using an entry from another horizon would make the value depend on the table.
        let (left, guessed) = (entry.left >> 1, entry.left & 1 == 1);
        if left == node.left || left < node.left && !guessed {
            node.low = node.low.max(entry.range.low());
            node.high = node.high.min(entry.range.high());
            node.range_guessed = guessed;
        }
        Ok(node.needs_search())
    }

    #[inline(always)]
    fn first_move(&self, node: &Self::Node) -> Option<G::Move> {
        node.best_move
    }

    #[inline(always)]
    fn is_cut(node: &Self::Node) -> bool {
        node.best >= node.beta.min(node.high)
    }

    /// The first move often cuts off the others, so nothing is gained by trying them before it.
    #[inline(always)]
    fn may_put_off(parent: &Self::Node) -> bool {
        parent.best != -INFINITY
    }

    #[inline(always)]
    fn close(&mut self, node: &mut Self::Node) -> Result<(), Halt> {
        if node.best == -INFINITY {
            return Err(Halt::Stuck);
        }
        self.pruned += u64::from(Self::is_cut(node));
        node.guessed |= node.range_guessed;
        node.best = node.best.max(node.low).min(node.high);
        Ok(())
    }

    #[inline(always)]
    fn entry(&self, node: &Self::Node) -> Option<Self::Entry> {
        let low = if node.best > node.alpha { node.best } else { node.low };
        let high = if node.best < node.beta { node.best } else { node.high };
        Some(Entry {
            range: Range::new(low, high),
            left: node.left << 1 | u32::from(node.guessed),
            best_move: node.best_move,
        })
    }

    #[inline(always)]
    fn fold(
        &mut self,
        child: &Self::Node,
        mv: G::Move,
        parent: &mut Self::Node,
    ) -> Result<(), Halt> {
        let value = after_move(parent.turn, child.points, child.turn, child.best);
        let (alpha, beta) = parent.window();
        if alpha < value && value < beta {
            self.lines.discard(parent.line);
            parent.line = self.lines.prepend(mv, child.line)?;
        } else {
            self.lines.discard(child.line);
            if value >= beta {
                self.lines.discard(std::mem::replace(&mut parent.line, EMPTY));
            }
        }
        if value > parent.best {
            parent.best = value;
            parent.best_move = Some(mv);
        }
        // A cutoff rests on its one move. Any other value rests on them all.
        parent.guessed = child.guessed || parent.guessed && !Self::is_cut(parent);
        Ok(())
    }

    #[inline(always)]
    fn finish(&mut self, root: Self::Node) {
        let moves = if root.line == EMPTY {
            root.best_move.into_iter().collect()
        } else {
            self.lines.to_vec(root.line)
        };
        self.outcome = Some(Outcome { value: root.best, guessed: root.guessed, moves });
    }

    fn is_trapped(&self, _: &G, _: i64, _: i64) -> bool {
        self.horizon == NO_HORIZON
    }

    fn fork(&mut self) -> Self {
        let mut helper = Self::new(self.lines.memory);
        helper.aim(self.alpha, self.beta, self.horizon, self.favourite);
        helper
    }

    fn join(&mut self, other: Self, _: bool) -> Result<(), Halt> {
        self.pruned += other.pruned;
        self.outcome = self.outcome.take().or(other.outcome);
        other.lines.free();
        Ok(())
    }
}
