//! Distances where a move may gain, so that no order of expansion is known in advance.
//!
//! A breadth-first pass expands each position once, and records and relaxes its edges. That is all
//! if no position improves after its expansion, as in a game where all lines to a position are
//! equally long. Otherwise rounds of Bellman-Ford follow. They take the positions in topological
//! order as far as there is one, so an acyclic game needs one round.

use std::hash::Hash;

use crate::game::{Keyed, Puzzle, Score};
use crate::run::{ChargedVec, Halt, Limit, Limiter, Memory, SearchFault, gain};
use crate::search::copies::{Copies, needs_copies};
use crate::search::expander::{Expander, Traversal};
use crate::table::ClosedSet;

const NO_PARENT: u32 = u32::MAX;

pub(super) struct GraphDistances<'a, K, F> {
    /// The best gain so far of each position.
    pub(super) closed: ClosedSet<K, i64>,
    pub(super) depth: usize,
    /// Is called once in each position, in the order of their numbers.
    on_expansion: F,
    memory: &'a Memory,
    limiter: &'a mut Limiter,
}

impl<'a, K: Eq + Hash, F> GraphDistances<'a, K, F> {
    pub(super) fn new(on_expansion: F, memory: &'a Memory, limiter: &'a mut Limiter) -> Self {
        Self { closed: ClosedSet::new(memory), depth: 0, on_expansion, memory, limiter }
    }

    #[inline(always)]
    fn gain_of(&self, number: u32) -> i64 {
        self.closed.value(number).unwrap_or(gain::NO_PLAY)
    }

    /// Relaxes the edges until no gain improves.
    fn bellman_ford<G: Puzzle>(&mut self, edges: &Edges<G::Score>) -> Result<(), Halt> {
        let limiter = &*self.limiter;
        let order = edges.topological_order(limiter)?;
        let mut parents = edges.for_each_position(NO_PARENT)?;
        let mut is_due = edges.for_each_position(true)?;
        loop {
            for (step, &from) in order.iter().enumerate() {
                limiter.watch(step)?;
                if !std::mem::take(&mut is_due[from as usize]) {
                    continue;
                }
                let so_far = self.gain_of(from);
                for &(to, score) in edges.leaving(from) {
                    let gain = gain::add::<G>(so_far, score)?;
                    if gain > self.gain_of(to) {
                        self.closed.set_value(to, gain);
                        (parents[to as usize], is_due[to as usize]) = (from, true);
                    }
                }
            }
            if !is_due.contains(&true) {
                return Ok(());
            }
            limiter.check_limits()?;
            // Each link was made by an improvement, so a cycle of links gains. And a cycle that
            // gains keeps improving its positions until their links form a cycle.
            if has_cycle(&parents, edges.for_each_position(NO_PARENT)?, limiter)? {
                return Err(SearchFault::Cycle.into());
            }
        }
    }
}

impl<G: Puzzle + Keyed + Clone, F: FnMut(&G) -> Result<(), Halt>> Traversal<G>
    for GraphDistances<'_, G::Key, F>
{
    type Output = Result<(), Halt>;

    fn run<E: Expander<G>>(&mut self, start: &G, game: &mut G, mut expander: E) -> Self::Output {
        let mut edges =
            Edges { list: ChargedVec::new(self.memory), ends: ChargedVec::new(self.memory) };
        let (needs_copies, limiter) = (needs_copies(start, game), &mut *self.limiter);
        let mut copies = Copies::new(needs_copies, self.memory);
        // The slot of each position among the copies, if there are copies.
        let mut slots = ChargedVec::new(self.memory);
        self.closed.insert(game, gain::start::<G>(), |_| false, limiter)?;
        slots.push(copies.keep(game, 0)?)?;

        let (mut from, mut newest, mut last_of_layer, mut improved_late) = (0, 0, 0, false);
        while from <= newest {
            if from > last_of_layer {
                (self.depth, last_of_layer) = (self.depth + 1, newest);
            }
            limiter.watch(from as usize)?;
            let slot = if needs_copies { slots[from as usize] } else { from };
            copies.restore(slot, game, |game| self.closed.restore(from, game))?;
            (self.on_expansion)(game)?;
            let so_far = self.closed.value(from).unwrap_or(gain::NO_PLAY);
            expander.find_child(game, false, limiter, |game, score, limiter| {
                let gain = gain::add::<G>(so_far, score)?;
                let (to, old) = self.closed.insert(game, gain, |old| gain > old, limiter)?;
                if let Some(old) = old {
                    improved_late |= to <= from && gain > old;
                } else {
                    newest = to;
                    if needs_copies {
                        slots.push(copies.keep(game, to)?)?;
                    }
                }
                edges.list.push((to, score))?;
                Ok(false)
            })?;
            edges.ends.push(edges.list.len() as u32)?;
            from += 1;
        }
        drop((copies, slots));
        if improved_late { self.bellman_ford::<G>(&edges) } else { Ok(()) }
    }
}

/// The moves of all positions, in compressed sparse rows.
struct Edges<S> {
    /// The position to which each move leads, and the score of the move.
    list: ChargedVec<(u32, S)>,
    /// Where the moves of each position end in `list`.
    ends: ChargedVec<u32>,
}

impl<S: Score> Edges<S> {
    fn leaving(&self, from: u32) -> &[(u32, S)] {
        let first = from.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.list[first as usize..self.ends[from as usize] as usize]
    }

    /// A list that has `value` for each position.
    fn for_each_position<T: Clone>(&self, value: T) -> Result<ChargedVec<T>, Limit> {
        let mut list = ChargedVec::new(self.ends.memory());
        list.reserve(self.ends.len())?;
        list.resize(self.ends.len(), value);
        Ok(list)
    }

    /// Kahn's algorithm. Where cycles block it, it goes on with the position nearest to the start.
    fn topological_order(&self, limiter: &Limiter) -> Result<ChargedVec<u32>, Limit> {
        // The edges into each position from those not yet taken, or 0 once it is in the order.
        let mut in_degrees = self.for_each_position(0_u32)?;
        for (step, &(to, _)) in self.list.iter().enumerate() {
            limiter.watch(step)?;
            in_degrees[to as usize] += 1;
        }
        in_degrees[0] = 1;
        let (mut order, mut taken) = (ChargedVec::new(self.ends.memory()), 0);
        order.reserve(self.ends.len())?;
        for nearest in 0..self.ends.len() {
            if std::mem::take(&mut in_degrees[nearest]) > 0 {
                order.push_reserved(nearest as u32);
            }
            while let Some(&from) = order.get(taken) {
                limiter.watch(taken)?;
                for &(to, _) in self.leaving(from) {
                    let in_degree = &mut in_degrees[to as usize];
                    if *in_degree == 1 {
                        order.push_reserved(to);
                    }
                    *in_degree = in_degree.saturating_sub(1);
                }
                taken += 1;
            }
        }
        Ok(order)
    }
}

/// Whether the links to `parents` form a cycle. `origins` is a list of `NO_PARENT`, in which each
/// position gets the number of the position from which the first walk through it set out.
fn has_cycle(
    parents: &[u32],
    mut origins: ChargedVec<u32>,
    limiter: &Limiter,
) -> Result<bool, Limit> {
    let mut steps = 0;
    for origin in 0..parents.len() as u32 {
        let mut at = origin;
        while let Some(first_origin @ &mut NO_PARENT) = origins.get_mut(at as usize) {
            (*first_origin, at, steps) = (origin, parents[at as usize], steps + 1);
            limiter.watch(steps)?;
        }
        if origins.get(at as usize) == Some(&origin) {
            return Ok(true);
        }
    }
    Ok(false)
}
