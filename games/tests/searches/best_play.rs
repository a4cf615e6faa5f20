//! The searches for the best play, on games without cycles.

use std::fmt::Debug;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use gametree::{
    AStar, Beam, Count, Dfs, Error, GameState, IdaStar, Limit, Limits, Puzzle, Search, Solution,
    Status,
};

use crate::graph::{Graph, Position, all_plays};
use crate::seeds::seeds;
use crate::tiny_memory;
use crate::toys::Chain;

pub type BestPlay = Option<Solution<usize, i32>>;

/// Asserts that a search proves the score `best` with a line that replays, and restores the game.
pub fn assert_finds<G>(
    mut search: impl Search<G, Answer = BestPlay> + Debug,
    game: &G,
    best: Option<i32>,
    seed: u64,
) where
    G: Puzzle<Move = usize, Score = i32> + Clone + PartialEq + Debug,
{
    let mut played = game.clone();
    let answer = search.search(&mut played).and_then(gametree::Report::proven);
    let answer = answer.unwrap_or_else(|error| panic!("seed {seed}, {search:?}: {error}"));
    assert_eq!(answer.as_ref().map(|play| play.score), best, "seed {seed}, {search:?}");
    assert_eq!(
        answer.map_or(Ok(()), |play| play.replay(&mut played)),
        Ok(()),
        "seed {seed}, {search:?}"
    );
    assert!(played == *game, "seed {seed}, {search:?}");
}

fn all_agree_with_brute_force<const MAX: bool>() {
    for seed in seeds(4000) {
        let rng = &mut Rng::with_seed(seed);
        let game = Graph::<MAX>::puzzle(rng, 16);
        let scores = all_plays(&game).into_iter().map(|(score, _)| score);
        let best = if MAX { scores.max() } else { scores.min() };
        assert_finds(Dfs::new(), &game, best, seed);
        assert_finds(Dfs::new().use_bound(false), &game, best, seed);
        assert_finds(Dfs::new().memoized(), &game, best, seed);
        assert_finds(Dfs::new().memoized().use_bound(false), &game, best, seed);
        assert_finds(Dfs::new().memoized().limits(tiny_memory()), &game, best, seed);
        assert_finds(Dfs::new().memoized().limits(Limits::new().memory(0)), &game, best, seed);
        assert_finds(Beam::new(), &game, best, seed);
        assert_finds(Beam::new().memoized(), &game, best, seed);
        let game = game.with_bounds(rng);
        assert_finds(IdaStar::new(), &game, best, seed);
        assert_finds(IdaStar::new().memoized(), &game, best, seed);
        assert_finds(IdaStar::new().memoized().limits(tiny_memory()), &game, best, seed);
        assert_finds(AStar::new(), &game, best, seed);
    }
}

#[test]
fn maximizing_agrees_with_brute_force() {
    all_agree_with_brute_force::<true>();
}

#[test]
fn minimizing_agrees_with_brute_force() {
    all_agree_with_brute_force::<false>();
}

#[test]
fn evictions_change_no_score() {
    let mut evictions = 0;
    for seed in seeds(2000) {
        let mut game = Graph::<true>::puzzle(&mut Rng::with_seed(seed), 40);
        let search = Dfs::new().memoized().limits(tiny_memory());
        evictions += search.clone().search(&mut game).unwrap().stats.table_evictions;
        assert_finds(search, &game, game.bellman_ford()[0], seed);
    }
    assert!(evictions > 10_000, "only {evictions} evictions");
}

#[test]
fn dfs_returns_the_first_of_equal_plays() {
    for seed in seeds(2000) {
        let mut game = Graph::<false>::puzzle(&mut Rng::with_seed(seed), 14);
        let first =
            all_plays(&game).into_iter().min_by_key(|(score, _)| *score).map(|(_, moves)| moves);
        assert_eq!(Dfs::new().search(&mut game).unwrap().answer.map(|play| play.moves), first);
        assert_eq!(
            Dfs::new().memoized().search(&mut game).unwrap().answer.map(|play| play.moves),
            first
        );
    }
}

#[test]
fn a_stopped_search_has_a_real_line() {
    for seed in seeds(3000) {
        let rng = &mut Rng::with_seed(seed);
        let start = Graph::<true>::puzzle(rng, 40).with_bounds(rng);
        let (best, nodes) = (start.bellman_ford()[0], rng.u64(..80));
        let limits = if rng.bool() { tiny_memory() } else { Limits::new() }.nodes(nodes);
        let searches: [Box<dyn Search<Graph<true>, Answer = BestPlay>>; 6] = [
            Box::new(Dfs::new().limits(limits.clone())),
            Box::new(Dfs::new().memoized().use_bound(false).limits(limits.clone())),
            Box::new(IdaStar::new().memoized().limits(limits.clone())),
            Box::new(AStar::new().limits(limits.clone())),
            Box::new(Beam::new().memoized().limits(limits.clone())),
            Box::new(Beam::new().width(2).limits(limits)),
        ];
        for mut search in searches {
            let mut game = start.clone();
            let report = search.search(&mut game).unwrap();
            assert!(game == start && report.stats.nodes <= nodes, "seed {seed}");
            let score = report.answer.as_ref().map(|play| play.score);
            assert!(
                score == best || score < best && report.status != Status::Proven,
                "seed {seed}"
            );
            assert_eq!(
                report.answer.map_or(Ok(()), |play| play.replay(&mut game)),
                Ok(()),
                "seed {seed}"
            );
        }
    }
}

/// Counts to `top` in steps of 1, 2 or 3, and records how often each position is expanded.
fn counting_game(top: usize, stops_anywhere: bool) -> Graph<true> {
    let position = |at: usize| {
        let moves = (1..=3.min(top - at)).map(|step| (at + step, (step * step) as i32));
        Position::new(moves.collect(), (stops_anywhere || at == 0 || at == top).then_some(0))
    };
    let mut game = Graph::new((0..=top).map(position).collect());
    game.expansions = Some((0..=top).map(|_| AtomicU64::new(0)).collect());
    game
}

fn expansions(game: &Graph<true>) -> Vec<u64> {
    game.expansions.as_ref().unwrap().iter().map(|count| count.load(Relaxed)).collect()
}

#[test]
fn a_memoized_search_expands_each_position_once() {
    let mut game = counting_game(300_000, false);
    let report = Dfs::new().memoized().search(&mut game).unwrap();
    let (play, mut counts) = (report.answer.unwrap(), expansions(&game));
    assert_eq!((play.score, report.stats.table_evictions), (900_000, 0));
    assert!(counts.iter().all(|&count| count >= 1));
    assert!(counts.iter().sum::<u64>() <= 300_001 + play.moves.len() as u64);
    // Rebuilding the best line from the table may expand the positions on that line once more.
    for mv in play.moves {
        counts[game.at] -= 1;
        game.apply(mv);
    }
    assert!(counts.iter().all(|&count| count <= 1));

    let mut game = counting_game(90, true);
    Count::new().memoized().search(&mut game).unwrap().proven().unwrap();
    assert_eq!(expansions(&game), [1; 91]);
}

#[test]
fn no_table_outlives_its_search() {
    let mut search = Dfs::new().memoized();
    for score in [1, 5] {
        let best = search.search(&mut Graph::<true>::chain(10, 2, score)).unwrap();
        assert_eq!(best.answer.unwrap().score, 10 * score);
    }
}

#[test]
fn runs_repeat_exactly() {
    let mut game = Graph::<true>::puzzle(&mut Rng::with_seed(5), 60);
    let mut run = || {
        let report =
            Dfs::new().memoized().limits(tiny_memory().nodes(50_000)).search(&mut game).unwrap();
        (report.answer, report.stats.nodes, report.stats.table_hits)
    };
    assert_eq!(run(), run());
}

#[test]
fn an_unscored_puzzle_gets_its_first_play() {
    let report = Dfs::new().search(&mut Chain::<()>::new(50, 9, ())).unwrap();
    assert_eq!((report.status, report.stats.nodes), (Status::Proven, 50));
    assert_eq!(report.answer.unwrap().moves, [0; 50]);
}

#[test]
fn a_missing_bound_is_an_error() {
    let game = &mut Graph::<true>::chain(3, 2, 1);
    assert_eq!(IdaStar::new().search(game), Err(Error::MissingBound));
    assert_eq!(AStar::new().search(game), Err(Error::MissingBound));
}

#[test]
fn a_play_that_beats_the_bound_is_an_error() {
    let game = &mut Graph::<true>::chain(3, 2, 1).edited(|position| position.bound = Some(2));
    assert_eq!(Dfs::new().search(game), Err(Error::Inconsistent));
    assert_eq!(IdaStar::new().search(game), Err(Error::Inconsistent));
    assert_eq!(Beam::new().search(game), Err(Error::Inconsistent));
}

#[test]
fn a_fixed_width_says_that_it_cut_lines() {
    let report = Beam::new().width(3).search(&mut Graph::<true>::chain(9, 2, 1)).unwrap();
    assert_eq!((report.status, report.answer.unwrap().score), (Status::Stopped(Limit::Width), 9));
}

#[test]
fn replay_refuses_a_false_line() {
    let game = &mut Graph::<true>::chain(2, 2, 5);
    assert!(matches!(
        Solution::new(10, vec![0, 7]).replay(game),
        Err(Error::IllegalMove { index: 1, .. })
    ));
    assert_eq!(Solution::new(5, vec![0]).replay(game), Err(Error::Unfinished));
    assert!(matches!(
        Solution::new(9, vec![0, 1]).replay(game),
        Err(Error::WrongScore { replayed: 10, .. })
    ));
    assert_eq!(game.at, 0);
}
