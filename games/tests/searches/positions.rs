//! Listing the positions that can be reached.

use fastrand::Rng;
use gametree::{Error, Keyed, Limit, Limits, minimize, positions};

use crate::graph::Graph;
use crate::seeds::seeds;

#[test]
fn each_position_comes_once_with_its_distance() {
    for seed in seeds(1000) {
        let game = Graph::<false>::maze(&mut Rng::with_seed(seed), 30, 0);
        let mut expected = vec![(0, 0)];
        for next in 0.. {
            let Some(&(from, distance)) = expected.get(next) else { break };
            for &(to, _) in &game.positions[from].moves {
                if expected.iter().all(|known| known.0 != to) {
                    expected.push((to, distance + 1));
                }
            }
        }
        let closures = minimize(
            0,
            |&at, steps| steps.extend(game.positions[at].moves.iter().copied()),
            |_| None,
        );
        let own: Vec<_> = positions(&closures)
            .flatten()
            .map(|(game, distance)| (*game.state(), distance))
            .collect();
        assert_eq!(own, expected, "seed {seed}");

        let mut found: Vec<_> = positions(&game)
            .flatten()
            .map(|(game, distance)| ((game.key() >> 48) as usize, distance))
            .collect();
        assert!(found.is_sorted_by_key(|found| found.1));
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn a_limit_ends_the_list_with_one_error() {
    let endless =
        minimize(0_u64, |&n, steps| steps.extend([(2 * n + 1, ()), (2 * n + 2, ())]), |_| None);
    for (limits, limit) in
        [(Limits::new().nodes(100), Limit::Nodes), (Limits::new().memory(1 << 20), Limit::Memory)]
    {
        let mut list = positions(&endless).limits(limits);
        assert_eq!(list.find_map(Result::err), Some(Error::Stopped(limit)));
        assert!(list.next().is_none() && list.stats().bytes <= 1 << 20);
    }
}

#[test]
fn a_long_chain_on_a_trail_takes_linear_time() {
    #[derive(Clone)]
    struct Counter(gametree::Trail<u32>);

    impl gametree::GameState for Counter {
        type Move = ();
        type Moves = Option<()>;
        type Undo = gametree::Mark;

        fn moves(&self) -> Option<()> {
            (self.0[0] < 500_000).then_some(())
        }

        fn apply(&mut self, (): ()) -> Self::Undo {
            let mark = self.0.mark();
            self.0.set(0, self.0[0] + 1);
            mark
        }

        fn undo(&mut self, (): (), mark: Self::Undo) {
            self.0.rewind(mark);
        }
    }

    impl Keyed for Counter {
        type Key = u32;

        fn key(&self) -> u32 {
            self.0[0]
        }
    }

    assert_eq!(positions(&Counter(vec![0].into())).last().unwrap().unwrap().1, 500_000);
}
