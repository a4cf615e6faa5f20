//! Depth-first search of a general game.
//!
//! Outcomes come through a callback and must wait in a list. So this loop keeps all moves in one
//! list, and its open positions on the undo stack, where the other loops recurse.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::cycle::{closes_cycle, is_cycle_check_due};
use super::stack::UndoStack;
use super::turns::{self, Mover};
use crate::game::GeneralGame;
use crate::run::{Halt, Limit, Limiter, Memory, SearchFault};
use crate::table::KeySource;

/// The players' moves left before the horizon, if there is none.
pub(crate) const TO_THE_END: u32 = u32::MAX;

/// A move on its way to being counted.
#[derive(Clone, Copy)]
pub(crate) struct Step<P> {
    pub(crate) mover: Mover,
    /// Of an outcome.
    pub(crate) probability: f64,
    pub(crate) reward: P,
}

/// How a position's value follows from those of its children.
pub(crate) trait Backup<G: GeneralGame> {
    /// The keys by which a line that meets a position again is known to be endless.
    type Keys: KeySource<G>;
    type Value: Copy;
    /// A position whose moves are being tried.
    type Open;

    /// The value of a position that pays this and no more.
    fn leaf(payoff: G::Payoff) -> Self::Value;

    /// Opens a position with `left` moves to the horizon, unless its value is known.
    fn open(
        &mut self,
        game: &G,
        mover: Mover,
        left: u32,
        limiter: &mut Limiter,
    ) -> Result<ControlFlow<Self::Value, Self::Open>, Halt>;

    fn add(
        &mut self,
        open: &mut Self::Open,
        step: Step<G::Payoff>,
        child: Self::Value,
    ) -> Result<(), Halt>;

    fn close(
        &mut self,
        game: &G,
        open: Self::Open,
        left: u32,
        limiter: &mut Limiter,
    ) -> Result<Self::Value, Halt>;
}

struct Position<O> {
    open: O,
    mover: Mover,
    left: u32,
    /// Its place in the list of moves, and how many of those have been tried.
    edges: Range<u32>,
    next: u32,
    /// The sum of the weights of its outcomes.
    total: f64,
}

/// A position on the undo stack, and the move that left it.
type Parent<O, P> = (Position<O>, Step<P>);
type Entered<G, B> = ControlFlow<<B as Backup<G>>::Value, Position<<B as Backup<G>>::Open>>;

pub(crate) struct GeneralWalk<'w, G: GeneralGame, B: Backup<G>> {
    pub(crate) backup: B,
    /// Each move from the start, with its reward and the value after it.
    pub(crate) first_moves: Vec<(G::Move, G::Payoff, B::Value)>,
    pub(crate) has_guessed: bool,
    pub(crate) deepest: usize,
    pub(crate) limiter: &'w mut Limiter,
    stack: UndoStack<G, Parent<B::Open, G::Payoff>>,
    edges: Vec<(G::Move, f64)>,
    memory: &'w Memory,
}

impl<'w, G: GeneralGame, B: Backup<G>> GeneralWalk<'w, G, B> {
    pub(crate) fn new(backup: B, limiter: &'w mut Limiter, memory: &'w Memory) -> Self {
        let (first_moves, stack, edges) = (Vec::new(), UndoStack::new(memory), Vec::new());
        Self { backup, first_moves, has_guessed: false, deepest: 0, stack, edges, limiter, memory }
    }

    /// The value at a horizon of `left` players' moves. It restores the game however it ends.
    pub(crate) fn walk(&mut self, game: &mut G, left: u32) -> Result<B::Value, Halt> {
        let outcome = match self.search(game, left) {
            // A cycle that fills the memory before it is due for a check is still a cycle.
            Err(Halt::Limit(Limit::Memory)) if self.is_in_cycle(game) => {
                Err(Halt::Fault(SearchFault::Cycle))
            }
            outcome => outcome,
        };
        self.stack.unwind(game, 0);
        outcome
    }

    fn search(&mut self, game: &mut G, left: u32) -> Result<B::Value, Halt> {
        let mut here = match self.enter(game, left)? {
            Break(value) => return Ok(value),
            Continue(start) => start,
        };
        loop {
            let (mv, step, value) = if here.next < here.edges.end {
                let (mv, weight) = self.edges[here.next as usize];
                here.next += 1;
                let reward = turns::reward(game, mv)?;
                let step = Step { mover: here.mover, probability: weight / here.total, reward };
                let counts = here.mover != Mover::Chance && here.left != TO_THE_END;
                self.limiter.tick()?;
                let undo = game.apply(mv);
                match self.enter(game, here.left - u32::from(counts)) {
                    Ok(Continue(child)) => {
                        let frame = (std::mem::replace(&mut here, child), step);
                        self.stack.keep(game, (mv, undo), frame)?;
                        self.watch_depth(game)?;
                        continue;
                    }
                    Ok(Break(value)) => {
                        game.undo(mv, undo);
                        (mv, step, value)
                    }
                    Err(halt) => {
                        game.undo(mv, undo);
                        return Err(halt);
                    }
                }
            } else {
                self.edges.truncate(here.edges.start as usize);
                let value = self.backup.close(game, here.open, here.left, self.limiter)?;
                let Some((mv, (parent, step))) = self.stack.take_back(game) else {
                    return Ok(value);
                };
                here = parent;
                (mv, step, value)
            };
            self.backup.add(&mut here.open, step, value)?;
            if self.stack.len() == 0 {
                self.memory.push(&mut self.first_moves, (mv, step.reward, value))?;
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, game: &G, left: u32) -> Result<Entered<G, B>, Halt> {
        let mover = match turns::mover(game)? {
            Break(payoff) => return Ok(Break(B::leaf(payoff))),
            Continue(Mover::Player(_)) if left == 0 => {
                self.has_guessed = true;
                return Ok(Break(B::leaf(turns::guess(game)?)));
            }
            Continue(mover) => mover,
        };
        let open = match self.backup.open(game, mover, left, self.limiter)? {
            Break(value) => return Ok(Break(value)),
            Continue(open) => open,
        };
        let start = self.edges.len() as u32;
        let total = match mover {
            Mover::Chance => turns::list_outcomes(game, &mut self.edges, self.memory)?,
            Mover::Player(_) => {
                for (index, mv) in game.moves().into_iter().enumerate() {
                    self.memory.push(&mut self.edges, (mv, 1.0))?;
                    self.limiter.watch(index)?;
                }
                1.0
            }
        };
        let edges = start..self.edges.len() as u32;
        if edges.is_empty() {
            return Err(Halt::Fault(SearchFault::Stuck));
        }
        Ok(Continue(Position { open, mover, left, edges, next: start, total }))
    }

    #[inline(always)]
    fn watch_depth(&mut self, game: &mut G) -> Result<(), Halt> {
        if self.stack.len() > self.deepest {
            self.deepest = self.stack.len();
            if self.stack.owes_heap(game) {
                let key = B::Keys::key(game).map_or(0, |key| self.memory.heap_of_key(&key));
                self.stack.charge_heap(game, (0, key))?;
            }
            if is_cycle_check_due(self.deepest) && self.is_in_cycle(game) {
                return Err(Halt::Fault(SearchFault::Cycle));
            }
        }
        Ok(())
    }

    #[cold]
    fn is_in_cycle(&mut self, game: &mut G) -> bool {
        let left_of = |(position, _): &Parent<B::Open, _>| position.left;
        closes_cycle::<G, B::Keys, _, _>(&mut self.stack, game, left_of, |_, earlier, now| {
            earlier == now
        })
    }
}
