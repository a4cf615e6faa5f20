//! Pig, the dice game. It demonstrates positions that repeat.
//!
//! The mover rolls a die or holds. A 1 loses the turn's total and ends the turn. Holding adds the
//! total to the score and ends the turn. A player wins when their score and total reach the goal.
//! Two 1s in a row bring back the same position, so plain recursion cannot compute the value. It
//! needs value iteration: [`Expectimax::cycles`](gametree::Expectimax::cycles).

mod text;

use std::ops::RangeInclusive;

use gametree::{GameState, GeneralGame, Keyed, MoveList, Turn, ZeroSum};

/// A position. The value is the first player's chance of winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pig {
    goal: u16,
    scores: [u16; 2],
    /// What the mover has rolled in this turn.
    total: u16,
    mover: u8,
    is_rolling: bool,
}

/// A player's move, or what the die shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Throws the die.
    Roll,
    /// Banks the total.
    Hold,
    /// The outcome of a roll.
    Face(u8),
}

impl Pig {
    /// The start of a game to `goal`, which counts as at most 60,000.
    #[must_use]
    pub fn new(goal: u16) -> Self {
        Self { goal: goal.min(60_000), scores: [0; 2], total: 0, mover: 0, is_rolling: false }
    }

    #[inline]
    fn end_turn(&mut self, banked: u16) {
        self.scores[usize::from(self.mover)] += banked;
        (self.total, self.mover) = (0, 1 - self.mover);
    }
}

impl GameState for Pig {
    type Move = Move;
    type Moves = MoveList<Move, 2>;
    type Undo = Self;

    /// Holding a total of 0 is left out. It never helps, and two players could do it for ever.
    #[inline]
    fn moves(&self) -> Self::Moves {
        match self.to_move() {
            Turn::Player(_) if self.total == 0 => [Move::Roll].into_iter().collect(),
            Turn::Player(_) => [Move::Roll, Move::Hold].into(),
            _ => MoveList::new(),
        }
    }

    #[inline]
    fn apply(&mut self, mv: Move) -> Self {
        let before = *self;
        match mv {
            Move::Roll => {}
            Move::Hold => self.end_turn(self.total),
            Move::Face(1) => self.end_turn(0),
            Move::Face(face) => self.total += u16::from(face),
        }
        self.is_rolling = mv == Move::Roll;
        before
    }

    #[inline]
    fn undo(&mut self, _: Move, before: Self) {
        *self = before;
    }
}

impl GeneralGame for Pig {
    type Payoff = ZeroSum;

    #[inline]
    fn to_move(&self) -> Turn<ZeroSum> {
        if self.scores[usize::from(self.mover)] + self.total >= self.goal {
            Turn::Over(ZeroSum(f64::from(1 - self.mover)))
        } else if self.is_rolling {
            Turn::Chance
        } else {
            Turn::Player(self.mover.into())
        }
    }

    #[inline]
    fn outcomes(&self, mut each: impl FnMut(Move, u32)) {
        (1..=6).for_each(|face| each(Move::Face(face), 1));
    }

    /// Assumes that each player's probability of winning is proportional to the points that the
    /// opponent still needs.
    fn guess(&self) -> ZeroSum {
        let mut needs = self.scores.map(|score| f64::from(self.goal - score));
        needs[usize::from(self.mover)] -= f64::from(self.total);
        ZeroSum(needs[1] / (needs[0] + needs[1]))
    }

    #[inline]
    fn payoff_range(&self) -> RangeInclusive<f64> {
        0.0..=1.0
    }
}

impl Keyed for Pig {
    type Key = u64;

    #[inline]
    fn key(&self) -> u64 {
        let [first, second] = self.scores.map(u64::from);
        first << 48
            | second << 32
            | u64::from(self.mover) << 24
            | u64::from(self.total) << 1
            | u64::from(self.is_rolling)
    }
}
