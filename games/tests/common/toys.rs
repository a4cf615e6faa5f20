//! Games for what `Graph` cannot express: any score type, and more positions than fit in memory.

use std::ops::Range;

use gametree::{Aim, GameState, Keyed, Player, Puzzle, Score, TwoPlayer};

/// A line of `length` steps, each of which can be taken in `width` ways. With `wrap`, the last
/// step leads back to the start. A play may stop at the end, or anywhere if `stops_anywhere`.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain<S, const MAX: bool = true> {
    pub at: u32,
    pub length: u32,
    pub width: u32,
    pub score: S,
    pub bound: Option<S>,
    pub stops_anywhere: bool,
    pub wrap: bool,
    /// If present, it counts the calls of `apply`.
    pub applied: Option<u64>,
}

impl<S, const MAX: bool> Chain<S, MAX> {
    pub fn new(length: u32, width: u32, score: S) -> Self {
        Self {
            at: 0,
            length,
            width,
            score,
            bound: None,
            stops_anywhere: false,
            wrap: false,
            applied: None,
        }
    }
}

impl<S, const MAX: bool> GameState for Chain<S, MAX> {
    type Move = u32;
    type Moves = Range<u32>;
    type Undo = u32;

    fn moves(&self) -> Range<u32> {
        0..if self.at < self.length { self.width } else { 0 }
    }

    fn apply(&mut self, _: u32) -> u32 {
        self.applied = self.applied.map(|applied| applied + 1);
        let next = if self.wrap { (self.at + 1) % self.length } else { self.at + 1 };
        std::mem::replace(&mut self.at, next)
    }

    fn undo(&mut self, _: u32, at: u32) {
        self.at = at;
    }
}

impl<S, const MAX: bool> Keyed for Chain<S, MAX> {
    type Key = u32;

    fn key(&self) -> u32 {
        self.at
    }
}

impl<S: Score, const MAX: bool> Puzzle for Chain<S, MAX> {
    type Score = S;
    const AIM: Aim = if MAX { Aim::Maximize } else { Aim::Minimize };

    fn move_score(&self, _: u32) -> S {
        self.score
    }

    fn end_score(&self) -> Option<S> {
        (self.stops_anywhere || self.at == self.length).then_some(S::ZERO)
    }

    fn bound(&self) -> Option<S> {
        self.bound
    }
}

/// The players alternate, each step scores for the first, and reaching the end is a win for them.
impl TwoPlayer for Chain<i32> {
    fn turn(&self) -> Player {
        if self.at.is_multiple_of(2) { Player::First } else { Player::Second }
    }

    fn points(&self, _: u32) -> i32 {
        self.score
    }

    fn result(&self) -> Option<i32> {
        (self.at == self.length).then_some(1)
    }

    fn value_range(&self) -> std::ops::RangeInclusive<i32> {
        self.bound.map_or(-i32::MAX..=i32::MAX, |bound| -bound..=bound)
    }
}

/// A tree far too large to finish, in which no position repeats.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HugeTree {
    path: u64,
    depth: u32,
}

impl HugeTree {
    const DEPTH: u32 = 30;

    fn noise(&self) -> i32 {
        (self.path.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as i32
    }
}

impl GameState for HugeTree {
    type Move = u64;
    type Moves = Range<u64>;
    type Undo = ();

    fn moves(&self) -> Range<u64> {
        0..if self.depth < Self::DEPTH { 4 } else { 0 }
    }

    fn apply(&mut self, mv: u64) {
        (self.path, self.depth) = (self.path << 2 | mv, self.depth + 1);
    }

    fn undo(&mut self, _: u64, (): ()) {
        (self.path, self.depth) = (self.path >> 2, self.depth - 1);
    }
}

impl Keyed for HugeTree {
    type Key = (u64, u32);

    fn key(&self) -> Self::Key {
        (self.path, self.depth)
    }
}

impl Puzzle for HugeTree {
    type Score = i32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: u64) -> i32 {
        self.noise()
    }

    fn end_score(&self) -> Option<i32> {
        Some(0)
    }

    fn bound(&self) -> Option<i32> {
        Some(1000 * (Self::DEPTH - self.depth) as i32)
    }
}

impl TwoPlayer for HugeTree {
    fn turn(&self) -> Player {
        if self.depth.is_multiple_of(2) { Player::First } else { Player::Second }
    }

    fn result(&self) -> Option<i32> {
        (self.depth == Self::DEPTH).then(|| self.noise() - 32)
    }

    fn evaluate(&self) -> i32 {
        self.noise() - 32
    }
}
