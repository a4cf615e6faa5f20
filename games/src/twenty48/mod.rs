//! 2048, on boards of 2x2 to 4x4. It shows chance, rewards and a horizon.
//!
//! A slide pushes all tiles to one side, and two equal ones that meet merge and score their sum. A
//! 2 (nine times in ten) or a 4 then appears in an empty cell. The game ends when no slide changes
//! the board.

mod text;

use gametree::{GameState, GeneralGame, Keyed, MoveList, Turn};

/// What [`guess`](GeneralGame::guess) takes an empty cell to be worth, and not having lost.
const EMPTY_CELL: f64 = 64.0;
const ALIVE: f64 = 4096.0;

/// A position. The value is the score still to come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Twenty48 {
    /// The tiles as powers of two, with 0 for none.
    cells: [[u8; 4]; 4],
    rows: u8,
    columns: u8,
    /// The tiles that are yet to appear.
    due: u8,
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
        Self { cells: [[0; 4]; 4], rows: 4, columns: 4, due: 2 }
    }

    /// The row and column of each cell.
    #[inline]
    fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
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
    fn place(&self, side: Side, line: usize, depth: usize) -> (usize, usize) {
        match side {
            Side::Left => (line, depth),
            Side::Right => (line, usize::from(self.columns) - 1 - depth),
            Side::Up => (depth, line),
            Side::Down => (usize::from(self.rows) - 1 - depth, line),
        }
    }

    #[inline]
    fn tile(&self, side: Side, line: usize, depth: usize) -> u8 {
        let (row, column) = self.place(side, line, depth);
        self.cells[row][column]
    }

    #[inline]
    fn can_slide(&self, side: Side) -> bool {
        let (lines, length) = self.shape(side);
        let gives_way = |ahead: u8, tile: u8| tile != 0 && (ahead == 0 || ahead == tile);
        (0..lines).any(|line| {
            (1..length).any(|depth| {
                gives_way(self.tile(side, line, depth - 1), self.tile(side, line, depth))
            })
        })
    }

    /// The tiles after a slide, and its score.
    #[inline]
    fn slid(&self, side: Side) -> ([[u8; 4]; 4], u32) {
        let ((lines, length), mut cells, mut score) = (self.shape(side), [[0; 4]; 4], 0);
        for line in 0..lines {
            // A tile that has just merged does not merge again.
            let (mut filled, mut may_merge) = (0, 0);
            for tile in
                (0..length).map(|depth| self.tile(side, line, depth)).filter(|&tile| tile != 0)
            {
                let merges = tile == may_merge;
                filled += usize::from(!merges);
                let (row, column) = self.place(side, line, filled - 1);
                cells[row][column] = tile + u8::from(merges);
                score += u32::from(merges) << (tile + 1);
                may_merge = if merges { 0 } else { tile };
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
            .filter(|&side| self.due == 0 && self.can_slide(side))
            .map(Move::Slide)
            .collect()
    }

    #[inline]
    fn apply(&mut self, mv: Move) -> Self {
        let before = *self;
        match mv {
            Move::Slide(side) => (self.cells, self.due) = (self.slid(side).0, 1),
            Move::Tile(row, column, tile) => {
                self.cells[usize::from(row)][usize::from(column)] = tile;
                self.due -= 1;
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
        if self.due > 0 {
            Turn::Chance
        } else if SIDES.into_iter().any(|side| self.can_slide(side)) {
            Turn::Player(0)
        } else {
            Turn::Over(0.0)
        }
    }

    #[inline]
    fn outcomes(&self, mut each: impl FnMut(Move, u32)) {
        self.places().filter(|&(row, column)| self.cells[row][column] == 0).for_each(
            |(row, column)| {
                each(Move::Tile(row as u8, column as u8, 1), 9);
                each(Move::Tile(row as u8, column as u8, 2), 1);
            },
        );
    }

    #[inline]
    fn reward(&self, mv: Move) -> f64 {
        if let Move::Slide(side) = mv { self.slid(side).1.into() } else { 0.0 }
    }

    /// A board lasts if it has room, and its large tiles lie next to their like. This ranks boards,
    /// and is no estimate of the score.
    #[inline]
    fn guess(&self) -> f64 {
        let (mut empty, mut roughness) = (0, 0);
        self.places().for_each(|(row, column)| {
            let size = |row: usize, column: usize| 1_u32 << self.cells[row][column];
            empty += u32::from(self.cells[row][column] == 0);
            roughness += size(row, column).abs_diff(size(row.saturating_sub(1), column));
            roughness += size(row, column).abs_diff(size(row, column.saturating_sub(1)));
        });
        let total = self.cells.as_flattened().iter().map(|&tile| 1_u32 << tile).sum::<u32>();
        ALIVE + EMPTY_CELL * f64::from(empty) + f64::from(4 * total) - f64::from(roughness) / 2.0
    }
}

impl Keyed for Twenty48 {
    type Key = (u128, u8);

    #[inline]
    fn key(&self) -> (u128, u8) {
        (
            self.cells.iter().fold(0, |key, &row| key << 32 | u128::from(u32::from_le_bytes(row))),
            self.due,
        )
    }
}
