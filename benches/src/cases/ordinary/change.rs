//! Counts the ways to pay an amount with coins of some values.

use ahash::AHashMap;
use gametree::{Aim, Count, GameState, Keyed, MoveList, Puzzle};

use crate::cases::{case, each, ours};
use crate::{Case, Target};

const AMOUNT: usize = 1500;

/// The coins and the amount still to pay. With `DENSE`, the game has a `dense_key`.
struct Purse<const DENSE: bool> {
    coins: Vec<usize>,
    next: usize,
    owed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Choice {
    Pay,
    Skip,
}

/// The coins are large, so that the count fits the 64 bits that the baselines use.
fn purses<const DENSE: bool>() -> Vec<Purse<DENSE>> {
    let purse = |least| Purse { coins: (least..least + 1200).collect(), next: 0, owed: AMOUNT };
    [60, 80, 100].map(purse).into()
}

impl<const DENSE: bool> GameState for Purse<DENSE> {
    type Move = Choice;
    type Moves = MoveList<Choice, 2>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        let mut moves = MoveList::new();
        if self.owed > 0 && self.next < self.coins.len() {
            if self.coins[self.next] <= self.owed {
                moves.push(Choice::Pay);
            }
            moves.push(Choice::Skip);
        }
        moves
    }

    fn apply(&mut self, choice: Choice) {
        match choice {
            Choice::Pay => self.owed -= self.coins[self.next],
            Choice::Skip => self.next += 1,
        }
    }

    fn undo(&mut self, choice: Choice, (): ()) {
        match choice {
            Choice::Pay => self.owed += self.coins[self.next],
            Choice::Skip => self.next -= 1,
        }
    }
}

impl<const DENSE: bool> Puzzle for Purse<DENSE> {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: Choice) {}

    fn end_score(&self) -> Option<()> {
        (self.owed == 0).then_some(())
    }
}

impl<const DENSE: bool> Keyed for Purse<DENSE> {
    type Key = (usize, usize);

    fn key(&self) -> Self::Key {
        (self.next, self.owed)
    }

    fn dense_key(&self) -> Option<(usize, usize)> {
        let kinds = self.coins.len() + 1;
        DENSE.then_some((self.owed * kinds + self.next, (AMOUNT + 1) * kinds))
    }
}

fn with_a_map(
    coins: &[usize],
    next: usize,
    owed: usize,
    memo: &mut AHashMap<(usize, usize), u64>,
) -> u64 {
    if owed == 0 || next == coins.len() {
        return u64::from(owed == 0);
    }
    if let Some(&ways) = memo.get(&(next, owed)) {
        return ways;
    }
    let paying =
        if coins[next] <= owed { with_a_map(coins, next, owed - coins[next], memo) } else { 0 };
    let ways = paying + with_a_map(coins, next + 1, owed, memo);
    memo.insert((next, owed), ways);
    ways
}

fn with_a_vec(coins: &[usize], next: usize, owed: usize, memo: &mut [u64]) -> u64 {
    if owed == 0 || next == coins.len() {
        return u64::from(owed == 0);
    }
    let at = owed * coins.len() + next;
    if memo[at] == u64::MAX {
        let paying =
            if coins[next] <= owed { with_a_vec(coins, next, owed - coins[next], memo) } else { 0 };
        memo[at] = paying + with_a_vec(coins, next + 1, owed, memo);
    }
    memo[at]
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "ordinary: change",
            Target::AtMost(0.9),
            &[
                ("memoized Count", || ours(purses::<false>(), Count::new().memoized())),
                ("ahash map", || {
                    each(purses::<false>(), |purse| {
                        with_a_map(&purse.coins, 0, AMOUNT, &mut AHashMap::new()).into()
                    })
                }),
            ],
        ),
        case(
            "ordinary: change, dense key",
            Target::AtMost(2.0),
            &[
                ("memoized Count", || ours(purses::<true>(), Count::new().memoized())),
                ("recursion with a Vec", || {
                    each(purses::<true>(), |purse| {
                        let memo = &mut vec![u64::MAX; (AMOUNT + 1) * purse.coins.len()];
                        with_a_vec(&purse.coins, 0, AMOUNT, memo).into()
                    })
                }),
            ],
        ),
    ]
}
