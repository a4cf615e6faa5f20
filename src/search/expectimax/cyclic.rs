//! Games with cycles. Tarjan's algorithm finds each strongly connected component after all the
//! components that it leads to, so each component can be solved as soon as it is found.

use std::hash::Hash;
use std::ops::ControlFlow::{self, Break, Continue};

use super::component::EquationStack;
use super::equation::{Equation, InnerEdge, ValueInterval};
use super::passes::ValueSolver;
use crate::game::{GeneralGame, Keyed, Parts};
use crate::run::mode::Plain;
use crate::run::{ChargedVec, Halt, Limit, Limiter, Memory, SearchFault, Stats, exceeds};
use crate::table::{Table, TableStats};
use crate::walk::{Backup, Mover, NO_HORIZON, TableHit, Transition};

/// What a parent learns about a child. A position's number is its index in [`Tarjan::bounds`].
#[derive(Clone, Copy)]
pub(super) enum Child {
    Solved(ValueInterval),
    /// The child is in the same component as a position of the current line.
    Pending {
        number: u32,
        lowlink: u32,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The position is new, or a limit stopped the pass that opened it.
    Unvisited,
    OnStack,
    Proven,
    Guessed,
}

/// What the algorithm knows of a position. There is one for each position, so it has no padding.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Mark {
    state: State,
    /// On the stack, the position's index there. Once it is solved, the number of the first
    /// position of its component.
    label: u32,
}

/// The equation of a position whose moves are being tried.
pub(super) struct PartialEquation {
    equation: Equation,
    /// Its index in [`Tarjan::stack`].
    index: u32,
    /// The lowest index on the stack that this position is known to lead to.
    lowlink: u32,
    /// Where its edges start in [`Tarjan::inner_edges`].
    first_edge: u32,
    /// Where the equations of its descendants start in [`Tarjan::pending`].
    first_pending: u32,
}

pub(super) struct Tarjan<K> {
    /// Numbers each pair of a depth left and a key.
    numbers: Table<(u32, K), ()>,
    /// The bounds on the value of each position, by its number.
    bounds: ChargedVec<ValueInterval>,
    marks: ChargedVec<Mark>,
    /// The numbers of the positions that are open or wait for the rest of their component, each
    /// with its earlier mark.
    stack: ChargedVec<(u32, Mark)>,
    /// The root's component, if an earlier pass has solved it. It is searched again, because
    /// `break_tie` needs its equations. Its bounds have met already, so one sweep is enough.
    reopened: Option<u32>,
    /// The edges from positions of the current line to unsolved positions.
    inner_edges: ChargedVec<InnerEdge>,
    /// The equations of closed positions that wait for the rest of their component.
    pending: EquationStack,
    tolerance: f64,
    /// A payoff range holds the true value. With a horizon, a value from guesses may lie outside.
    has_left_range: bool,
}

impl<K: Eq + Hash> Tarjan<K> {
    pub(super) fn new(memory: &Memory, tolerance: f64) -> Self {
        Self {
            numbers: Table::without_eviction(memory),
            bounds: ChargedVec::new(memory),
            marks: ChargedVec::new(memory),
            stack: ChargedVec::new(memory),
            reopened: None,
            inner_edges: ChargedVec::new(memory),
            pending: EquationStack::new(memory),
            tolerance: tolerance.max(f64::MIN_POSITIVE),
            has_left_range: false,
        }
    }

    /// Forgets the unfinished work of the last pass. The bounds that it has narrowed still hold.
    fn begin_pass(&mut self, root: u32) {
        for (number, earlier) in self.stack.drain(..) {
            self.marks[number as usize] = earlier;
        }
        self.inner_edges.clear();
        self.pending = EquationStack::new(self.bounds.memory());
        self.has_left_range = false;
        let Mark { state, label } = self.marks[root as usize];
        self.reopened = (state != State::Unvisited).then_some(label);
    }

    /// Closes a position. If it is the root of a component, this solves the component.
    fn finish(
        &mut self,
        partial: &PartialEquation,
        has_horizon: bool,
        is_guess: bool,
        limiter: &mut Limiter,
    ) -> Result<Child, Halt> {
        let (number, first_edge) = (partial.equation.number, partial.first_edge as usize);
        if self.inner_edges.len() == first_edge {
            // The position is on no cycle, so it needs no iteration.
            self.bounds[number as usize] = partial.equation.exits;
        } else {
            self.pending.push(partial.equation, &self.inner_edges[first_edge..])?;
            self.inner_edges.truncate(first_edge);
            if partial.lowlink < partial.index {
                return Ok(Child::Pending { number, lowlink: partial.lowlink });
            }
            let first = partial.first_pending as usize;
            self.has_left_range |=
                self.pending.solve(first, &mut self.bounds, self.tolerance, limiter)?;
            if self.has_left_range && !has_horizon {
                return Err(SearchFault::Inconsistent.into());
            }
            // `break_tie` needs the equations of the first position's component.
            if partial.index > 0 {
                self.pending.truncate(first);
            }
        }
        let state = if is_guess || self.has_left_range { State::Guessed } else { State::Proven };
        for &(member, _) in &self.stack[partial.index as usize..] {
            self.marks[member as usize] = Mark { state, label: number };
        }
        self.stack.truncate(partial.index as usize);
        match self.bounds[number as usize] {
            bounds if bounds.width().is_finite() => Ok(Child::Solved(bounds)),
            _ => Err(SearchFault::Overflow.into()),
        }
    }
}

impl<G: GeneralGame + Keyed> Backup<G> for Tarjan<G::Key> {
    /// Each position is opened only once, so the walk need not look for cycles.
    type Keys = Plain;
    type Value = Child;
    type Partial = PartialEquation;

    #[inline(always)]
    fn leaf(payoff: G::Payoff) -> Child {
        Child::Solved(ValueInterval::exact(payoff.seen_by(0)))
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        mover: Mover,
        depth_left: u32,
        is_root: bool,
        limiter: &mut Limiter,
    ) -> Result<ControlFlow<TableHit<Child>, PartialEquation>, Halt> {
        let (number, is_new) = self.numbers.intern((depth_left, game.key()), limiter)?;
        if is_new {
            self.bounds.push(ValueInterval::within(&game.payoff_range()))?;
            self.marks.push(Mark { state: State::Unvisited, label: 0 })?;
        }
        if is_root {
            self.begin_pass(number);
        }
        let mark @ Mark { state, label } = self.marks[number as usize];
        if state == State::OnStack {
            return Ok(Break((Child::Pending { number, lowlink: label }, false)));
        } else if state != State::Unvisited && self.reopened != Some(label) {
            let bounds = self.bounds[number as usize];
            return Ok(Break((Child::Solved(bounds), state == State::Guessed)));
        }
        let index = self.stack.len() as u32;
        self.stack.push((number, mark))?;
        self.marks[number as usize] = Mark { state: State::OnStack, label: index };
        Ok(Continue(PartialEquation {
            equation: Equation::new(number, mover),
            index,
            lowlink: index,
            first_edge: self.inner_edges.len() as u32,
            first_pending: self.pending.len() as u32,
        }))
    }

    #[inline(always)]
    fn add(
        &mut self,
        partial: &mut PartialEquation,
        edge: Transition<G::Payoff>,
        child: Child,
    ) -> Result<(), Halt> {
        let (equation, reward) = (&mut partial.equation, edge.reward.seen_by(0));
        match child {
            Child::Solved(bounds) => equation.add_exit(edge.probability, reward, bounds),
            Child::Pending { number, lowlink } => {
                partial.lowlink = partial.lowlink.min(lowlink);
                self.inner_edges.push(equation.add_inner(edge.probability, reward, number))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn close(
        &mut self,
        _: &G,
        partial: PartialEquation,
        depth_left: u32,
        is_guess: bool,
        limiter: &mut Limiter,
    ) -> Result<Child, Halt> {
        self.finish(&partial, depth_left != NO_HORIZON, is_guess, limiter)
    }
}

impl<G: GeneralGame + Keyed> ValueSolver<G> for Tarjan<G::Key> {
    fn payoff(&self, value: Child) -> G::Payoff {
        let bounds = match value {
            Child::Solved(bounds) => bounds,
            Child::Pending { number, .. } => self.bounds[number as usize],
        };
        Parts::splat(bounds.low.midpoint(bounds.high))
    }

    fn has_left_range(&self) -> bool {
        self.has_left_range
    }

    /// A move around a cycle has the same value as the exit that it postpones, but a player who
    /// always makes it never gets that value. So a tie goes to the move that is nearest to an exit.
    fn break_tie(
        &self,
        player: usize,
        moves: &[(G::Payoff, Child)],
        best: usize,
        limiter: &mut Limiter,
    ) -> Result<usize, Limit> {
        let least = moves[best].0.seen_by(player) - self.tolerance;
        let is_tied = |&mv: &usize| !exceeds(least, moves[mv].0.seen_by(player));
        if matches!(moves[best].1, Child::Solved(_))
            || (0..moves.len()).filter(is_tied).count() == 1
        {
            return Ok(best);
        }
        let distances =
            self.pending.distances_to_exit(player, &self.bounds, self.tolerance, limiter)?;
        let distance = |&mv: &usize| match moves[mv].1 {
            Child::Solved(_) => 0,
            Child::Pending { number, .. } => distances[number as usize],
        };
        Ok((0..moves.len()).filter(is_tied).min_by_key(distance).unwrap_or(best))
    }
}

impl<K> TableStats for Tarjan<K> {
    fn count_into(&self, stats: &mut Stats) {
        self.numbers.count_into(stats);
    }

    fn age(&mut self) {
        self.numbers.age();
    }
}
