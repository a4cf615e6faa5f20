//! Random games with chance and rewards, and brute-force solvers.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fastrand::Rng;
use gametree::{GameState, GeneralGame, Keyed, Payoff, Turn, ZeroSum};

/// What each player gets.
pub type Payoffs = [f64; 4];

/// A payoff type that converts to and from the payoffs of four players.
pub trait TestPayoff: Payoff {
    const PLAYER_COUNT: usize;
    fn of(payoffs: Payoffs) -> Self;
    fn payoffs(self) -> Payoffs;
}

impl TestPayoff for f64 {
    const PLAYER_COUNT: usize = 1;
    fn of(payoffs: Payoffs) -> Self {
        payoffs[0]
    }
    fn payoffs(self) -> Payoffs {
        [self; 4]
    }
}

impl TestPayoff for ZeroSum {
    const PLAYER_COUNT: usize = 2;
    fn of(payoffs: Payoffs) -> Self {
        Self(payoffs[0])
    }
    fn payoffs(self) -> Payoffs {
        [self.0, -self.0, self.0, self.0]
    }
}

impl TestPayoff for Payoffs {
    const PLAYER_COUNT: usize = 4;
    fn of(payoffs: Payoffs) -> Self {
        payoffs
    }
    fn payoffs(self) -> Payoffs {
        self
    }
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: usize,
    pub weight: u32,
    pub prior: f32,
    pub reward: Payoffs,
}

#[derive(Clone, Debug)]
pub struct Position {
    pub turn: Turn<Payoffs>,
    pub edges: Vec<Edge>,
    pub guess: Payoffs,
    pub range: RangeInclusive<f64>,
}

impl Position {
    /// Its edges have a weight and a prior of 1, and no reward.
    pub fn new(turn: Turn<Payoffs>, targets: &[usize]) -> Self {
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
pub struct StochasticGraph<P> {
    pub positions: Arc<Vec<Position>>,
    pub at: usize,
    payoff: PhantomData<P>,
}

/// The rules may hold a NaN, which is not equal to itself.
impl<P> PartialEq for StochasticGraph<P> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl<P: TestPayoff> StochasticGraph<P> {
    pub fn new(positions: Vec<Position>) -> Self {
        Self { positions: Arc::new(positions), at: 0, payoff: PhantomData }
    }

    pub fn here(&self) -> &Position {
        &self.positions[self.at]
    }

    pub fn edited(mut self, edit: impl FnOnce(&mut [Position])) -> Self {
        edit(Arc::make_mut(&mut self.positions).as_mut_slice());
        self
    }

    /// A game without cycles. Half of them are full of ties, and have odds that need no rounding.
    pub fn acyclic(rng: &mut Rng, size: usize) -> Self {
        let (size, has_ties, has_rewards) = (rng.usize(2..=size), rng.bool(), rng.bool());
        let players = if P::PLAYER_COUNT > 2 { rng.usize(1..=P::PLAYER_COUNT) } else { P::PLAYERS };
        let payoffs = |rng: &mut Rng| {
            [(); 4].map(|()| if has_ties { rng.i8(-2..=2).into() } else { rng.f64() * 20.0 - 10.0 })
        };
        let position = |from: usize| {
            if from + 1 == size || rng.u8(..6) == 0 {
                return Position::new(Turn::Over(payoffs(rng)), &[]);
            }
            let turn =
                if rng.u8(..3) == 0 { Turn::Chance } else { Turn::Player(rng.usize(..players)) };
            let weights = rng.choice([&[4][..], &[1, 3], &[2, 0, 2], &[1, 2, 1]]).unwrap();
            let edge = |&weight: &u32| Edge {
                to: rng.usize(from + 1..size.min(from + 5)),
                weight: if has_ties { weight } else { weight * rng.u32(1..1 << 30) },
                prior: rng.choice([0.0, 1.0, 1.0, 3.5]).unwrap(),
                reward: if has_rewards { payoffs(rng) } else { [0.0; 4] },
            };
            Position {
                edges: weights.iter().map(edge).collect(),
                guess: payoffs(rng),
                ..Position::new(turn, &[])
            }
        };
        Self::new((0..size).map(position).collect())
    }

    /// A game with cycles, each of which passes a chance to end the game.
    pub fn cyclic(rng: &mut Rng, size: usize) -> Self {
        Self::acyclic(rng, size).edited(|positions| {
            let last = positions.len() - 1;
            for position in positions.iter_mut().filter(|position| position.turn == Turn::Chance) {
                for edge in &mut position.edges {
                    (edge.to, edge.weight) = (rng.usize(..last), edge.weight.min(2));
                }
                position.edges.push(Edge { to: last, weight: 1, ..position.edges[0].clone() });
            }
        })
    }

    /// Gives every position a correct payoff range, which misses being tight by up to `looseness`.
    pub fn with_ranges(self, rng: &mut Rng, looseness: f64) -> Self {
        let values = self.value_iteration([0.0; 4]);
        self.edited(|positions| {
            for (position, value) in positions.iter_mut().zip(values) {
                let numbers =
                    if P::PLAYER_COUNT > 2 { &value[..] } else { &value[..1] }.iter().copied();
                let (low, high) = (numbers.clone().reduce(f64::min), numbers.reduce(f64::max));
                let mut slack = || if rng.bool() { looseness } else { 0.0 };
                position.range = low.unwrap() - slack()..=high.unwrap() + slack();
            }
        })
    }

    /// The value of a position, given the value of each of its successors.
    fn back_up(position: &Position, after: impl Fn(usize) -> Payoffs) -> Payoffs {
        let worth = |edge: &Edge| {
            let (reward, after) = (P::of(edge.reward).payoffs(), after(edge.to));
            [0, 1, 2, 3].map(|player| reward[player] + after[player])
        };
        match position.turn {
            Turn::Over(payoff) => P::of(payoff).payoffs(),
            Turn::Player(player) => {
                let tie = if P::PLAYER_COUNT > 2 { 1e-10 } else { 0.0 };
                let moves = position.edges.iter().map(worth);
                moves
                    .reduce(
                        |best, next| if next[player] > best[player] + tie { next } else { best },
                    )
                    .unwrap()
            }
            Turn::Chance => {
                let total: f64 = position.edges.iter().map(|edge| f64::from(edge.weight)).sum();
                position.edges.iter().fold([0.0; 4], |sum, edge| {
                    let (odds, worth) = (f64::from(edge.weight) / total, worth(edge));
                    [0, 1, 2, 3].map(|player| sum[player] + odds * worth[player])
                })
            }
        }
    }

    /// The value of the position `at`, looking `depth` players' moves ahead.
    pub fn expectimax(&self, at: usize, depth: usize) -> Payoffs {
        let position = &self.positions[at];
        match position.turn {
            Turn::Player(_) if depth == 0 => P::of(
                position
                    .guess
                    .map(|guess| guess.clamp(*position.range.start(), *position.range.end())),
            )
            .payoffs(),
            Turn::Player(_) => Self::back_up(position, |to| self.expectimax(to, depth - 1)),
            _ => Self::back_up(position, |to| self.expectimax(to, depth)),
        }
    }

    /// The values of all positions by value iteration from `start`.
    pub fn value_iteration(&self, start: Payoffs) -> Vec<Payoffs> {
        let mut values = vec![P::of(start).payoffs(); self.positions.len()];
        for _ in 0..5000 {
            let before = values.clone();
            for (at, position) in self.positions.iter().enumerate().rev() {
                values[at] = Self::back_up(position, |to| values[to]);
            }
            if values == before {
                break;
            }
        }
        values
    }

    /// What a move from here pays, if `after` gives the value of each position.
    pub fn move_value(&self, mv: usize, after: impl Fn(usize) -> Payoffs) -> Payoffs {
        Self::back_up(
            &Position { edges: vec![self.here().edges[mv].clone()], ..self.here().clone() },
            after,
        )
    }
}

#[track_caller]
pub fn assert_near(found: impl TestPayoff, expected: Payoffs, tolerance: f64, seed: u64) {
    let is_near = found
        .payoffs()
        .iter()
        .zip(expected)
        .all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(is_near, "seed {seed}: {found:?} is not {expected:?}");
}

impl<P: TestPayoff> GameState for StochasticGraph<P> {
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

impl<P: TestPayoff> GeneralGame for StochasticGraph<P> {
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

impl<P: TestPayoff> Keyed for StochasticGraph<P> {
    type Key = usize;

    fn key(&self) -> usize {
        self.at
    }
}
