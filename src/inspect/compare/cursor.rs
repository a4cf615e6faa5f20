//! Lets a search that needs `Clone` run on a game that lacks it.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use crate::game::{Aim, GameState, Keyed, Puzzle};

/// Calls `search` with a cursor at the position of `game`, and then restores that position.
pub(super) fn with_cursor<G: Keyed, T>(
    game: &mut G,
    search: impl FnOnce(&mut Cursor<G>) -> T,
) -> T {
    let origin = Rc::new(game.key());
    let shared = SharedGame { game, origin: Rc::clone(&origin), applied: Vec::new() };
    let start = Cursor { shared: Rc::new(RefCell::new(shared)), origin, line: Vec::new() };
    let outcome = search(&mut start.clone());
    drop(start.game());
    outcome
}

/// The one real game, and the position in which the last cursor has left it.
struct SharedGame<'g, G: Keyed> {
    game: &'g mut G,
    origin: Rc<G::Key>,
    applied: Vec<(G::Move, G::Undo)>,
}

/// A position, held as the way to reach it. All clones share one game, and take it to their own
/// position before they ask it anything.
pub(super) struct Cursor<'g, G: Keyed> {
    shared: Rc<RefCell<SharedGame<'g, G>>>,
    /// The key of the position at which `line` starts. Only `restore_from_key` changes it.
    origin: Rc<G::Key>,
    line: Vec<G::Move>,
}

impl<G: Keyed> Cursor<'_, G> {
    fn game(&self) -> RefMut<'_, G> {
        let mut shared = self.shared.borrow_mut();
        let SharedGame { game, origin, applied } = &mut *shared;
        let is_same_origin = Rc::ptr_eq(origin, &self.origin);
        let pairs = applied.iter().zip(&self.line);
        let common = pairs.take_while(|((done, _), mv)| is_same_origin && done == *mv).count();
        for (mv, undo) in applied.drain(common..).rev() {
            game.undo(mv, undo);
        }
        if !is_same_origin {
            game.restore_from_key(&self.origin);
            *origin = Rc::clone(&self.origin);
        }
        applied.extend(self.line[common..].iter().map(|&mv| (mv, game.apply(mv))));
        RefMut::map(shared, |shared| &mut *shared.game)
    }
}

impl<G: Keyed> Clone for Cursor<'_, G> {
    fn clone(&self) -> Self {
        let (shared, origin) = (Rc::clone(&self.shared), Rc::clone(&self.origin));
        Self { shared, origin, line: self.line.clone() }
    }
}

impl<G: Keyed> GameState for Cursor<'_, G> {
    type Move = G::Move;
    type Moves = G::Moves;
    type Undo = ();

    fn moves(&self) -> G::Moves {
        self.game().moves()
    }

    fn apply(&mut self, mv: G::Move) {
        self.line.push(mv);
    }

    fn undo(&mut self, _: G::Move, (): ()) {
        self.line.pop();
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self.line[..])
    }
}

impl<G: Keyed> Keyed for Cursor<'_, G> {
    type Key = G::Key;

    fn key(&self) -> G::Key {
        self.game().key()
    }

    fn restore_from_key(&mut self, key: &G::Key) -> bool {
        let line = std::mem::take(&mut self.line);
        if !self.game().restore_from_key(key) {
            self.line = line;
            return false;
        }
        let mut shared = self.shared.borrow_mut();
        shared.origin = Rc::new(shared.game.key());
        self.origin = Rc::clone(&shared.origin);
        true
    }
}

impl<G: Puzzle + Keyed> Puzzle for Cursor<'_, G> {
    type Score = G::Score;
    const AIM: Aim = G::AIM;
    const REFUSES_NEGATIVE_COSTS: bool = G::REFUSES_NEGATIVE_COSTS;

    fn move_score(&self, mv: G::Move) -> G::Score {
        self.game().move_score(mv)
    }

    fn end_score(&self) -> Option<G::Score> {
        self.game().end_score()
    }

    fn bound(&self) -> Option<G::Score> {
        self.game().bound()
    }

    fn bound_from(&self, mv: G::Move) -> Option<G::Score> {
        self.game().bound_from(mv)
    }
}
