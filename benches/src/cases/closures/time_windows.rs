//! The shortest tour that reaches each city within its hours. An earlier arrival dominates.

use std::cmp::Ordering;

use ahash::AHashMap;
use fastrand::Rng;
use gametree::{AStar, Bits, minimize};
use rpid::prelude::{Bound, CabsParameters, Dominance, Dp, SearchParameters};
use rpid::solvers;

use super::tours::{distances, shortest_in};
use crate::cases::{case, each, proven};
use crate::{Case, Run, Target};

const CITIES: usize = 30;
const WIDEST_WINDOW: u32 = 420;

#[derive(Clone)]
struct Round {
    distances: Vec<Vec<u32>>,
    shortest_in: Vec<u32>,
    hours: Vec<(u32, u32)>,
}

/// The cities that are left, the current one, and the time.
type State = (u64, usize, u32);

const START: State = ((1 << CITIES) - 2, 0, 0);

/// The hours lie around the times of one tour, so that there is a solution.
fn rounds() -> Vec<Round> {
    let round = |seed| {
        let rng = &mut Rng::with_seed(seed);
        let (distances, mut time) = (distances(CITIES, rng), 0);
        let mut hours = vec![(0, u32::MAX)];
        for city in 1..CITIES {
            time += distances[city - 1][city];
            hours.push((
                time.saturating_sub(rng.u32(..WIDEST_WINDOW)),
                time + rng.u32(..WIDEST_WINDOW),
            ));
        }
        Round { shortest_in: shortest_in(&distances), distances, hours }
    };
    (0..10).map(round).collect()
}

impl Round {
    /// There are none once some city can no longer be reached in time.
    fn visits(&self, (left, at, time): State) -> impl Iterator<Item = (State, u32)> {
        let is_late =
            |to: u8| time + self.distances[at][usize::from(to)] > self.hours[usize::from(to)].1;
        Bits::new(if Bits::new(left).any(is_late) { 0 } else { left }).map(usize::from).map(
            move |to| {
                let distance = self.distances[at][to];
                ((left ^ 1 << to, to, self.hours[to].0.max(time + distance)), distance)
            },
        )
    }

    fn way_home(&self, (left, at, _): State) -> Option<u32> {
        (left == 0).then(|| self.distances[at][0])
    }

    fn bound(&self, left: u64) -> u32 {
        Bits::new(left | 1).map(|city| self.shortest_in[usize::from(city)]).sum()
    }

    /// `BOUND` is for the rivals that have one.
    fn with_gametree<const BOUND: bool>(&self) -> i128 {
        let mut game = minimize(
            START,
            |&state, steps| steps.extend(self.visits(state)),
            |&state| self.way_home(state),
        )
        .with_bound(|state| if BOUND { self.bound(state.0) } else { 0 })
        .with_dominance(|&(left, at, time)| ((left, at), [time]));
        proven(&mut AStar::new().dominance(), &mut game)
    }

    /// Layer by layer, with the pairs of time and length that no other beats.
    fn by_hand(&self) -> i128 {
        let mut layer = AHashMap::from([((START.0, START.1), vec![(0, 0)])]);
        for _ in 1..CITIES {
            let mut next = AHashMap::<_, Vec<(u32, u32)>>::new();
            for ((left, at), labels) in layer {
                for (time, length) in labels {
                    for ((left, at, time), distance) in self.visits((left, at, time)) {
                        let (front, length) =
                            (next.entry((left, at)).or_default(), length + distance);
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

impl Dp for Round {
    type State = State;
    type CostType = i32;
    type Label = u8;

    fn get_target(&self) -> State {
        START
    }

    fn get_successors(&self, &state: &State) -> impl IntoIterator<Item = (State, i32, u8)> {
        self.visits(state).map(|(after, distance)| (after, distance.cast_signed(), after.1 as u8))
    }

    fn get_base_cost(&self, &state: &State) -> Option<i32> {
        self.way_home(state).map(u32::cast_signed)
    }
}

impl Dominance for Round {
    type State = State;
    type Key = (u64, usize);

    fn get_key(&self, &(left, at, _): &State) -> Self::Key {
        (left, at)
    }

    fn compare(&self, a: &State, b: &State) -> Option<Ordering> {
        Some(b.2.cmp(&a.2))
    }
}

impl Bound for Round {
    type State = State;
    type CostType = i32;

    fn get_dual_bound(&self, state: &State) -> Option<i32> {
        Some(self.bound(state.0).cast_signed())
    }
}

fn with_rpid<const BEAM: bool>() -> Run {
    each(rounds(), |round| {
        let parameters = SearchParameters { quiet: true, ..SearchParameters::default() };
        let solution = if BEAM {
            solvers::create_cabs(round.clone(), parameters, CabsParameters::default()).search()
        } else {
            solvers::create_astar(round.clone(), parameters).search()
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
                ("AStar, dominance", || each(rounds(), |round| round.with_gametree::<false>())),
                ("layers of labels", || each(rounds(), |round| round.by_hand())),
            ],
        ),
        case(
            "closures: time windows, peer",
            Target::AtMost(0.7),
            &[
                ("AStar, dominance", || each(rounds(), |round| round.with_gametree::<true>())),
                ("rpid A* with dominance", with_rpid::<false>),
                ("rpid CABS with dominance", with_rpid::<true>),
            ],
        ),
    ]
}
