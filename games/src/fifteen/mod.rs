//! The 8- and 15-puzzle. It shows moves that cycle, and a bound that is kept up to date.

mod text;

use std::fmt;

use gametree::{Aim, Bits, GameState, Keyed, Puzzle};

/// The tables for one size of board.
#[derive(PartialEq)]
struct Frame {
    side: usize,
    /// Whether the goal has the blank before the tiles, and not after them.
    blank_first: bool,
    neighbours: [u32; 16],
    /// By tile and cell: how far the tile is from home, and 0 for the blank.
    distances: [[u8; 16]; 16],
}

impl Frame {
    const fn new(side: usize, blank_first: bool) -> Self {
        let mut frame = Self { side, blank_first, neighbours: [0; 16], distances: [[0; 16]; 16] };
        let (cells, mut pair) = (side * side, 0);
        while pair < cells * cells {
            let (home, cell) = (pair / cells, pair % cells);
            let distance =
                (home / side).abs_diff(cell / side) + (home % side).abs_diff(cell % side);
            if distance == 1 {
                frame.neighbours[home] |= 1 << cell;
            }
            let tile = if blank_first { home } else { (home + 1) % cells };
            if tile > 0 {
                frame.distances[tile][cell] = distance as u8;
            }
            pair += 1;
        }
        frame
    }
}

static FRAMES: [Frame; 4] =
    [Frame::new(3, false), Frame::new(4, false), Frame::new(3, true), Frame::new(4, true)];

/// A board. A move is the cell, counted row by row from 0, whose tile slides into the blank.
///
/// A move bars the one that takes it back. To search on after moves of your own, first call
/// [`start_afresh`](gametree::cli::Playable::start_afresh).
#[derive(Clone, Copy, PartialEq)]
pub struct Fifteen {
    /// Four bits a cell.
    tiles: u64,
    blank: u32,
    /// The Manhattan distance of all tiles.
    distance: u32,
    /// The cells worth moving into: none on an unsolvable board, and never the one just left.
    useful: u32,
    /// All bits, or none on an unsolvable board.
    solvable: u32,
    frame: &'static Frame,
}

impl Fifteen {
    /// A board from its tiles, row by row with 0 for the blank, if they are 0 to 8 or 0 to 15.
    /// The goal has them in order, with the blank last.
    #[must_use]
    pub fn new(tiles: &[u8]) -> Option<Self> {
        Self::towards(false, tiles)
    }

    /// Like [`new`](Self::new), for the goal that has the blank first, as in Korf's instances.
    #[must_use]
    pub fn with_blank_first(tiles: &[u8]) -> Option<Self> {
        Self::towards(true, tiles)
    }

    fn towards(blank_first: bool, tiles: &[u8]) -> Option<Self> {
        let frame = FRAMES
            .iter()
            .find(|frame| (frame.side.pow(2), frame.blank_first) == (tiles.len(), blank_first))?;
        let blank = tiles.iter().position(|&tile| tile == 0)?;
        if !(0..tiles.len() as u8).all(|tile| tiles.contains(&tile)) {
            return None;
        }
        // A move swaps two cells and takes the blank one step, so the sum of the parities stays.
        let rank = |tile: u8| tile.wrapping_sub((!blank_first).into());
        let inversions = (0..tiles.len()).flat_map(|cell| {
            tiles[..cell].iter().filter(move |&&earlier| rank(earlier) > rank(tiles[cell]))
        });
        let solvable =
            if (inversions.count() + blank / frame.side + blank % frame.side).is_multiple_of(2) {
                u32::MAX
            } else {
                0
            };
        Some(Self {
            tiles: tiles.iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile)),
            blank: blank as u32,
            distance: tiles
                .iter()
                .enumerate()
                .map(|(cell, &tile)| u32::from(frame.distances[usize::from(tile)][cell]))
                .sum(),
            useful: frame.neighbours[blank] & solvable,
            solvable,
            frame,
        })
    }

    #[inline]
    fn tile(&self, cell: u8) -> u64 {
        self.tiles >> (cell * 4) & 15
    }
}

impl GameState for Fifteen {
    type Move = u8;
    type Moves = Bits;
    /// The tiles, blank, distance and useful moves before the move.
    type Undo = (u64, u32, u32, u32);

    #[inline]
    fn moves(&self) -> Bits {
        Bits::new(self.useful.into())
    }

    #[inline]
    fn apply(&mut self, cell: u8) -> Self::Undo {
        let (before, tile) =
            ((self.tiles, self.blank, self.distance, self.useful), self.tile(cell));
        let (from, to) = (usize::from(cell) % 16, self.blank as usize % 16);
        let distances = &self.frame.distances[tile as usize];
        self.tiles ^= tile << (from * 4) | tile << (to * 4);
        self.distance = self.distance + u32::from(distances[to]) - u32::from(distances[from]);
        self.useful = self.frame.neighbours[from] & self.solvable & !(1 << to);
        self.blank = cell.into();
        before
    }

    #[inline]
    fn undo(&mut self, _: u8, before: Self::Undo) {
        (self.tiles, self.blank, self.distance, self.useful) = before;
    }
}

impl Puzzle for Fifteen {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    #[inline]
    fn move_score(&self, _: u8) -> u32 {
        1
    }

    #[inline]
    fn end_score(&self) -> Option<u32> {
        (self.distance == 0).then_some(0)
    }

    #[inline]
    fn bound(&self) -> Option<u32> {
        Some(self.distance)
    }
}

impl Keyed for Fifteen {
    type Key = u64;

    /// The move that is barred changes the future, so it is in the key. The first fifteen cells
    /// imply the last, which leaves four bits for it.
    #[inline]
    fn key(&self) -> u64 {
        let barred = self.frame.neighbours[self.blank as usize % 16] & !self.useful;
        self.tiles << 4 | u64::from(if barred == 0 { self.blank } else { barred.trailing_zeros() })
    }
}

impl fmt::Debug for Fifteen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..self.frame.side.pow(2)).map(|cell| self.tile(cell as u8)))
            .finish()
    }
}
