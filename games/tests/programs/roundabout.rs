//! What `stairs --roundabout` plays: a puzzle with cycles that offers only `Dfs`. Its
//! `restore_from_key` is wrong past cell 15.

use gametree::cli::{Algorithm, Cli, Input, InputError, Playable};
use gametree::{Aim, GameState, Keyed, Puzzle};

/// Walk round a ring, from cell 0 to the last cell but one.
#[derive(Clone, Debug, PartialEq)]
struct Roundabout {
    at: u32,
    cells: u32,
}

impl GameState for Roundabout {
    type Move = u32;
    type Moves = Vec<u32>;
    type Undo = u32;

    fn moves(&self) -> Vec<u32> {
        if self.end_score().is_some() { vec![] } else { vec![1, self.cells - 1] }
    }

    fn apply(&mut self, step: u32) -> u32 {
        let to = (self.at + step) % self.cells;
        std::mem::replace(&mut self.at, to)
    }

    fn undo(&mut self, _: u32, at: u32) {
        self.at = at;
    }
}

impl Keyed for Roundabout {
    type Key = u32;

    fn key(&self) -> u32 {
        self.at
    }

    fn restore_from_key(&mut self, at: &u32) -> bool {
        self.at = at % 16;
        true
    }
}

impl Puzzle for Roundabout {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, _: u32) -> u32 {
        1
    }

    fn end_score(&self) -> Option<u32> {
        (self.at + 2 == self.cells).then_some(0)
    }

    fn bound(&self) -> Option<u32> {
        Some(0)
    }
}

impl Playable for Roundabout {
    const FORMAT: &str = "The number of cells.";
    const EXAMPLE: &str = "9";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        Ok(Self { at: 0, cells: input.row("the ring")?.numbers("a number of cells", 2..=99)?[0] })
    }
}

pub fn run() -> std::process::ExitCode {
    let cli = Cli::<Roundabout>::keyed_puzzle("roundabout").offer(Algorithm::Dfs);
    cli.flag("roundabout", "Play on the roundabout").run()
}
