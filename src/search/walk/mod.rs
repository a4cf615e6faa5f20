//! The one depth-first loop, on an explicit stack. A [`Visitor`] makes it a particular search.

mod agenda;
mod ancestors;
mod untried;
mod visitor;

use std::mem::replace;

pub(crate) use ancestors::Busy;
pub(crate) use visitor::Visitor;

use super::halt::Halt;
use super::memory::Memory;
use super::mode::Memo;
use super::stack::{Path, Stack};
use super::table::{Hashed, Lock, Table, View};
use super::{Limiter, Stats};
use crate::game::GameState;
use agenda::{Agenda, Item};
use ancestors::Ancestors;
use untried::{Held, Untried};

/// The shallowest line that is checked for a cycle. The check comes again at each doubling.
const FIRST_CYCLE_CHECK: usize = 64;

type Rest<G> = <<G as GameState>::Moves as IntoIterator>::IntoIter;

/// What a worker does for its crew, each time that it checks its limits.
pub(crate) type Duty<'a, W, V> = &'a mut dyn FnMut(&mut W, &mut V) -> Result<(), Halt>;

/// One worker's stack, limiter and way into the table.
pub(crate) struct Walker<'t, G: GameState, V: Visitor<G>, M: Memo<G>, L: Lock> {
    /// Each frame holds the untried moves and the node of the position before its move.
    pub(crate) stack: Stack<G, (Held<Rest<G>>, V::Node)>,
    pub(crate) untried: Untried<Rest<G>>,
    /// The moves that led to the position where the stack begins.
    pub(crate) prefix: Vec<G::Move>,
    /// The frames below this have given their untried moves to other workers.
    pub(crate) floor: usize,
    pub(crate) limiter: Limiter,
    pub(crate) table: View<'t, M::Key, V::Entry, L>,
    pub(crate) ancestors: Ancestors<M::Key>,
    pub(crate) memory: &'t Memory,
    /// The figures of the workers that helped this one.
    pub(crate) helped: Stats,
    /// Its number among the workers that share a table. The leader has 0.
    pub(crate) worker: usize,
    agenda: Agenda<G::Move>,
}

/// What became of the position after a move.
#[derive(Clone, Copy, PartialEq)]
enum Entered {
    Open,
    Settled,
    Busy,
}

impl<'t, G: GameState, V: Visitor<G>, M: Memo<G>, L: Lock> Walker<'t, G, V, M, L> {
    const LOOKS_AHEAD: bool = M::ON && !V::CUTS;
    const HAS_AGENDA: bool = Self::LOOKS_AHEAD || V::ORDERS || L::SHARED;

    #[inline]
    pub(crate) fn new(table: &'t Table<'t, M::Key, V::Entry, L>, limiter: Limiter) -> Self {
        Self {
            stack: Stack::new(),
            untried: Untried::new(),
            prefix: Vec::new(),
            floor: 0,
            limiter,
            table: table.view(),
            ancestors: Ancestors::new(),
            memory: table.memory(),
            helped: Stats::default(),
            worker: 0,
            agenda: Agenda::new(),
        }
    }

    /// Walks the tree from the current position, and restores the game however that ends.
    #[inline]
    pub(crate) fn walk(
        &mut self,
        game: &mut G,
        visitor: &mut V,
        duty: Duty<Self, V>,
    ) -> Result<(), Halt> {
        let root = visitor.root(game);
        self.walk_from(game, visitor, root, duty)
    }

    #[inline]
    pub(crate) fn walk_from(
        &mut self,
        game: &mut G,
        visitor: &mut V,
        mut root: V::Node,
        duty: Duty<Self, V>,
    ) -> Result<(), Halt> {
        let path = Path { prefix: &self.prefix, stack: &mut self.stack, last: None };
        if !visitor.open(game, &mut root, None, path)? {
            return Ok(());
        }
        let outcome = self.explore(game, visitor, &root, duty);
        self.stack.unwind(game, 0);
        self.untried.clear();
        self.ancestors.clear();
        self.agenda.forget(0);
        self.floor = 0;
        outcome
    }

    /// The current position's `node` and `rest` stay in locals, where they can live in registers.
    /// Nothing large is wrapped in an enum on the way: that makes the compiler copy it through
    /// memory, in loads wider than the stores just made, and each such load stalls.
    #[inline(never)]
    fn explore(
        &mut self,
        game: &mut G,
        visitor: &mut V,
        root: &V::Node,
        duty: Duty<Self, V>,
    ) -> Result<(), Halt> {
        let mut node = *root;
        let mut rest = self.untried.open_root(game.moves().into_iter(), self.memory)?;
        self.order(visitor, &node, &mut rest)?;
        loop {
            // Step 1: with no move left, close the position and return to its parent.
            let Some((mv, fresh)) = self.next_move(game, &node, &mut rest)? else {
                visitor.close(&mut node)?;
                if self.stack.len() <= self.floor {
                    visitor.finish(node);
                    return Ok(());
                }
                self.store(visitor, &node);
                let child = node;
                let Some((mv, parent)) = self.stack.take_back(game) else { return Ok(()) };
                (rest, node) = parent;
                self.untried.close();
                if M::ON || V::CUTS {
                    visitor.fold(&child, mv, &mut node)?;
                }
                continue;
            };

            // Step 2: count the node.
            if self.limiter.is_due() {
                self.check_in(visitor, duty)?;
                if L::SHARED
                    && V::CUTS
                    && let Some(depth) = self.overtaken()
                {
                    // Another worker has settled a position on this line. Entering it again finds that.
                    while self.stack.len() > depth {
                        self.ancestors.pop(true);
                        let Some((mv, parent)) = self.stack.take_back(game) else { break };
                        (rest, node) = parent;
                        self.untried.close();
                        self.agenda.retry(self.stack.len(), mv, self.memory)?;
                    }
                    continue;
                }
            }
            self.limiter.spend();

            // Step 3: play the move, then either go down into it or take it straight back.
            let step = V::step(game, mv);
            let undo = game.apply(mv);
            let mut child = node;
            let mut entered = self.enter(game, visitor, &node, &mut child, (mv, step), fresh);
            if entered == Ok(Entered::Open) {
                let mut moves = self.untried.open(|| game.moves().into_iter());
                // A position without moves needs no frame, unless it must be closed.
                if M::ON || V::CUTS || self.untried.current(&mut moves).size_hint().1 != Some(0) {
                    self.stack.push(mv, undo, (rest, node));
                    (rest, node) = (moves, child);
                    self.order(visitor, &node, &mut rest)?;
                    continue;
                }
                if self.untried.current(&mut moves).next().is_some() {
                    entered = Err(Halt::Inconsistent);
                }
                self.untried.close();
            }
            game.undo(mv, undo);
            if entered? == Entered::Busy {
                self.agenda.put_off(
                    self.stack.len(),
                    mv,
                    self.untried.current(&mut rest),
                    self.memory,
                )?;
            } else if M::ON || V::CUTS {
                visitor.fold(&child, mv, &mut node)?;
            }
        }
    }

    #[inline(always)]
    fn order(&mut self, visitor: &V, node: &V::Node, rest: &mut Held<Rest<G>>) -> Result<(), Halt> {
        if let Some(first) = visitor.first_move(node) {
            self.agenda.promote(
                self.stack.len(),
                first,
                self.untried.current(rest),
                self.memory,
            )?;
        }
        Ok(())
    }

    /// The next move to try, and whether this is its first turn.
    #[inline(always)]
    fn next_move(
        &mut self,
        game: &mut G,
        node: &V::Node,
        rest: &mut Held<Rest<G>>,
    ) -> Result<Option<(G::Move, bool)>, Halt> {
        let depth = self.stack.len();
        if V::is_cut(node) {
            if Self::HAS_AGENDA {
                self.agenda.forget(depth);
            }
            return Ok(None);
        }
        let rest = self.untried.current(rest);
        let mut item = if Self::HAS_AGENDA { self.agenda.pop(depth) } else { None };
        if Self::LOOKS_AHEAD && item.is_none() && self.table.is_large() {
            // Asking for every child's bucket at once overlaps the waits for memory.
            let table = &self.table;
            self.agenda.draw(depth, rest, self.memory, |mv| {
                let undo = game.apply(mv);
                if let Some(key) = M::key(game) {
                    table.prefetch(Hashed::new(key).hash);
                }
                game.undo(mv, undo);
            })?;
            if L::SHARED && self.worker > 0 {
                self.agenda.stir(depth, self.worker);
            }
            item = self.agenda.pop(depth);
        }
        Ok(match item {
            None => rest.next().map(|mv| (mv, true)),
            Some(Item::Fresh(mv)) => Some((mv, true)),
            Some(Item::PutOff(mv)) => Some((mv, false)),
            Some(Item::End) => None,
        })
    }

    /// Looks at the position after `mv`, which is applied but not yet on the stack.
    #[inline(always)]
    fn enter(
        &mut self,
        game: &G,
        visitor: &mut V,
        parent: &V::Node,
        node: &mut V::Node,
        (mv, step): (G::Move, V::Step),
        fresh: bool,
    ) -> Result<Entered, Halt> {
        if !visitor.arrive(game, parent, step, node)? {
            return Ok(Entered::Settled);
        }
        let key = M::key(game).map(Hashed::new);
        let mut entry = None;
        if let Some(key) = &key {
            if L::SHARED && fresh && V::may_put_off(parent) && self.ancestors.is_busy(key.hash) {
                return Ok(Entered::Busy);
            }
            entry = if V::FORGETS { self.table.get_by_worth(key) } else { self.table.get(key) };
        }
        let path = Path { prefix: &self.prefix, stack: &mut self.stack, last: Some(mv) };
        if !visitor.open(game, node, entry, path)? {
            return Ok(Entered::Settled);
        }
        if self.stack.is_at_deepest() {
            self.deepen(game, visitor, V::standing(parent), V::standing(node))?;
        }
        if M::ON {
            self.ancestors.push(key, self.limiter.nodes());
        }
        Ok(Entered::Open)
    }

    #[inline(always)]
    fn store(&mut self, visitor: &V, node: &V::Node) {
        if M::ON
            && let Some(ancestor) = self.ancestors.pop(L::SHARED)
            && let Some(key) = ancestor.key
            && let Some(entry) = visitor.entry(node)
        {
            let nodes = self.limiter.nodes() - ancestor.opened_at;
            if V::FORGETS {
                self.table.put_by_worth(key, entry, nodes);
            } else {
                self.table.put(key, entry, nodes);
            }
        }
    }

    /// Makes room for a line longer than any before. A cycle makes ever longer lines, so looking
    /// for one only here costs an ordinary search nothing.
    #[inline(always)]
    fn deepen(&mut self, game: &G, visitor: &V, parent: i64, child: i64) -> Result<(), Halt> {
        if M::ON {
            return self.deepen_with_keys(game, visitor, parent, child);
        }
        self.untried.make_room(self.memory)?;
        Ok(self.stack.deepen(self.memory)?)
    }

    #[cold]
    fn deepen_with_keys(
        &mut self,
        game: &G,
        visitor: &V,
        parent: i64,
        child: i64,
    ) -> Result<(), Halt> {
        let room = self
            .ancestors
            .make_room(self.memory)
            .and(self.untried.make_room(self.memory))
            .and_then(|()| self.stack.deepen(self.memory));
        let depth = self.stack.len();
        if (room.is_err() || depth >= FIRST_CYCLE_CHECK && depth.is_power_of_two())
            && let Some(key) = M::key(game)
            && let Some(met) = self.ancestors.depth_of(&Hashed::new(key))
        {
            let earlier =
                self.stack.frames().get(met).map_or(parent, |frame| V::standing(&frame.data.1));
            if visitor.is_trapped(game, earlier, child) {
                return Err(Halt::Cycle);
            }
        }
        Ok(room?)
    }

    #[cold]
    fn check_in(&mut self, visitor: &mut V, duty: Duty<Self, V>) -> Result<(), Halt> {
        self.limiter.refuel()?;
        duty(self, visitor)
    }

    /// The depth of the first move on the line into a position that the table now settles.
    #[cold]
    fn overtaken(&mut self) -> Option<usize> {
        let mut released = self.ancestors.released();
        let is_settled = |&(index, key): &(usize, &Hashed<M::Key>)| {
            let node = self.stack.frames().get(index + 1).map(|frame| frame.data.1);
            node.zip(self.table.peek(key))
                .is_some_and(|(node, entry)| V::is_settled_by(node, entry))
        };
        released.find(is_settled).map(|(index, _)| index)
    }

    /// What this worker and its helpers have cost so far.
    #[inline]
    pub(crate) fn stats(&self, pruned: u64) -> Stats {
        let mut stats = Stats { pruned, depth: self.stack.deepest(), ..self.limiter.stats() };
        stats.add(&self.helped);
        self.table.count_into(&mut stats);
        stats
    }

    /// Gives the memory of the stacks back, between walks.
    pub(crate) fn free_stacks(&mut self) {
        self.helped.depth = self.helped.depth.max(self.stack.deepest());
        replace(&mut self.stack, Stack::new()).free(self.memory);
        replace(&mut self.untried, Untried::new()).free(self.memory);
        replace(&mut self.ancestors, Ancestors::new()).free(self.memory);
    }

    /// Ends a helper, and gives its memory back.
    pub(crate) fn retire(mut self) -> Stats {
        self.free_stacks();
        let stats = self.stats(0);
        self.table.free_scratch();
        self.agenda.free(self.memory);
        stats
    }
}
