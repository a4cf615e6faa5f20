//! A stand-in as searches see it. It always maximizes, and its key is a 64-bit hash.

use std::ops::RangeInclusive;

use super::{Label, StandIn};
use crate::game::{Aim, Keyed, Player, Puzzle, TwoPlayer};

impl StandIn<'_> {
    /// A score that does not fit becomes one that a search refuses as an overflow.
    fn gain(&self, score: i128) -> i64 {
        (score * self.nature.sign).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}

impl Keyed for StandIn<'_> {
    type Key = u64;

    fn key(&self) -> u64 {
        self.original.key_hash()
    }

    fn dense_key(&self) -> Option<(usize, usize)> {
        self.original.dense_key()
    }
}

impl Puzzle for StandIn<'_> {
    type Score = i64;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, mv: Label) -> i64 {
        self.gain(self.original.step(mv.0))
    }

    fn end_score(&self) -> Option<i64> {
        self.original.end().map(|end| self.gain(end))
    }

    /// Without a score, the first play ends the search, as it does with a bound of 0.
    fn bound(&self) -> Option<i64> {
        let unknown = if self.nature.is_scored { i64::MAX } else { 0 };
        Some(self.original.bound().map_or(unknown, |bound| self.gain(bound)))
    }

    fn estimate(&self) -> i64 {
        self.gain(self.original.guess())
    }
}

impl TwoPlayer for StandIn<'_> {
    fn turn(&self) -> Player {
        self.original.turn().unwrap_or_default()
    }

    fn points(&self, mv: Label) -> i32 {
        self.original.step(mv.0) as i32
    }

    fn result(&self) -> Option<i32> {
        self.original.end().map(|result| result as i32)
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        self.original.value_range()
    }

    fn evaluate(&self) -> i32 {
        self.original.guess() as i32
    }

    fn noisy_moves(&self) -> Option<Vec<Label>> {
        let mut labels = self.noisy_labels()?;
        labels.retain(|label| label.0 != Label::UNLISTED);
        Some(labels)
    }

    fn move_slot(&self, mv: Label) -> Option<u16> {
        self.original.move_slot(mv.0)
    }
}
