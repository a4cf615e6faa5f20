//! Tasks and lines without the game's types, as a file or another process gets them.

use std::num::NonZeroUsize;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::digest::{DIGESTED_MOVES, Digest};
use crate::game::GameState;
use crate::run::{Halt, Limit, Limiter, Memory, SearchFault};
use crate::walk::{Branch, Task, UndoStack};

/// The `index` and `next` of a [`Branch`].
type Indices = (usize, Option<NonZeroUsize>);

/// A [`Task`] that names its moves by their index. Paths sort in depth-first order.
///
/// A path may outlive its search, so it is not charged to the search's memory. Instead it is far
/// smaller than the undo stack of the same line, and its clones share it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct TaskPath {
    line: Arc<Vec<Indices>>,
    /// A digest of the moves of each position on the line, in their order.
    order: String,
}

impl TaskPath {
    /// The whole tree.
    pub(super) fn root() -> Self {
        Self { line: Arc::default(), order: Digest::new().to_string() }
    }

    /// The least depth at which the task may have an untried move.
    pub(super) fn first_untried_depth(&self) -> usize {
        self.line.iter().position(|(_, next)| next.is_some()).unwrap_or(usize::MAX)
    }
}

/// Converts between moves and their indices by playing them. It leaves the game as it was.
pub(crate) struct PathCodec<'a, G> {
    game: &'a mut G,
    limiter: &'a Limiter,
    memory: &'a Memory,
}

impl<'a, G: GameState> PathCodec<'a, G> {
    pub(crate) fn new(game: &'a mut G, limiter: &'a Limiter, memory: &'a Memory) -> Self {
        Self { game, limiter, memory }
    }

    pub(crate) fn game(&mut self) -> &mut G {
        self.game
    }

    pub(crate) fn task_at(&mut self, path: &TaskPath) -> Result<Task<G::Move>, Halt> {
        let mut task = Task::new(self.memory);
        task.reserve(path.line.len())?;
        let order = self.trace(path.line.len(), &mut |game, depth| {
            let (index, next) = path.line[depth];
            let branch = Branch { mv: game.moves().into_iter().nth(index)?, index, next };
            task.push_reserved(branch);
            next.is_none_or(|next| next.get() > index).then_some(branch)
        })?;
        if order == path.order { Ok(task) } else { Err(SearchFault::MoveOrder.into()) }
    }

    pub(super) fn path_of_task(&mut self, task: &[Branch<G::Move>]) -> Result<TaskPath, Halt> {
        self.path_of(task.len(), &mut |_, depth| Some(task[depth]))
    }

    /// The path of the task that is just the subtree after `moves`.
    pub(crate) fn path_of_line(
        &mut self,
        mut moves: impl ExactSizeIterator<Item = G::Move>,
    ) -> Result<TaskPath, Halt> {
        self.path_of(moves.len(), &mut |game, _| {
            let mv = moves.next()?;
            let index = game.moves().into_iter().position(|listed| listed == mv)?;
            Some(Branch { mv, index, next: None })
        })
    }

    fn path_of(&mut self, length: usize, branch_at: BranchAt<G>) -> Result<TaskPath, Halt> {
        let mut line = Vec::new();
        line.try_reserve_exact(length).or(Err(Limit::Memory))?;
        let order = self.trace(length, &mut |game, depth| {
            branch_at(game, depth).inspect(|branch| line.push((branch.index, branch.next)))
        })?;
        Ok(TaskPath { line: Arc::new(line), order })
    }

    /// Plays a line of `length` moves, checks that each is at its index, and returns the digest of
    /// the moves of its positions.
    fn trace(&mut self, length: usize, branch_at: BranchAt<G>) -> Result<String, Halt> {
        let Self { game, limiter, memory } = self;
        let (mut stack, mut order) = (UndoStack::<G, ()>::new(memory), Digest::new());
        let traced = (0..length).try_for_each(|depth| {
            limiter.watch_overtime(depth)?;
            let Branch { mv, index, next } =
                branch_at(game, depth).ok_or(SearchFault::MoveOrder)?;
            let digested = next.map_or(index, NonZeroUsize::get).saturating_add(DIGESTED_MOVES);
            let mut is_at_its_index = false;
            for (at, listed) in game.moves().into_iter().take(digested).enumerate() {
                order.add(listed);
                is_at_its_index |= at == index && listed == mv;
            }
            if !is_at_its_index {
                return Err(Halt::Fault(SearchFault::MoveOrder));
            }
            Ok(stack.play(game, mv, ())?)
        });
        stack.unwind(game, 0);
        traced.map(|()| order.to_string())
    }
}

/// Gives the next step of a line, from the position and its depth. `None` if the position lacks it.
type BranchAt<'a, G> = &'a mut dyn FnMut(&G, usize) -> Option<Branch<<G as GameState>::Move>>;
