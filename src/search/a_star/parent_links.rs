//! The search tree of A*, as a parent link for each line.

use crate::run::{ChargedVec, Limit, Memory};
use crate::walk::line_from;

/// The number of the empty line, which has no parent.
pub(super) const ROOT: u32 = 0;

/// The lines that the search has admitted, numbered in that order.
///
/// Unlike a [`LineTree`](crate::walk::LineTree) it never frees a line, and so needs no reference
/// counts: the closed set may name any line until the search ends.
pub(super) struct ParentLinks<M> {
    /// For each line after the root, its last move and the line before that move.
    links: ChargedVec<(M, u32)>,
    /// A bit for each of `links`, set once a better line makes that line needless. The root needs no
    /// bit, because it leaves the open list before any other line exists.
    superseded: ChargedVec<u64>,
}

impl<M: Copy> ParentLinks<M> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { links: ChargedVec::new(memory), superseded: ChargedVec::new(memory) }
    }

    /// The number that the next line gets.
    #[inline(always)]
    pub(super) fn next_line(&self) -> u32 {
        self.links.len() as u32 + 1
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mv: M, parent: u32) -> Result<(), Limit> {
        if self.links.len().is_multiple_of(64) {
            self.superseded.push(0)?;
        }
        self.links.push((mv, parent))
    }

    /// The last move of a line, and the line before that move.
    #[inline(always)]
    pub(super) fn parent(&self, line: u32) -> Option<(M, u32)> {
        self.links.get(line.checked_sub(1)? as usize).copied()
    }

    #[inline(always)]
    pub(super) fn supersede(&mut self, line: u32) {
        if let Some(index) = line.checked_sub(1) {
            self.superseded[index as usize / 64] |= 1 << (index % 64);
        }
    }

    #[inline(always)]
    pub(super) fn is_superseded(&self, line: u32) -> bool {
        let is_set = |index| self.superseded[index as usize / 64] >> (index % 64) & 1 == 1;
        line.checked_sub(1).is_some_and(is_set)
    }

    pub(super) fn moves(&self, line: u32) -> Result<Vec<M>, Limit> {
        line_from(line, |line| self.parent(line))
    }
}
