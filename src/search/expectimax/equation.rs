//! The Bellman equation of one position on a cycle, from the point of view of player 0.

use crate::run::PayoffBounds;
use crate::walk::Mover;

pub(super) type ValueInterval = PayoffBounds<f64>;

impl ValueInterval {
    #[inline(always)]
    pub(super) fn width(self) -> f64 {
        self.high - self.low
    }
}

/// A move or an outcome that stays within the component.
#[derive(Clone, Copy)]
pub(super) struct InnerEdge {
    pub(super) to: u32,
    /// The probability of an outcome, or the reward of a player's move.
    pub(super) amount: f64,
}

/// How the value of a position follows from the other values of its component. An exit is an edge
/// that leaves the component.
#[derive(Clone, Copy)]
pub(super) struct Equation {
    pub(super) number: u32,
    pub(super) mover: Mover,
    /// For a player, the value of the best exit. For chance, the sum of all constant terms.
    pub(super) exits: ValueInterval,
    /// For chance, the sum of the absolute values of the constant terms.
    constant_magnitude: f64,
    /// The greatest width of the bounds of an exit, if there is an exit.
    pub(super) widest_exit: Option<f64>,
}

/// The maximum for player 0, or the minimum for player 1, of each of the two bounds.
#[inline(always)]
fn better(player: usize, one: ValueInterval, other: ValueInterval) -> ValueInterval {
    let pick = |one: f64, other: f64| if (other > one) == (player == 0) { other } else { one };
    ValueInterval { low: pick(one.low, other.low), high: pick(one.high, other.high) }
}

impl Equation {
    #[inline]
    pub(super) fn new(number: u32, mover: Mover) -> Self {
        let exits = ValueInterval::exact(match mover {
            Mover::Player(0) => f64::NEG_INFINITY,
            Mover::Player(_) => f64::INFINITY,
            Mover::Chance => 0.0,
        });
        Self { number, mover, exits, constant_magnitude: 0.0, widest_exit: None }
    }

    #[inline]
    pub(super) fn add_exit(&mut self, probability: f64, reward: f64, child: ValueInterval) {
        let value = child.plus(reward);
        self.widest_exit = Some(self.widest_exit.unwrap_or(0.0).max(value.width()));
        self.constant_magnitude += probability * value.magnitude();
        self.exits = match self.mover {
            Mover::Player(player) => better(player, self.exits, value),
            Mover::Chance => self.exits.plus_outcome(probability, value),
        };
    }

    #[inline]
    pub(super) fn add_inner(&mut self, probability: f64, reward: f64, to: u32) -> InnerEdge {
        if self.mover != Mover::Chance {
            return InnerEdge { to, amount: reward };
        }
        self.exits = self.exits.plus(probability * reward);
        self.constant_magnitude += probability * reward.abs();
        InnerEdge { to, amount: probability }
    }

    /// The right-hand side of the equation, given the bounds of every position.
    #[inline(always)]
    pub(super) fn evaluate(&self, edges: &[InnerEdge], bounds: &[ValueInterval]) -> ValueInterval {
        let edges = edges.iter().map(|edge| (edge.amount, bounds[edge.to as usize]));
        match self.mover {
            Mover::Player(0) => {
                edges.fold(self.exits, |best, (reward, to)| better(0, best, to.plus(reward)))
            }
            Mover::Player(_) => {
                edges.fold(self.exits, |best, (reward, to)| better(1, best, to.plus(reward)))
            }
            Mover::Chance => {
                edges.fold(self.exits, |sum, (probability, to)| sum.plus_outcome(probability, to))
            }
        }
    }

    /// The size of the numbers that [`evaluate`](Self::evaluate) adds up. Its rounding error is
    /// relative to this size, and not to its result, because large terms can cancel.
    pub(super) fn magnitude(&self, edges: &[InnerEdge], bounds: &[ValueInterval]) -> f64 {
        if self.mover != Mover::Chance {
            // Only the best move counts, however large the values of the other moves are.
            return self.evaluate(edges, bounds).magnitude();
        }
        let terms = edges.iter().map(|edge| edge.amount * bounds[edge.to as usize].magnitude());
        self.constant_magnitude + terms.sum::<f64>()
    }
}
