//! The `Engine` of `AlphaBeta`.

use fastrand::Rng;
use gametree::mode::{Memoized, Threads};
use gametree::{
    AlphaBeta, Cancel, Engine, Error, GameState, Limit, Limits, Player, Report, Status, TwoPlayer,
    Verdict,
};

use crate::cyclic::{cyclic_game, value_iteration};
use crate::graph::{Graph, Position, minimax};
use crate::repetition::{assert_agrees, random_limits, with_random_hints};
use crate::seeds::seeds;

type GraphEngine = Engine<Graph<true>, AlphaBeta<Memoized, Threads>>;

fn engine(game: Graph<true>) -> GraphEngine {
    AlphaBeta::new().memoized().threads(1).selective().engine(game)
}

/// Plays best moves, random moves and take-backs, and passes each report to `verify`. Returns the
/// number of proofs.
fn play_at_random(
    mut game: Graph<true>,
    rng: &mut Rng,
    verify: impl Fn(&Report<Verdict<usize>>, &Graph<true>),
) -> usize {
    game.slow = rng.u8(..16) == 0;
    let mut search = AlphaBeta::new().memoized().threads(if game.slow { 3 } else { 1 });
    search = if rng.u8(..4) > 0 { search.selective() } else { search };
    search =
        if rng.bool() { search.limits(Limits::new().memory(rng.usize(..9000))) } else { search };
    let (mut engine, mut earlier, mut proofs) = (search.engine(game), Vec::new(), 0);
    for _ in 0..16 {
        let here = engine.game().clone();
        let report = engine.think(random_limits(rng)).unwrap();
        assert_eq!(*engine.game(), here);
        verify(&report, &here);
        proofs += usize::from(report.status == Status::Proven);
        if here.result().is_some() || rng.u8(..5) == 0 {
            let last = earlier.pop();
            assert_eq!(engine.take_back(), last.as_ref().map(|(mv, _)| *mv));
            assert_eq!(*engine.game(), last.map_or(here, |(_, before)| before));
        } else {
            let mv = if rng.bool() { report.answer.moves[0] } else { rng.usize(here.moves()) };
            engine.play(mv).unwrap();
            earlier.push((mv, here));
        }
    }
    proofs
}

#[test]
fn every_proof_in_a_game_that_repeats_agrees_with_value_iteration() {
    let mut proofs = 0;
    for seed in seeds(800) {
        let rng = &mut Rng::with_seed(seed);
        let game = with_random_hints(cyclic_game(rng, 40), rng);
        let endings = value_iteration(&game);
        proofs += play_at_random(game, rng, |report, here| {
            assert_agrees(report, here, &endings, true, seed);
        });
    }
    assert!(proofs > 4000, "{proofs}");
}

#[test]
fn every_proof_in_a_game_with_points_agrees_with_minimax() {
    let mut proofs = 0;
    for seed in seeds(1500) {
        let rng = &mut Rng::with_seed(seed);
        let game = with_random_hints(Graph::<true>::two_player(rng, 20), rng);
        proofs += play_at_random(game, rng, |report, here| {
            if report.status == Status::Proven {
                assert_eq!(report.answer.value, minimax(here, usize::MAX), "seed {seed}");
                assert_eq!(report.answer.replay(&mut here.clone()), Ok(()), "seed {seed}");
            }
        });
    }
    assert!(proofs > 10_000, "{proofs}");
}

/// Such threads share a table by the path from the root, which holds only for one root.
#[test]
fn threads_without_keys_take_no_value_from_an_earlier_root() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let mut engine = AlphaBeta::new().threads(2).engine(Graph::<true>::two_player(rng, 20));
        while engine.game().result().is_none() {
            let verdict = engine.think(Limits::new()).unwrap().proven().unwrap();
            assert_eq!(verdict.value, minimax(engine.game(), usize::MAX), "seed {seed}");
            engine.play(rng.usize(engine.game().moves())).unwrap();
        }
    }
}

#[test]
fn a_winner_avoids_the_played_positions() {
    // From position 4, the quickest win goes back to position 1. The way through 5 is clean.
    let next: [&[usize]; 11] =
        [&[1], &[2], &[10, 3], &[4], &[1, 5], &[6], &[7], &[8], &[9], &[10], &[]];
    for largest in [1, 100] {
        let position = |to: &[usize]| Position {
            range: -largest..=largest,
            ..Position::new(to.iter().map(|&to| (to, 0)).collect(), to.is_empty().then_some(1))
        };
        let mut game = Graph::new(next.map(position).to_vec());
        game.repetition_draws = true;
        let mut engine = engine(game);
        [0, 0, 1, 0].into_iter().try_for_each(|mv| engine.play(mv)).unwrap();
        assert_eq!(engine.think(Limits::new()).unwrap().proven().unwrap().moves, [0, 0, 0]);
        let guess = engine.think(Limits::new().nodes(20_000)).unwrap().answer;
        assert_eq!((guess.value, guess.moves[0]), (1, 1), "{largest}");
    }
}

#[test]
fn a_proof_stays_along_its_line_and_costs_no_node() {
    for seed in seeds(300) {
        let game = cyclic_game(&mut Rng::with_seed(seed), 60);
        let (endings, mut engine) = (value_iteration(&game), engine(game));
        let first = engine.think(Limits::new()).unwrap().proven().unwrap();
        for &mv in first.moves.iter().filter(|_| first.value != 0) {
            engine.play(mv).unwrap();
            let report = engine.think(Limits::new().nodes(0)).unwrap();
            assert_eq!((report.status, report.stats.nodes), (Status::Proven, 0), "seed {seed}");
            assert_agrees(&report, engine.game(), &endings, true, seed);
            let only_depth: Vec<_> = engine.depths(Limits::new().nodes(0)).flatten().collect();
            assert!(
                matches!(&only_depth[..], [only] if only.answer == report.answer),
                "seed {seed}"
            );
        }
    }
}

/// A game without an end in reach, in which few lines meet.
fn large_game(seed: u64) -> Graph<true> {
    let (rng, size) = (&mut Rng::with_seed(seed), 60_000);
    let position = |at: usize| Position {
        turn: if at.is_multiple_of(2) { Player::First } else { Player::Second },
        evaluation: rng.i32(-99..=99),
        ..Position::new((0..4).map(|_| (rng.usize(..size / 2) * 2 + 1 - at % 2, 0)).collect(), None)
    };
    Graph::new((0..size).map(position).collect())
}

#[test]
fn a_full_table_still_serves_the_present_position() {
    for threads in [1, 2] {
        let search = AlphaBeta::new().memoized().threads(threads).depth(6);
        let mut engine = search.limits(Limits::new().memory(400_000)).engine(large_game(1));
        let (mut first, mut again, mut evictions) = (0, 0, 0);
        for turn in 0..200 {
            let [one, two] = [(); 2].map(|()| engine.think(Limits::new()).unwrap());
            if turn >= 150 {
                (first, again) = (first + one.stats.nodes, again + two.stats.nodes);
                evictions += one.stats.table_evictions;
            }
            assert!(two.stats.table_probes <= two.stats.nodes);
            engine.play(turn % 4).unwrap();
        }
        assert!(evictions > 0 && again * 2 < first, "{threads}: {evictions} {first} {again}");
    }
}

#[test]
fn a_loser_takes_the_draw_that_the_played_positions_offer() {
    // The second player wins by its second move, but has played its first.
    let mut game = Graph::new(vec![
        Position { turn: Player::Second, ..Position::new(vec![(1, 0), (2, 0)], None) },
        Position::new(vec![(2, 0), (0, 0)], None),
        Position::new(Vec::new(), Some(-1)),
    ]);
    game.repetition_draws = true;
    let mut engine = engine(game);
    engine.play(0).unwrap();
    let guess = engine.think(Limits::new().nodes(100_000)).unwrap();
    assert_eq!((guess.answer.value, guess.answer.moves[0]), (0, 1));
    assert_eq!(guess.status, Status::Stopped(Limit::Nodes));
    assert_eq!(engine.think(Limits::new()).unwrap().proven().unwrap().value, -1);
}

#[test]
fn an_illegal_move_is_refused_and_changes_nothing() {
    let mut engine = engine(Graph::chain(1, 2, 0));
    assert!(
        matches!(engine.play(2), Err(Error::IllegalMove { index: 0, name, .. }) if name == "2")
    );
    assert_eq!((engine.take_back(), engine.play(1)), (None, Ok(())));
    assert!(matches!(engine.play(0), Err(Error::IllegalMove { index: 1, .. })));
    assert_eq!((engine.game().at, engine.take_back()), (1, Some(1)));
}

#[test]
fn an_engine_ponders_on_another_thread_until_it_is_cancelled() {
    let (mut engine, cancel) = (engine(large_game(2)), Cancel::new());
    let mut depths =
        engine.depths(Limits::new()).map(|report| report.unwrap().stats.finished_depth);
    assert!(depths.by_ref().take(5).eq(1..=5));
    drop(depths);
    let limits = Limits::new().cancel(cancel.clone());
    let pondering = std::thread::spawn(move || engine.think(limits).unwrap());
    std::thread::sleep(std::time::Duration::from_millis(20));
    cancel.cancel();
    let report = pondering.join().unwrap();
    assert_eq!(report.status, Status::Stopped(Limit::Cancelled));
    assert!(report.answer.moves[0] < 4);
}
