//! A search that is stopped and resumed, or shared among ranks, gives the answer of an unbroken
//! one.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use gametree::__private::Simulation;
use gametree::{
    Aim, Checkpoint, Count, Dfs, Error, GameState, IdaStar, Limits, Puzzle, Report, Search, Status,
};
use tempfile::TempDir;

use crate::graph::Graph;
use crate::seeds::seeds;

/// A folder where syncing costs nothing, if the system has one.
fn folder() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

/// How one run of a search is set up. With no ranks it works by itself.
struct Leg {
    checkpoint: Checkpoint,
    limits: Limits,
    threads: usize,
    memoized: bool,
    ranks: usize,
}

macro_rules! run_leg {
    ($search:expr, $leg:expr, $game:expr) => {{
        let Leg { checkpoint, limits, threads, memoized, ranks } = $leg;
        let mut search = $search.checkpoint(checkpoint).limits(limits).threads(threads);
        if ranks > 0 {
            search = search.simulated(Arc::new(Simulation::new(ranks, Duration::ZERO)));
        }
        if memoized { search.memoized().search($game) } else { search.search($game) }
    }};
}

/// Runs legs of up to `nodes` nodes until the answer is proven, and then once more with none. A
/// `varied` leg has any number of threads and ranks, and perhaps a table.
fn finish<A: PartialEq + std::fmt::Debug>(
    (seed, nodes, varied): (u64, u64, bool),
    mut run: impl FnMut(Leg) -> Result<Report<A>, Error>,
) -> A {
    let (rng, folder) = (&mut Rng::with_seed(seed), folder());
    let mut leg = |nodes| {
        let every = Duration::from_millis(rng.u64(..2) * 1000);
        let mut pick = |choices: [usize; 4]| choices[if varied { rng.usize(..4) } else { 0 }];
        let (threads, ranks, table) = (pick([1, 1, 2, 5]), pick([0, 0, 1, 7]), pick([0, 0, 1, 2]));
        let limits = Limits::new().nodes(nodes).memory(if table == 2 { 400 } else { 1 << 20 });
        let checkpoint =
            Checkpoint::open(folder.path().join("file"), "graph").unwrap().every(every);
        run(Leg { checkpoint, limits, threads, memoized: table > 0, ranks })
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"))
    };
    let report = (0..20_000)
        .map(|turn| leg(1 + turn * 7919 % nodes))
        .find(|report| report.status == Status::Proven);
    let (report, again) = (report.expect("it makes progress"), leg(0));
    assert_eq!((&again.answer, again.status), (&report.answer, Status::Proven), "seed {seed}");
    report.answer
}

fn resumes_to_the_same_answers(cases: std::ops::Range<u64>, size: usize, nodes: u64) {
    for seed in cases {
        let (rng, plan) = (&mut Rng::with_seed(seed), (seed, nodes, seed % 4 > 0));
        let start = Graph::<true>::puzzle(rng, size).with_bounds(rng);
        let (game, bound) = (&mut start.clone(), seed % 3 == 0);
        let count = Count::new().memoized().search(game).unwrap().answer;
        assert_eq!(finish(plan, |leg| run_leg!(Count::new(), leg, game)), count, "seed {seed}");
        let count = Count::new().modulo(7).memoized().search(game).unwrap().answer;
        assert_eq!(
            finish(plan, |leg| run_leg!(Count::new().modulo(7), leg, game)),
            count,
            "seed {seed}"
        );

        let unbroken = Dfs::new().use_bound(bound).search(game).unwrap().answer;
        let best = finish(plan, |leg| run_leg!(Dfs::new().use_bound(bound), leg, game));
        assert!(plan.2 || best == unbroken, "seed {seed}: one thread keeps the line");
        for play in [best, finish(plan, |leg| run_leg!(IdaStar::new(), leg, game))] {
            assert_eq!(
                play.as_ref().map(|play| play.score),
                start.bellman_ford()[0],
                "seed {seed}"
            );
            assert_eq!(play.map_or(Ok(()), |play| play.replay(game)), Ok(()), "seed {seed}");
        }
        assert!(*game == start, "seed {seed}");
    }
}

#[test]
fn small_games_can_be_stopped_at_any_node() {
    resumes_to_the_same_answers(seeds(200), 14, 9);
}

#[test]
fn larger_games_are_shared_among_threads_and_ranks() {
    resumes_to_the_same_answers(seeds(16), 38, 20_000);
}

#[test]
fn weights_and_passes_with_slack_are_handed_on() {
    for seed in seeds(60) {
        let (rng, plan) = (&mut Rng::with_seed(seed), (seed, 300, true));
        let game = &mut Graph::<true>::puzzle(rng, 24);
        for position in Arc::make_mut(&mut game.positions) {
            position.end = position.end.map(i32::abs);
            position.moves.iter_mut().for_each(|(_, score)| *score = score.abs());
        }
        let count = Count::new().weighted().memoized().search(game).unwrap().answer;
        assert_eq!(
            finish(plan, |leg| run_leg!(Count::new().weighted(), leg, game)),
            count,
            "seed {seed}"
        );

        let maze = &mut Graph::<true>::maze(rng, 30, 1);
        if let Some(best) = maze.bellman_ford()[0] {
            assert_eq!(
                finish(plan, |leg| run_leg!(IdaStar::new(), leg, maze)).map(|play| play.score),
                Some(best)
            );
        }
    }
}

/// Three ways for each of ten steps. Past `steady` steps, they come in another order each time.
#[derive(Clone)]
struct Fickle {
    steps: u8,
    steady: u8,
    asked: Arc<AtomicUsize>,
}

impl GameState for Fickle {
    type Move = usize;
    type Moves = Vec<usize>;
    type Undo = ();

    fn moves(&self) -> Vec<usize> {
        let mut moves = if self.steps < 10 { vec![0, 1, 2] } else { vec![] };
        if self.steps >= self.steady {
            Rng::with_seed(self.asked.fetch_add(1, Relaxed) as u64).shuffle(&mut moves);
        }
        moves
    }

    fn apply(&mut self, _: usize) {
        self.steps += 1;
    }

    fn undo(&mut self, _: usize, (): ()) {
        self.steps -= 1;
    }
}

impl Puzzle for Fickle {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: usize) {}

    fn end_score(&self) -> Option<()> {
        (self.steps == 10).then_some(())
    }
}

fn count_some(path: &Path, steady: u8) -> Result<Report<u128>, Error> {
    let game = &mut Fickle { steps: 0, steady, asked: Arc::default() };
    Count::new()
        .checkpoint(Checkpoint::open(path, "steps")?)
        .limits(Limits::new().nodes(1000))
        .search(game)
}

#[test]
fn moves_in_no_fixed_order_are_an_error_but_for_threads_alone() {
    let (folder, game) = (folder(), &mut Fickle { steps: 0, steady: 2, asked: Arc::default() });
    assert_eq!(count_some(&folder.path().join("file"), 2), Err(Error::MoveOrder));
    assert_eq!(
        Count::new().simulated(Arc::new(Simulation::new(3, Duration::ZERO))).search(game),
        Err(Error::MoveOrder)
    );
    assert_eq!(Count::new().threads(4).search(game).unwrap().proven(), Ok(3_u128.pow(10)));
}

#[test]
fn an_opened_file_serves_one_search() {
    let folder = folder();
    let checkpoint = Checkpoint::open(folder.path().join("file"), "steps").unwrap();
    let mut count = Count::new().checkpoint(checkpoint);
    let game = &mut Fickle { steps: 0, steady: 99, asked: Arc::default() };
    assert_eq!(count.search(game).unwrap().proven(), Ok(3_u128.pow(10)));
    assert!(count.search(game).unwrap_err().to_string().contains("serves one search"));
}

#[test]
fn a_file_for_anything_else_is_refused_and_kept() {
    let folder = folder();
    let (path, cause) = (&folder.path().join("file"), |error: Error| error.to_string());
    assert_ne!(count_some(path, 99).unwrap().status, Status::Proven);
    let (text, checkpoint) =
        (std::fs::read(path).unwrap(), || Checkpoint::open(path, "steps").unwrap());
    let game = &mut Graph::<true>::puzzle(&mut Rng::with_seed(0), 9);
    assert!(
        cause(Checkpoint::open(path, "stairs").unwrap_err()).contains("another instance: `steps`")
    );
    assert!(
        cause(Dfs::new().checkpoint(checkpoint()).search(game).unwrap_err())
            .contains("another search: `count`")
    );
    assert!(
        cause(Count::new().modulo(7).checkpoint(checkpoint()).search(game).unwrap_err())
            .contains("modulo 7")
    );
    assert!(
        cause(Count::new().checkpoint(checkpoint()).search(game).unwrap_err())
            .contains("other rules")
    );
    assert_eq!(std::fs::read(path).unwrap(), text);

    // The last byte is a line end.
    for at in 0..text.len() - 1 {
        let mut flipped = text.clone();
        flipped[at] ^= 1;
        for damaged in [&text[..at], &flipped] {
            std::fs::write(path, damaged).unwrap();
            assert!(matches!(count_some(path, 99), Err(Error::Checkpoint { .. })), "{at}");
            assert_eq!(std::fs::read(path).unwrap(), damaged);
        }
    }
}
