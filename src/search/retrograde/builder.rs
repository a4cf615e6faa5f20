//! The forward pass, which finds every position and every move.

use std::mem::needs_drop;

use super::graph::{MoveGraph, PackedEdge};
use crate::game::{Player, TwoPlayer};
use crate::run::{ChargedVec, Halt, Limit, Limiter, Memory, SearchFault};
use crate::table::{HashedKey, KeySource, Table};
use crate::walk::UndoStack;

/// The most keys whose slots are loaded from memory at the same time.
const BATCH_SIZE: usize = 32;

/// A position after a move, before it is looked up.
struct PendingChild<K, M> {
    key: HashedKey<K>,
    turn: Player,
    mv: M,
}

/// A position that has a number, and whose moves are not yet known.
struct Unexpanded<M> {
    number: u32,
    /// The number of moves from the start to its parent, which is on the current line.
    parent_depth: u32,
    /// The move from its parent.
    mv: M,
}

/// Walks a game depth first, so that it needs no copy of a position.
///
/// It numbers all children of a position before it enters one. So the edges of a position lie
/// together, and the undo stack holds no list of moves.
pub(super) struct GraphBuilder<G: TwoPlayer, N: KeySource<G>> {
    keys: Table<N::Key, ()>,
    graph: MoveGraph,
    line: UndoStack<G, ()>,
    frontier: ChargedVec<Unexpanded<G::Move>>,
    batch: ChargedVec<PendingChild<N::Key, G::Move>>,
    /// The length of the longest line so far.
    pub(super) depth: usize,
}

impl<G: TwoPlayer, N: KeySource<G>> GraphBuilder<G, N> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self {
            keys: Table::without_eviction(memory),
            graph: MoveGraph::new(memory),
            line: UndoStack::new(memory),
            frontier: ChargedVec::new(memory),
            batch: ChargedVec::new(memory),
            depth: 0,
        }
    }

    /// Adds every position that can be reached from `game`, and leaves `game` as it was.
    pub(super) fn explore(&mut self, game: &mut G, limiter: &mut Limiter) -> Result<(), Halt> {
        let (start, is_new) = self.keys.intern_hashed(self.prefetch(N::key(game))?, limiter)?;
        if !is_new {
            return Ok(());
        }
        self.graph.add_position(game.turn())?;
        let outcome = self.walk(game, start, limiter);
        self.line.unwind(game, 0);
        outcome
    }

    /// Frees the stacks, which the backward pass does not need.
    pub(super) fn finish(self) -> (Table<N::Key, ()>, MoveGraph) {
        (self.keys, self.graph)
    }

    fn walk(&mut self, game: &mut G, mut number: u32, limiter: &mut Limiter) -> Result<(), Halt> {
        for step in 0.. {
            limiter.watch(step)?;
            match game.result() {
                Some(result) => self.graph.set_result(number, result)?,
                None => self.expand(game, number, limiter)?,
            }
            let Some(next) = self.frontier.pop() else { break };
            self.line.unwind(game, next.parent_depth as usize);
            if self.line.owes_heap(game) {
                let memory = self.frontier.memory();
                let key_bytes = N::key(game).map_or(0, |key| memory.heap_of_key(&key));
                self.line.charge_heap(game, (0, key_bytes))?;
            }
            self.line.play(game, next.mv, ())?;
            number = next.number;
        }
        Ok(())
    }

    fn expand(&mut self, game: &mut G, parent: u32, limiter: &mut Limiter) -> Result<(), Halt> {
        self.depth = self.depth.max(self.line.len());
        let (mover, mut move_count) = (game.turn(), 0);
        for mv in game.moves() {
            if game.points(mv) != 0 {
                return Err(SearchFault::Points.into());
            }
            limiter.tick()?;
            let undo = game.apply(mv);
            let (key, turn) = (N::key(game), game.turn());
            game.undo(mv, undo);
            self.batch.push(PendingChild { key: self.prefetch(key)?, turn, mv })?;
            // The heap of a key is not charged while the key waits, so such a key does not wait.
            if self.batch.len() == BATCH_SIZE || needs_drop::<N::Key>() {
                self.add_batch(mover, limiter)?;
            }
            move_count += 1;
        }
        self.add_batch(mover, limiter)?;
        self.graph.close_position(parent, move_count)
    }

    #[inline(always)]
    fn prefetch(&self, key: Option<N::Key>) -> Result<HashedKey<N::Key>, Halt> {
        // Without keys nothing can tell that a position has come again.
        Ok(self.keys.prefetch(key.ok_or(SearchFault::Cycle)?))
    }

    /// Numbers the children in the batch, and adds the edges to them.
    fn add_batch(&mut self, mover: Player, limiter: &mut Limiter) -> Result<(), Limit> {
        let parent_depth = self.line.len() as u32;
        for PendingChild { key, turn, mv } in self.batch.drain(..) {
            let (number, is_new) = self.keys.intern_hashed(key, limiter)?;
            if is_new {
                self.graph.add_position(turn)?;
                self.frontier.push(Unexpanded { number, parent_depth, mv })?;
            }
            self.graph.add_edge(PackedEdge::new(number, turn != mover))?;
        }
        Ok(())
    }
}
