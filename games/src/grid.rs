//! Reading and drawing boards: the parts that several games share.

use std::ops::RangeInclusive;

use gametree::cli::{Input, InputError, Row};

const EMPTY_CELL: &str = "a cell is empty; write a number in each";

/// The text of a [spreadsheet cell](Row::fields), without the spaces and quotes around it.
pub(crate) fn unquote(cell: &str) -> &str {
    cell.trim_matches([' ', '"'])
}

/// Splits the text of a row at the start of `word`, which must be one of the row's words.
pub(crate) fn split_at_word<'a>(row: Row<'a>, word: &str) -> (&'a str, &'a str) {
    row.text().split_at(word.as_ptr().addr() - row.text().as_ptr().addr())
}

/// The numbers of empty spreadsheet cells before and after the values of a row.
#[derive(Clone, Copy, Default)]
struct Margins {
    before: usize,
    after: usize,
}

/// Measures the margins of a row, and refuses an empty cell between its values. An empty cell has
/// no word, so the values after it would move one column to the left without any warning.
fn margins(row: Row) -> Result<Margins, InputError> {
    let is_empty: Vec<_> = row.fields().map(|cell| unquote(cell).is_empty()).collect();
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

/// A row of a board, as it was read.
pub(crate) struct BoardRow<T> {
    pub(crate) line: u64,
    pub(crate) cells: Vec<T>,
    margins: Margins,
}

/// Takes the rows up to the next blank line. It stops at the first row beyond `max_rows`.
pub(crate) fn take_rows<T>(
    input: &mut Input,
    max_rows: usize,
    cells_of: impl Fn(Row) -> Result<Vec<T>, InputError>,
) -> Result<Vec<BoardRow<T>>, InputError> {
    let mut rows = Vec::new();
    while rows.len() <= max_rows
        && let Some(row) = input.picture_row()?
    {
        rows.push(BoardRow { line: row.line(), cells: cells_of(row)?, margins: margins(row)? });
    }
    Ok(rows)
}

/// Refuses rows that do not form a rectangle with both its sides in `sides`.
pub(crate) fn check_rectangle<T>(
    input: &mut Input,
    rows: &[BoardRow<T>],
    sides: RangeInclusive<usize>,
) -> Result<(), InputError> {
    let (min, max) = (sides.start(), sides.end());
    let wrong_size = |line, cause: &str| {
        let rule = format!("a board has {min} to {max} rows and columns, and a blank line ends it");
        Err(InputError::new(line, format_args!("{cause}; {rule}")))
    };
    for (index, row) in rows.iter().enumerate() {
        let (width, first_width) = (row.cells.len(), rows[0].cells.len());
        if row.margins.before != rows[0].margins.before {
            return Err(InputError::new(row.line, EMPTY_CELL));
        } else if width != first_width {
            let cause = format!("this row has {width} cell(s), and the first has {first_width}");
            return wrong_size(row.line, &cause);
        } else if !sides.contains(&width) {
            return wrong_size(row.line, &format!("this row has {width} cell(s)"));
        } else if index == *max {
            return wrong_size(row.line, "this is one row too many");
        } else if index == 0 && row.margins.before + row.margins.after > 0 {
            input
                .note(row.line, "empty cells beside the numbers are not read as part of the board");
        }
    }
    if rows.len() < *min {
        let line = rows.last().map_or(1, |row| row.line);
        return wrong_size(line, &format!("the board ends here, after {} row(s)", rows.len()));
    }
    Ok(())
}

/// Whether a row labels columns with `a b c` and so on, in either case.
pub(crate) fn is_column_letters(row: Row) -> bool {
    row.words().zip('a'..).all(|(word, letter)| {
        word.len() == 1 && word.starts_with([letter, letter.to_ascii_uppercase()])
    })
}

/// Takes the row of column letters above a board whose rows are numbered from 1, and returns
/// whether there is one.
pub(crate) fn take_column_letters(input: &mut Input) -> Result<bool, InputError> {
    let is_labelled = input.peek()?.is_some_and(is_column_letters)
        && input.peek_second()?.is_some_and(|row| row.words().next() == Some("1"));
    if is_labelled {
        input.row("the letters of the columns")?;
    }
    Ok(is_labelled)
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
