//! The runner: a transposition table, and the threads that walk the tree with it.

use std::hash::Hash;
use std::mem::take;
use std::sync::Arc;

use super::entry::Entry;
use super::history::History;
use super::lines::RootLine;
use super::node::NO_HORIZON;
use super::pvs::{Pvs, RootSearch};
use crate::game::TwoPlayer;
use crate::parallel::{Fork, race};
use crate::run::{Halt, Limiter, Memory, Stats};
use crate::table::{KeySource, SharedTable, TableStats, TranspositionTable};
use crate::walk::{CutoffDfs, Negamax, Walker};

/// What an engine lends to each of its walks.
pub(super) struct Workspace {
    pub(super) memory: Memory,
    pub(super) limiter: Limiter,
    pub(super) history: History,
    /// The least depth to which the latest walk has backed up a value.
    pub(super) shallowest_backup: usize,
    /// The statistics so far, except those that the limiter and the runners' tables keep.
    pub(super) stats: Stats,
}

/// A [`Runner`] whose type of table is hidden, so that the engine is compiled once for each game.
/// `Job` is a `RootSearch` for principal variation search, or a `Bracket` for the solver.
pub(super) trait Run<G: TwoPlayer, Job>: TableStats {
    fn run(
        &mut self,
        game: &mut G,
        job: &mut Job,
        workspace: &mut Workspace,
    ) -> Result<RootLine<G::Move>, Halt>;
}

/// Walks the tree once, on one thread or on several.
pub(super) type WalkFn<'a, G, S, M> =
    dyn Fn(&mut CutoffDfs<G, S, M>, &mut G) -> Result<(), Halt> + 'a;

/// Runs searches of type `S` on one table, which it keeps from each search to the next.
pub(super) struct Runner<'a, G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> {
    /// `None` while a walker has the table.
    table: Option<M>,
    pub(super) walk: Box<WalkFn<'a, G, S, M>>,
}

impl<'a, G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> Runner<'a, G, S, M> {
    pub(super) fn one_thread(table: M) -> Self
    where
        Self: 'a,
    {
        Self { table: Some(table), walk: Box::new(Walker::walk) }
    }

    /// The threads [`race`] on one shared table. `new_handle` makes each thread's access to it.
    pub(super) fn parallel<K: Eq + Hash + Send + 'a>(
        threads: usize,
        memory: &Memory,
        new_handle: impl Fn(&Arc<SharedTable<K, S::Entry>>) -> M + Sync + 'a,
    ) -> Self
    where
        G: Clone + Send,
        S: Negamax<G, Entry: Send + 'a> + Fork + Send,
    {
        let shared = SharedTable::new(memory);
        Self {
            table: Some(new_handle(&shared)),
            walk: Box::new(move |leader, game| {
                race(leader, game, threads, &shared.busy, &|| new_handle(&shared))
            }),
        }
    }

    /// Lends the table and the limiter to a new walker.
    pub(super) fn start(&mut self, search: S, workspace: &Workspace) -> CutoffDfs<G, S, M> {
        let table = self.table.take().expect("`finish` has returned the table");
        Walker::new(search, table, workspace.limiter.duplicate(), &workspace.memory)
    }

    /// Takes back what `start` has lent, and returns the search.
    pub(super) fn finish(&mut self, walker: CutoffDfs<G, S, M>, workspace: &mut Workspace) -> S {
        let (search, table, limiter) = walker.into_parts(&mut workspace.stats);
        (self.table, workspace.limiter) = (Some(table), limiter);
        search
    }
}

impl<G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> TableStats
    for Runner<'_, G, S, M>
{
    fn count_into(&self, stats: &mut Stats) {
        self.table.iter().for_each(|table| table.count_into(stats));
    }
}

impl<G, M> Run<G, RootSearch<G::Move>> for Runner<'_, G, Pvs<G::Move>, M>
where
    G: TwoPlayer,
    M: TranspositionTable<G, Entry<G::Move>>,
{
    fn run(
        &mut self,
        game: &mut G,
        root: &mut RootSearch<G::Move>,
        workspace: &mut Workspace,
    ) -> Result<RootLine<G::Move>, Halt> {
        let scouts = M::Keys::TRANSPOSES || root.depth != NO_HORIZON;
        let pvs = Pvs::new(*root, scouts, take(&mut workspace.history), &workspace.memory);
        let mut walker = self.start(pvs, workspace);
        let outcome = (self.walk)(&mut walker, game);
        let pvs = self.finish(walker, workspace);
        root.new_best = pvs.root.new_best;
        workspace.history = pvs.history;
        workspace.shallowest_backup = pvs.shallowest_backup;
        workspace.stats.pruned += pvs.pruned;
        outcome.and(pvs.line.ok_or(Halt::Aborted))
    }
}
