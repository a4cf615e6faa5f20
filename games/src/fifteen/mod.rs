//! The 8- and 15-puzzle. It demonstrates moves that cycle, and an admissible heuristic (the
//! Manhattan distance) that is updated incrementally.
//!
//! [`Fifteen`] is the short version to read first. [`SlidingPuzzle`] takes any rectangle and any
//! goal, and demonstrates additive pattern databases, which `pattern_database.rs` builds.

mod goal;
mod layout;
mod pattern_database;
mod reader;
mod sliding_puzzle;
mod text;

use std::fmt;

use gametree::{Aim, Bits, GameState, Keyed, Puzzle};

pub use goal::GoalBoard;
use layout::Layout;
pub use sliding_puzzle::SlidingPuzzle;

/// The lookup tables for one size of board and one goal.
#[derive(PartialEq)]
struct Geometry {
    side: usize,
    /// Whether the goal has the blank before the tiles, and not after them.
    blank_first: bool,
    neighbours: [u32; 16],
    /// The Manhattan distance of a tile from its goal cell, indexed by tile and cell. It is 0 for
    /// the blank.
    distances: [[u8; 16]; 16],
}

impl Geometry {
    const fn new(side: usize, blank_first: bool) -> Self {
        let mut geometry =
            Self { side, blank_first, neighbours: [0; 16], distances: [[0; 16]; 16] };
        let (cells, mut pair) = (side * side, 0);
        while pair < cells * cells {
            let (home, cell) = (pair / cells, pair % cells);
            let distance =
                (home / side).abs_diff(cell / side) + (home % side).abs_diff(cell % side);
            if distance == 1 {
                geometry.neighbours[home] |= 1 << cell;
            }
            let tile = if blank_first { home } else { (home + 1) % cells };
            if tile > 0 {
                geometry.distances[tile][cell] = distance as u8;
            }
            pair += 1;
        }
        geometry
    }
}

static GEOMETRIES: [Geometry; 4] = [
    Geometry::new(3, false),
    Geometry::new(4, false),
    Geometry::new(3, true),
    Geometry::new(4, true),
];

/// A board. A move is the cell, counted row by row from 0, whose tile slides into the blank.
///
/// After a move, `moves` leaves out the reverse move (parent pruning). To search after moves of
/// your own, first call [`start_afresh`](gametree::cli::Playable::start_afresh).
#[derive(Clone, Copy, PartialEq)]
pub struct Fifteen {
    /// Four bits per cell.
    tiles: u64,
    blank: u32,
    /// The Manhattan distance of all tiles.
    distance: u32,
    /// The moves that a search tries. There are none on an unsolvable board, and the reverse of the
    /// last move is left out.
    unpruned_moves: u32,
    /// All ones on a solvable board, and 0 on an unsolvable one.
    solvable_mask: u32,
    geometry: &'static Geometry,
}

impl Fifteen {
    /// A board from its tiles, row by row with 0 for the blank, if they are 0 to 8 or 0 to 15.
    /// The goal has them in order, with the blank last.
    #[must_use]
    pub fn new(tiles: &[u8]) -> Option<Self> {
        Self::with_goal(false, tiles)
    }

    /// Like [`new`](Self::new), for the goal that has the blank first, as in Korf's instances.
    #[must_use]
    pub fn with_blank_first(tiles: &[u8]) -> Option<Self> {
        Self::with_goal(true, tiles)
    }

    fn with_goal(blank_first: bool, tiles: &[u8]) -> Option<Self> {
        let geometry = GEOMETRIES.iter().find(|geometry| {
            (geometry.side.pow(2), geometry.blank_first) == (tiles.len(), blank_first)
        })?;
        let board = Layout::new(geometry.side, tiles)?;
        let (goal, blank) = (board.in_order(blank_first), board.cell_of(0));
        let solvable_mask = if board.can_reach(&goal) { u32::MAX } else { 0 };
        Some(Self {
            tiles: tiles.iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile)),
            blank: blank as u32,
            distance: board.distance_to(&goal) as u32,
            unpruned_moves: geometry.neighbours[blank] & solvable_mask,
            solvable_mask,
            geometry,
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
    /// The tiles, blank, distance and unpruned moves before the move.
    type Undo = (u64, u32, u32, u32);

    #[inline]
    fn moves(&self) -> Bits {
        Bits::new(self.unpruned_moves.into())
    }

    #[inline]
    fn apply(&mut self, cell: u8) -> Self::Undo {
        let (before, tile) =
            ((self.tiles, self.blank, self.distance, self.unpruned_moves), self.tile(cell));
        let (from, to) = (usize::from(cell) % 16, self.blank as usize % 16);
        let distances = &self.geometry.distances[tile as usize];
        self.tiles ^= tile << (from * 4) | tile << (to * 4);
        self.distance = self.distance + u32::from(distances[to]) - u32::from(distances[from]);
        self.unpruned_moves = self.geometry.neighbours[from] & self.solvable_mask & !(1 << to);
        self.blank = cell.into();
        before
    }

    #[inline]
    fn undo(&mut self, _: u8, before: Self::Undo) {
        (self.tiles, self.blank, self.distance, self.unpruned_moves) = before;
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

    /// The pruned reverse move affects the rest of the search, so the key includes it. The first
    /// fifteen cells determine the last cell, which leaves four bits for that move.
    #[inline]
    fn key(&self) -> u64 {
        let reverse_move =
            self.geometry.neighbours[self.blank as usize % 16] & !self.unpruned_moves;
        self.tiles << 4
            | u64::from(if reverse_move == 0 { self.blank } else { reverse_move.trailing_zeros() })
    }
}

impl fmt::Debug for Fifteen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..self.geometry.side.pow(2)).map(|cell| self.tile(cell as u8)))
            .finish()
    }
}
