//! Counts the universes in which the first player wins a race, where each throw of three dice with
//! three sides splits the universe.

use ahash::AHashMap;
use gametree::{Count, maximize};

use crate::cases::{case, each, proven};
use crate::{Case, Target};

const GOAL: u8 = 30;
/// Each sum of the dice, and the number of ways to throw it.
const THROWS: [(u8, u8); 7] = [(3, 1), (4, 3), (5, 6), (6, 7), (7, 6), (8, 3), (9, 1)];

/// The square and points of the player to move, the same for the opponent, and whether the opponent
/// is the first player.
type Race = ((u8, u8), (u8, u8), bool);

fn races() -> Vec<Race> {
    (0..25).map(|start| ((start / 5 * 2, 0), (start % 5 * 2, 0), false)).collect()
}

fn after(((square, points), other, other_is_first): Race, sum: u8) -> Race {
    let square = (square + sum) % 10;
    (other, (square, points + square + 1), !other_is_first)
}

fn with_gametree(start: Race) -> i128 {
    let mut game = maximize(
        start,
        |&race, steps| {
            if race.1.1 < GOAL {
                steps.extend(THROWS.map(|(sum, ways)| (after(race, sum), ways)));
            }
        },
        |race| (race.1.1 >= GOAL && race.2).then_some(1),
    );
    proven(&mut Count::new().weighted().memoized(), &mut game)
}

fn by_hand(race: Race, memo: &mut AHashMap<Race, u128>) -> u128 {
    if race.1.1 >= GOAL {
        return race.2.into();
    } else if let Some(&wins) = memo.get(&race) {
        return wins;
    }
    let wins =
        THROWS.iter().map(|&(sum, ways)| u128::from(ways) * by_hand(after(race, sum), memo)).sum();
    memo.insert(race, wins);
    wins
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "closures: dice universes",
        Target::AtMost(2.0),
        &[
            ("weighted Count", || each(races(), |race| with_gametree(*race))),
            ("ahash map", || {
                each(races(), |race| by_hand(*race, &mut AHashMap::new()).cast_signed())
            }),
        ],
    )]
}
