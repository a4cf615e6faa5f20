//! Reading and drawing positions.

use gametree::cli::{Input, InputError, Playable, highlight};
use gametree::{GameState, Player, TwoPlayer};

use super::{ConnectFour, column_cells, diagram};
use crate::grid;

impl Playable for ConnectFour {
    const FORMAT: &str = "The columns played, 1 to 7, a position a line, or `-` for the empty board.\n\
        A score or remark may follow. A board as `replay` draws it works too.\n\
        The answer is for the player to move:\n\
        0 for a draw, and else 22 minus the winner's stones, negative for a loss.";
    const EXAMPLE: &str = "44443333521";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        if diagram::is_next(input)? {
            return diagram::read(input);
        }
        let row = input.row("a position")?;
        // A score may follow the columns. But in `4 4 5` and `4,453`, the later words are more
        // columns.
        let is_columns = |word: &&str| word.bytes().all(|byte| (b'1'..=b'7').contains(&byte));
        let next_words: Vec<_> = row.words().skip(1).take(2).take_while(is_columns).collect();
        if next_words.first().is_some_and(|word| word.len() >= 3)
            || next_words.len() == 2 && row.words().take(3).all(|word| word.len() == 1)
        {
            return Err(row.error("the columns are separated; write them together, as in 4453"));
        }
        let (line, is_ambiguous) = (row.line(), next_words.len() == 2);
        let is_shifted =
            row.text().starts_with([',', ';']) && row.words().all(|word| word.len() <= 2);
        let mut game = Self::new();
        let columns = row.words().next().filter(|&word| word != "-").unwrap_or("");
        for (number, character) in (1..).zip(columns.chars()) {
            let column = (character as u8).wrapping_sub(b'1');
            let cause = match character {
                '1'..='7' if game.result().is_some() => {
                    "comes after the end of the game; remove it"
                }
                '1'..='7' if game.playable() & column_cells(column) == 0 => {
                    "is into a full column; a column holds 6 stones"
                }
                '1'..='7' => {
                    game.apply(column);
                    continue;
                }
                '0' => {
                    "is not a column; they count from 1, so if yours count from 0, add 1 to each"
                }
                _ => "is not a column; write 1 to 7",
            };
            return Err(row.error(format_args!("move {number}, {character:?}, {cause}")));
        }
        if is_shifted {
            input.note(line, "the first cell is empty, so the next is read as the columns; write `-` for the empty board");
        } else if is_ambiguous {
            input.note(line, "what follows the first space is ignored; if those are columns too, write them together");
        }
        Ok(game)
    }

    fn opening() -> Result<Self, InputError> {
        Ok(Self::new())
    }

    fn draw(&self) -> String {
        let first = if self.turn() == Player::First { self.mine } else { self.mine ^ self.all };
        grid::draw(7, 7, |row, column| {
            match row.checked_sub(1).map(|row| 1 << (column * 7 + 5 - row)) {
                None => (column + 1).to_string(),
                Some(cell) if first & cell != 0 => highlight('X'),
                Some(cell) => if self.all & cell == 0 { "." } else { "O" }.into(),
            }
        })
    }

    fn move_name(&self, column: u8) -> String {
        (column + 1).to_string()
    }

    fn legal_moves(&self) -> Vec<u8> {
        (0..7).filter(|&column| self.playable() & column_cells(column) != 0).collect()
    }

    fn answer(&self, value: i128, _: &[u8]) -> Option<String> {
        Some((value * i128::from(self.turn().sign())).to_string())
    }
}
