//! Reading and drawing games of Pig.

use gametree::cli::{Input, InputError, Playable, Row};

use super::{Move, Pig};

const MAX_GOAL: u16 = 999;
const PLAYERS: [&str; 2] = ["first", "second"];

/// Reads the sentence that `draw` writes, or returns `None` for any other row.
fn read_drawing(row: Row) -> Option<Result<Pig, InputError>> {
    let words: Vec<_> = row.words().collect();
    let ["first", first, "second", second, "of", goal, mover, "has", "rolled", total] = words[..]
    else {
        return None;
    };
    let mover = PLAYERS.iter().position(|&player| player == mover)? as u8;
    Some(row.number(goal, "a goal", 1..=MAX_GOAL).and_then(|goal| {
        let score = |word| row.number(word, "a score", 0..=goal - 1);
        let total = row.number(total, "the total of a turn", 0..=goal + 5)?;
        Ok(Pig { scores: [score(first)?, score(second)?], total, mover, ..Pig::new(goal) })
    }))
}

impl Playable for Pig {
    const FORMAT: &str = "The goal, from 1 to 999, one a line. The answer is the first player's chance of winning.\n\
        A move is `roll` or `hold`, and an outcome is the face of the die.";
    const EXAMPLE: &str = "10";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let row = input.row("a goal")?;
        if let Some(game) = read_drawing(row) {
            input.rule_out_title();
            return game;
        }
        match row.numbers("a goal", 1..=MAX_GOAL)?[..] {
            [goal] => Ok(Self::new(goal)),
            _ => Err(row.error("this row has several goals; write one a line")),
        }
    }

    fn opening() -> Result<Self, InputError> {
        Ok(Self::new(100))
    }

    fn draw(&self) -> String {
        let Self { goal, scores: [first, second], total, mover, .. } = *self;
        let mover = PLAYERS[usize::from(mover)];
        format!("first {first}, second {second}, of {goal}; {mover} has rolled {total}")
    }

    fn move_name(&self, mv: Move) -> String {
        match mv {
            Move::Roll => "roll".into(),
            Move::Hold => "hold".into(),
            Move::Face(face) => face.to_string(),
        }
    }
}
