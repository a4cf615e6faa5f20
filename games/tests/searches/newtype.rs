//! A newtype that forwards every documented method searches as the puzzle inside it does.

use std::fmt::Debug;

use gametree::{
    AStar, Beam, Dfs, FnPuzzle, FnRules, Limit, Limits, Puzzle, Search, Status, minimize, positions,
};

pub use crate::wrapper::Newtype;

impl<G: Clone> Clone for Newtype<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

type Cell = (u32, u32);

/// The cheapest way across a square grid, going right or down.
fn grid(side: u32) -> FnPuzzle<Cell, u32, impl FnRules<Cell, u32, Key = Cell>> {
    let cost = |(x, y): Cell| fastrand::Rng::with_seed((x << 16 | y).into()).u32(1..10);
    minimize(
        (0, 0),
        move |&(x, y), steps| {
            let neighbours = [(x + 1, y), (x, y + 1)].into_iter();
            steps.extend(neighbours.filter(|to| to.0.max(to.1) < side).map(|to| (to, cost(to))));
        },
        move |&at| (at == (side - 1, side - 1)).then_some(0),
    )
}

/// Asserts that the answer, the status and the nodes are the same, and returns the status.
fn assert_alike<G: Puzzle + Clone, A: PartialEq + Debug>(
    game: &G,
    mut search: impl Search<G, Answer = A> + Search<Newtype<G>, Answer = A>,
) -> Status {
    let bare = search.search(&mut game.clone()).unwrap();
    let wrapped = search.search(&mut Newtype(game.clone())).unwrap();
    assert_eq!((bare.stats.nodes, bare.status), (wrapped.stats.nodes, wrapped.status));
    assert_eq!(bare.answer, wrapped.answer);
    bare.status
}

#[test]
fn memoized_dfs_takes_the_same_nodes() {
    assert_eq!(assert_alike(&grid(120), Dfs::new().memoized()), Status::Proven);
}

#[test]
fn the_memory_limit_stops_both_at_the_same_node() {
    let (game, limits) = (grid(30_000), || Limits::new().memory(256 << 10));
    let full = Status::Stopped(Limit::Memory);
    assert_eq!(assert_alike(&game, AStar::new().limits(limits())), full);
    assert_eq!(assert_alike(&game, Beam::new().width(1).limits(limits())), full);
    let wrapped = positions(&Newtype(game.clone())).limits(limits()).count();
    assert_eq!(positions(&game).limits(limits()).count(), wrapped);
}
