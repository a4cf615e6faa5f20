//! Depth-first search with undo and a table. It is the [`plain`](super::plain) loop, in which each
//! position also has a value.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

use super::cycle::closes_cycle;
use super::shift::counted;
use super::{Branch, Frame, Untried, Visitor, Walker};
use crate::game::GameState;
use crate::run::{Halt, Memory};
use crate::table::Memo;

/// How a position's value follows from those of its children. The value must not depend on the line
/// that led to the position.
pub(crate) trait Recurrence<G: GameState>: Visitor<G> {
    type Value: Copy;

    /// The value of a position that is not worth a look at the table.
    fn prune(&mut self, game: &G, node: Self::Node) -> Result<Option<Self::Value>, Halt>;

    /// Says whether the table's value settles the position.
    fn recall(&mut self, node: Self::Node, value: Self::Value, depth: usize) -> Result<bool, Halt>;

    /// The value without any move, and whether to go on and try them.
    fn open(
        &mut self,
        game: &G,
        node: Self::Node,
        depth: usize,
    ) -> Result<ControlFlow<Self::Value, Self::Value>, Halt>;

    /// This loop's [`leave`](Visitor::leave).
    #[inline(always)]
    fn close(&mut self, mv: G::Move, depth: usize) {
        self.leave(mv, depth);
    }

    /// Adds what a child came to.
    fn combine(
        &self,
        parent: (Self::Node, Self::Value),
        child: (Self::Node, Self::Value),
    ) -> Result<Self::Value, Halt>;

    /// Whether a line that meets a position again will go on for ever.
    fn is_trapped(&self, game: &G, earlier: Self::Node, now: Self::Node) -> bool;
}

pub(crate) type MemoizedDfs<G, R, M> = Walker<G, MemoizedFrame<G, R, M>>;

impl<G: GameState, R: Recurrence<G>, M: Memo<G, R::Value>> MemoizedDfs<G, R, M> {
    /// The value of the current position, which is `depth` moves from the start.
    #[inline(always)]
    fn visit(
        &mut self,
        game: &mut G,
        node: R::Node,
        depth: usize,
        may_wait: bool,
    ) -> Result<R::Value, Halt> {
        if let Some(value) = self.search.prune(game, node)? {
            return Ok(value);
        }
        match self.memo.probe(game, &mut self.limiter)? {
            (Some(value), _) if self.search.recall(node, value, depth)? => Ok(value),
            (_, ticket) if may_wait && self.memo.is_busy(&ticket) && self.shift.is_none() => {
                Err(Halt::Busy)
            }
            (_, ticket) => self.expand(game, node, ticket, depth),
        }
    }

    /// Spares the callers that are not hot a copy of `visit`.
    #[inline(never)]
    fn call_visit(
        &mut self,
        game: &mut G,
        node: R::Node,
        depth: usize,
        may_wait: bool,
    ) -> Result<R::Value, Halt> {
        self.visit(game, node, depth, may_wait)
    }

    #[inline(never)]
    fn expand(
        &mut self,
        game: &mut G,
        node: R::Node,
        ticket: M::Ticket,
        depth: usize,
    ) -> Result<R::Value, Halt> {
        let value = match self.search.open(game, node, depth)? {
            Continue(value) => value,
            Break(value) => return Ok(value),
        };
        let mut untried = game.moves().into_iter();
        let is_drawn = self.memo.wants_prefetch(game);
        if is_drawn {
            self.look_ahead(game, &mut untried, depth)?;
        }
        self.try_moves::<true>(game, (untried, is_drawn, 0), (node, value), ticket, depth)
    }

    /// `is_drawn` says whether some of the moves may be pending, and `tried` how many are done.
    #[inline(always)]
    fn try_moves<const INLINE: bool>(
        &mut self,
        game: &mut G,
        (mut untried, is_drawn, mut tried): (Untried<G>, bool, usize),
        (node, mut value): (R::Node, R::Value),
        ticket: M::Ticket,
        depth: usize,
    ) -> Result<R::Value, Halt> {
        while let Some((mv, may_wait)) =
            self.pending.next(M::SHARED || is_drawn, depth, &mut untried)
        {
            self.watch_depth(depth);
            let child = self.search.child(game, node, mv)?;
            let undo = game.apply(mv);
            let outcome = match self.count_node(child, depth + 1) {
                Ok(()) if INLINE => self.visit(game, child, depth + 1, may_wait),
                Ok(()) => self.call_visit(game, child, depth + 1, may_wait),
                Err(halt) => Err(halt),
            };
            match outcome {
                Ok(future) => {
                    game.undo(mv, undo);
                    self.search.close(mv, depth);
                    value = self.search.combine((node, value), (child, future))?;
                    tried = counted(tried);
                }
                Err(Halt::Busy) if M::SHARED => {
                    game.undo(mv, undo);
                    self.pending.put_off(depth, mv, &mut untried)?;
                }
                Err(halt) => {
                    let frame = MemoizedFrame { untried, tried, node, value, child, ticket };
                    return self.halt(halt, game, (mv, undo), depth, frame);
                }
            }
        }
        self.memo.store(game, ticket, value, &mut self.limiter)?;
        Ok(value)
    }

    /// Asks for every child's place in the table at once, which overlaps the waits for memory.
    #[inline(always)]
    fn look_ahead(
        &mut self,
        game: &mut G,
        untried: &mut Untried<G>,
        depth: usize,
    ) -> Result<(), Halt> {
        let mut hashes = SmallVec::<[u64; 16]>::new();
        self.pending.draw(depth, untried, |mv| {
            let undo = game.apply(mv);
            hashes.push(self.memo.prefetch(game));
            game.undo(mv, undo);
        })?;
        hashes.iter().for_each(|&hash| self.memo.prefetch_entry(hash));
        if M::SHARED && self.worker > 0 {
            self.pending.stir(depth, self.worker);
        }
        Ok(())
    }
}

/// A paused call of `try_moves`.
pub(crate) struct MemoizedFrame<G: GameState, R: Recurrence<G>, M: Memo<G, R::Value>> {
    untried: Untried<G>,
    tried: usize,
    node: R::Node,
    value: R::Value,
    child: R::Node,
    ticket: M::Ticket,
}

impl<G: GameState, R: Recurrence<G>, M: Memo<G, R::Value>> Frame<G> for MemoizedFrame<G, R, M> {
    type Search = R;
    type Memo = M;
    type Node = R::Node;
    type Value = R::Value;

    const HAS_KEYS: bool = true;

    fn start(dfs: &mut MemoizedDfs<G, R, M>, game: &mut G) -> Result<R::Value, Halt> {
        Self::enter(dfs, game, dfs.search.root())
    }

    fn enter(
        dfs: &mut MemoizedDfs<G, R, M>,
        game: &mut G,
        node: R::Node,
    ) -> Result<R::Value, Halt> {
        dfs.call_visit(game, node, dfs.stack.len(), false)
    }

    #[inline(never)]
    fn resume(
        self,
        dfs: &mut MemoizedDfs<G, R, M>,
        game: &mut G,
        mv: G::Move,
        depth: usize,
        outcome: Result<R::Value, Halt>,
    ) -> Result<R::Value, Halt> {
        dfs.search.close(mv, depth);
        let value = dfs.search.combine((self.node, self.value), (self.child, outcome?))?;
        dfs.try_moves::<false>(
            game,
            (self.untried, true, self.tried + 1),
            (self.node, value),
            self.ticket,
            depth,
        )
    }

    /// A worker on a shift puts off no move, so the count is an index.
    fn branch(&self, mv: G::Move) -> Branch<G::Move> {
        Branch { mv, index: self.tried, next: Some(self.tried + 1) }
    }

    fn heap_bytes(&self, game: &G, memory: &Memory) -> (usize, usize) {
        let (ticket, key) = M::heap_bytes(game, memory);
        (memory.heap_of_iterator(&self.untried) + ticket, key)
    }

    fn is_in_cycle(dfs: &mut MemoizedDfs<G, R, M>, game: &mut G) -> bool {
        let is_trapped = |game: &G, earlier, now| dfs.search.is_trapped(game, earlier, now);
        closes_cycle::<G, M::Keys, _, _>(&mut dfs.stack, game, |frame| frame.node, is_trapped)
    }

    fn meet_others(dfs: &mut MemoizedDfs<G, R, M>, _: &mut G, depth: usize) -> Option<R::Value> {
        for (_, frame) in &mut dfs.stack.frames()[depth..] {
            dfs.memo.flag_as_busy(&mut frame.ticket);
        }
        None
    }
}
