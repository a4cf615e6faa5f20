//! The values that `tree` shows for a two-player game, against brute force.

use fastrand::Rng;
use gametree::{AlphaBeta, Check, Limits, Mcts, Player, Search, Status, Tree, tree};

use crate::check::check_two_player;
use crate::graph::{Graph, Position, minimax};
use crate::seeds::seeds;

type Game = Graph<true>;

/// The lines of each node's label, after the first, which gives its position. The root is first.
fn nodes(tree: Tree<Game>) -> Vec<(usize, Vec<String>)> {
    let dot = tree.max_nodes(500).labels(|game| game.at.to_string()).to_string();
    let labels = dot.lines().filter(|line| !line.contains("->"));
    let parse = |line: &str| {
        let mut lines = line.split_once("[label=\"")?.1.split_once("\\l\"")?.0.split("\\l");
        Some((lines.next()?.parse().unwrap(), lines.map(String::from).collect()))
    };
    labels.filter_map(parse).collect()
}

/// The bounds on the line that starts with `word`.
fn bounds(lines: &[String], word: &str) -> Option<(i32, i32)> {
    let words: Vec<_> = lines.iter().find_map(|line| line.strip_prefix(word))?.split(' ').collect();
    let number = |index: usize| words[index].parse().unwrap();
    Some(match words[0] {
        "unknown" => (i32::MIN, i32::MAX),
        "=" => (number(1), number(1)),
        "≥" => (number(1), i32::MAX),
        "≤" => (i32::MIN, number(1)),
        _ => (number(0), number(2)),
    })
}

/// A game with cycles and no points, in which some positions have a null move.
fn cyclic(rng: &mut Rng) -> Game {
    let size = 2 * rng.usize(2..6);
    let position = |at: usize| {
        let moves = (0..rng.usize(1..4)).map(|_| (rng.usize(..size), 0)).collect();
        let is_forcing = rng.u8(..5) == 0;
        Position {
            turn: [Player::First, Player::Second][at % 2],
            evaluation: rng.i32(-3..=3),
            null_move: (!is_forcing && rng.bool()).then_some(at ^ 1),
            is_forcing,
            is_drawn_by_history: rng.u8(..9) == 0,
            ..Position::new(moves, (at > 0 && rng.u8(..3) == 0).then(|| rng.i32(-2..=2)))
        }
    };
    let mut game = Game::new((0..size).map(position).collect());
    game.repetition_draws = true;
    game
}

/// The values of a game without points, in which play without end is worth 0.
fn value_iteration(game: &Game) -> Vec<i32> {
    let mut values = vec![0; game.positions.len()];
    for _ in 0..100 {
        let back_up = |position: &Position| {
            let sign = position.turn.sign();
            let onward = position.moves.iter().map(|&(to, _)| values[to] * sign);
            position.end.unwrap_or_else(|| onward.max().unwrap() * sign)
        };
        values = game.positions.iter().map(back_up).collect();
    }
    values
}

fn assert_true_bounds(tree: Tree<Game>, game: &Game, values: &[i32], seed: u64) {
    let is_proven = tree.status() == Status::Proven;
    let nodes = nodes(tree);
    for (at, lines) in &nodes {
        let (low, high) = bounds(lines, "value ").unwrap_or((i32::MIN, i32::MAX));
        assert!((low..=high).contains(&values[*at]), "seed {seed}: {at} {lines:?} {values:?}");
        let position = &game.positions[*at];
        let mover = format!("{:?} to move", position.turn);
        assert_eq!(lines.contains(&mover), position.end.is_none(), "seed {seed}");
    }
    if is_proven {
        assert_eq!(bounds(&nodes[0].1, "value "), Some((values[0], values[0])), "seed {seed}");
    }
}

#[test]
fn every_value_holds_in_a_game_with_cycles() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let game = cyclic(rng);
        let values = value_iteration(&game);
        let limits = Limits::new().nodes(rng.u64(1..300));
        for searched in [
            tree(&game, AlphaBeta::new().memoized()),
            tree(&game, AlphaBeta::new().memoized().selective().limits(limits)),
            tree(&game, AlphaBeta::new().depth(3)),
        ] {
            assert_true_bounds(searched.unwrap(), &game, &values, seed);
        }
    }
}

#[test]
fn a_null_move_is_drawn_and_is_never_named_by_the_game() {
    let drawn = |seed| {
        let game = cyclic(&mut Rng::with_seed(seed));
        let searched = tree(&game, AlphaBeta::new().selective().depth(6)).unwrap();
        let name = |game: &Game, mv: usize| game.positions[game.at].moves[mv].0.to_string();
        searched.max_nodes(500).move_names(name).to_string()
    };
    assert!((0..100).map(drawn).any(|dot| dot.contains("[label=\"(null move)\"")));
}

#[test]
fn a_sound_game_with_cycles_passes_the_check() {
    for seed in seeds(200) {
        let game = cyclic(&mut Rng::with_seed(seed));
        let mut values = value_iteration(&game).into_iter();
        let game = game.edited(|position| position.range = values.next().map(|v| v..=v).unwrap());
        let notes = check_two_player(&game, Check::new().nodes(1000).seed(seed));
        assert!(notes.iter().all(|note| !note.contains("cycle")), "seed {seed}: {notes:?}");
    }
}

#[test]
fn the_root_has_the_value_with_points_or_the_guess_of_its_depth() {
    for seed in seeds(300) {
        let mut game = Game::layered_two_player(&mut Rng::with_seed(seed), 20);
        let value = minimax(&game, 99);
        let root = &nodes(tree(&game, AlphaBeta::new().memoized()).unwrap())[0].1;
        assert_eq!(bounds(root, "value "), Some((value, value)), "seed {seed}");

        let root = &nodes(tree(&game, Mcts::new().limits(Limits::new().nodes(40))).unwrap())[0].1;
        let (low, high) = bounds(root, "value ").unwrap();
        assert!((low..=high).contains(&value), "seed {seed}");

        let guess = AlphaBeta::new().depth(2).search(&mut game).unwrap().answer.value;
        let root = &nodes(tree(&game, AlphaBeta::new().depth(2)).unwrap())[0].1;
        let shown = bounds(root, "guess ").or(bounds(root, "value "));
        assert_eq!(shown, Some((guess, guess)), "seed {seed}");
    }
}

#[test]
fn a_cutoff_leaves_a_bound_and_an_evaluation_is_a_guess() {
    let second =
        |moves| Position { turn: Player::Second, evaluation: 7, ..Position::new(moves, None) };
    let end = |value| Position::new(Vec::new(), Some(value));
    let game = Game::new(vec![
        Position::new(vec![(1, 0), (2, 1)], None),
        second(vec![(3, 0)]),
        second(vec![(4, 0), (3, 0)]),
        end(5),
        end(2),
    ]);
    let solved = nodes(tree(&game, AlphaBeta::new()).unwrap());
    assert_eq!(solved[0].1, ["First to move", "value = 5"]);
    assert_eq!(solved[2].1, ["Second to move", "value ≤ 3", "pruned 1 of 2 moves"]);
    let guessed = nodes(tree(&game, AlphaBeta::new().depth(1)).unwrap());
    assert_eq!(guessed[0].1, ["First to move", "guess = 8"]);
}
