//! Sorting stacks of pancakes in the fewest flips, by searching from both ends.

use fastrand::Rng;
use gametree::{Bidirectional, fewest_moves};
use pathfinding::prelude::bfs_bidirectional;

use crate::cases::{case, each, proven};
use crate::{Case, Target};

const HEIGHT: usize = 11;

type Stack = [u8; HEIGHT];

fn sorted() -> Stack {
    std::array::from_fn(|place| place as u8)
}

fn stacks() -> Vec<Stack> {
    let shuffled = |seed| {
        let mut stack = sorted();
        Rng::with_seed(seed).shuffle(&mut stack);
        stack
    };
    (0..40).map(shuffled).collect()
}

fn flips(stack: &Stack) -> [Stack; HEIGHT - 1] {
    std::array::from_fn(|flip| {
        let mut flipped = *stack;
        flipped[..flip + 2].reverse();
        flipped
    })
}

fn with_gametree(stack: &mut Stack) -> i128 {
    let goal = fewest_moves(sorted(), flips, |stack| *stack == sorted());
    let mut start = goal.at(*stack);
    proven(&mut Bidirectional::to(goal), &mut start)
}

fn with_pathfinding(stack: &mut Stack) -> i128 {
    bfs_bidirectional(&*stack, &sorted(), flips, flips).map_or(-1, |path| path.len() as i128 - 1)
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "closures: pancakes",
        Target::AtMost(1.0),
        &[
            ("Bidirectional", || each(stacks(), with_gametree)),
            ("pathfinding bfs_bidirectional", || each(stacks(), with_pathfinding)),
        ],
    )]
}
