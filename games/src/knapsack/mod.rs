//! The 0/1 knapsack. It demonstrates how a transposition table turns an exponential search into a
//! pseudo-polynomial one.
//!
//! The items are taken or skipped one by one, best value per weight first.

mod reader;
mod text;

use std::iter::Copied;
use std::slice;
use std::sync::Arc;

use gametree::{Aim, Dominance, GameState, Keyed, Puzzle};

/// What to do with the next item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Pack it.
    Take,
    /// Leave it.
    Skip,
}

#[derive(Debug, PartialEq)]
struct Item {
    /// The item's position in the input, counted from 1.
    number: usize,
    value: u64,
    weight: u64,
    /// The total value of the earlier items. `weights_before` is their total weight.
    values_before: u64,
    weights_before: u64,
}

/// A partly packed knapsack.
#[derive(Clone, Debug, PartialEq)]
pub struct Knapsack {
    /// The items, followed by a sentinel that holds only the totals.
    items: Arc<[Item]>,
    next: usize,
    room: u64,
}

impl Knapsack {
    /// An empty knapsack, and the `(value, weight)` of each item.
    #[must_use]
    pub fn new(capacity: u64, items: &[(u32, u32)]) -> Self {
        let mut order: Vec<_> = (1..)
            .zip(items)
            .map(|(number, &(value, weight))| (number, u64::from(value), u64::from(weight)))
            .collect();
        order.sort_by(|a, b| (b.2 == 0).cmp(&(a.2 == 0)).then((b.1 * a.2).cmp(&(a.1 * b.2))));
        let (mut values, mut weights) = (0, 0);
        let with_totals = |(number, value, weight)| {
            let item =
                Item { number, value, weight, values_before: values, weights_before: weights };
            (values, weights) = (values + value, weights + weight);
            item
        };
        Self {
            items: order.into_iter().chain([(0, 0, 0)]).map(with_totals).collect(),
            next: 0,
            room: capacity,
        }
    }

    #[inline]
    fn is_packed(&self) -> bool {
        self.next + 1 == self.items.len()
    }
}

impl GameState for Knapsack {
    type Move = Choice;
    type Moves = Copied<slice::Iter<'static, Choice>>;
    /// The room before the move.
    type Undo = u64;

    #[inline]
    fn moves(&self) -> Self::Moves {
        let choices: &[_] = match self.items[self.next].weight <= self.room {
            _ if self.is_packed() => &[],
            true => &[Choice::Take, Choice::Skip],
            false => &[Choice::Skip],
        };
        choices.iter().copied()
    }

    #[inline]
    fn apply(&mut self, choice: Choice) -> u64 {
        let room = self.room;
        if choice == Choice::Take {
            self.room -= self.items[self.next].weight;
        }
        self.next += 1;
        room
    }

    #[inline]
    fn undo(&mut self, _: Choice, room: u64) {
        (self.next, self.room) = (self.next - 1, room);
    }
}

impl Puzzle for Knapsack {
    type Score = u64;
    const AIM: Aim = Aim::Maximize;

    #[inline]
    fn move_score(&self, choice: Choice) -> u64 {
        if choice == Choice::Take { self.items[self.next].value } else { 0 }
    }

    #[inline]
    fn end_score(&self) -> Option<u64> {
        self.is_packed().then_some(0)
    }

    /// The Dantzig bound: the next items as long as they fit, and a fraction of the first item that
    /// does not fit.
    #[inline]
    fn bound(&self) -> Option<u64> {
        let rest = &self.items[self.next..];
        let weight_limit = rest[0].weights_before.saturating_add(self.room);
        let split_item =
            &rest[rest.partition_point(|item| item.weights_before <= weight_limit) - 1];
        let fraction = (weight_limit - split_item.weights_before).min(split_item.weight)
            * split_item.value
            / split_item.weight.max(1);
        Some(split_item.values_before - rest[0].values_before + fraction)
    }
}

impl Keyed for Knapsack {
    type Key = (usize, u64);

    #[inline]
    fn key(&self) -> Self::Key {
        (self.next, self.room)
    }
}

/// With the same items to come, more room is never worse.
impl Dominance for Knapsack {
    type Class = usize;
    type Resources = u64;

    #[inline]
    fn class(&self) -> usize {
        self.next
    }

    #[inline]
    fn resources(&self) -> u64 {
        self.room
    }

    #[inline]
    fn dominates(room: &u64, other_room: &u64) -> bool {
        room >= other_room
    }
}
