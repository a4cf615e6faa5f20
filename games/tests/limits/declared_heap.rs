//! How the memory limit counts the states of a puzzle from closures.

use gametree::{
    AStar, Beam, Count, Dfs, Error, Limit, Limits, Search, Status, Steps, minimize, positions,
    solutions,
};

#[test]
fn a_second_search_is_not_charged_for_the_line_of_the_first() {
    // A corridor of 1,000 states, whose last state has 100,000 steps.
    let mut game = minimize(
        0_u32,
        |&at, steps| match at {
            ..1000 => steps.push(at + 1, 1_i32),
            1000 => steps.extend((1001..101_001).map(|goal| (goal, 1))),
            _ => {}
        },
        |&at| (at > 1000).then_some(0),
    );
    let mut search = Dfs::new().limits(Limits::new().memory(512 << 10));
    for round in 0..3 {
        let report = search.search(&mut game).unwrap();
        assert_eq!((report.status, report.stats.nodes), (Status::Proven, 101_000), "round {round}");
    }
}

#[test]
fn a_heap_that_no_machine_has_stops_every_search_at_the_memory_limit() {
    let next = |&at: &u32, steps: &mut Steps<u32, u32>| {
        steps.extend((at < 100).then_some([(at + 1, 1), (at + 1, 2)]).into_iter().flatten());
    };
    for bytes in [usize::MAX, usize::MAX - 20, usize::MAX / 2 + 1] {
        let limits = || Limits::new().memory(usize::MAX / 2).nodes(10_000);
        let game = &mut minimize(0, next, |&at| (at == 100).then_some(0))
            .with_key(|&at| at)
            .with_dominance(|&at| (at, [Box::new(at)]))
            .with_heap_bytes(|_| bytes);
        let statuses = [
            Dfs::new().limits(limits()).search(game).unwrap().status,
            Count::new().memoized().limits(limits()).search(game).unwrap().status,
            Beam::new().limits(limits()).search(game).unwrap().status,
            Beam::new().dominance().limits(limits()).search(game).unwrap().status,
            AStar::new().limits(limits()).search(game).unwrap().status,
            AStar::new().dominance().limits(limits()).search(game).unwrap().status,
            AStar::new().all_best().limits(limits()).search(game).unwrap().status,
        ];
        assert_eq!(statuses, [Status::Stopped(Limit::Memory); 7], "{bytes} bytes");
        let full = Some(Error::Stopped(Limit::Memory));
        assert_eq!(positions(game).limits(limits()).find_map(Result::err), full);
        assert_eq!(solutions(game).limits(limits()).find_map(Result::err), full);
    }
}

#[test]
fn a_pareto_front_of_huge_resources_stops_at_the_memory_limit() {
    // No step dominates another, so the one front must grow. Its first line still fits.
    let mut game = minimize(
        0_u32,
        |&at, steps| steps.extend((1..5).filter(|_| at == 0).map(|to| (to, 0_u32))),
        |_| None,
    )
    .with_dominance(|&at| ((), [Box::new(at), Box::new(9 - at)]))
    .with_heap_bytes(|_| usize::MAX / 4 + 1);
    let mut search = Beam::new().width(9).dominance().limits(Limits::new().memory(usize::MAX));
    let report = search.search(&mut game).unwrap();
    assert_eq!((report.status, report.stats.nodes), (Status::Stopped(Limit::Memory), 1));
}
