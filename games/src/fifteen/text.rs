//! Reading and drawing sliding puzzles.

use gametree::cli::{Input, InputError, Playable};

use super::Fifteen;
use crate::{Bits, grid};

impl Playable for Fifteen {
    const FORMAT: &str = "16 or 9 numbers on a line, or as rows; 0 is the blank.\n\
        The goal has the tiles in order, with the blank last. A move is the tile that slides.";
    const EXAMPLE: &str = "5 1 7 3\n9 2 11 4\n13 6 15 8\n0 10 14 12";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let width = input.peek()?.map_or(0, |row| row.words().count());
        let cells = if matches!(width, 3 | 9) { 9 } else { 16 };
        let (mut tiles, mut lines) = (Vec::new(), Vec::new());
        while tiles.len() < cells {
            let row =
                input.row(format_args!("row {} of the board", tiles.len() / width.max(1) + 1))?;
            let found = row.numbers("a tile", 0..=cells as u8 - 1)?;
            if found.len() != width || !matches!(width, 3 | 4 | 9 | 16) {
                let count = found.len();
                return Err(row.error(format_args!("this row has {count} number(s); write 16 or 9 on a line, or 4 rows of 4, or 3 rows of 3")));
            }
            for tile in found {
                if let Some(first) = tiles.iter().position(|&earlier| earlier == tile) {
                    let (first, last) = (lines[first], cells - 1);
                    return Err(row.error(format_args!("tile {tile} appears twice (first on line {first}); the board holds each of 0 to {last} once")));
                }
                tiles.push(tile);
                lines.push(row.line());
            }
        }
        Self::new(&tiles).ok_or_else(|| InputError::new(lines[0], "these tiles make no board"))
    }

    fn draw(&self) -> String {
        let side = self.frame.side;
        grid::draw(side, side, |row, column| match self.tile((row * side + column) as u8) {
            0 => " .".into(),
            tile => format!("{tile:2}"),
        })
    }

    fn move_name(&self, cell: u8) -> String {
        self.tile(cell).to_string()
    }

    fn legal_moves(&self) -> Vec<u8> {
        Bits::new(self.frame.neighbours[self.blank as usize].into()).collect()
    }
}
