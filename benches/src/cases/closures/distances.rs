//! The distances of all positions: a pattern database, and the best score for each subset.

use std::collections::VecDeque;

use fastrand::Rng;
use gametree::{Distances, Search, maximize, minimize};

use crate::cases::{case, each};
use crate::{Case, Target};

/// The tiles of the pattern, on a board of 4x4 cells.
const TILES: usize = 5;
const PLACEMENTS: usize = 1 << (4 * (TILES + 1));

/// Four bits for the cell of the blank, and then four for the cell of each tile.
type Placement = u32;
const HOME: Placement = 0x0054_3210;

/// Moves the blank. A move costs 1 if it moves a tile of the pattern, and is otherwise free.
fn slides(placement: Placement, mut visit: impl FnMut(Placement, u8)) {
    let blank = placement & 15;
    let sides = [(blank >= 4, -4), (blank < 12, 4), (blank & 3 > 0, -1), (blank & 3 < 3, 1)];
    for (_, offset) in sides.into_iter().filter(|&(is_inside, _)| is_inside) {
        let cell = blank.wrapping_add_signed(offset);
        let change = blank ^ cell;
        match (1..=TILES).find(|tile| placement >> (4 * tile) & 15 == cell) {
            Some(tile) => visit(placement ^ change ^ change << (4 * tile), 1),
            None => visit(placement ^ change, 0),
        }
    }
}

fn sum<T: Into<i128>>(values: Vec<T>) -> i128 {
    values.into_iter().map(Into::into).sum()
}

fn database_with_gametree(home: &mut Placement) -> i128 {
    let mut pattern =
        minimize(*home, |&from, steps| slides(from, |to, cost| steps.push(to, cost)), |_| None)
            .with_dense_key(PLACEMENTS, |&placement| placement as usize);
    sum(Distances::new().dense().solve(&mut pattern).expect("a benchmark finishes"))
}

fn database_by_hand(home: &mut Placement) -> i128 {
    let (mut distances, mut deque) = (vec![u8::MAX; PLACEMENTS], VecDeque::from([*home]));
    distances[*home as usize] = 0;
    while let Some(from) = deque.pop_front() {
        let so_far = distances[from as usize];
        slides(from, |to, cost| {
            if so_far + cost < distances[to as usize] {
                distances[to as usize] = so_far + cost;
                if cost == 0 { deque.push_front(to) } else { deque.push_back(to) }
            }
        });
    }
    sum(distances)
}

const ORDERS: usize = 17;
const SHIFT_HOURS: u32 = 30;

/// One machine makes orders during a shift. A finished order earns its rate for each hour left.
struct Workshop {
    rates: [u32; ORDERS],
    /// The hours to retool after one order, or from the idle machine, and to make another.
    hours: [[u32; ORDERS]; ORDERS + 1],
}

/// The orders made, the last of them, and the hours left.
type Schedule = (u32, u8, u32);
const IDLE: Schedule = (0, ORDERS as u8, SHIFT_HOURS);

impl Workshop {
    fn new() -> Self {
        let mut rng = Rng::with_seed(30);
        let rates = [(); ORDERS].map(|()| rng.u32(1..40));
        Self { rates, hours: [(); ORDERS + 1].map(|()| [(); ORDERS].map(|()| rng.u32(4..10))) }
    }

    fn next_orders(&self, (made, last, left): Schedule, mut visit: impl FnMut(Schedule, u32)) {
        for (order, &hours) in self.hours[usize::from(last)].iter().enumerate() {
            if made & 1 << order == 0 && hours < left {
                let left = left - hours;
                visit((made | 1 << order, order as u8, left), left * self.rates[order]);
            }
        }
    }

    fn recurse(&self, schedule: Schedule, earned: u32, best: &mut [u32]) {
        best[schedule.0 as usize] = earned.max(best[schedule.0 as usize]);
        self.next_orders(schedule, |next, earns| self.recurse(next, earned + earns, best));
    }
}

fn subsets_with_gametree(shop: &mut Workshop) -> i128 {
    let mut schedules = maximize(
        IDLE,
        |&schedule, steps| shop.next_orders(schedule, |next, earns| steps.push(next, earns)),
        |_| None,
    );
    let mut best = vec![0; 1 << ORDERS];
    let earnings = Distances::new().solve(&mut schedules).expect("a benchmark finishes");
    for (&(made, _, _), earned) in earnings.iter() {
        best[made as usize] = earned.max(best[made as usize]);
    }
    sum(best)
}

fn subsets_by_hand(shop: &mut Workshop) -> i128 {
    let mut best = vec![0; 1 << ORDERS];
    shop.recurse(IDLE, 0, &mut best);
    sum(best)
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "closures: pattern database",
            Target::AtMost(1.6),
            &[
                ("dense Distances", || each(vec![HOME], database_with_gametree)),
                ("0-1 BFS over an array", || each(vec![HOME], database_by_hand)),
            ],
        ),
        case(
            "closures: best for each subset",
            Target::AtMost(3.0),
            &[
                ("Distances", || each(vec![Workshop::new()], subsets_with_gametree)),
                ("recursion into an array", || each(vec![Workshop::new()], subsets_by_hand)),
            ],
        ),
    ]
}
