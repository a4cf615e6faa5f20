//! A checkpoint of a very long line takes linear time, and keeps to the limits.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use allocation_counter::measure;
use gametree::__private::Simulation;
use gametree::{
    Aim, Checkpoint, Count, Dfs, GameState, Limit, Limits, Puzzle, Report, Search, Solution, Status,
};
use tempfile::TempDir;

use crate::toys::Chain;

const DEPTH: u32 = 80_000;

/// A checkpoint that is saved as often as the search allows.
fn eager_checkpoint(folder: &TempDir) -> Checkpoint {
    Checkpoint::open(folder.path().join("file"), "chain").unwrap().every(Duration::ZERO)
}

type Best = Report<Option<Solution<u32, u64>>>;

/// Runs `search` until it is proven, in runs of half the depth, and checks how often it applied a
/// move. Every step improves the best play, so both the best line and the open line are long.
fn assert_linear(width: u32, search: impl Fn(Checkpoint, Limits, &mut Chain<u64>) -> Best) {
    let folder = tempfile::tempdir().unwrap();
    let game = &mut Chain { stops_anywhere: true, applied: Some(0), ..Chain::new(DEPTH, width, 1) };
    let limits = Limits::new().nodes(u64::from(width * DEPTH) * 2 / 3);
    let first = search(eager_checkpoint(&folder), limits, game);
    assert_eq!(first.status, Status::Stopped(Limit::Nodes));
    let best = search(eager_checkpoint(&folder), Limits::new(), game).proven().unwrap().unwrap();
    assert_eq!((best.score, best.moves.len()), (DEPTH.into(), DEPTH as usize));
    let applied = game.applied.unwrap();
    assert!(applied < 50 * u64::from(DEPTH), "{applied} moves were applied");
}

#[test]
fn saving_and_resuming_a_deep_search_is_linear() {
    assert_linear(1, |checkpoint, limits, game| {
        Dfs::new().checkpoint(checkpoint).limits(limits).search(game).unwrap()
    });
    assert_linear(2, |checkpoint, limits, game| {
        Dfs::new().memoized().checkpoint(checkpoint).limits(limits).search(game).unwrap()
    });
}

#[test]
fn a_deep_search_on_ranks_is_linear() {
    assert_linear(1, |checkpoint, limits, game| {
        let ranks = Arc::new(Simulation::new(2, Duration::ZERO));
        Dfs::new().checkpoint(checkpoint).simulated(ranks).limits(limits).search(game).unwrap()
    });
}

#[test]
fn a_saved_line_keeps_to_the_memory_limit() {
    const LIMIT: usize = 4 << 20;
    for nodes in [20_000, 40_000, 70_000, u64::MAX] {
        let (folder, game) = (tempfile::tempdir().unwrap(), &mut Chain::<u64>::new(u32::MAX, 2, 0));
        let limits = Limits::new().memory(LIMIT).nodes(nodes);
        let mut count = Count::new().checkpoint(eager_checkpoint(&folder)).limits(limits);
        let peak = measure(|| assert_ne!(count.search(game).unwrap().status, Status::Proven));
        // `Limits::memory` promises about twice the limit.
        assert!(peak.bytes_max as usize <= LIMIT * 2, "{nodes} nodes: {peak:?}");
    }
}

/// A move that is quick to play, and slow to save: a checkpoint hashes its `Debug` text.
#[derive(Clone, Copy, PartialEq)]
struct SlowToName;

impl fmt::Debug for SlowToName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        std::thread::sleep(Duration::from_millis(1));
        f.write_str("step")
    }
}

#[derive(Clone)]
struct Corridor;

impl GameState for Corridor {
    type Move = SlowToName;
    type Moves = [SlowToName; 1];
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        [SlowToName]
    }

    fn apply(&mut self, _: SlowToName) {}

    fn undo(&mut self, _: SlowToName, (): ()) {}
}

impl Puzzle for Corridor {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: SlowToName) {}

    fn end_score(&self) -> Option<()> {
        None
    }
}

#[test]
fn saving_a_line_keeps_to_the_time_limit() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::open(folder.path().join("file"), "corridor").unwrap();
    let limits = Limits::new().time(Duration::from_millis(500)).nodes(100_000);
    let start = Instant::now();
    let report = Count::new().checkpoint(checkpoint).limits(limits).search(&mut Corridor).unwrap();
    // Saving the whole line would take 100 s.
    assert!(start.elapsed() < Duration::from_secs(30));
    assert_eq!(report.status, Status::Stopped(Limit::Time));
}
