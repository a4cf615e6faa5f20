//! Values where positions recur. Tarjan's algorithm finds each strongly connected component, once
//! all that it leads to is solved.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Solver;
use super::component::{Bounds, Component, Equation, InnerMove};
use crate::game::{GeneralGame, Keyed, Parts};
use crate::run::mode::Plain;
use crate::run::{Halt, Limit, Limiter, Memory, SearchFault, Stats};
use crate::table::{Table, TableStats};
use crate::walk::{Backup, Mover, Step, TO_THE_END};

/// Positions are numbered in the order in which they are met.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Solved(Bounds),
    /// It is in the component of an open position, and leads back as far as `earliest`.
    Pending {
        number: u32,
        earliest: u32,
    },
}

pub(super) struct Open {
    equation: Equation,
    earliest: u32,
    /// Where its own begin among the `links` of open positions, and those of its descendants among
    /// the `pending` equations.
    links: u32,
    pending: u32,
}

pub(super) struct Components<K> {
    numbers: Table<(u32, K), ()>,
    bounds: Vec<Bounds>,
    is_solved: Vec<bool>,
    links: Vec<InnerMove>,
    /// The equations of closed positions that wait for the rest of their component.
    pending: Component,
    tolerance: f64,
    /// A range holds the true value, which a value from guesses may leave.
    has_horizon: bool,
    has_left_range: bool,
    memory: Memory,
}

impl<K: Eq + std::hash::Hash> Components<K> {
    pub(super) fn new(tolerance: f64, left: u32, memory: &Memory) -> Self {
        Self {
            numbers: Table::lasting(memory),
            bounds: Vec::new(),
            is_solved: Vec::new(),
            links: Vec::new(),
            pending: Component::default(),
            tolerance: tolerance.max(f64::MIN_POSITIVE),
            has_horizon: left != TO_THE_END,
            has_left_range: false,
            memory: memory.clone(),
        }
    }

    fn finish(&mut self, open: &Open, limiter: &mut Limiter) -> Result<Value, Halt> {
        let (number, links) = (open.equation.number, open.links as usize);
        if self.links.len() == links {
            self.bounds[number as usize] = open.equation.exits;
            self.is_solved[number as usize] = true;
        } else {
            self.pending.push(open.equation, &self.links[links..], &self.memory)?;
            self.links.truncate(links);
            if open.earliest < number {
                return Ok(Value::Pending { number, earliest: open.earliest });
            }
            let first = open.pending as usize;
            self.has_left_range |=
                self.pending.solve(first, &mut self.bounds, self.tolerance, limiter)?;
            if self.has_left_range && !self.has_horizon {
                return Err(Halt::Fault(SearchFault::Inconsistent));
            }
            self.pending.numbers(first).for_each(|number| self.is_solved[number] = true);
            // That of the start stays, for picking a move.
            if number > 0 {
                self.pending.truncate(first);
            }
        }
        let bounds = self.bounds[number as usize];
        if (bounds.high - bounds.low).is_finite() {
            Ok(Value::Solved(bounds))
        } else {
            Err(Halt::Fault(SearchFault::Overflow))
        }
    }
}

impl<G: GeneralGame + Keyed> Backup<G> for Components<G::Key> {
    /// No line is endless, as a position is opened once.
    type Keys = Plain;
    type Value = Value;
    type Open = Open;

    #[inline(always)]
    fn leaf(payoff: G::Payoff) -> Value {
        Value::Solved(Bounds::exact(payoff.seen_by(0)))
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        mover: Mover,
        left: u32,
        limiter: &mut Limiter,
    ) -> Result<ControlFlow<Value, Open>, Halt> {
        let (known, reservation) = self.numbers.reserve((left, game.key()), (), limiter)?;
        let number = self.numbers.number(reservation)?;
        if known.is_some() {
            return Ok(Break(if self.is_solved[number as usize] {
                Value::Solved(self.bounds[number as usize])
            } else {
                Value::Pending { number, earliest: number }
            }));
        }
        self.memory.push(&mut self.bounds, Bounds::within(&game.payoff_range()))?;
        self.memory.push(&mut self.is_solved, false)?;
        let (links, pending) = (self.links.len() as u32, self.pending.len() as u32);
        Ok(Continue(Open {
            equation: Equation::new(number, mover),
            earliest: number,
            links,
            pending,
        }))
    }

    #[inline(always)]
    fn add(&mut self, open: &mut Open, step: Step<G::Payoff>, child: Value) -> Result<(), Halt> {
        let reward = step.reward.seen_by(0);
        match child {
            Value::Solved(bounds) => open.equation.add_exit(step.probability, bounds.plus(reward)),
            Value::Pending { number, earliest } => {
                open.earliest = open.earliest.min(earliest);
                self.memory.push(
                    &mut self.links,
                    open.equation.add_link(step.probability, reward, number),
                )?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self, _: &G, open: Open, _: u32, limiter: &mut Limiter) -> Result<Value, Halt> {
        self.finish(&open, limiter)
    }
}

impl<G: GeneralGame + Keyed> Solver<G> for Components<G::Key> {
    fn payoff(&self, value: Value) -> G::Payoff {
        let bounds = match value {
            Value::Solved(bounds) => bounds,
            Value::Pending { number, .. } => self.bounds[number as usize],
        };
        Parts::splat(bounds.low.midpoint(bounds.high))
    }

    fn has_left_range(&self) -> bool {
        self.has_left_range
    }

    /// A move that goes round is worth as much as the way out that it puts off, but never gets
    /// there.
    fn pick(
        &self,
        player: usize,
        moves: &[(G::Payoff, Value)],
        best: usize,
        limiter: &mut Limiter,
    ) -> Result<usize, Limit> {
        let least = moves[best].0.seen_by(player) - self.tolerance;
        let is_tied = |&mv: &usize| !crate::run::exceeds(least, moves[mv].0.seen_by(player));
        if matches!(moves[best].1, Value::Solved(_))
            || (0..moves.len()).filter(is_tied).count() == 1
        {
            return Ok(best);
        }
        let distances =
            self.pending.distances_out(player, &self.bounds, self.tolerance, limiter)?;
        let distance = |&mv: &usize| match moves[mv].1 {
            Value::Solved(_) => 0,
            Value::Pending { number, .. } => distances[number as usize],
        };
        Ok((0..moves.len()).filter(is_tied).min_by_key(distance).unwrap_or(best))
    }
}

impl<K: Eq + std::hash::Hash> TableStats for Components<K> {
    fn count_into(&self, stats: &mut Stats) {
        self.numbers.count_into(stats);
    }
}
