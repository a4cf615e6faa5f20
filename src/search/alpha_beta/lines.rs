//! Principal variations: the lines of best play.

use super::node::{NO_LINE, Proof};
use crate::run::{ChargedVec, Limit, Memory, try_collect};

/// The principal variation of the root, with its value from the side of the player to move.
#[derive(Clone)]
pub(super) struct RootLine<M> {
    /// The value in points.
    pub(super) value: i64,
    /// The value in the scale of the search that found it.
    pub(super) scaled: i64,
    pub(super) proof: Proof,
    pub(super) moves: Vec<M>,
}

impl<M> RootLine<M> {
    pub(super) fn guess(value: i64, mv: M) -> Self {
        Self { value, scaled: value, proof: Proof::NONE, moves: vec![mv] }
    }

    pub(super) fn proven(value: i64, moves: Vec<M>) -> Self {
        Self { value, scaled: value, proof: Proof::WHOLE, moves }
    }

    pub(super) fn is_guess(&self) -> bool {
        !self.proof.line
    }

    /// Whether the player whom the value favours is proven to get at least that much.
    pub(super) fn has_proven_winner(&self) -> bool {
        self.value > 0 && self.proof.lower || self.value < 0 && self.proof.upper
    }
}

/// The principal variations of the positions that are being searched. Each is a linked list, named
/// by the index of its first link, so a parent takes over its child's line in constant time.
pub(super) struct PvTable<M> {
    /// A move, and the index of the next link.
    links: ChargedVec<(M, u32)>,
    /// The first link of the free list.
    free: u32,
}

impl<M: Copy> PvTable<M> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { links: ChargedVec::new(memory), free: NO_LINE }
    }

    pub(super) fn memory(&self) -> &Memory {
        self.links.memory()
    }

    /// The line of `mv` followed by `rest`.
    pub(super) fn prepend(&mut self, mv: M, rest: u32) -> Result<u32, Limit> {
        let index = self.free;
        if let Some(link) = self.links.get_mut(index as usize) {
            self.free = std::mem::replace(link, (mv, rest)).1;
            return Ok(index);
        }
        self.links.push((mv, rest))?;
        Ok(self.links.len() as u32 - 1)
    }

    #[inline(always)]
    pub(super) fn discard(&mut self, mut line: u32) {
        while line != NO_LINE {
            let next = std::mem::replace(&mut self.links[line as usize].1, self.free);
            (self.free, line) = (line, next);
        }
    }

    pub(super) fn to_vec(&self, line: u32) -> Result<Vec<M>, Limit> {
        let link_at = |index: u32| self.links.get(index as usize);
        try_collect(std::iter::successors(link_at(line), |link| link_at(link.1)).map(|link| link.0))
    }
}
