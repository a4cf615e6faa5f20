//! The tables and the threads on which passes are made. They last as long as a search does.

use std::mem::take;
use std::sync::Arc;

use super::Outcome;
use super::by_path::{ByPath, Named};
use super::entry::Entry;
use super::null_window::NullWindow;
use super::ordering::History;
use super::range::Range;
use super::solver::{Bracket, Solver};
use super::window::{Task, Window};
use crate::game::{GameState, Keyed, TwoPlayer};
use crate::parallel::race;
use crate::run::mode::Memoized;
use crate::run::{Halt, Limiter, Memory, SearchFault, Stats};
use crate::table::{KeySource, Memo, SharedTable, TableHandle, TableStats, TwoPlayerTable};
use crate::walk::{CutoffDfs, Walker};

/// What every pass of a search uses, and adds to.
pub(super) struct Workspace {
    pub(super) memory: Memory,
    /// The budget of the table of guesses, if that must leave room for the solver's.
    pub(super) guess_memory: Option<Memory>,
    pub(super) limiter: Limiter,
    pub(super) history: History,
    /// The least depth at which the last walk got a reply to a move.
    pub(super) shallowest_reply: usize,
    /// The figures so far, but for those of the limiter and of a runner's own tables.
    pub(super) stats: Stats,
}

/// How a pass ended, and what it found.
pub(super) type Passed<M> = (Result<(), Halt>, Option<Outcome<M>>);

pub(super) trait Runner<G: TwoPlayer> {
    /// Whether its table joins transpositions.
    fn transposes(&self) -> bool;

    fn pass(&mut self, space: &mut Workspace, game: &mut G, task: Task<G::Move>)
    -> Passed<G::Move>;

    /// Solves by null windows, which is only for a runner whose table joins transpositions.
    fn solve(
        &mut self,
        _: &mut Workspace,
        _: &mut G,
        _: &mut Bracket<G::Move>,
    ) -> Result<Outcome<G::Move>, Halt> {
        Err(Halt::Fault(SearchFault::Inconsistent))
    }

    /// Frees the table of guesses, and adds its figures to the others.
    fn forget_guesses(&mut self, _: &mut Stats) {}

    fn count_into(&self, _: &mut Stats) {}
}

impl Workspace {
    fn memory_for_guesses(&self) -> Memory {
        self.guess_memory.as_ref().unwrap_or(&self.memory).clone()
    }

    /// Makes a pass with `memo`, and gives that back.
    fn pass<G: TwoPlayer, M: Memo<G, Entry<G::Move>>>(
        &mut self,
        (memory, memo): (&Memory, M),
        task: Task<G::Move>,
        walk: impl FnOnce(&mut CutoffDfs<G, Window<G::Move>, M>) -> Result<(), Halt>,
    ) -> (Passed<G::Move>, M) {
        let window = Window::new(task, M::Keys::TRANSPOSES, take(&mut self.history), memory);
        let mut dfs = Walker::new(window, memo, self.limiter.duplicate(), memory);
        let ending = walk(&mut dfs);
        self.shallowest_reply = dfs.search.shallowest_reply;
        let (window, memo);
        (window, memo, self.limiter) = dfs.dissolve(&mut self.stats);
        window.lines.free();
        self.history = window.history;
        self.stats.pruned += window.pruned;
        ((ending, window.outcome), memo)
    }

    /// Solves with `memo`, and gives that back.
    fn solve<G: TwoPlayer, M: Memo<G, Range>>(
        &mut self,
        (memory, memo): (&Memory, M),
        (game, bracket): (&mut G, &mut Bracket<G::Move>),
        walk: impl Fn(&mut CutoffDfs<G, NullWindow<G::Move>, M>, &mut G) -> Result<(), Halt>,
    ) -> (Result<Outcome<G::Move>, Halt>, M) {
        let dfs = Walker::new(NullWindow::new(), memo, self.limiter.duplicate(), memory);
        let mut solver = Solver { dfs, walk };
        let outcome = solver.solve(game, bracket);
        self.shallowest_reply = solver.dfs.search.shallowest_reply;
        let (search, memo);
        (search, memo, self.limiter) = solver.dfs.dissolve(&mut self.stats);
        self.stats.pruned += search.pruned;
        (outcome, memo)
    }
}

type OwnGuessTable<G, N> =
    TwoPlayerTable<N, <N as KeySource<G>>::Key, Entry<<G as GameState>::Move>>;
type SharedGuessTable<K, M> = Arc<SharedTable<K, Entry<M>>>;

/// One thread, with this source of keys. Each table is made when it is first needed.
pub(super) struct Alone<G: TwoPlayer, N: KeySource<G>> {
    guesses: Option<OwnGuessTable<G, N>>,
    proofs: Option<TwoPlayerTable<N, N::Key, Range>>,
}

impl<G: TwoPlayer, N: KeySource<G>> Alone<G, N> {
    pub(super) fn new() -> Self {
        Self { guesses: None, proofs: None }
    }
}

impl<G: TwoPlayer, N: KeySource<G>> Runner<G> for Alone<G, N> {
    fn transposes(&self) -> bool {
        N::TRANSPOSES
    }

    fn pass(
        &mut self,
        space: &mut Workspace,
        game: &mut G,
        task: Task<G::Move>,
    ) -> Passed<G::Move> {
        let memory = space.memory.clone();
        let memo =
            self.guesses.take().unwrap_or_else(|| TwoPlayerTable::new(&space.memory_for_guesses()));
        let (pass, memo) = space.pass((&memory, memo), task, |dfs| dfs.walk(game));
        self.guesses = Some(memo);
        pass
    }

    fn solve(
        &mut self,
        space: &mut Workspace,
        game: &mut G,
        bracket: &mut Bracket<G::Move>,
    ) -> Result<Outcome<G::Move>, Halt> {
        if const { !N::TRANSPOSES } {
            return Err(Halt::Fault(SearchFault::Inconsistent));
        }
        let memory = space.memory.clone();
        let memo =
            self.proofs.take().unwrap_or_else(|| TwoPlayerTable::new(&memory).with_front_cache());
        let (outcome, memo) = space.solve((&memory, memo), (game, bracket), Walker::walk);
        self.proofs = Some(memo);
        outcome
    }

    fn forget_guesses(&mut self, stats: &mut Stats) {
        self.guesses.take().inspect(|memo| count_memo(memo, stats));
    }

    fn count_into(&self, stats: &mut Stats) {
        self.guesses.iter().for_each(|memo| memo.count_into(stats));
        self.proofs.iter().for_each(|memo| memo.count_into(stats));
    }
}

/// So many threads, which share tables by the game's key.
pub(super) struct Racing<G: TwoPlayer + Keyed> {
    threads: usize,
    guesses: Option<SharedGuessTable<G::Key, G::Move>>,
    proofs: Option<Arc<SharedTable<G::Key, Range>>>,
}

impl<G: TwoPlayer + Keyed> Racing<G> {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, guesses: None, proofs: None }
    }
}

/// Adds the figures of a memo that is done with.
fn count_memo(memo: &impl TableStats, stats: &mut Stats) {
    let mut own = Stats::default();
    memo.count_into(&mut own);
    stats.add_but_limiter(&own);
}

fn race_pass<G, N>(
    space: &mut Workspace,
    (game, task): (&mut G, Task<G::Move>),
    (table, threads): (&SharedGuessTable<N::Key, G::Move>, usize),
) -> Passed<G::Move>
where
    G: TwoPlayer<Move: Send> + Clone + Send,
    N: KeySource<G, Key: Send>,
{
    let (memory, new_memo) = (space.memory.clone(), || TableHandle::<N, _, _>::new(table));
    let (pass, memo) = space
        .pass((&memory, new_memo()), task, |dfs| race(dfs, game, threads, &table.busy, &new_memo));
    count_memo(&memo, &mut space.stats);
    pass
}

impl<G: TwoPlayer<Move: Send> + Keyed<Key: Send> + Clone + Send> Runner<G> for Racing<G> {
    fn transposes(&self) -> bool {
        true
    }

    fn pass(
        &mut self,
        space: &mut Workspace,
        game: &mut G,
        task: Task<G::Move>,
    ) -> Passed<G::Move> {
        let table =
            self.guesses.get_or_insert_with(|| SharedTable::new(&space.memory_for_guesses()));
        race_pass::<G, Memoized>(space, (game, task), (table, self.threads))
    }

    fn solve(
        &mut self,
        space: &mut Workspace,
        game: &mut G,
        bracket: &mut Bracket<G::Move>,
    ) -> Result<Outcome<G::Move>, Halt> {
        let (memory, threads) = (space.memory.clone(), self.threads);
        let table = &*self.proofs.get_or_insert_with(|| SharedTable::new(&memory));
        let new_memo = || TableHandle::<Memoized, _, _>::new(table).with_front_cache();
        let (outcome, memo) = space.solve((&memory, new_memo()), (game, bracket), |dfs, game| {
            race(dfs, game, threads, &table.busy, &new_memo)
        });
        count_memo(&memo, &mut space.stats);
        outcome
    }

    fn forget_guesses(&mut self, _: &mut Stats) {
        self.guesses = None;
    }
}

/// So many threads, on a game without a key.
pub(super) struct RacingByPath<M> {
    threads: usize,
    table: Option<SharedGuessTable<u64, (usize, M)>>,
}

impl<M> RacingByPath<M> {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, table: None }
    }
}

impl<G: TwoPlayer<Move: Send> + Clone + Send> Runner<G> for RacingByPath<G::Move> {
    fn transposes(&self) -> bool {
        false
    }

    fn pass(
        &mut self,
        space: &mut Workspace,
        game: &mut G,
        task: Task<G::Move>,
    ) -> Passed<G::Move> {
        let table = self.table.get_or_insert_with(|| SharedTable::new(&space.memory_for_guesses()));
        // A move that is not listed gets an index too large to name a position.
        let index =
            game.moves().into_iter().position(|mv| mv == task.favourite).unwrap_or(usize::MAX);
        let Task { horizon, scale, goal, favourite, is_only } = task;
        let task = Task { horizon, scale, goal, favourite: (index, favourite), is_only };
        let named = &mut Named::new(game.clone());
        let (ending, outcome) = race_pass::<_, ByPath>(space, (named, task), (table, self.threads));
        let unnamed =
            |Outcome { value, scaled, guessed, ends, moves }: Outcome<(usize, _)>| Outcome {
                value,
                scaled,
                guessed,
                ends,
                moves: moves.into_iter().map(|(_, mv)| mv).collect(),
            };
        (ending, outcome.map(unnamed))
    }
}
