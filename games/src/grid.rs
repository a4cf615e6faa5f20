//! Reading and drawing a board.

use std::ops::RangeInclusive;

use gametree::cli::{Input, InputError, Row};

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
        // The empty cells of a spreadsheet leave no word, so the others would move up unnoticed.
        let fields: Vec<_> = row
            .text()
            .split([',', ';', '\t'])
            .map(|field| field.trim_matches([' ', '"']))
            .collect();
        let before = fields.iter().take_while(|field| field.is_empty()).count();
        let has_gap = fields[before..]
            .iter()
            .skip_while(|field| !field.is_empty())
            .any(|field| !field.is_empty());
        if has_gap || fields.len() > before + 1 && *indent.get_or_insert(before) != before {
            return Err(row.error("a cell is empty; write a number in each"));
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

/// Lays out the text of each cell, by row and column, with a space between cells.
pub(crate) fn draw(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> String) -> String {
    let line = |row| {
        let cells: Vec<_> = (0..columns).map(|column| cell(row, column)).collect();
        cells.join(" ").trim_end().to_owned() + "\n"
    };
    (0..rows).map(line).collect()
}
