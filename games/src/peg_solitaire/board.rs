//! The fixed part of a puzzle: the holes, the possible jumps, and the symmetries.

use std::fmt;

use gametree::Bits;

use super::Jump;

#[derive(PartialEq)]
pub(super) struct Board {
    pub(super) holes: u64,
    /// Where the last peg may end.
    pub(super) targets: u64,
    pub(super) rows: u8,
    pub(super) columns: u8,
    /// For each direction, the holes that have two more holes in that direction.
    pub(super) starts: [u64; 4],
    /// The cells that each jump flips, under each symmetry.
    pub(super) flips: [[u64; 8]; 256],
    /// The rotations and reflections that preserve the holes and targets. Each of the other ones is
    /// replaced by the identity, 0.
    symmetries: [u8; 8],
}

impl Board {
    pub(super) fn new(holes: u64, targets: u64) -> Self {
        let extent = |part: fn(u8) -> u8| Bits::new(holes).map(part).max().unwrap_or(0) + 1;
        let (rows, columns) = (extent(|cell| cell / 8), extent(|cell| cell % 8));
        let mut board = Self {
            holes,
            targets,
            rows,
            columns,
            starts: [0; 4],
            flips: [[0; 8]; 256],
            symmetries: [0; 8],
        };
        for symmetry in 0..8 {
            if [holes, targets].iter().all(|&cells| board.transform(cells, symmetry) == cells) {
                board.symmetries[usize::from(symmetry)] = symmetry;
            }
        }
        for jump in (0..=255).map(Jump) {
            let cells @ [from, _, to] = jump.cells();
            let straight = from / 8 == to / 8 || from % 8 == to % 8;
            if straight && cells.iter().all(|&cell| cell < 64 && holes >> cell & 1 == 1) {
                board.starts[usize::from(jump.0 / 64)] |= 1 << from;
                board.flips[usize::from(jump.0)] =
                    board.images(cells.iter().map(|cell| 1 << cell).sum());
            }
        }
        board
    }

    /// Bit 0 of `symmetry` reverses the rows, bit 1 reverses the columns, and bit 2 transposes.
    fn transform(&self, cells: u64, symmetry: u8) -> u64 {
        Bits::new(cells).fold(0, |image, cell| {
            let row = if symmetry & 1 == 0 { cell / 8 } else { self.rows - 1 - cell / 8 };
            let column = if symmetry & 2 == 0 { cell % 8 } else { self.columns - 1 - cell % 8 };
            image | 1 << if symmetry & 4 == 0 { row * 8 + column } else { column * 8 + row }
        })
    }

    pub(super) fn images(&self, cells: u64) -> [u64; 8] {
        self.symmetries.map(|symmetry| self.transform(cells, symmetry))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board {{ holes: {:#x}, targets: {:#x} }}", self.holes, self.targets)
    }
}
