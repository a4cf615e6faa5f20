//! The graph of all the best plays: the parent links of A*, plus the moves that tie with them.

use std::iter::successors;

use super::parent_links::{ParentLinks, ROOT};
use crate::run::{ChargedVec, Error, Limit, Limiter, Memory};

const NONE: u32 = u32::MAX;

/// What A* records for [`AllBest`](super::AllBest).
pub(super) struct TieLog {
    /// Indexed by the numbers of the parent links.
    lines: ChargedVec<LineRecord>,
    /// Linked lists of further parents. An item is a parent line and the index of the next item.
    tied_parents: ChargedVec<(u32, u32)>,
    /// The lines at which a best play stops.
    goals: ChargedVec<u32>,
}

struct LineRecord {
    gain: i64,
    position: u32,
    /// The head of this line's list in `tied_parents`.
    first_tie: u32,
}

/// A position on a best play: a node of the shortest path DAG. Moves that cost nothing may give
/// that graph cycles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DagNode {
    /// The index of its key.
    pub(super) position: u32,
    /// What the play has gained so far.
    pub(super) gain: i64,
    /// The fewest moves from here to the end of a best play.
    pub(super) moves_left: u32,
}

/// A line that a best play begins with.
struct GoalAncestor {
    line: u32,
    moves_left: u32,
    /// The ways to finish a best play from here that are counted so far, or `None` on overflow.
    plays: Option<u128>,
    /// The moves from here that are on a best play, and whose plays are not yet counted.
    uncounted_moves: u32,
}

impl TieLog {
    pub(super) fn new(memory: &Memory) -> Self {
        let (lines, goals) = (ChargedVec::new(memory), ChargedVec::new(memory));
        Self { lines, tied_parents: ChargedVec::new(memory), goals }
    }

    /// Records the next line, which reaches the position with this number in the closed set.
    pub(super) fn add_line(&mut self, position: u32, gain: i64) -> Result<(), Limit> {
        self.lines.push(LineRecord { gain, position, first_tie: NONE })
    }

    /// Records that a move after `parent` reaches the position of `line`, with the same gain.
    pub(super) fn add_parent(&mut self, line: u32, parent: u32) -> Result<(), Limit> {
        let first_tie = &mut self.lines[line as usize].first_tie;
        self.tied_parents.push((parent, *first_tie))?;
        *first_tie = self.tied_parents.len() as u32 - 1;
        Ok(())
    }

    /// Records that a play stops at `line`. It equals the earlier goals, unless it `is_better`.
    pub(super) fn add_goal(&mut self, line: u32, is_better: bool) -> Result<(), Limit> {
        // A cleared list keeps its capacity, so the memory limit never loses a better play.
        if is_better {
            self.goals.clear();
        }
        self.goals.push(line)
    }

    /// The parents of `line`, once for each move that leads to it.
    fn parents<M: Copy>(&self, links: &ParentLinks<M>, line: u32) -> impl Iterator<Item = u32> {
        let tie = |index: u32| self.tied_parents.get(index as usize);
        let ties =
            successors(tie(self.lines[line as usize].first_tie), move |&&(_, next)| tie(next));
        links.parent(line).map(|(_, parent)| parent).into_iter().chain(ties.map(|tie| tie.0))
    }

    /// Returns the DAG nodes of the best plays, and how many such plays there are.
    pub(super) fn trace_back<M: Copy>(
        &self,
        links: &ParentLinks<M>,
        limiter: &Limiter,
    ) -> Result<(Vec<DagNode>, Result<u128, Error>), Limit> {
        // These lists are part of the answer, which the memory limit does not count.
        let unlimited = &Memory::new(Some(usize::MAX));
        let (mut ancestors, mut index_of) =
            (ChargedVec::new(unlimited), ChargedVec::new(unlimited));
        index_of.reserve(self.lines.len())?;
        index_of.resize(self.lines.len(), NONE);

        // 1. Find the ancestors of the goals, breadth first.
        let mut visit = |line: u32, moves_left: u32, ancestors: &mut ChargedVec<GoalAncestor>| {
            if index_of[line as usize] == NONE {
                index_of[line as usize] = ancestors.len() as u32;
                let plays = Some((moves_left == 0).into());
                ancestors.push(GoalAncestor { line, moves_left, plays, uncounted_moves: 0 })?;
            }
            Ok::<_, Limit>(index_of[line as usize] as usize)
        };
        for &goal in self.goals.iter() {
            visit(goal, 0, &mut ancestors)?;
        }
        let mut dag = ChargedVec::new(unlimited);
        while let Some(&GoalAncestor { line, moves_left, .. }) = ancestors.get(dag.len()) {
            limiter.watch(dag.len())?;
            let LineRecord { gain, position, .. } = self.lines[line as usize];
            dag.push(DagNode { position, gain, moves_left })?;
            for parent in self.parents(links, line) {
                let index = visit(parent, moves_left + 1, &mut ancestors)?;
                ancestors[index].uncounted_moves += 1;
            }
        }

        // 2. Count the plays in topological order. A line before a cycle never becomes ready.
        let (mut ready, mut counted) = (ChargedVec::new(unlimited), 0);
        for goal in ancestors.iter().filter(|ancestor| ancestor.uncounted_moves == 0) {
            ready.push((goal.line, goal.plays))?;
        }
        while let Some((line, plays)) = ready.pop() {
            limiter.watch(counted)?;
            counted += 1;
            for parent in self.parents(links, line) {
                let parent = &mut ancestors[index_of[parent as usize] as usize];
                parent.plays = parent.plays.zip(plays).and_then(|(a, b)| a.checked_add(b));
                parent.uncounted_moves -= 1;
                if parent.uncounted_moves == 0 {
                    ready.push((parent.line, parent.plays))?;
                }
            }
        }
        let count = match ancestors[index_of[ROOT as usize] as usize].plays {
            _ if counted < ancestors.len() => Err(Error::Cycle),
            plays => plays.ok_or(Error::Overflow),
        };
        Ok((dag.into_vec(), count))
    }
}
