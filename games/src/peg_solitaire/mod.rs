//! Peg solitaire on any board up to 8x8. It demonstrates a canonical key, which merges symmetric
//! positions.
//!
//! A peg jumps over a neighbouring peg into an empty hole, and the neighbour is removed. A play
//! ends with one peg.

mod board;
mod text;

use std::sync::Arc;

use gametree::{Aim, GameState, Keyed, Puzzle};

use board::Board;

/// How a jump changes the number of a cell: up, left, right and down.
const STEPS: [i32; 4] = [-8, -1, 1, 8];

/// A jump: 64 times its direction, plus the cell that it starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Jump(u8);

impl Jump {
    /// The cells that the jump starts from, passes and lands on. A cell is eight times the row,
    /// plus the column.
    #[must_use]
    pub fn cells(self) -> [u8; 3] {
        let (from, step) = (i32::from(self.0 % 64), STEPS[usize::from(self.0 / 64)]);
        [0, 1, 2].map(|steps| (from + steps * step) as u8)
    }
}

/// The jumps of a position.
#[derive(Clone, Debug)]
pub struct Jumps {
    /// For each direction, the cells from which a peg can jump.
    starts: [u64; 4],
    /// One bit for each direction that still has a jump.
    directions: u8,
}

impl Iterator for Jumps {
    type Item = Jump;

    #[inline]
    fn next(&mut self) -> Option<Jump> {
        let direction = self.directions.trailing_zeros();
        let starts = self.starts.get_mut(direction as usize)?;
        let from = starts.trailing_zeros();
        *starts &= *starts - 1;
        self.directions ^= u8::from(*starts == 0) << direction;
        Some(Jump((direction * 64 + from) as u8))
    }
}

/// A board with its pegs.
#[derive(Clone, Debug, PartialEq)]
pub struct PegSolitaire {
    /// The image of the pegs under each symmetry of the board. The first symmetry is the identity.
    images: [u64; 8],
    board: Arc<Board>,
}

impl PegSolitaire {
    /// `holes` must have a cell in the first row and a cell in the first column.
    fn new(holes: u64, pegs: u64, targets: u64) -> Self {
        let board = Board::new(holes, targets);
        Self { images: board.images(pegs), board: Arc::new(board) }
    }

    #[inline]
    fn pegs(&self) -> u64 {
        self.images[0]
    }

    /// A jump flips three cells, so flipping them again undoes it.
    #[inline]
    fn flip(&mut self, jump: Jump) {
        for (image, flipped) in self.images.iter_mut().zip(self.board.flips[usize::from(jump.0)]) {
            *image ^= flipped;
        }
    }
}

impl GameState for PegSolitaire {
    type Move = Jump;
    type Moves = Jumps;
    type Undo = ();

    #[inline]
    fn moves(&self) -> Jumps {
        let pegs = self.pegs();
        let starts: [u64; 4] = std::array::from_fn(|direction| {
            let after = |steps: i32| pegs.rotate_right((steps * STEPS[direction]).cast_unsigned());
            self.board.starts[direction] & pegs & after(1) & !after(2)
        });
        let directions =
            (0..4).fold(0, |set, direction| set | u8::from(starts[direction] != 0) << direction);
        Jumps { starts, directions }
    }

    #[inline]
    fn apply(&mut self, jump: Jump) {
        self.flip(jump);
    }

    #[inline]
    fn undo(&mut self, jump: Jump, (): ()) {
        self.flip(jump);
    }
}

impl Puzzle for PegSolitaire {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    #[inline]
    fn move_score(&self, _: Jump) {}

    #[inline]
    fn end_score(&self) -> Option<()> {
        (self.pegs().is_power_of_two() && self.pegs() & self.board.targets != 0).then_some(())
    }
}

impl Keyed for PegSolitaire {
    type Key = u64;

    #[inline]
    fn key(&self) -> u64 {
        self.images.into_iter().fold(u64::MAX, u64::min)
    }
}
