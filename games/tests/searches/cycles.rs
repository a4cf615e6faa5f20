//! Games whose moves can be taken back.

use fastrand::Rng;
use gametree::{AStar, AlphaBeta, Beam, Count, Dfs, Error, IdaStar, Limit, Limits, Search, Status};

use crate::best_play::{BestPlay, assert_finds};
use crate::graph::{Graph, minimax};
use crate::seeds::seeds;
use crate::tiny_memory;

/// Asserts that a search reports a cycle, stops at a limit, or proves the right score. Returns
/// whether it proved the score.
fn assert_right_if_proven<const MAX: bool>(
    mut search: impl Search<Graph<MAX>, Answer = BestPlay>,
    game: &Graph<MAX>,
    seed: u64,
) -> bool {
    let mut played = game.clone();
    let outcome = search.search(&mut played);
    assert!(played == *game, "seed {seed}");
    let Ok(report) = outcome else {
        assert_eq!(outcome, Err(Error::Cycle), "seed {seed}");
        return false;
    };
    if report.status == Status::Proven {
        assert_eq!(
            report.answer.as_ref().map(|play| play.score),
            game.bellman_ford()[0],
            "seed {seed}"
        );
    }
    assert_eq!(
        report.answer.map_or(Ok(()), |play| play.replay(&mut played)),
        Ok(()),
        "seed {seed}"
    );
    report.status == Status::Proven
}

fn agree_with_bellman_ford<const MAX: bool>() {
    let mut proven = [0; 6];
    for seed in seeds(3000) {
        let free_moves = seed % 2 == 0;
        let game = Graph::<MAX>::maze(&mut Rng::with_seed(seed), 12, i32::from(!free_moves));
        let best = game.bellman_ford()[0];
        assert_finds(AStar::new(), &game, best, seed);
        assert_finds(Beam::new().memoized(), &game, best, seed);
        if best.is_some() && !free_moves {
            assert_finds(IdaStar::new().memoized(), &game, best, seed);
        }
        let limits = || Limits::new().nodes(5000);
        let runs = [
            assert_right_if_proven(IdaStar::new().limits(limits()), &game, seed),
            assert_right_if_proven(IdaStar::new().memoized().limits(limits()), &game, seed),
            assert_right_if_proven(
                IdaStar::new().memoized().limits(tiny_memory().nodes(5000)),
                &game,
                seed,
            ),
            assert_right_if_proven(AStar::new().limits(tiny_memory().nodes(5000)), &game, seed),
            assert_right_if_proven(Beam::new().limits(limits()), &game, seed),
            assert_right_if_proven(Dfs::new().memoized().limits(limits()), &game, seed),
        ];
        proven.iter_mut().zip(runs).for_each(|(count, is_proven)| *count += u64::from(is_proven));
    }
    assert!(proven.iter().all(|&count| count > seeds(2000).end), "only {proven:?} were proven");
}

#[test]
fn maximizing_agrees_with_bellman_ford() {
    agree_with_bellman_ford::<true>();
}

#[test]
fn minimizing_agrees_with_bellman_ford() {
    agree_with_bellman_ford::<false>();
}

#[test]
fn a_table_reports_a_cycle() {
    for length in [1, 7, 5000] {
        let game = &mut Graph::<false>::ring(length, 1);
        assert_eq!(Dfs::new().memoized().search(game), Err(Error::Cycle));
        assert_eq!(Count::new().memoized().search(game), Err(Error::Cycle));
        assert_eq!(IdaStar::new().memoized().search(game), Err(Error::Cycle));
        assert_eq!(game.at, 0);

        let game = &mut Graph::<true>::ring(length, 1);
        assert_eq!(Count::new().memoized().threads(2).search(game), Err(Error::Cycle));
        assert_eq!(game.at, 0);
    }
}

#[test]
fn without_a_table_a_cycle_ends_at_the_memory_limit() {
    let (game, limits) = (&mut Graph::<false>::ring(3, 1), || Limits::new().memory(1 << 20));
    let full = Status::Stopped(Limit::Memory);
    assert_eq!(Dfs::new().limits(limits()).search(game).unwrap().status, full);
    assert_eq!(Count::new().limits(limits()).search(game).unwrap().status, full);
    assert_eq!(IdaStar::new().limits(limits()).search(game).unwrap().status, full);
    assert_eq!(Beam::new().limits(limits()).search(game).unwrap().status, full);
    assert!(Error::Stopped(Limit::Memory).to_string().contains("cycle"));
    assert_eq!(AStar::new().search(game).unwrap().proven(), Ok(None));
    assert_eq!(game.at, 0);
}

#[test]
fn a_won_line_is_not_traced_round_a_cycle() {
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Graph::<true>::two_player(rng, 20);
        let values: Vec<_> =
            (0..game.positions.len()).map(|at| minimax(&game.moved_to(at), usize::MAX)).collect();
        // Each position knows its value, and its first move is a pass.
        for (at, position) in std::sync::Arc::make_mut(&mut game.positions).iter_mut().enumerate() {
            position.range = values[at]..=values[at];
            position.moves.insert(0, (at, 0));
        }
        let verdict =
            AlphaBeta::new().memoized().limits(Limits::new().memory(1 << 20)).search(&mut game);
        let verdict = verdict.unwrap().proven().unwrap();
        assert_eq!((verdict.value, verdict.replay(&mut game)), (values[0], Ok(())), "seed {seed}");
    }
}
