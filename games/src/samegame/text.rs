//! Reading and drawing boards of `SameGame`.

use gametree::cli::{Input, InputError, Playable, Row};

use super::{Group, MAX_SIDE, SameGame, filled};
use crate::grid;

fn colours(row: Row) -> Result<Vec<u8>, InputError> {
    match row.words().collect::<Vec<_>>()[..] {
        [digits] if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
            Ok(digits.bytes().map(|digit| digit - b'0').collect())
        }
        _ => row.numbers("a colour", 0..=9),
    }
}

impl Playable for SameGame {
    const FORMAT: &str = "Rows of colours, 0 to 9, the top row first; 2x2 to 16x16. A blank line ends a board.\n\
        A move is b3, the lowest cell of a group's leftmost column: rows count from the bottom.\n\
        Past about 8x8, give --search nrpa.";
    const EXAMPLE: &str = "0 1 1 2 2\n0 0 1 2 1\n2 1 0 0 1\n2 2 1 1 0";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        Ok(Self::new(&grid::read(input, 2..=MAX_SIDE, colours)?))
    }

    fn draw(&self) -> String {
        let rows = self.columns.iter().map(|&column| filled(column).count_ones()).max().unwrap_or(0)
            as usize;
        let columns = self.columns.iter().take_while(|&&column| column != 0).count();
        if columns == 0 {
            return "the board is empty".into();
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
