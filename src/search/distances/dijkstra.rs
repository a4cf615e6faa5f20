//! Dijkstra's algorithm. If all moves cost the same, the open list makes it breadth-first search.

use super::successors::{Successors, Traversal, cost_of, heap_of_key};
use crate::game::{Keyed, Puzzle};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{Halt, Limiter, Memory};
use crate::search::copies::Copies;
use crate::search::open_list::{OpenLine, OpenList};
use crate::table::ClosedSet;

/// The search of a puzzle that minimizes. It fails at the first negative cost.
pub(super) struct Dijkstra<K> {
    /// The best gain so far of each position.
    pub(super) closed: ClosedSet<K, i64>,
    /// The gain of the position that was expanded last. No later line gains more, so every gain in
    /// `closed` that is at least as high is final.
    pub(super) settled: i64,
    pub(super) depth: usize,
    radius: Option<u64>,
    memory: Memory,
}

impl<K: Eq + std::hash::Hash> Dijkstra<K> {
    pub(super) fn new(radius: Option<u64>, memory: &Memory) -> Self {
        let closed = ClosedSet::new(memory);
        Self { closed, settled: NO_PLAY, depth: 0, radius, memory: memory.clone() }
    }
}

impl<G: Puzzle + Keyed + Clone> Traversal<G> for Dijkstra<G::Key> {
    fn run(
        &mut self,
        game: &mut G,
        needs_copies: bool,
        mut successors: impl Successors<G>,
        limiter: &mut Limiter,
    ) -> Result<(), Halt> {
        let mut open = OpenList::new(&self.memory);
        let mut copies = Copies::new(needs_copies, &self.memory);
        let start = gain::start::<G>();
        self.closed.insert(game, start, |_| false, limiter)?;
        // A position has one best line, so its number also names that line.
        let slot = copies.keep(game, 0, heap_of_key)?;
        open.push(OpenLine { bound: start, depth: 0, line: 0, slot, gain: start })?;

        for step in 0.. {
            let Some(parent) = open.pop(NO_PLAY, limiter)? else { break };
            limiter.watch(step)?;
            let is_copied = copies.restore(parent.slot, game)?;
            if self.closed.value(parent.line) != Some(parent.gain) {
                continue;
            }
            if !is_copied {
                self.closed.restore(parent.slot, game);
            }
            (self.settled, self.depth) = (parent.gain, self.depth.max(parent.depth as usize));
            let room = self.radius.map_or(u64::MAX, |radius| radius - start.abs_diff(parent.gain));
            successors.for_each(game, limiter, |game, score, limiter| {
                if cost_of::<G>(score)? > room {
                    return Ok(());
                }
                let gain = gain::add::<G>(parent.gain, score)?;
                let (line, old) = self.closed.insert(game, gain, |old| gain > old, limiter)?;
                if old.is_none_or(|old| gain > old) {
                    let (slot, depth) = (copies.keep(game, line, heap_of_key)?, parent.depth + 1);
                    open.push(OpenLine { bound: gain, depth, line, slot, gain })?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
