//! Sliding puzzles of any shape and goal, and their pattern databases.

use std::collections::{HashMap, VecDeque};

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{GameState, IdaStar, Limits, Puzzle, Search, check};
use gametree_games::fifteen::{Fifteen, GoalBoard, SlidingPuzzle};

use crate::readers::read_all;
use crate::seeds::seeds;

/// The distance of each board within `radius` moves of `goal`, by breadth-first search.
fn distances(columns: usize, goal: &[u8], radius: u32) -> HashMap<Vec<u8>, u32> {
    let mut distances = HashMap::from([(goal.to_vec(), 0)]);
    let mut queue = VecDeque::from([(goal.to_vec(), 0)]);
    while let Some((tiles, distance)) = queue.pop_front().filter(|next| next.1 < radius) {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        for cell in 0..tiles.len() {
            let rows_apart = (cell / columns).abs_diff(blank / columns);
            if rows_apart + (cell % columns).abs_diff(blank % columns) == 1 {
                let mut next = tiles.clone();
                next.swap(cell, blank);
                distances.entry(next.clone()).or_insert_with(|| {
                    queue.push_back((next, distance + 1));
                    distance + 1
                });
            }
        }
    }
    distances
}

fn shuffled(cells: u8, rng: &mut Rng) -> Vec<u8> {
    let mut tiles: Vec<_> = (0..cells).collect();
    rng.shuffle(&mut tiles);
    tiles
}

fn fewest_moves(board: &mut SlidingPuzzle) -> Option<u32> {
    let play = IdaStar::new().search(board).unwrap().proven().unwrap()?;
    assert_eq!(play.replay(board), Ok(()));
    Some(play.score)
}

#[test]
fn small_rectangles_with_any_goal_agree_with_breadth_first_search() {
    for (seed, (rows, columns)) in (0..).zip([(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)]) {
        let rng = &mut Rng::with_seed(seed);
        let goal_tiles = shuffled(rows * columns, rng);
        let goal = GoalBoard::new(columns.into(), &goal_tiles).unwrap();
        let distances = distances(columns.into(), &goal_tiles, u32::MAX);
        for _ in seeds(20) {
            let tiles = shuffled(rows * columns, rng);
            let mut board = SlidingPuzzle::new(&goal, &tiles).unwrap();
            let expected = distances.get(&tiles).copied();
            assert_eq!(fewest_moves(&mut board), expected, "{board:?} to {goal:?}");
            assert_eq!(
                fewest_moves(&mut board.with_pattern_databases()),
                expected,
                "{tiles:?} to {goal:?}"
            );
        }
        for (tiles, &distance) in &distances {
            let bound =
                SlidingPuzzle::new(&goal, tiles).unwrap().with_pattern_databases().bound().unwrap();
            // On six cells or fewer, one pattern has all the tiles.
            let is_right = if tiles.len() <= 6 { bound == distance } else { bound <= distance };
            assert!(is_right, "{tiles:?} to {goal:?}: {bound} for {distance}");
        }
    }
}

#[test]
fn large_rectangles_with_any_goal_agree_with_breadth_first_search() {
    for (seed, (rows, columns)) in (0..).zip([(2, 5), (5, 3), (3, 4), (4, 5), (5, 5)]) {
        let goal_tiles = shuffled(rows * columns, &mut Rng::with_seed(seed));
        let goal = GoalBoard::new(columns.into(), &goal_tiles).unwrap();
        for (tiles, distance) in distances(columns.into(), &goal_tiles, 7) {
            let board = &mut SlidingPuzzle::new(&goal, &tiles).unwrap();
            assert_eq!(fewest_moves(board), Some(distance), "{board:?} to {goal:?}");
        }
    }
}

#[test]
fn the_bound_with_databases_passes_check() {
    for text in ["8 6 7\n2 5 4\n3 0 1", "4 3 2 7\n1 0 6 5", "4 3 2\n10 1 0\n7 8 6\n5 11 9"] {
        check!(SlidingPuzzle::parse(text).unwrap().with_pattern_databases()).unwrap();
    }
}

#[test]
fn a_hard_search_turns_the_databases_on_and_an_easy_one_does_not() {
    let goal = GoalBoard::new(4, &(0..16).collect::<Vec<_>>()).unwrap();
    // The first of Korf's hundred, on which the Manhattan distance takes 276 million nodes.
    let tiles = [14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3];
    let mut board = SlidingPuzzle::new(&goal, &tiles).unwrap();
    let within = |nodes| IdaStar::new().limits(Limits::new().nodes(nodes));
    assert!(within(100_000).search(&mut board).unwrap().proven().is_err());
    assert_eq!(board.bound(), Some(41));

    let play = within(20_000_000).search(&mut board).unwrap().proven().unwrap().unwrap();
    assert_eq!((play.score, play.replay(&mut board)), (57, Ok(())));
    // The databases were added deep in the tree, and their indices have followed each `undo`.
    assert_eq!(
        board.bound(),
        SlidingPuzzle::new(&goal, &tiles).unwrap().with_pattern_databases().bound()
    );
    assert!(board.bound() > Some(41));
}

#[test]
fn the_moves_and_the_first_bound_are_those_of_fifteen() {
    for seed in seeds(20) {
        let rng = &mut Rng::with_seed(seed);
        let text = format!("{:?}", shuffled(if seed % 2 == 0 { 9 } else { 16 }, rng));
        let (mut old, mut new) =
            (Fifteen::parse(&text).unwrap(), SlidingPuzzle::parse(&text).unwrap());
        for _ in 0..50 {
            let moves = old.moves().collect::<Vec<_>>();
            assert_eq!((&moves, old.bound()), (&new.moves().collect::<Vec<_>>(), new.bound()));
            assert_eq!((format!("{old:?}"), old.draw()), (format!("{new:?}"), new.draw()));
            let Some(mv) = rng.choice(moves) else { break };
            old.apply(mv);
            new.apply(mv);
        }
    }
}

#[test]
fn a_board_ends_where_its_tiles_are_complete() {
    for (text, shapes) in [
        ("1 2\n3 0", &[(2, 2)][..]),
        ("3 2\n1 0\n4 5", &[(3, 2)]),
        ("2 2\n3 2\n1 0", &[(2, 2)]),
        ("2 3\n1 2 3\n4 5 0", &[(2, 3)]),
        ("3 2\n1 2 3\n4 5 0", &[(2, 3)]),
        ("2 3\n1 2 3 4 5 0", &[(2, 3)]),
        ("1 2 3\n4 5 0\n7 8 6", &[(3, 3)]),
        ("1 2 3\n4 5 0\n\n7 8 6", &[(3, 3)]),
        ("1 2 3\n\n4 5 0\n\n7 8 6\n\n9 10 11", &[(4, 3)]),
        ("1 2 3\n4 5 0\n1 2 3\n4 5 6\n7 8 0", &[(2, 3), (3, 3)]),
        ("1 2 3\n4 5 6\n7 8 0\n\n9 10 11\n1 2 3\n4 5 6\n7 8 0", &[(3, 3), (4, 3)]),
        ("1 2 3 4\n5 6 7 0\n\n8 9 10 11\n12 13 14 15", &[(4, 4)]),
        ("1 2 3 4\n5 6 7 0\n\n8 9 10 11\n1 2 3 4\n5 6 7 0", &[(2, 4), (3, 4)]),
        (&format!("{:?}", (0..25).collect::<Vec<_>>()), &[(5, 5)]),
        (&format!("7 {:?}", (0..25).collect::<Vec<_>>()), &[(5, 5)]),
    ] {
        let shape = |board: &SlidingPuzzle| {
            let (drawing, rows) = (board.draw(), board.draw().lines().count());
            (rows, drawing.split_whitespace().count() / rows)
        };
        let boards = read_all(text.as_bytes()).unwrap();
        assert_eq!(boards.iter().map(shape).collect::<Vec<_>>(), shapes, "{text:?}");
    }
}

#[test]
fn what_is_no_rectangle_of_tiles_is_refused() {
    for (text, message) in [
        ("1 2 0", "1: the input ends here; add row 2"),
        (
            "1 2 3\n4 5 6\n7 8 9",
            "3: the input ends here; add row 4 of the board, which still lacks tile 0",
        ),
        ("1 2 3\n4 5 6\n7 2 0", "3: tile 2 appears twice"),
        ("1 2 3\n4 0", "2: this row has 2"),
        ("1 2 3 4 5 0", "1: this row has 6"),
        ("3\n1 2 3\n4 5 0", "3: the input ends here; add row 3"),
        ("5\n1 2 3\n4 5 0", "2: this row has 3"),
    ] {
        let error = SlidingPuzzle::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
    let goal = GoalBoard::new(2, &[1, 2, 3, 0]).unwrap();
    assert_eq!(SlidingPuzzle::new(&goal, &[1, 2, 3, 4, 5, 0]), None);
    for (columns, tiles) in
        [(0, &[][..]), (4, &[1, 2, 3, 0]), (2, &[1, 2, 2, 0]), (2, &[1, 2, 3, 4, 0])]
    {
        assert_eq!(GoalBoard::new(columns, tiles), None);
    }
}
