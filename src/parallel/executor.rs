//! Runs an [`Algorithm`] in the mode that the type of its search names.
//!
//! | Mode | Loop | Workers |
//! |---|---|---|
//! | `(Plain, OneThread)` | plain | the calling thread |
//! | `(Memoized, OneThread)` | memoized | the calling thread |
//! | `(Plain, Threads)` | plain | threads that [`split`] the tree |
//! | `(Memoized, Threads)` | memoized | threads that [`race`] through a shared table |
//!
//! Given a checkpoint or MPI ranks, the last two modes hand the search to `resumable/executor.rs`.

use super::algorithm::{Algorithm, new_walker};
use super::race::race;
use super::split::split;
use crate::game::{Keyed, Puzzle};
use crate::run::mode::{Memoized, OneThread, Plain, Threads};
use crate::run::{Error, Report};
use crate::table::{PuzzleTable, SharedTable, TableHandle};
use crate::walk::{MemoizedDfs, PlainDfs, Task, Walker};

/// A mode that can run `A` on `G`. Each mode asks of the game only what it needs.
pub(crate) trait Executor<G: Puzzle, A: Algorithm<G>> {
    fn execute(algorithm: &A, game: &mut G) -> Result<Report<A::Answer>, Error>;
}

impl<G: Puzzle, A: Algorithm<G>> Executor<G, A> for (Plain, OneThread) {
    #[inline]
    fn execute(algorithm: &A, game: &mut G) -> Result<Report<A::Answer>, Error> {
        let memory = &algorithm.settings().memory();
        let mut dfs: PlainDfs<G, _> = new_walker(algorithm, game, memory, ());
        algorithm.search_with(&mut dfs, game, &mut PlainDfs::walk_alone)
    }
}

impl<G: Puzzle + Keyed, A: Algorithm<G>> Executor<G, A> for (Memoized, OneThread) {
    fn execute(algorithm: &A, game: &mut G) -> Result<Report<A::Answer>, Error> {
        let memory = &algorithm.settings().memory();
        let table = PuzzleTable::new(memory);
        let mut dfs: MemoizedDfs<G, _, _> = new_walker(algorithm, game, memory, table);
        algorithm.search_with(&mut dfs, game, &mut Walker::walk)
    }
}

impl<G, A> Executor<G, A> for (Plain, Threads)
where
    G: Puzzle + Clone + Send,
    G::Move: Send + Sync,
    A: Algorithm<G, Visitor: Send>,
{
    fn execute(algorithm: &A, game: &mut G) -> Result<Report<A::Answer>, Error> {
        #[cfg(feature = "checkpoint")]
        if algorithm.resume_options().is_resumable() {
            return super::resumable::execute_plain(algorithm, game);
        }
        let threads = algorithm.settings().threads;
        if threads == 1 {
            return <(Plain, OneThread)>::execute(algorithm, game);
        }
        let memory = &algorithm.settings().memory();
        let mut dfs: PlainDfs<G, _> = new_walker(algorithm, game, memory, ());
        algorithm.search_with(&mut dfs, game, &mut |dfs, game| {
            split(dfs, game, threads, vec![Task::new(memory)]).ending
        })
    }
}

impl<G, A> Executor<G, A> for (Memoized, Threads)
where
    G: Puzzle + Keyed + Clone + Send,
    G::Move: Send + Sync,
    G::Key: Send + Sync,
    A: Algorithm<G, Visitor: Send>,
{
    fn execute(algorithm: &A, game: &mut G) -> Result<Report<A::Answer>, Error> {
        #[cfg(feature = "checkpoint")]
        if algorithm.resume_options().is_resumable() {
            return super::resumable::execute_memoized(algorithm, game);
        }
        let threads = algorithm.settings().threads;
        if threads == 1 {
            return <(Memoized, OneThread)>::execute(algorithm, game);
        }
        let memory = &algorithm.settings().memory();
        let table = SharedTable::new(memory);
        let new_handle = || TableHandle::<Memoized, _, _>::new(&table);
        // This is the walker type of `execute_memoized`, so that the loop is compiled only once.
        // Beside a probe of the shared table, its move index costs nothing.
        let mut dfs: MemoizedDfs<G, _, _, true> = new_walker(algorithm, game, memory, new_handle());
        algorithm.search_with(&mut dfs, game, &mut |dfs, game| {
            race(dfs, game, threads, &table.busy, &new_handle)
        })
    }
}
