//! Tiles on a rectangle, and what can be said of two such layouts without a search.

/// The most rows, and the most columns.
pub(super) const MAX_SIDE: usize = 5;

/// The tile in each cell, row by row, with 0 for the blank.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layout {
    pub(super) columns: usize,
    pub(super) tiles: Vec<u8>,
}

impl Layout {
    /// Returns `None` unless both sides are 2 to 5, and the tiles count up from 0 in some order.
    pub(super) fn new(columns: usize, tiles: &[u8]) -> Option<Self> {
        let sides = 2..=MAX_SIDE;
        let is_rectangle = sides.contains(&columns)
            && tiles.len().is_multiple_of(columns)
            && sides.contains(&(tiles.len() / columns));
        (is_rectangle && missing_tile(tiles).is_none())
            .then(|| Self { columns, tiles: tiles.to_vec() })
    }

    pub(super) fn rows(&self) -> usize {
        self.tiles.len() / self.columns
    }

    pub(super) fn cell_of(&self, tile: u8) -> usize {
        self.tiles.iter().take_while(|&&other| other != tile).count()
    }

    /// The mirror image in the main diagonal.
    pub(super) fn transposed(&self) -> Self {
        let column = |first| self.tiles[first..].iter().step_by(self.columns).copied();
        Self { columns: self.rows(), tiles: (0..self.columns).flat_map(column).collect() }
    }

    /// The goal of this shape that has the tiles in order, after the blank or before it.
    pub(super) fn in_order(&self, is_blank_first: bool) -> Self {
        let mut tiles: Vec<_> = (0..self.tiles.len() as u8).collect();
        tiles.rotate_left((!is_blank_first).into());
        Self { columns: self.columns, tiles }
    }

    /// The goal of this shape whose tiles run clockwise from the top left corner to the blank.
    pub(super) fn spiral(&self) -> Self {
        let mut tiles = vec![0; self.tiles.len()];
        let (mut cell, mut step) = (-1, 1);
        let (mut length, mut next_length) = (self.columns, self.rows() - 1);
        let mut left = length;
        for tile in 1..tiles.len() as u8 {
            if left == 0 {
                // A right turn: east, south, west, north.
                step = if isize::abs(step) == 1 {
                    step * self.columns as isize
                } else {
                    -step.signum()
                };
                (length, next_length) = (next_length, length - 1);
                left = length;
            }
            (cell, left) = (cell + step, left - 1);
            tiles[cell as usize] = tile;
        }
        Self { columns: self.columns, tiles }
    }

    /// The Manhattan distance between two cells.
    pub(super) fn cell_distance(&self, from: usize, to: usize) -> usize {
        let columns = self.columns;
        (from / columns).abs_diff(to / columns) + (from % columns).abs_diff(to % columns)
    }

    /// The sum of the Manhattan distances of all tiles from their cells in `goal`.
    pub(super) fn distance_to(&self, goal: &Self) -> usize {
        let distance = |tile| self.cell_distance(self.cell_of(tile), goal.cell_of(tile));
        (1..self.tiles.len() as u8).map(distance).sum()
    }

    /// A move changes both the parity of the permutation and the parity of the blank's cell, so the
    /// sum of the two parities is invariant. All layouts with the same sum can reach each other.
    pub(super) fn can_reach(&self, goal: &Self) -> bool {
        let homes: Vec<_> = self.tiles.iter().map(|&tile| goal.cell_of(tile)).collect();
        let inversions = |cell| homes[..cell].iter().filter(|&&home| home > homes[cell]).count();
        let inversions: usize = (0..homes.len()).map(inversions).sum();
        (inversions + self.cell_distance(self.cell_of(0), goal.cell_of(0))).is_multiple_of(2)
    }
}

/// The lowest tile that a board with as many cells as `tiles` has, and that `tiles` lacks.
pub(super) fn missing_tile(tiles: &[u8]) -> Option<u8> {
    (0..tiles.len() as u8).find(|tile| !tiles.contains(tile))
}
