//! Reading and drawing tanks.

use std::fmt;

use gametree::cli::{Input, InputError, Playable, Row, highlight};

use super::{Cell, TankError, TeenShark};
use crate::grid;

const ARROWS: [char; 8] = ['↑', '↖', '←', '↙', '↓', '↘', '→', '↗'];
/// In place of a fish number, these mark the shark and an empty cell of a game in progress.
const SHARK: u8 = 254;
const EMPTY: u8 = 255;

/// The fish that have been read, and the line of each row.
struct TankReader {
    values: [[u8; 2]; 64],
    count: usize,
    lines: [u64; 8],
    /// Whether the tank has the shark or an empty cell.
    is_in_progress: bool,
}

impl TankReader {
    /// Reads alternating numbers and directions, and returns how many values the row has. An arrow
    /// is a direction, and needs no space before it.
    fn read(&mut self, row: Row) -> Result<usize, InputError> {
        let first = self.count;
        for word in row.words() {
            if word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit()) {
                self.push(word.bytes().fold(0, |value, digit| value * 10 + (digit - b'0')));
            } else {
                self.read_unusual(row, word)?;
            }
        }
        Ok(self.count - first)
    }

    #[cold]
    fn read_unusual(&mut self, row: Row, word: &str) -> Result<(), InputError> {
        // Some keyboards add a variation selector after an arrow, which picks its text or emoji
        // form.
        let word = word.trim_end_matches(['\u{fe0e}', '\u{fe0f}']);
        let arrow = ARROWS.iter().position(|&arrow| word.ends_with(arrow));
        let number = arrow.and_then(|arrow| word.strip_suffix(ARROWS[arrow])).unwrap_or(word);
        if matches!(number, "S" | ".") && self.count.is_multiple_of(2) {
            self.is_in_progress = true;
            self.push(if number == "S" { SHARK } else { EMPTY });
            if number == "." {
                // An empty cell is drawn with no direction, so any direction completes its pair.
                self.push(1);
            }
        } else if !number.is_empty() {
            let (what, largest) = [("a fish", 64), ("a direction", 8)][self.count % 2];
            self.push(row.number(number, what, 1..=largest)?);
        }
        match arrow {
            Some(_) if self.count.is_multiple_of(2) => {
                return Err(row.error(
                    "an arrow stands where a fish belongs; write each number, then its direction",
                ));
            }
            Some(arrow) => self.push(arrow as u8 + 1),
            None => {}
        }
        Ok(())
    }

    fn push(&mut self, value: u8) {
        if let Some(fish) = self.values.get_mut(self.count / 2) {
            fish[self.count % 2] = value;
        }
        self.count += 1;
    }

    fn tank(&mut self, side: usize) -> Result<TeenShark, InputError> {
        if self.is_in_progress { self.tank_in_progress(side) } else { self.full_tank(side) }
    }

    /// Puts the missing fish into the cells of the shark and the empty cells, and then eats them.
    #[cold]
    fn tank_in_progress(&mut self, side: usize) -> Result<TeenShark, InputError> {
        let numbers: Vec<_> = self.values[..side * side].iter().map(|fish| fish[0]).collect();
        let indices_of = |marker| (0..numbers.len()).filter(|&at| numbers[at] == marker).collect();
        let (mut eaten, sharks): (Vec<_>, Vec<_>) = (indices_of(EMPTY), indices_of(SHARK));
        let [shark] = sharks[..] else {
            return Err(InputError::new(
                self.lines[0],
                format_args!(
                    "this tank has {} sharks; a game in progress has one `S`, and a new game has a fish in every cell",
                    sharks.len()
                ),
            ));
        };
        // The shark stays in the cell that it eats last.
        eaten.push(shark);
        for (&at, missing) in eaten.iter().zip((1..=64).filter(|fish| !numbers.contains(fish))) {
            self.values[at][0] = missing;
        }
        let mut tank = self.full_tank(side)?;
        for at in eaten {
            tank.eat((at / side * 8 + at % side) as Cell);
        }
        tank.look_for_prey();
        Ok(tank)
    }

    fn full_tank(&self, side: usize) -> Result<TeenShark, InputError> {
        let (fish, largest) = (self.values.map(<(u8, u8)>::from), side * side);
        let line = |at: usize| self.lines[at / side];
        let rule = format_args!("a {side}x{side} tank holds each of 1 to {largest} once");
        TeenShark::new(&fish[..largest]).map_err(|error| match error {
            TankError::Twice(first, at) => InputError::new(
                line(at),
                format_args!(
                    "fish {} appears twice (first on line {}); {rule}",
                    fish[at].0,
                    line(first)
                ),
            ),
            TankError::OutOfRange(at) if (1..=8).contains(&fish[at].1) => {
                InputError::new(line(at), format_args!("there is no fish {}; {rule}", fish[at].0))
            }
            TankError::OutOfRange(at) => InputError::new(
                line(at),
                format_args!(
                    "fish {} has direction {}; write 1 to 8 for ↑ ↖ ← ↙ ↓ ↘ → ↗",
                    fish[at].0, fish[at].1
                ),
            ),
            TankError::Size => InputError::new(line(0), error),
        })
    }
}

impl TeenShark {
    /// Draws the tank, and highlights fish `marked`. Number 0 is the shark.
    fn picture(&self, marked: Option<u8>) -> String {
        grid::draw(self.tables.side, self.tables.side, |row, column| {
            let (cell, number) = (row * 8 + column, self.fish_at[row * 8 + column]);
            let text = match number {
                0 if cell == self.shark.cell() => format!(" S{}", ARROWS[self.shark.direction()]),
                0 => return " . ".into(),
                _ => format!("{number:2}{}", ARROWS[self.poses[usize::from(number)].direction()]),
            };
            if marked == Some(number) { highlight(text) } else { text }
        })
    }
}

impl Playable for TeenShark {
    const FORMAT: &str = "N rows of N `number direction` pairs, N from 2 to 8, with fish 1 to N*N.\n\
        Directions 1 to 8, or the arrows themselves, are ↑ ↖ ← ↙ ↓ ↘ → ↗.\n\
        In a game in progress, the shark is `S` with its direction, and an empty cell is `.`.\n\
        A 4x4 tank may also be 32 numbers on one line. A move is the number of the fish eaten.";
    const EXAMPLE: &str =
        "7 6 2 3 15 6 9 8\n3 1 1 8 14 7 10 1\n6 1 13 6 4 3 11 4\n16 1 8 7 5 2 12 2";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let row = input.row("a tank")?;
        let mut reader = TankReader {
            values: [[0; 2]; 64],
            count: 0,
            lines: [row.line(); 8],
            is_in_progress: false,
        };
        let width = reader.read(row)?;
        if width == 32 {
            return reader.tank(4);
        } else if width == 1 {
            return Err(row.error(
                "a row of 1 number(s) starts no tank; if it is an answer, a size or a count of tanks, remove it or begin the line with `# `",
            ));
        } else if width % 2 == 1 || !(4..=16).contains(&width) {
            return Err(row.error(format_args!(
                "a row of {width} number(s) starts no tank; write 2 to 8 `number direction` pairs a row, for a tank of 2x2 to 8x8"
            )));
        }
        let side = width / 2;
        for index in 1..side {
            let row = input.row(format_args!("row {} of the {side}x{side} tank", index + 1))?;
            reader.lines[index] = row.line();
            let found = reader.read(row)?;
            if found != width {
                let first = reader.lines[0];
                return Err(row.error(format_args!(
                    "this row has {found} number(s), and the one on line {first} has {width}; give every fish a number and a direction"
                )));
            }
        }
        reader.tank(side)
    }

    fn draw(&self) -> String {
        self.picture(Some(0))
    }

    fn move_name(&self, prey: Cell) -> String {
        self.fish_at[usize::from(prey)].to_string()
    }

    fn steps(&self, prey: Cell) -> Vec<(String, String)> {
        let mut tank = *self;
        tank.eat(prey);
        let mut steps =
            vec![(format!("the shark eats fish {}", self.move_name(prey)), tank.draw())];
        for fish in tank.live_fish() {
            tank.move_fish(fish);
            steps.push((format!("fish {fish} moves"), tank.picture(Some(fish))));
        }
        steps
    }
}

impl fmt::Debug for TeenShark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TeenShark({})", self.picture(None).trim_end().replace('\n', " /"))
    }
}
