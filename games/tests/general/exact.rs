//! `Expectimax`, and whatever `Mcts` proves, against brute force.

use fastrand::Rng;
use gametree::{Advice, Error, Expectimax, Limit, Limits, Mcts, Search, Status, Turn, ZeroSum};

use crate::seeds::seeds;
use crate::stochastic::{Payoffs, Position, StochasticGraph, TestPayoff, assert_near};
use crate::tiny_memory;

const ROUNDING: f64 = 1e-9;

/// The value is right, and the move attains it. `after` gives the value of each position.
#[track_caller]
fn assert_advice<P: TestPayoff>(
    game: &StochasticGraph<P>,
    advice: &Advice<usize, P>,
    (value, after): (Payoffs, &dyn Fn(usize) -> Payoffs),
    seed: u64,
) {
    assert_eq!(game.at, 0, "seed {seed}: the game is restored");
    assert_near(advice.value, value, ROUNDING, seed);
    assert_eq!(advice.best.is_some(), matches!(game.here().turn, Turn::Player(_)), "seed {seed}");
    assert_eq!(advice.best, advice.choices.first().map(|choice| choice.mv), "seed {seed}");
    if let Some(best) = advice.best {
        assert_eq!(advice.choices.len(), game.here().edges.len());
        assert_near(P::of(game.move_value(best, after)), value, 3.0 * ROUNDING, seed);
    }
}

fn acyclic_game<P: TestPayoff>(seed: u64) -> StochasticGraph<P> {
    let rng = &mut Rng::with_seed(seed);
    match rng.choice([None, Some(0.0), Some(1.0), Some(50.0)]).flatten() {
        Some(looseness) => StochasticGraph::acyclic(rng, 16).with_ranges(rng, looseness),
        None => StochasticGraph::acyclic(rng, 16),
    }
}

fn expectimax_is_exact<P: TestPayoff>() {
    for seed in seeds(600) {
        let start = acyclic_game::<P>(seed);
        for depth in [1, 2, 4, usize::MAX] {
            let (game, search) = (&mut start.clone(), Expectimax::new().depth(depth));
            let after = &|to| start.expectimax(to, depth - 1);
            for report in [
                search.clone().search(game),
                search.clone().memoized().search(game),
                search.clone().memoized().limits(tiny_memory()).search(game),
                search.limits(Limits::new().nodes(1 << 30)).search(game),
            ] {
                let report = report.unwrap();
                assert_advice(game, &report.answer, (start.expectimax(0, depth), after), seed);
                for choice in &report.answer.choices {
                    assert_near(choice.value, start.move_value(choice.mv, after), ROUNDING, seed);
                }
                if report.status == Status::Proven {
                    assert_near(
                        report.answer.value,
                        start.expectimax(0, usize::MAX),
                        ROUNDING,
                        seed,
                    );
                } else {
                    assert!(depth < usize::MAX && report.status == Status::Stopped(Limit::Depth));
                }
            }
        }
    }
}

#[test]
fn expectimax_agrees_with_brute_force() {
    expectimax_is_exact::<f64>();
    expectimax_is_exact::<ZeroSum>();
    expectimax_is_exact::<Payoffs>();
}

#[test]
fn a_stopped_expectimax_answers_from_its_last_finished_depth() {
    let mut stopped = 0;
    for seed in seeds(600) {
        let (game, limits) = (&mut acyclic_game::<ZeroSum>(seed), Limits::new().nodes(seed % 60));
        let report = Expectimax::new().limits(limits).search(game).unwrap();
        assert!(report.stats.nodes <= seed % 60 && game.at == 0);
        assert_eq!(report.answer.best.is_some(), matches!(game.here().turn, Turn::Player(_)));
        let depth =
            if report.status == Status::Proven { usize::MAX } else { report.stats.finished_depth };
        if depth > 0 {
            assert_near(report.answer.value, game.expectimax(0, depth), ROUNDING, seed);
            stopped += usize::from(depth < usize::MAX);
        }
    }
    assert!(stopped > 30, "{stopped}");
}

fn mcts_proves_the_truth<P: TestPayoff>() {
    let mut proven = 0;
    for seed in seeds(1500) {
        let (game, search) = (&mut acyclic_game::<P>(seed), Mcts::new().seed(seed));
        let values = game.value_iteration([0.0; 4]);
        let report = match seed % 6 {
            0 => search.simulations(seed % 23).search(game),
            1 => search.simulations(300).limits(tiny_memory()).search(game),
            2 => search.simulations(1000).playout_depth(1).search(game),
            3 => search.simulations(seed).threads(3).search(game),
            _ => search.simulations(1000).search(game),
        };
        let report = report.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        if report.status == Status::Proven {
            assert_advice(game, &report.answer, (values[0], &|to| values[to]), seed);
            proven += 1;
        }
    }
    assert!(
        (seeds(1000).end..seeds(1500).end).contains(&u64::try_from(proven).unwrap()),
        "{proven}"
    );
}

#[test]
fn what_mcts_proves_agrees_with_brute_force() {
    mcts_proves_the_truth::<f64>();
    mcts_proves_the_truth::<ZeroSum>();
    mcts_proves_the_truth::<Payoffs>();
}

/// Compares `cycles`, `Mcts` and plain memoization with value iteration. Returns whether the game
/// has a cycle.
fn solves_cyclic<P: TestPayoff>(
    seed: u64,
    cycles: impl Fn(&mut StochasticGraph<P>, Limits) -> Result<Advice<usize, P>, Error>,
) -> bool {
    let rng = &mut Rng::with_seed(seed);
    let game = &mut StochasticGraph::<P>::cyclic(rng, 14).with_ranges(rng, 100.0);
    let values = game.value_iteration([0.0; 4]);
    let advice = cycles(game, Limits::new()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    assert_advice(game, &advice, (values[0], &|to| values[to]), seed);
    match cycles(game, tiny_memory()) {
        Ok(advice) => assert_advice(game, &advice, (values[0], &|to| values[to]), seed),
        Err(error) => assert_eq!(error, Error::Stopped(Limit::Memory)),
    }
    let report = Mcts::new().simulations(100).search(game).unwrap();
    if report.status == Status::Proven {
        assert_advice(game, &report.answer, (values[0], &|to| values[to]), seed);
    }
    match Expectimax::new().memoized().search(game) {
        Ok(report) => assert_advice(game, &report.answer, (values[0], &|to| values[to]), seed),
        Err(Error::Cycle) => return true,
        Err(error) => panic!("seed {seed}: {error}"),
    }
    false
}

#[test]
fn cycles_agree_with_value_iteration() {
    let search = |limits| Expectimax::new().memoized().cycles(ROUNDING).limits(limits);
    let cyclic = (0..400).filter(|&seed| {
        solves_cyclic::<f64>(seed, |game, limits| search(limits).search(game)?.proven())
            & solves_cyclic::<ZeroSum>(seed, |game, limits| search(limits).search(game)?.proven())
    });
    assert!(cyclic.count() > 100);
}

#[test]
fn a_game_that_need_not_end_has_a_value_only_if_it_is_the_same_whatever_endless_play_pays() {
    let (mut solved, mut refused) = (0, 0);
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut StochasticGraph::<ZeroSum>::acyclic(rng, 10).edited(|positions| {
            let size = positions.len();
            for position in positions {
                position.range = -10.0..=10.0;
                for edge in &mut position.edges {
                    (edge.to, edge.weight, edge.reward) =
                        (rng.usize(..size), edge.weight.min(2), [0.0; 4]);
                }
            }
        });
        let (low, high) = (game.value_iteration([-10.0; 4]), game.value_iteration([10.0; 4]));
        match Expectimax::new().memoized().cycles(ROUNDING).search(game) {
            Ok(report) => {
                assert_advice(game, &report.answer, (low[0], &|to| low[to]), seed);
                assert_near(report.answer.value, high[0], ROUNDING, seed);
                solved += 1;
            }
            Err(error) => {
                assert_eq!(error, Error::NoConvergence, "seed {seed}");
                assert!(
                    low.iter().zip(&high).any(|(low, high)| high[0] - low[0] > ROUNDING),
                    "seed {seed}"
                );
                refused += 1;
            }
        }
    }
    assert!(solved > 100 && refused > 100, "{solved} {refused}");
}

#[test]
fn the_advice_is_never_to_go_round_for_ever() {
    let positions = vec![Position::new(Turn::Player(0), &[0, 1]), Position::over(1.0)];
    let game = &mut StochasticGraph::<f64>::new(positions)
        .edited(|positions| positions[0].range = 0.0..=1.0);
    let advice =
        Expectimax::new().memoized().cycles(ROUNDING).search(game).unwrap().proven().unwrap();
    assert_eq!((advice.value, advice.best), (1.0, Some(1)));
}

#[test]
fn the_search_for_a_way_out_keeps_to_the_limits() {
    let nodes = |first_moves: &[usize]| {
        let ring = (1..100).map(|at| Position::new(Turn::Player(0), &[(at + 1) % 100, 100]));
        let positions = [Position::new(Turn::Player(0), first_moves)].into_iter().chain(ring);
        let game =
            &mut StochasticGraph::<f64>::new(positions.chain([Position::over(1.0)]).collect())
                .edited(|positions| {
                    for position in positions {
                        position.range = 0.0..=1.0;
                    }
                });
        Expectimax::new().memoized().cycles(ROUNDING).search(game).unwrap().stats.nodes
    };
    // Only a tie calls for that search, and what is counted counts against every limit.
    assert!(nodes(&[1, 100]) >= nodes(&[1]) + 100);
}

#[test]
fn a_long_game_needs_no_native_stack() {
    let length = 200_000;
    let step = |at: usize| {
        Position::new(if at.is_multiple_of(2) { Turn::Chance } else { Turn::Player(0) }, &[at + 1])
    };
    let game = &mut StochasticGraph::<f64>::new(
        (0..length).map(step).chain([Position::over(7.0)]).collect(),
    );
    let memoized = Expectimax::new().memoized();
    for report in [
        Expectimax::new().search(game),
        memoized.clone().search(game),
        memoized.cycles(ROUNDING).search(game),
    ] {
        assert_near(report.unwrap().proven().unwrap().value, [7.0; 4], 0.0, 0);
    }
}

#[test]
fn rounding_breaks_no_tie_among_many_players() {
    // Nine ninths add up to a little more than 1, and six sixths to a little less.
    for (moves, faces, value) in
        [([1, 2], 9, [1.0, 5.0, 0.0, 0.0]), ([2, 1], 6, [1.0, 0.0, 5.0, 0.0])]
    {
        let game = &mut StochasticGraph::<Payoffs>::new(vec![
            Position::new(Turn::Player(0), &moves),
            Position::new(Turn::Over([1.0, 5.0, 0.0, 0.0]), &[]),
            Position::new(Turn::Chance, &vec![3; faces]),
            Position::new(Turn::Over([1.0, 0.0, 5.0, 0.0]), &[]),
        ]);
        for report in [Expectimax::new().search(game), Mcts::new().search(game)] {
            let advice = report.unwrap().proven().unwrap();
            assert_eq!(advice.best, Some(0));
            assert_near(advice.value, value, ROUNDING, 0);
        }
    }
}

#[test]
fn a_rare_exit_is_solved_to_rounding_and_a_range_that_it_leaves_is_an_error() {
    let wait = |misses, most| {
        StochasticGraph::<f64>::new(vec![Position::new(Turn::Chance, &[0, 1]), Position::over(0.0)])
            .edited(|positions| {
                (positions[0].edges[0].weight, positions[0].range) = (misses, 0.0..=most);
                positions[0].edges.iter_mut().for_each(|edge| edge.reward = [1.0; 4]);
            })
    };
    for limits in [Limits::new(), Limits::new().nodes(1 << 30)] {
        let mut search = Expectimax::new().memoized().cycles(ROUNDING).limits(limits);
        let advice = search.search(&mut wait(99_999, 1e6)).unwrap().proven().unwrap();
        assert_near(advice.value, [1e5; 4], 1e-5, 0);
        assert_eq!(search.search(&mut wait(5, 3.0)).err(), Some(Error::Inconsistent));
    }
}

#[test]
fn cycles_and_memoized_work_in_any_order() {
    let roll_again = Position { range: 0.0..=9.0, ..Position::new(Turn::Chance, &[0, 1]) };
    let game = &mut StochasticGraph::<f64>::new(vec![roll_again, Position::over(4.0)]);
    for mut search in [
        Expectimax::memoized(Expectimax::default()).cycles(ROUNDING),
        Expectimax::new().cycles(ROUNDING).memoized(),
        Expectimax::new().cycles(ROUNDING),
    ] {
        assert_near(search.search(game).unwrap().proven().unwrap().value, [4.0; 4], ROUNDING, 0);
    }
}
