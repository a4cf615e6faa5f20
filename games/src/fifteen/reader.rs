//! Reading the tiles of a board, and finding where the board ends.

use gametree::cli::{Input, InputError, Row};

use super::layout::{Layout, MAX_SIDE, missing_tile};

/// The boards that a game takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shapes {
    /// 3x3 and 4x4.
    Classic,
    Rectangles,
}

impl Shapes {
    fn allows(self, rows: usize, columns: usize) -> bool {
        match self {
            Self::Classic => rows == columns && matches!(rows, 3 | 4),
            Self::Rectangles => [rows, columns].iter().all(|side| (2..=MAX_SIDE).contains(side)),
        }
    }

    /// The error for a row of the wrong length.
    fn refuse(self, row: Row, length: usize) -> InputError {
        let remedy = match self {
            Self::Classic => "write 16 or 9 on a line, or 4 rows of 4, or 3 rows of 3",
            Self::Rectangles => {
                "write 9, 16 or 25 on a line, or 2 to 5 equal rows of 2 to 5, to fit any size above"
            }
        };
        row.error(format_args!("this row has {length} number(s); {remedy}"))
    }
}

pub(super) fn tile(row: Row, word: &str, cells: usize) -> Result<u8, InputError> {
    match word {
        "_" | "." | "-" | "*" | "x" | "X" => Ok(0),
        _ => row.number(word, "a tile", 0..=cells as u8 - 1),
    }
}

/// Skips a first row such as `4` or `3 4`, and returns the rows and columns that it announces.
fn take_size(input: &mut Input, shapes: Shapes) -> Result<Option<(usize, usize)>, InputError> {
    let sides = input.peek()?.and_then(|row| row.numbers("a side", 2..=MAX_SIDE).ok());
    let (rows, columns) = match sides.as_deref() {
        Some(&[side]) => (side, side),
        Some(&[rows, columns]) => (rows, columns),
        _ => return Ok(None),
    };
    // Two different numbers above another pair are the first row of a board with two columns.
    if !shapes.allows(rows, columns)
        || rows != columns && input.peek_second()?.is_none_or(|row| row.words().count() == 2)
    {
        return Ok(None);
    }
    input.row("the size").map(|_| Some((rows, columns)))
}

/// A row's words, without the number that a list of boards gives it.
fn tiles_of(row: Row<'_>) -> Vec<&str> {
    let mut words: Vec<_> = row.words().collect();
    if matches!(words.len(), 10 | 17 | 26) {
        let rest: Option<Vec<_>> =
            words[1..].iter().map(|word| tile(row, word, words.len() - 1).ok()).collect();
        if rest.is_some_and(|rest| missing_tile(&rest).is_none()) {
            words.remove(0);
        }
    }
    words
}

/// The tiles of `row`, if it has `columns` of them and none is among the `count` lowest.
fn higher_tiles(row: Option<Row>, columns: usize, count: usize) -> Option<Vec<u8>> {
    let tiles = row?.numbers("a tile", count as u8..=u8::MAX).ok()?;
    (tiles.len() == columns).then_some(tiles)
}

/// Whether the next row belongs to the board, although `tiles` are a whole board already. `lines`
/// has the line of each tile.
fn goes_on(
    input: &mut Input,
    tiles: &[u8],
    lines: &[u64],
    columns: usize,
) -> Result<bool, InputError> {
    // Whoever types or pipes a whole 3x3 or 4x4 board expects its answer at once.
    if Shapes::Classic.allows(tiles.len() / columns, columns) && !input.has_buffered_input() {
        return Ok(false);
    }
    let (count, next) = (tiles.len(), input.peek()?);
    let (Some(line), Some(mut rest)) = (next.map(Row::line), higher_tiles(next, columns, count))
    else {
        return Ok(false);
    };
    if line - lines[count - 1] <= lines[count - 1] - lines[count - 1 - columns] {
        return Ok(true);
    }
    // A wider gap ends the board, unless the rows after the gap make it a square.
    if count + columns < columns * columns {
        rest.extend(higher_tiles(input.peek_second()?, columns, count).unwrap_or_default());
    }
    let all = [tiles, &rest].concat();
    let makes_square = all.len() == columns * columns && missing_tile(&all).is_none();
    if makes_square {
        input.note(line, "this row is taken to continue the board above; to start a new board here, write the size above each");
    }
    Ok(makes_square)
}

/// Reads a board, and returns it with the line of its first tile.
pub(super) fn read_board(input: &mut Input, shapes: Shapes) -> Result<(Layout, u64), InputError> {
    let size = take_size(input, shapes)?;
    let width = input.peek()?.map_or(0, |row| tiles_of(row).len());
    let is_ambiguous =
        |row: &Row| row.words().count() > width && row.words().next() == row.words().last();
    if let Some(line) = input.peek()?.filter(is_ambiguous).map(Row::line) {
        input.note(
            line,
            "the first number is taken to number the board; if it is a tile, remove the last",
        );
    }
    // Without a size, a board that is written as rows may end before it has `rows` of them.
    let may_end_early = size.is_none() && shapes == Shapes::Rectangles && width <= MAX_SIDE;
    let (rows, columns) = match size {
        Some((columns, rows)) if width == columns => (rows, columns),
        Some(size) => size,
        None if may_end_early && width >= 2 => (MAX_SIDE, width),
        None if matches!(width, 3 | 9) => (3, 3),
        None if shapes == Shapes::Rectangles && width > 16 => (5, 5),
        None => (4, 4),
    };
    let (cells, mut tiles, mut lines) = (rows * columns, Vec::new(), Vec::new());
    while tiles.len() < cells {
        let missing = missing_tile(&tiles);
        let may_end = may_end_early && tiles.len() >= 2 * columns;
        if may_end && missing.is_none() && !goes_on(input, &tiles, &lines, columns)? {
            break;
        }
        let lack =
            missing.filter(|_| may_end).map(|tile| format!(", which still lacks tile {tile}"));
        let (number, lack) = (tiles.len() / columns + 1, lack.unwrap_or_default());
        let row = input.row(format_args!("row {number} of the board{lack}"))?;
        let found = tiles_of(row).into_iter().map(|word| tile(row, word, cells));
        let found = found.collect::<Result<Vec<_>, _>>()?;
        if found.len() != width || width != cells && width != columns {
            return Err(shapes.refuse(row, found.len()));
        }
        for tile in found {
            if let Some(first) = tiles.iter().position(|&earlier| earlier == tile) {
                let (first, comma) = (lines[first], if lack.is_empty() { "" } else { "," });
                let last =
                    if may_end_early { "its highest tile".into() } else { (cells - 1).to_string() };
                return Err(row.error(format_args!("tile {tile} appears twice (first on line {first}); the board{lack}{comma} holds each of 0 to {last} once")));
            }
            tiles.push(tile);
            lines.push(row.line());
        }
    }
    if width == cells && rows != columns {
        input.note(lines[0], format_args!("the board is taken to have {rows} rows of {columns}"));
    }
    Ok((Layout { columns, tiles }, lines[0]))
}
