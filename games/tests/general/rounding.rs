//! `Expectimax::cycles` and `Mcts` tell rounding from a real gap, also where large payoffs cancel.

use fastrand::Rng;
use gametree::{Error, Expectimax, Mcts, Search, Status, Turn};

use crate::seeds::seeds;
use crate::stochastic::{Position, StochasticGraph};

const TOLERANCE: f64 = 1e-9;

fn solve(positions: Vec<Position>, start: usize) -> Result<f64, Error> {
    let mut game = StochasticGraph::<f64>::new(positions);
    game.at = start;
    Ok(Expectimax::new().memoized().cycles(TOLERANCE).search(&mut game)?.proven()?.value)
}

/// A position whose value lies within plus or minus `most`.
fn position(turn: Turn<[f64; 4]>, targets: &[usize], most: f64) -> Position {
    Position { range: -most..=most, ..Position::new(turn, targets) }
}

/// A fair random walk over `0..=last`, which pays minus or plus `stake` at its two ends.
fn fair_walk(last: usize, stake: f64) -> Vec<Position> {
    let steps = (1..last).map(|at| position(Turn::Chance, &[at - 1, at + 1], stake));
    [Position::over(-stake)].into_iter().chain(steps).chain([Position::over(stake)]).collect()
}

#[test]
fn a_fair_walk_converges_at_any_stake() {
    for (last, stake) in [(6, 1e7), (6, 1e15), (6, 1e300), (10, 3e9), (40, 1e7)] {
        for start in 1..last {
            let value = solve(fair_walk(last, stake), start);
            let expected = stake * (2.0 * start as f64 / last as f64 - 1.0);
            let is_near = |value: &f64| (value - expected).abs() <= stake * 1e-13;
            assert!(value.as_ref().is_ok_and(is_near), "{last} {stake} {start}: {value:?}");
        }
    }
}

#[test]
fn a_cycle_of_small_values_converges_if_it_exits_to_values_that_cancel() {
    let mut positions = fair_walk(6, 1e12);
    positions.push(position(Turn::Player(0), &[8, 3], 10.0));
    positions.push(position(Turn::Chance, &[7, 3], 10.0));
    assert!(solve(positions, 7).unwrap().abs() <= 1e-2);
}

#[test]
fn payoffs_that_cancel_do_not_contradict_a_range_that_starts_at_their_sum() {
    for weight in 2..50 {
        // The bet is fair, so its value is 0.
        let mut bet = Position { range: 0.0..=1.0, ..Position::new(Turn::Chance, &[0, 1, 2]) };
        bet.edges[2].weight = weight;
        let positions = vec![bet, Position::over(1e9 * f64::from(weight)), Position::over(-1e9)];
        let value = solve(positions, 0);
        assert!(value.as_ref().is_ok_and(|value| value.abs() <= 1e-5), "{weight}: {value:?}");
    }
}

#[test]
fn a_game_that_ends_converges_whatever_its_payoffs_are() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let game = StochasticGraph::<f64>::cyclic(rng, 14);
        let (expected, scale) = (game.value_iteration([0.0; 4])[0][0], 10_f64.powi(rng.i32(6..20)));
        // The payoffs are scaled, and shifted so that the start has a value near 0.
        let mut positions = game.positions.to_vec();
        for position in &mut positions {
            position.range = -1e6 * scale..=1e6 * scale;
            position.edges.iter_mut().for_each(|edge| edge.reward[0] *= scale);
            if let Turn::Over(gains) = &mut position.turn {
                gains[0] = (gains[0] - expected) * scale;
            }
        }
        let value = solve(positions, 0);
        let is_near = |value: &f64| value.abs() <= 1e-9 * scale;
        assert!(value.as_ref().is_ok_and(is_near), "seed {seed}: {value:?}");
    }
}

#[test]
fn large_payoffs_do_not_hide_a_free_wait() {
    for stake in [1e7, 1e12, 1e18] {
        // The player at 7 may wait, stop with nothing, or make a bad move: into the walk, or into a
        // gamble that may come back. The upper bound of 0.001 never moves.
        for bad_move in [1, 9] {
            let mut positions = fair_walk(6, stake);
            positions.push(position(Turn::Player(0), &[7, 8, bad_move], 0.001));
            positions.push(Position::over(0.0));
            positions.push(position(Turn::Chance, &[7, 0], stake));
            assert_eq!(solve(positions, 7), Err(Error::NoConvergence), "{stake} {bad_move}");
        }
    }
}

#[test]
fn mcts_tells_payoffs_that_cancel_from_a_wrong_range() {
    for weight in 2..50 {
        // The bet is fair, and the range of each position before it starts at its value.
        let game = |least: f64| {
            let mut bet = Position::new(Turn::Chance, &[3, 4]);
            bet.edges[1].weight = weight;
            let before =
                |to| Position { range: least..=1.0, ..Position::new(Turn::Player(0), &[to]) };
            let ends = [1e9 * f64::from(weight), -1e9].map(Position::over);
            StochasticGraph::<f64>::new(
                [before(1), before(2), bet].into_iter().chain(ends).collect(),
            )
        };
        for threads in [1, 2] {
            let advice = Mcts::new().threads(threads).solve(&mut game(0.0));
            assert!(advice.as_ref().is_ok_and(|advice| advice.value.abs() <= 1e-5), "{advice:?}");
        }
        assert_eq!(Mcts::new().solve(&mut game(0.9)), Err(Error::Inconsistent));
    }
}

#[test]
fn mcts_accepts_tight_ranges_whatever_the_payoffs_are() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let game = StochasticGraph::<f64>::acyclic(rng, 12).with_ranges(rng, 1.0);
        // A potential changes the rewards and the values by large amounts, which cancel on each
        // line.
        let mut potential = |_| if rng.bool() { 0.0 } else { (rng.f64() - 0.5) * 1e9 };
        let potentials: Vec<f64> = game.positions.iter().map(&mut potential).collect();
        let expected = game.value_iteration([0.0; 4])[0][0] + potentials[0];
        let game = &mut game.edited(|positions| {
            for (position, own) in positions.iter_mut().zip(&potentials) {
                position.range = position.range.start() + own..=position.range.end() + own;
                position
                    .edges
                    .iter_mut()
                    .for_each(|edge| edge.reward[0] += own - potentials[edge.to]);
                if let Turn::Over(gains) = &mut position.turn {
                    gains[0] += own;
                }
            }
        });
        let report = Mcts::new().simulations(300).search(game);
        let report = report.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let error = (report.answer.value - expected).abs();
        assert!(report.status != Status::Proven || error < 1e-5, "seed {seed}: {error}");
    }
}
