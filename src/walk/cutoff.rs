//! Depth-first search for two players, in which a good move cuts off the others.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cycle::closes_cycle;
use super::{Frame, Untried, Walker};
use crate::game::TwoPlayer;
use crate::run::{Halt, Memory, SearchFault};
use crate::table::{KeySource, Memo};

/// Looking at more of a line at each poll would make a very deep search quadratic.
const WATCHED: usize = 64;

/// A move from a position at `depth`.
#[derive(Clone, Copy)]
pub(crate) struct Played<M> {
    pub(crate) mv: M,
    pub(crate) points: i32,
    pub(crate) depth: usize,
}

/// What tells one search with cutoffs from another.
pub(crate) trait Minimax<G: TwoPlayer> {
    /// What a parent wants to know of a child, such as a window.
    type Question: Copy;
    /// The reply.
    type Value: Copy;
    /// What is known of a position whose moves are being tried.
    type Node: Copy;
    /// What the table keeps.
    type Entry: Copy;

    /// Whether it may reorder moves, or have one searched again.
    const ORDERS: bool;

    /// The root is always searched, so that it has a best move.
    fn root(&mut self, game: &G) -> Self::Node;

    /// The question for the position after a move that scores `points`.
    fn question(&self, node: &Self::Node, points: i32) -> Self::Question;

    /// Replies at once if the rules can, which is cheaper than the table.
    fn open(&mut self, game: &G, question: Self::Question) -> ControlFlow<Self::Value, Self::Node>;

    /// Takes in what the table knows, and replies if that is enough.
    fn recall(&self, node: &mut Self::Node, entry: Self::Entry) -> Option<Self::Value>;

    /// The reply if a position under way can be dropped, now that another worker has stored
    /// `entry`.
    fn settled_by(_node: Self::Node, _entry: Self::Entry) -> Option<Self::Value> {
        None
    }

    /// The one move to search at the root, if not all.
    fn only_move(&self) -> Option<G::Move> {
        None
    }

    /// Whether only the noisy moves of a position are searched. It then stays out of the table.
    #[inline(always)]
    fn is_past_horizon(_node: &Self::Node) -> bool {
        false
    }

    /// Whether [`order`](Self::order) has anything to go by.
    #[inline(always)]
    fn has_hints(&self, _node: &Self::Node) -> bool {
        false
    }

    /// Puts the first moves of a position in the order to try them.
    fn order(&mut self, _game: &G, _node: &Self::Node, _depth: usize, _moves: &mut [G::Move]) {}

    /// Adds the reply to a move, which has been taken back. `true` asks for that move again.
    fn combine(
        &mut self,
        game: &G,
        node: &mut Self::Node,
        played: Played<G::Move>,
        value: Self::Value,
    ) -> Result<bool, Halt>;

    /// Whether any move has been searched.
    fn has_value(node: &Self::Node) -> bool;

    /// Whether the remaining moves cannot matter.
    fn is_cut(node: &Self::Node) -> bool;

    fn close(&mut self, node: &mut Self::Node) -> (Self::Value, Self::Entry);

    /// Receives the root once it is closed.
    fn finish(&mut self, root: &Self::Node) -> Result<(), Halt>;

    /// Whether a line that meets a position again will go on for ever.
    fn is_trapped(&self) -> bool;
}

pub(crate) type CutoffDfs<G, S, M> = Walker<G, CutoffFrame<G, S, M>>;

impl<G: TwoPlayer, S: Minimax<G>, M: Memo<G, S::Entry>> CutoffDfs<G, S, M> {
    const HAS_PENDING: bool = S::ORDERS || M::SHARED;

    /// Answers `question` for the current position, which is `depth` moves from the start.
    #[inline(never)]
    fn visit(
        &mut self,
        game: &mut G,
        question: S::Question,
        depth: usize,
        may_wait: bool,
    ) -> Result<S::Value, Halt> {
        let mut node = match self.search.open(game, question) {
            Continue(node) => node,
            Break(value) => return Ok(value),
        };
        if S::is_past_horizon(&node) {
            let Some(noisy) = game.noisy_moves() else { return Ok(self.search.close(&mut node).0) };
            let frame = CutoffFrame { untried: noisy.into_iter(), node, points: 0, ticket: None };
            return self.go_on(game, frame, depth);
        }
        let (entry, ticket) = self.memo.probe(game, &mut self.limiter)?;
        match entry.and_then(|entry| self.search.recall(&mut node, entry)) {
            Some(value) => Ok(value),
            None if may_wait && self.memo.is_busy(&ticket) => Err(Halt::Busy),
            None => {
                let untried = self.ordered_moves(game, &node, depth)?;
                self.try_moves(game, untried, node, Some(ticket), depth)
            }
        }
    }

    #[inline(always)]
    fn ordered_moves(
        &mut self,
        game: &G,
        node: &S::Node,
        depth: usize,
    ) -> Result<Untried<G>, Halt> {
        let mut untried = game.moves().into_iter();
        if self.search.has_hints(node) {
            let order = |moves: &mut [_]| self.search.order(game, node, depth, moves);
            self.pending.reorder(depth, &mut untried, order)?;
        }
        Ok(untried)
    }

    #[inline(always)]
    fn take_reply(
        &mut self,
        game: &G,
        node: &mut S::Node,
        played: Played<G::Move>,
        value: S::Value,
    ) -> Result<(), Halt> {
        if self.search.combine(game, node, played, value)? {
            self.pending.repeat(played.depth, played.mv)?;
        }
        Ok(())
    }

    /// Spares the callers that are not hot a copy of `try_moves`.
    #[inline(never)]
    fn go_on(
        &mut self,
        game: &mut G,
        frame: CutoffFrame<G, S, M>,
        depth: usize,
    ) -> Result<S::Value, Halt> {
        self.try_moves(game, frame.untried, frame.node, frame.ticket, depth)
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        game: &mut G,
        mut untried: Untried<G>,
        mut node: S::Node,
        ticket: Option<M::Ticket>,
        depth: usize,
    ) -> Result<S::Value, Halt> {
        while !S::is_cut(&node)
            && let Some((mv, may_wait)) = self.pending.next(Self::HAS_PENDING, depth, &mut untried)
        {
            self.watch_depth(depth);
            let points = game.points(mv);
            let question = self.search.question(&node, points);
            let undo = game.apply(mv);
            // The first move often cuts off the others, so nothing is gained by trying them before
            // it.
            let may_wait = M::SHARED && may_wait && S::has_value(&node);
            let outcome = match self.count_node(question, depth + 1) {
                Ok(()) => self.visit(game, question, depth + 1, may_wait),
                Err(halt) => Err(halt),
            };
            match outcome {
                Ok(value) => {
                    game.undo(mv, undo);
                    self.take_reply(game, &mut node, Played { mv, points, depth }, value)?;
                }
                Err(Halt::Busy) if M::SHARED => {
                    game.undo(mv, undo);
                    self.pending.put_off(depth, mv, &mut untried)?;
                }
                Err(halt) => {
                    let frame = CutoffFrame { untried, node, points, ticket };
                    return self.halt(halt, game, (mv, undo), depth, frame);
                }
            }
        }
        if Self::HAS_PENDING {
            self.pending.forget(depth);
        }
        if !S::has_value(&node) {
            return Err(Halt::Fault(SearchFault::Stuck));
        }
        let (value, entry) = self.search.close(&mut node);
        match ticket {
            Some(ticket) => self.memo.store(game, ticket, entry, &mut self.limiter)?,
            None if depth == 0 => self.search.finish(&node)?,
            None => {}
        }
        Ok(value)
    }
}

/// A paused call of `try_moves`.
pub(crate) struct CutoffFrame<G: TwoPlayer, S: Minimax<G>, M: Memo<G, S::Entry>> {
    untried: Untried<G>,
    node: S::Node,
    points: i32,
    /// `None` at the root and past the horizon, which are not stored.
    ticket: Option<M::Ticket>,
}

impl<G: TwoPlayer, S: Minimax<G>, M: Memo<G, S::Entry>> Frame<G> for CutoffFrame<G, S, M> {
    type Search = S;
    type Memo = M;
    type Node = S::Question;
    type Value = S::Value;

    const HAS_KEYS: bool = M::Keys::TRANSPOSES;

    fn start(dfs: &mut CutoffDfs<G, S, M>, game: &mut G) -> Result<S::Value, Halt> {
        let node = dfs.search.root(game);
        let untried = if let Some(only) = dfs.search.only_move() {
            dfs.pending.only(only)?;
            game.moves().into_iter()
        } else {
            dfs.ordered_moves(game, &node, 0)?
        };
        dfs.go_on(game, Self { untried, node, points: 0, ticket: None }, 0)
    }

    fn enter(
        dfs: &mut CutoffDfs<G, S, M>,
        game: &mut G,
        question: S::Question,
    ) -> Result<S::Value, Halt> {
        dfs.visit(game, question, dfs.stack.len(), false)
    }

    fn resume(
        mut self,
        dfs: &mut CutoffDfs<G, S, M>,
        game: &mut G,
        mv: G::Move,
        depth: usize,
        outcome: Result<S::Value, Halt>,
    ) -> Result<S::Value, Halt> {
        dfs.take_reply(game, &mut self.node, Played { mv, points: self.points, depth }, outcome?)?;
        dfs.go_on(game, self, depth)
    }

    fn heap_bytes(&self, game: &G, memory: &Memory) -> (usize, usize) {
        let (ticket, key) = M::heap_bytes(game, memory);
        (memory.heap_of_iterator(&self.untried) + ticket, key)
    }

    fn is_in_cycle(dfs: &mut CutoffDfs<G, S, M>, game: &mut G) -> bool {
        dfs.search.is_trapped()
            && closes_cycle::<G, M::Keys, _, _>(&mut dfs.stack, game, |_| (), |_, (), ()| true)
    }

    fn meet_others(dfs: &mut CutoffDfs<G, S, M>, game: &mut G, depth: usize) -> Option<S::Value> {
        let frames = dfs.stack.frames();
        for ticket in frames[depth..].iter_mut().filter_map(|(_, frame)| frame.ticket.as_mut()) {
            dfs.memo.flag_as_busy(ticket);
        }
        let (settled, value) =
            frames.iter().take(WATCHED).enumerate().find_map(|(depth, (_, frame))| {
                let entry = dfs.memo.overtaken(frame.ticket.as_ref()?)?;
                Some((depth, S::settled_by(frame.node, entry)?))
            })?;
        while dfs.stack.len() > settled {
            if let Some((_, Self { ticket: Some(ticket), .. })) = dfs.stack.take_back(game) {
                dfs.memo.abandon(ticket);
            }
        }
        dfs.pending.forget(settled);
        Some(value)
    }
}
