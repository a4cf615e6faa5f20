//! Two players take piles of stones from the front of a row, and each wants more stones. A player
//! may take up to twice as many piles as the largest take so far.
//!
//! There are few positions, and lines with many different scores reach each of them. Alpha-beta
//! stores only bounds, so with a poor move order it searches each position several times.

use ahash::AHashMap;
use fastrand::Rng;
use gametree::{AlphaBeta, GameState, Keyed, Player, TwoPlayer};

use crate::cases::{case, each, ours};
use crate::{Case, Target};

const PILES: usize = 400;

/// With `MOST_FIRST` the largest take is the first move, which is the better order.
struct Stones<const MOST_FIRST: bool> {
    /// For each number of piles, the stones in that many piles from the front.
    sums: Vec<i32>,
    taken: usize,
    largest_take: usize,
    turn: Player,
}

fn rows<const MOST_FIRST: bool>() -> Vec<Stones<MOST_FIRST>> {
    let row = |seed| {
        let (mut random, mut sums) = (Rng::with_seed(seed), vec![0]);
        for pile in 0..PILES {
            sums.push(sums[pile] + random.i32(1..=10_000));
        }
        Stones { sums, taken: 0, largest_take: 1, turn: Player::First }
    };
    (0..4).map(row).collect()
}

fn most_piles(taken: usize, largest_take: usize) -> usize {
    (2 * largest_take).min(PILES - taken)
}

impl<const MOST_FIRST: bool> Stones<MOST_FIRST> {
    fn piles_of(&self, mv: usize) -> usize {
        if MOST_FIRST { most_piles(self.taken, self.largest_take) - mv } else { mv + 1 }
    }
}

impl<const MOST_FIRST: bool> GameState for Stones<MOST_FIRST> {
    /// The place of a take in the move order.
    type Move = usize;
    type Moves = std::ops::Range<usize>;
    type Undo = (usize, usize);

    fn moves(&self) -> Self::Moves {
        0..most_piles(self.taken, self.largest_take)
    }

    fn apply(&mut self, mv: usize) -> Self::Undo {
        let (before, piles) = ((self.taken, self.largest_take), self.piles_of(mv));
        self.taken += piles;
        self.largest_take = self.largest_take.max(piles);
        self.turn = self.turn.other();
        before
    }

    fn undo(&mut self, _: usize, before: Self::Undo) {
        (self.taken, self.largest_take) = before;
        self.turn = self.turn.other();
    }
}

impl<const MOST_FIRST: bool> TwoPlayer for Stones<MOST_FIRST> {
    fn turn(&self) -> Player {
        self.turn
    }

    fn points(&self, mv: usize) -> i32 {
        (self.sums[self.taken + self.piles_of(mv)] - self.sums[self.taken]) * self.turn.sign()
    }

    fn result(&self) -> Option<i32> {
        (self.taken == PILES).then_some(0)
    }
}

impl<const MOST_FIRST: bool> Keyed for Stones<MOST_FIRST> {
    type Key = (usize, usize, Player);

    fn key(&self) -> Self::Key {
        (self.taken, self.largest_take, self.turn)
    }
}

/// The mover's lead, by negamax without pruning.
fn lead(
    sums: &[i32],
    taken: usize,
    largest_take: usize,
    memo: &mut AHashMap<(usize, usize), i32>,
) -> i32 {
    if let Some(&best) = memo.get(&(taken, largest_take)) {
        return best;
    }
    let after = |piles| {
        sums[taken + piles] - sums[taken] - lead(sums, taken + piles, largest_take.max(piles), memo)
    };
    let best = (1..=most_piles(taken, largest_take)).map(after).max().unwrap_or(0);
    memo.insert((taken, largest_take), best);
    best
}

fn in_order<const MOST_FIRST: bool>(name: &'static str) -> Case {
    case(
        name,
        Target::None,
        &[
            ("memoized AlphaBeta", || ours(rows::<MOST_FIRST>(), AlphaBeta::new().memoized())),
            ("negamax with an ahash map", || {
                each(rows::<MOST_FIRST>(), |row| lead(&row.sums, 0, 1, &mut AHashMap::new()).into())
            }),
        ],
    )
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        in_order::<true>("ordinary: stones, good move order"),
        in_order::<false>("ordinary: stones, poor move order"),
    ]
}
