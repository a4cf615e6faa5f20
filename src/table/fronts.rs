//! Duplicate detection by dominance: a Pareto front of lines for each class of positions.

use smallvec::SmallVec;

use super::{Admission, DuplicateDetector, Label, Table, TableStats};
use crate::game::Dominance;
use crate::run::{Charge, ChargedVec, Limit, Limiter, Memory, Stats};

/// The fewest bytes that resources are assumed to own, if they own any heap.
const MIN_RESOURCES_HEAP: usize = 64;

/// The lines into one class that no other line dominates, with their resources, best gain first.
/// Most classes of most puzzles have one such line.
type Front<R> = SmallVec<[(Label, R); 1]>;

pub(crate) struct ParetoFronts<G: Dominance> {
    /// The number of a class is its index in `fronts`.
    classes: Table<G::Class, ()>,
    fronts: ChargedVec<Front<G::Resources>>,
    /// Pays for the heap of the fronts and of their resources.
    heap: Charge,
}

impl<G: Dominance> ParetoFronts<G> {
    pub(crate) fn new(memory: &Memory) -> Self {
        let (fronts, heap) = (ChargedVec::new(memory), Charge::new(memory));
        Self { classes: Table::without_eviction(memory), fronts, heap }
    }

    #[cold]
    fn grow_front(&mut self, class: usize, resources_heap: usize) -> Result<(), Limit> {
        let front = &mut self.fronts[class];
        let extra = front.len().max(3);
        let line_bytes = resources_heap.saturating_add(size_of::<(Label, G::Resources)>());
        let bytes = line_bytes.saturating_mul(extra + 1);
        self.heap.allocate(bytes, || front.try_reserve_exact(extra).ok())
    }

    fn bytes(&self) -> usize {
        self.heap.bytes().saturating_add(size_of_val(&self.fronts[..]))
    }
}

impl<G: Dominance> DuplicateDetector<G> for ParetoFronts<G> {
    #[inline(always)]
    fn admit(
        &mut self,
        game: &G,
        label: Label,
        limiter: &mut Limiter,
        mut supersede: impl FnMut(u32),
    ) -> Result<Admission, Limit> {
        let (class, _) = self.classes.intern(game.class(), limiter)?;
        let (class, resources) = (class as usize, game.resources());
        let has_heap = self.heap.memory().counts_heap_of::<G::Resources>();
        let heap = if has_heap { game.heap_bytes().max(MIN_RESOURCES_HEAP) } else { 0 };
        let Some(front) = self.fronts.get_mut(class) else {
            self.fronts.push([(label, resources)].into())?;
            self.heap.add(heap)?;
            return Ok(Admission::Admitted(0));
        };

        // Only a line whose gain is as good can dominate the new line. Of those, the lines with the
        // least gain have the best resources, so they are tested first.
        let as_good = front.partition_point(|(other, _)| other.gain >= label.gain);
        if front[..as_good].iter().rev().any(|(_, other)| G::dominates(other, &resources)) {
            return Ok(Admission::Refused);
        }

        // The new line can dominate only the lines whose gain is no better.
        let better = front[..as_good].partition_point(|(other, _)| other.gain > label.gain);
        let mut kept = better;
        for index in better..front.len() {
            if G::dominates(&resources, &front[index].1) {
                supersede(front[index].0.line);
            } else {
                if kept < index {
                    front.swap(kept, index);
                }
                kept += 1;
            }
        }
        front.truncate(kept);
        if front.len() == front.capacity() {
            self.grow_front(class, heap)?;
        }
        self.fronts[class].insert(better, (label, resources));
        Ok(Admission::Admitted(0))
    }

    fn clear(&mut self) {
        self.classes.clear();
        self.fronts.clear();
        self.heap.release(self.heap.bytes());
    }

    fn heap_of_key(game: &G, memory: &Memory) -> usize {
        memory.heap_of_key(&game.class())
    }

    fn is_too_large(&self) -> bool {
        self.bytes() > self.heap.memory().room() / 4
    }
}

impl<G: Dominance> TableStats for ParetoFronts<G> {
    fn count_into(&self, stats: &mut Stats) {
        self.classes.count_into(stats);
        stats.table_bytes = stats.table_bytes.saturating_add(self.bytes());
    }
}
