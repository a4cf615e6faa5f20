//! Counts the ways to give each number a sign so that the sum is 0.
//!
//! The moves are so cheap that nearly all of the time goes to the table.

use ahash::AHashMap;
use fastrand::Rng;
use gametree::{Aim, Count, GameState, Keyed, MoveList, Puzzle};

use crate::cases::{case, each, ours};
use crate::{Case, Target};

/// With no more numbers than this, the count fits the 64 bits that the baseline uses.
const NUMBERS: usize = 62;

struct Signs {
    numbers: Vec<i32>,
    next: usize,
    sum: i32,
}

fn instances() -> Vec<Signs> {
    let instance = |seed| {
        let mut random = Rng::with_seed(seed);
        Signs { numbers: (0..NUMBERS).map(|_| random.i32(1..=1000)).collect(), next: 0, sum: 0 }
    };
    (0..4).map(instance).collect()
}

impl GameState for Signs {
    /// The next number, with its sign.
    type Move = i32;
    type Moves = MoveList<i32, 2>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        let mut moves = MoveList::new();
        if let Some(&number) = self.numbers.get(self.next) {
            moves.push(number);
            moves.push(-number);
        }
        moves
    }

    fn apply(&mut self, term: i32) {
        self.sum += term;
        self.next += 1;
    }

    fn undo(&mut self, term: i32, (): ()) {
        self.sum -= term;
        self.next -= 1;
    }
}

impl Puzzle for Signs {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: i32) {}

    fn end_score(&self) -> Option<()> {
        (self.next == self.numbers.len() && self.sum == 0).then_some(())
    }
}

impl Keyed for Signs {
    type Key = (i32, usize);

    fn key(&self) -> Self::Key {
        (self.sum, self.next)
    }
}

fn with_a_map(
    numbers: &[i32],
    next: usize,
    sum: i32,
    memo: &mut AHashMap<(i32, usize), u64>,
) -> u64 {
    let Some(&number) = numbers.get(next) else { return u64::from(sum == 0) };
    if let Some(&ways) = memo.get(&(sum, next)) {
        return ways;
    }
    let ways = with_a_map(numbers, next + 1, sum + number, memo)
        + with_a_map(numbers, next + 1, sum - number, memo);
    memo.insert((sum, next), ways);
    ways
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "ordinary: signs",
        Target::None,
        &[
            ("memoized Count", || ours(instances(), Count::new().memoized())),
            ("ahash map", || {
                each(instances(), |signs| {
                    with_a_map(&signs.numbers, 0, 0, &mut AHashMap::new()).into()
                })
            }),
        ],
    )]
}
