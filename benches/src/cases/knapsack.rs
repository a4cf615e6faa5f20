//! `Dfs` on knapsacks, against hand-written recursion and the `rpid` crate.

use std::cmp::Ordering;

use ahash::AHashMap;
use fastrand::Rng;
use gametree::{Dfs, GameState, Keyed, Puzzle};
use gametree_games::knapsack::Knapsack;
use rpid::prelude::{Bound, CabsParameters, Dominance, Dp, OptimizationMode, SearchParameters};
use rpid::solvers;

use super::{case, each, ours};
use crate::instances::items;
use crate::{Case, Target};

type Instance = (u64, Vec<(u32, u32)>);

fn knapsacks(instances: Vec<Instance>) -> Vec<Knapsack> {
    instances.into_iter().map(|(capacity, items)| Knapsack::new(capacity, &items)).collect()
}

fn small() -> Vec<Knapsack> {
    knapsacks(vec![items(25, 1000, 100, 0)])
}

fn medium() -> Vec<Knapsack> {
    knapsacks(vec![items(120, 1000, 100, 0)])
}

/// Pisinger's three families, with weights up to 1000: values that are independent of the weights,
/// within 100 of them, or 100 more than them.
fn family<const FAMILY: u8>() -> Vec<Instance> {
    let instance = |seed| {
        let (capacity, mut items) = items([2000, 1000, 200][usize::from(FAMILY)], 1000, 100, seed);
        let mut rng = Rng::with_seed(!seed);
        for (value, weight) in &mut items {
            *value = [
                rng.u32(1..=1000),
                rng.u32(weight.saturating_sub(100).max(1)..=*weight + 100),
                *value,
            ][usize::from(FAMILY)];
        }
        (capacity, items)
    };
    (0..10).map(instance).collect()
}

fn by_hand(knapsack: &mut Knapsack) -> u64 {
    let mut best = 0;
    for choice in knapsack.moves() {
        let (value, undo) = (knapsack.move_score(choice), knapsack.apply(choice));
        best = best.max(value + by_hand(knapsack));
        knapsack.undo(choice, undo);
    }
    best
}

fn by_hand_with_a_map(knapsack: &mut Knapsack, memo: &mut AHashMap<(usize, u64), u64>) -> u64 {
    if let Some(&best) = memo.get(&knapsack.key()) {
        return best;
    }
    let mut best = 0;
    for choice in knapsack.moves() {
        let (value, undo) = (knapsack.move_score(choice), knapsack.apply(choice));
        best = best.max(value + by_hand_with_a_map(knapsack, memo));
        knapsack.undo(choice, undo);
    }
    memo.insert(knapsack.key(), best);
    best
}

/// Our knapsack's model and bound, for `rpid`. With `DOMINANCE`, a state with more remaining
/// capacity also dominates one with less. Our `Dfs` does not use dominance.
#[derive(Clone)]
struct Model<const DOMINANCE: bool> {
    capacity: i64,
    /// The value and weight of each item, and the totals of the items before it. The item with the
    /// most value per weight is first.
    items: Vec<[i64; 4]>,
}

/// The index of the next item, and the remaining capacity.
type State = (usize, i64);

impl<const DOMINANCE: bool> Model<DOMINANCE> {
    fn new((capacity, mut items): Instance) -> Self {
        items.sort_by(|a, b| (b.0 * a.1).cmp(&(a.0 * b.1)));
        let totals = |before: &mut (i64, i64), (value, weight): (u32, u32)| {
            let item = [value.into(), weight.into(), before.0, before.1];
            *before = (before.0 + item[0], before.1 + item[1]);
            Some(item)
        };
        Self {
            capacity: capacity.cast_signed(),
            items: items.into_iter().chain([(0, 0)]).scan((0, 0), totals).collect(),
        }
    }

    fn run(instances: Vec<Instance>, beam: bool) -> crate::Run {
        each(instances.into_iter().map(Self::new).collect(), move |model| {
            let parameters = SearchParameters { quiet: true, ..SearchParameters::default() };
            let solution = if beam {
                solvers::create_cabs(model.clone(), parameters, CabsParameters::default()).search()
            } else {
                solvers::create_astar(model.clone(), parameters).search()
            };
            solution.cost.filter(|_| solution.is_optimal).map_or(-1, i128::from)
        })
    }
}

impl<const DOMINANCE: bool> Dp for Model<DOMINANCE> {
    type State = State;
    type CostType = i64;
    type Label = bool;

    fn get_target(&self) -> State {
        (0, self.capacity)
    }

    fn get_successors(
        &self,
        &(next, room): &State,
    ) -> impl IntoIterator<Item = (State, i64, bool)> {
        let [value, weight, ..] = self.items[next];
        let take = (weight <= room).then_some(((next + 1, room - weight), value, true));
        take.into_iter().chain([((next + 1, room), 0, false)])
    }

    fn get_base_cost(&self, &(next, _): &State) -> Option<i64> {
        (next + 1 == self.items.len()).then_some(0)
    }

    fn get_optimization_mode(&self) -> OptimizationMode {
        OptimizationMode::Maximization
    }
}

impl<const DOMINANCE: bool> Dominance for Model<DOMINANCE> {
    type State = State;
    type Key = State;

    fn get_key(&self, &(next, room): &State) -> State {
        (next, if DOMINANCE { 0 } else { room })
    }

    fn compare(&self, a: &State, b: &State) -> Option<Ordering> {
        Some(a.1.cmp(&b.1))
    }
}

impl<const DOMINANCE: bool> Bound for Model<DOMINANCE> {
    type State = State;
    type CostType = i64;

    fn get_dual_bound(&self, &(next, room): &State) -> Option<i64> {
        let rest = &self.items[next..];
        let weight_limit = rest[0][3] + room;
        let [value, weight, values, weights] =
            rest[rest.partition_point(|item| item[3] <= weight_limit) - 1];
        Some(values - rest[0][2] + (weight_limit - weights).min(weight) * value / weight.max(1))
    }
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "knapsack: 25 items",
            Target::None,
            &[
                ("Dfs", || ours(small(), Dfs::new().use_bound(false))),
                ("recursion", || each(small(), |knapsack| by_hand(knapsack).into())),
            ],
        ),
        case(
            "knapsack: 25 items, table",
            Target::None,
            &[
                ("memoized Dfs", || ours(small(), Dfs::new().use_bound(false).memoized())),
                ("plain Dfs", || ours(small(), Dfs::new().use_bound(false))),
            ],
        ),
        case(
            "knapsack: 120 items, map",
            Target::None,
            &[
                ("memoized Dfs", || ours(medium(), Dfs::new().use_bound(false).memoized())),
                ("ahash map", || {
                    each(medium(), |knapsack| {
                        by_hand_with_a_map(knapsack, &mut AHashMap::new()).into()
                    })
                }),
            ],
        ),
        against_rpid::<0>("knapsack: uncorrelated, peer"),
        against_rpid::<1>("knapsack: weakly correlated, peer"),
        against_rpid::<2>("knapsack: strongly correlated, peer"),
    ]
}

fn against_rpid<const FAMILY: u8>(name: &'static str) -> Case {
    case(
        name,
        Target::Faster(2.0),
        &[
            ("memoized Dfs", || ours(knapsacks(family::<FAMILY>()), Dfs::new().memoized())),
            ("rpid A*", || Model::<false>::run(family::<FAMILY>(), false)),
            ("rpid CABS", || Model::<false>::run(family::<FAMILY>(), true)),
            ("rpid A* with dominance", || Model::<true>::run(family::<FAMILY>(), false)),
            ("rpid CABS with dominance", || Model::<true>::run(family::<FAMILY>(), true)),
        ],
    )
}
