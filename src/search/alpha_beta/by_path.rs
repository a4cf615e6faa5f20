//! Lets workers share a two-player game that has no key, by naming the positions near the root
//! after the moves that lead to them.

use std::iter::Enumerate;
use std::ops::RangeInclusive;

use crate::game::{GameState, Player, TwoPlayer};
use crate::table::KeySource;

/// A name is a 1 followed by this many bits for the index of each move, and has 64 bits in all.
const MOVE_BITS: u32 = 9;

#[derive(Clone)]
pub(super) struct Named<G> {
    game: G,
    /// 0 for a position too deep, or too late among its siblings, to have a name.
    name: u64,
}

impl<G> Named<G> {
    pub(super) fn new(game: G) -> Self {
        Self { game, name: 1 }
    }
}

pub(super) struct ByPath;

impl<G> KeySource<Named<G>> for ByPath {
    const TRANSPOSES: bool = false;
    type Key = u64;

    #[inline(always)]
    fn key(named: &Named<G>) -> Option<u64> {
        (named.name != 0).then_some(named.name)
    }
}

impl<G: GameState> GameState for Named<G> {
    type Move = (usize, G::Move);
    type Moves = Enumerate<<G::Moves as IntoIterator>::IntoIter>;
    type Undo = (u64, G::Undo);

    #[inline]
    fn moves(&self) -> Self::Moves {
        self.game.moves().into_iter().enumerate()
    }

    #[inline]
    fn apply(&mut self, (index, mv): Self::Move) -> Self::Undo {
        let before = self.name;
        let fits = before != 0 && before.leading_zeros() >= MOVE_BITS && index >> MOVE_BITS == 0;
        self.name = if fits { before << MOVE_BITS | index as u64 } else { 0 };
        (before, self.game.apply(mv))
    }

    #[inline]
    fn undo(&mut self, (_, mv): Self::Move, (name, undo): Self::Undo) {
        self.name = name;
        self.game.undo(mv, undo);
    }

    fn heap_bytes(&self) -> usize {
        self.game.heap_bytes()
    }

    fn prior(&self, (_, mv): Self::Move) -> f32 {
        self.game.prior(mv)
    }
}

impl<G: TwoPlayer> TwoPlayer for Named<G> {
    fn turn(&self) -> Player {
        self.game.turn()
    }

    fn points(&self, (_, mv): Self::Move) -> i32 {
        self.game.points(mv)
    }

    fn result(&self) -> Option<i32> {
        self.game.result()
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        self.game.value_range()
    }

    fn evaluate(&self) -> i32 {
        self.game.evaluate()
    }

    /// Their indices name other moves, but the positions after them never enter the table.
    fn noisy_moves(&self) -> Option<Self::Moves> {
        self.game.noisy_moves().map(|moves| moves.into_iter().enumerate())
    }

    fn move_slot(&self, (_, mv): Self::Move) -> Option<u16> {
        self.game.move_slot(mv)
    }
}
