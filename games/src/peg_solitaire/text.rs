//! Reading and drawing boards as pictures.

use gametree::cli::{Input, InputError, Playable, Row, highlight};

use super::{Jump, PegSolitaire};
use crate::grid;

const SIZE_RULE: &str = "a board has at most 8 rows and 8 columns, and a blank line ends it";

/// The column and symbol of each hole in a row. A spreadsheet has one cell for each column, and a
/// picture has one character. If there is a `label`, the row must start with that number.
fn holes_of(row: Row, label: Option<usize>) -> Result<Vec<(usize, char)>, InputError> {
    let mut cells: Vec<_> = row.fields().collect();
    while cells.pop_if(|cell| cell.trim().is_empty()).is_some() {}
    if let [picture] = cells[..] {
        cells = picture.matches(|character| character != '"').collect();
    }
    let hole = |(column, cell): (usize, &str)| match cell {
        "o" | "O" => Ok((column, 'o')),
        "." | "+" | "*" | "#" => Ok((column, char::from(cell.as_bytes()[0]))),
        _ if cell.chars().count() > 1 => Err(row.error(
            "a tab, comma, semicolon or bar must have one hole on each side; indent with spaces",
        )),
        _ => Err(row.error(format_args!(
            "{cell:?} is not a hole; draw with `o`, `.`, `+`, `*` and spaces"
        ))),
    };
    let mut cells =
        cells.into_iter().map(grid::unquote).enumerate().filter(|(_, cell)| !cell.is_empty());
    if let Some(label) = label
        && cells.next().is_none_or(|(_, cell)| cell.parse() != Ok(label))
    {
        return Err(row.error(format_args!(
            "this row does not start with {label}; number the rows in order, and end the board with a blank line"
        )));
    }
    cells.map(hole).collect()
}

fn is_wall(holes: &[(usize, char)]) -> bool {
    holes.iter().all(|&(_, symbol)| symbol == '#')
}

/// The column of the leftmost hole, and the distance between neighbouring holes, which is 2 if
/// spaces separate them.
fn layout(rows: &[(u64, Vec<(usize, char)>)]) -> (usize, usize) {
    let symbols = || rows.iter().flat_map(|(_, holes)| holes);
    let holes = || symbols().filter(|symbol| symbol.1 != '#').map(|symbol| symbol.0);
    let (first, last) = (holes().min().unwrap_or(0), holes().max().unwrap_or(0));
    let is_spaced = symbols()
        .all(|&(column, _)| !(first..=last).contains(&column) || (column - first) % 2 == 0);
    (first, if is_spaced { 2 } else { 1 })
}

/// Removes each `#`, which marks a cell with no hole. Such a picture must have a symbol in every
/// cell, because otherwise the `#` may start a comment.
fn remove_walls(rows: &mut [(u64, Vec<(usize, char)>)]) -> Result<(), InputError> {
    let walled = rows.iter().find(|(_, holes)| holes.iter().any(|&(_, symbol)| symbol == '#'));
    let Some((line, first)) = walled else { return Ok(()) };
    let columns = |holes: &[(usize, char)]| holes.iter().map(|hole| hole.0).collect::<Vec<_>>();
    if rows.iter().any(|(_, holes)| columns(holes) != columns(first)) {
        return Err(InputError::new(
            *line,
            "this `#` may be a comment or a place with no hole; remove it, or draw every such place with `#`",
        ));
    }
    for (_, holes) in rows {
        holes.retain(|&(_, symbol)| symbol != '#');
    }
    Ok(())
}

impl Playable for PegSolitaire {
    const FORMAT: &str = "A picture of up to 8x8: `o` is a peg, `.` an empty hole, and a space or `#` no hole.\n\
        `+` (empty) or `*` (with a peg) marks where the last peg must end; else it may end anywhere.\n\
        A blank line ends a board. A move is d2-d4: columns are letters, and rows count from the top.";
    const EXAMPLE: &str = "  ...\n  .o.\n..ooo..\n...*...\n...o...\n  ...\n  ...";
    const SYMBOLS: &str = "oO.+*";
    const MAY_DRAW_HASH: bool = true;

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let (is_labelled, mut rows) = (grid::take_column_letters(input)?, Vec::new());
        while let Some(row) = input.picture_row()? {
            let holes = holes_of(row, is_labelled.then_some(rows.len() + 1))?;
            if rows.len() >= 8 && !is_wall(&holes) {
                return Err(row.error(format_args!("this is a ninth row; {SIZE_RULE}")));
            }
            rows.push((row.line(), holes));
        }
        while rows.pop_if(|(_, holes)| is_wall(holes)).is_some() {}
        let starts_with_hash = |(_, holes): &(_, Vec<_>)| {
            holes.iter().rposition(|&(_, symbol)| symbol == '#') == Some(0)
        };
        if let Some((line, _)) = rows.first().filter(|_| rows.iter().all(starts_with_hash)) {
            input.note(*line, "each `#` is read as a place with no hole; to comment a board out, follow it with a word");
        }
        if rows.len() == 1 && !is_labelled && input.peek()?.is_some() {
            return Err(InputError::new(
                rows[0].0,
                "a blank line follows the first row; remove the blank lines inside a board, or give a board of one row last",
            ));
        }

        let (margin, spacing) = layout(&rows);
        remove_walls(&mut rows)?;
        let (mut holes, mut pegs, mut targets) = (0, 0_u64, 0);
        for (row, (line, row_holes)) in rows.iter().enumerate() {
            for &(column, symbol) in row_holes {
                let column = (column - margin) / spacing;
                if column >= 8 {
                    return Err(InputError::new(
                        *line,
                        format_args!("this row reaches column {}; {SIZE_RULE}", column + 1),
                    ));
                }
                let cell = 1 << (row * 8 + column);
                holes |= cell;
                pegs |= if matches!(symbol, 'o' | '*') { cell } else { 0 };
                targets |= if matches!(symbol, '+' | '*') { cell } else { 0 };
            }
        }
        if pegs == 0 {
            return Err(InputError::new(
                rows.first().map_or(1, |row| row.0),
                "the board has no peg; draw one as `o`",
            ));
        }
        if (pegs & targets).count_ones() > 1 {
            input.note(rows[0].0, "each `*` is read as a place where the last peg must end; if it means a peg, draw `o`");
        }
        Ok(Self::new(holes, pegs, if targets == 0 { holes } else { targets }))
    }

    fn draw(&self) -> String {
        let board = &self.board;
        grid::draw(usize::from(board.rows) + 1, usize::from(board.columns) + 1, |row, column| {
            let has = |cells: u64| cells >> ((row - 1) * 8 + column - 1) & 1 == 1;
            match (row, column) {
                (0, 0) => " ".into(),
                (0, _) => grid::letter(column - 1).into(),
                (_, 0) => row.to_string(),
                _ if !has(board.holes) => " ".into(),
                _ if has(board.targets) && board.targets != board.holes => {
                    highlight(if has(self.pegs()) { '*' } else { '+' })
                }
                _ => if has(self.pegs()) { "o" } else { "." }.into(),
            }
        })
    }

    fn move_name(&self, jump: Jump) -> String {
        let [from, _, to] = jump.cells().map(|cell| grid::cell_name(cell % 8, cell / 8));
        format!("{from}-{to}")
    }
}
