//! `Count`, `solutions` and `Trail`.

use fastrand::Rng;
use gametree::{Count, Error, Limit, Limits, Search, Trail, solutions};

use crate::graph::{Graph, all_plays};
use crate::seeds::seeds;
use crate::tiny_memory;
use crate::toys::Chain;

#[test]
fn counts_and_lists_agree_with_brute_force() {
    for seed in seeds(4000) {
        let start = Graph::<true>::puzzle(&mut Rng::with_seed(seed), 16);
        let (plays, game) = (all_plays(&start), &mut start.clone());
        let count = Ok(plays.len() as u128);
        assert_eq!(Count::new().search(game).unwrap().proven(), count, "seed {seed}");
        assert_eq!(Count::new().memoized().search(game).unwrap().proven(), count, "seed {seed}");
        assert_eq!(
            Count::new().memoized().limits(tiny_memory()).search(game).unwrap().proven(),
            count
        );
        let listed: Vec<_> =
            solutions(game).map(Result::unwrap).map(|play| (play.score, play.moves)).collect();
        assert!(listed == plays && *game == start, "seed {seed}");
    }
}

#[test]
fn counts_are_exact_up_to_128_bits() {
    let count =
        |length| Count::new().memoized().search(&mut Chain::<()>::new(length, 2, ()))?.proven();
    assert_eq!(count(127), Ok(1 << 127));
    assert_eq!(count(128), Err(Error::Overflow));
}

#[test]
fn a_dropped_list_restores_the_game() {
    let mut game = Graph::<true>::chain(60, 2, 1);
    let mut list = solutions(&mut game);
    assert_eq!(list.by_ref().take(2).count(), 2);
    assert_eq!(list.stats().nodes, 61);
    drop(list);
    assert_eq!(game.at, 0);
}

#[test]
fn a_stopped_list_says_so_once() {
    let mut game = Graph::<true>::chain(3, 2, 1);
    let list = solutions(&mut game).limits(Limits::new().nodes(4));
    let scores: Vec<_> = list.map(|play| play.map(|play| play.score)).collect();
    assert_eq!(scores, [Ok(3), Ok(3), Err(Error::Stopped(Limit::Nodes))]);
    assert_eq!(game.at, 0);
}

#[test]
fn a_trail_rewinds_like_a_snapshot() {
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let mut cells = vec![0; rng.usize(1..9)];
        let (mut trail, mut snapshots) = (Trail::from(cells.clone()), Vec::new());
        for _ in 0..100 {
            match rng.u8(..4) {
                0 => snapshots.push((trail.mark(), cells.clone())),
                1 if !snapshots.is_empty() => {
                    let (mark, snapshot) =
                        snapshots.drain(rng.usize(..snapshots.len())..).next().unwrap();
                    trail.rewind(mark);
                    cells = snapshot;
                }
                _ => {
                    let (index, value) = (rng.usize(..cells.len()), rng.u8(..));
                    trail.set(index, value);
                    cells[index] = value;
                }
            }
            assert_eq!(trail, Trail::from(cells.clone()), "seed {seed}");
        }
    }
}
