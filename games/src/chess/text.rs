//! Reading and drawing positions.

use cozy_chess::util::{display_uci_move, parse_san_move};
use cozy_chess::{Color, Move, Square};
use gametree::cli::{Input, InputError, Playable, Row, highlight};
use gametree::{GameState, TwoPlayer};

use super::{Chess, NULL_MOVE, fen};
use crate::grid;

/// Whether a row is a part of the diagram that `draw` puts above the FEN.
fn is_diagram(row: Row) -> bool {
    (8..=9).contains(&row.words().count()) && row.words().all(|word| word.len() == 1)
}

impl Chess {
    /// A value and its line in the words of UCI, for the mover: `cp 35 pv e2e4` or `mate -1 pv
    /// ...`.
    pub(super) fn describe(&self, value: i32, line: &[Move]) -> String {
        let (mut game, mut names) = (self.clone(), String::new());
        for &mv in line {
            names = names + " " + &game.move_name(mv);
            game.apply(mv);
        }
        let is_mate = value.abs() == Chess::MATE && game.result() == Some(value);
        let value = value * self.turn().sign();
        let score = if is_mate {
            format!("mate {}", line.len().div_ceil(2) as i32 * value.signum())
        } else {
            format!("cp {value}")
        };
        if line.is_empty() { score } else { format!("{score} pv{names}") }
    }
}

impl Playable for Chess {
    const FORMAT: &str = "One position a line, in FEN or EPD. The fields after the side to move may be left out.\n\
        The answer is for the mover: `cp N` in centipawns or `mate N` in moves, then `pv` and the line.\n\
        A move is written as in UCI: e2e4, e1g1 to castle, e7e8q to promote.";
    const EXAMPLE: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
    const SYMBOLS: &str = "/-";
    const COMMENT_MARKER: Option<char> = Some('%');

    fn read(input: &mut Input) -> Result<Self, InputError> {
        while input.peek()?.is_some_and(is_diagram) {
            input.row("a diagram")?;
        }
        let row = input.row("the position in FEN")?;
        // In a table, a number in the next cell is not the halfmove clock. But EPD also ends each
        // of its operations with a semicolon.
        let cell = row.fields().find(|cell| cell.split(' ').rev().skip(1).any(fen::is_placement));
        let has_operations = row.words().any(|word| word == "hmvc");
        let length = cell.filter(|_| !has_operations).map_or(usize::MAX, |cell| {
            cell.split_whitespace().skip_while(|word| !fen::is_placement(word)).count()
        });
        let from_placement = row.words().skip_while(|word| !fen::is_placement(word));
        let words: Vec<_> = from_placement.take(length.max(2)).collect();
        if words.is_empty() {
            return Err(row.error(format_args!(
                "this line has no position; write one in FEN, such as {}",
                Self::EXAMPLE
            )));
        }
        let game = fen::read(&words).map_err(|cause| row.error(cause));
        input.rule_out_title();
        game
    }

    fn opening() -> Result<Self, InputError> {
        Ok(Self::default())
    }

    fn draw(&self) -> String {
        let board = grid::draw(9, 9, |row, column| match (row, column) {
            (8, 0) => " ".into(),
            (8, _) => grid::letter(column - 1).into(),
            (_, 0) => (8 - row).to_string(),
            _ => {
                let square = Square::index(8 * (7 - row) + column - 1);
                let letter = self.0.piece_on(square).map_or('.', char::from);
                match self.0.color_on(square) {
                    Some(Color::White) => highlight(letter.to_ascii_uppercase()),
                    _ => letter.into(),
                }
            }
        });
        format!("{board}{}\n", self.0)
    }

    fn move_name(&self, mv: Move) -> String {
        if mv == NULL_MOVE { "0000".into() } else { display_uci_move(&self.0, mv).to_string() }
    }

    /// `--after` also takes standard algebraic notation, such as `Nf3` and `O-O`.
    fn expand_move_name(&self, word: &str) -> Vec<String> {
        vec![parse_san_move(&self.0, word).map_or(word.into(), |mv| self.move_name(mv))]
    }

    fn answer(&self, value: i128, line: &[Move]) -> Option<String> {
        Some(self.describe(value.try_into().ok()?, line))
    }
}
