//! What `stairs --standoff` plays: two players take one or two stones, and the last stone wins. At
//! three stones a player may also wait, so neither has to lose.

use gametree::cli::{Cli, Input, InputError, Playable};
use gametree::{GameState, Keyed, Player, TwoPlayer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Standoff {
    stones: u32,
    turn: Player,
}

impl GameState for Standoff {
    type Move = u32;
    type Moves = std::ops::RangeInclusive<u32>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        u32::from(self.stones != 3)..=self.stones.min(2)
    }

    fn apply(&mut self, taken: u32) {
        *self = Self { stones: self.stones - taken, turn: self.turn.other() };
    }

    fn undo(&mut self, taken: u32, (): ()) {
        *self = Self { stones: self.stones + taken, turn: self.turn.other() };
    }
}

impl TwoPlayer for Standoff {
    fn turn(&self) -> Player {
        self.turn
    }

    /// A retrograde analysis asks once for each move, so the line shows how many have run.
    fn points(&self, taken: u32) -> i32 {
        if (self.stones, self.turn, taken) == (3, Player::Second, 2) {
            eprintln!("analysing");
        }
        0
    }

    fn result(&self) -> Option<i32> {
        (self.stones == 0).then(|| self.turn.other().sign())
    }

    fn repetition_draws(&self) -> bool {
        true
    }
}

impl Keyed for Standoff {
    type Key = Self;

    fn key(&self) -> Self {
        *self
    }
}

impl Playable for Standoff {
    const FORMAT: &str = "The number of stones.";
    const EXAMPLE: &str = "5";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let stones = input.row("the stones")?.numbers("a number", 0..=99)?[0];
        Ok(Self { stones, turn: Player::First })
    }
}

pub fn run() -> std::process::ExitCode {
    Cli::<Standoff>::keyed_two_player("standoff").flag("standoff", "Play the standoff").run()
}
