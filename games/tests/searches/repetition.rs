//! `AlphaBeta` on games in which a repetition is a draw, against value iteration.

use fastrand::Rng;
use gametree::{
    AlphaBeta, Error, GameState, Limit, Limits, Player, Report, Search, Status, TwoPlayer, Verdict,
};

use crate::cyclic::{cyclic_game, value_iteration};
use crate::graph::{Graph, Position};
use crate::seeds::seeds;

/// Gives a game random hints for a selective search, and random draws by history. None of them may
/// change a proof. A noisy move leads forwards, so that every line of them ends.
pub fn with_random_hints(game: Graph<true>, rng: &mut Rng) -> Graph<true> {
    let (size, has_history, mut numbers) = (game.positions.len(), rng.u8(..4) == 0, 0..);
    game.edited(|position| {
        let at = numbers.next().unwrap();
        position.is_noisy = rng.bool() && position.moves.iter().all(|&(to, _)| to > at);
        position.has_slots = rng.bool();
        position.null_move = rng.bool().then(|| rng.usize(..size));
        position.is_forcing = rng.u8(..5) == 0;
        position.is_drawn_by_history = has_history && rng.u8(..5) == 0;
    })
}

/// A limit of nodes, of memory, of both or of neither.
pub fn random_limits(rng: &mut Rng) -> Limits {
    let limits = match rng.u8(..3) {
        0 => Limits::new(),
        _ => Limits::new().nodes(rng.u64(..1 << 14) >> rng.u8(..14)),
    };
    if rng.u8(..3) == 0 { limits.memory(rng.usize(..1 << 16) >> rng.u8(..8)) } else { limits }
}

/// Holds a proven report to the `endings` of value iteration: its value, each move of its line and,
/// if `is_quickest`, the length. A guess must have a legal move.
pub fn assert_agrees(
    report: &Report<Verdict<usize>>,
    game: &Graph<true>,
    endings: &[(i32, Option<u32>)],
    is_quickest: bool,
    seed: u64,
) {
    let (Verdict { value, moves, .. }, mut here) = (&report.answer, game.clone());
    if report.status != Status::Proven {
        return assert!(game.moves().contains(&moves[0]), "seed {seed}");
    }
    assert_eq!(report.answer.replay(&mut here), Ok(()), "seed {seed}");
    let mut passed = Vec::new();
    for &mv in moves {
        assert_eq!(endings[here.at].0, *value, "seed {seed}");
        passed.push(here.at);
        here.apply(mv);
    }
    assert_eq!(endings[here.at].0, *value, "seed {seed}");
    assert!(here.result().is_some() || passed.contains(&here.at), "seed {seed}");
    if let (Some(length), true) = (endings[game.at].1, is_quickest) {
        assert_eq!(moves.len(), length as usize, "seed {seed}");
    }
}

#[test]
fn no_limit_table_or_thread_turns_a_repetition_into_a_wrong_proof() {
    let mut proven = [0; 2];
    for seed in seeds(6000) {
        let rng = &mut Rng::with_seed(seed);
        let mut game = with_random_hints(cyclic_game(rng, 40), rng);
        game.slow = seed % 16 == 0;
        let mut search = AlphaBeta::new().memoized().threads(if game.slow { 3 } else { 1 });
        let is_quickest = rng.bool();
        search = if is_quickest { search.quickest() } else { search };
        search = if rng.bool() { search.selective() } else { search };
        search = if rng.u8(..3) == 0 { search.depth(rng.usize(..10)) } else { search };
        let report = search.limits(random_limits(rng)).search(&mut game).unwrap();
        assert_eq!(game.at, 0, "seed {seed}");
        assert_agrees(&report, &game, &value_iteration(&game), is_quickest, seed);
        proven[usize::from(report.answer.value == 0)] += u32::from(report.status == Status::Proven);
    }
    assert!(proven[0] > 1000 && proven[1] > 500, "{proven:?}");
}

#[test]
fn without_a_limit_every_value_is_proven() {
    for seed in seeds(1500) {
        let rng = &mut Rng::with_seed(seed);
        let mut game = with_random_hints(cyclic_game(rng, 200), rng);
        let endings = value_iteration(&game);
        let search = AlphaBeta::new().memoized().threads(1 + usize::from(seed % 8 == 0));
        for (is_quickest, mut search) in [(false, search.clone()), (true, search.quickest())] {
            let report = search.search(&mut game).unwrap();
            assert_eq!(report.status, Status::Proven, "seed {seed}");
            assert_agrees(&report, &game, &endings, is_quickest, seed);
        }
        let all = AlphaBeta::new().memoized().threads(1).each_move().solve(&mut game).unwrap();
        assert_eq!(all.len(), game.moves().len(), "seed {seed}");
        for verdict in all {
            let mut next = game.clone();
            next.apply(verdict.moves[0]);
            assert_eq!(verdict.value, endings[next.at].0, "seed {seed}");
        }
    }
}

/// The first player can end the game with a loss, or go to position 1. From there the second player
/// can only go back. Every evaluation is bad for the first player.
fn lose_or_repeat() -> Graph<true> {
    let mut game = Graph::new(vec![
        Position::new(vec![(2, 0), (1, 0)], None),
        Position { turn: Player::Second, ..Position::new(vec![(0, 0)], None) },
        Position::new(Vec::new(), Some(-1)),
    ])
    .edited(|position| position.evaluation = -5);
    game.repetition_draws = true;
    game
}

#[test]
fn a_repetition_within_the_horizon_is_a_guess_of_0() {
    let mut game = lose_or_repeat();
    let guess = AlphaBeta::new().memoized().depth(9).search(&mut game).unwrap();
    assert_eq!((guess.answer.value, guess.answer.moves), (0, vec![1, 0]));
    assert_eq!(guess.status, Status::Stopped(Limit::Depth));
    let proof = AlphaBeta::new().memoized().solve(&mut game).unwrap();
    assert_eq!((proof.value, proof.moves), (0, vec![1, 0]));
}

#[test]
fn a_draw_by_history_changes_guesses_and_no_proof() {
    let mut numbers = 0..;
    let mut game = Graph::<true>::chain(4, 1, 2)
        .edited(|position| position.is_drawn_by_history = numbers.next() == Some(1));
    let guess = AlphaBeta::new().memoized().depth(9).search(&mut game).unwrap();
    assert_eq!((guess.answer.value, guess.status), (2, Status::Stopped(Limit::Depth)));
    assert_eq!(AlphaBeta::new().memoized().solve(&mut game).unwrap().value, 8);
}

#[test]
fn a_game_with_points_is_played_under_a_limit_and_refused_without_one() {
    let mut game = lose_or_repeat();
    std::sync::Arc::make_mut(&mut game.positions)[0].moves[0].1 = -1;
    let mut search = AlphaBeta::new().memoized();
    assert_eq!(search.solve(&mut game), Err(Error::Points));
    let report = search.limits(Limits::new().nodes(50_000)).search(&mut game).unwrap();
    assert_eq!((report.answer.moves[0], report.status), (1, Status::Stopped(Limit::Nodes)));
}

#[test]
fn without_keys_a_repetition_ends_at_the_memory_limit() {
    let mut game = Graph::<true>::ring(4, 2);
    game.repetition_draws = true;
    let mut search = AlphaBeta::new().limits(Limits::new().memory(1 << 20));
    assert_eq!(search.solve(&mut game), Err(Error::Stopped(Limit::Memory)));
}

#[test]
fn a_game_too_large_for_the_memory_ends_at_that_limit() {
    let mut game = Graph::<true>::ring(100_000, 2);
    game.repetition_draws = true;
    let mut search = AlphaBeta::new().memoized();
    assert_eq!(search.solve(&mut game).map(|verdict| verdict.value), Ok(0));
    let mut search = search.limits(Limits::new().memory(200_000));
    assert_eq!(search.solve(&mut game), Err(Error::Stopped(Limit::Memory)));
}
