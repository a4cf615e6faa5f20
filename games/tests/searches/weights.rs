//! Counting with weights and with a modulus.

use std::sync::Arc;

use fastrand::Rng;
use gametree::{Count, Error, GameState, Limits, Puzzle, Report, Search, maximize};

use crate::graph::{Graph, all_plays};
use crate::seeds::seeds;
use crate::tiny_memory;

fn weight(game: &Graph<true>) -> u128 {
    let after = |mv| {
        let mut next = game.clone();
        next.apply(mv);
        game.move_score(mv) as u128 * weight(&next)
    };
    game.end_score().unwrap_or(0) as u128 + game.moves().map(after).sum::<u128>()
}

#[test]
fn counts_agree_with_brute_force() {
    for seed in seeds(1500) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut Graph::<true>::puzzle(rng, if seed % 50 == 0 { 26 } else { 14 });
        for position in Arc::make_mut(&mut game.positions) {
            position.moves.iter_mut().for_each(|(_, score)| *score = score.abs());
            position.end = position.end.map(i32::abs);
        }
        let modulus = rng.choice([1, 2, 7, 1_000_000_007, u64::MAX]).unwrap();
        let (weight, plays) = (weight(game), all_plays(game).len() as u128);
        let (weighted, remainder) = (Count::new().weighted(), |count| count % u128::from(modulus));
        let counts = [
            (weighted.clone(), weight),
            (weighted.modulo(modulus), remainder(weight)),
            (Count::new().modulo(modulus), remainder(plays)),
        ];
        game.slow = seed % 50 == 0;
        for (count, expected) in counts {
            let reports = [
                count.clone().search(game),
                count.clone().memoized().search(game),
                count.clone().memoized().limits(tiny_memory()).search(game),
                count.clone().threads(3).search(game),
                count.memoized().threads(3).limits(tiny_memory()).search(game),
            ];
            assert_eq!(
                reports.map(|report| report.and_then(Report::proven).unwrap()),
                [expected; 5],
                "seed {seed}"
            );
        }
        let so_far = Count::new().weighted().memoized().limits(Limits::new().nodes(9)).search(game);
        assert!(so_far.unwrap().answer <= weight);
    }
}

#[test]
fn only_an_answer_that_does_not_fit_overflows() {
    let count = |search: Count<_, _, _>, factor: i64, end: i64| {
        let mut game = maximize(
            0,
            |&n, steps| steps.extend((n < 5).then_some((n + 1, factor))),
            |&n| (n == 5).then_some(end),
        );
        search.memoized().search(&mut game).and_then(Report::proven)
    };
    let weighted = Count::new().weighted();
    assert_eq!(count(weighted.clone(), 1 << 25, 4), Ok(1 << 127));
    assert_eq!(count(weighted.clone(), 1 << 25, 8), Err(Error::Overflow));
    assert_eq!(count(weighted.clone(), 1 << 60, 0), Ok(0));
    assert_eq!(count(weighted.clone().modulo(u64::MAX), 1 << 60, 1), Ok(1 << (300 % 64)));
    assert_eq!(count(weighted.clone(), -1, 1), Err(Error::NegativeWeight));
    assert_eq!(count(weighted.clone(), 1, -1), Err(Error::NegativeWeight));
    assert_eq!(count(weighted.modulo(0), 1, 1), Err(Error::ZeroModulus));
}
