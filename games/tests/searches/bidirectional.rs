//! Search from both ends, against Bellman-Ford on random graphs.

use std::sync::Arc;

use fastrand::Rng;
use gametree::{
    Bidirectional, Cancel, Check, Error, GameState, Limit, Limits, Search, Status, cheapest_path,
    check, fewest_moves, minimize,
};

use crate::graph::{Graph, Position};
use crate::seeds::seeds;

/// A graph with mirror images, in which every move has a reverse. It may have free moves, loops,
/// parallel moves and several components. Returns the start and the goal, which is the only end.
fn undirected<const MAX: bool>(rng: &mut Rng) -> (Graph<MAX>, Graph<MAX>) {
    let graph = Graph::<MAX>::maze(rng, 40, 0);
    let (size, least) = (graph.positions.len(), rng.i32(0..=1));
    let most = least + rng.choice([0, 1, 3, 30]).unwrap();
    let mut positions = vec![Position::new(Vec::new(), None); size];
    for _ in 0..rng.usize(size / 2..size * 2) {
        let (one, other) = (rng.usize(..size), rng.usize(..size));
        let score = rng.i32(least..=most) * if MAX { -1 } else { 1 };
        positions[one].moves.push((other, score));
        positions[other].moves.push((one, score));
    }
    let goal = rng.usize(..size);
    positions[goal].end = Some(rng.i32(-3..=3));
    let mut start = graph;
    start.positions = Arc::new(positions);
    let goal = start.moved_to(goal);
    (start, goal)
}

/// What `check!` says of the graph as a puzzle. A `Graph` itself is also a game for two.
fn is_reversible(graph: &Graph<false>) -> Option<bool> {
    let puzzle = minimize(
        0,
        |&at: &usize, steps| steps.extend(graph.positions[at].moves.iter().copied()),
        |&at| graph.positions[at].end,
    );
    check!(puzzle, Check::new().nodes(1000)).unwrap().is_reversible
}

fn is_exact<const MAX: bool>(seed: u64) {
    let (mut start, goal) = undirected::<MAX>(&mut Rng::with_seed(seed));
    let (before, expected) = (start.clone(), start.bellman_ford()[0]);
    let best = Bidirectional::to(goal).solve(&mut start).unwrap();
    assert_eq!(best.as_ref().map(|play| play.score), expected, "seed {seed}");
    assert_eq!(start, before);
    if let Some(play) = best {
        play.replay(&mut start).unwrap();
    }
}

#[test]
fn the_best_play_is_found_with_either_aim() {
    for seed in seeds(3000) {
        is_exact::<false>(seed);
        is_exact::<true>(seed);
    }
}

#[test]
fn closures_that_stop_at_the_goal_give_the_same_scores() {
    for seed in seeds(2000) {
        let (graph, goal) = undirected::<false>(&mut Rng::with_seed(seed));
        let (moves, goal) = (|&at: &usize| graph.positions[at].moves.clone(), goal.at);

        let mut weighted = cheapest_path(0, moves, |&at| at == goal);
        let best = Bidirectional::to(weighted.at(goal)).solve(&mut weighted).unwrap();
        let expected = graph.bellman_ford()[0].map(|to| to - graph.positions[goal].end.unwrap());
        assert_eq!(best.as_ref().map(|play| play.score), expected, "seed {seed}");
        best.inspect(|play| play.replay(&mut weighted).unwrap());

        let next = |at: &usize| moves(at).into_iter().map(|(to, _)| to);
        let mut unit = fewest_moves(0, next, |&at| at == goal);
        let best = Bidirectional::to(unit.at(goal)).solve(&mut unit).unwrap();
        let expected = unit.best().unwrap().map(|play| play.score);
        assert_eq!(best.as_ref().map(|play| play.score), expected, "seed {seed}");
        best.inspect(|play| play.replay(&mut unit).unwrap());
        let limits = Limits::new().nodes(seed % 40);
        let stopped = Bidirectional::to(unit.at(goal)).limits(limits).search(&mut unit).unwrap();
        assert!(
            expected.is_none_or(|best| stopped.stats.bound <= Some(best.into())),
            "seed {seed}"
        );

        // The key merges each state with a mirror image, whose moves come in the other order.
        let next = |&(at, is_mirrored): &(usize, bool)| {
            let mut next: Vec<_> = moves(&at).iter().map(|&(to, by)| (to, by % 2 == 0)).collect();
            if is_mirrored {
                next.reverse();
            }
            next
        };
        let mut unit = fewest_moves((0, false), next, |at| at.0 == goal).with_key(|at| at.0);
        let best = Bidirectional::to(unit.at((goal, true))).solve(&mut unit).unwrap();
        assert_eq!(best.as_ref().map(|play| play.score), expected, "seed {seed}");
        best.inspect(|play| play.replay(&mut unit).unwrap());
    }
}

#[test]
fn a_goal_with_no_moves_is_reached_from_the_start_alone() {
    for seed in seeds(1000) {
        let (start, goal) = undirected::<false>(&mut Rng::with_seed(seed));
        let mut start = start.edited(|at| at.moves.retain(|_| at.end.is_none()));
        let best = Bidirectional::to(start.moved_to(goal.at)).solve(&mut start).unwrap();
        assert_eq!(best.map(|play| play.score), start.bellman_ford()[0], "seed {seed}");
    }
}

#[test]
fn a_stopped_search_brackets_the_best_score() {
    let mut incumbents = 0;
    for seed in seeds(3000) {
        let rng = &mut Rng::with_seed(seed);
        let ((mut start, goal), nodes) = (undirected::<true>(rng), rng.u64(..40));
        let limits = Limits::new().nodes(nodes);
        let report = Bidirectional::to(goal).limits(limits).search(&mut start).unwrap();
        let (best, score) = (start.bellman_ford()[0], report.answer.as_ref().map(|it| it.score));
        assert!(report.stats.nodes <= nodes);
        if report.status == Status::Proven {
            assert_eq!((score, report.stats.bound), (best, None), "seed {seed}");
        } else {
            assert_eq!(report.status, Status::Stopped(Limit::Nodes));
            assert!(score <= best && best.map(i128::from) <= report.stats.bound, "seed {seed}");
            incumbents += u32::from(score.is_some());
        }
        report.answer.inspect(|play| play.replay(&mut start).unwrap());
    }
    assert!(incumbents > 50, "{incumbents}");
}

#[test]
fn one_way_moves_never_give_a_false_play_or_a_false_none() {
    let mut errors = 0;
    for seed in seeds(3000) {
        let rng = &mut Rng::with_seed(seed);
        let (start, goal) = undirected::<false>(rng);
        let mut start = start.edited(|at| at.moves.retain(|_| rng.u8(..12) > 0));
        let expected = start.bellman_ford()[0];
        let is_right = match Bidirectional::to(start.moved_to(goal.at)).solve(&mut start) {
            Ok(None) => expected.is_none(),
            Ok(Some(play)) => {
                play.replay(&mut start).unwrap();
                Some(play.score) == expected
            }
            Err(error) => {
                assert_eq!(error, Error::OneWayMove);
                errors += 1;
                continue;
            }
        };
        // A one-way move that the search cannot see is one that the check reports.
        assert!(
            is_right || expected.is_some() && is_reversible(&start) == Some(false),
            "seed {seed}"
        );
    }
    assert!(errors > 300, "{errors}");
}

#[test]
fn breadth_first_search_finds_one_way_moves_too() {
    let mut errors = 0;
    for seed in seeds(3000) {
        let rng = &mut Rng::with_seed(seed);
        let (graph, goal) = undirected::<false>(rng);
        let graph = graph.edited(|at| at.moves.retain(|_| rng.u8(..12) > 0));
        let next = |&at: &usize| graph.positions[at].moves.iter().map(|&(to, _)| to);
        let mut unit = fewest_moves(0, next, |&at| at == goal.at);
        match Bidirectional::to(unit.at(goal.at)).solve(&mut unit) {
            Ok(Some(play)) => play.replay(&mut unit).unwrap(),
            Ok(None) => assert_eq!(unit.best(), Ok(None), "seed {seed}"),
            Err(error) => {
                assert_eq!(error, Error::OneWayMove);
                errors += 1;
            }
        }
    }
    assert!(errors > 300, "{errors}");
}

/// The best score from the first position to the last, if each lists its moves as given.
fn solve(moves: &[&[(usize, i32)]]) -> Result<Option<i32>, Error> {
    let mut start = Graph::<false>::new(
        moves.iter().map(|moves| Position::new(moves.to_vec(), None)).collect(),
    );
    let best = Bidirectional::to(start.moved_to(moves.len() - 1)).solve(&mut start)?;
    Ok(best.map(|play| play.score))
}

#[test]
fn each_kind_of_fault_is_named() {
    assert_eq!(solve(&[&[(1, 2)], &[(0, 2), (2, 3)], &[(1, 3)]]), Ok(Some(5)));
    // The way back has another cost.
    assert_eq!(solve(&[&[(1, 2)], &[(0, 1), (2, 3)], &[(1, 3)]]), Err(Error::OneWayMove));
    // The goal can be left, but not entered.
    assert_eq!(
        solve(&[&[(1, 1), (2, 1)], &[(0, 1)], &[(0, 1)], &[(1, 1)]]),
        Err(Error::OneWayMove)
    );
    // A one-way door leads into a room, which the search from the goal has exhausted.
    let door: [&[_]; 5] =
        [&[(1, 9), (2, 9), (2, 8)], &[(0, 9), (3, 1)], &[(0, 8)], &[(4, 1)], &[(3, 1)]];
    assert_eq!(solve(&door), Err(Error::OneWayMove));
    assert_eq!(solve(&[&[(1, -1)], &[(0, -1)]]), Err(Error::NegativeCost));
    assert!(Error::OneWayMove.to_string().contains("takes back"));
}

#[test]
fn wide_scores_are_exact_or_overflow() {
    let line = |cost: u64| {
        let mut line = cheapest_path(0, move |&n: &i8| [(n - 1, cost), (n + 1, cost)], |&n| n == 2);
        Bidirectional::to(line.at(2)).solve(&mut line).map(|best| best.unwrap().score)
    };
    assert_eq!(line(u64::MAX / 2 - 1), Ok(u64::MAX - 3));
    assert_eq!(line(u64::MAX / 2 + 1), Err(Error::Overflow));
}

#[test]
fn both_ends_search_half_the_distance() {
    let flips = |&bits: &u32, steps: &mut gametree::Steps<u32, u32>| {
        steps.extend((0..30).map(|bit| (bits ^ 1 << bit, 1)));
    };
    let mut cube = minimize(0, flips, |&bits| (bits == 63).then_some(0)).stop_at_end();
    let report = Bidirectional::to(cube.at(63)).search(&mut cube).unwrap();
    // Each end expands the positions within two moves.
    assert_eq!((report.answer.unwrap().score, report.stats.nodes), (6, 2 * 30 * (1 + 30 + 435)));
}

#[test]
fn each_limit_stops_an_endless_search() {
    let next = |&(x, y): &(i32, i32)| [(x + 2, y), (x - 2, y), (x, y + 1), (x, y - 1)];
    let mut plane = fewest_moves((0, 0), next, |_| false);
    let cancel = Cancel::new();
    let mut run = |limits, expected| {
        let on_progress = cancel.clone();
        let search = Bidirectional::to(plane.at((1, 0))).limits(limits);
        let report = search.progress(move |_| on_progress.cancel()).search(&mut plane).unwrap();
        assert_eq!((report.status, report.answer), (Status::Stopped(expected), None));
        assert_eq!(plane.state(), &(0, 0));
        report.stats
    };
    run(Limits::new().cancel(cancel.clone()), Limit::Cancelled);
    run(Limits::new().time(std::time::Duration::from_millis(5)), Limit::Time);
    for memory in [0, 400, 50_000, 1 << 20] {
        assert!(run(Limits::new().memory(memory), Limit::Memory).bytes <= memory);
    }
}

#[test]
fn a_long_line_needs_no_deep_stack() {
    let search = || {
        let mut line = fewest_moves(0, |&n: &i32| [n - 1, n + 1], |&n| n == 1_000_000);
        Bidirectional::to(line.at(1_000_000)).solve(&mut line).unwrap().unwrap().moves
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap();
    assert!(thread.join().unwrap() == vec![1; 1_000_000]);
}

#[test]
fn check_says_whether_moves_are_reversible() {
    for seed in seeds(40) {
        let (start, _) = undirected::<false>(&mut Rng::with_seed(seed));
        assert_eq!(is_reversible(&start), start.moves().next().map(|_| true), "seed {seed}");
    }
    let ring = |back| {
        let next = move |&n: &u8| [((n + 1) % 9, 1u32), ((n + 8) % 9, back)];
        check!(cheapest_path(0, next, |&n| n == 5), Check::new().nodes(999).strict()).unwrap()
    };
    assert!(ring(1).to_string().contains("\n  reversible: "), "{}", ring(1));
    assert_eq!(ring(2).is_reversible, Some(false));
    assert!(ring(2).to_string().contains("takes back move 0 in 0"), "{}", ring(2));
}
