//! 2048, on boards of 2x2 to 4x4. It demonstrates chance nodes, rewards and a depth limit.
//!
//! A slide pushes all tiles to one side, and two equal ones that meet merge and score their sum. A
//! 2 (nine times in ten) or a 4 then appears in an empty cell. The game ends when no slide changes
//! the board.

mod text;

use gametree::{GameState, GeneralGame, Keyed, MoveList, Turn};

/// The weights of the evaluation function, [`guess`](GeneralGame::guess).
const EMPTY_CELL_BONUS: f64 = 64.0;
const SURVIVAL_BONUS: f64 = 4096.0;

/// A position. The value is the score still to come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Twenty48 {
    /// The tiles as powers of two, with 0 for none.
    cells: [[u8; 4]; 4],
    rows: u8,
    columns: u8,
    /// The number of new tiles that appear before the next slide.
    pending_tiles: u8,
}

/// The side to which the tiles slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Left,
    Right,
    Up,
    Down,
}

const SIDES: [Side; 4] = [Side::Left, Side::Right, Side::Up, Side::Down];

/// A player's move, or a new tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Pushes the tiles.
    Slide(Side),
    /// A tile appears: its row, its column, and its power of two.
    Tile(u8, u8, u8),
}

impl Twenty48 {
    /// An empty board of 4x4, which first gets two tiles.
    #[must_use]
    pub fn new() -> Self {
        Self { cells: [[0; 4]; 4], rows: 4, columns: 4, pending_tiles: 2 }
    }

    /// The row and column of each cell.
    #[inline]
    fn coordinates(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = usize::from(self.columns);
        (0..usize::from(self.rows))
            .flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    /// The number of lines that run to `side`, and their length.
    #[inline]
    fn shape(&self, side: Side) -> (usize, usize) {
        let (rows, columns) = (self.rows.into(), self.columns.into());
        if matches!(side, Side::Left | Side::Right) { (rows, columns) } else { (columns, rows) }
    }

    /// The row and column of the cell of a line that is `depth` cells from `side`.
    #[inline]
    fn coordinates_of(&self, side: Side, line: usize, depth: usize) -> (usize, usize) {
        match side {
            Side::Left => (line, depth),
            Side::Right => (line, usize::from(self.columns) - 1 - depth),
            Side::Up => (depth, line),
            Side::Down => (usize::from(self.rows) - 1 - depth, line),
        }
    }

    #[inline]
    fn tile(&self, side: Side, line: usize, depth: usize) -> u8 {
        let (row, column) = self.coordinates_of(side, line, depth);
        self.cells[row][column]
    }

    #[inline]
    fn can_slide(&self, side: Side) -> bool {
        let (lines, length) = self.shape(side);
        let can_move_into = |ahead: u8, tile: u8| tile != 0 && (ahead == 0 || ahead == tile);
        (0..lines).any(|line| {
            (1..length).any(|depth| {
                can_move_into(self.tile(side, line, depth - 1), self.tile(side, line, depth))
            })
        })
    }

    /// The tiles after a slide, and its score.
    #[inline]
    fn after_slide(&self, side: Side) -> ([[u8; 4]; 4], u32) {
        let ((lines, length), mut cells, mut score) = (self.shape(side), [[0; 4]; 4], 0);
        for line in 0..lines {
            // A tile that has just merged does not merge again.
            let (mut filled, mut mergeable_tile) = (0, 0);
            for tile in
                (0..length).map(|depth| self.tile(side, line, depth)).filter(|&tile| tile != 0)
            {
                let merges = tile == mergeable_tile;
                filled += usize::from(!merges);
                let (row, column) = self.coordinates_of(side, line, filled - 1);
                cells[row][column] = tile + u8::from(merges);
                score += u32::from(merges) << (tile + 1);
                mergeable_tile = if merges { 0 } else { tile };
            }
        }
        (cells, score)
    }
}

impl Default for Twenty48 {
    fn default() -> Self {
        Self::new()
    }
}

impl GameState for Twenty48 {
    type Move = Move;
    type Moves = MoveList<Move, 4>;
    type Undo = Self;

    #[inline]
    fn moves(&self) -> Self::Moves {
        SIDES
            .into_iter()
            .filter(|&side| self.pending_tiles == 0 && self.can_slide(side))
            .map(Move::Slide)
            .collect()
    }

    #[inline]
    fn apply(&mut self, mv: Move) -> Self {
        let before = *self;
        match mv {
            Move::Slide(side) => (self.cells, self.pending_tiles) = (self.after_slide(side).0, 1),
            Move::Tile(row, column, tile) => {
                self.cells[usize::from(row)][usize::from(column)] = tile;
                self.pending_tiles -= 1;
            }
        }
        before
    }

    #[inline]
    fn undo(&mut self, _: Move, before: Self) {
        *self = before;
    }
}

impl GeneralGame for Twenty48 {
    type Payoff = f64;

    #[inline]
    fn to_move(&self) -> Turn<f64> {
        if self.pending_tiles > 0 {
            Turn::Chance
        } else if SIDES.into_iter().any(|side| self.can_slide(side)) {
            Turn::Player(0)
        } else {
            Turn::Over(0.0)
        }
    }

    #[inline]
    fn outcomes(&self, mut each: impl FnMut(Move, u32)) {
        self.coordinates().filter(|&(row, column)| self.cells[row][column] == 0).for_each(
            |(row, column)| {
                each(Move::Tile(row as u8, column as u8, 1), 9);
                each(Move::Tile(row as u8, column as u8, 2), 1);
            },
        );
    }

    #[inline]
    fn reward(&self, mv: Move) -> f64 {
        if let Move::Slide(side) = mv { self.after_slide(side).1.into() } else { 0.0 }
    }

    /// A good board has empty cells, and neighbouring tiles of similar size. The value only ranks
    /// boards, and does not estimate the score.
    #[inline]
    fn guess(&self) -> f64 {
        let (mut empty, mut roughness) = (0, 0);
        self.coordinates().for_each(|(row, column)| {
            let size = |row: usize, column: usize| 1_u32 << self.cells[row][column];
            empty += u32::from(self.cells[row][column] == 0);
            roughness += size(row, column).abs_diff(size(row.saturating_sub(1), column));
            roughness += size(row, column).abs_diff(size(row, column.saturating_sub(1)));
        });
        let total = self.cells.as_flattened().iter().map(|&tile| 1_u32 << tile).sum::<u32>();
        SURVIVAL_BONUS + EMPTY_CELL_BONUS * f64::from(empty) + f64::from(4 * total)
            - f64::from(roughness) / 2.0
    }
}

impl Keyed for Twenty48 {
    type Key = (u128, u8);

    #[inline]
    fn key(&self) -> (u128, u8) {
        (
            self.cells.iter().fold(0, |key, &row| key << 32 | u128::from(u32::from_le_bytes(row))),
            self.pending_tiles,
        )
    }
}
