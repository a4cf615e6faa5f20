//! Interval iteration on one strongly connected component: value iteration on a lower and an upper
//! bound at once. All values are from the point of view of player 0.

use super::equation::{Equation, InnerEdge, ValueInterval};
use crate::run::{ChargedVec, Halt, Limit, Limiter, Memory, ROUNDING, SearchFault, exceeds};
use crate::walk::Mover;

/// What a sweep did to the bounds of a component.
#[derive(PartialEq)]
enum Sweep {
    Converged,
    Moved,
    Stalled,
}

/// The equations of unsolved positions. A component is the part of the stack from some index,
/// `first`, to the top. Each equation comes after those of its descendants, which is the order in
/// which iteration converges fastest.
pub(super) struct EquationStack {
    /// Each equation has the start and the end of its part of `edges`.
    equations: ChargedVec<(Equation, u32, u32)>,
    edges: ChargedVec<InnerEdge>,
}

impl EquationStack {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { equations: ChargedVec::new(memory), edges: ChargedVec::new(memory) }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.equations.len()
    }

    pub(super) fn push(&mut self, equation: Equation, edges: &[InnerEdge]) -> Result<(), Limit> {
        let (start, end) = (self.edges.len(), self.edges.len() + edges.len());
        self.edges.reserve(end)?;
        self.edges.extend_from_slice(edges);
        self.equations.push((equation, start as u32, end as u32))
    }

    pub(super) fn truncate(&mut self, first: usize) {
        self.edges.truncate(self.equations[first].1 as usize);
        self.equations.truncate(first);
    }

    fn component(&self, first: usize) -> impl Iterator<Item = (&Equation, &[InnerEdge])> {
        let edges = |start: u32, end: u32| &self.edges[start as usize..end as usize];
        self.equations[first..]
            .iter()
            .map(move |(equation, start, end)| (equation, edges(*start, *end)))
    }

    /// The numbers of the positions of a component.
    fn numbers(&self, first: usize) -> impl Iterator<Item = usize> {
        self.component(first).map(|(equation, _)| equation.number as usize)
    }

    /// Narrows the bounds of a component until they meet. Returns whether some value lay outside
    /// its payoff range.
    pub(super) fn solve(
        &self,
        first: usize,
        bounds: &mut [ValueInterval],
        tolerance: f64,
        limiter: &mut Limiter,
    ) -> Result<bool, Halt> {
        if self.numbers(first).any(|number| !bounds[number].width().is_finite()) {
            return Err(SearchFault::OpenRange.into());
        }
        // Bounds cannot get closer than the bounds of the exits. Each component takes an ever
        // smaller share of the tolerance that is left, so that a chain of any length stays within
        // it.
        let exit_widths = self.component(first).filter_map(|(equation, _)| equation.widest_exit);
        let inherited = exit_widths.fold(0.0, f64::max);
        let left = (tolerance - inherited).max(0.0);
        let allowed = inherited + left * (left / tolerance).min(1.0) / 32.0;

        let (mut has_left_range, mut sweeps) = (false, 0_u64);
        let mut update = |equation: &Equation, edges: &[_], bounds: &[_], old: ValueInterval| {
            let value = equation.evaluate(edges, bounds);
            has_left_range |= old.contradicts(&value)
                && old.contradicts(&value.widened(ROUNDING * equation.magnitude(edges, bounds)));
            value
        };
        let mut progress = Sweep::Moved;
        while progress == Sweep::Moved {
            progress = self.sweep(first, bounds, allowed, limiter, &mut update)?;
            sweeps += 1;
        }

        // Bounds stall either because of rounding, or because a play can go on for ever. To tell
        // which, round inwards for as many sweeps again: move each bound by its greatest possible
        // rounding error. That closes a gap that is due to rounding, and hardly changes a real gap.
        let round_inwards = &mut |equation: &Equation, edges: &[_], bounds: &[_], _| {
            let error = (edges.len() + 1) as f64 * f64::EPSILON * equation.magnitude(edges, bounds);
            let value = equation.evaluate(edges, bounds);
            value.widened(-error.min(value.width() / 2.0))
        };
        while progress != Sweep::Converged && sweeps > 0 {
            progress = self.sweep(first, bounds, allowed, limiter, round_inwards)?;
            sweeps -= 1;
        }
        let is_apart = |ValueInterval { low, high }| exceeds(high - tolerance.max(allowed), low);
        if self.numbers(first).any(|number| is_apart(bounds[number])) {
            return Err(SearchFault::NoConvergence.into());
        }
        Ok(has_left_range)
    }

    /// One Gauss-Seidel sweep: narrows the bounds of each position to what `update` gives for it.
    #[inline(always)]
    fn sweep(
        &self,
        first: usize,
        bounds: &mut [ValueInterval],
        allowed_width: f64,
        limiter: &mut Limiter,
        update: &mut impl FnMut(
            &Equation,
            &[InnerEdge],
            &[ValueInterval],
            ValueInterval,
        ) -> ValueInterval,
    ) -> Result<Sweep, Limit> {
        let (mut has_converged, mut has_moved) = (true, false);
        for (equation, edges) in self.component(first) {
            limiter.tick()?;
            let old = bounds[equation.number as usize];
            let value = update(equation, edges, bounds, old);
            let new = ValueInterval { low: old.clamp(value.low), high: old.clamp(value.high) };
            has_converged &= new.width() <= allowed_width;
            has_moved |= new != old;
            bounds[equation.number as usize] = new;
        }
        Ok(match (has_converged, has_moved) {
            (true, _) => Sweep::Converged,
            (false, true) => Sweep::Moved,
            (false, false) => Sweep::Stalled,
        })
    }

    /// For each position of the solved component that fills the stack: the number of moves within
    /// which `player` has a chance to leave the component. The player makes only best moves, and
    /// the opponent may make any move.
    pub(super) fn distances_to_exit(
        &self,
        player: usize,
        bounds: &[ValueInterval],
        tolerance: f64,
        limiter: &mut Limiter,
    ) -> Result<ChargedVec<u32>, Limit> {
        let (mut distances, mut has_moved) = (ChargedVec::new(self.edges.memory()), true);
        distances.reserve(bounds.len())?;
        distances.resize(bounds.len(), u32::MAX);
        while std::mem::take(&mut has_moved) {
            for (equation, edges) in self.component(0) {
                limiter.tick()?;
                let own = bounds[equation.number as usize];
                let is_best = |value: ValueInterval| {
                    let (least, most) =
                        if player == 0 { (own.low, value.high) } else { (-own.high, -value.low) };
                    !exceeds(least - tolerance, most)
                };
                let distance = |edge: &InnerEdge| distances[edge.to as usize];
                let onward = match equation.mover {
                    Mover::Chance if equation.widest_exit.is_some() => Some(0),
                    Mover::Chance => edges.iter().map(distance).min(),
                    mover if mover != Mover::Player(player) => edges.iter().map(distance).max(),
                    Mover::Player(_) if is_best(equation.exits) => Some(0),
                    Mover::Player(_) => edges
                        .iter()
                        .filter(|edge| is_best(bounds[edge.to as usize].plus(edge.amount)))
                        .map(distance)
                        .min(),
                };
                let new = onward.unwrap_or(u32::MAX).saturating_add(1);
                has_moved |=
                    std::mem::replace(&mut distances[equation.number as usize], new) != new;
            }
        }
        Ok(distances)
    }
}
