//! `check!` tests `restore_from_key`.

use std::ops::RangeInclusive;

use gametree::{FaultKind, GameState, Keyed, check};

#[derive(Clone, Debug, PartialEq)]
struct Pile {
    stones: u32,
    /// It changes no future, so the key leaves it out.
    moves_played: u32,
    decode: [Option<u32>; 4],
}

impl GameState for Pile {
    type Move = u32;
    type Moves = RangeInclusive<u32>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        1..=self.stones.min(2)
    }

    fn apply(&mut self, taken: u32) {
        self.stones -= taken;
        self.moves_played += 1;
    }

    fn undo(&mut self, taken: u32, (): ()) {
        self.stones += taken;
        self.moves_played -= 1;
    }
}

impl Keyed for Pile {
    type Key = u32;

    fn key(&self) -> u32 {
        self.stones
    }

    fn restore_from_key(&mut self, key: &u32) -> bool {
        self.decode[*key as usize].inspect(|&stones| self.stones = stones).is_some()
    }
}

#[test]
fn a_key_must_restore_its_own_position() {
    let fault = |decode| check!(Pile { stones: 3, moves_played: 0, decode }).err().map(|f| f.kind);
    assert_eq!(fault([Some(0), Some(1), Some(2), Some(3)]), None);
    assert_eq!(fault([None; 4]), None);
    assert_eq!(fault([Some(0), Some(2), Some(2), Some(3)]), Some(FaultKind::Key));
    assert_eq!(fault([Some(0), None, Some(2), Some(3)]), Some(FaultKind::Key));
}
