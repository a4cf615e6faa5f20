//! Interval iteration on positions that lead to one another. Values are from the side of player 0.

use crate::run::{Halt, Limit, Limiter, Memory, PayoffBounds, SearchFault, exceeds};
use crate::walk::Mover;

pub(super) type Bounds = PayoffBounds<f64>;

/// A move that stays within the component.
#[derive(Clone, Copy)]
pub(super) struct InnerMove {
    to: u32,
    /// The probability of an outcome, or the reward of a player's move.
    amount: f64,
}

/// How a position's value follows from those of its component.
#[derive(Clone, Copy)]
pub(super) struct Equation {
    pub(super) number: u32,
    mover: Mover,
    /// The best move that leaves the component. For chance, all that does not depend on the
    /// component.
    pub(super) exits: Bounds,
    /// How far apart the bounds are at the vaguest exit, if there is an exit.
    widest_exit: Option<f64>,
}

/// Whichever the player prefers, bound by bound.
#[inline(always)]
fn better(player: usize, one: Bounds, other: Bounds) -> Bounds {
    let pick = |one: f64, other: f64| if (other > one) == (player == 0) { other } else { one };
    Bounds { low: pick(one.low, other.low), high: pick(one.high, other.high) }
}

impl Equation {
    #[inline]
    pub(super) fn new(number: u32, mover: Mover) -> Self {
        let start = match mover {
            Mover::Player(0) => f64::NEG_INFINITY,
            Mover::Player(_) => f64::INFINITY,
            Mover::Chance => 0.0,
        };
        Self { number, mover, exits: Bounds::exact(start), widest_exit: None }
    }

    #[inline]
    pub(super) fn add_exit(&mut self, probability: f64, worth: Bounds) {
        self.widest_exit = Some(self.widest_exit.unwrap_or(0.0).max(worth.high - worth.low));
        self.exits = match self.mover {
            Mover::Player(player) => better(player, self.exits, worth),
            Mover::Chance => self.exits.plus_outcome(probability, worth),
        };
    }

    #[inline]
    pub(super) fn add_link(&mut self, probability: f64, reward: f64, to: u32) -> InnerMove {
        if self.mover == Mover::Chance {
            self.exits = self.exits.plus(probability * reward);
        }
        InnerMove { to, amount: if self.mover == Mover::Chance { probability } else { reward } }
    }

    #[inline(always)]
    fn evaluate(&self, links: &[InnerMove], bounds: &[Bounds]) -> Bounds {
        let links = links.iter().map(|link| (link.amount, bounds[link.to as usize]));
        match self.mover {
            Mover::Player(0) => {
                links.fold(self.exits, |best, (reward, to)| better(0, best, to.plus(reward)))
            }
            Mover::Player(_) => {
                links.fold(self.exits, |best, (reward, to)| better(1, best, to.plus(reward)))
            }
            Mover::Chance => {
                links.fold(self.exits, |sum, (probability, to)| sum.plus_outcome(probability, to))
            }
        }
    }
}

/// A stack of equations, each after those of its descendants, which is the order that converges
/// soonest.
#[derive(Default)]
pub(super) struct Component {
    /// Each with the place of its links.
    equations: Vec<(Equation, u32, u32)>,
    links: Vec<InnerMove>,
}

impl Component {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.equations.len()
    }

    pub(super) fn push(
        &mut self,
        equation: Equation,
        links: &[InnerMove],
        memory: &Memory,
    ) -> Result<(), Limit> {
        let (start, end) = (self.links.len(), self.links.len() + links.len());
        memory.reserve(&mut self.links, end)?;
        self.links.extend_from_slice(links);
        memory.push(&mut self.equations, (equation, start as u32, end as u32))
    }

    pub(super) fn truncate(&mut self, first: usize) {
        self.links.truncate(self.equations[first].1 as usize);
        self.equations.truncate(first);
    }

    fn from(&self, first: usize) -> impl Iterator<Item = (&Equation, &[InnerMove])> {
        let equations = self.equations[first..].iter();
        equations
            .map(|(equation, start, end)| (equation, &self.links[*start as usize..*end as usize]))
    }

    pub(super) fn numbers(&self, first: usize) -> impl Iterator<Item = usize> {
        self.from(first).map(|(equation, _)| equation.number as usize)
    }

    /// Narrows the bounds of the component that begins at `first` until they meet, and says whether
    /// a value had to be held to its range.
    pub(super) fn solve(
        &self,
        first: usize,
        bounds: &mut [Bounds],
        tolerance: f64,
        limiter: &mut Limiter,
    ) -> Result<bool, Halt> {
        if self.numbers(first).any(|number| !(bounds[number].high - bounds[number].low).is_finite())
        {
            return Err(Halt::Fault(SearchFault::OpenRange));
        }
        // Bounds get no closer than those of the exits. Each component takes an ever smaller share
        // of what is left of the tolerance, so that a chain of any length stays within it.
        let inherited =
            self.from(first).filter_map(|(equation, _)| equation.widest_exit).fold(0.0, f64::max);
        let left = (tolerance - inherited).max(0.0);
        let allowed = inherited + left * (left / tolerance).min(1.0) / 32.0;
        let (mut has_left_range, mut rounding) = (false, 0.0);
        loop {
            let (mut is_met, mut has_moved) = (true, false);
            for (equation, links) in self.from(first) {
                limiter.tick()?;
                let (old, value) =
                    (bounds[equation.number as usize], equation.evaluate(links, bounds));
                has_left_range |= old.contradicts(&value);
                let new = Bounds { low: old.clamp(value.low), high: old.clamp(value.high) };
                is_met &= new.high - new.low <= allowed;
                has_moved |= new != old;
                bounds[equation.number as usize] = new;
            }
            // The rarer a cycle's exit, the more sweeps it takes, and the further apart rounding
            // stalls them.
            rounding += f64::EPSILON;
            let is_apart = |number: usize| {
                let Bounds { low, high } = bounds[number];
                exceeds(high - tolerance - rounding * high.abs(), low)
            };
            if !is_met && !has_moved && self.numbers(first).any(is_apart) {
                return Err(Halt::Fault(SearchFault::NoConvergence));
            } else if is_met || !has_moved {
                return Ok(has_left_range);
            }
        }
    }

    /// For each position of the one solved component: within how many moves the player, making only
    /// best moves, has a chance to leave it, whatever the opponent does.
    pub(super) fn distances_out(
        &self,
        player: usize,
        bounds: &[Bounds],
        tolerance: f64,
        limiter: &mut Limiter,
    ) -> Result<Vec<u32>, Limit> {
        let (mut distances, mut has_moved) = (vec![u32::MAX; bounds.len()], true);
        while std::mem::take(&mut has_moved) {
            for (equation, links) in self.from(0) {
                limiter.tick()?;
                let own = bounds[equation.number as usize];
                let is_best = |worth: Bounds| {
                    let (least, most) =
                        if player == 0 { (own.low, worth.high) } else { (-own.high, -worth.low) };
                    !exceeds(least - tolerance, most)
                };
                let distance = |link: &InnerMove| distances[link.to as usize];
                let onward = match equation.mover {
                    Mover::Chance if equation.widest_exit.is_some() => Some(0),
                    Mover::Chance => links.iter().map(distance).min(),
                    mover if mover != Mover::Player(player) => links.iter().map(distance).max(),
                    Mover::Player(_) if is_best(equation.exits) => Some(0),
                    Mover::Player(_) => links
                        .iter()
                        .filter(|link| is_best(bounds[link.to as usize].plus(link.amount)))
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
