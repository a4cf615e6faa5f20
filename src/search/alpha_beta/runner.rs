//! The table and the threads of each phase.

use super::phases::{Passes, Phases, Runner};
use crate::game::TwoPlayer;
use crate::parallel::race;
use crate::run::{Halt, Memory};
use crate::table::{ByKey, Forgetful, KeySource, SharedTable, Table, TableHandle};
use crate::walk::Walker;

/// One thread, with this source of keys.
pub(super) struct Alone<N>(pub(super) N);

impl<G: TwoPlayer, N: KeySource<G>> Runner<G> for Alone<N> {
    const TRANSPOSES: bool = N::TRANSPOSES;

    fn null_windows(&self, phases: &mut Phases<G>, memory: &Memory) -> Result<(), Halt> {
        let memo = ByKey::<N, _>::new(Forgetful::new(Table::new(memory), memory));
        phases.null_windows(memory, memo, Walker::walk)
    }

    fn windows(&self, phases: &mut Phases<G>, memory: &Memory, passes: Passes) -> Result<(), Halt> {
        phases.windows(memory, ByKey::<N, _>::new(Table::new(memory)), passes, Walker::walk)
    }
}

/// So many threads, with this source of keys.
pub(super) struct Racing<N>(pub(super) N, pub(super) usize);

impl<G, N> Runner<G> for Racing<N>
where
    G: TwoPlayer<Move: Send> + Clone + Send,
    N: KeySource<G, Key: Send>,
{
    const TRANSPOSES: bool = N::TRANSPOSES;

    fn null_windows(&self, phases: &mut Phases<G>, memory: &Memory) -> Result<(), Halt> {
        let table = SharedTable::new(memory);
        let new_memo = || ByKey::<N, _>::new(Forgetful::new(TableHandle::new(&table), memory));
        phases.null_windows(memory, new_memo(), |dfs, game| {
            race(dfs, game, self.1, &table.busy, &new_memo)
        })
    }

    fn windows(&self, phases: &mut Phases<G>, memory: &Memory, passes: Passes) -> Result<(), Halt> {
        let table = SharedTable::new(memory);
        let new_memo = || ByKey::<N, _>::new(TableHandle::new(&table));
        phases.windows(memory, new_memo(), passes, |dfs, game| {
            race(dfs, game, self.1, &table.busy, &new_memo)
        })
    }
}
