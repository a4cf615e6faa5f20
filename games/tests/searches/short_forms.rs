//! `fewest_moves`, `cheapest_path`, `best`, `solve`, and the builder methods that go with them.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::time::Duration;

use fastrand::Rng;
use gametree::{
    AStar, Beam, Cancel, Count, Dfs, Error, FnPuzzle, FnRules, IdaStar, Limit, Limits, Nrpa,
    Puzzle, Score, Search, Solution, Status, cheapest_path, check, fewest_moves, maximize,
    minimize, solutions,
};

use crate::graph::{Graph, Position, all_plays};
use crate::seeds::seeds;

/// A graph with cycles, loops, parallel edges and costs from 0 to 9, in which a few nodes are
/// goals.
fn roads(rng: &mut Rng) -> Graph<false> {
    let size = rng.usize(1..80);
    let position = |_| {
        let moves = (0..rng.usize(..4)).map(|_| (rng.usize(..size), rng.i32(0..10))).collect();
        Position::new(moves, (rng.u8(..12) == 0).then_some(0))
    };
    Graph::new((0..size).map(position).collect())
}

/// Asserts that `best` has the expected score, and that its moves and states make that play.
fn assert_best<C: Score>(
    puzzle: &FnPuzzle<usize, C, impl FnRules<usize, C, Key = usize>>,
    positions: &[Position],
    expected: Option<C>,
    seed: u64,
) {
    let best = puzzle.best().unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    assert_eq!(best.as_ref().map(|play| play.score), expected, "seed {seed}");
    let Some(play) = best else { return };
    let mut states = vec![*puzzle.state()];
    for (index, &mv) in play.moves.iter().enumerate() {
        states.push(positions[states[index]].moves[mv].0);
    }
    assert_eq!(play.states, states, "seed {seed}");
    assert_eq!(Solution::new(play.score, play.moves).replay(&mut puzzle.clone()), Ok(()));
}

#[test]
fn shortest_paths_agree_with_bellman_ford_from_every_start() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let graph = roads(rng);
        let (positions, costs) = (&graph.positions, graph.bellman_ford());
        let unit_costs =
            |position: &mut Position| position.moves.iter_mut().for_each(|mv| mv.1 = 1);
        let distances = graph.clone().edited(unit_costs).bellman_ford();
        let bounds: Vec<_> = costs.iter().map(|cost| rng.i32(0..=cost.unwrap_or(50))).collect();

        let is_goal = |&at: &usize| positions[at].end.is_some();
        let fewest = fewest_moves(0, |&at| positions[at].moves.iter().map(|mv| mv.0), is_goal);
        let cheapest = cheapest_path(0, |&at| positions[at].moves.clone(), is_goal);
        let guided = cheapest.clone().with_bound(|&at| bounds[at]);
        let copied = cheapest.clone().with_key(|&at| at);
        for start in 0..positions.len() {
            assert_best(&fewest.at(start), positions, distances[start].map(|n| n as u32), seed);
            assert_best(&cheapest.at(start), positions, costs[start], seed);
            assert_best(&guided.at(start), positions, costs[start], seed);
            assert_best(&copied.at(start), positions, costs[start], seed);
        }
    }
}

#[test]
fn breadth_first_search_keeps_to_its_limits_and_bounds_the_distance() {
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let graph = roads(rng).edited(|position| position.moves.iter_mut().for_each(|mv| mv.1 = 1));
        let (positions, distance) = (&graph.positions, graph.bellman_ford()[0]);
        let next = |&at: &usize| positions[at].moves.iter().map(|mv| mv.0);
        let mut puzzle = fewest_moves(0, next, |&at| positions[at].end.is_some());
        let (nodes, bytes) = (rng.u64(..40), rng.usize(..2000));
        let mut search = AStar::new().limits(Limits::new().nodes(nodes).memory(bytes));
        let report = search.search(&mut puzzle).unwrap();
        assert!(report.stats.nodes <= nodes && report.stats.bytes <= bytes, "seed {seed}");
        assert_eq!(*puzzle.state(), 0);
        if report.status == Status::Proven {
            assert_eq!(report.answer.map(|play| play.score as i32), distance, "seed {seed}");
        } else {
            let bound = report.stats.bound.unwrap();
            assert!(distance.is_none_or(|distance| bound <= distance.into()), "seed {seed}");
        }
        let all = AStar::new().all_best().solve(&mut puzzle).unwrap();
        assert_eq!(all.map(|plays| plays.score as i32), distance, "seed {seed}");
    }
}

#[test]
fn an_endless_breadth_first_search_stops_at_each_limit() {
    let cancel = Cancel::new();
    cancel.cancel();
    for (limits, limit) in [
        (Limits::new().time(Duration::from_millis(5)), Limit::Time),
        (Limits::new().memory(1 << 20), Limit::Memory),
        (Limits::new().cancel(cancel), Limit::Cancelled),
    ] {
        let mut line = fewest_moves(0u64, |&n| [n + 1], |_| false);
        assert_eq!(AStar::new().limits(limits).solve(&mut line), Err(limit.into()));
    }
}

#[test]
fn a_bound_guides_a_search_for_the_fewest_moves() {
    let next = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    let mut plane = fewest_moves((0, 0), next, |&at| at == (30, 0));
    let blind = AStar::new().search(&mut plane).unwrap().stats;
    let mut plane = plane.with_bound(|&(x, y)| x.abs_diff(30) + y.abs_diff(0)).stop_at_end();
    let guided = AStar::new().search(&mut plane).unwrap().stats;
    assert_eq!((blind.depth, guided.depth, guided.nodes), (29, 29, 120));
    assert!(blind.nodes > 5000);
}

#[test]
fn best_agrees_with_brute_force_with_and_without_stop_at_end() {
    for seed in seeds(1000) {
        let graph = Graph::<true>::puzzle(&mut Rng::with_seed(seed), 16);
        let positions = &graph.positions;
        let puzzle = maximize(
            0,
            |&at: &usize, steps| steps.extend(positions[at].moves.iter().copied()),
            |&at| positions[at].end,
        );
        assert_best(&puzzle, positions, all_plays(&graph).iter().map(|play| play.0).max(), seed);

        let plays = all_plays(&graph.clone().edited(|position| {
            if position.end.is_some() {
                position.moves.clear();
            }
        }));
        let mut stopping = puzzle.stop_at_end().with_key(|&at| at);
        assert_best(&stopping, positions, plays.iter().map(|play| play.0).max(), seed);
        assert_eq!(Count::new().solve(&mut stopping), Ok(plays.len() as u128), "seed {seed}");
    }
}

#[test]
fn best_goes_over_to_a_star_on_a_cycle() {
    let mut cycles = 0;
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let graph = if seed % 2 == 0 { roads(rng) } else { Graph::<false>::maze(rng, 16, 0) };
        let (graph, expected) = (graph.clone().with_bounds(rng), graph.bellman_ford()[0]);
        let positions = &graph.positions;
        let unbounded = minimize(
            0,
            |&at: &usize, steps| steps.extend(positions[at].moves.iter().copied()),
            |&at| positions[at].end,
        );
        match unbounded.best() {
            Err(Error::Cycle) => cycles += 1,
            best => assert_eq!(best.unwrap().map(|play| play.score), expected, "seed {seed}"),
        }
        let bounded = unbounded.with_bound(|&at| positions[at].bound.unwrap());
        assert_best(&bounded, positions, expected, seed);
    }
    assert!(cycles > 100, "{cycles}");
}

#[test]
fn a_path_ends_at_its_first_goal() {
    let mut line = fewest_moves(0, |&n| (n < 9).then_some(n + 1), |&n| n % 3 == 2);
    assert_eq!(Count::new().solve(&mut line), Ok(1));
    let play = line.at(5).best().unwrap().unwrap();
    assert_eq!((play.score, play.states, play.moves), (0, vec![5], vec![]));
    assert_eq!(line.at(9).best(), Ok(None));
}

#[test]
fn a_bare_integer_is_a_cost_even_on_an_endless_graph() {
    let mut line = cheapest_path(0, |&n| [(n + 1, 1), (n - 1, 1)], |&n| n == -7);
    assert_eq!(line.best().unwrap().unwrap().score, 7);
    assert_eq!(IdaStar::new().solve(&mut line).unwrap().unwrap().score, 7);
    check!(line).unwrap();
}

#[test]
fn a_negative_cost_is_an_error_in_every_search() {
    fn assert_refuses<G: Puzzle>(mut search: impl Search<G> + Debug, game: &mut G) {
        assert_eq!(search.search(game).err(), Some(Error::NegativeCost), "{search:?}");
    }
    let game = &mut cheapest_path(0, |&n| [(n + 1, if n == 2 { -1 } else { 5 })], |&n| n == 4)
        .with_dominance(|&n| (n, [0]));
    assert_eq!(game.best(), Err(Error::NegativeCost));
    assert_refuses(AStar::new(), game);
    assert_refuses(AStar::new().dominance(), game);
    assert_refuses(AStar::new().all_best(), game);
    assert_refuses(Dfs::new(), game);
    assert_refuses(Dfs::new().use_bound(false), game);
    assert_refuses(Dfs::new().memoized(), game);
    assert_refuses(Dfs::new().threads(2), game);
    assert_refuses(Dfs::new().memoized().threads(2), game);
    assert_refuses(Dfs::new().top(2), game);
    assert_refuses(IdaStar::new(), game);
    assert_refuses(IdaStar::new().memoized(), game);
    assert_refuses(Beam::new(), game);
    assert_refuses(Nrpa::new(), game);
    assert_refuses(Count::new(), game);
    assert_refuses(Count::new().memoized(), game);
    assert_eq!(solutions(game).next(), Some(Err(Error::NegativeCost)));
    assert_eq!(game.at(3).best().unwrap().unwrap().score, 5);
}

#[test]
fn next_may_hold_a_ref_cell_until_its_iterator_is_dropped() {
    let calls = RefCell::new(0);
    let next = |&n: &u32| {
        let mut held = calls.borrow_mut();
        (1..3).map(move |up| {
            *held += 1;
            n + up
        })
    };
    let mut stairs = fewest_moves(0, next, |&n| *calls.borrow() >= 0 && n >= 9);
    assert_eq!(stairs.best().unwrap().unwrap().score, 5);
    assert_eq!(Dfs::new().solve(&mut stairs).unwrap().unwrap().score, 5);
}

#[test]
fn stop_at_end_does_not_call_next_at_an_end() {
    let highest = Cell::new(0);
    let climb = maximize(
        0,
        |&n, steps| {
            highest.set(highest.get().max(n));
            steps.push(n + 1, 1);
        },
        |&n| (n == 3).then_some(0),
    );
    assert_eq!(climb.stop_at_end().best().unwrap().unwrap().states, [0, 1, 2, 3]);
    assert_eq!(highest.get(), 2);
}

fn jumps() -> FnPuzzle<u32, u32, impl FnRules<u32, u32, Key = u32>> {
    fewest_moves(1, |&n| [n + 1, n * 3], |&n| n == 28)
}

#[test]
fn the_short_forms_work_through_an_opaque_type() {
    let built = jumps().at(3).stop_at_end().with_estimate(|_| 9).with_bound(|_| 0).with_key(|&n| n);
    assert_eq!(built.best().unwrap().unwrap().states, [3, 9, 27, 28]);
}

#[test]
fn the_estimate_is_the_bound_unless_it_is_given() {
    assert_eq!(jumps().estimate(), 0);
    assert_eq!(jumps().stop_at_end().with_bound(|_| 2).estimate(), 2);
    let (first, last) = (jumps().with_estimate(|_| 7), jumps().with_bound(|_| 2));
    let (first, last) = (first.with_bound(|_| 2), last.with_estimate(|_| 7));
    assert_eq!(
        [(first.estimate(), first.bound()), (last.estimate(), last.bound())],
        [(7, Some(2)); 2]
    );
}

#[test]
fn solve_gives_only_a_proven_answer_also_through_dyn() {
    let mut searches: [Box<dyn Search<_, Answer = _>>; 2] =
        [Box::new(AStar::new()), Box::new(IdaStar::new().limits(Limits::new().nodes(3)))];
    let answers = searches.each_mut().map(|search| search.as_mut().solve(&mut jumps()));
    assert_eq!(answers, [Ok(Some(Solution::new(4, vec![1, 1, 1, 0]))), Err(Limit::Nodes.into())]);
}

/// A point on a line, which equals its mirror image.
#[derive(Clone, Debug, Eq)]
struct Mirrored(i32);

impl PartialEq for Mirrored {
    fn eq(&self, other: &Self) -> bool {
        self.0.abs() == other.0.abs()
    }
}

impl std::hash::Hash for Mirrored {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.abs().hash(hasher);
    }
}

#[test]
fn a_path_through_equal_mirror_images_ends_at_the_goal() {
    let next = |&Mirrored(at): &Mirrored| {
        [(Mirrored(at + 1), if at == 0 { 5 } else { 1 }), (Mirrored(at - 1), 1)]
    };
    let play = cheapest_path(Mirrored(0), next, |at| at.0.abs() == 2).best().unwrap().unwrap();
    assert_eq!(play.states.iter().map(|at| at.0).collect::<Vec<_>>(), [0, -1, -2]);
    assert_eq!((play.score, play.moves), (2, vec![1, 1]));
}
