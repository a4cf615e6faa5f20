//! The travelling salesman problem with time windows. An earlier arrival dominates a later one.

use std::cmp::Ordering;

use ahash::AHashMap;
use fastrand::Rng;
use gametree::{AStar, Bits, minimize};
use rpid::prelude::{Bound, CabsParameters, Dominance, Dp, SearchParameters};
use rpid::solvers;

use super::tours::{distances, shortest_edge_into};
use crate::cases::{case, each, proven};
use crate::{Case, Run, Target};

const CITIES: usize = 30;
const WIDEST_WINDOW: u32 = 420;

#[derive(Clone)]
struct Instance {
    distances: Vec<Vec<u32>>,
    shortest_edge_into: Vec<u32>,
    windows: Vec<(u32, u32)>,
}

/// The unvisited cities, the current city, and the time.
type State = (u64, usize, u32);

const START: State = ((1 << CITIES) - 2, 0, 0);

/// The time windows surround the arrival times of one tour, so that a solution exists.
fn instances() -> Vec<Instance> {
    let instance = |seed| {
        let rng = &mut Rng::with_seed(seed);
        let (distances, mut time) = (distances(CITIES, rng), 0);
        let mut windows = vec![(0, u32::MAX)];
        for city in 1..CITIES {
            time += distances[city - 1][city];
            windows.push((
                time.saturating_sub(rng.u32(..WIDEST_WINDOW)),
                time + rng.u32(..WIDEST_WINDOW),
            ));
        }
        Instance { shortest_edge_into: shortest_edge_into(&distances), distances, windows }
    };
    (0..10).map(instance).collect()
}

impl Instance {
    /// A state has no successors once some city can no longer be reached in time.
    fn successors(&self, (unvisited, at, time): State) -> impl Iterator<Item = (State, u32)> {
        let is_late =
            |to: u8| time + self.distances[at][usize::from(to)] > self.windows[usize::from(to)].1;
        Bits::new(if Bits::new(unvisited).any(is_late) { 0 } else { unvisited })
            .map(usize::from)
            .map(move |to| {
                let distance = self.distances[at][to];
                ((unvisited ^ 1 << to, to, self.windows[to].0.max(time + distance)), distance)
            })
    }

    fn return_distance(&self, (unvisited, at, _): State) -> Option<u32> {
        (unvisited == 0).then(|| self.distances[at][0])
    }

    fn bound(&self, unvisited: u64) -> u32 {
        Bits::new(unvisited | 1).map(|city| self.shortest_edge_into[usize::from(city)]).sum()
    }

    /// `BOUND` turns the bound on, for the comparison with baselines that use one.
    fn with_gametree<const BOUND: bool>(&self) -> i128 {
        let mut game = minimize(
            START,
            |&state, steps| steps.extend(self.successors(state)),
            |&state| self.return_distance(state),
        )
        .with_bound(|state| if BOUND { self.bound(state.0) } else { 0 })
        .with_dominance(|&(unvisited, at, time)| ((unvisited, at), [time]));
        proven(&mut AStar::new().dominance(), &mut game)
    }

    /// A labelling algorithm that works layer by layer, and keeps the Pareto front of time and
    /// length.
    fn by_hand(&self) -> i128 {
        let mut layer = AHashMap::from([((START.0, START.1), vec![(0, 0)])]);
        for _ in 1..CITIES {
            let mut next = AHashMap::<_, Vec<(u32, u32)>>::new();
            for ((unvisited, at), labels) in layer {
                for (time, length) in labels {
                    for ((unvisited, at, time), distance) in self.successors((unvisited, at, time))
                    {
                        let (front, length) =
                            (next.entry((unvisited, at)).or_default(), length + distance);
                        if !front.iter().any(|other| other.0 <= time && other.1 <= length) {
                            front.retain(|other| other.0 < time || other.1 < length);
                            front.push((time, length));
                        }
                    }
                }
            }
            layer = next;
        }
        let tours = layer.iter().flat_map(|(&(_, at), labels)| {
            labels.iter().map(move |label| label.1 + self.distances[at][0])
        });
        tours.min().map_or(-1, i128::from)
    }
}

impl Dp for Instance {
    type State = State;
    type CostType = i32;
    type Label = u8;

    fn get_target(&self) -> State {
        START
    }

    fn get_successors(&self, &state: &State) -> impl IntoIterator<Item = (State, i32, u8)> {
        self.successors(state)
            .map(|(after, distance)| (after, distance.cast_signed(), after.1 as u8))
    }

    fn get_base_cost(&self, &state: &State) -> Option<i32> {
        self.return_distance(state).map(u32::cast_signed)
    }
}

impl Dominance for Instance {
    type State = State;
    type Key = (u64, usize);

    fn get_key(&self, &(unvisited, at, _): &State) -> Self::Key {
        (unvisited, at)
    }

    fn compare(&self, a: &State, b: &State) -> Option<Ordering> {
        Some(b.2.cmp(&a.2))
    }
}

impl Bound for Instance {
    type State = State;
    type CostType = i32;

    fn get_dual_bound(&self, state: &State) -> Option<i32> {
        Some(self.bound(state.0).cast_signed())
    }
}

fn with_rpid<const BEAM: bool>() -> Run {
    each(instances(), |instance| {
        let parameters = SearchParameters { quiet: true, ..SearchParameters::default() };
        let solution = if BEAM {
            solvers::create_cabs(instance.clone(), parameters, CabsParameters::default()).search()
        } else {
            solvers::create_astar(instance.clone(), parameters).search()
        };
        solution.cost.filter(|_| solution.is_optimal).map_or(-1, i128::from)
    })
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "closures: time windows",
            Target::AtMost(2.0),
            &[
                ("AStar, dominance", || {
                    each(instances(), |instance| instance.with_gametree::<false>())
                }),
                ("layers of labels", || each(instances(), |instance| instance.by_hand())),
            ],
        ),
        case(
            "closures: time windows, peer",
            Target::AtMost(0.7),
            &[
                ("AStar, dominance", || {
                    each(instances(), |instance| instance.with_gametree::<true>())
                }),
                ("rpid A* with dominance", with_rpid::<false>),
                ("rpid CABS with dominance", with_rpid::<true>),
            ],
        ),
    ]
}
