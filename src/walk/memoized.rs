//! Depth-first search with undo and a transposition table. It is the [`plain`](super::plain) loop,
//! in which each position also has a value that the table keeps.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

use super::cycle::closes_cycle;
use super::{Frame, Siblings, TaskFrame, Untried, Visitor, Walker};
use crate::game::GameState;
use crate::run::{Halt, Memory};
use crate::table::TranspositionTable;

/// How a position's value follows from the values of its children, as in dynamic programming. The
/// value must not depend on the line that led to the position.
pub(crate) trait Recurrence<G: GameState>: Visitor<G> {
    type Value: Copy;

    /// The value of a position from which no play ends.
    const DEAD_END: Self::Value;

    /// The value of a position that is pruned before the table is probed.
    #[inline(always)]
    fn prune(&mut self, _game: &G, _node: Self::Node) -> Result<Option<Self::Value>, Halt> {
        Ok(None)
    }

    /// Takes a value from the table, and says whether it settles the position.
    fn table_hit(
        &mut self,
        node: Self::Node,
        value: Self::Value,
        depth: usize,
    ) -> Result<bool, Halt>;

    /// The value of the position before any move is tried, and whether to go on and try them.
    fn open(
        &mut self,
        game: &G,
        node: Self::Node,
        depth: usize,
    ) -> Result<ControlFlow<Self::Value, Self::Value>, Halt>;

    /// The parent's value so far, updated with the value of one more child.
    fn combine(
        &self,
        parent: (Self::Node, Self::Value),
        child: (Self::Node, Self::Value),
    ) -> Result<Self::Value, Halt>;

    /// The position's `value` so far, updated for moves that were pruned with this upper bound.
    #[inline(always)]
    fn with_pruned_moves(_node: Self::Node, value: Self::Value, _bound: i64) -> Self::Value {
        value
    }

    /// Whether a line that repeats a position will go round for ever, given the nodes of both
    /// visits.
    fn is_endless(&self, _game: &G, _earlier: Self::Node, _now: Self::Node) -> bool {
        true
    }
}

/// A walker that runs the memoized loop. `TRACKS_INDEX` is as for [`PlainDfs`](super::PlainDfs).
pub(crate) type MemoizedDfs<G, R, M, const TRACKS_INDEX: bool = false> =
    Walker<G, MemoizedFrame<G, R, M, TRACKS_INDEX>>;

impl<G, R, M, const TRACKS_INDEX: bool> MemoizedDfs<G, R, M, TRACKS_INDEX>
where
    G: GameState,
    R: Recurrence<G>,
    M: TranspositionTable<G, R::Value>,
{
    /// The value of the current position, which is `depth` moves from the start.
    #[inline(always)]
    fn visit(
        &mut self,
        game: &mut G,
        node: R::Node,
        depth: usize,
        may_defer: bool,
    ) -> Result<R::Value, Halt> {
        if let Some(value) = self.search.prune(game, node)? {
            return Ok(value);
        }
        let probed = match self.memo.probe(game, &mut self.limiter) {
            Err(halt) if TRACKS_INDEX => return Err(self.stop_before(node, depth, halt)),
            probed => probed?,
        };
        match probed {
            (Some(value), _) if self.search.table_hit(node, value, depth)? => Ok(value),
            // A walker with a time slice keeps to the order of the moves, so that its count of them
            // is an index.
            (_, ticket) if may_defer && self.memo.is_busy(&ticket) && self.slice.is_none() => {
                Err(Halt::Busy)
            }
            (_, ticket) => self.expand(game, node, ticket, depth),
        }
    }

    /// `visit` as a call, so that callers outside the hot loop do not get a copy of it.
    #[inline(never)]
    fn call_visit(
        &mut self,
        game: &mut G,
        node: R::Node,
        depth: usize,
        may_defer: bool,
    ) -> Result<R::Value, Halt> {
        self.visit(game, node, depth, may_defer)
    }

    #[inline(never)]
    fn expand(
        &mut self,
        game: &mut G,
        node: R::Node,
        ticket: M::Ticket,
        depth: usize,
    ) -> Result<R::Value, Halt> {
        let mut value = match self.search.open(game, node, depth)? {
            Continue(value) => value,
            Break(value) => return Ok(value),
        };
        let mut untried = match self.search.cut_moves(game, node) {
            Some((moves, bound)) => {
                value = bound.map_or(value, |bound| R::with_pruned_moves(node, value, bound));
                moves.into_iter()
            }
            None => game.moves().into_iter(),
        };
        let has_pending = self.memo.wants_prefetch(game);
        if has_pending {
            self.prefetch_children(game, &mut untried, depth)?;
        }
        self.try_moves::<true>(game, (untried, has_pending, 0), (node, value), Some(ticket), depth)
    }

    /// The loop itself. It stores the value at the end, if it has a `ticket`.
    ///
    /// `has_pending` says whether some moves may wait in `self.pending`, and `index` is the index
    /// of the next move.
    #[inline(always)]
    fn try_moves<const INLINE: bool>(
        &mut self,
        game: &mut G,
        (mut untried, has_pending, mut index): (Untried<G>, bool, usize),
        (node, mut value): (R::Node, R::Value),
        ticket: Option<M::Ticket>,
        depth: usize,
    ) -> Result<R::Value, Halt> {
        while let Some((mv, may_defer)) =
            self.pending.next(M::SHARED || has_pending, depth, &mut untried)
        {
            if let Some(bound) = self.search.prune_from(game, node, mv) {
                value = R::with_pruned_moves(node, value, bound);
                index = index.wrapping_add(TRACKS_INDEX.into());
                // Pending moves may be in another order, so each must be pruned by its own bound.
                if self.pending.has_move_at(depth) {
                    continue;
                }
                break;
            }
            self.watch_depth(depth);
            let child = self.search.child(game, node, mv)?;
            let undo = game.apply(mv);
            let outcome = match self.count_node(child, depth + 1) {
                Ok(()) if INLINE => self.visit(game, child, depth + 1, may_defer),
                Ok(()) => self.call_visit(game, child, depth + 1, may_defer),
                Err(halt) => Err(halt),
            };
            match outcome {
                Ok(child_value) => {
                    game.undo(mv, undo);
                    self.search.leave(mv, depth);
                    value = self.search.combine((node, value), (child, child_value))?;
                    index = index.wrapping_add(TRACKS_INDEX.into());
                }
                Err(Halt::Busy) if M::SHARED => {
                    game.undo(mv, undo);
                    self.pending.defer(depth, mv, &mut untried)?;
                }
                Err(halt) => {
                    let siblings = Siblings::new(untried, index);
                    let frame = MemoizedFrame { siblings, node, value, child, ticket };
                    return self.suspend_or_unwind(halt, game, (mv, undo), depth, frame);
                }
            }
        }
        if let Some(ticket) = ticket {
            match self.memo.store(game, ticket, value, &mut self.limiter) {
                Err(halt) if TRACKS_INDEX => self.stop_at_next_node(halt)?,
                stored => stored?,
            }
        }
        Ok(value)
    }

    /// Starts loading the table entries of all children at once, so that their cache misses
    /// overlap.
    #[inline(always)]
    fn prefetch_children(
        &mut self,
        game: &mut G,
        untried: &mut Untried<G>,
        depth: usize,
    ) -> Result<(), Halt> {
        let mut hashes = SmallVec::<[u64; 16]>::new();
        self.pending.buffer(depth, untried, |mv| {
            let undo = game.apply(mv);
            hashes.push(self.memo.prefetch(game));
            game.undo(mv, undo);
        })?;
        hashes.iter().for_each(|&hash| self.memo.prefetch_entry(hash));
        if M::SHARED && self.worker > 0 {
            self.pending.permute_for_worker(depth, self.worker);
        }
        Ok(())
    }
}

/// The locals of a paused call of `try_moves`.
pub(crate) struct MemoizedFrame<G, R, M, const TRACKS_INDEX: bool>
where
    G: GameState,
    R: Recurrence<G>,
    M: TranspositionTable<G, R::Value>,
{
    siblings: Siblings<G>,
    node: R::Node,
    value: R::Value,
    child: R::Node,
    /// `None` on the line of a task. Some moves there belong to other tasks, so `value` covers only
    /// a part of the subtree, and storing it would give wrong answers.
    ticket: Option<M::Ticket>,
}

impl<G, R, M, const TRACKS_INDEX: bool> Frame<G> for MemoizedFrame<G, R, M, TRACKS_INDEX>
where
    G: GameState,
    R: Recurrence<G>,
    M: TranspositionTable<G, R::Value>,
{
    type Search = R;
    type Memo = M;
    type Node = R::Node;
    type Value = R::Value;

    const HAS_KEYS: bool = true;

    fn start(dfs: &mut Walker<G, Self>, game: &mut G) -> Result<R::Value, Halt> {
        Self::enter(dfs, game, dfs.search.root())
    }

    fn enter(dfs: &mut Walker<G, Self>, game: &mut G, node: R::Node) -> Result<R::Value, Halt> {
        dfs.call_visit(game, node, dfs.stack.len(), false)
    }

    #[inline(never)]
    fn resume(
        self,
        dfs: &mut Walker<G, Self>,
        game: &mut G,
        mv: G::Move,
        depth: usize,
        outcome: Result<R::Value, Halt>,
    ) -> Result<R::Value, Halt> {
        dfs.search.leave(mv, depth);
        let value = dfs.search.combine((self.node, self.value), (self.child, outcome?))?;
        let index = self.siblings.next_index();
        let Some(untried) = self.siblings.untried else { return Ok(value) };
        dfs.try_moves::<false>(game, (untried, true, index), (self.node, value), self.ticket, depth)
    }

    fn siblings(&mut self) -> Option<&mut Siblings<G>> {
        Some(&mut self.siblings)
    }

    fn heap_bytes(&self, game: &G, memory: &Memory) -> (usize, usize) {
        let (ticket, key) = M::heap_bytes(game, memory);
        (self.siblings.heap_bytes(memory) + ticket, key)
    }

    fn is_in_cycle(dfs: &mut Walker<G, Self>, game: &mut G) -> bool {
        let is_endless = |game: &G, earlier, now| dfs.search.is_endless(game, earlier, now);
        closes_cycle::<G, M::Keys, _, _>(&mut dfs.stack, game, |frame| frame.node, is_endless)
    }

    fn poll_table(dfs: &mut Walker<G, Self>, _: &mut G, depth: usize) -> Option<R::Value> {
        for (_, frame) in &mut dfs.stack.frames()[depth..] {
            if let Some(ticket) = &mut frame.ticket {
                dfs.memo.flag_as_busy(ticket);
            }
        }
        None
    }
}

impl<G, R, M, const TRACKS_INDEX: bool> TaskFrame<G> for MemoizedFrame<G, R, M, TRACKS_INDEX>
where
    G: GameState,
    R: Recurrence<G>,
    M: TranspositionTable<G, R::Value>,
{
    const PRUNED: R::Value = R::DEAD_END;

    fn on_task_line(siblings: Siblings<G>, node: R::Node, child: R::Node) -> Self {
        Self { siblings, node, value: R::DEAD_END, child, ticket: None }
    }
}
