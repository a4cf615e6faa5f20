//! The best lines of the open positions, as linked lists, so that a parent takes over its child's
//! line in constant time however long it is.

use crate::run::{Limit, Memory, try_collect};

pub(super) const EMPTY: u32 = u32::MAX;

pub(super) struct Lines<M> {
    /// A move, and the index of the next.
    links: Vec<(M, u32)>,
    vacant: u32,
    pub(super) memory: Memory,
}

impl<M: Copy> Lines<M> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { links: Vec::new(), vacant: EMPTY, memory: memory.clone() }
    }

    /// The line of `mv` followed by `rest`.
    pub(super) fn prepend(&mut self, mv: M, rest: u32) -> Result<u32, Limit> {
        let index = self.vacant;
        if let Some(link) = self.links.get_mut(index as usize) {
            self.vacant = std::mem::replace(link, (mv, rest)).1;
            return Ok(index);
        }
        self.memory.push(&mut self.links, (mv, rest))?;
        Ok(self.links.len() as u32 - 1)
    }

    #[inline(always)]
    pub(super) fn discard(&mut self, mut line: u32) {
        while line != EMPTY {
            let next = std::mem::replace(&mut self.links[line as usize].1, self.vacant);
            (self.vacant, line) = (line, next);
        }
    }

    pub(super) fn to_vec(&self, line: u32) -> Result<Vec<M>, Limit> {
        let link_at = |index: u32| self.links.get(index as usize);
        try_collect(std::iter::successors(link_at(line), |link| link_at(link.1)).map(|link| link.0))
    }

    pub(super) fn free(self) {
        self.memory.free(self.links);
    }
}
