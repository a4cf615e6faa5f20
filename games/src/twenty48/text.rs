//! Reading and drawing boards of 2048.

use gametree::cli::{Input, InputError, Playable, Row, highlight};

use super::{Move, Twenty48};
use crate::grid;

/// The largest tile that a 4x4 board can make.
const LARGEST: u32 = 1 << 17;

fn tile(row: Row, word: &str) -> Result<u8, InputError> {
    match if matches!(word, "." | "-" | "_") { 0 } else { row.number(word, "a tile", 0..=LARGEST)? }
    {
        0 => Ok(0),
        tile if tile > 1 && tile.is_power_of_two() => Ok(tile.ilog2() as u8),
        tile => Err(
            row.error(format_args!("{tile} is not a tile; write 2, 4, 8 and so on, or 0 for none"))
        ),
    }
}

impl Playable for Twenty48 {
    const FORMAT: &str = "Rows of tiles, 2x2 to 4x4, with 0 for none. A blank line ends a board.\n\
        An empty board first gets two tiles. The answer is the expected score still to come:\n\
        exact on a small board, and with --depth or a limit only a way to rank the moves.\n\
        A move is left, right, up or down, and a new tile is r2c3=4.";
    const EXAMPLE: &str = "2 0\n0 4";
    const SYMBOLS: &str = ".-_";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let rows =
            grid::read(input, 2..=4, |row| row.words().map(|word| tile(row, word)).collect())?;
        let mut cells = [[0; 4]; 4];
        for (cells, row) in cells.iter_mut().zip(&rows) {
            cells[..row.len()].copy_from_slice(row);
        }
        let pending_tiles = if cells == [[0; 4]; 4] { 2 } else { 0 };
        Ok(Self { cells, rows: rows.len() as u8, columns: rows[0].len() as u8, pending_tiles })
    }

    fn opening() -> Result<Self, InputError> {
        Ok(Self::new())
    }

    fn draw(&self) -> String {
        let largest = self.cells.as_flattened().iter().max();
        grid::draw(self.rows.into(), self.columns.into(), |row, column| {
            match self.cells[row][column] {
                0 => format!("{:>5}", '.'),
                tile if Some(&tile) == largest => highlight(format_args!("{:5}", 1 << tile)),
                tile => format!("{:5}", 1 << tile),
            }
        })
    }

    fn move_name(&self, mv: Move) -> String {
        match mv {
            Move::Slide(side) => format!("{side:?}").to_lowercase(),
            Move::Tile(row, column, tile) => format!("r{}c{}={}", row + 1, column + 1, 1 << tile),
        }
    }
}
