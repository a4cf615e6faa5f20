//! A goal board, and the tables that all boards with that goal share.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::layout::Layout;
use super::pattern_database::{self, partition};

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
    /// Entry `i` has pattern `i` of the goal, and of its mirror image. The larger of the two sums
    /// of databases is the bound.
    pub(super) patterns: Vec<[Pattern; 2]>,
    /// The entry of `patterns` that has each tile, for the goal and for its mirror image.
    pub(super) pattern_of: [[u8; 2]; SLOTS],
    /// What a tile adds to the indices into its two databases, indexed by tile and cell.
    pub(super) index_terms: [[[u32; 2]; SLOTS]; SLOTS],
}

pub(super) struct Pattern {
    pub(super) tiles: Vec<u8>,
    goal: Layout,
    database: Arc<OnceLock<Arc<[u8]>>>,
}

impl Pattern {
    /// Builds the database at the first call.
    #[inline]
    pub(super) fn database(&self) -> Arc<[u8]> {
        self.database
            .get_or_init(|| pattern_database::build(&self.goal, &self.tiles).into())
            .clone()
    }
}

/// The patterns of `goal`, each with one of the mirror image.
fn pattern_pairs(goal: &Layout) -> Vec<[Pattern; 2]> {
    let mirror = goal.transposed();
    // If the shape and the blank's cell are the same, the two patterns differ only in the names of
    // their tiles, so one database serves both.
    let is_symmetric = (mirror.columns, mirror.cell_of(0)) == (goal.columns, goal.cell_of(0));
    let pair = |(tiles, mirror_tiles)| {
        let first = Pattern { tiles, goal: goal.clone(), database: Arc::default() };
        let database = if is_symmetric { first.database.clone() } else { Arc::default() };
        [first, Pattern { tiles: mirror_tiles, goal: mirror.clone(), database }]
    };
    partition(goal).into_iter().zip(partition(&mirror)).map(pair).collect()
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
        let (patterns, rows, columns) = (pattern_pairs(&layout), layout.rows(), layout.columns);
        let (mut pattern_of, mut index_terms) = ([[0; 2]; SLOTS], [[[0; 2]; SLOTS]; SLOTS]);
        for (number, pair) in (0..).zip(&patterns) {
            for (image, pattern) in pair.iter().enumerate() {
                for (place, &tile) in (0..).zip(&pattern.tiles) {
                    pattern_of[usize::from(tile)][image] = number;
                    for (cell, terms) in
                        index_terms[usize::from(tile)][..area].iter_mut().enumerate()
                    {
                        let digit = [cell, cell % columns * rows + cell / columns][image];
                        terms[image] = (digit * area.pow(place)) as u32;
                    }
                }
            }
        }
        Self(Arc::new(Tables { layout, neighbours, distances, patterns, pattern_of, index_terms }))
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
