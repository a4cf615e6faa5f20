//! Reading and drawing games of Pig.

use gametree::cli::{Input, InputError, Playable};

use super::{Move, Pig};

impl Playable for Pig {
    const FORMAT: &str = "The goal, from 1 to 999, one a line. The answer is the first player's chance of winning.\n\
        A move is `roll` or `hold`, and an outcome is the face of the die.";
    const EXAMPLE: &str = "10";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let row = input.row("a goal")?;
        match row.numbers("a goal", 1..=999)?[..] {
            [goal] => Ok(Self::new(goal)),
            _ => Err(row.error("this row has several goals; write one a line")),
        }
    }

    fn opening() -> Result<Self, InputError> {
        Ok(Self::new(100))
    }

    fn draw(&self) -> String {
        let Self { goal, scores: [first, second], total, mover, .. } = *self;
        let mover = ["first", "second"][usize::from(mover)];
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
