//! Depth-first search with undo.

use std::mem::needs_drop;

use super::shift::counted;
use super::walker::unrolls;
use super::{Branch, Frame, Untried, Walker};
use crate::game::GameState;
use crate::run::{Halt, Memory, SearchFault};

/// What tells one plain search from another.
pub(crate) trait Visitor<G: GameState> {
    /// What a position inherits from the line that leads to it, such as the score so far.
    type Node: Copy;

    fn root(&self) -> Self::Node;

    /// The node after `mv`, asked before it is applied.
    fn child(&self, game: &G, node: Self::Node, mv: G::Move) -> Result<Self::Node, Halt>;

    /// Looks at a position, and says whether to try its moves.
    fn enter(&mut self, game: &G, node: Self::Node, depth: usize) -> Result<bool, Halt>;

    /// Hears that `mv` was taken back.
    #[inline(always)]
    fn leave(&mut self, _mv: G::Move, _depth: usize) {}
}

pub(crate) type PlainDfs<G, V> = Walker<G, PlainFrame<G, V>>;

impl<G: GameState, V: Visitor<G>> PlainDfs<G, V> {
    /// Searches the current position, which is `depth` moves from the start. `INLINE` only saves a
    /// call: every other level of the recursion is a copy within `expand`.
    #[inline(always)]
    fn visit<const INLINE: bool>(
        &mut self,
        game: &mut G,
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        if !self.search.enter(game, node, depth)? {
            Ok(())
        } else if const { INLINE && unrolls::<G>() } {
            self.try_moves::<false>(game, (game.moves().into_iter(), 0), node, depth)
        } else if const { size_of::<Untried<G>>() <= 16 && !needs_drop::<Untried<G>>() } {
            // Moves that fit in registers are listed before the call, which spares a leaf the call.
            match game.moves().into_iter() {
                untried if untried.size_hint().1 != Some(0) => {
                    self.go_on(game, untried, node, depth)
                }
                mut none => {
                    none.next().map_or(Ok(()), |_| Err(Halt::Fault(SearchFault::Inconsistent)))
                }
            }
        } else {
            self.expand(game, node, depth)
        }
    }

    #[inline(never)]
    fn go_on(
        &mut self,
        game: &mut G,
        untried: Untried<G>,
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        self.try_moves::<true>(game, (untried, 0), node, depth)
    }

    #[inline(never)]
    fn expand(&mut self, game: &mut G, node: V::Node, depth: usize) -> Result<(), Halt> {
        self.try_moves::<true>(game, (game.moves().into_iter(), 0), node, depth)
    }

    /// `index` is that of the first of the `untried` moves.
    #[inline(always)]
    fn try_moves<const INLINE: bool>(
        &mut self,
        game: &mut G,
        (mut untried, mut index): (Untried<G>, usize),
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        while let Some(mv) = untried.next() {
            self.watch_depth(depth);
            let child = self.search.child(game, node, mv)?;
            let undo = game.apply(mv);
            let outcome = match self.count_node(child, depth + 1) {
                Ok(()) => self.visit::<INLINE>(game, child, depth + 1),
                halted => halted,
            };
            if let Err(halt) = outcome {
                let frame = PlainFrame { untried: Some(untried), given: 0, node, index };
                return self.halt(halt, game, (mv, undo), depth, frame);
            }
            game.undo(mv, undo);
            self.search.leave(mv, depth);
            index = counted(index);
        }
        Ok(())
    }
}

/// A paused call of `try_moves`.
pub(crate) struct PlainFrame<G: GameState, V: Visitor<G>> {
    /// `None` if the other moves are for other workers.
    pub(crate) untried: Option<Untried<G>>,
    pub(crate) node: V::Node,
    /// That of the move that is applied, and how many of those after it are for other workers.
    pub(crate) index: usize,
    pub(crate) given: usize,
}

impl<G: GameState, V: Visitor<G>> Frame<G> for PlainFrame<G, V> {
    type Search = V;
    type Memo = ();
    type Node = V::Node;
    type Value = ();

    #[inline]
    fn start(dfs: &mut PlainDfs<G, V>, game: &mut G) -> Result<(), Halt> {
        Self::enter(dfs, game, dfs.search.root())
    }

    fn enter(dfs: &mut PlainDfs<G, V>, game: &mut G, node: V::Node) -> Result<(), Halt> {
        dfs.visit::<false>(game, node, dfs.stack.len())
    }

    #[inline(never)]
    fn resume(
        self,
        dfs: &mut PlainDfs<G, V>,
        game: &mut G,
        mv: G::Move,
        depth: usize,
        outcome: Result<(), Halt>,
    ) -> Result<(), Halt> {
        dfs.search.leave(mv, depth);
        outcome?;
        let next = self.index + self.given + 1;
        self.untried.map_or(Ok(()), |untried| {
            dfs.try_moves::<false>(game, (untried, next), self.node, depth)
        })
    }

    fn branch(&self, mv: G::Move) -> Branch<G::Move> {
        Branch {
            mv,
            index: self.index,
            next: self.untried.as_ref().map(|_| self.index + self.given + 1),
        }
    }

    fn heap_bytes(&self, _: &G, memory: &Memory) -> (usize, usize) {
        (self.untried.as_ref().map_or(0, |untried| memory.heap_of_iterator(untried)), 0)
    }
}
