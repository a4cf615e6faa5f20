//! `Distances`, against Bellman-Ford on the rules of random graphs.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use gametree::{
    DistanceMap, Distances, Error, Keyed, Limit, Limits, Puzzle, Search, Status, cheapest_path,
    fewest_moves, maximize, minimize,
};

use crate::graph::{Graph, Position};
use crate::seeds::seeds;

/// The distance of each position of a graph.
type Table = Vec<Option<i32>>;

/// The distances, or `None` if a cycle that gains can be reached.
fn brute_force<const MAX: bool>(game: &Graph<MAX>) -> Option<Table> {
    let mut table = vec![None; game.positions.len()];
    table[game.at] = Some(0);
    for _ in 0..=table.len() {
        let before = table.clone();
        for (position, so_far) in game.positions.iter().zip(&before) {
            for &(to, score) in &position.moves {
                let both = so_far.map(|so_far| so_far + score).into_iter().chain(table[to]);
                table[to] = if MAX { both.max() } else { both.min() };
            }
        }
        if table == before {
            return Some(table);
        }
    }
    None
}

fn indexed<const MAX: bool>(game: Graph<MAX>) -> Graph<MAX> {
    let (len, mut indices) = (game.positions.len(), 0..);
    game.edited(|position| position.dense_key = indices.next().map(|index| (index, len)))
}

fn graph<const MAX: bool>(moves: &[&[(usize, i32)]]) -> Graph<MAX> {
    indexed(Graph::new(moves.iter().map(|moves| Position::new(moves.to_vec(), None)).collect()))
}

/// A graph with cycles whose costs are not negative. Many are free, and many tie.
fn with_costs(rng: &mut Rng) -> Graph<false> {
    let most = *rng.choice(&[1, 1, 3, 200]).unwrap();
    let game = Graph::maze(rng, 40, 0).edited(|position| {
        position.moves.iter_mut().for_each(|(_, cost)| *cost = rng.i32(0..=most));
    });
    indexed(game)
}

/// A graph of any kind: acyclic, with cycles that do not gain, or with cycles that may.
fn any_graph<const MAX: bool>(rng: &mut Rng) -> Graph<MAX> {
    let game = match rng.u8(..4) {
        0 => Graph::puzzle(rng, 40),
        1 => Graph::puzzle(rng, 40).edited(|position| {
            position.moves.iter_mut().for_each(|(_, score)| *score = score.abs());
        }),
        2 => Graph::maze(rng, 40, 0),
        _ => Graph::maze(rng, 40, -2),
    };
    indexed(game)
}

fn table_of<const MAX: bool>(map: &DistanceMap<u64, i32>, game: &Graph<MAX>) -> Table {
    let table: Table =
        (0..game.positions.len()).map(|at| map.get(&game.moved_to(at).key())).collect();
    assert_eq!((map.len(), map.iter().count()), (table.iter().flatten().count(), map.len()));
    assert!(map.iter().all(|(key, distance)| map.get(key) == Some(distance)));
    table
}

fn as_bytes(table: &Table) -> Result<Vec<u8>, Error> {
    let byte = |distance: &Option<i32>| match *distance {
        None => Ok(255),
        Some(distance @ 0..=254) => Ok(distance as u8),
        Some(_) => Err(Error::DistanceRange),
    };
    table.iter().map(byte).collect()
}

/// The same rules from closures, with unsigned costs. Its keys restore its positions.
fn as_closures(game: &Graph<false>) -> impl Puzzle<Score = u64> + Keyed<Key = usize> + Clone {
    minimize(
        game.at,
        |&at, steps| {
            steps.extend(game.positions[at].moves.iter().map(|&(to, cost)| (to, cost as u64)));
        },
        |_| None,
    )
    .with_dense_key(game.positions.len(), |&at| at)
}

fn agrees<const MAX: bool>(mut game: Graph<MAX>, seed: u64) -> Result<Table, Error> {
    let (start, expected) = (game.clone(), brute_force(&game).ok_or(Error::Cycle));
    let map = Distances::new().solve(&mut game);
    assert_eq!(map.map(|map| table_of(&map, &game)), expected, "seed {seed}");
    let bytes = expected.clone().and_then(|table| as_bytes(&table));
    let dense = Distances::new().dense().solve(&mut game);
    // The search may leave the range before it meets the negative cost of a cycle.
    let is_early = expected.is_err() && dense == Err(Error::DistanceRange);
    assert!(dense == bytes || is_early, "seed {seed}: {dense:?}, not {bytes:?}");
    assert_eq!(game, start);
    expected
}

#[test]
fn any_scores_and_either_aim() {
    let (mut cycles, mut with_unreached) = (0, 0);
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        for table in [agrees(any_graph::<false>(rng), seed), agrees(any_graph::<true>(rng), seed)] {
            cycles += usize::from(table.is_err());
            with_unreached += usize::from(table.is_ok_and(|table| table.contains(&None)));
        }
    }
    assert!(cycles > 20 && with_unreached > 500, "{cycles}, {with_unreached}");
}

#[test]
fn costs_that_are_not_negative_with_and_without_a_radius() {
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let mut game = with_costs(rng);
        let all = agrees(game.clone(), seed).unwrap();
        for radius in [0, rng.u64(..6), rng.u64(..400), u64::MAX] {
            let near = |distance: &Option<i32>| distance.filter(|&far| far as u64 <= radius);
            let expected: Table = all.iter().map(near).collect();
            let mut search = Distances::new().radius(radius);
            assert_eq!(table_of(&search.solve(&mut game).unwrap(), &game), expected, "seed {seed}");
            let map = search.solve(&mut as_closures(&game)).unwrap();
            let found: Table =
                (0..all.len()).map(|at| map.get(&at).map(|far| far as i32)).collect();
            assert_eq!(found, expected, "seed {seed}");

            assert_eq!(search.dense().solve(&mut game), as_bytes(&expected), "seed {seed}");
            let dense = Distances::new().dense().radius(radius).solve(&mut as_closures(&game));
            assert_eq!(dense, as_bytes(&expected), "seed {seed}");
        }
    }
}

#[test]
fn closures_that_maximize_with_and_without_a_key() {
    for seed in seeds(300) {
        let game = any_graph::<true>(&mut Rng::with_seed(seed));
        let len = game.positions.len();
        let mut closures = maximize(
            0,
            |&at: &usize, steps| steps.extend(game.positions[at].moves.clone()),
            |_| None,
        );
        let table = |map: DistanceMap<usize, i32>| (0..len).map(|at| map.get(&at)).collect();
        let expected = brute_force(&game).ok_or(Error::Cycle);
        assert_eq!(Distances::new().solve(&mut closures).map(table), expected, "seed {seed}");
        let keyed = Distances::new().solve(&mut closures.with_key(|&at| at));
        assert_eq!(keyed.map(table), expected, "seed {seed}");
    }
}

fn any_limits(rng: &mut Rng) -> Limits {
    if rng.bool() {
        Limits::new().nodes(rng.u64(..60))
    } else {
        Limits::new().memory(rng.usize(..1000))
    }
}

/// Asserts that each distance found is right, and that a proof has all. Returns how many there are.
fn count_final(found: impl Iterator<Item = Option<i32>>, status: Status, all: &Table) -> usize {
    let found: Table = found.collect();
    assert!(found.iter().zip(all).all(|(found, right)| found.is_none() || found == right));
    assert!(status != Status::Proven || found == *all);
    if status == Status::Proven { 0 } else { found.iter().flatten().count() }
}

fn from_bytes(bytes: Vec<u8>) -> impl Iterator<Item = Option<i32>> {
    bytes.into_iter().map(|byte| (byte < 255).then_some(byte.into()))
}

fn stops_with_final_distances<const MAX: bool>(mut game: Graph<MAX>, limits: Limits) {
    let Some(all) = brute_force(&game) else { return };
    let mut search = Distances::new().limits(limits);
    let report = search.search(&mut game).unwrap();
    count_final(table_of(&report.answer, &game).into_iter(), report.status, &all);
    match search.dense().search(&mut game) {
        Ok(report) => drop(count_final(from_bytes(report.answer), report.status, &all)),
        Err(error) => assert_eq!(Err(error), as_bytes(&all)),
    }
}

#[test]
fn a_stopped_search_gives_only_final_distances() {
    let (mut in_maps, mut in_tables) = (0, 0);
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        stops_with_final_distances(any_graph::<false>(rng), any_limits(rng));
        stops_with_final_distances(any_graph::<true>(rng), any_limits(rng));

        let (game, mut search) = (with_costs(rng), Distances::new().limits(any_limits(rng)));
        let all = brute_force(&game).unwrap();
        let report = search.search(&mut as_closures(&game)).unwrap();
        let found = (0..all.len()).map(|at| report.answer.get(&at).map(|far| far as i32));
        in_maps += count_final(found, report.status, &all);
        match search.dense().search(&mut as_closures(&game)) {
            Ok(report) => in_tables += count_final(from_bytes(report.answer), report.status, &all),
            Err(error) => assert_eq!(Err(error), as_bytes(&all)),
        }
    }
    assert!(in_maps > 2000 && in_tables > 1000, "{in_maps}, {in_tables}");
}

#[test]
fn a_negative_cost_that_turns_up_late() {
    let mut game = graph::<false>(&[&[(1, 2), (3, 9)], &[(2, 1)], &[], &[(1, -8)]]);
    assert_eq!(agrees(game.clone(), 0), Ok(vec![Some(0), Some(1), Some(2), Some(9)]));
    let stopped = Distances::new().limits(Limits::new().nodes(3)).search(&mut game).unwrap();
    assert_eq!(table_of(&stopped.answer, &game), [Some(0), None, None, None]);

    assert_eq!(Distances::new().radius(9).solve(&mut game).err(), Some(Error::Radius));
    assert_eq!(Distances::new().radius(9).dense().solve(&mut game), Err(Error::Radius));
    let mut path = cheapest_path(0, |&at: &usize| game.positions[at].moves.clone(), |_| false);
    assert_eq!(Distances::new().solve(&mut path).err(), Some(Error::NegativeCost));
}

#[test]
fn a_dense_distance_is_at_most_254() {
    let dense = |mut game: Graph<false>| Distances::new().dense().solve(&mut game);
    assert_eq!(dense(indexed(Graph::chain(254, 1, 1))), Ok((0..=254).collect()));
    assert_eq!(dense(indexed(Graph::chain(255, 1, 1))), Err(Error::DistanceRange));
    // Only the best line counts.
    assert_eq!(dense(graph(&[&[(1, 900), (2, 4)], &[], &[(1, 250)]])), Ok(vec![0, 254, 4]));
    // A negative cost beyond the range leads back into it, but the position before it is outside.
    assert_eq!(dense(graph(&[&[(1, 300)], &[(2, -299)], &[]])), Err(Error::DistanceRange));
}

#[test]
fn positions_that_share_an_index_get_the_best_of_their_distances() {
    let mut fork = maximize(
        0,
        |&at, steps| {
            if at == 0 {
                steps.extend([(1, -3), (2, 7), (3, 5)]);
            }
        },
        |_| None,
    )
    .with_dense_key(2, |&at| usize::from(at > 0));
    assert_eq!(Distances::new().dense().solve(&mut fork), Ok(vec![0, 7]));
}

#[test]
fn misuse_is_an_error() {
    let mut line = fewest_moves(0_usize, |&at| [at + 1], |_| false);
    assert_eq!(Distances::new().dense().solve(&mut line), Err(Error::MissingDenseKey));
    for len in [0, 5] {
        let mut short = line.clone().with_dense_key(len, |&at| at);
        assert_eq!(Distances::new().dense().solve(&mut short), Err(Error::DenseKey));
    }
    let mut huge = line.with_dense_key(usize::MAX, |&at| at);
    assert_eq!(Distances::new().dense().solve(&mut huge), Err(Error::Stopped(Limit::Memory)));
    let maximized = Distances::new().radius(3).solve(&mut Graph::<true>::chain(5, 1, 1));
    assert_eq!(maximized.err(), Some(Error::Radius));
}

#[test]
fn a_distance_must_fit_the_score_type() {
    let two_steps = |first: u64, second| {
        let mut line =
            cheapest_path(0, |&at| [first, second].get(at).map(|&cost| (at + 1, cost)), |_| false);
        Distances::new().solve(&mut line).map(|map| map.get(&2))
    };
    assert_eq!(two_steps(1 << 63, 1 << 62), Ok(Some(3 << 62)));
    assert_eq!(two_steps(1 << 63, 1 << 63), Err(Error::Overflow));
    let mut bytes = cheapest_path(0, |&at| (at < 2).then_some((at + 1, 200_u8)), |_| false);
    assert_eq!(Distances::new().solve(&mut bytes).err(), Some(Error::Overflow));
}

/// Each position is first reached by a long jump, and its best line comes much later.
#[test]
fn an_acyclic_game_takes_linear_time_and_expands_each_position_once() {
    const LEN: usize = 200_000;
    let mut positions: Vec<_> = (0..LEN).map(|at| Position::new(vec![(at + 1, 1)], None)).collect();
    positions[0].moves.splice(..0, (2..=LEN).rev().map(|to| (to, 0)));
    positions.push(Position::new(Vec::new(), None));
    let mut game = Graph::<true>::new(positions);
    game.expansions = Some((0..=LEN).map(|_| AtomicU64::new(0)).collect());
    let map = Distances::new().solve(&mut game).unwrap();
    assert!((0..=LEN).all(|at| map.get(&game.moved_to(at).key()) == Some(at as i32)));
    assert!(game.expansions.unwrap().iter().all(|count| count.load(Relaxed) == 1));

    let mut ring = Graph::<true>::ring(LEN, 1).edited(|position| {
        position.moves.iter_mut().for_each(|(_, score)| *score = 1);
    });
    assert_eq!(Distances::new().solve(&mut ring).err(), Some(Error::Cycle));
}
