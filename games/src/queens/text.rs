//! Reading and drawing boards of queens.

use gametree::GameState;
use gametree::cli::{Input, InputError, Playable, highlight};

use super::{LARGEST, Queens};
use crate::grid;

impl Playable for Queens {
    const FORMAT: &str =
        "A board size from 1 to 32, one a line. A move is the column of the next row's queen.";
    const EXAMPLE: &str = "8";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let row = input.row("a board size")?;
        match row.numbers("a board size", 1..=LARGEST)?[..] {
            [size] => Ok(Self::empty(size)),
            _ => Err(row.error("this row has several sizes; write one a line")),
        }
    }

    /// Draws only the next row, because the state does not record where the earlier queens are.
    fn draw(&self) -> String {
        if self.free == 0 {
            return "all queens stand".into();
        }
        let cells = grid::draw(1, self.size as usize, |_, column| match column as u8 {
            column if self.free >> column & 1 == 0 => highlight('Q'),
            column if self.moves().any(|safe| safe == column) => ".".into(),
            _ => "x".into(),
        });
        format!("row {}: {cells}", self.size - self.free.count_ones() + 1)
    }

    fn move_name(&self, column: u8) -> String {
        (column + 1).to_string()
    }
}
