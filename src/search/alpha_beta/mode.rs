//! The runners of each mode: with a table or without, on one thread or on several.

use super::by_path::{ByPath, PathRunner};
use super::pvs::RootSearch;
use super::runner::{Run, Runner};
use super::solver::Bracket;
use crate::game::{GameState, Keyed, TwoPlayer};
use crate::run::Memory;
use crate::run::mode::{Memoized, OneThread, Plain, Threads};
use crate::table::{TableHandle, TwoPlayerTable};

pub(super) type PvsRunner<'a, G> = Box<dyn Run<G, RootSearch<<G as GameState>::Move>> + 'a>;
pub(super) type SolverRunner<'a, G> = Box<dyn Run<G, Bracket<<G as GameState>::Move>> + 'a>;

/// The type parameters `(M, T)` of an `AlphaBeta` that can search `G`. Each runner's table takes
/// its bytes from `memory`.
pub(super) trait Mode<G: TwoPlayer> {
    fn pvs<'a>(threads: usize, memory: &Memory) -> PvsRunner<'a, G>
    where
        G: 'a;

    /// Only a mode with a transposition table has a solver.
    fn solver<'a>(_threads: usize, _: &Memory) -> Option<SolverRunner<'a, G>>
    where
        G: 'a,
    {
        None
    }
}

impl<G: TwoPlayer> Mode<G> for (Plain, OneThread) {
    /// `Plain` gives no position a key, so the code of the table compiles away.
    fn pvs<'a>(_: usize, memory: &Memory) -> PvsRunner<'a, G>
    where
        G: 'a,
    {
        Box::new(Runner::one_thread(TwoPlayerTable::<Plain, _, _>::new(memory)))
    }
}

impl<G: TwoPlayer + Keyed> Mode<G> for (Memoized, OneThread) {
    fn pvs<'a>(_: usize, memory: &Memory) -> PvsRunner<'a, G>
    where
        G: 'a,
    {
        Box::new(Runner::one_thread(TwoPlayerTable::<Memoized, _, _>::new(memory)))
    }

    fn solver<'a>(_: usize, memory: &Memory) -> Option<SolverRunner<'a, G>>
    where
        G: 'a,
    {
        let table = TwoPlayerTable::<Memoized, _, _>::new(memory).with_front_cache();
        Some(Box::new(Runner::one_thread(table)))
    }
}

impl<G: TwoPlayer<Move: Send + Sync> + Clone + Send> Mode<G> for (Plain, Threads) {
    fn pvs<'a>(threads: usize, memory: &Memory) -> PvsRunner<'a, G>
    where
        G: 'a,
    {
        if threads == 1 {
            return <(Plain, OneThread)>::pvs(threads, memory);
        }
        Box::new(PathRunner(Runner::parallel(threads, memory, TableHandle::<ByPath, _, _>::new)))
    }
}

impl<G> Mode<G> for (Memoized, Threads)
where
    G: TwoPlayer<Move: Send + Sync> + Keyed<Key: Send + Sync> + Clone + Send,
{
    fn pvs<'a>(threads: usize, memory: &Memory) -> PvsRunner<'a, G>
    where
        G: 'a,
    {
        if threads == 1 {
            return <(Memoized, OneThread)>::pvs(threads, memory);
        }
        Box::new(Runner::parallel(threads, memory, TableHandle::<Memoized, _, _>::new))
    }

    fn solver<'a>(threads: usize, memory: &Memory) -> Option<SolverRunner<'a, G>>
    where
        G: 'a,
    {
        if threads == 1 {
            return <(Memoized, OneThread)>::solver(threads, memory);
        }
        let new_handle = |table: &_| TableHandle::<Memoized, _, _>::new(table).with_front_cache();
        Some(Box::new(Runner::parallel(threads, memory, new_handle)))
    }
}
