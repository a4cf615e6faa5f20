//! Reading and drawing a board.

use std::ops::RangeInclusive;

use gametree::cli::{Input, InputError, Row};

const EMPTY_CELL: &str = "a cell is empty; write a number in each";

/// The text of a [spreadsheet cell](Row::cells), without the spaces and quotes around it.
pub(crate) fn unquote(cell: &str) -> &str {
    cell.trim_matches([' ', '"'])
}

/// The numbers of empty spreadsheet cells before and after the values of a row.
#[derive(Default)]
struct Margins {
    before: usize,
    after: usize,
}

/// Measures the margins of a row, and refuses an empty cell between its values. An empty cell has
/// no word, so the values after it would move one column to the left without any warning.
fn margins(row: Row) -> Result<Margins, InputError> {
    let is_empty: Vec<_> = row.cells().map(|cell| unquote(cell).is_empty()).collect();
    let empty_cells = is_empty.iter().filter(|&&is_empty| is_empty).count();

    // A Markdown row, such as `| 2 | 4 |`, has no margins: all that is between its outer bars
    // belongs to the board. Each outer bar, and each tab outside them, makes one empty cell.
    if let Some(inside) = row.text().trim().strip_prefix('|').and_then(|row| row.strip_suffix('|'))
    {
        let outer_tabs = row.text().matches('\t').count() - inside.matches('\t').count();
        return if empty_cells > 2 + outer_tabs {
            Err(row.error(EMPTY_CELL))
        } else if inside.chars().all(|c| "|-".contains(c)) {
            Err(row.error(
                "this may be a table's rule, or a row of empty cells; remove it, or write 0 in each",
            ))
        } else {
            Ok(Margins::default())
        };
    }
    let before = is_empty.iter().take_while(|&&is_empty| is_empty).count();
    let after = is_empty[before..].iter().rev().take_while(|&&is_empty| is_empty).count();
    if empty_cells > before + after {
        return Err(row.error(EMPTY_CELL));
    }
    Ok(Margins { before, after })
}

/// Reads a rectangle that a blank line ends, with both its sides in `sides`.
pub(crate) fn read(
    input: &mut Input,
    sides: RangeInclusive<usize>,
    cells_of: impl Fn(Row) -> Result<Vec<u8>, InputError>,
) -> Result<Vec<Vec<u8>>, InputError> {
    let rule = format!(
        "a board has {} to {} rows and columns, and a blank line ends it",
        sides.start(),
        sides.end()
    );
    let (mut rows, mut line, mut indent) = (Vec::<Vec<u8>>::new(), 1, None);
    while let Some(row) = input.picture_row()? {
        let cells = cells_of(row)?;
        let Margins { before, after } = margins(row)?;
        if *indent.get_or_insert(before) != before {
            return Err(row.error(EMPTY_CELL));
        } else if let Some(first) = rows.first().filter(|first| first.len() != cells.len()) {
            return Err(row.error(format_args!(
                "this row has {} cell(s), and the first has {}; {rule}",
                cells.len(),
                first.len()
            )));
        } else if !sides.contains(&cells.len()) {
            return Err(row.error(format_args!("this row has {} cell(s); {rule}", cells.len())));
        } else if rows.len() == *sides.end() {
            return Err(row.error(format_args!("this is one row too many; {rule}")));
        }
        line = row.line();
        if before + after > 0 && rows.is_empty() {
            input.note(line, "empty cells beside the numbers are not read as part of the board");
        }
        rows.push(cells);
    }
    if sides.contains(&rows.len()) {
        Ok(rows)
    } else {
        Err(InputError::new(
            line,
            format_args!("the board ends here, after {} row(s); {rule}", rows.len()),
        ))
    }
}

/// The name of a column, counted from 0.
pub(crate) fn letter(column: usize) -> char {
    char::from(b'a' + column as u8)
}

/// A name such as `d3`, for a column and a row counted from 0.
pub(crate) fn cell_name(column: u8, row: u8) -> String {
    format!("{}{}", letter(column.into()), row + 1)
}

/// Lays out the text of each cell, by row and column, with a space between cells.
pub(crate) fn draw(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> String) -> String {
    let line = |row| {
        let cells: Vec<_> = (0..columns).map(|column| cell(row, column)).collect();
        cells.join(" ").trim_end().to_owned() + "\n"
    };
    (0..rows).map(line).collect()
}
