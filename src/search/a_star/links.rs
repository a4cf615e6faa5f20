//! The lines that a best-first search has found, each as its last move and the line before it.

use crate::run::{Limit, Memory};
use crate::walk::line_from;

/// A line has a number, which is also its tag among the arrivals. The empty line has 0.
pub(super) struct Links<M> {
    steps: Vec<(M, u32)>,
    /// A bit for each line to whose position a better one has been found.
    superseded: Vec<u64>,
    memory: Memory,
}

impl<M: Copy> Links<M> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { steps: Vec::new(), superseded: vec![0], memory: memory.clone() }
    }

    /// The number of the next line, which is how many there are.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.steps.len() + 1
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mv: M, before: u32) -> Result<(), Limit> {
        if self.len().is_multiple_of(64) {
            self.memory.push(&mut self.superseded, 0)?;
        }
        self.memory.push(&mut self.steps, (mv, before))
    }

    /// The last move of a line, and the line before it.
    #[inline(always)]
    pub(super) fn back(&self, line: u32) -> Option<(M, u32)> {
        self.steps.get((line as usize).wrapping_sub(1)).copied()
    }

    #[inline(always)]
    pub(super) fn supersede(&mut self, line: u32) {
        self.superseded[line as usize / 64] |= 1 << (line % 64);
    }

    #[inline(always)]
    pub(super) fn is_superseded(&self, line: u32) -> bool {
        self.superseded[line as usize / 64] >> (line % 64) & 1 == 1
    }

    pub(super) fn moves(&self, line: u32) -> Result<Vec<M>, Limit> {
        line_from(line, |line| self.back(line))
    }
}
