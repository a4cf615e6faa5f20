//! The runner: a transposition table, and the threads that walk the tree with it.

use std::mem::take;

use super::entry::Entry;
use super::history::History;
use super::lines::RootLine;
use super::plan::RootSearch;
use super::pvs::Pvs;
use crate::game::TwoPlayer;
use crate::parallel::{Fork, race};
use crate::run::{Halt, Limiter, Memory, Stats};
use crate::table::{KeySource, TableHandle, TableStats, TranspositionTable};
use crate::walk::{CutoffDfs, Negamax, Walker};

/// What a searcher lends to each of its walks.
pub(super) struct Workspace {
    pub(super) memory: Memory,
    pub(super) limiter: Limiter,
    pub(super) history: History,
    /// The least depth to which the latest walk has backed up a value.
    pub(super) shallowest_backup: usize,
    /// The fraction of the latest run's cutoffs that came after the first move of their position.
    /// It is 0 with perfect move ordering.
    pub(super) late_cutoff_rate: f64,
    /// The statistics so far, except those that the limiter and the runners' tables keep.
    pub(super) stats: Stats,
}

/// A [`Runner`] of any mode. `Job` is a `RootSearch` for principal variation search, or a `Bracket`
/// for the solver.
pub(super) trait Run<G: TwoPlayer, Job>: TableStats {
    fn run(
        &mut self,
        game: &mut G,
        job: &mut Job,
        workspace: &mut Workspace,
    ) -> Result<RootLine<G::Move>, Halt>;
}

type WalkFn<W, G> = fn(&mut W, &mut G, usize) -> Result<(), Halt>;

/// Walks the tree once, on one thread or on several.
pub(super) struct Walk<G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> {
    threads: usize,
    walk: WalkFn<CutoffDfs<G, S, M>, G>,
}

impl<G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> Walk<G, S, M> {
    pub(super) fn run(&self, walker: &mut CutoffDfs<G, S, M>, game: &mut G) -> Result<(), Halt> {
        (self.walk)(walker, game, self.threads)
    }
}

/// Runs searches of type `S` on one table, which it keeps from each search to the next.
pub(super) struct Runner<G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> {
    /// `None` while a walker has the table.
    table: Option<M>,
    pub(super) walk: Walk<G, S, M>,
}

impl<G, S, N> Runner<G, S, TableHandle<N, N::Key, S::Entry>>
where
    G: TwoPlayer + Clone + Send,
    S: Negamax<G, Entry: Send> + Fork + Send,
    N: KeySource<G, Key: Send>,
{
    /// The threads [`race`] on the shared table of `handle`.
    pub(super) fn parallel(threads: usize, handle: TableHandle<N, N::Key, S::Entry>) -> Self {
        let walk: WalkFn<CutoffDfs<G, S, TableHandle<N, _, _>>, G> = |leader, game, threads| {
            let (shared, new_handle) = leader.memo.share();
            race(leader, game, threads, &shared.busy, &|| new_handle(&shared))
        };
        Self { table: Some(handle), walk: Walk { threads, walk } }
    }
}

impl<G: TwoPlayer, S: Negamax<G>, M: TranspositionTable<G, S::Entry>> Runner<G, S, M> {
    pub(super) fn one_thread(table: M) -> Self {
        let walk = Walk { threads: 1, walk: |walker, game, _| Walker::walk(walker, game) };
        Self { table: Some(table), walk }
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
    for Runner<G, S, M>
{
    fn count_into(&self, stats: &mut Stats) {
        self.table.iter().for_each(|table| table.count_into(stats));
    }

    fn age(&mut self) {
        self.table.iter_mut().for_each(TableStats::age);
    }
}

impl<G, N, M> Run<G, RootSearch<G::Move, N::Key>> for Runner<G, Pvs<G::Move, N, N::Key>, M>
where
    G: TwoPlayer,
    N: KeySource<G>,
    M: TranspositionTable<G, Entry<G::Move>>,
{
    fn run(
        &mut self,
        game: &mut G,
        root: &mut RootSearch<G::Move, N::Key>,
        workspace: &mut Workspace,
    ) -> Result<RootLine<G::Move>, Halt> {
        let pvs = Pvs::new(root, take(&mut workspace.history), &workspace.memory);
        let mut walker = self.start(pvs, workspace);
        let outcome = self.walk.run(&mut walker, game);
        let pvs = self.finish(walker, workspace);
        root.new_best = pvs.new_best;
        workspace.history = pvs.history;
        workspace.shallowest_backup = pvs.shallowest_backup;
        workspace.late_cutoff_rate = pvs.late_cutoffs as f64 / pvs.pruned.max(1) as f64;
        workspace.stats.pruned += pvs.pruned;
        outcome.and(pvs.line.ok_or(Halt::Aborted))
    }
}

/// The runner of a search whose number of threads is known only when it runs.
pub(super) enum ByThreads<A, B> {
    One(A),
    Several(B),
}

impl<G: TwoPlayer, Job, A: Run<G, Job>, B: Run<G, Job>> Run<G, Job> for ByThreads<A, B> {
    fn run(
        &mut self,
        game: &mut G,
        job: &mut Job,
        workspace: &mut Workspace,
    ) -> Result<RootLine<G::Move>, Halt> {
        match self {
            Self::One(runner) => runner.run(game, job, workspace),
            Self::Several(runner) => runner.run(game, job, workspace),
        }
    }
}

impl<A: TableStats, B: TableStats> TableStats for ByThreads<A, B> {
    fn count_into(&self, stats: &mut Stats) {
        match self {
            Self::One(runner) => runner.count_into(stats),
            Self::Several(runner) => runner.count_into(stats),
        }
    }

    fn age(&mut self) {
        match self {
            Self::One(runner) => runner.age(),
            Self::Several(runner) => runner.age(),
        }
    }
}
