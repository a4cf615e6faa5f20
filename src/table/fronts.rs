//! The lines into each class of positions that no other dominates.

use smallvec::SmallVec;

use super::{Admission, Arrivals, Table, TableStats};
use crate::game::Dominance;
use crate::run::{Limit, Limiter, Memory, Stats};

/// The least that resources with a heap are taken to own.
const LEAST_HEAP: usize = 64;

struct Label<R> {
    gain: i64,
    tag: u32,
    resources: R,
}

/// Best gain first. Most classes of most puzzles have one label.
type Front<R> = SmallVec<[Label<R>; 1]>;

pub(crate) struct Fronts<G: Dominance> {
    /// The number of a class's entry is that of its front.
    classes: Table<G::Class, ()>,
    by_class: Vec<Front<G::Resources>>,
    /// What the fronts are charged for their heap.
    heap: usize,
    memory: Memory,
}

impl<G: Dominance> Fronts<G> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self {
            classes: Table::lasting(memory),
            by_class: Vec::new(),
            heap: 0,
            memory: memory.clone(),
        }
    }

    #[cold]
    fn grow(&mut self, number: usize, heap_a_label: usize) -> Result<(), Limit> {
        let front = &mut self.by_class[number];
        let extra = front.len().max(3);
        let bytes = (extra + 1) * (size_of::<Label<G::Resources>>() + heap_a_label);
        self.memory.allocate(bytes, || front.try_reserve_exact(extra).ok())?;
        self.heap += bytes;
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.heap + size_of_val(&self.by_class[..])
    }
}

impl<G: Dominance> Arrivals<G> for Fronts<G> {
    #[inline(always)]
    fn admit(
        &mut self,
        game: &G,
        (gain, tag): (i64, u32),
        limiter: &mut Limiter,
        mut supersede: impl FnMut(u32),
    ) -> Result<Admission, Limit> {
        let (_, entry) = self.classes.reserve(game.class(), (), limiter)?;
        let (number, resources) = (self.classes.number(entry)? as usize, game.resources());
        let has_heap = self.memory.counts_heap_of::<G::Resources>();
        let heap = if has_heap { game.heap_bytes().max(LEAST_HEAP) } else { 0 };
        if number == self.by_class.len() {
            self.memory.push(&mut self.by_class, [Label { gain, tag, resources }].into())?;
            self.memory.charge(heap)?;
            self.heap += heap;
            return Ok(Admission::Admitted(0));
        }
        let front = &mut self.by_class[number];

        // The labels nearest in gain have the best resources, so they are asked first.
        let as_good = front.partition_point(|label| label.gain >= gain);
        if front[..as_good].iter().rev().any(|label| G::dominates(&label.resources, &resources)) {
            return Ok(Admission::Refused);
        }
        let place = front[..as_good].partition_point(|label| label.gain > gain);
        let mut kept = place;
        for index in place..front.len() {
            if G::dominates(&resources, &front[index].resources) {
                supersede(front[index].tag);
            } else {
                if kept < index {
                    front.swap(kept, index);
                }
                kept += 1;
            }
        }
        front.truncate(kept);
        if front.len() == front.capacity() {
            self.grow(number, heap)?;
        }
        self.by_class[number].insert(place, Label { gain, tag, resources });
        Ok(Admission::Admitted(0))
    }

    fn clear(&mut self) {
        self.classes.clear();
        self.by_class.clear();
        self.memory.give_back(std::mem::take(&mut self.heap));
    }

    fn heap_of_key(game: &G, memory: &Memory) -> usize {
        memory.heap_of_key(&game.class())
    }

    fn is_crowding(&self) -> bool {
        4 * self.bytes() > self.memory.room()
    }
}

impl<G: Dominance> TableStats for Fronts<G> {
    fn count_into(&self, stats: &mut Stats) {
        self.classes.count_into(stats);
        stats.table_bytes += self.bytes();
    }
}
