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

/// Refuses the first line of a saved game, such as `4`, `4 4` or `4x4`. A size of 2 or 4 is also a
/// tile, so the line cannot simply be skipped.
fn refuse_size_line(input: &mut Input) -> Result<(), InputError> {
    let Some(row) = input.peek()? else { return Ok(()) };
    let sides = row.words().flat_map(|word| word.split(['x', 'X', '×'])).map(str::parse::<usize>);
    let Ok(sides) = sides.collect::<Result<Vec<_>, _>>() else { return Ok(()) };
    let (line, is_one_word) = (row.line(), row.words().count() == 1);
    let next_width = input.peek_second()?.map_or(0, |row| row.words().count());
    let announces_width = sides.len() == 2 && next_width != 2 && sides.contains(&next_width);
    if next_width > 0 && (is_one_word && (2..=16).contains(&sides[0]) || announces_width) {
        return Err(InputError::new(
            line,
            "this line seems to give the size of the board, as in a saved game; remove it and any \
             line with the score, and give only the rows of tiles, 2x2 to 4x4",
        ));
    }
    Ok(())
}

impl Playable for Twenty48 {
    const FORMAT: &str = "Rows of tiles, 2x2 to 4x4, with 0 for none. A blank line ends a board.\n\
        An empty board first gets two tiles. The answer is the expected score still to come:\n\
        exact on a small board, and with --depth or a limit only a way to rank the moves.\n\
        A move is left, right, up or down, and a new tile is r2c3=4.";
    const EXAMPLE: &str = "2 0\n0 4";
    const SYMBOLS: &str = ".-_";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        refuse_size_line(input)?;
        let rows =
            grid::take_rows(input, 4, |row| row.words().map(|word| tile(row, word)).collect())?;
        grid::check_rectangle(input, &rows, 2..=4)?;
        let mut cells = [[0; 4]; 4];
        for (cells, row) in cells.iter_mut().zip(&rows) {
            cells[..row.cells.len()].copy_from_slice(&row.cells);
        }
        let pending_tiles = if cells == [[0; 4]; 4] { 2 } else { 0 };
        Ok(Self {
            cells,
            rows: rows.len() as u8,
            columns: rows[0].cells.len() as u8,
            pending_tiles,
        })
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
