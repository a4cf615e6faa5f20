//! A program for the tests of the command line. It panics on a staircase of 13, and its `undo` is
//! wrong on one of 99.
//!
//! It declares the flags that `STAIRS_FLAGS` lists. With `STAIRS_RUNS` it runs the command line
//! that many times, and then goes on until its input ends.

mod ring;
mod roundabout;
mod standoff;

use std::process::ExitCode;
use std::{env, io};

use gametree::cli::{Algorithm, Cli, Input, InputError, Playable};
use gametree::{Aim, Error, GameState, Limit, Puzzle, Report, Search, Solution, Stats, Status};

#[derive(Clone, Debug, PartialEq)]
struct Stairs(u32);

impl GameState for Stairs {
    type Move = u32;
    type Moves = std::ops::RangeInclusive<u32>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        assert!(self.0 != 13, "an unlucky staircase");
        1..=self.0.min(2)
    }

    fn apply(&mut self, up: u32) {
        self.0 -= up;
    }

    fn undo(&mut self, up: u32, (): ()) {
        self.0 = (self.0 + up).min(98);
    }
}

impl Puzzle for Stairs {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, _: u32) -> u32 {
        1
    }

    fn end_score(&self) -> Option<u32> {
        (self.0 == 0).then_some(0)
    }
}

impl Playable for Stairs {
    const FORMAT: &str = "The number of stairs.";
    const EXAMPLE: &str = "7";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let factor = if input.flag("steps") { 2 } else { 1 };
        Ok(Self(input.row("the stairs")?.numbers("a number of stairs", 0..=99)?[0] * factor))
    }
}

/// Always takes the same stride.
struct Even(u32);

impl Search<Stairs> for Even {
    type Answer = Option<Solution<u32, u32>>;

    fn search(&mut self, stairs: &mut Stairs) -> Result<Report<Self::Answer>, Error> {
        let strides = stairs.0 / self.0;
        let play = stairs
            .0
            .is_multiple_of(self.0)
            .then(|| Solution::new(strides, vec![self.0; strides as usize]));
        Ok(Report::new(play, Status::Stopped(Limit::Width), Stats::default()))
    }
}

fn run() -> ExitCode {
    let cli = Cli::<Stairs>::puzzle("stairs")
        .offer(Algorithm::Dfs)
        .offer_search("first", |plan| Even(if plan.option("stride") == Some("2") { 2 } else { 1 }))
        .flag("steps", "Read double steps")
        .option("stride", "N", "The stride of `first`");
    let flags = env::var("STAIRS_FLAGS").unwrap_or_default();
    flags.split_terminator(',').fold(cli, |cli, name| cli.flag(name, "A further flag")).run()
}

fn main() -> ExitCode {
    if env::args().any(|word| word == "--ring") {
        return ring::run();
    }
    if env::args().any(|word| word == "--roundabout") {
        return roundabout::run();
    }
    if env::args().any(|word| word == "--standoff") {
        return standoff::run();
    }
    let Ok(runs) = env::var("STAIRS_RUNS") else { return run() };
    for _ in 0..runs.parse().unwrap() {
        println!("{}", if run() == ExitCode::SUCCESS { "done" } else { "stopped" });
    }
    io::read_to_string(io::stdin()).map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS)
}
