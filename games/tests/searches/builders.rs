//! The builder methods of each search may be called in any order.

use gametree::{
    AStar, AlphaBeta, Beam, Checkpoint, Count, Dfs, Expectimax, IdaStar, Limits, Mcts, Nrpa,
    Report, Search, Stats, Status, minimize,
};

/// Asserts that each pair of the calls makes the same type, with the same options, in both orders.
macro_rules! assert_commute {
    ($search:ident: $first:ident $arguments:tt $(, $other:ident $others:tt)*) => {
        $(
            let both = [
                $search::new().$first $arguments.$other $others,
                $search::new().$other $others.$first $arguments,
            ];
            assert_eq!(format!("{:?}", both[0]), format!("{:?}", both[1]));
        )*
        assert_commute!($search: $($other $others),*);
    };
    ($search:ident:) => {};
}

fn few() -> Limits {
    Limits::new().nodes(9)
}

#[test]
fn for_the_depth_first_searches() {
    let folder = tempfile::tempdir().unwrap();
    let file = Checkpoint::open(folder.path().join("file"), "instance").unwrap();
    assert_commute!(Dfs: limits(few()), progress(drop), memoized(), use_bound(false), top(3));
    assert_commute!(Dfs: limits(few()), memoized(), use_bound(false), threads(2), checkpoint(file.clone()));
    assert_commute!(IdaStar: limits(few()), progress(drop), memoized(), threads(2), checkpoint(file.clone()));
    assert_commute!(Count: limits(few()), memoized(), threads(2), checkpoint(file.clone()), weighted(), modulo(7));
}

#[test]
fn for_the_graph_searches() {
    assert_commute!(AStar: limits(few()), progress(drop), dominance());
    assert_commute!(AStar: limits(few()), progress(drop), all_best());
    assert_commute!(Beam: limits(few()), progress(drop), memoized(), dominance(), width(4));
}

#[test]
fn for_the_searches_with_opponents_or_chance() {
    assert_commute!(AlphaBeta: limits(few()), memoized(), threads(2), depth(3), quickest(), each_move());
    assert_commute!(Expectimax: limits(few()), progress(drop), memoized(), depth(3), cycles(0.1));
}

#[test]
fn for_the_sampling_searches() {
    assert_commute!(Nrpa: limits(few()), seed(1), simulations(5), threads(2), level(2));
    assert_commute!(Mcts: limits(few()), seed(1), simulations(5), threads(2), exploration(0.5), playout_depth(3));
}

#[test]
fn debug_shows_no_bookkeeping_of_a_search() {
    let stats = Stats::default();
    let text = format!("{:?}", Report::new(7, Status::Proven, stats));
    assert_eq!(text, format!("Report {{ answer: 7, status: Proven, stats: {stats:?} }}"));

    let text = std::cell::RefCell::new(String::new());
    let mut puzzle = minimize(
        0,
        |&at, steps| {
            if at == 0 {
                steps.push(1, 2u32);
                text.replace(format!("{steps:?}"));
            }
        },
        |&at| (at == 1).then_some(0),
    );
    Dfs::new().solve(&mut puzzle).unwrap();
    assert_eq!(text.take(), "Steps { list: [(Some(1), 2)] }");
}
