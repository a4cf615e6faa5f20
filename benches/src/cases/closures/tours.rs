//! The ten shortest tours of some cities.

use std::collections::BinaryHeap;

use fastrand::Rng;
use gametree::{Bits, Dfs, Report, Search, minimize};

use crate::cases::{case, each};
use crate::{Case, Target};

const CITIES: usize = 14;
const TOURS: usize = 10;

/// The distances between random points of a square.
pub(super) fn distances(cities: usize, rng: &mut Rng) -> Vec<Vec<u32>> {
    let points: Vec<_> = (0..cities).map(|_| (rng.f64() * 100.0, rng.f64() * 100.0)).collect();
    let from = |a: &(f64, f64)| {
        points.iter().map(|b| (a.0 - b.0).hypot(a.1 - b.1).ceil() as u32).collect()
    };
    points.iter().map(from).collect()
}

/// The length of the shortest edge into each city.
pub(super) fn shortest_edge_into(distances: &[Vec<u32>]) -> Vec<u32> {
    let into = |to: usize| {
        (0..distances.len()).filter(|&from| from != to).map(|from| distances[from][to]).min()
    };
    (0..distances.len()).filter_map(into).collect()
}

struct Instance {
    distances: Vec<Vec<u32>>,
    shortest_edge_into: Vec<u32>,
}

fn instances() -> Vec<Instance> {
    let map = |seed| {
        let distances = distances(CITIES, &mut Rng::with_seed(seed));
        Instance { shortest_edge_into: shortest_edge_into(&distances), distances }
    };
    (0..8).map(map).collect()
}

const ALL_BUT_HOME: u64 = (1 << CITIES) - 2;

fn cities(set: u64) -> impl Iterator<Item = usize> {
    Bits::new(set).map(usize::from)
}

impl Instance {
    fn bound(&self, unvisited: u64) -> u32 {
        cities(unvisited | 1).map(|city| self.shortest_edge_into[city]).sum()
    }

    fn with_gametree(&self) -> u32 {
        let mut game = minimize(
            (0, ALL_BUT_HOME),
            |&(at, unvisited), steps| {
                cities(unvisited)
                    .for_each(|to| steps.push((to, unvisited ^ 1 << to), self.distances[at][to]));
            },
            |&(at, unvisited)| (unvisited == 0).then(|| self.distances[at][0]),
        )
        .with_bound(|&(_, unvisited)| self.bound(unvisited));
        let tours = Dfs::new().memoized().top(TOURS).search(&mut game).and_then(Report::proven);
        tours.expect("a benchmark finishes").iter().map(|tour| tour.score).sum()
    }

    fn branch_and_bound(&self, at: usize, unvisited: u64, length: u32, best: &mut BinaryHeap<u32>) {
        if best.len() == TOURS
            && best.peek().is_some_and(|&last| length + self.bound(unvisited) >= last)
        {
            return;
        }
        if unvisited == 0 {
            best.push(length + self.distances[at][0]);
            if best.len() > TOURS {
                best.pop();
            }
        }
        for to in cities(unvisited) {
            self.branch_and_bound(to, unvisited ^ 1 << to, length + self.distances[at][to], best);
        }
    }

    /// Held and Karp's table, with the ten best lengths in each cell.
    fn table(&self) -> u32 {
        let mut best = vec![[[u32::MAX; TOURS]; CITIES]; 1 << (CITIES - 1)];
        for unvisited in (0..=ALL_BUT_HOME).step_by(2) {
            for at in (0..CITIES).filter(|at| unvisited >> at & 1 == 0) {
                let mut lengths = [u32::MAX; TOURS];
                lengths[0] = if unvisited == 0 { self.distances[at][0] } else { u32::MAX };
                for to in cities(unvisited) {
                    for rest in best[(unvisited ^ 1 << to) as usize / 2][to] {
                        let length = rest.saturating_add(self.distances[at][to]);
                        if length >= lengths[TOURS - 1] {
                            break;
                        }
                        let place = lengths.partition_point(|&other| other <= length);
                        lengths.copy_within(place..TOURS - 1, place + 1);
                        lengths[place] = length;
                    }
                }
                best[unvisited as usize / 2][at] = lengths;
            }
        }
        best[ALL_BUT_HOME as usize / 2][0].iter().sum()
    }
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "closures: ten best tours",
        Target::AtMost(2.0),
        &[
            ("memoized top", || each(instances(), |map| map.with_gametree().into())),
            ("branch and bound", || {
                each(instances(), |map| {
                    let mut best = BinaryHeap::new();
                    map.branch_and_bound(0, ALL_BUT_HOME, 0, &mut best);
                    best.iter().sum::<u32>().into()
                })
            }),
            ("Held-Karp table", || each(instances(), |map| map.table().into())),
        ],
    )]
}
