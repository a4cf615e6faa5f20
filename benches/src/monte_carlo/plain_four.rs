//! Connect Four as a user would first write it.

use std::ops::RangeInclusive;

use gametree::{GameState, MoveList, Player, TwoPlayer};

/// A bitboard that detects a win, with no threat analysis or move ordering.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlainFour {
    /// The stones of the player who moved last. Each column takes seven bits.
    last: u64,
    all: u64,
    stones: u32,
}

impl PlainFour {
    /// Whether the player who moved last has four in a row.
    #[inline]
    #[must_use]
    pub fn is_won(&self) -> bool {
        [1, 6, 7, 8].into_iter().any(|step| {
            let pairs = self.last & self.last >> step;
            pairs & pairs >> (2 * step) != 0
        })
    }

    /// Whether the board is full.
    #[inline]
    #[must_use]
    pub fn is_full(&self) -> bool {
        self.stones == 42
    }

    /// The columns that have room.
    #[inline]
    pub fn columns(&self) -> impl Iterator<Item = u8> + use<> {
        let all = self.all;
        (0..7).filter(move |column| all & 32 << (7 * column) == 0)
    }
}

impl GameState for PlainFour {
    type Move = u8;
    type Moves = MoveList<u8, 7>;
    type Undo = Self;

    #[inline]
    fn moves(&self) -> Self::Moves {
        self.columns().collect()
    }

    #[inline]
    fn apply(&mut self, column: u8) -> Self {
        let all = self.all | (self.all + (1 << (7 * column)));
        std::mem::replace(self, Self { last: all ^ self.last, all, stones: self.stones + 1 })
    }

    #[inline]
    fn undo(&mut self, _: u8, before: Self) {
        *self = before;
    }
}

impl TwoPlayer for PlainFour {
    #[inline]
    fn turn(&self) -> Player {
        if self.stones.is_multiple_of(2) { Player::First } else { Player::Second }
    }

    #[inline]
    fn result(&self) -> Option<i32> {
        if self.is_won() { Some(-self.turn().sign()) } else { self.is_full().then_some(0) }
    }

    #[inline]
    fn value_range(&self) -> RangeInclusive<i32> {
        -1..=1
    }
}
