//! `dense_key`, and the wrappers that must pass it on.

use std::ops::Range;

use fastrand::Rng;
use gametree::{
    Aim, Count, Dfs, Error, FaultKind, GameState, IdaStar, Keyed, Limiter, Limits, Puzzle, Report,
    Search, Status, check, tree,
};

use crate::best_play::assert_finds;
use crate::few_slots;
use crate::graph::Graph;
use crate::seeds::seeds;

/// A graph whose positions are numbered by `number`, and whose scores are multiplied by `scale`.
#[derive(Clone, Debug)]
struct Numbered {
    graph: Graph<true>,
    number: fn(usize) -> (usize, usize),
    scale: i32,
}

impl Numbered {
    fn new(seed: u64, number: fn(usize) -> (usize, usize)) -> Self {
        let rng = &mut Rng::with_seed(seed);
        Self { graph: Graph::puzzle(rng, 60).with_bounds(rng), number, scale: 1 }
    }
}

impl PartialEq for Numbered {
    fn eq(&self, other: &Self) -> bool {
        self.graph == other.graph
    }
}

impl GameState for Numbered {
    type Move = usize;
    type Moves = Range<usize>;
    type Undo = (usize, bool);

    fn moves(&self) -> Range<usize> {
        self.graph.moves()
    }

    fn apply(&mut self, mv: usize) -> Self::Undo {
        self.graph.apply(mv)
    }

    fn undo(&mut self, mv: usize, undo: Self::Undo) {
        self.graph.undo(mv, undo);
    }

    fn prior(&self, _: usize) -> f32 {
        2.5
    }

    fn heap_bytes(&self) -> usize {
        77
    }
}

impl Keyed for Numbered {
    type Key = u64;

    fn key(&self) -> u64 {
        self.graph.key()
    }

    fn dense_key(&self) -> Option<(usize, usize)> {
        Some((self.number)((self.key() >> 48) as usize))
    }
}

impl Puzzle for Numbered {
    type Score = i32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, mv: usize) -> i32 {
        self.graph.move_score(mv) * self.scale
    }

    fn end_score(&self) -> Option<i32> {
        Some(self.graph.end_score()? * self.scale)
    }

    fn bound(&self) -> Option<i32> {
        Some(self.graph.bound()? * self.scale)
    }
}

#[test]
fn an_array_changes_no_answer() {
    let numberings = [|at| (at, 60), |at| (at * 30, 1800), |at| (at << 40, usize::MAX)];
    for seed in seeds(1500) {
        let mut game = Numbered::new(seed, numberings[seed as usize % 3]);
        // Large scores do not fit a cell of the array.
        game.scale = if seed % 2 == 0 { 1 } else { 1 << 22 };
        let best = game.graph.bellman_ford()[0].map(|best| best * game.scale);
        assert_finds(Dfs::new().memoized().use_bound(seed % 5 > 1), &game, best, seed);
        assert_finds(IdaStar::new().memoized(), &game, best, seed);
        let hashed = Count::new().memoized().search(&mut game.graph).unwrap();
        let dense = Count::new().memoized().search(&mut game).unwrap();
        assert_eq!(
            (dense.answer, dense.stats.nodes),
            (hashed.answer, hashed.stats.nodes),
            "seed {seed}"
        );
        if hashed.answer < 10_000 {
            assert_finds(Dfs::new().memoized().limits(few_slots()), &game, best, seed);
        }
    }
}

#[test]
fn a_dense_key_that_does_not_fit_is_an_error() {
    let past_the_end: fn(_) -> _ = |at| (at, 9);
    for number in [past_the_end, |at| (at, 60 + at / 9), |_| (0, 0)] {
        let game = &mut Numbered::new(1, number);
        assert_eq!(Dfs::new().memoized().use_bound(false).search(game), Err(Error::DenseKey));
        assert_eq!(Count::new().memoized().search(game), Err(Error::DenseKey));
        let fault = check!(game).unwrap_err();
        assert!(fault.kind == FaultKind::Key && fault.to_string().contains("`len`"), "{fault}");
    }
}

#[test]
fn check_finds_an_index_that_merges_positions() {
    check!(Numbered::new(1, |at| (at, 60)), gametree::Check::new().nodes(10_000)).unwrap();
    let fault = check!(Numbered::new(1, |at| (at / 2, 60))).unwrap_err();
    assert!(fault.kind == FaultKind::Key && fault.to_string().contains("dense_key"), "{fault}");
}

/// Holds the game that it is handed to what `Numbered` says in every method that has a default.
struct Inspector;

impl<G: Puzzle<Score = i32> + Keyed> Search<G> for Inspector {
    type Answer = u128;

    fn search(&mut self, game: &mut G) -> Result<Report<u128>, Error> {
        let inner = Numbered::new(1, |at| (at, 60));
        assert_eq!((game.heap_bytes(), game.dense_key()), (77, Some((0, 60))));
        assert_eq!((game.bound(), game.estimate()), (inner.bound(), inner.estimate()));
        assert!(game.moves().into_iter().map(|mv| game.prior(mv)).eq(inner.moves().map(|_| 2.5)));
        Ok(Report::new(0, Status::Proven, Limiter::new(&Limits::new()).stats()))
    }
}

#[test]
fn a_wrapper_forwards_the_methods_that_have_defaults() {
    assert_eq!(tree(&Numbered::new(1, |at| (at, 60)), Inspector).unwrap().status(), Status::Proven);
}
