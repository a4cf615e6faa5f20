//! A search that is stopped and resumed, or shared among ranks, gives the answer of an
//! uninterrupted one.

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

/// How one run of a search is set up. With no ranks it runs in this process alone.
pub struct RunSetup {
    pub checkpoint: Checkpoint,
    pub limits: Limits,
    pub threads: usize,
    pub memoized: bool,
    pub ranks: usize,
}

macro_rules! run_with {
    ($search:expr, $setup:expr, $game:expr) => {{
        let $crate::resumable::RunSetup { checkpoint, limits, threads, memoized, ranks } = $setup;
        let mut search = $search.checkpoint(checkpoint).limits(limits).threads(threads);
        if ranks > 0 {
            let ranks = gametree::__private::Simulation::new(ranks, std::time::Duration::ZERO);
            search = search.simulated(Arc::new(ranks));
        }
        if memoized { search.memoized().search($game) } else { search.search($game) }
    }};
}

pub(crate) use run_with;

/// Resumes a search in runs of up to `nodes` nodes until the answer is proven, and then once more
/// with none. A `varied` run has any number of threads and ranks, and perhaps a table.
pub fn resume_until_proven<A: PartialEq + std::fmt::Debug>(
    (seed, nodes, varied): (u64, u64, bool),
    mut run: impl FnMut(RunSetup) -> Result<Report<A>, Error>,
) -> A {
    let (rng, folder) = (&mut Rng::with_seed(seed), folder());
    let mut run_once = |nodes| {
        let every = Duration::from_millis(rng.u64(..2) * 1000);
        let mut pick = |choices: [usize; 4]| choices[if varied { rng.usize(..4) } else { 0 }];
        let (threads, ranks, table) = (pick([1, 1, 2, 5]), pick([0, 0, 1, 7]), pick([0, 0, 1, 2]));
        let limits = Limits::new().nodes(nodes).memory(if table == 2 { 400 } else { 1 << 20 });
        let checkpoint =
            Checkpoint::open(folder.path().join("file"), "graph").unwrap().every(every);
        run(RunSetup { checkpoint, limits, threads, memoized: table > 0, ranks })
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"))
    };
    let report = (0..20_000)
        .map(|turn| run_once(1 + turn * 7919 % nodes))
        .find(|report| report.status == Status::Proven);
    let (report, again) = (report.expect("it makes progress"), run_once(0));
    assert_eq!((&again.answer, again.status), (&report.answer, Status::Proven), "seed {seed}");
    report.answer
}

fn resumes_to_the_same_answers(cases: std::ops::Range<u64>, size: usize, nodes: u64) {
    for seed in cases {
        let (rng, plan) = (&mut Rng::with_seed(seed), (seed, nodes, seed % 4 > 0));
        let start = Graph::<true>::puzzle(rng, size).with_bounds(rng);
        let (game, bound) = (&mut start.clone(), seed % 3 == 0);
        let count = Count::new().memoized().search(game).unwrap().answer;
        assert_eq!(
            resume_until_proven(plan, |setup| run_with!(Count::new(), setup, game)),
            count,
            "seed {seed}"
        );
        let count = Count::new().modulo(7).memoized().search(game).unwrap().answer;
        assert_eq!(
            resume_until_proven(plan, |setup| run_with!(Count::new().modulo(7), setup, game)),
            count,
            "seed {seed}"
        );

        let uninterrupted = Dfs::new().use_bound(bound).search(game).unwrap().answer;
        let best =
            resume_until_proven(plan, |setup| run_with!(Dfs::new().use_bound(bound), setup, game));
        assert!(plan.2 || best == uninterrupted, "seed {seed}: one thread keeps the line");
        for play in
            [best, resume_until_proven(plan, |setup| run_with!(IdaStar::new(), setup, game))]
        {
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
fn weighted_counts_and_ida_star_iterations_resume() {
    for seed in seeds(60) {
        let (rng, plan) = (&mut Rng::with_seed(seed), (seed, 300, true));
        let game = &mut Graph::<true>::puzzle(rng, 24);
        for position in Arc::make_mut(&mut game.positions) {
            position.end = position.end.map(i32::abs);
            position.moves.iter_mut().for_each(|(_, score)| *score = score.abs());
        }
        let count = Count::new().weighted().memoized().search(game).unwrap().answer;
        assert_eq!(
            resume_until_proven(plan, |setup| run_with!(Count::new().weighted(), setup, game)),
            count,
            "seed {seed}"
        );

        let maze = &mut Graph::<true>::maze(rng, 30, 1);
        if let Some(best) = maze.bellman_ford()[0] {
            assert_eq!(
                resume_until_proven(plan, |setup| run_with!(IdaStar::new(), setup, maze))
                    .map(|play| play.score),
                Some(best)
            );
        }
    }
}

/// Three ways for each of ten steps. After `stable_steps` steps, the moves come in a different
/// order each time.
#[derive(Clone)]
struct UnstableOrder {
    steps: u8,
    stable_steps: u8,
    calls: Arc<AtomicUsize>,
}

impl GameState for UnstableOrder {
    type Move = usize;
    type Moves = Vec<usize>;
    type Undo = ();

    fn moves(&self) -> Vec<usize> {
        let mut moves = if self.steps < 10 { vec![0, 1, 2] } else { vec![] };
        if self.steps >= self.stable_steps {
            Rng::with_seed(self.calls.fetch_add(1, Relaxed) as u64).shuffle(&mut moves);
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

impl Puzzle for UnstableOrder {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: usize) {}

    fn end_score(&self) -> Option<()> {
        (self.steps == 10).then_some(())
    }
}

fn count_some(path: &Path, stable_steps: u8) -> Result<Report<u128>, Error> {
    let game = &mut UnstableOrder { steps: 0, stable_steps, calls: Arc::default() };
    Count::new()
        .checkpoint(Checkpoint::open(path, "steps")?)
        .limits(Limits::new().nodes(1000))
        .search(game)
}

#[test]
fn an_unstable_move_order_is_an_error_unless_only_threads_are_used() {
    let (folder, game) =
        (folder(), &mut UnstableOrder { steps: 0, stable_steps: 2, calls: Arc::default() });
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
    let game = &mut UnstableOrder { steps: 0, stable_steps: 99, calls: Arc::default() };
    assert_eq!(count.search(game).unwrap().proven(), Ok(3_u128.pow(10)));
    assert!(count.search(game).unwrap_err().to_string().contains("serves one search"));
}

#[cfg(unix)]
#[test]
fn the_checkpoints_of_one_process_share_the_lock() {
    let folder = folder();
    let path = &folder.path().join("file");
    let is_locked = || std::fs::File::open(path).unwrap().try_lock().is_err();
    let first = Checkpoint::open(folder.path().join("./file"), "steps").unwrap();
    assert!(is_locked());
    assert_ne!(count_some(path, 99).unwrap().status, Status::Proven);
    assert!(is_locked());

    std::fs::remove_file(path).unwrap();
    let second = Checkpoint::open(path, "other steps").unwrap();
    drop(first);
    assert!(is_locked());
    drop(second);
    assert!(!is_locked());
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
    let other_rules = cause(Count::new().checkpoint(checkpoint()).search(game).unwrap_err());
    assert!(other_rules.contains("other rules") && other_rules.contains("version of Rust"));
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
