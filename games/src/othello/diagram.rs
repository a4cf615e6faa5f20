//! Reads a position from its 64 cells and the side to move.

use gametree::Player;
use gametree::cli::{Input, InputError, Row};

use super::Othello;
use crate::grid;

/// The 64 cells, and the side to move.
const SIGNS: usize = 65;

/// The owner of a cell, or `None` if it is empty. After the cells, the side to move.
pub(super) type Sign = Option<Player>;

pub(super) fn parse_sign(character: char) -> Result<Sign, char> {
    match character.to_ascii_uppercase() {
        'X' | 'B' | '*' => Ok(Some(Player::First)),
        'O' | 'W' => Ok(Some(Player::Second)),
        '-' | '.' | '_' => Ok(None),
        _ => Err(character),
    }
}

fn parse_side_name(word: &str) -> Option<Player> {
    let names = [("black", Player::First), ("white", Player::Second)];
    names.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, side)| side)
}

pub(super) fn position(cells: &[Sign], turn: Player) -> Othello {
    let discs =
        |player| (0..64).filter(|&cell| cells[cell] == Some(player)).map(|cell| 1 << cell).sum();
    Othello::from_discs(discs(turn), discs(turn.other()), turn)
}

/// The words of a row, without the number of the row at either end, or the size of a GGS board.
fn words_of(row: Row<'_>, row_number: usize) -> Vec<&str> {
    // Two positions on a line are enough to tell what is wrong with it.
    let mut words: Vec<_> = row.words().take(2 * SIGNS).collect();
    let is_label = |word: &str| word.parse() == Ok(row_number);
    if words.len() > 1 && (is_label(words[0]) || row_number == 1 && words[0] == "8") {
        words.remove(0);
        words.pop_if(|word| is_label(word));
    }
    words
}

/// Reads the signs of a row, when `wanted` more are needed. It also returns whether other text
/// follows them. A remark after a semicolon does not count as such text.
fn signs_of(row: Row, words: &[&str], wanted: usize) -> Result<(Vec<Sign>, bool), InputError> {
    let mut signs = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let (before, rest) = grid::split_at_word(row, word);
        let is_remark =
            before.trim_end_matches(|c: char| c != ';' && parse_sign(c).is_err()).ends_with(';');
        // A spreadsheet may put a semicolon before the side, which is then alone in its field.
        let field = rest.split(';').next().unwrap_or("");
        let is_side = field.chars().filter(|c| c.is_alphabetic()).count() <= 1
            || parse_side_name(grid::unquote(field)).is_some();
        if is_remark && signs.len() + 1 == wanted && !is_side {
            break;
        }
        let may_be_side = signs.len() < wanted && (wanted == 1 || !signs.is_empty());
        let parsed = match parse_side_name(word).filter(|_| may_be_side) {
            Some(side) => Ok(vec![Some(side)]),
            None => word.chars().map(parse_sign).collect(),
        };
        match parsed {
            Ok(more) if signs.len() != wanted || !is_remark || more.len() >= SIGNS - 1 => {
                signs.extend(more);
            }
            _ if signs.len() == wanted => {
                return Ok((signs, !is_remark && words[index..] != ["to", "move"]));
            }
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

/// Reads the caption that `draw` writes below the `cells`, such as `X 4, O 1; O to move`, if it is
/// the next row.
fn take_caption(input: &mut Input, cells: &[Sign]) -> Result<Option<Othello>, InputError> {
    let Some(row) = input.peek()? else { return Ok(None) };
    let words: Vec<_> = row.words().collect();
    let ["X", crosses, "O", noughts, ref rest @ ..] = words[..] else { return Ok(None) };
    let count = |player| cells.iter().filter(|&&cell| cell == Some(player)).count();
    let (x, o) = (count(Player::First), count(Player::Second));
    if (crosses.parse(), noughts.parse()) != (Ok(x), Ok(o)) {
        return Err(row.error(format_args!(
            "the board has {x} X and {o} O; correct the board or these counts"
        )));
    }
    let game =
        position(cells, if rest.first() == Some(&"O") { Player::Second } else { Player::First });
    let line = row.line();
    match rest {
        ["X" | "O", "to", "move"] => {}
        [] if game.is_over() => input.note(line, "the game is over, so the answer is X's lead"),
        _ => return Err(row.error("the side to move is missing; add `X to move` or `O to move`")),
    }
    input.row("the caption").map(|_| Some(game))
}

pub(super) fn read(input: &mut Input) -> Result<Othello, InputError> {
    let is_labelled = grid::take_column_letters(input)?;
    let (mut signs, mut line) = (Vec::new(), 0);
    while signs.len() < SIGNS {
        let (wanted, row_number) = (SIGNS - signs.len(), signs.len() / 8 + 1);
        let row = if wanted == 1 {
            if is_labelled && input.peek()?.is_some_and(grid::is_column_letters) {
                input.row("the letters of the columns")?;
            }
            if let Some(game) = take_caption(input, &signs)? {
                return Ok(game);
            }
            input.row("X or O to move, after the 64 cells")?
        } else {
            input.row(format_args!("row {row_number} of the board"))?
        };
        let words = words_of(row, row_number);
        let (found, has_more) = signs_of(row, &words, wanted)?;
        // Two words of 64 signs are 63 cells and the side. A last row of 9 may have a stray cell.
        let is_part = found.len() == 8 && wanted > 8
            || found.len() == 64 && words.len() != 2 && wanted == SIGNS;
        let is_long_row = wanted == 9 && words[0].len() == 9;
        if found.len() != wanted && !is_part || is_long_row {
            let remedy = match wanted {
                1 => "X or O to move is due",
                _ => "write 64 cells, or 8 rows of 8, and then X or O to move",
            };
            return Err(row.error(format_args!("this row has {} sign(s); {remedy}", found.len())));
        }
        line = row.line();
        signs.extend(found);
        if has_more {
            input.note(line, "what follows the side to move is ignored");
        }
    }
    let turn =
        signs[SIGNS - 1].ok_or_else(|| InputError::new(line, "the side to move must be X or O"))?;
    Ok(position(&signs, turn))
}
