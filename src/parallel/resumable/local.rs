//! One time slice on the threads of this process.

use std::mem::replace;
use std::time::Duration;

use super::partial_result::{PartialResult, Resumable, SearchBounds};
use super::task_path::{PathCodec, TaskPath};
use crate::game::GameState;
use crate::parallel::Fork;
use crate::parallel::task::{self, TaskOutcome};
use crate::run::{Halt, Limit, Limiter, Stats};
use crate::walk::{Task, TaskFrame, TimeSlice, Visitor, Walker, task_of};

/// A slice searches for at least this many times its overhead: the save before it, and reading its
/// tasks. The overhead grows with the length of the line, so a fixed time would make a deep search
/// quadratic.
pub(super) const SEARCH_PER_OVERHEAD: u32 = 8;
/// The least tasks that a rank donates at once. It can donate only between slices, and in a
/// lopsided tree most subtrees are tiny.
const LEAST_DONATED: usize = 4;

/// When a slice ends. The times and the nodes are as the workers' limiter counts them.
#[derive(Clone, Copy)]
pub(crate) struct SliceBudget {
    /// When the overhead of this slice began.
    pub(super) overhead_since: Duration,
    pub(super) ends_at: Duration,
    pub(super) nodes: u64,
}

/// The search in this process, without the game's types. So the code that saves and dispatches is
/// compiled once, and not for each game. [`TypedWorkers`] is the only implementation.
pub(crate) trait LocalWorkers {
    /// Searches `tasks`, and ends in [`Halt::SliceEnded`] if the budget is spent first.
    fn search_slice(&mut self, tasks: &[TaskPath], budget: SliceBudget) -> TaskOutcome<TaskPath>;
    /// Makes the untried moves nearest the root into tasks of their own.
    fn divide(&mut self, tasks: &mut Vec<TaskPath>) -> Result<(), Halt>;
    /// Runs `job` on a copy of the search that has found nothing yet, and then drops that copy.
    fn with_fresh_search(
        &mut self,
        bounds: SearchBounds,
        job: &mut dyn FnMut(&mut dyn LocalWorkers),
    );

    // These pass on to the methods of `Resumable` and the fields of `Walker`.
    fn partial_result(&mut self) -> Result<PartialResult, Halt>;
    fn merge(&mut self, found: &PartialResult) -> Result<(), Halt>;
    fn prunes(&self) -> bool;
    fn bounds(&self) -> SearchBounds;
    fn limiter(&mut self) -> &mut Limiter;
    fn stats(&self) -> Stats;
    fn add_stats(&mut self, stats: &Stats);
}

type TaskOf<G> = Task<<G as GameState>::Move>;

/// Searches tasks on one thread or several, until the walker's time slice is over.
pub(super) type SearchTasks<'a, G, F> =
    &'a dyn Fn(&mut Walker<G, F>, &mut G, Vec<TaskOf<G>>) -> TaskOutcome<TaskOf<G>>;

pub(super) struct TypedWorkers<'a, G: GameState, F: TaskFrame<G>> {
    pub(super) dfs: &'a mut Walker<G, F>,
    pub(super) game: &'a mut G,
    pub(super) search_tasks: SearchTasks<'a, G, F>,
}

impl<G: GameState, F: TaskFrame<G>> TypedWorkers<'_, G, F> {
    fn codec(&mut self) -> PathCodec<'_, G> {
        PathCodec::new(self.game, &self.dfs.limiter, &self.dfs.memory)
    }

    fn try_slice(
        &mut self,
        paths: &[TaskPath],
        budget: SliceBudget,
    ) -> Result<TaskOutcome<TaskPath>, Halt> {
        // 1. Turn the indices of the saved tasks into moves.
        let tasks =
            paths.iter().map(|path| self.codec().task_at(path)).collect::<Result<_, _>>()?;

        // 2. Search until the budget is spent.
        let dfs = &mut *self.dfs;
        let (now, node_limit) = (dfs.limiter.stats().elapsed, dfs.limiter.node_limit());
        let least_end = now + now.saturating_sub(budget.overhead_since) * SEARCH_PER_OVERHEAD;
        dfs.slice = Some(TimeSlice::until(budget.ends_at.max(least_end)));
        dfs.limiter.set_node_limit(node_limit.min(budget.nodes));
        let TaskOutcome { mut ending, open } = (self.search_tasks)(dfs, self.game, tasks);
        dfs.limiter.set_node_limit(node_limit);
        dfs.slice = None;
        dfs.free_stacks();
        if ending == Err(Limit::Nodes.into()) && budget.nodes < node_limit {
            ending = Err(Halt::SliceEnded);
        }

        // 3. Turn the tasks that are left back into indices.
        let open = match (ending, open) {
            (Ok(()) | Err(Halt::Solved), _) => Vec::new(),
            (Err(halt), Some(open)) if halt == Halt::SliceEnded || halt.limit().is_some() => open,
            // At the end of a slice, only a lack of memory can lose a task.
            (Err(Halt::SliceEnded), None) => return Err(Limit::Memory.into()),
            (Err(halt), _) => return Err(halt),
        };
        let paths = open.into_iter().map(|task| self.codec().path_of_task(&task));
        let mut open = paths.collect::<Result<Vec<_>, _>>()?;
        open.sort_unstable();
        Ok(TaskOutcome { ending, open: Some(open) })
    }
}

impl<G: GameState, F: TaskFrame<G, Search: Resumable<G>>> LocalWorkers for TypedWorkers<'_, G, F> {
    fn search_slice(&mut self, tasks: &[TaskPath], budget: SliceBudget) -> TaskOutcome<TaskPath> {
        self.try_slice(tasks, budget)
            .unwrap_or_else(|halt| TaskOutcome { ending: Err(halt), open: None })
    }

    fn divide(&mut self, tasks: &mut Vec<TaskPath>) -> Result<(), Halt> {
        let Some(path) = tasks.iter_mut().min_by_key(|path| path.first_untried_depth()) else {
            return Ok(());
        };
        let task = self.codec().task_at(path)?;
        let Self { dfs, game, .. } = self;
        let (mut donated_tasks, mut depth) = (Vec::new(), 0);
        let kept = task::replay(dfs, game, dfs.search.root(), &task).and_then(|_| {
            while donated_tasks.len() < LEAST_DONATED && depth < task.len() {
                donated_tasks.extend(task::donate(dfs.stack.frames(), &mut depth, &dfs.memory)?);
            }
            Ok(task_of(dfs.stack.frames(), &dfs.memory)?)
        });
        dfs.stack.unwind(game, 0);
        *path = self.codec().path_of_task(&kept?)?;
        for task in donated_tasks {
            tasks.push(self.codec().path_of_task(&task)?);
        }
        Ok(())
    }

    fn with_fresh_search(
        &mut self,
        bounds: SearchBounds,
        job: &mut dyn FnMut(&mut dyn LocalWorkers),
    ) {
        let mut fresh = self.dfs.search.fork();
        fresh.set_bounds(bounds);
        let own = replace(&mut self.dfs.search, fresh);
        job(self);
        self.dfs.search = own;
    }

    fn partial_result(&mut self) -> Result<PartialResult, Halt> {
        Resumable::partial_result(self.dfs, self.game)
    }

    fn merge(&mut self, found: &PartialResult) -> Result<(), Halt> {
        let Self { dfs, game, .. } = self;
        dfs.search.merge(found, &mut PathCodec::new(game, &dfs.limiter, &dfs.memory))
    }

    fn prunes(&self) -> bool {
        F::Search::PRUNES
    }

    fn bounds(&self) -> SearchBounds {
        self.dfs.search.bounds()
    }

    fn limiter(&mut self) -> &mut Limiter {
        &mut self.dfs.limiter
    }

    fn stats(&self) -> Stats {
        self.dfs.stats(self.dfs.search.pruned())
    }

    fn add_stats(&mut self, stats: &Stats) {
        self.dfs.helper_stats.add_except_nodes_and_time(stats);
    }
}
