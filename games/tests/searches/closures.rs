//! Puzzles from two closures.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use fastrand::Rng;
use gametree::{
    AStar, Beam, Count, Dfs, Error, FaultKind, GameState, IdaStar, Limit, Limits, Puzzle, Search,
    Status, check, compare, maximize, minimize, tree,
};

use crate::best_play::assert_finds;
use crate::graph::{Graph, all_plays};
use crate::seeds::seeds;
use crate::{boxed, tiny_memory};

#[test]
fn every_search_agrees_with_the_same_rules_in_place() {
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let graph = Graph::<true>::puzzle(rng, 16).with_bounds(rng);
        let (positions, plays) = (&graph.positions, all_plays(&graph));
        let best = plays.iter().map(|play| play.0).max();
        let mut game = maximize(
            vec![0],
            |at, steps| {
                steps.extend(positions[at[0]].moves.iter().map(|&(to, score)| (vec![to], score)));
            },
            |at| positions[at[0]].end,
        )
        .with_bound(|at| positions[at[0]].bound.unwrap());
        assert_finds(Dfs::new(), &game, best, seed);
        assert_finds(Dfs::new().memoized().limits(tiny_memory()), &game, best, seed);
        assert_finds(IdaStar::new().memoized(), &game, best, seed);
        assert_finds(AStar::new(), &game, best, seed);
        assert_finds(Beam::new().memoized(), &game, best, seed);
        assert_eq!(
            Count::new().memoized().threads(2).search(&mut game).unwrap().answer,
            plays.len() as u128
        );

        let game = game.with_key(|at| at[0]).with_dense_key(positions.len(), |at| at[0]);
        assert_finds(Dfs::new().memoized(), &game, best, seed);
        assert_finds(AStar::new().limits(tiny_memory()), &game, best, seed);
    }
}

/// Counts its copies.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Counted(u32);

thread_local!(static COPIES: Cell<usize> = const { Cell::new(0) });

impl Clone for Counted {
    fn clone(&self) -> Self {
        COPIES.set(COPIES.get() + 1);
        Self(self.0)
    }

    fn clone_from(&mut self, other: &Self) {
        self.0 = other.0;
    }
}

#[test]
fn a_position_is_listed_once_and_copied_once() {
    let listed = RefCell::new(HashSet::new());
    let mut stairs = minimize(
        Counted(5000),
        |left, steps| {
            assert!(listed.borrow_mut().insert(left.0));
            steps.extend((1..=left.0.min(3)).map(|up| (Counted(left.0 - up), 1_u32)));
        },
        |left| (left.0 == 0).then_some(0),
    );
    assert_eq!(AStar::new().search(&mut stairs).unwrap().answer.unwrap().score, 1667);
    assert!(COPIES.take() <= 5002 && listed.take().len() > 4990);
    assert!(Count::new().modulo(7).memoized().search(&mut stairs).is_ok());
    assert_eq!(listed.take().len(), 5001);
}

#[test]
fn the_tools_take_it() {
    let change = |owed: u32| {
        minimize(
            owed,
            |&owed, steps| {
                steps.extend(
                    [4, 3, 1].into_iter().filter_map(|coin| Some((owed.checked_sub(coin)?, 1_u32))),
                );
            },
            |&owed| (owed == 0).then_some(0),
        )
    };
    let mut game = change(6);
    assert!(check!(game).unwrap().whole && compare(&mut game).unwrap().agree());
    assert!(tree(&game, AStar::new()).unwrap().to_string().starts_with("digraph"));
    assert_eq!(check!(change(30).with_key(|owed| owed / 2)).unwrap_err().kind, FaultKind::Key);
    assert_eq!(check!(change(30).with_bound(|owed| owed / 3)).unwrap_err().kind, FaultKind::Bound);
    assert_eq!((game.states(&[1, 0]), game.states(&[0, 9, 0])), (vec![6, 3, 0], vec![6, 2]));

    let undo = game.apply(0);
    let mut copy = game.clone();
    copy.moves();
    copy.undo(0, undo);
    assert_eq!((copy.state(), copy.moves()), (&6, 0..3));
}

#[test]
fn only_unsigned_costs_have_a_default_bound() {
    assert_eq!(minimize((), |(), _| {}, |()| Some(1_u8)).bound(), Some(0));
    assert_eq!(maximize((), |(), _| {}, |()| Some(1_u8)).bound(), None);
    let refusal = AStar::new().search(&mut minimize((), |(), _| {}, |()| Some(1))).unwrap_err();
    assert!(refusal == Error::MissingBound && refusal.to_string().contains("unsigned"));
}

#[test]
fn the_steps_of_an_endless_line_count_against_the_memory_limit() {
    let mut wide = maximize([0_u64; 8], |&state, steps| steps.extend([(state, 1); 50]), |_| None);
    let report = Dfs::new().limits(Limits::new().memory(8 << 20)).search(&mut wide).unwrap();
    assert_eq!(report.status, Status::Stopped(Limit::Memory));
    assert!(report.stats.depth * 50 * 64 < 16 << 20, "{:?}", report.stats);
}

#[test]
fn the_default_bound_keeps_a_memoized_search_linear() {
    let mut grid = boxed::minimize(
        (300_u32, 300_u32),
        |&(i, j), steps| {
            if i > 0 && j > 0 {
                let diagonal = u32::from((i * i + j * j * j) % 7 > 1);
                steps.extend([((i - 1, j - 1), diagonal), ((i - 1, j), 1), ((i, j - 1), 1)]);
            }
        },
        |&(i, j)| (i == 0 || j == 0).then_some(i + j),
    );
    let best = Dfs::new().memoized().search(&mut grid).unwrap();
    let top = Dfs::new().memoized().top(3).search(&mut grid).unwrap();
    assert_eq!(best.answer.unwrap().score, top.answer[0].score);
    assert!(best.stats.nodes.max(top.stats.nodes) < 5 * 300 * 300, "{:?}", [best.stats, top.stats]);
}

#[test]
fn a_bound_that_only_starts_at_zero_is_kept() {
    // The bound is 0 all over the grid, where it prunes nothing. After the grid comes a long dead
    // end, which a bound of `toll` prunes.
    let nodes = |toll: u32| {
        let mut grid = minimize(
            (300_u32, 300_u32),
            |&(i, j), steps| match (i, j) {
                (1000..100_000, _) => steps.push((i + 1, j), 0),
                (1..=300, 1..) => {
                    let diagonal = u32::from((i * i + j * j * j) % 7 > 1);
                    steps.extend([((i - 1, j - 1), diagonal), ((i - 1, j), 1), ((i, j - 1), 1)]);
                    steps.extend((i + j == 600).then_some(((1000, 1), 0)));
                }
                _ => {}
            },
            |&(i, j)| (i == 0 || j == 0).then_some(i + j),
        )
        .with_bound(|&(i, _)| if i < 1000 { 0 } else { toll });
        Dfs::new().memoized().search(&mut grid).unwrap().stats.nodes
    };
    assert!(nodes(10_000) + 90_000 < nodes(0));
}
