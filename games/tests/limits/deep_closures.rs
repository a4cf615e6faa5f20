//! A puzzle from closures that is too deep for the call stack, or too large for the memory.

use allocation_counter::measure;
use gametree::{Count, Dfs, Limit, Limits, Search, Status, Steps, maximize};

/// The steps taken along the path, and whether the play has left it.
type Place = (u32, bool);

/// A path of `length` steps. At each, a play may instead take a last step that scores 2.
fn comb(length: u32) -> impl Fn(&Place, &mut Steps<Place, u32>) {
    move |&(at, has_left), steps| {
        if at < length && !has_left {
            steps.extend([((at + 1, false), 1), ((at, true), 2)]);
        }
    }
}

#[test]
fn a_million_steps_fit_a_small_stack() {
    let search = || {
        let game = &mut maximize((0, false), comb(1_000_000), |_| Some(0));
        let report = Dfs::new().search(game).unwrap();
        assert_eq!((report.stats.nodes, report.stats.depth), (2_000_000, 999_999));
        let best = report.proven().unwrap().unwrap();
        assert_eq!((best.score, best.replay(game)), (1_000_001, Ok(())));
        assert_eq!(Count::new().search(game).unwrap().proven(), Ok(2_000_001));
        assert_eq!(*game.state(), (0, false));
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap().join().unwrap();
}

#[test]
fn long_lists_of_steps_keep_to_the_memory_limit() {
    const LIMIT: usize = 4 << 20;
    let next = |&at: &u64, steps: &mut Steps<_, u32>| steps.extend((0..5000).map(|_| (at + 1, 0)));
    let game = &mut maximize(0, next, |_| None);
    let mut dfs = Dfs::new().limits(Limits::new().memory(LIMIT));
    let peak =
        measure(|| assert_eq!(dfs.search(game).unwrap().status, Status::Stopped(Limit::Memory)));
    assert!(peak.bytes_max as usize <= 2 * LIMIT, "{peak:?}");
}
