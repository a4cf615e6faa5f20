//! `Mcts` on two-player games: quick wins, slow losses, and positions that repeat.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use fastrand::Rng;
use gametree::{
    Advice, Error, Expectimax, GameState, Limit, Limits, Mcts, Player, Report, Search, Status,
    TwoPlayer, ZeroSum,
};

use crate::cyclic::{cyclic_game, value_iteration};
use crate::graph::{Graph, Position};
use crate::seeds::seeds;

const OPEN: RangeInclusive<i32> = -i32::MAX..=i32::MAX;
const LINES: [u16; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Three in a row on nine cells. A player who has placed all `stones` slides one along a line
/// instead. Five stones make tic-tac-toe, and three make three men's morris.
fn three_in_a_row(stones: u32, range: &RangeInclusive<i32>) -> Graph<true> {
    let are_neighbours = |from: u16, to: u16| {
        let steps = (from / 3).abs_diff(to / 3) + (from % 3).abs_diff(to % 3);
        steps == 1 || from == 4 || to == 4
    };
    let mut boards = vec![(0_u16, 0_u16, Player::First)];
    let (mut numbers, mut positions) = (HashMap::new(), Vec::new());
    while let Some(&(own, other, turn)) = boards.get(positions.len()) {
        let mut after = Vec::new();
        for to in (0..9).filter(|to| (own | other) >> to & 1 == 0) {
            if own.count_ones() < stones {
                after.push(own | 1 << to);
            } else {
                let sources =
                    (0..9).filter(|&from| own >> from & 1 == 1 && are_neighbours(from, to));
                after.extend(sources.map(|from| own ^ 1 << from ^ 1 << to));
            }
        }
        let is_lost = LINES.iter().any(|line| line & !other == 0);
        let end = if is_lost { Some(-turn.sign()) } else { after.is_empty().then_some(0) };
        let moves = after.into_iter().filter(|_| !is_lost).map(|own| {
            let board = (other, own, turn.other());
            let number = numbers.entry(board).or_insert_with(|| {
                boards.push(board);
                boards.len() - 1
            });
            (*number, 0)
        });
        positions.push(Position {
            turn,
            range: range.clone(),
            ..Position::new(moves.collect(), end)
        });
    }
    let mut game = Graph::new(positions);
    game.repetition_draws = stones < 5;
    game
}

/// The same game with a range that tells the value of each position, but not how far the end is.
fn with_exact_ranges(game: &Graph<true>) -> Graph<true> {
    let mut values = value_iteration(game).into_iter().map(|(value, _)| value..=value);
    game.clone().edited(|position| position.range = values.next().unwrap())
}

fn after(game: &Graph<true>, mv: Option<usize>) -> usize {
    let mut game = game.clone();
    game.apply(mv.unwrap());
    game.at
}

/// Searches each position that is won or lost in `distances` moves. Counts the searches, and those
/// whose move is not the quickest win or the slowest loss.
fn count_misses(game: &Graph<true>, distances: &[u32], threads: usize) -> (usize, usize) {
    let (endings, mut counts) = (value_iteration(game), (0, 0));
    for (at, &(value, distance)) in endings.iter().enumerate() {
        if let Some(distance) = distance.filter(|distance| distances.contains(distance)) {
            let game = &mut game.moved_to(at);
            let best =
                Mcts::new().simulations(2000).threads(threads).search(game).unwrap().answer.best;
            counts.0 += 1;
            counts.1 += usize::from(endings[after(game, best)] != (value, Some(distance - 1)));
        }
    }
    counts
}

/// Tic-tac-toe with no range, with the usual range, and with exact ranges.
fn tic_tac_toes() -> [Graph<true>; 3] {
    let open = three_in_a_row(5, &OPEN);
    [open.clone(), three_in_a_row(5, &(-1..=1)), with_exact_ranges(&open)]
}

#[test]
fn it_takes_a_win_in_one() {
    assert_eq!(tic_tac_toes().map(|game| count_misses(&game, &[1], 1)), [(2358, 0); 3]);
}

#[test]
fn it_takes_the_quickest_win() {
    assert_eq!(tic_tac_toes().map(|game| count_misses(&game, &[3, 5], 1)), [(478, 0); 3]);
}

#[test]
fn it_takes_the_slowest_loss() {
    for threads in [1, 2] {
        let misses = tic_tac_toes().map(|game| count_misses(&game, &[4], threads));
        assert_eq!(misses, [(124, 0); 3]);
    }
}

#[test]
fn it_comes_nearer_to_the_end_whenever_it_claims_a_win_at_three_mens_morris() {
    let usual = three_in_a_row(3, &(-1..=1));
    let endings = value_iteration(&usual);
    for game in [with_exact_ranges(&usual), three_in_a_row(3, &OPEN), usual] {
        let mut claims = 0;
        for (at, &(value, distance)) in endings.iter().enumerate().step_by(5) {
            let Some(distance @ 3..) = distance else { continue };
            let game = &mut game.moved_to(at);
            if value == game.turn().sign() {
                let advice = Mcts::new().simulations(3000).search(game).unwrap().answer;
                if advice.value == ZeroSum(value.into()) {
                    assert_eq!(
                        endings[after(game, advice.best)],
                        (value, Some(distance - 1)),
                        "{at}"
                    );
                    claims += 1;
                }
            }
        }
        assert!(claims > 100, "{claims}");
    }
}

fn search_at_random(game: &mut Graph<true>, rng: &mut Rng) -> Report<Advice<usize, ZeroSum>> {
    let limits = match rng.u8(..4) {
        0 => Limits::new().nodes(rng.u64(..3000)),
        1 => Limits::new().memory(400),
        _ => Limits::new(),
    };
    let search = Mcts::new().seed(rng.u64(..)).simulations(rng.u64(..200)).limits(limits);
    let search = if rng.bool() { search.playout_depth(rng.usize(..9)) } else { search };
    search.threads(rng.usize(1..=3)).search(game).unwrap()
}

#[test]
fn what_it_proves_of_a_cyclic_game_agrees_with_value_iteration() {
    let mut proven = 0;
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let game = cyclic_game(rng, 24);
        let endings = value_iteration(&game);
        let (mut values, looseness) =
            (endings.iter(), rng.choice([None, Some(0), Some(1)]).flatten());
        let game = &mut game.edited(|position| {
            let value = values.next().unwrap().0;
            if let Some(most) = looseness.filter(|_| rng.bool()) {
                position.range = value - rng.i32(0..=most)..=value + rng.i32(0..=most);
            }
            position.is_drawn_by_history = seed % 3 == 0 && rng.u8(..5) == 0;
        });
        let Report { answer, status, .. } = search_at_random(game, rng);
        assert!(game.at == 0 && answer.best.is_some(), "seed {seed}");
        if status == Status::Proven {
            assert_eq!(answer.value, ZeroSum(endings[0].0.into()), "seed {seed}");
            assert_eq!(endings[after(game, answer.best)].0, endings[0].0, "seed {seed}");
            proven += 1;
        }
    }
    assert!(proven > seeds(150).end, "{proven}");
}

#[test]
fn a_proof_in_a_small_game_has_the_right_distance() {
    let (mut decided, mut unproven) = (0, 0);
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let game = cyclic_game(rng, 10).edited(|position| {
            (position.end, position.range) = (position.end.map(i32::signum), -1..=1);
        });
        let game = &mut if rng.bool() { with_exact_ranges(&game) } else { game };
        let endings = value_iteration(game);
        if let (value, Some(distance)) = endings[0] {
            let report = Mcts::new().seed(seed).search(game).unwrap();
            let Ok(advice) = report.proven() else {
                unproven += 1;
                continue;
            };
            assert_eq!(
                endings[after(game, advice.best)],
                (value, Some(distance - 1)),
                "seed {seed}"
            );
            decided += 1;
        }
    }
    assert!(decided > seeds(100).end && unproven <= decided / 200, "{decided} {unproven}");
}

#[test]
fn an_endless_playout_is_a_draw_if_repetition_draws() {
    let ring = &mut Graph::<true>::ring(4, 1).edited(|position| position.evaluation = 7);
    assert_eq!(Mcts::new().search(ring).err(), Some(Error::EndlessPlayout));
    ring.repetition_draws = true;
    for limits in [Limits::new(), Limits::new().memory(400)] {
        let Report { answer, status, stats, .. } =
            Mcts::new().simulations(100).limits(limits).search(ring).unwrap();
        assert_eq!((answer.value, status), (ZeroSum(0.0), Status::Stopped(Limit::Simulations)));
        assert!(stats.nodes < 200_000, "{stats:?}");
    }
    let report = Mcts::new().simulations(100).playout_depth(3).search(ring).unwrap();
    assert_eq!(report.answer.value, ZeroSum(7.0));
}

#[test]
fn a_cycle_that_the_opponent_can_stay_in_is_no_win() {
    // After move 1 the opponent may wait for ever, though each random playout is won.
    let step = |targets: [usize; 2]| Position::new(targets.map(|to| (to, 0)).to_vec(), None);
    let wait = Position { turn: Player::Second, ..step([2, 3]) };
    let ends = [1, -1].map(|result| Position::new(Vec::new(), Some(result)));
    let positions = [step([1, 2]), step([3, 4]), wait].into_iter().chain(ends).collect();
    let game = &mut Graph::<true>::new(positions).edited(|position| position.range = -1..=1);
    game.repetition_draws = true;
    for seed in 0..8 {
        assert_eq!(Mcts::new().seed(seed).solve(game).unwrap().best, Some(0), "seed {seed}");
    }
}

#[test]
fn a_draw_by_history_ends_a_playout_and_proves_nothing() {
    for drawn_at in [1, 40] {
        let mut numbers = 0..;
        let game = &mut Graph::<true>::chain(50, 1, 0).edited(|position| {
            position.end = position.end.map(|_| 1);
            position.is_drawn_by_history = numbers.next() == Some(drawn_at);
        });
        let Report { answer, status, .. } = Mcts::new().simulations(200).search(game).unwrap();
        assert_eq!((answer.value, status), (ZeroSum(0.0), Status::Stopped(Limit::Simulations)));
    }
}

#[test]
fn expectimax_solves_a_cyclic_game_or_refuses_it() {
    let (mut proven, mut refused) = (0, 0);
    for seed in seeds(400) {
        let game = &mut cyclic_game(&mut Rng::with_seed(seed), 12);
        let (endings, search) = (value_iteration(game), Expectimax::new().memoized());
        for report in [
            search.clone().search(game),
            search.clone().depth(8).search(game),
            search.cycles(1e-9).search(game),
        ] {
            match report.and_then(Report::proven) {
                Ok(Advice { value, best, .. }) => {
                    assert!((value.0 - f64::from(endings[0].0)).abs() < 1e-9, "seed {seed}");
                    assert_eq!(endings[after(game, best)].0, endings[0].0, "seed {seed}");
                    proven += 1;
                }
                Err(Error::Cycle | Error::OpenRange | Error::NoConvergence) => refused += 1,
                Err(error) => assert_eq!(error, Error::Stopped(Limit::Depth), "seed {seed}"),
            }
        }
    }
    assert!(proven > seeds(40).end && refused > seeds(40).end, "{proven} {refused}");
}
