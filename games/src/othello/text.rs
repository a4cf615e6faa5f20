//! Reading and drawing positions.

use gametree::Player;
use gametree::cli::{Input, InputError, Playable, highlight};

use super::{Othello, PASS, diagram, ggf, transcript};
use crate::grid;

impl Playable for Othello {
    const FORMAT: &str = "The 64 cells from a1 to h8, row by row, as X, O or -; a space; and X or O to move.\n\
        The cells may also be 8 rows of 8. Anything after a `;` is ignored.\n\
        A position may also be the moves from the opening, as in f5d6c3, or a GGF record.\n\
        The answer is the mover's final lead in discs. A move is a cell, as in d3, or pass.";
    const EXAMPLE: &str = "--OOO-OXOOOOOOXXOOXXOXOXOOXOXOXXOOXOOOOX-OXXX---OOXXOOO---XOOOOO X";
    const SYMBOLS: &str = "XO*-._";
    const COMMENT_MARKER: Option<char> = Some('%');

    fn read(input: &mut Input) -> Result<Self, InputError> {
        if let Some(game) = transcript::read(input)? {
            Ok(game)
        } else if input.peek()?.is_some_and(ggf::starts_record) {
            ggf::read(input)
        } else {
            diagram::read(input)
        }
    }

    fn opening() -> Result<Self, InputError> {
        Ok(Self::new())
    }

    fn draw(&self) -> String {
        let crosses = if self.turn == Player::First { self.mine } else { self.theirs };
        let board = grid::draw(9, 9, |row, column| match (row, column) {
            (0, 0) => " ".into(),
            (0, _) => grid::letter(column - 1).into(),
            (_, 0) => row.to_string(),
            _ => match 1 << (8 * row + column - 9) {
                cell if crosses & cell != 0 => highlight('X'),
                cell => if self.empty() & cell == 0 { "O" } else { "." }.into(),
            },
        });
        let (x, all) = (crosses.count_ones(), self.empty().count_zeros());
        let mover = match self.turn {
            _ if self.is_over() => "",
            Player::First => "; X to move",
            Player::Second => "; O to move",
        };
        format!("{board}X {x}, O {}{mover}\n", all - x)
    }

    fn move_name(&self, mv: u8) -> String {
        if mv == PASS { "pass".into() } else { grid::cell_name(mv % 8, mv / 8) }
    }

    fn expand_move_name(&self, word: &str) -> Vec<String> {
        transcript::move_names(*self, word)
    }

    fn answer(&self, value: i128, _: &[u8]) -> Option<String> {
        Some((value * i128::from(self.turn.sign())).to_string())
    }
}
