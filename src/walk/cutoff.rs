//! Negamax with cutoffs: the loop of both two-player searches.
//!
//! Steps 1 to 4 are in `negamax`, and steps 5 to 8 in `search_moves`. A search says what each step
//! does to its window and its values, through [`Negamax`].
//!
//! A textbook negates the window and the value at every move. Here a player may move twice in a
//! row, so both pass between positions from the first player's side, and each position turns them
//! to the side of its own mover.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cycle::closes_cycle;
use super::{Frame, Untried, Walker};
use crate::game::TwoPlayer;
use crate::run::{Halt, Memory, SearchFault};
use crate::table::{KeySource, TranspositionTable};

/// The number of positions, from the root down, for which a worker checks whether another worker
/// has solved them. To check the whole line at each poll would make a very deep search quadratic.
const WATCHED_DEPTH: usize = 64;

/// A move that was searched from a position at `depth`.
#[derive(Clone, Copy)]
pub(crate) struct Played<M> {
    pub(crate) mv: M,
    pub(crate) points: i32,
    pub(crate) depth: usize,
}

/// What follows the search of a move.
#[derive(PartialEq, Eq)]
pub(crate) enum AfterMove {
    NextMove,
    /// The move has beaten a null window, and must be searched again more fully.
    ReSearch,
}

/// The steps of the loop, as one search takes them.
pub(crate) trait Negamax<G: TwoPlayer> {
    /// The values of a position that matter to its parent.
    type Window: Copy;
    /// What a position returns to its parent.
    type Value: Copy;
    /// The local variables of a position whose moves are being searched.
    type Node: Copy;
    /// What the transposition table stores.
    type Entry: Copy;

    /// Whether the search may reorder moves or re-search them.
    const REORDERS: bool;

    /// The node of the root. The root skips steps 1 to 3, so that it always gets a best move.
    fn root(&mut self, game: &G) -> Self::Node;

    /// The only move to search at the root, or `None` for all moves.
    fn only_root_move(&self) -> Option<G::Move> {
        None
    }

    /// Step 1: returns the value if the rules give it, and otherwise the node to search.
    fn enter(
        &mut self,
        game: &G,
        window: Self::Window,
        depth: usize,
    ) -> ControlFlow<Self::Value, Self::Node>;

    /// Step 2: whether the node is at or past the horizon.
    #[inline(always)]
    fn is_quiescence(_node: &Self::Node) -> bool {
        false
    }

    /// Step 3: adds a table entry to the node, and returns the value if the entry decides it.
    fn use_entry(&self, node: &mut Self::Node, entry: Self::Entry) -> Option<Self::Value>;

    /// Step 4: a selective search may return a guess instead of searching any move, or continue
    /// with a null move to try first.
    #[inline(always)]
    fn prune(&mut self, _: &G, _: &mut Self::Node) -> ControlFlow<Self::Value, Option<G::Move>> {
        Continue(None)
    }

    /// Step 4: whether [`order_moves`](Self::order_moves) would have anything to sort by.
    #[inline(always)]
    fn can_order(&self, _node: &Self::Node) -> bool {
        false
    }

    /// Step 4: sorts the moves, the most promising first.
    fn order_moves(&mut self, _: &G, _: &Self::Node, _depth: usize, _: &mut [G::Move]) {}

    /// Step 5: whether the remaining moves cannot matter (a beta cutoff).
    fn is_cutoff(node: &Self::Node) -> bool;

    /// Step 6: the points of `mv`, and the window for the position after it.
    fn child_window(
        &self,
        game: &G,
        node: &mut Self::Node,
        mv: G::Move,
    ) -> Result<(i32, Self::Window), Halt>;

    /// Step 7: adds the value of a child to its parent `node`. The move has been taken back.
    fn back_up(
        &mut self,
        game: &G,
        node: &mut Self::Node,
        played: Played<G::Move>,
        child: Self::Value,
    ) -> Result<AfterMove, Halt>;

    /// Whether the node has a value yet, from a move or from standing pat.
    fn has_value(node: &Self::Node) -> bool;

    /// Step 8: the final value of the node, and its table entry.
    fn leave(&mut self, node: &mut Self::Node) -> (Self::Value, Self::Entry);

    /// Receives the root after step 8.
    fn finish(&mut self, root: &Self::Node) -> Result<(), Halt>;

    /// Whether a horizon ends every line. Without one, a repeated position is an endless loop.
    fn has_horizon(&self) -> bool {
        false
    }

    /// The value of a node that is still being searched, if another worker's `entry` decides it.
    fn decided_by(_node: Self::Node, _entry: Self::Entry) -> Option<Self::Value> {
        None
    }
}

pub(crate) type CutoffDfs<G, S, M> = Walker<G, CutoffFrame<G, S, M>>;

impl<G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> CutoffDfs<G, S, M> {
    const HAS_PENDING: bool = S::REORDERS || M::SHARED;

    /// Searches the current position, which is `depth` moves from the root. With `may_defer` it
    /// returns [`Halt::Busy`] if another worker is searching the position.
    #[inline(never)]
    fn negamax(
        &mut self,
        game: &mut G,
        window: S::Window,
        depth: usize,
        may_defer: bool,
    ) -> Result<S::Value, Halt> {
        // Step 1. Return if the game is over or repeats, or on a cutoff by its range or standing
        // pat.
        let mut node = match self.search.enter(game, window, depth) {
            Continue(node) => node,
            Break(value) => return Ok(value),
        };

        // Step 2. Quiescence search: past the horizon, search only noisy moves, without the table.
        if S::is_quiescence(&node) {
            let Some(noisy) = game.noisy_moves() else { return Ok(self.search.leave(&mut node).0) };
            let frame = CutoffFrame { untried: noisy.into_iter(), node, points: 0, ticket: None };
            return self.search_frame(game, frame, depth);
        }

        // Step 3. Probe the transposition table.
        let (entry, ticket) = self.memo.probe(game, &mut self.limiter)?;
        if let Some(value) = entry.and_then(|entry| self.search.use_entry(&mut node, entry)) {
            return Ok(value);
        }
        if may_defer && self.memo.is_busy(&ticket) {
            return Err(Halt::Busy);
        }

        // Step 4. Generate the moves, and order them. A null move goes first.
        let null_move = match self.search.prune(game, &mut node) {
            Continue(null_move) => null_move,
            Break(value) => return Ok(value),
        };
        let untried = self.ordered_moves(game, &node, depth)?;
        if let Some(null_move) = null_move {
            self.pending.repeat(depth, null_move)?;
        }
        self.search_moves(game, untried, node, Some(ticket), depth)
    }

    /// The rest of [`negamax`](Self::negamax). A paused call continues here.
    #[inline(always)]
    fn search_moves(
        &mut self,
        game: &mut G,
        mut untried: Untried<G>,
        mut node: S::Node,
        ticket: Option<M::Ticket>,
        depth: usize,
    ) -> Result<S::Value, Halt> {
        // Step 5. Loop over the moves until one causes a cutoff.
        while !S::is_cutoff(&node)
            && let Some((mv, may_defer)) = self.pending.next(Self::HAS_PENDING, depth, &mut untried)
        {
            // Step 6. Apply the move, and search the child.
            self.watch_depth(depth);
            let (points, window) = self.search.child_window(game, &mut node, mv)?;
            let undo = game.apply(mv);
            // The first move is never deferred, because it often cuts off all the others.
            let may_defer = M::SHARED && may_defer && S::has_value(&node);
            let outcome = match self.count_node(window, depth + 1) {
                Ok(()) => self.negamax(game, window, depth + 1, may_defer),
                Err(halt) => Err(halt),
            };

            // Step 7. Undo the move, and back up its value.
            match outcome {
                Ok(value) => {
                    game.undo(mv, undo);
                    self.back_up(game, &mut node, Played { mv, points, depth }, value)?;
                }
                Err(Halt::Busy) if M::SHARED => {
                    game.undo(mv, undo);
                    self.pending.defer(depth, mv, &mut untried)?;
                }
                Err(halt) => {
                    let frame = CutoffFrame { untried, node, points, ticket };
                    return self.suspend_or_unwind(halt, game, (mv, undo), depth, frame);
                }
            }
        }
        if Self::HAS_PENDING {
            self.pending.forget(depth);
        }
        if !S::has_value(&node) {
            return Err(Halt::Fault(SearchFault::Stuck));
        }

        // Step 8. Store the value in the transposition table, and return it.
        let (value, entry) = self.search.leave(&mut node);
        match ticket {
            Some(ticket) => self.memo.store(game, ticket, entry, &mut self.limiter)?,
            None if depth == 0 => self.search.finish(&node)?,
            None => {}
        }
        Ok(value)
    }

    /// The one copy of `search_moves` that all callers off the hot path share.
    #[inline(never)]
    fn search_frame(
        &mut self,
        game: &mut G,
        frame: CutoffFrame<G, S, M>,
        depth: usize,
    ) -> Result<S::Value, Halt> {
        self.search_moves(game, frame.untried, frame.node, frame.ticket, depth)
    }

    /// Puts the moves that it has sorted in `pending`, and returns the iterator of the others.
    #[inline(always)]
    fn ordered_moves(
        &mut self,
        game: &G,
        node: &S::Node,
        depth: usize,
    ) -> Result<Untried<G>, Halt> {
        let mut untried = game.moves().into_iter();
        if self.search.can_order(node) {
            let order = |moves: &mut [_]| self.search.order_moves(game, node, depth, moves);
            self.pending.reorder(depth, &mut untried, order)?;
        }
        Ok(untried)
    }

    /// A re-search makes the same move the next one of the loop.
    #[inline(always)]
    fn back_up(
        &mut self,
        game: &G,
        node: &mut S::Node,
        played: Played<G::Move>,
        value: S::Value,
    ) -> Result<(), Halt> {
        if self.search.back_up(game, node, played, value)? == AfterMove::ReSearch {
            self.pending.repeat(played.depth, played.mv)?;
        }
        Ok(())
    }
}

/// The local variables of a paused call of `search_moves`.
pub(crate) struct CutoffFrame<G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> {
    untried: Untried<G>,
    node: S::Node,
    /// The points of the move that is applied.
    points: i32,
    /// `None` at the root and in the quiescence search, whose values are not stored.
    ticket: Option<M::Ticket>,
}

impl<G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> Frame<G>
    for CutoffFrame<G, S, M>
{
    type Search = S;
    type Memo = M;
    type Node = S::Window;
    type Value = S::Value;

    const HAS_KEYS: bool = M::Keys::TRANSPOSES;

    fn start(dfs: &mut CutoffDfs<G, S, M>, game: &mut G) -> Result<S::Value, Halt> {
        let node = dfs.search.root(game);
        let untried = if let Some(only) = dfs.search.only_root_move() {
            dfs.pending.only(only)?;
            game.moves().into_iter()
        } else {
            dfs.ordered_moves(game, &node, 0)?
        };
        dfs.search_frame(game, Self { untried, node, points: 0, ticket: None }, 0)
    }

    fn enter(
        dfs: &mut CutoffDfs<G, S, M>,
        game: &mut G,
        window: S::Window,
    ) -> Result<S::Value, Halt> {
        dfs.negamax(game, window, dfs.stack.len(), false)
    }

    fn resume(
        mut self,
        dfs: &mut CutoffDfs<G, S, M>,
        game: &mut G,
        mv: G::Move,
        depth: usize,
        outcome: Result<S::Value, Halt>,
    ) -> Result<S::Value, Halt> {
        dfs.back_up(game, &mut self.node, Played { mv, points: self.points, depth }, outcome?)?;
        dfs.search_frame(game, self, depth)
    }

    fn heap_bytes(&self, game: &G, memory: &Memory) -> (usize, usize) {
        let (ticket, key) = M::heap_bytes(game, memory);
        (memory.heap_of_iterator(&self.untried) + ticket, key)
    }

    fn is_in_cycle(dfs: &mut CutoffDfs<G, S, M>, game: &mut G) -> bool {
        !dfs.search.has_horizon()
            && closes_cycle::<G, M::Keys, _, _>(&mut dfs.stack, game, |_| (), |_, (), ()| true)
    }

    fn poll_table(dfs: &mut CutoffDfs<G, S, M>, game: &mut G, depth: usize) -> Option<S::Value> {
        let frames = dfs.stack.frames();
        for ticket in frames[depth..].iter_mut().filter_map(|(_, frame)| frame.ticket.as_mut()) {
            dfs.memo.flag_as_busy(ticket);
        }
        let (decided, value) =
            frames.iter().take(WATCHED_DEPTH).enumerate().find_map(|(depth, (_, frame))| {
                let entry = dfs.memo.stored_by_others(frame.ticket.as_ref()?)?;
                Some((depth, S::decided_by(frame.node, entry)?))
            })?;
        while dfs.stack.len() > decided {
            if let Some((_, Self { ticket: Some(ticket), .. })) = dfs.stack.take_back(game) {
                dfs.memo.abandon(ticket);
            }
        }
        dfs.pending.forget(decided);
        Some(value)
    }
}
