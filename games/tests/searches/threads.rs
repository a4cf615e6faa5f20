//! Several threads give the answers of one.

use std::panic::catch_unwind;
use std::time::Duration;

use fastrand::Rng;
use gametree::{AlphaBeta, Cancel, Count, Dfs, Error, IdaStar, Limits, Search, Status};

use crate::best_play::assert_finds;
use crate::graph::Graph;
use crate::seeds::seeds;
use crate::tiny_memory;
use crate::two_players::assert_solves;

fn slow<const MAX: bool>(mut game: Graph<MAX>) -> Graph<MAX> {
    game.slow = true;
    game
}

#[test]
fn puzzles_agree_on_1_2_and_8_threads() {
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut slow(Graph::<true>::puzzle(rng, 26).with_bounds(rng));
        let (best, count) = (game.bellman_ford()[0], Count::new().search(game).unwrap());
        for threads in [1, 2, 8] {
            let limits = || if seed % 2 == 0 { tiny_memory() } else { Limits::new() };
            assert_finds(Dfs::new().use_bound(seed % 3 == 0).threads(threads), game, best, seed);
            assert_finds(
                Dfs::new().use_bound(seed % 3 == 0).memoized().threads(threads).limits(limits()),
                game,
                best,
                seed,
            );
            assert_finds(IdaStar::new().threads(threads), game, best, seed);
            assert_finds(
                IdaStar::new().memoized().threads(threads).limits(limits()),
                game,
                best,
                seed,
            );
            let split = Count::new().threads(threads).search(game).unwrap();
            assert_eq!(
                (split.answer, split.stats.nodes),
                (count.answer, count.stats.nodes),
                "seed {seed}"
            );
            let shared =
                Count::new().memoized().threads(threads).limits(limits()).search(game).unwrap();
            assert_eq!(shared.proven(), Ok(count.answer), "seed {seed}");
        }
    }
}

#[test]
fn two_player_games_agree_on_1_2_and_8_threads() {
    for seed in seeds(200) {
        let game = &mut slow(Graph::<true>::two_player(&mut Rng::with_seed(seed), 50));
        let value = AlphaBeta::new().memoized().search(game).unwrap().answer.value;
        let layered = &mut slow(Graph::<true>::layered_two_player(&mut Rng::with_seed(seed), 60));
        let depth_9_value = AlphaBeta::new().depth(9).search(layered).unwrap().answer.value;
        for threads in [1, 2, 8] {
            assert_solves(AlphaBeta::new().threads(threads), game, value, seed);
            assert_solves(AlphaBeta::new().memoized().threads(threads), game, value, seed);
            assert_solves(
                AlphaBeta::new().memoized().threads(threads).limits(tiny_memory()),
                game,
                value,
                seed,
            );
            let report =
                AlphaBeta::new().memoized().depth(9).threads(threads).search(layered).unwrap();
            assert_eq!(report.answer.value, depth_9_value, "seed {seed}");
        }
    }
}

#[test]
fn a_cancellation_at_any_moment_leaves_a_real_line() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let start = slow(Graph::<true>::puzzle(rng, 40));
        let (cancel, delay) = (Cancel::new(), Duration::from_micros(rng.u64(..2000)));
        let limits = if rng.bool() { tiny_memory() } else { Limits::new() }.cancel(cancel.clone());
        let mut search =
            Dfs::new().use_bound(false).threads([1, 2, 8][rng.usize(..3)]).limits(limits);
        let mut game = start.clone();
        let report = std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(delay);
                cancel.cancel();
            });
            if rng.bool() { search.search(&mut game) } else { search.memoized().search(&mut game) }
                .unwrap()
        });
        let (score, best) =
            (report.answer.as_ref().map(|play| play.score), start.bellman_ford()[0]);
        assert!(score == best || score < best && report.status != Status::Proven, "seed {seed}");
        assert_eq!(
            report.answer.map_or(Ok(()), |play| play.replay(&mut game)),
            Ok(()),
            "seed {seed}"
        );
        assert!(game == start, "seed {seed}");
    }
}

#[test]
fn a_large_shared_table_counts_right() {
    let length = 400_000;
    let game = &mut Graph::<true>::chain(length, 1, 0).edited(|position| position.end = Some(0));
    let count = Count::new().memoized().threads(4).search(game).unwrap().proven();
    assert_eq!(count, Ok(length as u128 + 1));
}

#[test]
fn a_panic_stops_every_worker_and_is_passed_on() {
    let game = || {
        let mut game = Graph::<true>::chain(60, 2, 0);
        game.panics_after = Some(2_000_000);
        game
    };
    let panics = [
        catch_unwind(|| Count::new().threads(4).search(&mut game()).is_ok()),
        catch_unwind(|| {
            Dfs::new()
                .memoized()
                .threads(4)
                .limits(Limits::new().memory(0))
                .search(&mut game())
                .is_ok()
        }),
        catch_unwind(|| AlphaBeta::new().threads(4).search(&mut game()).is_ok()),
    ];
    for panic in panics {
        assert!(panic.unwrap_err().downcast_ref::<String>().unwrap().contains("planted"));
    }
}

#[test]
fn an_error_stops_every_worker() {
    let game = &mut Graph::<true>::chain(200_000, 2, 0);
    assert_eq!(Count::new().memoized().threads(4).search(game), Err(Error::Overflow));
    assert_eq!(game.at, 0);
}
