//! Connect Four on the 7x6 board. It demonstrates two players, a value range and move ordering.
//!
//! A win is worth 22 minus the winner's stones, so a quicker win is better. A column takes seven
//! bits of a bitboard, from the bottom up. The seventh bit stays clear, so that a line of four
//! cannot wrap into the next column.

mod columns;
mod diagram;
mod text;

use std::ops::RangeInclusive;

use gametree::{GameState, Keyed, Player, TwoPlayer};

pub use columns::Columns;

const BOTTOM: u64 = 0x0408_1020_4081;
const BOARD: u64 = BOTTOM * 0b11_1111;
const CELLS: i32 = 42;
const CENTRE_FIRST: [u8; 7] = [3, 2, 4, 1, 5, 0, 6];

#[inline]
fn column_cells(column: u8) -> u64 {
    0b11_1111 << (7 * column)
}

/// The cells that would complete a line of four `stones`, including cells that are occupied.
#[inline]
fn winning_cells(stones: u64) -> u64 {
    let mut cells = stones << 1 & stones << 2 & stones << 3;
    for step in [6, 7, 8] {
        let (before, after) = (stones << step, stones >> step);
        cells |= before & stones << (2 * step) & (stones << (3 * step) | after);
        cells |= after & stones >> (2 * step) & (stones >> (3 * step) | before);
    }
    cells & BOARD
}

/// A position. A move is a column, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ConnectFour {
    /// The stones of the player to move.
    mine: u64,
    all: u64,
    /// The free cells in which the player to move would win. `their_threats` is the same for the
    /// opponent.
    my_threats: u64,
    their_threats: u64,
    stones: i32,
    /// Whether the last move won.
    lost: bool,
}

impl ConnectFour {
    /// The empty board.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The lowest free cell of each column.
    #[inline]
    fn playable(&self) -> u64 {
        (self.all + BOTTOM) & BOARD
    }

    /// The playable cells that do not let the opponent win at once.
    #[inline]
    fn non_losing(&self) -> u64 {
        let forced = self.playable() & self.their_threats;
        let choices = match forced {
            0 => self.playable(),
            _ if forced.is_power_of_two() => forced,
            _ => 0,
        };
        choices & !(self.their_threats >> 1)
    }

    /// The value of a win by the move that comes after `moves` more moves.
    #[inline]
    fn win_value_after(&self, moves: i32) -> i32 {
        (CELLS + 1 - self.stones - moves).max(0) / 2
    }
}

impl GameState for ConnectFour {
    type Move = u8;
    type Moves = Columns;
    type Undo = Self;

    /// The moves that can be best: a winning move, or else the moves that do not lose at once. The
    /// move that creates most threats is first.
    #[inline]
    fn moves(&self) -> Columns {
        let (wins, non_losing) = (self.playable() & self.my_threats, self.non_losing());
        if self.result().is_some() {
            return Columns::NONE;
        } else if wins != 0 || non_losing & non_losing.wrapping_sub(1) == 0 {
            let only = [wins, non_losing, self.playable()]
                .into_iter()
                .find(|&cells| cells != 0)
                .unwrap_or(0);
            return Columns::only(only.trailing_zeros() as u8 / 7);
        }
        let mut order = Columns::NONE;
        for column in CENTRE_FIRST {
            let cell = non_losing & column_cells(column);
            if cell != 0 {
                let threats = (winning_cells(self.mine | cell) & !self.all).count_ones();
                order.insert(threats, column);
            }
        }
        order
    }

    #[inline]
    fn apply(&mut self, column: u8) -> Self {
        let (before, cell) = (*self, self.playable() & column_cells(column));
        let all = self.all | cell;
        *self = Self {
            mine: self.mine ^ self.all,
            all,
            my_threats: self.their_threats & !cell,
            their_threats: winning_cells(self.mine | cell) & !all,
            stones: self.stones + 1,
            lost: self.my_threats & cell != 0,
        };
        before
    }

    #[inline]
    fn undo(&mut self, _: u8, before: Self) {
        *self = before;
    }
}

impl TwoPlayer for ConnectFour {
    #[inline]
    fn turn(&self) -> Player {
        if self.stones & 1 == 0 { Player::First } else { Player::Second }
    }

    #[inline]
    fn result(&self) -> Option<i32> {
        if self.lost {
            Some(-self.win_value_after(-1) * self.turn().sign())
        } else {
            (self.stones == CELLS).then_some(0)
        }
    }

    #[inline]
    fn value_range(&self) -> RangeInclusive<i32> {
        let (low, high) = if let Some(result) = self.result() {
            return result..=result;
        } else if self.playable() & self.my_threats != 0 {
            (self.win_value_after(0), self.win_value_after(0))
        } else if self.non_losing() == 0 {
            (-self.win_value_after(1), -self.win_value_after(1))
        } else {
            (-self.win_value_after(3), self.win_value_after(2))
        };
        if self.turn() == Player::First { low..=high } else { -high..=-low }
    }

    /// The difference in the number of threats.
    #[inline]
    fn evaluate(&self) -> i32 {
        let lead = self.my_threats.count_ones() as i32 - self.their_threats.count_ones() as i32;
        lead.clamp(-3, 3) * self.turn().sign()
    }
}

impl Keyed for ConnectFour {
    type Key = u64;

    /// In each column, the sum determines the height and the owner of each stone. Mirror images
    /// have different keys: they rarely both occur in a search from the middle game, and merging
    /// them costs more than it saves.
    #[inline]
    fn key(&self) -> u64 {
        self.mine + self.all
    }
}
