//! Reads a position from the moves that lead to it, such as `f5d6c3`.

use gametree::cli::{Input, InputError, Playable, Row};
use gametree::{Bits, GameState};

use super::{Othello, PASS};
use crate::grid;

/// A shorter list of moves with other words after it may be a title, as in `F5 D6 openings`.
const MAX_TITLE_MOVES: usize = 15;

/// Splits a word such as `f5d6`, `3.c4` or `pass` into its moves and the text that follows them.
pub(super) fn split_moves(word: &str) -> (Vec<u8>, &str) {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_number = after_digits.strip_prefix(['.', ')']).filter(|_| after_digits != word);
    let (mut moves, mut rest) = (Vec::new(), after_number.unwrap_or(word));
    loop {
        let starts_with = |name: &&str| {
            rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
        };
        let pass = ["pass", "pa", "ps", "--"].into_iter().find(starts_with);
        match (pass, rest.as_bytes()) {
            (Some(_), _) => moves.push(PASS),
            (None, &[column @ (b'a'..=b'h' | b'A'..=b'H'), row @ b'1'..=b'8', ..]) => {
                moves.push(8 * (row - b'1') + (column.to_ascii_lowercase() - b'a'));
            }
            _ => return (moves, rest),
        }
        rest = &rest[pass.map_or(2, str::len)..];
    }
}

/// Plays a pass if the mover has no other move and `next_move` is not that pass. It returns whether
/// it did.
pub(super) fn play_omitted_pass(game: &mut Othello, next_move: u8) -> bool {
    let must_pass = next_move != PASS && game.legal_cells == 0 && !game.is_over();
    if must_pass {
        game.apply(PASS);
    }
    must_pass
}

/// Plays `moves`, among which forced passes may be left out. The error names an illegal move.
pub(super) fn play(mut game: Othello, moves: &[u8]) -> Result<Othello, String> {
    for &mv in moves {
        play_omitted_pass(&mut game, mv);
        if !game.moves().contains(&mv) {
            let name = game.move_name(mv);
            // Transcripts number the discs that are played, and not the passes.
            let number = game.empty().count_zeros().saturating_sub(3);
            if game.is_over() {
                return Err(format!("{name} comes after the end of the game; remove it"));
            }
            let legal: Vec<_> = Bits::new(game.legal_cells).map(|mv| game.move_name(mv)).collect();
            let legal = legal.join(" ");
            return Err(format!("move {number}, {name}, is not legal; the moves are: {legal}"));
        }
        game.apply(mv);
    }
    Ok(game)
}

/// The names of the moves in `word`, with the forced passes that it leaves out. Text that is not a
/// move, or not a legal one, is the last name, so that the command line reports it.
pub(super) fn move_names(mut game: Othello, word: &str) -> Vec<String> {
    let (word, mut names) = (word.replace(',', ""), Vec::new());
    let (moves, rest) = split_moves(&word);
    for mv in moves {
        if play_omitted_pass(&mut game, mv) {
            names.push(game.move_name(PASS));
        }
        names.push(game.move_name(mv));
        if !game.moves().contains(&mv) {
            return names;
        }
        game.apply(mv);
    }
    names.extend((!rest.is_empty()).then(|| rest.to_owned()));
    names
}

fn can_start_game(moves: &[u8]) -> bool {
    play(Othello::new(), moves).is_ok()
}

/// What follows the moves of a row.
#[derive(PartialEq)]
enum Ending {
    Nothing,
    /// A name or a result, for example.
    Remark,
    /// A move with a mistake in it. This holds the start of its text.
    Typo(String),
}

/// A row of a transcript.
struct MoveRow {
    line: u64,
    moves: Vec<u8>,
    ending: Ending,
}

impl MoveRow {
    /// Returns `None` if the row does not start with a move.
    fn parse(row: Row) -> Option<Self> {
        let is_moves = |word: &str| split_moves(word).1.is_empty();
        let has_digit_after_letter = |word: &str| matches!(word.as_bytes(), [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic());
        // In a row of only moves, semicolons separate the moves. Otherwise one starts a remark.
        let has_only_moves = row.words().all(is_moves);
        let end = row.text().find(';').filter(|_| !has_only_moves).unwrap_or(row.text().len());
        let mut words = row.words().take_while(|word| grid::split_at_word(row, word).0.len() < end);
        let mut ending = if has_only_moves { Ending::Nothing } else { Ending::Remark };
        let mut moves = Vec::new();
        while let Some(word) = words.next() {
            let (more, rest) = split_moves(word);
            let has_cell = more.iter().any(|&mv| mv != PASS);
            if rest.is_empty() || has_cell {
                moves.extend(more);
            }
            if !rest.is_empty() {
                if has_cell || has_digit_after_letter(rest) || words.any(has_digit_after_letter) {
                    ending = Ending::Typo(rest.chars().take(8).collect());
                }
                break;
            }
        }
        // A row of dashes is the start of a board, and not a list of passes.
        moves.iter().any(|&mv| mv != PASS).then_some(Self { line: row.line(), moves, ending })
    }

    /// Takes this row from the input, and plays its moves from `game`.
    fn take(&self, input: &mut Input, game: Othello) -> Result<Othello, InputError> {
        input.row("the moves")?;
        let game =
            play(game, &self.moves).map_err(|message| InputError::new(self.line, message))?;
        match &self.ending {
            Ending::Nothing => {}
            Ending::Remark => input.note(self.line, "what follows the moves, or a `;`, is ignored"),
            Ending::Typo(text) => {
                let remedy = "write each move as a letter a to h and a digit 1 to 8";
                return Err(InputError::new(
                    self.line,
                    format!("{text:?} is not a move; {remedy}"),
                ));
            }
        }
        Ok(game)
    }
}

/// Reads a transcript, if one starts at the next row. A later row continues the transcript unless
/// it can start a game.
pub(super) fn read(input: &mut Input) -> Result<Option<Othello>, InputError> {
    let Some(first) = input.peek()?.and_then(MoveRow::parse) else { return Ok(None) };
    if first.ending == Ending::Remark
        && first.moves.len() <= MAX_TITLE_MOVES
        && input.peek_second()?.is_some_and(|row| MoveRow::parse(row).is_none())
    {
        return Ok(None);
    } else if first.moves.get(..2).is_some_and(can_start_game) {
        input.rule_out_title();
    }
    let mut game = first.take(input, Othello::new())?;
    while !game.is_over()
        && let Some(next) = input.peek()?.and_then(MoveRow::parse)
    {
        let can_continue = play(game, &next.moves).is_ok();
        if can_start_game(&next.moves) {
            if can_continue {
                input.note(
                    next.line,
                    "this line is read as a new game; if it continues the line above, join the two",
                );
            }
            break;
        } else if !can_continue && can_start_game(&next.moves[..1]) {
            // The row is a new game with a mistake, so this game still gets its answer.
            break;
        }
        game = next.take(input, game)?;
    }
    Ok(Some(game))
}
