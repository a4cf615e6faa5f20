//! Each limit stops each search, on one thread and on several.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gametree::{
    AStar, Aim, AlphaBeta, Beam, Cancel, Count, Dfs, Distances, GameState, IdaStar, Limit, Limits,
    Puzzle, Report, Retrograde, Search, Stats, Status,
};

use crate::toys::HugeTree;

fn run<A>(mut search: impl Search<HugeTree, Answer = A>) -> (Status, Stats) {
    let mut game = HugeTree::default();
    let Report { status, stats, .. } = search.search(&mut game).unwrap();
    assert_eq!(game, HugeTree::default());
    (status, stats)
}

fn run_all(limits: impl Fn() -> Limits) -> Vec<(Status, Stats)> {
    let mut runs = vec![
        run(AStar::new().limits(limits())),
        run(AStar::new().all_best().limits(limits())),
        run(Dfs::new().memoized().top(3).limits(limits())),
        run(Beam::new().limits(limits())),
        run(Beam::new().memoized().limits(limits())),
    ];
    for threads in [1, 3] {
        runs.extend([
            run(Dfs::new().threads(threads).limits(limits())),
            run(Dfs::new().memoized().threads(threads).limits(limits())),
            run(Count::new().threads(threads).limits(limits())),
            run(Count::new().memoized().threads(threads).limits(limits())),
            run(IdaStar::new().threads(threads).limits(limits())),
            run(IdaStar::new().memoized().threads(threads).limits(limits())),
            run(AlphaBeta::new().threads(threads).limits(limits())),
            run(AlphaBeta::new().memoized().threads(threads).limits(limits())),
        ]);
    }
    runs.push(run(Distances::new().limits(limits())));
    runs.push(run(Retrograde::new().limits(limits())));
    runs
}

#[test]
fn nodes() {
    for nodes in [0, 1, 100, 100_000] {
        for (status, stats) in run_all(|| Limits::new().nodes(nodes)) {
            assert_eq!(status, Status::Stopped(Limit::Nodes));
            // A worker that is aborted leaves its last few nodes unused.
            let least = (nodes / 2).max(nodes.saturating_sub(10_000));
            assert!((least..=nodes).contains(&stats.nodes), "{stats:?}");
        }
    }
}

#[test]
fn time() {
    for time in [Duration::ZERO, Duration::from_millis(15)] {
        for (status, stats) in run_all(|| Limits::new().time(time)) {
            assert_eq!(status, Status::Stopped(Limit::Time));
            assert!(stats.elapsed >= time);
        }
    }
}

#[test]
fn cancellation() {
    let cancel_soon = || {
        let cancel = Cancel::new();
        let limits = Limits::new().cancel(cancel.clone());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(5));
            cancel.cancel();
        });
        limits
    };
    for (status, _) in run_all(cancel_soon) {
        assert_eq!(status, Status::Stopped(Limit::Cancelled));
    }
}

#[test]
fn memory() {
    for memory in [50_000, 7 << 20] {
        let runs = run_all(|| Limits::new().memory(memory).nodes(1_500_000));
        assert!(runs.iter().all(|(_, stats)| stats.bytes <= memory), "{runs:?}");
        assert_eq!(runs[0].0, Status::Stopped(Limit::Memory), "a frontier cannot forget");
        let (status, stats) = runs[6];
        assert_eq!(status, Status::Stopped(Limit::Nodes), "a table can");
        assert!(stats.table_evictions > 0 && stats.table_bytes > memory / 3, "{stats:?}");
    }
}

#[test]
fn progress_is_reported() {
    let (cancel, seen) = (Cancel::new(), Arc::new(Mutex::new(Vec::new())));
    let (log, limits) = (Arc::clone(&seen), Limits::new().cancel(cancel.clone()));
    run(Count::new().threads(2).limits(limits).progress(move |progress| {
        let mut log = log.lock().unwrap();
        log.push(progress);
        if log.len() == 2 {
            cancel.cancel();
        }
    }));
    let seen = seen.lock().unwrap();
    assert!(seen[0].nodes < seen[1].nodes && seen[0].elapsed < seen[1].elapsed);
}

/// A `HugeTree` that turns slow after `fast` moves, and counts the moves from then on. The first
/// slow move cancels the search, or outlasts its time.
#[derive(Clone)]
struct SlowingTree {
    tree: HugeTree,
    fast: u64,
    applied: Arc<AtomicU64>,
    cancel: Option<Cancel>,
}

const TIME_LIMIT: Duration = Duration::from_millis(60);

impl GameState for SlowingTree {
    type Move = u64;
    type Moves = std::ops::Range<u64>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        self.tree.moves()
    }

    fn apply(&mut self, mv: u64) {
        if self.applied.fetch_add(1, Relaxed) == self.fast {
            self.cancel.as_ref().map_or_else(|| std::thread::sleep(TIME_LIMIT), Cancel::cancel);
        }
        self.tree.apply(mv);
    }

    fn undo(&mut self, mv: u64, (): ()) {
        self.tree.undo(mv, ());
    }
}

impl Puzzle for SlowingTree {
    type Score = i32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, mv: u64) -> i32 {
        self.tree.move_score(mv)
    }

    fn end_score(&self) -> Option<i32> {
        Some(0)
    }
}

#[test]
fn a_limit_is_noticed_within_a_few_nodes_when_moves_turn_slow() {
    for (fast, cancel) in [(20_000, None), (20_700, Some(Cancel::new())), (30_001, None)] {
        for is_beam in [false, true] {
            let cancel = cancel.as_ref().map(|_| Cancel::new());
            let limits = cancel
                .clone()
                .map_or(Limits::new().time(TIME_LIMIT), |cancel| Limits::new().cancel(cancel));
            let game = &mut SlowingTree {
                tree: HugeTree::default(),
                fast,
                applied: Arc::default(),
                cancel,
            };
            let report = if is_beam {
                Beam::new().limits(limits).search(game)
            } else {
                Dfs::new().limits(limits).search(game)
            };
            assert_ne!(report.unwrap().status, Status::Proven);
            let late = game.applied.load(Relaxed).saturating_sub(fast);
            assert!(late <= if is_beam { 260 } else { 130 }, "{late} moves late");
        }
    }
}
