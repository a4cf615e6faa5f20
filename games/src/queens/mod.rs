//! N queens, one row at a time. It demonstrates a bit set as the move list. Its rules are so cheap
//! that it measures the overhead of the search itself.

mod text;

use gametree::{Aim, Bits, GameState, Keyed, Puzzle};

const LARGEST: u8 = 32;

/// A board with queens on its first rows. A move is the column of the next queen, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queens {
    /// The columns without a queen.
    free: u32,
    /// The cells of the next row that are attacked along each diagonal.
    rightward: u32,
    leftward: u32,
    size: u32,
}

impl Queens {
    /// An empty board, if `size` is from 1 to 32.
    #[must_use]
    pub fn new(size: u8) -> Option<Self> {
        (1..=LARGEST).contains(&size).then(|| Self::empty(size))
    }

    fn empty(size: u8) -> Self {
        Self { free: u32::MAX >> (LARGEST - size), rightward: 0, leftward: 0, size: size.into() }
    }
}

impl GameState for Queens {
    type Move = u8;
    type Moves = Bits;
    /// The diagonals before the move.
    type Undo = (u32, u32);

    #[inline]
    fn moves(&self) -> Bits {
        Bits::new((self.free & !(self.rightward | self.leftward)).into())
    }

    #[inline]
    fn apply(&mut self, column: u8) -> (u32, u32) {
        let (queen, before) = (1 << column, (self.rightward, self.leftward));
        self.free ^= queen;
        self.rightward = (self.rightward | queen) << 1;
        self.leftward = (self.leftward | queen) >> 1;
        before
    }

    #[inline]
    fn undo(&mut self, column: u8, before: (u32, u32)) {
        self.free ^= 1 << column;
        (self.rightward, self.leftward) = before;
    }
}

impl Puzzle for Queens {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    #[inline]
    fn move_score(&self, _: u8) {}

    #[inline]
    fn end_score(&self) -> Option<()> {
        (self.free == 0).then_some(())
    }
}

impl Keyed for Queens {
    type Key = (u32, u32, u32);

    #[inline]
    fn key(&self) -> Self::Key {
        (self.free, self.rightward & u32::MAX >> (32 - self.size), self.leftward)
    }
}
