//! The k best plays.

use std::collections::HashSet;

use fastrand::Rng;
use gametree::{Dfs, Limits, Report, Search, Solution, Status};

use crate::boxed::{maximize, minimize};
use crate::graph::{Graph, all_plays};
use crate::seeds::seeds;
use crate::tiny_memory;

fn scores<const MAX: bool>(game: &mut Graph<MAX>, plays: &[Solution<usize, i32>]) -> Vec<i32> {
    assert_eq!(plays.iter().collect::<HashSet<_>>().len(), plays.len(), "a play comes twice");
    assert!(plays.iter().all(|play| play.replay(game).is_ok()));
    assert!(plays.is_sorted_by_key(|play| if MAX { -play.score } else { play.score }));
    plays.iter().map(|play| play.score).collect()
}

fn agrees_with_brute_force<const MAX: bool>() {
    for seed in seeds(2000) {
        let rng = &mut Rng::with_seed(seed);
        let (start, k) = (Graph::<MAX>::puzzle(rng, 16), rng.usize(..12));
        let mut best: Vec<_> = all_plays(&start).into_iter().map(|play| play.0).collect();
        best.sort_by_key(|&score| if MAX { -score } else { score });
        best.truncate(k);

        let (game, dfs) = (&mut start.clone(), Dfs::new().use_bound(rng.bool()));
        let nodes = Limits::new().nodes(rng.u64(..40));
        let reports = [
            dfs.clone().top(k).search(game),
            dfs.clone().memoized().top(k).search(game),
            dfs.clone().top(k).memoized().limits(tiny_memory()).search(game),
            dfs.clone().top(k).limits(nodes.clone()).search(game),
            dfs.memoized().top(k).limits(nodes).search(game),
        ];
        for (index, report) in reports.into_iter().enumerate() {
            let Report { answer, status, .. } = report.unwrap();
            let found = scores(game, &answer);
            assert!(found == best || index > 2 && status != Status::Proven, "seed {seed}, {index}");
        }
        assert_eq!(*game, start);
    }
}

#[test]
fn top_agrees_with_brute_force() {
    agrees_with_brute_force::<true>();
    agrees_with_brute_force::<false>();
}

#[test]
fn plays_that_each_beat_the_last_are_not_all_walked() {
    let mut binary = maximize(
        60,
        |&bits, steps| {
            if bits > 0 {
                steps.extend([(bits - 1, 0), (bits - 1, 1_u64 << (bits - 1))]);
            }
        },
        |&bits| (bits == 0).then_some(0),
    );
    let limits = Limits::new().nodes(100_000);
    let plays = Dfs::new().memoized().top(100).limits(limits).search(&mut binary).unwrap();
    let scores = plays.proven().unwrap().into_iter().map(|play| play.score);
    assert!(scores.eq(((1 << 60) - 100..1 << 60).rev()));
}

#[test]
fn a_deep_game_whose_every_move_improves_takes_linear_time() {
    let mut climb =
        maximize(0, |&n, steps| steps.extend((n < 300_000).then_some((n + 1, 1_u64))), |_| Some(0));
    let plays = Dfs::new().memoized().top(2).search(&mut climb).unwrap().proven().unwrap();
    assert!(
        plays
            .iter()
            .map(|play| (play.score, play.moves.len()))
            .eq([(300_000, 300_000), (299_999, 299_999)])
    );
}

#[test]
fn a_cycle_that_costs_has_plays_without_end() {
    let mut wait = minimize((0_u32, 0_u32), |&at, steps| steps.push(at, 1_u32), |_| Some(0));
    let plays = Dfs::new().memoized().top(300).search(&mut wait).unwrap().proven().unwrap();
    assert!(plays.iter().map(|play| play.score).eq(0..300));
}
