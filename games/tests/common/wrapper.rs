//! A newtype that forwards the documented methods of a puzzle, and hides its `Clone`.

use gametree::{Aim, GameState, Keyed, Puzzle};

#[derive(Debug, PartialEq)]
pub struct Newtype<G>(pub G);

impl<G: GameState> GameState for Newtype<G> {
    type Move = G::Move;
    type Moves = G::Moves;
    type Undo = G::Undo;

    fn moves(&self) -> G::Moves {
        self.0.moves()
    }

    fn apply(&mut self, mv: G::Move) -> G::Undo {
        self.0.apply(mv)
    }

    fn undo(&mut self, mv: G::Move, undo: G::Undo) {
        self.0.undo(mv, undo);
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }

    fn heap_bytes_per_move(&self, key_bytes: usize) -> Option<usize> {
        self.0.heap_bytes_per_move(key_bytes)
    }

    fn prior(&self, mv: G::Move) -> f32 {
        self.0.prior(mv)
    }
}

impl<G: Keyed> Keyed for Newtype<G> {
    type Key = G::Key;

    fn key(&self) -> G::Key {
        self.0.key()
    }

    fn dense_key(&self) -> Option<(usize, usize)> {
        self.0.dense_key()
    }

    fn restore_from_key(&mut self, key: &G::Key) -> bool {
        self.0.restore_from_key(key)
    }
}

impl<G: Puzzle> Puzzle for Newtype<G> {
    type Score = G::Score;
    const AIM: Aim = G::AIM;
    const REFUSES_NEGATIVE_COSTS: bool = G::REFUSES_NEGATIVE_COSTS;

    fn move_score(&self, mv: G::Move) -> G::Score {
        self.0.move_score(mv)
    }

    fn end_score(&self) -> Option<G::Score> {
        self.0.end_score()
    }

    fn bound(&self) -> Option<G::Score> {
        self.0.bound()
    }

    fn bound_from(&self, mv: G::Move) -> Option<G::Score> {
        self.0.bound_from(mv)
    }

    fn estimate(&self) -> G::Score {
        self.0.estimate()
    }
}
