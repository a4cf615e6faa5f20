//! One byte of distance for each dense key.

use super::graph::GraphDistances;
use crate::game::{Keyed, Puzzle};
use crate::run::system::advise_huge_pages;
use crate::run::{Charge, ChargedVec, Error, Halt, Limit, Limiter, Memory, SearchFault, Status};
use crate::run::{gain, status_of};
use crate::search::expander::Traversal;

pub(super) const UNREACHED: u8 = u8::MAX;
/// The cells that are filled between two checks of the limits.
const CELLS_PER_CHECK: usize = 1 << 20;

pub(super) struct DenseDistanceTable {
    pub(super) cells: Vec<u8>,
    pub(super) charge: Charge,
}

/// The index of a position in a table of `len` cells.
#[inline(always)]
pub(super) fn index_of<G: Keyed>(game: &G, len: usize) -> Result<usize, Halt> {
    match game.dense_key() {
        Some((index, declared)) if index < len && declared == len => Ok(index),
        _ => Err(SearchFault::DenseKey.into()),
    }
}

impl DenseDistanceTable {
    pub(super) fn new(len: usize, memory: &Memory, limiter: &Limiter) -> Result<Self, Limit> {
        let (mut cells, mut charge) = (Vec::new(), Charge::new(memory));
        charge.allocate(len, || cells.try_reserve_exact(len).ok())?;
        advise_huge_pages(&cells);
        loop {
            cells.resize(len.min(cells.len() + CELLS_PER_CHECK), UNREACHED);
            if cells.len() == len {
                return Ok(Self { cells, charge });
            }
            limiter.check_limits()?;
        }
    }

    /// Forgets the distances above `farthest`, or all of them if it is `None`.
    pub(super) fn forget_beyond(&mut self, farthest: Option<u8>) {
        let first_forgotten = farthest.map_or(0, |farthest| farthest + 1);
        for cell in &mut self.cells {
            *cell = if *cell < first_forgotten { *cell } else { UNREACHED };
        }
    }

    /// Fills the table for a puzzle in which a move may gain. A stopped search writes nothing.
    pub(super) fn fill_from_graph<G: Puzzle + Keyed + Clone>(
        &mut self,
        start: &G,
        limiter: &mut Limiter,
    ) -> Result<Status, Error> {
        let (memory, len) = (self.charge.memory(), self.cells.len());
        let mut indices = ChargedVec::new(memory);
        let mut graph = GraphDistances::new(
            |game: &G| Ok(indices.push(index_of(game, len)?)?),
            memory,
            limiter,
        );
        let status = status_of(graph.traverse(start, start.clone()))?;
        if status != Status::Proven {
            return Ok(status);
        }
        // Positions with different keys may share an index, which gets the best of their gains.
        let entries = graph.closed.into_entries();
        for ((_, gain), &index) in entries.into_iter().zip(indices.iter()) {
            let gained = i128::from(gain) - i128::from(gain::start::<G>());
            let cell = &mut self.cells[index];
            let is_best = *cell == UNREACHED || gained > gain::orient::<G>((*cell).into());
            match u8::try_from(gain::orient::<G>(gained)) {
                Ok(distance) if distance != UNREACHED => {
                    *cell = if is_best { distance } else { *cell }
                }
                // A position that is out of range on the poor side may yet share a cell.
                _ if gained < 0 => {}
                _ => return Err(Error::DistanceRange),
            }
        }
        if self.lacks_any(&indices) { Err(Error::DistanceRange) } else { Ok(status) }
    }

    pub(super) fn lacks_any(&self, indices: &[usize]) -> bool {
        indices.iter().any(|&index| self.cells[index] == UNREACHED)
    }
}
