//! Drawing a board.

/// Lays out the text of each cell, by row and column, with a space between cells.
pub(crate) fn draw(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> String) -> String {
    let line = |row| {
        let cells: Vec<_> = (0..columns).map(|column| cell(row, column)).collect();
        cells.join(" ").trim_end().to_owned() + "\n"
    };
    (0..rows).map(line).collect()
}
