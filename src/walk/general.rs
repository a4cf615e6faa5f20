//! Depth-first search of a general game.
//!
//! The outcomes of chance come through a callback, so they must wait in a list. This loop therefore
//! keeps all moves in one list and its open positions on the undo stack, and does not recurse.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::cycle::{closes_cycle, is_cycle_check_due};
use super::stack::UndoStack;
use super::turns::{self, Mover};
use crate::game::GeneralGame;
use crate::run::{ChargedVec, Halt, Limiter, Memory, SearchFault};
use crate::table::KeySource;

/// The depth left in a search that goes to the end of the game. Depth counts only players' moves.
pub(crate) const NO_HORIZON: u32 = u32::MAX;

/// A move or an outcome, as the backup of a value needs it.
#[derive(Clone, Copy)]
pub(crate) struct Transition<P> {
    pub(crate) mover: Mover,
    /// The probability of an outcome. It has no meaning for a player's move.
    pub(crate) probability: f64,
    pub(crate) reward: P,
}

/// A value from a table, and whether it depends on a guess.
pub(crate) type TableHit<V> = (V, bool);

/// A backup rule: how the value of a position follows from the values of its children.
pub(crate) trait Backup<G: GeneralGame> {
    /// The keys by which the walk detects a cycle.
    type Keys: KeySource<G>;
    type Value: Copy;
    /// What is known of a position's value while its moves are being tried.
    type Partial;

    /// The value of a position that is over, or is at the horizon.
    fn leaf(payoff: G::Payoff) -> Self::Value;

    /// Starts on a position, or breaks with its value if that is already known. It never breaks at
    /// the root, where the value of each move is needed.
    fn open(
        &mut self,
        game: &G,
        mover: Mover,
        depth_left: u32,
        is_root: bool,
        limiter: &mut Limiter,
    ) -> Result<ControlFlow<TableHit<Self::Value>, Self::Partial>, Halt>;

    /// Takes in the value of one child.
    fn add(
        &mut self,
        partial: &mut Self::Partial,
        edge: Transition<G::Payoff>,
        child: Self::Value,
    ) -> Result<(), Halt>;

    /// The value of a position whose moves have all been tried.
    fn close(
        &mut self,
        game: &G,
        partial: Self::Partial,
        depth_left: u32,
        is_guess: bool,
        limiter: &mut Limiter,
    ) -> Result<Self::Value, Halt>;
}

/// A position of the current line.
struct OpenPosition<P> {
    partial: P,
    mover: Mover,
    depth_left: u32,
    /// Where its moves lie in [`GeneralWalk::moves`].
    moves: Range<u32>,
    /// The index of its next move in the same list.
    next: u32,
    total_weight: f64,
}

/// A position on the undo stack, and the edge by which the line left it.
type Ancestor<G, B> =
    (OpenPosition<<B as Backup<G>>::Partial>, Transition<<G as GeneralGame>::Payoff>);
type Entered<G, B> = ControlFlow<<B as Backup<G>>::Value, OpenPosition<<B as Backup<G>>::Partial>>;

pub(crate) struct GeneralWalk<'w, G: GeneralGame, B: Backup<G>> {
    pub(crate) backup: B,
    /// Each move of the root, with its reward and the value of its child.
    pub(crate) root_moves: ChargedVec<(G::Move, G::Payoff, B::Value)>,
    /// Whether some line was cut off at the horizon, so that the value is not proven.
    pub(crate) has_guessed: bool,
    /// How many positions of the current line, from the root on, depend on a guess.
    guessed_levels: usize,
    pub(crate) deepest: usize,
    pub(crate) limiter: &'w mut Limiter,
    stack: UndoStack<G, Ancestor<G, B>>,
    /// The moves of all positions of the current line, with their weights.
    moves: ChargedVec<(G::Move, f64)>,
}

impl<'w, G: GeneralGame, B: Backup<G>> GeneralWalk<'w, G, B> {
    pub(crate) fn new(backup: B, limiter: &'w mut Limiter, memory: &Memory) -> Self {
        let (root_moves, moves) = (ChargedVec::new(memory), ChargedVec::new(memory));
        let stack = UndoStack::new(memory);
        Self {
            backup,
            root_moves,
            has_guessed: false,
            guessed_levels: 0,
            deepest: 0,
            limiter,
            stack,
            moves,
        }
    }

    /// The value of `game`, searched to `depth`. It restores the game however it ends.
    pub(crate) fn walk(&mut self, game: &mut G, depth: u32) -> Result<B::Value, Halt> {
        let outcome = match self.search(game, depth) {
            // A cycle can fill the memory before the next check for one is due.
            Err(Halt::MemoryLimit) if self.is_in_cycle(game) => Err(SearchFault::Cycle.into()),
            outcome => outcome,
        };
        self.stack.unwind(game, 0);
        outcome
    }

    fn search(&mut self, game: &mut G, depth: u32) -> Result<B::Value, Halt> {
        let mut here = match self.enter(game, depth, true)? {
            Break(value) => return Ok(value),
            Continue(root) => root,
        };
        loop {
            let (mv, edge, value) = if here.next < here.moves.end {
                // Go down by the next move.
                let (mv, weight) = self.moves[here.next as usize];
                here.next += 1;
                let (probability, reward) = (weight / here.total_weight, turns::reward(game, mv)?);
                let edge = Transition { mover: here.mover, probability, reward };
                let uses_depth = here.mover != Mover::Chance && here.depth_left != NO_HORIZON;
                self.limiter.tick()?;
                let undo = game.apply(mv);
                let value = match self.enter(game, here.depth_left - u32::from(uses_depth), false) {
                    Ok(Continue(child)) => {
                        let ancestor = (std::mem::replace(&mut here, child), edge);
                        self.stack.keep(game, (mv, undo), ancestor)?;
                        self.watch_depth(game)?;
                        continue;
                    }
                    Ok(Break(value)) => Ok(value),
                    Err(halt) => Err(halt),
                };
                game.undo(mv, undo);
                (mv, edge, value?)
            } else {
                // All moves are tried, so go back up to the parent.
                self.moves.truncate(here.moves.start as usize);
                let is_guess = self.guessed_levels > self.stack.len();
                if is_guess {
                    self.guessed_levels -= 1;
                }
                let value = self.backup.close(
                    game,
                    here.partial,
                    here.depth_left,
                    is_guess,
                    self.limiter,
                )?;
                let Some((mv, (parent, edge))) = self.stack.take_back(game) else {
                    return Ok(value);
                };
                here = parent;
                (mv, edge, value)
            };
            self.backup.add(&mut here.partial, edge, value)?;
            if self.stack.len() == 0 {
                self.root_moves.push((mv, edge.reward, value))?;
            }
        }
    }

    /// Opens the current position and lists its moves, or breaks with its value.
    #[inline(always)]
    fn enter(&mut self, game: &G, depth_left: u32, is_root: bool) -> Result<Entered<G, B>, Halt> {
        let mover = match turns::mover(game)? {
            Break(payoff) => return Ok(Break(B::leaf(payoff))),
            Continue(Mover::Player(_)) if depth_left == 0 => {
                self.note_guess();
                return Ok(Break(B::leaf(turns::guess(game)?)));
            }
            Continue(mover) => mover,
        };
        let partial = match self.backup.open(game, mover, depth_left, is_root, self.limiter)? {
            Break((value, is_guess)) => {
                if is_guess {
                    self.note_guess();
                }
                return Ok(Break(value));
            }
            Continue(partial) => partial,
        };
        let next = self.moves.len() as u32;
        let total_weight =
            turns::list_edges(game, mover, &mut self.moves, self.limiter, |_| Ok(1.0))?;
        let moves = next..self.moves.len() as u32;
        Ok(Continue(OpenPosition { partial, mover, depth_left, moves, next, total_weight }))
    }

    /// Records that the position being entered has a guess for its value.
    #[inline(always)]
    fn note_guess(&mut self) {
        // Its parent is not on the stack yet.
        (self.has_guessed, self.guessed_levels) = (true, self.stack.len() + 1);
    }

    /// When the line is deeper than ever before, pays for its heap and may look for a cycle.
    #[inline(always)]
    fn watch_depth(&mut self, game: &mut G) -> Result<(), Halt> {
        if self.stack.len() > self.deepest {
            self.deepest = self.stack.len();
            if self.stack.owes_heap(game) {
                let key = B::Keys::key(game).map_or(0, |key| self.moves.memory().heap_of_key(&key));
                self.stack.charge_heap(game, (0, key))?;
            }
            if is_cycle_check_due(self.deepest) && self.is_in_cycle(game) {
                return Err(SearchFault::Cycle.into());
            }
        }
        Ok(())
    }

    #[cold]
    fn is_in_cycle(&mut self, game: &mut G) -> bool {
        // With a horizon, the line ends unless a position recurs with the same depth left.
        let depth_of = |(position, _): &Ancestor<G, B>| position.depth_left;
        closes_cycle::<G, B::Keys, _, _>(&mut self.stack, game, depth_of, |_, old, new| old == new)
    }
}
