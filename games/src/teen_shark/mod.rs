//! Teen shark (Baekjoon 19236), in tanks of 2x2 to 8x8. It demonstrates a snapshot as the undo.
//!
//! The shark eats the top left fish and takes its direction. Then the fish move, the shark swims to
//! any fish straight ahead and eats it, and so on until there is none. A fish scores its number.

mod tables;
mod text;

use std::fmt;

use gametree::{Aim, Bits, GameState, Keyed, Puzzle};

use tables::{MoveTables, Pose};

/// A cell of the tank: eight times the row, plus the column.
pub type Cell = u8;

/// A tank. A move is the cell of the shark's prey, and the first is always the top left.
#[derive(Clone, Copy, PartialEq)]
pub struct TeenShark {
    /// The fish in each cell, or 0.
    fish_at: [u8; 64],
    /// The pose of each fish, indexed by its number. Entry 0 absorbs the writes for an empty cell,
    /// which saves a branch.
    poses: [Pose; 65],
    /// Bit `n - 1` is set while fish `n` lives.
    alive: u64,
    /// The cells that the shark can eat next.
    prey: u64,
    shark: Pose,
    /// The sum of the numbers of the live fish.
    live_sum: u16,
    tables: &'static MoveTables,
}

/// Why a list of fish is not a valid tank. The fields are indices into that list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TankError {
    /// The fish do not fill a square of 2x2 to 8x8.
    Size,
    /// The number or the direction at this index is out of range.
    OutOfRange(usize),
    /// The fish at these two indices have the same number.
    Twice(usize, usize),
}

impl fmt::Display for TankError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size => f.write_str("the fish do not fill a square of 2x2 to 8x8"),
            Self::OutOfRange(index) => {
                write!(f, "the number or direction at index {index} is out of range")
            }
            Self::Twice(first, second) => {
                write!(f, "indices {first} and {second} hold the same fish")
            }
        }
    }
}

impl std::error::Error for TankError {}

impl TeenShark {
    /// A tank from the `(number, direction)` of each fish, row by row. Directions 1 to 8 are
    /// ↑ ↖ ← ↙ ↓ ↘ → ↗.
    ///
    /// # Errors
    ///
    /// If the fish do not fill a square of side N from 2 to 8, or are not numbered 1 to N².
    pub fn new(fish: &[(u8, u8)]) -> Result<Self, TankError> {
        let side = (2..=8).find(|side| side * side == fish.len()).ok_or(TankError::Size)?;
        let mut tank = Self {
            fish_at: [0; 64],
            poses: [Pose::NOWHERE; 65],
            alive: u64::MAX >> (64 - fish.len()),
            prey: 1,
            shark: Pose::NOWHERE,
            live_sum: (fish.len() * (fish.len() + 1) / 2) as u16,
            tables: MoveTables::for_side(side),
        };
        for (row, row_fish) in fish.chunks_exact(side).enumerate() {
            for (column, &(number, direction)) in row_fish.iter().enumerate() {
                let (index, cell) = (row * side + column, row * 8 + column);
                if !(1..=fish.len()).contains(&number.into()) || !(1..=8).contains(&direction) {
                    return Err(TankError::OutOfRange(index));
                }
                let pose = &mut tank.poses[usize::from(number)];
                if *pose != Pose::NOWHERE {
                    return Err(TankError::Twice(pose.cell() / 8 * side + pose.cell() % 8, index));
                }
                *pose = Pose::new(cell, usize::from(direction - 1));
                tank.fish_at[cell] = number;
            }
        }
        Ok(tank)
    }

    #[inline]
    fn eat(&mut self, prey: Cell) {
        let number = std::mem::take(&mut self.fish_at[usize::from(prey)]);
        self.shark = std::mem::replace(&mut self.poses[usize::from(number)], Pose::NOWHERE);
        self.alive &= !(1 << (number - 1));
        self.live_sum -= u16::from(number);
    }

    /// The live fish, lowest number first.
    #[inline]
    fn live_fish(&self) -> impl Iterator<Item = u8> + use<> {
        Bits::new(self.alive).map(|bit| bit + 1)
    }

    /// Turns a fish until its way is free, and then swaps it with the contents of the cell ahead.
    #[inline]
    fn move_fish(&mut self, number: u8) {
        let from = self.poses[usize::from(number)];
        let to = self.tables.step(self.shark, from);
        let other = self.fish_at[to.cell()];
        self.fish_at[from.cell()] = other;
        self.fish_at[to.cell()] = number;
        self.poses[usize::from(other)] = self.poses[usize::from(other)].moved_to(from);
        self.poses[usize::from(number)] = to;
    }

    #[inline]
    fn look_for_prey(&mut self) {
        let ahead = Bits::new(self.tables.ahead(self.shark));
        self.prey = ahead
            .fold(0, |prey, cell| prey | u64::from(self.fish_at[usize::from(cell)] != 0) << cell);
    }
}

impl GameState for TeenShark {
    type Move = Cell;
    type Moves = Bits;
    type Undo = Self;

    #[inline]
    fn moves(&self) -> Bits {
        Bits::new(self.prey)
    }

    #[inline]
    fn apply(&mut self, prey: Cell) -> Self {
        let before = *self;
        self.eat(prey);
        for fish in self.live_fish() {
            self.move_fish(fish);
        }
        self.look_for_prey();
        before
    }

    #[inline]
    fn undo(&mut self, _: Cell, before: Self) {
        *self = before;
    }
}

impl Puzzle for TeenShark {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    #[inline]
    fn move_score(&self, prey: Cell) -> u32 {
        self.fish_at[usize::from(prey)].into()
    }

    #[inline]
    fn end_score(&self) -> Option<u32> {
        (self.prey == 0).then_some(0)
    }

    #[inline]
    fn bound(&self) -> Option<u32> {
        Some(self.live_sum.into())
    }
}

/// Where the shark and every fish are, and which way they face.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key([u16; 65]);

impl Keyed for TeenShark {
    type Key = Key;

    #[inline]
    fn key(&self) -> Key {
        let mut poses = self.poses;
        poses[0] = self.shark;
        Key(poses.map(Pose::bits))
    }
}
