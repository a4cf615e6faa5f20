//! Depth-first search with undo (backtracking).

use std::mem::needs_drop;

use super::walker::unrolls;
use super::{Frame, Siblings, Untried, Walker};
use crate::game::{Cutoff, GameState, Puzzle};
use crate::run::{Halt, Memory, SearchFault};

/// What a search does at each position that the plain loop reaches.
pub(crate) trait Visitor<G: GameState> {
    /// What a position inherits from the line that leads to it, such as the score so far.
    type Node: Copy;

    /// The node of the position in which a walk begins.
    fn root(&self) -> Self::Node;

    /// The node after `mv`. It is asked before `mv` is applied.
    fn child(&self, game: &G, node: Self::Node, mv: G::Move) -> Result<Self::Node, Halt>;

    /// Looks at a position, and says whether to try its moves.
    fn enter(&mut self, game: &G, node: Self::Node, depth: usize) -> Result<bool, Halt>;

    /// The moves of a position, if the game can leave out the last ones that are pruned. It also
    /// returns the upper bound of any that were left out. On `None` the loop calls `moves`.
    #[inline(always)]
    fn cut_moves(&mut self, _game: &G, _node: Self::Node) -> Option<(G::Moves, Option<i64>)> {
        None
    }

    /// The upper bound of `mv` and all later moves, if that prunes them.
    #[inline(always)]
    fn prune_from(&mut self, _game: &G, _node: Self::Node, _mv: G::Move) -> Option<i64> {
        None
    }

    /// Called after `mv` was undone, back in the position at `depth`.
    #[inline(always)]
    fn leave(&mut self, _mv: G::Move, _depth: usize) {}
}

/// A visitor that can be given the scores of a move in place of the move.
pub(crate) trait ScoreVisitor<G: Puzzle>: Visitor<G> {
    /// The node after a move that scores `score`.
    fn after_score(&self, node: Self::Node, score: G::Score) -> Result<Self::Node, Halt>;

    /// Which moves from this node the visitor would prune.
    #[inline(always)]
    fn cutoff(&self, _node: Self::Node) -> Cutoff {
        Cutoff::NONE
    }

    /// Prunes the moves that `bound` covers, if it allows that, and then returns their upper bound.
    #[inline(always)]
    fn prune_by(&mut self, _node: Self::Node, _bound: G::Score) -> Option<i64> {
        None
    }
}

/// The frame of a loop that can start at the end of a [`Task`](super::Task)'s line.
pub(crate) trait TaskFrame<G: GameState>:
    Frame<G, Search: Visitor<G, Node = <Self as Frame<G>>::Node>>
{
    /// What the call for a pruned position on that line returns.
    const PRUNED: Self::Value;

    /// The frame of a position on that line. `child` is the node after the line's move.
    fn on_task_line(siblings: Siblings<G>, node: Self::Node, child: Self::Node) -> Self;
}

/// A walker that runs the plain loop.
///
/// `TRACKS_INDEX` makes the loop keep the index of each applied move, by which a resumable search
/// names it. That costs a light game up to a tenth more instructions, so other searches leave it
/// off.
pub(crate) type PlainDfs<G, V, const TRACKS_INDEX: bool = false> =
    Walker<G, PlainFrame<G, V, TRACKS_INDEX>>;

impl<G: GameState, V: Visitor<G>, const TRACKS_INDEX: bool> PlainDfs<G, V, TRACKS_INDEX> {
    /// Searches the current position, which is `depth` moves from the start.
    ///
    /// All three branches that go on end in `try_moves`, and differ only in speed. `INLINE` makes
    /// every other level of the recursion an inlined copy, which halves the calls.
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
            let untried = self.list_moves(game, node);
            self.try_moves::<false>(game, (untried, 0), node, depth)
        } else if const { size_of::<Untried<G>>() <= 16 && !needs_drop::<Untried<G>>() } {
            // Moves that fit in registers are listed before the call, so a leaf makes no call.
            match self.list_moves(game, node) {
                untried if untried.size_hint().1 != Some(0) => {
                    game.expand_listed(self, untried, node, depth)
                }
                // An iterator whose `size_hint` is wrong must not make the search skip moves.
                mut empty => empty.next().map_or(Ok(()), |_| Err(SearchFault::Inconsistent.into())),
            }
        } else {
            game.expand(self, node, depth)
        }
    }

    #[inline(always)]
    fn list_moves(&mut self, game: &G, node: V::Node) -> Untried<G> {
        match self.search.cut_moves(game, node) {
            Some((moves, _)) => moves.into_iter(),
            None => game.moves().into_iter(),
        }
    }

    /// The loop itself: apply, search, undo. `index` is the index of the first untried move.
    #[inline(always)]
    fn try_moves<const INLINE: bool>(
        &mut self,
        game: &mut G,
        (mut untried, mut index): (Untried<G>, usize),
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        while let Some(mv) = untried.next() {
            if self.search.prune_from(game, node, mv).is_some() {
                break;
            }
            self.watch_depth(depth);
            let child = self.search.child(game, node, mv)?;
            let undo = game.apply(mv);
            let outcome = match self.count_node(child, depth + 1) {
                Ok(()) => self.visit::<INLINE>(game, child, depth + 1),
                halted => halted,
            };
            if let Err(halt) = outcome {
                let frame = PlainFrame { siblings: Siblings::new(untried, index), node };
                return self.suspend_or_unwind(halt, game, (mv, undo), depth, frame);
            }
            game.undo(mv, undo);
            self.search.leave(mv, depth);
            index = index.wrapping_add(TRACKS_INDEX.into());
        }
        Ok(())
    }
}

/// The recursive calls of the loop.
///
/// They are methods of the game, because the compiler puts a method in the codegen unit of its
/// `self` type. There it can inline the user's `moves`, `apply` and `undo`, which seldom have
/// `#[inline]`.
trait Expand: GameState + Sized {
    #[inline(never)]
    fn expand<V: Visitor<Self>, const TRACKS_INDEX: bool>(
        &mut self,
        dfs: &mut PlainDfs<Self, V, TRACKS_INDEX>,
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        let untried = dfs.list_moves(self, node);
        dfs.try_moves::<true>(self, (untried, 0), node, depth)
    }

    #[inline(never)]
    fn expand_listed<V: Visitor<Self>, const TRACKS_INDEX: bool>(
        &mut self,
        dfs: &mut PlainDfs<Self, V, TRACKS_INDEX>,
        untried: Untried<Self>,
        node: V::Node,
        depth: usize,
    ) -> Result<(), Halt> {
        dfs.try_moves::<true>(self, (untried, 0), node, depth)
    }
}

impl<G: GameState> Expand for G {}

/// The locals of a paused call of `try_moves`.
pub(crate) struct PlainFrame<G: GameState, V: Visitor<G>, const TRACKS_INDEX: bool> {
    siblings: Siblings<G>,
    node: V::Node,
}

impl<G: GameState, V: Visitor<G>, const TRACKS_INDEX: bool> Frame<G>
    for PlainFrame<G, V, TRACKS_INDEX>
{
    type Search = V;
    type Memo = ();
    type Node = V::Node;
    type Value = ();

    #[inline]
    fn start(dfs: &mut Walker<G, Self>, game: &mut G) -> Result<(), Halt> {
        Self::enter(dfs, game, dfs.search.root())
    }

    fn enter(dfs: &mut Walker<G, Self>, game: &mut G, node: V::Node) -> Result<(), Halt> {
        dfs.visit::<false>(game, node, dfs.stack.len())
    }

    #[inline(never)]
    fn resume(
        self,
        dfs: &mut Walker<G, Self>,
        game: &mut G,
        mv: G::Move,
        depth: usize,
        outcome: Result<(), Halt>,
    ) -> Result<(), Halt> {
        dfs.search.leave(mv, depth);
        outcome?;
        let index = self.siblings.next_index();
        let Some(untried) = self.siblings.untried else { return Ok(()) };
        dfs.try_moves::<false>(game, (untried, index), self.node, depth)
    }

    fn siblings(&mut self) -> Option<&mut Siblings<G>> {
        Some(&mut self.siblings)
    }

    fn heap_bytes(&self, _: &G, memory: &Memory) -> (usize, usize) {
        (self.siblings.heap_bytes(memory), 0)
    }
}

impl<G: GameState, V: Visitor<G>, const TRACKS_INDEX: bool> TaskFrame<G>
    for PlainFrame<G, V, TRACKS_INDEX>
{
    const PRUNED: () = ();

    fn on_task_line(siblings: Siblings<G>, node: V::Node, _child: V::Node) -> Self {
        Self { siblings, node }
    }
}
