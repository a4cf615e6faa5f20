//! No play beats the `stats.bound` of a stopped search.

use fastrand::Rng;
use gametree::{
    AStar, Beam, Checkpoint, Count, Dfs, Error, IdaStar, Limit, Limits, Puzzle, Report, Score,
    Search, Status, maximize, minimize,
};

use crate::graph::Graph;
use crate::seeds::seeds;
use crate::tiny_memory;
use crate::toys::Chain;
use crate::wrong_bounds::searches;

/// Asserts that a stopped search has a bound between the `best` score and the bound of the start,
/// and that a finished search has none. Returns whether the bound is tighter than that of the
/// start.
fn assert_bounded<G: Puzzle<Score: Into<i128>>, A>(
    report: &Report<A>,
    game: &G,
    best: Option<i128>,
    seed: u64,
) -> bool {
    let (at_start, sign) = (game.bound().unwrap().into(), sign_of::<G>());
    assert_ne!(report.status, Status::WrongBound, "seed {seed}");
    let Some(bound) = report.stats.bound else {
        assert!(report.status == Status::Proven || best.is_none(), "seed {seed}");
        return false;
    };
    assert_ne!(report.status, Status::Proven, "seed {seed}");
    assert!(best.is_none_or(|best| best * sign <= bound * sign), "seed {seed}: {bound} is beaten");
    assert!(bound * sign <= at_start * sign, "seed {seed}: {bound} is too loose");
    bound != at_start
}

fn sign_of<G: Puzzle>() -> i128 {
    if G::AIM == gametree::Aim::Maximize { 1 } else { -1 }
}

fn is_never_beaten<const MAX: bool>() {
    let mut tighter = [0; 12];
    for seed in seeds(1500) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut Graph::<MAX>::puzzle(rng, 40).with_bounds(rng);
        game.slow = seed % 10 == 0;
        let (best, nodes) = (game.bellman_ford()[0].map(i128::from), rng.u64(..4 << (seed % 9)));
        let limits = if rng.bool() { tiny_memory() } else { Limits::new() }.nodes(nodes);
        for (number, mut search) in searches(&limits).into_iter().enumerate() {
            let report = search.search(game).unwrap();
            tighter[number] += usize::from(assert_bounded(&report, game, best, seed));
        }
        let top = Dfs::new().top(4).limits(limits.clone());
        assert_bounded(&top.clone().search(game).unwrap(), game, best, seed);
        assert_bounded(&top.memoized().search(game).unwrap(), game, best, seed);
        let all = AStar::new().all_best().limits(Limits::new().nodes(nodes)).search(game).unwrap();
        assert_bounded(&all, game, best, seed);

        let game = &mut Graph::<MAX>::maze(rng, 30, 1);
        let (best, limits) = (game.bellman_ford()[0].map(i128::from), Limits::new().nodes(nodes));
        let reports = [
            AStar::new().limits(limits.clone()).search(game),
            IdaStar::new().limits(limits.clone()).search(game),
            IdaStar::new().memoized().limits(limits.clone()).search(game),
            Beam::new().memoized().limits(limits).search(game),
        ];
        for report in reports {
            assert_bounded(&report.unwrap(), game, best, seed);
        }
    }
    // `IdaStar`, `AStar` and `Beam` learn a better bound as they go.
    assert!(tighter[4..11].iter().all(|&count| count >= 10), "{tighter:?}");
}

#[test]
fn no_play_beats_it_when_maximizing() {
    is_never_beaten::<true>();
}

#[test]
fn no_play_beats_it_when_minimizing() {
    is_never_beaten::<false>();
}

#[test]
fn it_holds_in_every_run_of_a_checkpoint() {
    let mut stopped_runs = 0;
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut Graph::<true>::puzzle(rng, 24).with_bounds(rng);
        let best = game.bellman_ford()[0].map(i128::from);
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        for _ in 0..20 {
            let file = Checkpoint::open(folder.path().join("file"), "graph").unwrap();
            let (limits, threads) = (Limits::new().nodes(rng.u64(..20)), rng.usize(1..=2));
            let ida = IdaStar::new().checkpoint(file.clone()).limits(limits.clone());
            let dfs = Dfs::new().checkpoint(file).limits(limits);
            let report = match (seed % 2 == 0, rng.bool()) {
                (true, true) => ida.threads(threads).memoized().search(game),
                (true, false) => ida.threads(threads).search(game),
                (false, true) => dfs.threads(threads).memoized().search(game),
                (false, false) => dfs.threads(threads).search(game),
            };
            let report = report.unwrap();
            assert_bounded(&report, game, best, seed);
            stopped_runs += usize::from(report.stats.bound.is_some());
        }
    }
    assert!(stopped_runs > 200, "only {stopped_runs} runs were stopped");
}

/// Searches a copy of a random graph whose scores are `scale` times as large.
macro_rules! assert_wide_scores {
    ($puzzle:ident, $max:literal, $score:ty, $least:literal, $scale:expr) => {
        for seed in seeds(300) {
            let rng = &mut Rng::with_seed(seed);
            let graph = Graph::<$max>::puzzle(rng, 14).edited(|position| {
                position.moves.iter_mut().for_each(|(_, score)| *score = (*score).max($least));
                position.end = position.end.map(|end| end.max($least));
            });
            let graph = graph.with_bounds(rng);
            let wide = |score: i32| <$score>::try_from(score).unwrap_or(0) * $scale;
            let positions = &graph.positions;
            let game = &mut $puzzle(
                0_usize,
                |&at, steps| steps.extend(positions[at].moves.iter().map(|m| (m.0, wide(m.1)))),
                |&at| positions[at].end.map(wide),
            )
            .with_bound(|&at| wide(positions[at].bound.unwrap()));
            let best = graph.bellman_ford()[0].map(|best| wide(best).into());
            let limits = Limits::new().nodes(rng.u64(..30));
            let reports = [
                Dfs::new().limits(limits.clone()).search(game),
                IdaStar::new().memoized().limits(limits.clone()).search(game),
                AStar::new().limits(limits.clone()).search(game),
                Beam::new().limits(limits).search(game),
            ];
            for report in reports {
                assert_bounded(&report.unwrap(), game, best, seed);
            }
        }
    };
}

#[test]
fn it_holds_for_wide_scores() {
    assert_wide_scores!(maximize, true, u64, 0, u64::MAX / 140);
    assert_wide_scores!(minimize, false, u64, 0, u64::MAX / 140);
    assert_wide_scores!(minimize, false, i64, -9, i64::MAX / 140);
}

fn stopped_dfs<S: Score>(score: S, bound: Option<S>, use_bound: bool) -> Option<i128> {
    let game = &mut Chain::<S> { bound, ..Chain::new(9, 2, score) };
    let mut search = Dfs::new().use_bound(use_bound).limits(Limits::new().nodes(3));
    let report = search.search(game).unwrap();
    assert_eq!(report.status, Status::Stopped(Limit::Nodes));
    report.stats.bound
}

#[test]
fn it_is_none_if_the_search_knows_none() {
    assert_eq!(stopped_dfs(1, Some(99), true), Some(99));
    assert_eq!(stopped_dfs(1, Some(99), false), None);
    assert_eq!(stopped_dfs(1, Some(i32::MAX), true), None);
    assert_eq!(stopped_dfs(1, None, true), None);
    assert_eq!(stopped_dfs((), Some(()), true), None);
    let game = &mut Graph::<true>::ring(3, 1);
    let count = Count::new().limits(Limits::new().nodes(3)).search(game).unwrap();
    assert_eq!(count.stats.bound, None);
}

#[test]
fn a_ring_that_fills_the_memory_suggests_a_star() {
    let (game, limits) = (&mut Graph::<false>::ring(9, 1), Limits::new().memory(1 << 20));
    let report = Dfs::new().limits(limits).search(game).unwrap();
    assert_eq!((report.status, report.stats.bound), (Status::Stopped(Limit::Memory), Some(0)));
    let error = report.proven().unwrap_err();
    assert_eq!(error, Error::Stopped(Limit::Memory));
    for text in [error.to_string(), format!("{error:?}")] {
        assert!(text.contains("a cycle is likely") && text.contains("`AStar`"), "{text}");
    }
}
