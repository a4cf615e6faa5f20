//! Reads boards of digits or letters, full or part-played, and the diagram that `draw` writes.

use std::collections::BTreeSet;

use gametree::cli::{Input, InputError, Row};

use super::{COLOURS, MAX_SIDE, SameGame};
use crate::grid::{self, BoardRow};

/// What `draw` writes for a board with no cells.
pub(super) const EMPTY_BOARD: &str = "the board is empty";

#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Empty,
    /// A colour or, at the start of a row of a diagram, the number of the row.
    Number(u8),
    Letter(char),
}

impl Symbol {
    fn from_char(character: char) -> Option<Self> {
        match character {
            '.' => Some(Self::Empty),
            '0'..='9' => Some(Self::Number(character as u8 - b'0')),
            _ => character.is_ascii_alphabetic().then_some(Self::Letter(character)),
        }
    }
}

/// The symbols of a row: the characters of its only word, or else one for each word.
fn symbols_of(row: Row) -> Result<Vec<Symbol>, InputError> {
    let words: Vec<_> = row.words().collect();
    let characters = |word: &str| word.chars().map(Symbol::from_char).collect::<Option<Vec<_>>>();
    if let [word] = words[..]
        && let Some(symbols) = characters(word)
    {
        return Ok(symbols);
    }
    let symbol = |(column, word): (usize, &str)| match (characters(word).as_deref(), word.parse()) {
        (Some(&[symbol]), _) => Ok(symbol),
        _ if matches!(word, "-1" | "-1.0" | "−1") => Ok(Symbol::Empty),
        (_, Ok(label)) if column == 0 => Ok(Symbol::Number(label)),
        _ => row.number(word, "a colour", 0..=9).map(Symbol::Number),
    };
    words.into_iter().enumerate().map(symbol).collect()
}

fn letters_in<'a>(symbols: impl IntoIterator<Item = &'a Symbol>) -> BTreeSet<char> {
    let letter =
        |symbol: &Symbol| if let Symbol::Letter(letter) = *symbol { Some(letter) } else { None };
    symbols.into_iter().filter_map(letter).collect()
}

fn has_both_cases<'a>(letters: impl IntoIterator<Item = &'a char>) -> bool {
    letters.into_iter().map(char::is_ascii_uppercase).collect::<BTreeSet<_>>().len() == 2
}

/// Whether the second row is a row of letters in one case, and has every letter of the first row.
/// The first row is then a row of colours, even if it has a mistake.
fn starts_with_colours(input: &mut Input) -> Result<bool, InputError> {
    let first = input.peek()?.map_or("", Row::text).chars().filter(char::is_ascii_alphabetic);
    let first: BTreeSet<_> = first.collect();
    let second = input.peek_second()?.and_then(|row| symbols_of(row).ok());
    let second = letters_in(second.iter().flatten());
    let is_colour = |letter: &char| second.iter().any(|colour| colour.eq_ignore_ascii_case(letter));
    Ok(first.len() > 1 && first.iter().all(is_colour) && !has_both_cases(&second))
}

/// Refuses a first row that has letters, unless it starts a board of letters. The input then skips
/// the row if it looks like a title.
fn refuse_title(input: &mut Input) -> Result<(), InputError> {
    let Some(row) = input.peek()? else { return Ok(()) };
    let (line, first) = (row.line(), symbols_of(row)?);
    let letters = letters_in(&first);
    if letters.is_empty() {
        return Ok(());
    }
    if let Some(row) = input.peek_second()?
        && let Ok(second) = symbols_of(row)
    {
        let has_digit =
            first.iter().chain(&second).any(|symbol| matches!(symbol, Symbol::Number(_)));
        let next_letters = letters_in(&second);
        // A row with a mistake in its length still has the colours of the next row.
        let has_same_colours =
            letters.is_subset(&next_letters) || letters.is_superset(&next_letters);
        let lines_up = first.len() == second.len() && row.line() == line + 1;
        if first.len() > 1
            && !has_digit
            && !has_both_cases(letters.union(&next_letters))
            && (lines_up || has_same_colours)
        {
            return Ok(());
        }
    }
    Err(InputError::new(
        line,
        "this row has letters, but starts no board of letters; write every colour as a digit, or every colour as a letter, all in one case",
    ))
}

/// Removes the labels of a diagram, and returns whether it is one. Its rows are numbered down to 1,
/// and a last row has the letters of the columns.
fn remove_labels(rows: &mut Vec<BoardRow<Symbol>>) -> bool {
    let Some((footer, board)) = rows.split_last() else { return false };
    let is_diagram = board.first().is_some_and(|row| row.cells.len() == footer.cells.len() + 1)
        && footer.cells.iter().zip('a'..).all(|(&cell, letter)| cell == Symbol::Letter(letter))
        && board.iter().rev().zip(1..).all(|(row, label)| row.cells[0] == Symbol::Number(label));
    if is_diagram {
        rows.pop();
        for row in rows {
            row.cells.remove(0);
        }
    }
    is_diagram
}

/// Converts symbols to colours. Letters are numbered in the order in which they first appear.
fn to_colours(rows: &[BoardRow<Symbol>]) -> Result<Vec<Vec<Option<u8>>>, InputError> {
    let (mut letters, mut has_digits, mut colours) = (Vec::new(), false, Vec::new());
    for row in rows {
        let colour = |&symbol: &Symbol| match symbol {
            Symbol::Empty => None,
            Symbol::Number(digit) => {
                has_digits = true;
                Some(digit)
            }
            Symbol::Letter(letter) => {
                if !letters.contains(&letter) {
                    letters.push(letter);
                }
                letters.iter().position(|&known| known == letter).map(|colour| colour as u8)
            }
        };
        let cells: Vec<_> = row.cells.iter().map(colour).collect();
        if has_digits && !letters.is_empty() || has_both_cases(&letters) {
            return Err(InputError::new(
                row.line,
                "from this row on, the board mixes digits, small letters or capitals; use one kind, and begin a title with `# `",
            ));
        } else if cells.iter().flatten().any(|&colour| usize::from(colour) >= COLOURS) {
            return Err(InputError::new(
                row.line,
                "a colour in this row is out of range; write 0 to 9, or up to ten different letters",
            ));
        }
        colours.push(cells);
    }
    Ok(colours)
}

/// Refuses empty cells that no play can leave. They may mean that the board is upside down.
fn check_gravity(rows: &[BoardRow<Symbol>]) -> Result<(), InputError> {
    let is_gap =
        |(filled, empty): (&Symbol, &Symbol)| *filled != Symbol::Empty && *empty == Symbol::Empty;
    for (above, below) in rows.iter().zip(&rows[1..]) {
        if let Some(column) = above.cells.iter().zip(&below.cells).position(is_gap) {
            return Err(InputError::new(
                below.line,
                format_args!(
                    "column {} is empty below a colour; cells fall, so write the top row first",
                    column + 1
                ),
            ));
        }
    }
    let bottom = &rows[rows.len() - 1];
    match bottom.cells[1..].iter().zip(&bottom.cells).position(is_gap) {
        Some(column) => Err(InputError::new(
            bottom.line,
            format_args!(
                "column {} is empty, and a later one is not; columns close to the left, so remove it",
                column + 1
            ),
        )),
        None => Ok(()),
    }
}

pub(super) fn read(input: &mut Input) -> Result<SameGame, InputError> {
    if input.peek()?.is_some_and(|row| row.words().eq(EMPTY_BOARD.split(' '))) {
        return input.row("a board").map(|_| SameGame::new(&[]));
    }
    if starts_with_colours(input)? {
        input.rule_out_title();
    }
    refuse_title(input)?;
    let mut rows = grid::take_rows(input, MAX_SIDE + 1, symbols_of)?;
    let min_side = if remove_labels(&mut rows) { 1 } else { 2 };
    grid::check_rectangle(input, &rows, min_side..=MAX_SIDE)?;
    let colours = to_colours(&rows)?;
    check_gravity(&rows)?;
    let later_letters = letters_in(rows[1..].iter().flat_map(|row| &row.cells));
    if letters_in(&rows[0].cells).difference(&later_letters).count() > 1 {
        input.note(rows[0].line, "this row is read as colours, although no other row has some of them; if it is a title, begin it with `# `");
    }
    Ok(SameGame::new(&colours))
}
