//! `dense_key`, which turns the transposition table into an array.

use fastrand::Rng;
use gametree::{Check, Count, Dfs, Error, FaultKind, IdaStar, Keyed, Puzzle, Search, check};

use crate::best_play::assert_finds;
use crate::graph::Graph;
use crate::seeds::seeds;
use crate::tiny_memory;

fn puzzle(seed: u64) -> Graph<true> {
    let rng = &mut Rng::with_seed(seed);
    Graph::puzzle(rng, 60).with_bounds(rng)
}

/// Gives each position the dense key that `number` returns for its index.
fn numbered(game: Graph<true>, number: fn(usize) -> (usize, usize)) -> Graph<true> {
    let mut dense_keys = (0..).map(number);
    game.edited(|position| position.dense_key = dense_keys.next())
}

fn scaled(game: Graph<true>, scale: i32) -> Graph<true> {
    game.edited(|position| {
        position.moves.iter_mut().for_each(|(_, score)| *score *= scale);
        position.end = position.end.map(|end| end * scale);
        position.bound = position.bound.map(|bound| bound * scale);
    })
}

/// Checks a graph as a puzzle only, and returns the kind and the text of its fault.
fn fault_of(
    game: &(impl Puzzle + Keyed + Clone + PartialEq + std::fmt::Debug),
    budget: Check,
) -> Option<(FaultKind, String)> {
    check!(game, budget).err().map(|fault| (fault.kind, fault.to_string()))
}

#[test]
fn an_array_changes_no_answer() {
    let numberings = [|at| (at, 60), |at| (at * 30, 1800), |at| (at << 40, usize::MAX)];
    for seed in seeds(1500) {
        // Large scores do not fit a cell of the array.
        let scale = if seed % 2 == 0 { 1 } else { 1 << 22 };
        let mut without_dense_keys = puzzle(seed);
        let best = without_dense_keys.bellman_ford()[0].map(|best| best * scale);
        let mut game = numbered(scaled(puzzle(seed), scale), numberings[seed as usize % 3]);
        assert_finds(Dfs::new().memoized().use_bound(seed % 5 > 1), &game, best, seed);
        assert_finds(IdaStar::new().memoized(), &game, best, seed);
        let hashed = Count::new().memoized().search(&mut without_dense_keys).unwrap();
        let dense = Count::new().memoized().search(&mut game).unwrap();
        assert_eq!(
            (dense.answer, dense.stats.nodes),
            (hashed.answer, hashed.stats.nodes),
            "seed {seed}"
        );
        if hashed.answer < 10_000 {
            assert_finds(Dfs::new().memoized().limits(tiny_memory()), &game, best, seed);
        }
    }
}

#[test]
fn a_dense_key_that_does_not_fit_is_an_error() {
    let past_the_end: fn(_) -> _ = |at| (at, 9);
    for number in [past_the_end, |at| (at, 60 + at / 9), |_| (0, 0)] {
        let game = &mut numbered(puzzle(1), number);
        assert_eq!(Dfs::new().memoized().use_bound(false).search(game), Err(Error::DenseKey));
        assert_eq!(Count::new().memoized().search(game), Err(Error::DenseKey));
        let (kind, text) = fault_of(game, Check::new()).unwrap();
        assert!(kind == FaultKind::Key && text.contains("`len`"), "{text}");
    }
}

#[test]
fn check_finds_an_index_that_merges_positions() {
    assert_eq!(fault_of(&numbered(puzzle(1), |at| (at, 60)), Check::new().nodes(10_000)), None);
    let (kind, text) = fault_of(&numbered(puzzle(1), |at| (at / 2, 60)), Check::new()).unwrap();
    assert!(kind == FaultKind::Key && text.contains("dense_key"), "{text}");
}
