//! The forward pass, which finds every position and every move.

use super::graph::{Edge, MoveGraph};
use crate::game::{Player, TwoPlayer};
use crate::run::{ChargedVec, Halt, Limiter, Memory, SearchFault};
use crate::table::{KeySource, Table};
use crate::walk::UndoStack;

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
pub(super) struct Explorer<G: TwoPlayer, N: KeySource<G>> {
    keys: Table<N::Key, ()>,
    graph: MoveGraph,
    line: UndoStack<G, ()>,
    frontier: ChargedVec<Unexpanded<G::Move>>,
    /// The length of the longest line so far.
    pub(super) depth: usize,
}

impl<G: TwoPlayer, N: KeySource<G>> Explorer<G, N> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self {
            keys: Table::without_eviction(memory),
            graph: MoveGraph::new(memory),
            line: UndoStack::new(memory),
            frontier: ChargedVec::new(memory),
            depth: 0,
        }
    }

    /// Adds every position that can be reached from `game`, and leaves `game` as it was.
    pub(super) fn explore(&mut self, game: &mut G, limiter: &mut Limiter) -> Result<(), Halt> {
        let (start, is_new) = self.number(N::key(game), game.turn(), limiter)?;
        let outcome = if is_new { self.walk(game, start, limiter) } else { Ok(()) };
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
        let (mover, parent_depth) = (game.turn(), self.line.len() as u32);
        let mut move_count = 0;
        for mv in game.moves() {
            if game.points(mv) != 0 {
                return Err(SearchFault::Points.into());
            }
            limiter.tick()?;
            let undo = game.apply(mv);
            let (key, turn) = (N::key(game), game.turn());
            game.undo(mv, undo);
            let (number, is_new) = self.number(key, turn, limiter)?;
            if is_new {
                self.frontier.push(Unexpanded { number, parent_depth, mv })?;
            }
            self.graph.add_edge(Edge::new(number, turn != mover))?;
            move_count += 1;
        }
        self.graph.close_position(parent, move_count)
    }

    /// The number of the position with this key, and whether the position is new.
    #[inline(always)]
    fn number(
        &mut self,
        key: Option<N::Key>,
        turn: Player,
        limiter: &mut Limiter,
    ) -> Result<(u32, bool), Halt> {
        // Without keys nothing can tell that a position has come again.
        let (number, is_new) = self.keys.intern(key.ok_or(SearchFault::Cycle)?, limiter)?;
        if is_new {
            self.graph.add_position(turn)?;
        }
        Ok((number, is_new))
    }
}
