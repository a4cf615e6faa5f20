//! Dial's algorithm on a dense table: Dijkstra's, with a bucket of waiting positions for each
//! distance. With costs of 1 it is breadth-first search, and with costs of 0 and 1 it is 0-1 BFS.

use super::dense_table::{DenseDistanceTable, UNREACHED, index_of};
use super::dijkstra::cost_of;
use crate::game::{Keyed, Puzzle};
use crate::run::{Charge, ChargedVec, Halt, Limit, Limiter, Memory};
use crate::search::copies::{Copies, needs_copies};
use crate::search::expander::{Expander, Traversal};

/// The search of a puzzle that minimizes. It fails at the first negative cost.
pub(super) struct Buckets<'a> {
    table: &'a mut DenseDistanceTable,
    limiter: &'a mut Limiter,
    /// The distance that is being expanded. The distances up to it are final.
    pub(super) distance: u8,
    radius: u64,
    /// The indices that were first reached at a distance that does not fit a cell. A shorter line
    /// may reach them later.
    too_far: ChargedVec<usize>,
}

impl<'a> Buckets<'a> {
    pub(super) fn new(
        table: &'a mut DenseDistanceTable,
        radius: Option<u64>,
        limiter: &'a mut Limiter,
    ) -> Self {
        let too_far = ChargedVec::new(table.charge.memory());
        Self { table, limiter, distance: 0, radius: radius.unwrap_or(u64::MAX), too_far }
    }

    /// After a finished search, whether some distance does not fit a cell.
    pub(super) fn exceeds_range(&self) -> bool {
        self.table.lacks_any(&self.too_far)
    }

    fn expand_all<G: Puzzle + Keyed, F: PositionStore<G>>(
        &mut self,
        game: &mut G,
        mut store: F,
        mut expander: impl Expander<G>,
    ) -> Result<(), Halt> {
        let limiter = &mut *self.limiter;
        let (cells, memory) = (&mut self.table.cells[..], self.table.charge.memory());
        let mut buckets: [_; 256] = std::array::from_fn(|_| ChargedVec::new(memory));
        // Whether a bucket holds a position that has since got a shorter distance.
        let mut has_stale = [false; 256];
        cells[index_of(game, cells.len())?] = 0;
        buckets[0].push(store.keep(game)?)?;

        let mut step = 0;
        for distance in 0..UNREACHED {
            let (bucket, radius) = (usize::from(distance), self.radius);
            // A free move adds to the current bucket. Taking the newest first keeps that one small.
            while let Some(waiting) = buckets[bucket].pop() {
                limiter.watch(step)?;
                step += 1;
                store.restore(waiting, game)?;
                if has_stale[bucket] && cells[index_of(game, cells.len())?] != distance {
                    continue;
                }
                self.distance = distance;
                expander.find_child(game, false, limiter, |game, score, _| {
                    let onward = cost_of::<G>(score)?.saturating_add(distance.into());
                    let index = index_of(game, cells.len())?;
                    let old = cells[index];
                    if onward < old.into() {
                        if onward <= radius {
                            (cells[index], has_stale[usize::from(old)]) = (onward as u8, true);
                            buckets[onward as usize].push(store.keep(game)?)?;
                        }
                    } else if old == UNREACHED && onward <= radius {
                        self.too_far.push(index)?;
                    }
                    Ok(false)
                })?;
            }
            buckets[bucket].take();
        }
        Ok(())
    }
}

impl<G: Puzzle + Keyed + Clone> Traversal<G> for Buckets<'_> {
    type Output = Result<(), Halt>;

    fn run<E: Expander<G>>(&mut self, start: &G, game: &mut G, expander: E) -> Self::Output {
        let memory: &Memory = self.table.charge.memory();
        if needs_copies(start, game) {
            self.expand_all(game, Copies::new(true, memory), expander)
        } else {
            self.expand_all(game, Keys { heap: Charge::new(memory) }, expander)
        }
    }
}

/// How the search gets back to a position that waits in a bucket.
trait PositionStore<G> {
    type Waiting;

    fn keep(&mut self, game: &G) -> Result<Self::Waiting, Limit>;

    fn restore(&mut self, waiting: Self::Waiting, game: &mut G) -> Result<(), Limit>;
}

impl<G: Keyed + Clone> PositionStore<G> for Copies<G> {
    type Waiting = u32;

    #[inline(always)]
    fn keep(&mut self, game: &G) -> Result<u32, Limit> {
        self.keep(game, 0)
    }

    #[inline(always)]
    fn restore(&mut self, slot: u32, game: &mut G) -> Result<(), Limit> {
        self.restore(slot, game, |_| ())
    }
}

/// The store of a game that has [`Keyed::restore_from_key`]: the buckets hold keys.
struct Keys {
    heap: Charge,
}

impl<G: Keyed> PositionStore<G> for Keys {
    type Waiting = G::Key;

    #[inline(always)]
    fn keep(&mut self, game: &G) -> Result<G::Key, Limit> {
        let key = game.key();
        self.heap.add(self.heap.memory().heap_of_key(&key))?;
        Ok(key)
    }

    #[inline(always)]
    fn restore(&mut self, key: G::Key, game: &mut G) -> Result<(), Limit> {
        self.heap.release(self.heap.memory().heap_of_key(&key));
        game.restore_from_key(&key);
        Ok(())
    }
}
