//! The incumbent of a search for the k best plays.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::run::gain::{NO_PLAY, UNBOUNDED};
use crate::run::{Charge, Halt, Limit, Memory, SearchFault};
use crate::search::branch_and_bound::{Incumbent, Pruner};
use crate::walk::{LineId, LineTree};

/// A play, or the line to a position below which the table promises one. Better ones are greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ListedPlay {
    pub(super) total: i64,
    /// Of two equal plays, the earlier ranks higher.
    arrival: Reverse<u64>,
    pub(super) line: LineId,
    pub(super) is_table_hit: bool,
}

pub(super) struct Shortlist<M> {
    k: usize,
    /// The best k entries so far, also those that were taken. No two share a play.
    worst_first: BinaryHeap<Reverse<ListedPlay>>,
    /// The entries that were not taken. It also holds some that have dropped out of the best k.
    /// They rank last, and so are never reached.
    best_first: BinaryHeap<ListedPlay>,
    charge: Charge,
    taken: usize,
    arrivals: u64,
    arrivals_at_cycle_check: Cell<u64>,
    /// A new entry must gain more than this.
    last_place: i64,
    /// While a table hit is followed: the gain that it promises, and then the play that has it.
    promised: Option<i64>,
    pub(super) promised_play: Option<LineId>,
    pub(super) lines: LineTree<M>,
}

/// Makes room for one more item.
fn reserve_one<T>(heap: &mut BinaryHeap<T>, charge: &mut Charge) -> Result<(), Limit> {
    let len = heap.len();
    if len < heap.capacity() {
        return Ok(());
    }
    charge.grow_list(size_of::<T>(), len, len + 1, &mut |room| heap.try_reserve_exact(room - len))
}

impl<M: Copy> Shortlist<M> {
    pub(super) fn new(k: usize, memory: &Memory) -> Self {
        Self {
            k,
            worst_first: BinaryHeap::new(),
            best_first: BinaryHeap::new(),
            charge: Charge::new(memory),
            taken: 0,
            arrivals: 0,
            arrivals_at_cycle_check: Cell::new(0),
            last_place: NO_PLAY,
            promised: None,
            promised_play: None,
            lines: LineTree::new(memory),
        }
    }

    /// Takes the best entry that is left. No later entry can rank above it.
    pub(super) fn take_best(&mut self) -> Option<ListedPlay> {
        let best = self.best_first.pop().filter(|_| self.taken < self.k)?;
        self.taken += 1;
        Some(best)
    }

    /// Lets no more entries in.
    pub(super) fn close(&mut self) {
        self.last_place = UNBOUNDED;
    }

    /// Prepares a walk from the end of a table hit's line, which finds the promised play.
    pub(super) fn follow(&mut self, hit: ListedPlay, pruner: &mut Pruner) {
        self.lines.start_from(hit.line);
        self.promised = Some(hit.total);
        (pruner.threshold, pruner.ceiling) = (self.prune_threshold(), hit.total);
    }

    fn prune_threshold(&self) -> i64 {
        self.promised.map_or(self.last_place, |total| self.last_place.min(total - 1))
    }

    #[cold]
    fn add(
        &mut self,
        (total, is_table_hit): (i64, bool),
        depth: usize,
        pruner: &mut Pruner,
    ) -> Result<(), Halt> {
        if total > pruner.ceiling {
            return Err(SearchFault::Inconsistent.into());
        }
        reserve_one(&mut self.worst_first, &mut self.charge)?;
        reserve_one(&mut self.best_first, &mut self.charge)?;
        let line = self.lines.current(depth)?;
        if self.promised.take_if(|promised| *promised == total).is_some() {
            self.promised_play = Some(line);
        } else {
            self.arrivals += 1;
            self.insert(ListedPlay { total, arrival: Reverse(self.arrivals), line, is_table_hit });
        }
        pruner.threshold = self.prune_threshold();
        if pruner.threshold >= pruner.ceiling { Err(Halt::Solved) } else { Ok(()) }
    }

    fn insert(&mut self, entry: ListedPlay) {
        self.worst_first.push(Reverse(entry));
        self.best_first.push(entry);
        if self.worst_first.len() > self.k
            && let Some(Reverse(dropped)) = self.worst_first.pop()
        {
            self.lines.release(dropped.line);
        }
        if self.worst_first.len() == self.k
            && let Some(Reverse(last)) = self.worst_first.peek()
        {
            self.last_place = self.last_place.max(last.total);
            if self.best_first.len() / 2 > self.k {
                self.best_first.retain(|entry| entry >= last);
            }
        }
    }
}

impl<M: Copy> Incumbent<M> for Shortlist<M> {
    #[inline(always)]
    fn gain_to_beat(&self, pruner: &Pruner) -> i64 {
        pruner.threshold
    }

    fn add_play(&mut self, total: i64, depth: usize, pruner: &mut Pruner) -> Result<(), Halt> {
        self.add((total, false), depth, pruner)
    }

    fn add_table_hit(
        &mut self,
        total: i64,
        depth: usize,
        pruner: &mut Pruner,
    ) -> Result<bool, Halt> {
        if self.promised == Some(total) {
            return Ok(false);
        }
        self.add((total, true), depth, pruner).map(|()| true)
    }

    #[inline(always)]
    fn leave(&mut self, mv: M, depth: usize) {
        self.lines.leave(mv, depth);
    }

    /// A cycle that keeps adding plays will fill the list, and so set the threshold.
    fn expects_to_prune(&self, pruner: &Pruner) -> bool {
        let is_filling = self.arrivals_at_cycle_check.replace(self.arrivals) < self.arrivals;
        is_filling || pruner.threshold != NO_PLAY
    }
}
