//! A goal board, and the tables that all boards with that goal share.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::layout::Layout;
use super::pattern_database;

/// The length of the tables by tile or by cell. Any five bits are an index into them.
pub(super) const SLOTS: usize = 32;

/// The goal of a [`SlidingPuzzle`](super::SlidingPuzzle). It keeps the pattern databases once they
/// are built, so make one goal for a whole batch of boards. Its clones share the databases.
#[derive(Clone)]
pub struct GoalBoard(pub(super) Arc<Tables>);

pub(super) struct Tables {
    pub(super) layout: Layout,
    /// The set of cells beside each cell.
    pub(super) neighbours: [u32; SLOTS],
    /// The Manhattan distance of a tile from its goal cell, indexed by tile and cell.
    pub(super) distances: [[u8; SLOTS]; SLOTS],
    /// Entry `i` has pattern `i` of each of the two partitions.
    pub(super) patterns: Vec<[Pattern; 2]>,
    /// The digit of each tile in each of the two partitions.
    pub(super) digits: [[Digit; 2]; SLOTS],
}

pub(super) struct Pattern {
    pub(super) tiles: Vec<u8>,
    database: OnceLock<Arc<[u8]>>,
}

impl Pattern {
    /// Builds the database at the first call.
    #[inline]
    pub(super) fn database(&self, goal: &Layout) -> Arc<[u8]> {
        self.database.get_or_init(|| pattern_database::build(goal, &self.tiles).into()).clone()
    }
}

/// The cell of a tile is one digit of the index into the database of the tile's pattern.
#[derive(Clone, Copy, Default)]
pub(super) struct Digit {
    pub(super) pattern: usize,
    pub(super) place_value: usize,
}

impl GoalBoard {
    /// A goal from its tiles, row by row with 0 for the blank. It is `None` unless there are 2 to 5
    /// rows and columns, and the tiles count up from 0 in some order.
    #[must_use]
    pub fn new(columns: usize, tiles: &[u8]) -> Option<Self> {
        Layout::new(columns, tiles).map(Self::from_layout)
    }

    pub(super) fn from_layout(layout: Layout) -> Self {
        let area = layout.tiles.len();
        let (mut neighbours, mut distances) = ([0; SLOTS], [[0; SLOTS]; SLOTS]);
        for (home, &tile) in layout.tiles.iter().enumerate() {
            for (cell, entry) in distances[usize::from(tile)][..area].iter_mut().enumerate() {
                *entry = layout.cell_distance(home, cell) as u8;
                neighbours[home] |= u32::from(*entry == 1) << cell;
            }
        }
        let (mut patterns, mut digits) = (Vec::new(), [[Digit::default(); 2]; SLOTS]);
        let [by_rows, by_columns] = pattern_database::partitions(&layout);
        for (pattern, pair) in by_rows.into_iter().zip(by_columns).enumerate() {
            let pair = <[Vec<u8>; 2]>::from(pair);
            for (partition, tiles) in pair.iter().enumerate() {
                for (place, &tile) in (0..).zip(tiles) {
                    digits[usize::from(tile)][partition] =
                        Digit { pattern, place_value: area.pow(place) };
                }
            }
            patterns.push(pair.map(|tiles| Pattern { tiles, database: OnceLock::new() }));
        }
        Self(Arc::new(Tables { layout, neighbours, distances, patterns, digits }))
    }
}

impl PartialEq for GoalBoard {
    fn eq(&self, other: &Self) -> bool {
        self.0.layout == other.0.layout
    }
}

impl fmt::Debug for GoalBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.layout.tiles.chunks(self.0.layout.columns)).finish()
    }
}
