//! `Retrograde` against value iteration, on games whose positions repeat.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use gametree::{
    AlphaBeta, Cancel, Error, GameState, Keyed, Limit, Limits, Player, Retrograde, Search, Status,
    Tablebase, TwoPlayer, Verdict,
};

use crate::cyclic::{cyclic_game, value_iteration};
use crate::graph::{Graph, Position};
use crate::seeds::seeds;

type Game = Graph<true>;

fn reachable(game: &Game) -> BTreeSet<usize> {
    let (mut seen, mut open) = (BTreeSet::new(), vec![game.at]);
    while let Some(at) = open.pop() {
        if seen.insert(at) && game.positions[at].end.is_none() {
            open.extend(game.positions[at].moves.iter().map(|&(to, _)| to));
        }
    }
    seen
}

/// Holds each entry to value iteration, and returns the positions that the table has.
fn checked_positions(game: &Game, table: &Tablebase<u64>) -> BTreeSet<usize> {
    let truth = value_iteration(game);
    let check = |(key, ending): (&u64, gametree::Ending)| {
        let at = key.rotate_left(16) as usize;
        assert_eq!((ending.value, ending.moves), truth[at], "position {at}");
        assert_eq!((ending.turn, table.get(key)), (game.positions[at].turn, Some(ending)));
        at
    };
    let positions: BTreeSet<_> = table.iter().map(check).collect();
    assert_eq!((positions.len(), positions.is_empty()), (table.len(), table.is_empty()));
    positions
}

/// Lets both players follow `best`. A win must take exactly its `moves`, and a draw must hold.
fn assert_perfect_play(mut game: Game, table: &Tablebase<u64>) {
    let ending = table.get(&game.key()).unwrap();
    for _ in 0..ending.moves.unwrap_or(20) {
        let before = game.clone();
        let best = table.best(&mut game);
        assert_eq!(game, before);
        let Some(mv) = best else { return assert_eq!((ending.value, game.result()), (0, Some(0))) };
        game.apply(mv);
        assert_eq!(table.get(&game.key()).unwrap().value, ending.value);
    }
    if ending.value != 0 {
        assert_eq!((game.result(), table.best(&mut game)), (Some(ending.value), None));
    }
}

#[test]
fn every_reachable_position_gets_the_value_and_distance_of_value_iteration() {
    let (mut draws, mut long_wins) = (0, 0);
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let mut game = cyclic_game(rng, 60);
        game.repetition_draws = rng.bool();
        let start = game.clone();
        let report = Retrograde::new().search(&mut game).unwrap();
        let (nodes, table) = (report.stats.nodes, report.proven().unwrap());
        assert_eq!(game, start);
        let positions = checked_positions(&game, &table);
        let inner = positions.iter().map(|&at| &game.positions[at]).filter(|one| one.end.is_none());
        assert_eq!(nodes, inner.map(|position| position.moves.len() as u64).sum::<u64>());
        assert_eq!(positions, reachable(&game), "seed {seed}");
        for at in 0..game.positions.len() {
            if positions.contains(&at) {
                assert_perfect_play(game.moved_to(at), &table);
            } else {
                assert_eq!(table.best(&mut game.moved_to(at)), None);
            }
        }
        draws += table.iter().filter(|(_, ending)| ending.value == 0).count();
        long_wins += table.iter().filter(|(_, ending)| ending.moves > Some(4)).count();
    }
    assert!(draws > 1000 && long_wins > 500, "{draws} draws, {long_wins} long wins");
}

#[test]
fn several_starts_give_the_union_of_their_positions() {
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let game = cyclic_game(rng, 60);
        let starts: Vec<_> =
            (0..rng.u8(..6)).map(|_| game.moved_to(rng.usize(..game.positions.len()))).collect();
        let table = Retrograde::new().search_from(starts.clone()).unwrap().proven().unwrap();
        assert_eq!(checked_positions(&game, &table), starts.iter().flat_map(reachable).collect());
        assert_eq!(table.get(&u64::MAX), None);
    }
}

#[test]
fn a_stopped_search_holds_only_final_endings() {
    let (mut stopped, mut kept) = (0, 0);
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let mut game = cyclic_game(rng, 200);
        let (start, nodes, memory) = (game.clone(), rng.u64(..300), rng.usize(..6000));
        let by_nodes = rng.bool();
        let limits =
            if by_nodes { Limits::new().nodes(nodes) } else { Limits::new().memory(memory) };
        let report = Retrograde::new().limits(limits).search(&mut game).unwrap();
        assert_eq!(game, start);
        assert!(if by_nodes { report.stats.nodes <= nodes } else { report.stats.bytes <= memory });
        let positions = checked_positions(&game, &report.answer);
        if report.status == Status::Proven {
            assert_eq!(positions, reachable(&game));
        } else {
            let limit = if by_nodes { Limit::Nodes } else { Limit::Memory };
            assert_eq!(report.status, Status::Stopped(limit));
            (stopped, kept) = (stopped + 1, kept + positions.len());
        }
    }
    assert!(stopped > 100 && kept > 100, "{stopped} searches kept {kept} positions");
}

#[test]
fn a_search_that_is_cancelled_on_its_way_back_holds_only_final_endings() {
    let mut partial = 0;
    for seed in seeds(100) {
        let (game, cancel) = (cyclic_game(&mut Rng::with_seed(seed), 1000), Cancel::new());
        // The cancellation comes after the last start, when every position is known.
        let starts = (0..=game.positions.len()).filter_map(|at| {
            let is_start = at < game.positions.len();
            if !is_start {
                cancel.cancel();
            }
            is_start.then(|| game.moved_to(at))
        });
        let mut search = Retrograde::new().limits(Limits::new().cancel(cancel.clone()));
        let report = search.search_from(starts).unwrap();
        let table = &report.answer;
        for at in checked_positions(&game, table) {
            assert_perfect_play(game.moved_to(at), table);
        }
        let has_begun = table.iter().any(|(_, ending)| ending.moves > Some(0));
        partial += usize::from(has_begun && report.status == Status::Stopped(Limit::Cancelled));
    }
    assert!(partial > 5, "{partial} searches were stopped half way");
}

#[test]
fn many_distinct_results_take_no_pass_each() {
    // On each rung the first player may stop, for a result that grows along the ladder.
    const RUNGS: usize = 100_000;
    let rung = |at: usize| Position::new(vec![((at + 1) % RUNGS, 0), (RUNGS + at, 0)], None);
    let exit = |at: usize| Position::new(Vec::new(), Some(at as i32));
    let mut game = Game::new((0..RUNGS).map(rung).chain((0..RUNGS).map(exit)).collect());
    let ending = Retrograde::new().solve(&mut game).unwrap().get(&game.key()).unwrap();
    assert_eq!((ending.value, ending.moves), (RUNGS as i32 - 1, Some(RUNGS as u32)));
}

#[test]
fn the_extreme_results_keep_their_order() {
    for (turn, results, value) in [
        (Player::Second, [-i32::MAX, i32::MIN], i32::MIN),
        (Player::First, [i32::MIN, -i32::MAX], -i32::MAX),
        (Player::First, [i32::MIN, i32::MAX], i32::MAX),
    ] {
        let start = Position { turn, ..Position::new(vec![(1, 0), (2, 0)], None) };
        let [one, other] = results.map(|result| Position::new(Vec::new(), Some(result)));
        let mut game = Game::new(vec![start, one, other]);
        let table = Retrograde::new().solve(&mut game).unwrap();
        assert_eq!((table.get(&0).unwrap().value, table.best(&mut game)), (value, Some(1)));
    }
}

#[test]
fn points_and_stuck_players_are_errors_that_restore_the_game() {
    let mut scoring = Game::chain(5, 2, 0);
    Arc::make_mut(&mut scoring.positions)[3].moves[1].1 = 1;
    let stuck = Game::chain(5, 2, 0).edited(|position| position.end = None);
    for (mut game, error) in [(scoring, Error::Points), (stuck, Error::Stuck)] {
        assert_eq!(Retrograde::new().solve(&mut game).unwrap_err(), error);
        assert_eq!(game.at, 0);
    }
    assert!(Error::Points.to_string().contains("return it from `result`"));
}

#[test]
fn a_cycle_points_to_repetition_draws() {
    let error = AlphaBeta::new().memoized().solve(&mut Game::ring(4, 2)).unwrap_err();
    assert_eq!(error, Error::Cycle);
    assert!(error.to_string().contains("`repetition_draws`"));
}

#[test]
fn only_a_draw_by_repetition_replays_without_an_end() {
    let (mut game, round) = (Game::ring(4, 1), vec![0; 4]);
    assert_eq!(Verdict::new(0, round.clone()).replay(&mut game), Err(Error::Unfinished));
    game.repetition_draws = true;
    assert_eq!(Verdict::new(0, round.clone()).replay(&mut game), Ok(()));
    assert_eq!(Verdict::new(1, round).replay(&mut game), Err(Error::Unfinished));
    assert_eq!(Verdict::new(0, Vec::new()).replay(&mut game), Err(Error::Unfinished));
}
