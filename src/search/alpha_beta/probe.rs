//! Solving with a table, by null-window probes that close in on the value.
//!
//! A probe asks only "is the value more than this?". That cuts the most and needs the least state,
//! but pays only where a table lets each probe build on the last.

use super::range::{INFINITY, Range};
use super::{Outcome, after_move};
use crate::game::{Player, TwoPlayer};
use crate::search::halt::Halt;
use crate::search::mode::{Mode, WalkerOf};
use crate::search::stack::{Path, Stack};
use crate::search::walk::Visitor;

/// Values are from the side of the player to move, and count only what is to come.
#[derive(Clone, Copy)]
pub(super) struct Node {
    target: i64,
    /// In the end, a lower bound if it is more than the target, and else an upper one.
    best: i64,
    known: Range,
    /// The points of the move that led here, from the first player's side.
    points: i32,
    turn: Player,
}

impl Node {
    /// Answers the question if what is known does.
    #[inline(always)]
    fn needs_search(&mut self) -> bool {
        if self.known.low() > self.target {
            self.best = self.known.low();
        } else if self.known.high() <= self.target {
            self.best = self.known.high();
        } else {
            return true;
        }
        false
    }
}

pub(super) struct Probe<M> {
    target: i64,
    last_move: Option<M>,
    /// The root's `best` and last move, which is the proof if `best` is more than the target.
    outcome: Option<(i64, M)>,
    pub(super) pruned: u64,
}

impl<M: Copy> Probe<M> {
    pub(super) fn new() -> Self {
        Self { target: 0, last_move: None, outcome: None, pruned: 0 }
    }

    fn ask<G, X>(
        &mut self,
        walker: &mut WalkerOf<G, Self, X>,
        game: &mut G,
        mode: &X,
        target: i64,
    ) -> Result<(i64, M), Halt>
    where
        G: TwoPlayer<Move = M>,
        X: Mode<G, Self>,
    {
        self.target = target;
        mode.run(walker, game, self)?;
        self.outcome.take().ok_or(Halt::Dismissed)
    }

    /// Finds the value and the line. If it is stopped, `answer` has the best first move so far.
    pub(super) fn solve<G, X>(
        &mut self,
        walker: &mut WalkerOf<G, Self, X>,
        game: &mut G,
        mode: &X,
        answer: &mut Outcome<M>,
    ) -> Result<(), Halt>
    where
        G: TwoPlayer<Move = M>,
        X: Mode<G, Self>,
    {
        let range = Range::of(game);
        let (mut low, mut high, mut reach) = (range.low(), range.high(), 0);
        while low < high {
            let target = next_target(low, high, reach);
            reach = (reach * 2 + 1).min(INFINITY / 4);
            match self.ask(walker, game, mode, target)? {
                (bound, mv) if bound > target => (low, answer.moves[0]) = (bound, mv),
                (bound, _) => high = bound,
            }
        }

        // The line follows, from each position, the move that proves its known value.
        walker.free_stacks();
        let (mut line, mut value) = (Stack::new(), low);
        let traced = (|| {
            while game.result().is_none() {
                let mut moves = game.moves().into_iter();
                let (bound, mv) = match moves.next() {
                    Some(forced) if moves.next().is_none() => {
                        walker.limiter.tick().map(|()| (value, forced))?
                    }
                    _ => self.ask(walker, game, mode, value - 1)?,
                };
                if bound != value || low != high {
                    return Err(Halt::Inconsistent);
                }
                let (turn, points) = (game.turn(), game.points(mv));
                line.play(game, mv, (), walker.memory)?;
                value -= i64::from(points) * i64::from(turn.sign());
                value *= if game.turn() == turn { 1 } else { -1 };
            }
            *answer = Outcome {
                value: low,
                guessed: false,
                moves: line.frames().iter().map(|frame| frame.mv).collect(),
            };
            Ok(())
        })();
        line.unwind(game, 0);
        traced
    }
}

/// The next target, in `low..high`. An open end is approached in steps of `reach`, which doubles.
fn next_target(low: i64, high: i64, reach: i64) -> i64 {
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

impl<G: TwoPlayer> Visitor<G> for Probe<G::Move> {
    type Node = Node;
    type Step = i32;
    type Entry = Range;

    const CUTS: bool = true;
    const FORGETS: bool = true;

    fn root(&mut self, game: &G) -> Node {
        Node {
            target: self.target,
            best: -INFINITY,
            known: Range::of(game),
            points: 0,
            turn: game.turn(),
        }
    }

    #[inline(always)]
    fn step(game: &G, mv: G::Move) -> i32 {
        game.points(mv)
    }

    #[inline(always)]
    fn arrive(
        &mut self,
        game: &G,
        parent: &Node,
        points: i32,
        node: &mut Node,
    ) -> Result<bool, Halt> {
        let (turn, rest) =
            (game.turn(), parent.target - i64::from(points) * i64::from(parent.turn.sign()));
        let target = if turn == parent.turn { rest } else { -rest - 1 };
        *node = Node { target, best: -INFINITY, known: parent.known, points, turn };
        if let Some(result) = game.result() {
            node.best = i64::from(result) * i64::from(turn.sign());
            return Ok(false);
        }
        node.known = Range::of(game);
        let open = node.needs_search();
        self.pruned += u64::from(!open);
        Ok(open)
    }

    #[inline(always)]
    fn open<D>(
        &mut self,
        _: &G,
        node: &mut Node,
        entry: Option<Range>,
        _: Path<G, D>,
    ) -> Result<bool, Halt> {
        let Some(entry) = entry else { return Ok(true) };
        node.known = node.known.within(entry);
        Ok(node.needs_search())
    }

    #[inline(always)]
    fn is_cut(node: &Node) -> bool {
        node.best > node.target
    }

    /// The first move often cuts off the others, so nothing is gained by trying them before it.
    #[inline(always)]
    fn may_put_off(parent: &Node) -> bool {
        parent.best != -INFINITY
    }

    fn is_settled_by(node: Node, entry: Range) -> bool {
        !Node { known: entry, ..node }.needs_search()
    }

    #[inline(always)]
    fn close(&mut self, node: &mut Node) -> Result<(), Halt> {
        self.pruned += u64::from(node.best > node.target);
        if node.best == -INFINITY { Err(Halt::Stuck) } else { Ok(()) }
    }

    #[inline(always)]
    fn entry(&self, node: &Node) -> Option<Range> {
        let found = if node.best > node.target {
            Range::new(node.best, INFINITY)
        } else {
            Range::new(-INFINITY, node.best)
        };
        Some(node.known.within(found))
    }

    #[inline(always)]
    fn fold(&mut self, child: &Node, mv: G::Move, parent: &mut Node) -> Result<(), Halt> {
        parent.best =
            parent.best.max(after_move(parent.turn, child.points, child.turn, child.best));
        self.last_move = Some(mv);
        Ok(())
    }

    #[inline(always)]
    fn finish(&mut self, root: Node) {
        self.outcome = self.last_move.map(|mv| (root.best, mv));
    }

    fn fork(&mut self) -> Self {
        Self { target: self.target, ..Self::new() }
    }

    fn join(&mut self, other: Self, _: bool) -> Result<(), Halt> {
        self.pruned += other.pruned;
        self.outcome = self.outcome.or(other.outcome);
        Ok(())
    }
}
