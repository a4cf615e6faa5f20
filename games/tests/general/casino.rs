//! Random games with chance and rewards, and the plainest ways to solve them.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fastrand::Rng;
use gametree::{GameState, GeneralGame, Keyed, Payoff, Turn, ZeroSum};

/// What each player gets.
pub type Gains = [f64; 4];

pub trait Pay: Payoff {
    const SEATS: usize;
    fn of(gains: Gains) -> Self;
    fn gains(self) -> Gains;
}

impl Pay for f64 {
    const SEATS: usize = 1;
    fn of(gains: Gains) -> Self {
        gains[0]
    }
    fn gains(self) -> Gains {
        [self; 4]
    }
}

impl Pay for ZeroSum {
    const SEATS: usize = 2;
    fn of(gains: Gains) -> Self {
        Self(gains[0])
    }
    fn gains(self) -> Gains {
        [self.0, -self.0, self.0, self.0]
    }
}

impl Pay for Gains {
    const SEATS: usize = 4;
    fn of(gains: Gains) -> Self {
        gains
    }
    fn gains(self) -> Gains {
        self
    }
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: usize,
    pub weight: u32,
    pub prior: f32,
    pub reward: Gains,
}

#[derive(Clone, Debug)]
pub struct Spot {
    pub turn: Turn<Gains>,
    pub edges: Vec<Edge>,
    pub guess: Gains,
    pub range: RangeInclusive<f64>,
}

impl Spot {
    /// Its edges have a weight and a prior of 1, and no reward.
    pub fn new(turn: Turn<Gains>, targets: &[usize]) -> Self {
        let edge = |&to| Edge { to, weight: 1, prior: 1.0, reward: [0.0; 4] };
        let (edges, range) =
            (targets.iter().map(edge).collect(), f64::NEG_INFINITY..=f64::INFINITY);
        Self { turn, edges, guess: [0.0; 4], range }
    }

    pub fn over(payoff: f64) -> Self {
        Self::new(Turn::Over([payoff; 4]), &[])
    }
}

/// A game on a graph. A move is the index of an edge.
#[derive(Clone, Debug)]
pub struct Casino<P> {
    pub spots: Arc<Vec<Spot>>,
    pub at: usize,
    payoff: PhantomData<P>,
}

/// The rules may hold a NaN, which is not equal to itself.
impl<P> PartialEq for Casino<P> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl<P: Pay> Casino<P> {
    pub fn new(spots: Vec<Spot>) -> Self {
        Self { spots: Arc::new(spots), at: 0, payoff: PhantomData }
    }

    pub fn here(&self) -> &Spot {
        &self.spots[self.at]
    }

    pub fn edited(mut self, edit: impl FnOnce(&mut [Spot])) -> Self {
        edit(Arc::make_mut(&mut self.spots).as_mut_slice());
        self
    }

    /// A game without cycles. Half of them are full of ties, and have odds that need no rounding.
    pub fn forward(rng: &mut Rng, size: usize) -> Self {
        let (size, has_ties, has_rewards) = (rng.usize(2..=size), rng.bool(), rng.bool());
        let players = if P::SEATS > 2 { rng.usize(1..=P::SEATS) } else { P::SEATS };
        let gains = |rng: &mut Rng| {
            [(); 4].map(|()| if has_ties { rng.i8(-2..=2).into() } else { rng.f64() * 20.0 - 10.0 })
        };
        let spot = |from: usize| {
            if from + 1 == size || rng.u8(..6) == 0 {
                return Spot::new(Turn::Over(gains(rng)), &[]);
            }
            let turn =
                if rng.u8(..3) == 0 { Turn::Chance } else { Turn::Player(rng.usize(..players)) };
            let weights = rng.choice([&[4][..], &[1, 3], &[2, 0, 2], &[1, 2, 1]]).unwrap();
            let edge = |&weight: &u32| Edge {
                to: rng.usize(from + 1..size.min(from + 5)),
                weight: if has_ties { weight } else { weight * rng.u32(1..1 << 30) },
                prior: rng.choice([0.0, 1.0, 1.0, 3.5]).unwrap(),
                reward: if has_rewards { gains(rng) } else { [0.0; 4] },
            };
            Spot {
                edges: weights.iter().map(edge).collect(),
                guess: gains(rng),
                ..Spot::new(turn, &[])
            }
        };
        Self::new((0..size).map(spot).collect())
    }

    /// The same with cycles, each of which passes a chance to end the game.
    pub fn leaky(rng: &mut Rng, size: usize) -> Self {
        Self::forward(rng, size).edited(|spots| {
            let last = spots.len() - 1;
            for spot in spots.iter_mut().filter(|spot| spot.turn == Turn::Chance) {
                for edge in &mut spot.edges {
                    (edge.to, edge.weight) = (rng.usize(..last), edge.weight.min(2));
                }
                spot.edges.push(Edge { to: last, weight: 1, ..spot.edges[0].clone() });
            }
        })
    }

    /// Gives every position an honest range, which misses being tight by up to `looseness`.
    pub fn with_ranges(self, rng: &mut Rng, looseness: f64) -> Self {
        let values = self.iterate([0.0; 4]);
        self.edited(|spots| {
            for (spot, value) in spots.iter_mut().zip(values) {
                let numbers = if P::SEATS > 2 { &value[..] } else { &value[..1] }.iter().copied();
                let (low, high) = (numbers.clone().reduce(f64::min), numbers.reduce(f64::max));
                let mut slack = || if rng.bool() { looseness } else { 0.0 };
                spot.range = low.unwrap() - slack()..=high.unwrap() + slack();
            }
        })
    }

    /// The value of a position, given that of each position that it leads to.
    fn back_up(spot: &Spot, after: impl Fn(usize) -> Gains) -> Gains {
        let worth = |edge: &Edge| {
            let (reward, after) = (P::of(edge.reward).gains(), after(edge.to));
            [0, 1, 2, 3].map(|player| reward[player] + after[player])
        };
        match spot.turn {
            Turn::Over(payoff) => P::of(payoff).gains(),
            Turn::Player(player) => {
                let tie = if P::SEATS > 2 { 1e-10 } else { 0.0 };
                let moves = spot.edges.iter().map(worth);
                moves
                    .reduce(
                        |best, next| if next[player] > best[player] + tie { next } else { best },
                    )
                    .unwrap()
            }
            Turn::Chance => {
                let total: f64 = spot.edges.iter().map(|edge| f64::from(edge.weight)).sum();
                spot.edges.iter().fold([0.0; 4], |sum, edge| {
                    let (odds, worth) = (f64::from(edge.weight) / total, worth(edge));
                    [0, 1, 2, 3].map(|player| sum[player] + odds * worth[player])
                })
            }
        }
    }

    /// The value of the position `at`, looking `depth` players' moves ahead.
    pub fn expectimax(&self, at: usize, depth: usize) -> Gains {
        let spot = &self.spots[at];
        match spot.turn {
            Turn::Player(_) if depth == 0 => {
                P::of(spot.guess.map(|guess| guess.clamp(*spot.range.start(), *spot.range.end())))
                    .gains()
            }
            Turn::Player(_) => Self::back_up(spot, |to| self.expectimax(to, depth - 1)),
            _ => Self::back_up(spot, |to| self.expectimax(to, depth)),
        }
    }

    /// The values of all positions by value iteration from `start`.
    pub fn iterate(&self, start: Gains) -> Vec<Gains> {
        let mut values = vec![P::of(start).gains(); self.spots.len()];
        for _ in 0..5000 {
            let before = values.clone();
            for (at, spot) in self.spots.iter().enumerate().rev() {
                values[at] = Self::back_up(spot, |to| values[to]);
            }
            if values == before {
                break;
            }
        }
        values
    }

    /// What a move from here pays, if `after` gives the value of each position.
    pub fn worth(&self, mv: usize, after: impl Fn(usize) -> Gains) -> Gains {
        Self::back_up(
            &Spot { edges: vec![self.here().edges[mv].clone()], ..self.here().clone() },
            after,
        )
    }
}

#[track_caller]
pub fn assert_near(found: impl Pay, expected: Gains, tolerance: f64, seed: u64) {
    let is_near = found
        .gains()
        .iter()
        .zip(expected)
        .all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(is_near, "seed {seed}: {found:?} is not {expected:?}");
}

impl<P: Pay> GameState for Casino<P> {
    type Move = usize;
    type Moves = std::ops::Range<usize>;
    type Undo = usize;

    fn moves(&self) -> Self::Moves {
        0..if self.here().turn == Turn::Chance { 0 } else { self.here().edges.len() }
    }

    fn apply(&mut self, mv: usize) -> usize {
        let to = self.here().edges[mv].to;
        std::mem::replace(&mut self.at, to)
    }

    fn undo(&mut self, _: usize, before: usize) {
        self.at = before;
    }

    fn prior(&self, mv: usize) -> f32 {
        self.here().edges[mv].prior
    }
}

impl<P: Pay> GeneralGame for Casino<P> {
    type Payoff = P;

    fn to_move(&self) -> Turn<P> {
        match self.here().turn {
            Turn::Player(player) => Turn::Player(player),
            Turn::Chance => Turn::Chance,
            Turn::Over(payoff) => Turn::Over(P::of(payoff)),
        }
    }

    fn outcomes(&self, mut each: impl FnMut(usize, u32)) {
        self.here().edges.iter().enumerate().for_each(|(mv, edge)| each(mv, edge.weight));
    }

    fn reward(&self, mv: usize) -> P {
        P::of(self.here().edges[mv].reward)
    }

    fn guess(&self) -> P {
        P::of(self.here().guess)
    }

    fn payoff_range(&self) -> RangeInclusive<f64> {
        self.here().range.clone()
    }
}

impl<P: Pay> Keyed for Casino<P> {
    type Key = usize;

    fn key(&self) -> usize {
        self.at
    }
}
