//! Additive pattern databases (Korf and Felner, 2002), built with [`Distances::dense`].
//!
//! To do the same for a puzzle of your own:
//!
//! 1. Write a smaller puzzle that keeps only some of the pieces: the *pattern*.
//! 2. Give the smaller puzzle a `dense_key`, and run `Distances::new().dense()` from its goal.
//! 3. In `bound`, look up where the pattern's pieces are. The real puzzle needs at least as many
//!    moves, so the heuristic is admissible.
//!
//! Each database here counts only the moves of its own tiles. So the distances of patterns that
//! share no tile can be added.

use gametree::{Aim, Bits, Distances, GameState, Keyed, Puzzle, Search};

use super::layout::Layout;

/// The most bytes in one database. A larger one prunes more, and takes longer to build.
const MAX_ENTRIES: usize = 1 << 20;
const MAX_TILES: usize = 6;

/// Splits the tiles of `goal` into patterns.
///
/// Tiles that are near each other in the goal get in each other's way most. So the patterns are cut
/// from a path that winds along two rows at a time.
pub(super) fn partition(goal: &Layout) -> Vec<Vec<u8>> {
    let fits = |&size: &usize| goal.tiles.len().pow(size as u32) <= MAX_ENTRIES;
    let size = (1..=MAX_TILES).take_while(fits).count();
    let mut tiles: Vec<_> = (1..goal.tiles.len() as u8).collect();
    tiles.sort_by_key(|&tile| {
        let (row, column) = (goal.cell_of(tile) / goal.columns, goal.cell_of(tile) % goal.columns);
        let band = row / 2;
        (band, if band % 2 == 0 { column } else { goal.columns - column }, row)
    });
    tiles.chunks(size).map(<[u8]>::to_vec).collect()
}

/// For each placement of the tiles of `pattern`, the fewest moves of those tiles that bring them
/// home.
///
/// The index of a placement has the cell of each tile as one digit, with the first tile's lowest.
/// The base is the number of cells.
// With `inline`, only the programs that build a database compile the search.
#[inline]
pub(super) fn build(goal: &Layout, pattern: &[u8]) -> Vec<u8> {
    // Every move can be taken back, so the distance from the goal is the distance to it.
    let distances = Distances::new().dense().solve(&mut PatternPuzzle::at_goal(goal, pattern));
    let entries = goal.tiles.len().pow(pattern.len() as u32);
    // If the system has too little memory for the search, zeros are still admissible.
    let Ok(distances) = distances else { return vec![0; entries] };

    // The least distance over all places of the blank makes the database many times smaller.
    let mut database = vec![u8::MAX; entries];
    for same_blank in distances.chunks(entries) {
        for (least, &distance) in database.iter_mut().zip(same_blank) {
            *least = distance.min(*least);
        }
    }
    database
}

/// The smaller puzzle. Tiles outside the pattern move for free, so a position does not say where
/// the blank is, but only in which region between the pattern's tiles.
#[derive(Clone, Copy)]
struct PatternPuzzle {
    /// The cell of each tile of the pattern.
    cells: [u8; MAX_TILES],
    tile_count: u8,
    columns: u8,
    area: u8,
    /// The set of cells that have a neighbour to their left.
    not_leftmost: u32,
    /// The set of cells that hold no tile of the pattern.
    free: u32,
    /// The set of cells that the blank can reach for free.
    blank_region: u32,
}

impl PatternPuzzle {
    fn at_goal(goal: &Layout, pattern: &[u8]) -> Self {
        let area = goal.tiles.len();
        let mut puzzle = Self {
            cells: [0; MAX_TILES],
            tile_count: pattern.len() as u8,
            columns: goal.columns as u8,
            area: area as u8,
            not_leftmost: (0..area).map(|cell| u32::from(cell % goal.columns > 0) << cell).sum(),
            free: (1 << area) - 1,
            blank_region: 0,
        };
        for (cell, &tile) in puzzle.cells.iter_mut().zip(pattern) {
            *cell = goal.cell_of(tile) as u8;
            puzzle.free ^= 1 << *cell;
        }
        puzzle.blank_region = puzzle.flood_fill(goal.cell_of(0) as u8);
        puzzle
    }

    /// The sets of cells one step up, left, right and down from the set `cells`.
    #[inline]
    fn steps(&self, cells: u32) -> [u32; 4] {
        let (left, right) = ((cells & self.not_leftmost) >> 1, cells << 1 & self.not_leftmost);
        [cells >> self.columns, left, right, cells << self.columns]
    }

    /// The set of free cells that are connected to `cell`.
    #[inline]
    fn flood_fill(&self, cell: u8) -> u32 {
        let mut region = 1 << cell;
        loop {
            let [up, left, right, down] = self.steps(region);
            let grown = region | (up | left | right | down) & self.free;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    #[inline]
    fn pattern_cells(&self) -> &[u8] {
        &self.cells[..self.tile_count.into()]
    }
}

impl GameState for PatternPuzzle {
    /// Four times a tile's place in the pattern, plus the direction in which the tile slides.
    type Move = u8;
    type Moves = Bits;
    type Undo = Self;

    #[inline]
    fn moves(&self) -> Bits {
        let mut moves = 0;
        for (tile, &cell) in self.pattern_cells().iter().enumerate() {
            for (direction, target) in self.steps(1 << cell).into_iter().enumerate() {
                moves |= u64::from(target & self.blank_region != 0) << (4 * tile + direction);
            }
        }
        Bits::new(moves)
    }

    #[inline]
    fn apply(&mut self, mv: u8) -> Self {
        let (before, tile, direction) = (*self, usize::from(mv / 4), usize::from(mv % 4));
        let from = self.cells[tile];
        let target = self.steps(1 << from)[direction];
        self.cells[tile] = target.trailing_zeros() as u8;
        self.free ^= 1 << from | target;
        self.blank_region = self.flood_fill(from);
        before
    }

    #[inline]
    fn undo(&mut self, _: u8, before: Self) {
        *self = before;
    }
}

impl Puzzle for PatternPuzzle {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    #[inline]
    fn move_score(&self, _: u8) -> u32 {
        1
    }

    /// `Distances` visits every position, so the puzzle needs no end.
    #[inline]
    fn end_score(&self) -> Option<u32> {
        None
    }
}

impl Keyed for PatternPuzzle {
    type Key = usize;

    /// The first cell of the blank's region is the most significant digit.
    #[inline]
    fn key(&self) -> usize {
        let (area, blank) = (usize::from(self.area), self.blank_region.trailing_zeros() as usize);
        self.pattern_cells()
            .iter()
            .rev()
            .fold(blank, |index, &cell| index * area + usize::from(cell))
    }

    #[inline]
    fn dense_key(&self) -> Option<(usize, usize)> {
        Some((self.key(), usize::from(self.area).pow(u32::from(self.tile_count) + 1)))
    }
}
