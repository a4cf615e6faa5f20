//! Dropping dominated positions, and checking the claim.

use fastrand::Rng;
use gametree::{
    AStar, Beam, FaultKind, FnPuzzle, FnRules, Limits, Search, Status, check, minimize,
};
use gametree_games::knapsack::Knapsack;

use crate::best_play::assert_finds;
use crate::graph::{Graph, all_plays};
use crate::seeds::seeds;
use crate::tiny_memory;

/// The position of a graph, and the fuel.
type Trip = (usize, i32);

/// A graph's moves burn fuel. `sign` is -1 for the true claim that more of it is better.
fn trip(
    graph: &Graph<false>,
    fuel: i32,
    sign: i32,
) -> FnPuzzle<
    Trip,
    i32,
    impl FnRules<Trip, i32, Key = Trip, ClassAndResources = (usize, [i32; 1])> + use<>,
> {
    let [moves, ends, bounds] = [(); 3].map(|()| graph.positions.clone());
    minimize(
        (0, fuel),
        move |&(at, fuel), steps| {
            let burnt = moves[at]
                .moves
                .iter()
                .map(|&(to, score)| ((to, fuel - 1 - (to as i32 + score).rem_euclid(3)), score));
            steps.extend(burnt.filter(|((_, fuel), _)| *fuel >= 0));
        },
        move |&(at, _)| ends[at].end,
    )
    .with_bound(move |&(at, _)| bounds[at].bound.unwrap())
    .with_dominance(move |&(at, fuel)| (at, [sign * fuel]))
}

#[test]
fn searches_agree_with_brute_force() {
    let (mut with, mut without) = (0, 0);
    for seed in seeds(2000) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut trip(&Graph::maze(rng, 12, 0), rng.i32(0..12), -1);
        let best = all_plays(game).into_iter().map(|play| play.0).min();
        assert_finds(AStar::new().dominance(), game, best, seed);
        assert_finds(Beam::new().dominance(), game, best, seed);
        for limits in [tiny_memory(), Limits::new().nodes(rng.u64(..20))] {
            let beam = Beam::new().dominance().limits(limits.clone()).search(game);
            for report in
                [beam, AStar::new().dominance().limits(limits).search(game)].map(Result::unwrap)
            {
                assert!(report.answer.iter().all(|play| play.replay(game).is_ok()));
                assert!(
                    report.status != Status::Proven || report.answer.map(|play| play.score) == best
                );
            }
        }
        with += AStar::new().dominance().search(game).unwrap().stats.nodes;
        without += AStar::new().search(game).unwrap().stats.nodes;
    }
    assert!(with < without, "{with} {without}");
}

#[test]
fn check_finds_every_claim_that_changes_an_answer_and_no_true_one() {
    let mut harmful = 0;
    for seed in 0..300 {
        let graph = Graph::maze(&mut Rng::with_seed(seed), 24, 0);
        let [mut sound, mut wrong] = [-1, 1].map(|sign| trip(&graph, 9, sign));
        assert!(check!(sound).unwrap().to_string().contains("Dominance"));
        let [right, claimed] = [&mut sound, &mut wrong].map(|game| {
            AStar::new().dominance().search(game).unwrap().answer.map(|play| play.score)
        });
        if right != claimed {
            assert_eq!(check!(wrong).unwrap_err().kind, FaultKind::Dominance, "seed {seed}");
            harmful += 1;
        }
    }
    assert!(harmful >= 3, "{harmful}");
}

#[test]
fn knapsack_keeps_its_answer_in_fewer_nodes() {
    let rng = &mut Rng::with_seed(0);
    let items: Vec<_> = (0..200).map(|_| (rng.u32(900..1000), rng.u32(900..1000))).collect();
    let sack = &mut Knapsack::new(20_500, &items);
    let [with, without] =
        [AStar::new().dominance().search(sack), AStar::new().search(sack)].map(Result::unwrap);
    assert_eq!(with.answer.unwrap().score, without.answer.unwrap().score);
    assert!(with.stats.nodes < without.stats.nodes);
    assert!(
        !check!(sack, gametree::Check::new().nodes(seeds(10_000).end))
            .unwrap()
            .to_string()
            .contains("the dominance")
    );
}
