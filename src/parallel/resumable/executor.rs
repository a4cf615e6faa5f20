//! The resumable executor. It runs the loops that track the index of each move, one time slice
//! after another.

use std::mem::replace;

use super::local::{SearchTasks, TypedWorkers};
use super::partial_result::{Resumable, SearchBounds};
use super::run::ResumableRun;
use crate::game::{Keyed, Puzzle};
use crate::parallel::algorithm::{Algorithm, new_walker};
use crate::parallel::race::race_with;
use crate::parallel::split::split;
use crate::parallel::{Fork, Part, task};
use crate::run::mode::Memoized;
use crate::run::{Error, Report};
use crate::table::{PuzzleTable, SharedTable, TableHandle};
use crate::walk::{MemoizedDfs, PlainDfs, TaskFrame, Walker};

/// Without a table, the threads split the open tasks among them.
pub(in crate::parallel) fn execute_plain<G, A>(
    algorithm: &A,
    game: &mut G,
) -> Result<Report<A::Answer>, Error>
where
    G: Puzzle<Move: Send> + Clone + Send,
    A: Algorithm<G, Visitor: Send>,
{
    let (memory, threads) = (&algorithm.settings().memory(), algorithm.settings().threads);
    let dfs: PlainDfs<G, _, true> = new_walker(algorithm, game, memory, ());
    solve_in_slices(algorithm, dfs, game, &|dfs, game, tasks| split(dfs, game, threads, tasks))
}

/// With a table, the open tasks are searched in turn, and all threads race through each.
pub(in crate::parallel) fn execute_memoized<G, A>(
    algorithm: &A,
    game: &mut G,
) -> Result<Report<A::Answer>, Error>
where
    G: Puzzle<Move: Send + Sync> + Keyed<Key: Send + Sync> + Clone + Send,
    A: Algorithm<G, Visitor: Send>,
{
    let (memory, threads) = (&algorithm.settings().memory(), algorithm.settings().threads);
    if threads == 1 {
        let table = PuzzleTable::new(memory);
        let dfs: MemoizedDfs<G, _, _, true> = new_walker(algorithm, game, memory, table);
        return solve_in_slices(algorithm, dfs, game, &|dfs, game, tasks| {
            task::search_in_turn(dfs, tasks, |dfs, task| task::search(dfs, game, task, None))
        });
    }
    let table = SharedTable::new(memory);
    let new_handle = || TableHandle::<Memoized, _, _>::new(&table);
    let dfs: MemoizedDfs<G, _, _, true> = new_walker(algorithm, game, memory, new_handle());
    solve_in_slices(algorithm, dfs, game, &|dfs, game, tasks| {
        task::search_in_turn(dfs, tasks, |dfs, task| {
            // The winner's count replaces the leader's, so earlier tasks' counts wait aside.
            let fresh = dfs.search.fork();
            let earlier = replace(&mut dfs.search, fresh);
            let ending =
                race_with(dfs, game, threads, &table.busy, &new_handle, &|dfs, game, on_poll| {
                    task::search(dfs, game, task, Some(on_poll))
                });
            let found = replace(&mut dfs.search, earlier);
            dfs.search.join(found, Part::Disjoint).and(ending)
        })
    })
}

fn solve_in_slices<G: Puzzle, A: Algorithm<G>, F: TaskFrame<G, Search = A::Visitor>>(
    algorithm: &A,
    mut dfs: Walker<G, F>,
    game: &mut G,
    search_tasks: SearchTasks<'_, G, F>,
) -> Result<Report<A::Answer>, Error> {
    let mut run =
        ResumableRun::open(algorithm.resume_options(), algorithm.checkpoint_name(), game)?;
    dfs.search.set_bounds(SearchBounds { pass: run.stored_pass(), ..dfs.search.bounds() });
    let outcome = algorithm.search_with(&mut dfs, game, &mut |dfs, game| {
        run.walk(&mut TypedWorkers { dfs, game, search_tasks })
    });
    run.finish(outcome.as_ref().ok().map(|report| report.status)).and(outcome)
}
