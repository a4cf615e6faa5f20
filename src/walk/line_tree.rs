//! Several lines of a depth-first search, as a tree of parent links with reference counts.

use crate::run::{ChargedVec, Limit, Memory, try_collect};

/// A counted reference to a line. It is valid until it is released.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineId(u32);

struct Link<M> {
    /// The last move and the line before that move. It is `None` for the empty line, and while the
    /// move is still applied.
    parent: Option<(M, LineId)>,
    references: u32,
}

/// Like a [`BestLine`](super::BestLine), a line is written as the search takes its moves back. So
/// keeping a line takes constant time, however long the line is.
pub(crate) struct LineTree<M> {
    links: ChargedVec<Link<M>>,
    vacant: ChargedVec<LineId>,
    /// The links on the current line whose moves are not yet written, with their depths. Each
    /// holds a reference.
    unwritten: ChargedVec<(usize, LineId)>,
}

impl<M: Copy> LineTree<M> {
    pub(crate) fn new(memory: &Memory) -> Self {
        let (links, vacant) = (ChargedVec::new(memory), ChargedVec::new(memory));
        Self { links, vacant, unwritten: ChargedVec::new(memory) }
    }

    /// Records that the next walk starts at the end of `line`.
    pub(crate) fn start_from(&mut self, line: LineId) {
        while let Some((_, before)) = self.unwritten.pop() {
            self.release(before);
        }
        self.links[line.0 as usize].references += 1;
        self.unwritten.push_reserved((0, line));
    }

    /// The line to the current position, which is `depth` moves from the start of the walk.
    pub(crate) fn current(&mut self, depth: usize) -> Result<LineId, Limit> {
        // Taking the moves back must not fail, and may need a link for each.
        let links = self.links.len() + (depth + 1).saturating_sub(self.vacant.len());
        self.links.reserve(links)?;
        self.vacant.reserve(links)?;
        self.unwritten.reserve(self.unwritten.len() + 1)?;
        Ok(self.share_link(depth))
    }

    fn share_link(&mut self, depth: usize) -> LineId {
        let line = match self.unwritten.last() {
            Some(&(at, line)) if at == depth => line,
            _ => self.new_link(depth),
        };
        self.links[line.0 as usize].references += 1;
        line
    }

    fn new_link(&mut self, depth: usize) -> LineId {
        let line = self.vacant.pop().unwrap_or_else(|| {
            self.links.push_reserved(Link { parent: None, references: 0 });
            LineId(self.links.len() as u32 - 1)
        });
        self.links[line.0 as usize].references = 1;
        self.unwritten.push_reserved((depth, line));
        line
    }

    /// Records that the move at `depth` was taken back.
    #[inline(always)]
    pub(crate) fn leave(&mut self, mv: M, depth: usize) {
        if let Some((_, line)) = self.unwritten.pop_if(|&mut (at, _)| at > depth) {
            self.write(line, mv, depth);
        }
    }

    #[cold]
    fn write(&mut self, line: LineId, mv: M, depth: usize) {
        self.links[line.0 as usize].parent = Some((mv, self.share_link(depth)));
        self.release(line);
    }

    /// Drops one reference to `line`, and frees the links that no other line uses.
    pub(crate) fn release(&mut self, mut line: LineId) {
        loop {
            let link = &mut self.links[line.0 as usize];
            link.references -= 1;
            if link.references > 0 {
                return;
            }
            self.vacant.push_reserved(line);
            let Some((_, before)) = link.parent.take() else { return };
            line = before;
        }
    }

    /// The moves of a line. Call it between walks, when every move is written.
    pub(crate) fn moves(&self, line: LineId) -> Result<Vec<M>, Limit> {
        line_from(line, |line| self.links[line.0 as usize].parent)
    }
}

/// The moves of the line that ends at `end`, by following the `parent` links.
pub(crate) fn line_from<M, P: Copy>(
    end: P,
    parent: impl Fn(P) -> Option<(M, P)>,
) -> Result<Vec<M>, Limit> {
    let backwards = std::iter::successors(parent(end), |&(_, before)| parent(before));
    let mut moves = try_collect(backwards.map(|(mv, _)| mv))?;
    moves.reverse();
    Ok(moves)
}
