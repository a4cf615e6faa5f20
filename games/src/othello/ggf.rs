//! Reads the last position of a record in the Generic Game Format of the GGS server.
//!
//! A record is `(;`, properties such as `BO[8 ... *]` for the start and `B[d3]` for a move, and
//! `;)`.

use gametree::Player;
use gametree::cli::{Input, InputError, Row};

use super::{Othello, diagram, transcript};

/// Whether a row starts a record. The archives of GGS put the number of records before it.
pub(super) fn starts_record(row: Row) -> bool {
    row.text()
        .trim_start_matches(|c: char| c.is_ascii_digit() || " \t,\"".contains(c))
        .starts_with("(;")
}

pub(super) fn read(input: &mut Input) -> Result<Othello, InputError> {
    input.rule_out_title();
    let row = input.row("a record")?;
    let (line, mut text) = (row.line(), row.text().to_owned());
    let mut has_ended = text.contains(";)");
    while !has_ended {
        let row = input.row("`;)` to end the record")?;
        has_ended = row.text().contains(";)");
        text.extend([" ", row.text()]);
    }
    parse(&text).map_err(|message| InputError::new(line, message))
}

fn parse(text: &str) -> Result<Othello, String> {
    if text.matches("(;").count() > 1 {
        return Err("a second record starts before this line or record ends; end each record with `;)` and a new line".into());
    }
    let (mut game, mut rest) = (None, text);
    while let Some((before, after)) = rest.split_once('[') {
        let value;
        (value, rest) = after.split_once(']').ok_or("a `[` is not closed; add the `]`")?;
        let name = before.trim_end().rsplit(|c: char| !c.is_ascii_alphabetic()).next();
        match name.unwrap_or("") {
            "GM" if !["othello", "reversi"].iter().any(|name| value.eq_ignore_ascii_case(name)) => {
                return Err("`GM` names another game; give a record with `GM[Othello]`".into());
            }
            "TY" if value.contains(['a', 'A']) => {
                return Err(
                    "`TY` says that the fewest discs win; give a record of standard Othello".into(),
                );
            }
            "BO" => game = Some(parse_board(value)?),
            "B" => game = Some(play(game, Player::First, value)?),
            "W" => game = Some(play(game, Player::Second, value)?),
            _ if before.trim_end().ends_with(|c: char| c.is_ascii_uppercase()) => {}
            _ => return Err(
                "a value in brackets has no name in capitals; write a move as `B[d3]` or `W[c5]`"
                    .into(),
            ),
        }
    }
    game.ok_or_else(|| NO_BOARD.into())
}

const NO_BOARD: &str = "the record has no start position; add `BO[...]` before the moves";

/// Parses the size, the cells and the side to move.
fn parse_board(value: &str) -> Result<Othello, &'static str> {
    let signs = value.trim_start().strip_prefix('8').and_then(|cells| {
        let characters = cells.chars().filter(|c| !c.is_whitespace());
        characters.map(diagram::parse_sign).collect::<Result<Vec<_>, _>>().ok()
    });
    match signs.as_deref() {
        Some([cells @ .., Some(turn)]) if cells.len() == 64 => Ok(diagram::position(cells, *turn)),
        _ => Err(
            "`BO` is not a board of 8x8; write 8, then 64 cells as `*`, `O` or `-`, and the side to move",
        ),
    }
}

/// Plays the move of a value such as `d3/1.5/0.02`, in which an evaluation and a time follow.
fn play(game: Option<Othello>, player: Player, value: &str) -> Result<Othello, String> {
    let mut game = game.ok_or(NO_BOARD)?;
    let name = value.split('/').next().unwrap_or("").trim();
    let (moves, rest) = transcript::split_moves(name);
    let (&[mv], "") = (&moves[..], rest) else {
        let name: String = name.chars().take(20).collect();
        return Err(format!("{name:?} is not a move; write a cell such as d3, or PA for a pass"));
    };
    transcript::play_omitted_pass(&mut game, mv);
    if game.turn != player {
        return Err(format!("the move {name} is out of turn; add the missing move before it"));
    }
    transcript::play(game, &[mv])
}
