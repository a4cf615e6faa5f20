//! The engine of `Expectimax`: what it keeps changes its cost, and never an answer.

use fastrand::Rng;
use gametree::{
    Advice, Error, Expectimax, GeneralGame, Limit, Limits, Report, Search, Status, Turn, ZeroSum,
};
use gametree_games::pig::Pig;

use crate::seeds::seeds;
use crate::stochastic::{Payoffs, Position, StochasticGraph, TestPayoff, assert_near};
use crate::tiny_memory;

const TOLERANCE: f64 = 1e-9;

fn random_limits(rng: &mut Rng) -> Limits {
    let limits = if rng.u8(..12) == 0 { Limits::new().memory(1 << 20) } else { Limits::new() };
    if rng.bool() { limits.nodes(rng.u64(..120)) } else { limits }
}

fn random_move<P: TestPayoff>(game: &StochasticGraph<P>, rng: &mut Rng) -> Option<usize> {
    let edges = game.here().edges.iter().enumerate();
    let is_possible = |weight| weight > 0 || game.here().turn != Turn::Chance;
    rng.choice(edges.filter(|(_, edge)| is_possible(edge.weight)).collect::<Vec<_>>())
        .map(|(mv, _)| mv)
}

/// Holds a proof to the true `values`, and a guess to brute force at its depth. Returns whether the
/// report is proven.
fn check_report<P: TestPayoff>(
    game: &StochasticGraph<P>,
    report: &Report<Advice<usize, P>>,
    (values, is_acyclic): (&[Payoffs], bool),
    seed: u64,
) -> bool {
    let (advice, depth) = (&report.answer, report.stats.finished_depth);
    assert_eq!(advice.best.is_some(), matches!(game.here().turn, Turn::Player(_)), "seed {seed}");
    if report.status == Status::Proven {
        assert_near(advice.value, values[game.at], 2.0 * TOLERANCE, seed);
        if advice.best.is_some() {
            assert_eq!(advice.choices.len(), game.here().edges.len(), "seed {seed}");
            assert_near(advice.choices[0].value, values[game.at], 3.0 * TOLERANCE, seed);
        }
        for choice in &advice.choices {
            assert_near(
                choice.value,
                game.move_value(choice.mv, |to| values[to]),
                2.0 * TOLERANCE,
                seed,
            );
        }
    } else if depth > 0 && is_acyclic {
        assert_near(advice.value, game.expectimax(game.at, depth), TOLERANCE, seed);
    }
    report.status == Status::Proven
}

/// Thinks, plays and takes back at random, and gives the number of proofs. It is a macro because
/// the bounds of `engine` have no public name.
macro_rules! play_at_random {
    ($search:expr, $game:expr, $is_acyclic:expr, $seed:expr) => {{
        let (rng, values) = (&mut Rng::with_seed(!$seed), $game.value_iteration([0.0; 4]));
        let depth = rng.choice([1, 2, 3, 5, 40, usize::MAX, usize::MAX]).unwrap();
        let memory = if rng.bool() { tiny_memory() } else { Limits::new() };
        let mut search = $search.depth(depth).limits(memory);
        let (mut engine, mut proofs) = (search.clone().engine($game.clone()), 0_u64);
        for _ in 0..25 {
            let (limits, at) = (random_limits(rng), engine.game().at);
            let is_unlimited = rng.u8(..4) == 0;
            let report = engine.think(if is_unlimited { Limits::new() } else { limits });
            let report = report.unwrap_or_else(|error| panic!("seed {}: {error}", $seed));
            assert_eq!(engine.game().at, at);
            let is_proven = check_report(engine.game(), &report, (&values, $is_acyclic), $seed);
            if is_unlimited && !is_proven && report.status != Status::Stopped(Limit::Memory) {
                let alone = search.search(&mut engine.game().clone()).unwrap();
                assert_ne!(alone.status, Status::Proven, "seed {}: a proof is lost", $seed);
            }
            proofs += u64::from(is_proven && !engine.game().here().edges.is_empty());
            match random_move(engine.game(), rng) {
                Some(mv) if rng.u8(..3) > 0 => engine.play(mv).unwrap(),
                _ => (0..rng.u8(..4)).for_each(|_| _ = engine.take_back()),
            }
        }
        proofs
    }};
}

#[test]
fn an_engine_agrees_with_brute_force() {
    let mut proofs = 0;
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let game = StochasticGraph::<ZeroSum>::acyclic(rng, 18);
        proofs += play_at_random!(Expectimax::new(), game, true, seed);
        proofs += play_at_random!(Expectimax::new().memoized(), game, true, seed);
        proofs += play_at_random!(Expectimax::new().cycles(TOLERANCE), game, true, seed);
        let game = StochasticGraph::<Payoffs>::acyclic(rng, 18);
        proofs += play_at_random!(Expectimax::new().memoized(), game, true, seed);
    }
    assert!(proofs > seeds(4000).end, "{proofs}");
}

#[test]
fn an_engine_with_cycles_agrees_with_value_iteration() {
    let mut proofs = 0;
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let game = StochasticGraph::<ZeroSum>::cyclic(rng, 14).with_ranges(rng, 100.0);
        proofs += play_at_random!(Expectimax::new().cycles(TOLERANCE), game, false, seed);
    }
    assert!(proofs > seeds(1000).end, "{proofs}");
}

/// A player picks one of two dice `rounds` times. The score depends on the faces.
fn rounds_of_dice(rounds: usize) -> StochasticGraph<f64> {
    let round = |round: usize| {
        let (at, mut die) = (2 * round, Position::new(Turn::Chance, &[2 * round + 2; 6]));
        die.edges[round % 6].reward = [1.0; 4];
        [Position::new(Turn::Player(0), &[at + 1, at + 1]), die]
    };
    StochasticGraph::new((0..rounds).flat_map(round).chain([Position::over(0.0)]).collect())
}

#[test]
fn a_whole_game_costs_one_solve() {
    for depth in [usize::MAX, 100, 30] {
        let mut engine = Expectimax::new().memoized().depth(depth).engine(rounds_of_dice(30));
        let first = engine.think(Limits::new()).unwrap();
        assert_eq!((first.status, first.stats.nodes), (Status::Proven, 240));
        for _ in 0..29 {
            engine.play(0).and_then(|()| engine.play(3)).unwrap();
            let Report { status, stats, .. } = engine.think(Limits::new().nodes(4)).unwrap();
            assert_eq!((status, stats.nodes, stats.table_probes), (Status::Proven, 2, 3));
        }
    }
}

#[test]
fn stopped_searches_add_up_to_a_proof() {
    let expected = Expectimax::new().cycles(TOLERANCE).search(&mut Pig::new(12)).unwrap();
    let limits = Limits::new().nodes(expected.stats.nodes / 2);
    let mut engine = Expectimax::new().cycles(TOLERANCE).limits(limits).engine(Pig::new(12));
    let mut reports = std::iter::repeat_with(|| engine.think(Limits::new()).unwrap()).take(12);
    assert_eq!(reports.next().unwrap().status, Status::Stopped(Limit::Nodes));
    let advice = reports.find_map(|report| report.proven().ok()).unwrap();
    assert_near(advice.value, expected.answer.value.payoffs(), TOLERANCE, 0);
}

#[test]
fn a_kept_guess_is_cheap_and_stays_a_guess() {
    let mut engine = Expectimax::new().memoized().depth(5).engine(rounds_of_dice(30));
    for nodes in [40, 2] {
        let report = engine.think(Limits::new()).unwrap();
        assert_eq!((report.status, report.stats.nodes), (Status::Stopped(Limit::Depth), nodes));
    }
}

#[test]
fn a_new_memory_limit_empties_the_table() {
    let mut engine = Expectimax::new().memoized().engine(rounds_of_dice(30));
    let mut nodes = |bytes| engine.think(Limits::new().memory(bytes)).unwrap().stats.nodes;
    assert_eq!([nodes(1 << 20), nodes(1 << 20), nodes(1 << 21)], [240, 2, 240]);
}

#[test]
fn old_entries_never_fill_the_memory_of_a_search_with_cycles() {
    let search = Expectimax::new().cycles(TOLERANCE).depth(5).limits(Limits::new().memory(2000));
    let mut engine = search.engine(rounds_of_dice(100));
    for _ in 0..90 {
        assert_eq!(engine.think(Limits::new()).unwrap().status, Status::Stopped(Limit::Depth));
        engine.play(0).and_then(|()| engine.play(0)).unwrap();
    }
}

#[test]
fn an_engine_never_goes_round_for_ever() {
    // Every move keeps the value, and the first move of each position leads away from the exit.
    let step = |at: usize| Position {
        range: 0.0..=1.0,
        ..Position::new(Turn::Player(0), &[at.saturating_sub(1), at + 1])
    };
    let game = StochasticGraph::<f64>::new((0..9).map(step).chain([Position::over(1.0)]).collect());
    let mut engine = Expectimax::new().cycles(TOLERANCE).engine(game);
    for nodes in 0..9 {
        let advice = engine.think(Limits::new()).unwrap().proven().unwrap();
        assert!(engine.think(Limits::new().nodes(3 * nodes)).is_ok());
        engine.play(advice.best.unwrap()).unwrap();
    }
    assert_eq!(engine.game().to_move(), Turn::Over(1.0));
}

#[test]
fn an_engine_thinks_on_another_thread_and_refuses_an_impossible_outcome() {
    let game = rounds_of_dice(3).edited(|positions| positions[1].edges[5].weight = 0);
    let mut engine = Expectimax::new().memoized().engine(game);
    engine.play(0).unwrap();
    assert!(matches!(engine.play(5), Err(Error::IllegalMove { index: 1, .. })));
    let thread = std::thread::spawn(move || engine.think(Limits::new()).unwrap().status);
    assert_eq!(thread.join().unwrap(), Status::Proven);
}
