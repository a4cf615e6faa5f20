//! What `stairs --ring` plays: a ring of nine places, with a bound that the input can make wrong.

use gametree::cli::{Algorithm, Cli, Input, InputError, Playable};
use gametree::{Aim, GameState, Keyed, Puzzle};

#[derive(Clone, Debug, PartialEq)]
struct Ring {
    at: u32,
    /// The walk ends here. A goal of 9 is never reached.
    goal: u32,
    /// What the bound charges for a step, which costs 1.
    charge: u32,
}

impl GameState for Ring {
    type Move = u32;
    type Moves = std::ops::Range<u32>;
    type Undo = u32;

    fn moves(&self) -> Self::Moves {
        0..if self.at == self.goal { 0 } else { 4 }
    }

    fn apply(&mut self, _: u32) -> u32 {
        let next = (self.at + 1) % 9;
        std::mem::replace(&mut self.at, next)
    }

    fn undo(&mut self, _: u32, before: u32) {
        self.at = before;
    }
}

impl Puzzle for Ring {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, _: u32) -> u32 {
        1
    }

    fn end_score(&self) -> Option<u32> {
        (self.at == self.goal).then_some(0)
    }

    /// Only the fourth place has a bound that is not 0.
    fn bound(&self) -> Option<u32> {
        Some(if self.at == 3 { self.goal.saturating_sub(3) * self.charge } else { 0 })
    }
}

impl Keyed for Ring {
    type Key = u32;

    fn key(&self) -> u32 {
        self.at
    }
}

impl Playable for Ring {
    const FORMAT: &str = "The goal, and what the bound charges for a step.";
    const EXAMPLE: &str = "5 1";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let numbers = input.row("the ring")?.numbers("a number", 0..=9)?;
        Ok(Self { at: 0, goal: numbers[0], charge: numbers[1] })
    }
}

pub fn run() -> std::process::ExitCode {
    Cli::<Ring>::keyed_puzzle("ring")
        .offer(Algorithm::Dfs)
        .offer_memoized(Algorithm::AStar)
        .offer(Algorithm::Beam)
        .flag("ring", "Play on the ring")
        .run()
}
