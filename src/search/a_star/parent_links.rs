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
    /// A bit for each line that a better line has made needless. The list ends at the last such
    /// line, so it stays empty in breadth-first search.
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
        self.links.push((mv, parent))
    }

    /// The last move of a line, and the line before that move.
    #[inline(always)]
    pub(super) fn parent(&self, line: u32) -> Option<(M, u32)> {
        self.links.get(line.checked_sub(1)? as usize).copied()
    }

    /// Marks a line as needless, if there is memory for that. Expanding it would only waste time.
    #[inline(always)]
    pub(super) fn supersede(&mut self, line: u32) {
        let word = line as usize / 64;
        if word >= self.superseded.len() && self.superseded.reserve(word + 1).is_ok() {
            self.superseded.resize(word + 1, 0);
        }
        if let Some(bits) = self.superseded.get_mut(word) {
            *bits |= 1 << (line % 64);
        }
    }

    #[inline(always)]
    pub(super) fn is_superseded(&self, line: u32) -> bool {
        self.superseded.get(line as usize / 64).is_some_and(|bits| bits >> (line % 64) & 1 == 1)
    }

    pub(super) fn moves(&self, line: u32) -> Result<Vec<M>, Limit> {
        line_from(line, |line| self.parent(line))
    }
}
