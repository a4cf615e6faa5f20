//! The cells on any best path through a maze, where a step costs 1 and a turn 1000.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ahash::AHashSet;
use fastrand::Rng;
use gametree::{AStar, Report, Search, minimize};

use crate::cases::{case, each};
use crate::{Case, Target};

const SIDE: usize = 401;
const START: usize = SIDE + 1;
const EXIT: usize = SIDE * SIDE - SIDE - 2;
const AHEAD: [isize; 4] = [1, SIDE as isize, -1, -(SIDE as isize)];

/// For each maze, which cells are open. A maze is a grid of rooms, and four in five doors are open.
fn mazes() -> Vec<Vec<bool>> {
    let maze = |seed| {
        let rng = &mut Rng::with_seed(seed);
        let is_open = |cell: usize| {
            let (y, x) = (cell / SIDE, cell % SIDE);
            let is_inside = (1..SIDE - 1).contains(&y) && (1..SIDE - 1).contains(&x);
            is_inside && (y % 2 + x % 2 == 2 || y % 2 + x % 2 == 1 && rng.u8(..5) > 0)
        };
        (0..SIDE * SIDE).map(is_open).collect()
    };
    (0..4).map(maze).collect()
}

/// The steps from a cell and a heading, `forwards` or backwards in time.
fn moves(
    open: &[bool],
    (cell, heading): (usize, usize),
    forwards: bool,
) -> impl Iterator<Item = ((usize, usize), u32)> {
    let ahead = cell.wrapping_add_signed(if forwards { AHEAD[heading] } else { -AHEAD[heading] });
    let turns = [((cell, (heading + 1) % 4), 1000), ((cell, (heading + 3) % 4), 1000)];
    open[ahead].then_some(((ahead, heading), 1)).into_iter().chain(turns)
}

fn with_gametree(open: &[bool]) -> usize {
    let mut game = minimize(
        (START, 0),
        |&at, steps| steps.extend(moves(open, at, true)),
        |&(cell, _)| (cell == EXIT).then_some(0),
    );
    let best = AStar::new()
        .all_best()
        .search(&mut game)
        .and_then(Report::proven)
        .expect("a benchmark finishes");
    best.map_or(0, |best| best.keys().map(|key| key.0).collect::<AHashSet<_>>().len())
}

/// Dijkstra's algorithm over an array, and then a backward search along the tight edges, which lie
/// on shortest paths.
fn by_hand(open: &[bool]) -> usize {
    let mut costs = vec![[u32::MAX; 4]; open.len()];
    let mut queue = BinaryHeap::from([(Reverse(0), START, 0)]);
    costs[START][0] = 0;
    while let Some((Reverse(cost), cell, heading)) = queue.pop() {
        if cost > costs[cell][heading] {
            continue;
        }
        for ((cell, heading), step) in moves(open, (cell, heading), true) {
            if cost + step < costs[cell][heading] {
                costs[cell][heading] = cost + step;
                queue.push((Reverse(cost + step), cell, heading));
            }
        }
    }
    let best = costs[EXIT].into_iter().min().filter(|&best| best < u32::MAX);
    let mut stack: Vec<_> = (0..4)
        .filter(|&heading| Some(costs[EXIT][heading]) == best)
        .map(|heading| (EXIT, heading))
        .collect();
    let mut seen: AHashSet<_> = stack.iter().copied().collect();
    while let Some(at) = stack.pop() {
        for (before, step) in moves(open, at, false) {
            if costs[before.0][before.1].checked_add(step) == Some(costs[at.0][at.1])
                && seen.insert(before)
            {
                stack.push(before);
            }
        }
    }
    seen.into_iter().map(|at| at.0).collect::<AHashSet<_>>().len()
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "closures: all best paths",
        Target::AtMost(2.0),
        &[
            ("all_best", || each(mazes(), |open| with_gametree(open) as i128)),
            ("Dijkstra over an array", || each(mazes(), |open| by_hand(open) as i128)),
        ],
    )]
}
