//! Dijkstra's algorithm. If all moves cost the same, the open list makes it breadth-first search.

use crate::game::{Keyed, Puzzle, Widen};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{Halt, Limiter, Memory, SearchFault};
use crate::search::copies::{Copies, needs_copies};
use crate::search::expander::{Expander, Traversal};
use crate::search::open_list::{OpenLine, OpenList};
use crate::table::ClosedSet;

/// The search of a puzzle that minimizes. It fails at the first negative cost.
pub(super) struct Dijkstra<'a, K> {
    /// The best gain so far of each position.
    pub(super) closed: ClosedSet<K, i64>,
    /// The gain of the position that was expanded last. No later line gains more, so every gain in
    /// `closed` that is at least as high is final.
    pub(super) settled: i64,
    pub(super) depth: usize,
    radius: Option<u64>,
    memory: &'a Memory,
    limiter: &'a mut Limiter,
}

impl<'a, K: Eq + std::hash::Hash> Dijkstra<'a, K> {
    pub(super) fn new(radius: Option<u64>, memory: &'a Memory, limiter: &'a mut Limiter) -> Self {
        let closed = ClosedSet::new(memory);
        Self { closed, settled: NO_PLAY, depth: 0, radius, memory, limiter }
    }
}

impl<G: Puzzle + Keyed + Clone> Traversal<G> for Dijkstra<'_, G::Key> {
    type Output = Result<(), Halt>;

    fn run<E: Expander<G>>(&mut self, start: &G, game: &mut G, mut expander: E) -> Self::Output {
        let (mut open, limiter) = (OpenList::new(self.memory), &mut *self.limiter);
        let mut copies = Copies::new(needs_copies(start, game), self.memory);
        let start = gain::start::<G>();
        self.closed.insert(game, start, |_| false, limiter)?;
        // A position has one best line, so its number also names that line.
        let slot = copies.keep(game, 0)?;
        open.push(OpenLine { bound: start, depth: 0, line: 0, slot, gain: start })?;

        for step in 0.. {
            let Some(parent) = open.pop(NO_PLAY, limiter)? else { break };
            limiter.watch(step)?;
            if self.closed.value(parent.line) != Some(parent.gain) {
                copies.remove(parent.slot)?;
                continue;
            }
            copies.restore(parent.slot, game, |game| self.closed.restore(parent.slot, game))?;
            (self.settled, self.depth) = (parent.gain, self.depth.max(parent.depth as usize));
            let room = self.radius.map_or(u64::MAX, |radius| radius - start.abs_diff(parent.gain));
            expander.find_child(game, false, limiter, |game, score, limiter| {
                if cost_of::<G>(score)? > room {
                    return Ok(false);
                }
                let gain = gain::add::<G>(parent.gain, score)?;
                let (line, old) = self.closed.insert(game, gain, |old| gain > old, limiter)?;
                if old.is_none_or(|old| gain > old) {
                    let (slot, depth) = (copies.keep(game, line)?, parent.depth + 1);
                    open.push(OpenLine { bound: gain, depth, line, slot, gain })?;
                }
                Ok(false)
            })?;
        }
        Ok(())
    }
}

/// A score as a cost. It fails if the score is negative.
#[inline(always)]
pub(super) fn cost_of<G: Puzzle>(score: G::Score) -> Result<u64, Halt> {
    u64::try_from(score.to_wide()).or(Err(SearchFault::NegativeCost.into()))
}
