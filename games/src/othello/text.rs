//! Reading and drawing positions.

use gametree::Player;
use gametree::cli::{Input, InputError, Playable, Row, highlight};

use super::{Othello, PASS};
use crate::grid;

/// The cells, and the side to move.
const SIGNS: usize = 65;

/// Whose disc a sign is, or `None` for an empty cell.
fn owner(sign: char) -> Result<Option<Player>, char> {
    match sign.to_ascii_uppercase() {
        'X' | 'B' | '*' => Ok(Some(Player::First)),
        'O' | 'W' => Ok(Some(Player::Second)),
        '-' | '.' | '_' => Ok(None),
        _ => Err(sign),
    }
}

/// The signs of a row that should bring their number to `wanted`. What follows them after a
/// semicolon is ignored, and `true` says that something else follows them.
fn signs_of(row: Row, wanted: usize) -> Result<(Vec<Option<Player>>, bool), InputError> {
    let mut signs = Vec::new();
    // Two positions on a line are enough to tell what is wrong with it.
    for word in row.words().take(2 * SIGNS) {
        let (before, rest) = row.text().split_at(word.as_ptr().addr() - row.text().as_ptr().addr());
        let is_remark =
            before.trim_end_matches(|c: char| c != ';' && owner(c).is_err()).ends_with(';');
        // A spreadsheet may put a semicolon before the side, which then has its field to itself.
        let field = rest.split(';').next().unwrap_or("");
        if is_remark
            && signs.len() + 1 == wanted
            && field.chars().filter(|c| c.is_alphabetic()).count() > 1
        {
            break;
        }
        match word.chars().map(owner).collect::<Result<Vec<_>, _>>() {
            Ok(more) if signs.len() != wanted || !is_remark || more.len() >= SIGNS - 1 => {
                signs.extend(more);
            }
            _ if signs.len() == wanted => return Ok((signs, !is_remark)),
            Ok(_) => break,
            Err(sign) => {
                let place = signs.len() + 1 + word.chars().take_while(|&c| c != sign).count();
                return Err(row.error(format_args!(
                    "sign {place}, {sign:?}, is not a cell or a side; write X, O or -"
                )));
            }
        }
    }
    Ok((signs, false))
}

impl Playable for Othello {
    const FORMAT: &str = "The 64 cells from a1 to h8, row by row, as X, O or -; a space; and X or O to move.\n\
        The cells may also be 8 rows of 8. Anything after a `;` is ignored.\n\
        The answer is the mover's final lead in discs. A move is a cell, as in d3, or pass.";
    const EXAMPLE: &str = "--OOO-OXOOOOOOXXOOXXOXOXOOXOXOXXOOXOOOOX-OXXX---OOXXOOO---XOOOOO X";
    const SYMBOLS: &str = "XO*-._";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let (mut signs, mut line) = (Vec::new(), 0);
        while signs.len() < SIGNS {
            let (wanted, next_row) = (SIGNS - signs.len(), signs.len() / 8 + 1);
            let row = match wanted {
                1 => input.row("X or O to move, after the 64 cells")?,
                _ => input.row(format_args!("row {next_row} of the board"))?,
            };
            let (found, has_more) = signs_of(row, wanted)?;
            let is_part = found.len() == 8 && wanted > 8
                || found.len() == 64 && row.words().count() != 2 && wanted == SIGNS;
            let is_long_row = wanted == 9 && row.words().next().is_some_and(|word| word.len() == 9);
            if found.len() != wanted && !is_part || is_long_row {
                let (count, due) = (
                    found.len(),
                    if wanted == 1 {
                        "X or O to move is due"
                    } else {
                        "write 64 cells, or 8 rows of 8, and then X or O to move"
                    },
                );
                return Err(row.error(format_args!("this row has {count} sign(s); {due}")));
            }
            line = row.line();
            signs.extend(found);
            if has_more {
                input.note(line, "what follows the side to move is ignored");
            }
        }
        let turn = signs[SIGNS - 1]
            .ok_or_else(|| InputError::new(line, "the side to move must be X or O"))?;
        let discs = |player| {
            (0..64).filter(|&cell| signs[cell] == Some(player)).map(|cell| 1 << cell).sum()
        };
        Ok(Self::from_discs(discs(turn), discs(turn.other()), turn))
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

    fn answer(&self, value: i128, _: &[u8]) -> Option<String> {
        Some((value * i128::from(self.turn.sign())).to_string())
    }
}
