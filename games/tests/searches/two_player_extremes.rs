//! `AlphaBeta` at the ends of `i32`, and with more root moves than fit in memory.

use gametree::{AlphaBeta, Cancel, Error, Limit, Limits, Player, Search, Status};

use crate::toys::Chain;
use crate::two_players::{Expansion, FnGame, side};

#[test]
fn an_overflow_is_reported_after_few_moves() {
    for points in [i32::MAX, i32::MIN, i32::MAX / 10] {
        for limits in [Limits::new(), Limits::new().cancel(Cancel::new())] {
            for threads in [1, 2] {
                let game = &mut Chain { applied: Some(0), ..Chain::new(40, 2, points) };
                let mut search =
                    AlphaBeta::new().memoized().threads(threads).limits(limits.clone());
                assert_eq!(search.search(game), Err(Error::Overflow));
                assert_eq!(search.each_move().search(game), Err(Error::Overflow));
                assert!(game.applied < Some(50_000), "{points}: {:?}", game.applied);
            }
        }
    }
}

/// A position of a game of 32 moves, in which both moves lead to the same next position.
fn step(at: u32, points: i32, result: i32) -> Expansion {
    (side(at), (at == 32).then_some(result), vec![(at + 1, points); 2])
}

#[test]
fn the_table_keeps_values_at_and_past_the_ends_of_i32() {
    let up_and_down = |at| step(at, if at < 16 { i32::MAX } else { -i32::MAX }, 7);
    let games = [
        (FnGame { at: 0, rules: up_and_down }, 7),
        (FnGame { at: 0, rules: |at| step(at, 0, i32::MAX) }, i32::MAX),
        (FnGame { at: 0, rules: |at| step(at, 0, -i32::MAX) }, -i32::MAX),
        (FnGame { at: 0, rules: |at| step(at, 0, i32::MIN) }, i32::MIN),
    ];
    for (mut game, value) in games {
        let report = AlphaBeta::new().memoized().search(&mut game).unwrap();
        assert!(report.stats.nodes < 2000, "{value}: {} nodes", report.stats.nodes);
        let verdict = report.proven().unwrap();
        assert_eq!((verdict.value, verdict.replay(&mut game)), (value, Ok(())));
    }
}

#[test]
fn each_move_reports_a_memory_limit_as_a_stopped_search() {
    let rules = |at| match at {
        0 => (Player::First, None, (1..=10_000).map(|to| (to, 0)).collect()),
        _ => (Player::Second, Some(0), vec![]),
    };
    let mut search = AlphaBeta::new().each_move().limits(Limits::new().memory(64 << 10));
    let report = search.search(&mut FnGame { at: 0, rules }).unwrap();
    assert_eq!(report.status, Status::Stopped(Limit::Memory));
    assert!((100..10_000).contains(&report.answer.len()));
    for (to, verdict) in (1..).zip(&report.answer) {
        assert_eq!(verdict.moves, [(to, 0)]);
    }
}
