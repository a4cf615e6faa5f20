//! Duplicate detection: whether a new line to a position is better than the earlier lines.

use super::{ClosedSet, TableStats};
use crate::game::Keyed;
use crate::run::{Limit, Limiter, Memory};

/// The end of a line, as duplicate detection sees it.
///
/// It is packed so that it adds no padding to a table entry with a small key. The gain comes last,
/// so that it is aligned in an `Option<Label>`, and the compiler does not copy it in pieces.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(crate) struct Label {
    /// The number by which the search knows the line.
    pub(crate) line: u32,
    pub(crate) gain: i64,
}

/// How a new line compares with the earlier lines.
pub(crate) enum Admission {
    /// An earlier line makes the new line needless.
    Refused,
    /// The line with this number reached the same position with the same gain.
    Tied(u32),
    /// The new line is the best so far. A [`ClosedSet`] gives the number of its position.
    Admitted(u32),
}

/// What `AStar` and `Beam` ask of their table: a [`ClosedSet`], the
/// [`ParetoFronts`](super::ParetoFronts) of a dominance relation, or `()` for no table.
pub(crate) trait DuplicateDetector<G>: TableStats {
    /// Judges a line that ends at `game`, and records it if it is admitted. It calls `supersede`
    /// with the number of each earlier line that the new line makes needless.
    fn admit(
        &mut self,
        game: &G,
        label: Label,
        limiter: &mut Limiter,
        supersede: impl FnMut(u32),
    ) -> Result<Admission, Limit>;

    /// Forgets all lines. The search then repeats work, but its answer stays right.
    fn clear(&mut self);

    /// Whether the table should be cleared, to leave memory for the rest of the search.
    fn is_too_large(&self) -> bool {
        false
    }

    /// The heap that the key of `game` owns, if the memory limit counts it.
    fn heap_of_key(game: &G, memory: &Memory) -> usize;

    /// Does what [`ClosedSet::restore`] does. Only a closed set holds whole positions.
    fn restore(&self, _number: u32, _game: &mut G) {}
}

impl<G> DuplicateDetector<G> for () {
    #[inline(always)]
    fn admit(
        &mut self,
        _: &G,
        _: Label,
        _: &mut Limiter,
        _: impl FnMut(u32),
    ) -> Result<Admission, Limit> {
        Ok(Admission::Admitted(0))
    }

    fn clear(&mut self) {}

    fn heap_of_key(_: &G, _: &Memory) -> usize {
        0
    }
}

impl<G: Keyed> DuplicateDetector<G> for ClosedSet<G::Key, Label> {
    #[inline(always)]
    fn admit(
        &mut self,
        game: &G,
        label: Label,
        limiter: &mut Limiter,
        mut supersede: impl FnMut(u32),
    ) -> Result<Admission, Limit> {
        let (number, old) = self.insert(game, label, |old| label.gain > old.gain, limiter)?;
        match old {
            Some(old) if old.gain > label.gain => return Ok(Admission::Refused),
            Some(old) if old.gain == label.gain => return Ok(Admission::Tied(old.line)),
            Some(old) => supersede(old.line),
            None => {}
        }
        Ok(Admission::Admitted(number))
    }

    fn clear(&mut self) {
        self.clear();
    }

    fn heap_of_key(game: &G, memory: &Memory) -> usize {
        if memory.counts_heap_of::<G::Key>() { memory.heap_of_key(&game.key()) } else { 0 }
    }

    #[inline(always)]
    fn restore(&self, number: u32, game: &mut G) {
        self.restore(number, game);
    }
}
