//! Reading and drawing boards of `SameGame`.

use gametree::cli::{Input, InputError, Playable};

use super::{Group, SameGame, filled, reader};
use crate::grid;

impl Playable for SameGame {
    const FORMAT: &str = "Rows of colours, as digits or as letters, the top row first; 2x2 to 16x16.\n\
        An empty cell is `.` or -1. A blank line ends a board.\n\
        A move is b3, the lowest cell of a group's leftmost column: rows count from the bottom.\n\
        Past about 8x8, give --search nrpa.";
    const EXAMPLE: &str = "0 1 1 2 2\n0 0 1 2 1\n2 1 0 0 1\n2 2 1 1 0";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        reader::read(input)
    }

    fn draw(&self) -> String {
        let rows = self.columns.iter().map(|&column| filled(column).count_ones()).max().unwrap_or(0)
            as usize;
        let columns = self.columns.iter().take_while(|&&column| column != 0).count();
        if columns == 0 {
            return reader::EMPTY_BOARD.into();
        }
        grid::draw(rows + 1, columns + 1, |row, column| match (rows - row, column.checked_sub(1)) {
            (0, None) => "  ".into(),
            (0, Some(column)) => grid::letter(column).into(),
            (height, None) => format!("{height:2}"),
            (height, Some(column)) => match self.columns[column] >> (4 * (height - 1)) & 15 {
                0 => ".".into(),
                cell => (cell - 1).to_string(),
            },
        })
    }

    fn move_name(&self, group: Group) -> String {
        grid::cell_name(group.column, group.height)
    }
}
