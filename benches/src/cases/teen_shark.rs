//! `Dfs` on teen shark against hand-written recursion, and the cost of reading its input.

use std::fmt::Write as _;
use std::io::Write as _;

use ahash::AHashMap;
use gametree::cli::Input;
use gametree::{Beam, Dfs, GameState, Keyed, Puzzle, Search};
use gametree_games::teen_shark::{Key, TeenShark};

use super::{case, each, ours, proven};
use crate::instances::{fish, tanks};
use crate::{Case, Run, Target};

const BATCH: u64 = 20_000;

/// Copies the state for each move, which is faster here than taking the move back.
fn by_hand(tank: &TeenShark) -> u32 {
    let mut best = 0;
    for prey in tank.moves() {
        let mut next = *tank;
        next.apply(prey);
        best = best.max(tank.move_score(prey) + by_hand(&next));
    }
    best
}

fn by_hand_with_a_map(tank: &TeenShark, memo: &mut AHashMap<Key, u32>) -> u32 {
    let key = tank.key();
    if let Some(&best) = memo.get(&key) {
        return best;
    }
    let mut best = 0;
    for prey in tank.moves() {
        let mut next = *tank;
        next.apply(prey);
        best = best.max(tank.move_score(prey) + by_hand_with_a_map(&next, memo));
    }
    memo.insert(key, best);
    best
}

/// Without the bound, the search of a random 7x7 tank ends at once or takes minutes. So these tanks
/// are positions a few moves into a long play.
fn large() -> Vec<TeenShark> {
    let advance = |mut tank: TeenShark| {
        let play = Beam::new().width(100).search(&mut tank).ok()?.answer?;
        for &prey in play.moves.get(..9)? {
            tank.apply(prey);
        }
        Some(tank)
    };
    tanks(7, 20).into_iter().filter_map(advance).collect()
}

/// Reads the batch from text and prints its answers, which are known in advance.
fn read_and_print() -> Run {
    let mut text = String::new();
    for (index, (number, direction)) in (0..BATCH).flat_map(|seed| fish(4, seed)).enumerate() {
        let _ = write!(text, "{number} {direction}{}", if index % 4 == 3 { '\n' } else { ' ' });
    }
    let answers: Vec<i128> =
        tanks(4, BATCH).iter_mut().map(|tank| proven(&mut Dfs::new(), tank)).collect();
    let (mut input, mut output) = (Input::new(std::io::empty()), Vec::new());
    let text: &'static str = text.leak();
    each(answers.into_iter().enumerate().collect(), move |&mut (index, answer)| {
        if index == 0 {
            input = Input::new(text.as_bytes());
            output.clear();
        }
        let tank = input.instance::<TeenShark>().expect("the text is sound");
        let _ = writeln!(output, "{answer}");
        if std::hint::black_box(tank).is_some() { answer } else { -1 }
    })
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "teen shark: 7x7 tanks",
            Target::AtMost(1.1),
            &[
                ("Dfs", || ours(large(), Dfs::new().use_bound(false))),
                ("recursion", || each(large(), |tank| by_hand(tank).into())),
            ],
        ),
        case(
            "teen shark: 4x4 batch",
            Target::AtMost(1.5),
            &[
                ("Dfs", || ours(tanks(4, BATCH), Dfs::new().use_bound(false))),
                ("recursion", || each(tanks(4, BATCH), |tank| by_hand(tank).into())),
            ],
        ),
        case(
            "teen shark: 4x4 text",
            Target::AtMost(2.0),
            &[
                ("read and print", read_and_print),
                ("solving", || ours(tanks(4, BATCH), Dfs::new())),
            ],
        ),
        case(
            "teen shark: 6x6, table",
            Target::None,
            &[
                ("memoized Dfs", || ours(tanks(6, 100), Dfs::new().use_bound(false).memoized())),
                ("plain Dfs", || ours(tanks(6, 100), Dfs::new().use_bound(false))),
            ],
        ),
        case(
            "teen shark: 6x6, map",
            Target::None,
            &[
                ("memoized Dfs", || ours(tanks(6, 100), Dfs::new().use_bound(false).memoized())),
                ("ahash map", || {
                    each(tanks(6, 100), |tank| {
                        by_hand_with_a_map(tank, &mut AHashMap::new()).into()
                    })
                }),
            ],
        ),
        case(
            "teen shark: threads",
            Target::Faster(1.7),
            &[
                ("2 threads", || ours(large(), Dfs::new().use_bound(false).threads(2))),
                ("1 thread", || ours(large(), Dfs::new().use_bound(false))),
            ],
        ),
    ]
}
