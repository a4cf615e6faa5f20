//! All the best plays.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use gametree::{AStar, Error, GameState, Keyed, Limits, Puzzle, Search, Status};

use crate::boxed::minimize;
use crate::graph::Graph;
use crate::seeds::seeds;
use crate::tiny_memory;

/// The plays of up to `length` moves that score as well as `values_to_go` allows, in move order.
fn best_plays<const MAX: bool>(
    game: &Graph<MAX>,
    values_to_go: &[Option<i32>],
    length: usize,
) -> Vec<Vec<usize>> {
    let to_go = |game: &Graph<MAX>| values_to_go[(game.key() >> 48) as usize];
    let stops = to_go(game).is_some() && game.end_score() == to_go(game);
    let mut plays = if stops { vec![Vec::new()] } else { Vec::new() };
    for mv in game.moves().filter(|_| length > 0) {
        let mut next = game.clone();
        next.apply(mv);
        if to_go(&next).is_some_and(|rest| Some(rest + game.move_score(mv)) == to_go(game)) {
            plays.extend(
                best_plays(&next, values_to_go, length - 1)
                    .into_iter()
                    .map(|rest| [vec![mv], rest].concat()),
            );
        }
    }
    plays
}

/// Scores of -1, 0 and 1 make many ties.
fn with_ties<const MAX: bool>(mut game: Graph<MAX>, rng: &mut Rng) -> Graph<MAX> {
    for position in Arc::make_mut(&mut game.positions) {
        position
            .moves
            .iter_mut()
            .for_each(|(_, score)| *score = rng.i32(0..2) * if MAX { -1 } else { 1 });
        position.end = position.end.map(|end| end % 2);
    }
    game.with_bounds(rng)
}

fn agrees_with_brute_force<const MAX: bool>() {
    let (mut endless, mut tied) = (0, 0);
    for seed in seeds(2000) {
        let rng = &mut Rng::with_seed(seed);
        let start = match seed % 3 {
            0 => Graph::<MAX>::maze(rng, 6, 0),
            1 => with_ties(Graph::maze(rng, 6, 0), rng),
            _ => with_ties(Graph::puzzle(rng, 12), rng),
        };
        let (game, values_to_go) = (&mut start.clone(), start.bellman_ford());
        let best = AStar::new().all_best().search(game).unwrap().proven().unwrap();
        assert_eq!(best.as_ref().map(|best| best.score), values_to_go[0], "seed {seed}");
        let Some(best) = best else { continue };

        // A play that has as many moves as there are positions holds a cycle, and then one of fewer
        // than twice as many does.
        let size = start.positions.len();
        let mut all =
            best_plays(&start, &values_to_go, if best.count().is_ok() { 2 * size } else { 7 });
        let listed = best.plays(game).map(|play| play.moves);
        if best.count() == Err(Error::Cycle) {
            all.sort_by_key(Vec::len);
            let listed: Vec<_> = listed.take(all.len() + 1).collect();
            assert!(listed[..all.len()] == all && listed[all.len()].len() > 7, "seed {seed}");
            endless += 1;
        } else {
            assert_eq!(
                (listed.collect(), best.count()),
                (all.clone(), Ok(all.len() as u128)),
                "seed {seed}"
            );
            let mut keys = BTreeSet::from([start.key()]);
            for play in &all {
                let mut game = start.clone();
                keys.extend(play.iter().map(|&mv| (game.apply(mv), game.key()).1));
            }
            assert_eq!(
                (best.keys().len(), best.keys().copied().collect()),
                (keys.len(), keys),
                "seed {seed}"
            );
            tied += usize::from(all.len() > 1);
        }

        for limits in [tiny_memory(), Limits::new().nodes(rng.u64(..12))] {
            let report = AStar::new().all_best().limits(limits).search(game).unwrap();
            assert!(report.status != Status::Proven || report.answer.as_ref() == Some(&best));
            let Some(so_far) = report.answer else { continue };
            let plays: Vec<_> = so_far.plays(game).take(5).collect();
            assert!(
                !plays.is_empty() && plays.iter().all(|play| play.replay(game).is_ok()),
                "seed {seed}"
            );
        }
        assert_eq!(*game, start);
    }
    assert!(endless > 50 && tied > 50, "{endless} {tied}");
}

#[test]
fn all_best_agrees_with_brute_force() {
    agrees_with_brute_force::<true>();
    agrees_with_brute_force::<false>();
}

#[test]
fn a_count_past_128_bits_is_an_error_and_the_plays_are_still_listed() {
    for (length, count) in [(127, Ok(1 << 127)), (200_000, Err(Error::Overflow))] {
        let mut coins = minimize(
            0,
            |&n, steps| steps.extend([(n + 1, 1_u32); 2]),
            |&n| (n == length).then_some(0),
        );
        let best = AStar::new().all_best().search(&mut coins).unwrap().proven().unwrap().unwrap();
        assert_eq!((best.count(), best.keys().len()), (count, length + 1));
        assert_eq!(best.plays(&mut coins).nth(2).unwrap().moves[length - 2..], [1, 0]);
    }
}

#[test]
fn the_plays_so_far_are_kept_at_the_memory_limit() {
    let mut game = minimize(
        0_usize,
        |&n, steps| steps.extend([(2 * n + 1, 1_u32), (2 * n + 2, 1)]),
        |&n| (n == 2).then_some(1000),
    );
    let report =
        AStar::new().all_best().limits(Limits::new().memory(1 << 20)).search(&mut game).unwrap();
    assert_eq!(
        (report.status, report.answer.unwrap().count()),
        (Status::Stopped(gametree::Limit::Memory), Ok(1))
    );
}
