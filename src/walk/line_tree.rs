//! Several lines of a search, which share their beginnings.

use crate::run::{Limit, Memory, try_collect};

/// A line, until it is released.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineId(u32);

struct Link<M> {
    /// The last move and the line before it. `None` for the empty line, and while the move is
    /// applied.
    back: Option<(M, LineId)>,
    users: u32,
}

/// Like a [`BestLine`](super::BestLine), a line is written as the search takes its moves back. So
/// naming one takes constant time, however long it is.
pub(crate) struct LineTree<M> {
    links: Vec<Link<M>>,
    vacant: Vec<LineId>,
    /// The positions of the current line that have a link, with their depths. Each counts as a
    /// user.
    open: Vec<(usize, LineId)>,
    memory: Memory,
}

impl<M: Copy> LineTree<M> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { links: Vec::new(), vacant: Vec::new(), open: Vec::new(), memory: memory.clone() }
    }

    /// Hears that the next walk starts at the end of `line`.
    pub(crate) fn start_from(&mut self, line: LineId) {
        while let Some((_, before)) = self.open.pop() {
            self.release(before);
        }
        self.links[line.0 as usize].users += 1;
        self.open.push((0, line));
    }

    /// The line to the current position, which is `depth` moves from the start of the walk.
    pub(crate) fn current(&mut self, depth: usize) -> Result<LineId, Limit> {
        // Taking the moves back must not fail, and may need a link for each.
        let links = self.links.len() + (depth + 1).saturating_sub(self.vacant.len());
        self.memory.reserve(&mut self.links, links)?;
        self.memory.reserve(&mut self.vacant, links)?;
        let open = self.open.len() + 1;
        self.memory.reserve(&mut self.open, open)?;
        Ok(self.use_link(depth))
    }

    fn use_link(&mut self, depth: usize) -> LineId {
        let line = match self.open.last() {
            Some(&(at, line)) if at == depth => line,
            _ => self.open_link(depth),
        };
        self.links[line.0 as usize].users += 1;
        line
    }

    fn open_link(&mut self, depth: usize) -> LineId {
        let line = self.vacant.pop().unwrap_or_else(|| {
            self.links.push(Link { back: None, users: 0 });
            LineId(self.links.len() as u32 - 1)
        });
        self.links[line.0 as usize].users = 1;
        self.open.push((depth, line));
        line
    }

    /// Hears that the move at `depth` was taken back.
    #[inline(always)]
    pub(crate) fn leave(&mut self, mv: M, depth: usize) {
        if let Some((_, line)) = self.open.pop_if(|&mut (at, _)| at > depth) {
            self.write(line, mv, depth);
        }
    }

    #[cold]
    fn write(&mut self, line: LineId, mv: M, depth: usize) {
        self.links[line.0 as usize].back = Some((mv, self.use_link(depth)));
        self.release(line);
    }

    pub(crate) fn release(&mut self, mut line: LineId) {
        loop {
            let link = &mut self.links[line.0 as usize];
            link.users -= 1;
            if link.users > 0 {
                return;
            }
            self.vacant.push(line);
            let Some((_, before)) = link.back.take() else { return };
            line = before;
        }
    }

    /// The moves of a line, between walks.
    pub(crate) fn moves(&self, line: LineId) -> Result<Vec<M>, Limit> {
        line_from(line, |line| self.links[line.0 as usize].back)
    }
}

/// The moves of the line that ends at `end`, given the way `back` from each place on it.
pub(crate) fn line_from<M, P: Copy>(
    end: P,
    back: impl Fn(P) -> Option<(M, P)>,
) -> Result<Vec<M>, Limit> {
    let backwards = std::iter::successors(back(end), |&(_, before)| back(before));
    let mut moves = try_collect(backwards.map(|(mv, _)| mv))?;
    moves.reverse();
    Ok(moves)
}
