//! The k best plays.
//!
//! One walk of branch and bound fills a shortlist, and prunes by its last place. Where the table
//! knows the best play of a subtree, that *table hit* goes on the list in place of the subtree's
//! plays. Then the list is emptied, best first. A table hit is followed to its play, and the
//! subtrees that branch off on the way may enter the list in turn (Lawler's method). So the time
//! never depends on how many plays there are.

mod shortlist;

use std::marker::PhantomData;

use super::Search;
use super::admissibility::checked_report;
use super::branch_and_bound::{Bounds, BranchAndBound, Pruner, grace, play_line, plays_to_replay};
use crate::game::{GameState, Keyed, Puzzle};
use crate::parallel::WalkTree;
use crate::run::gain::NO_PLAY;
use crate::run::mode::{Memoized, Plain};
use crate::run::{
    Error, Limit, Memory, Report, Settings, Solution, Status, gain, limit_methods, status_of,
};
use crate::table::PuzzleTable;
use crate::walk::{Frame, LineId, MemoizedDfs, PlainDfs, UndoStack, Walker};
use shortlist::{ListedPlay, Shortlist};

/// Finds the k best plays of a [`Puzzle`], best first. [`Dfs::top`](crate::Dfs::top) makes it.
///
/// Two plays differ if their moves do. There are fewer than k only if the puzzle has no more, or
/// the search is stopped; they are then the best so far. It prunes with the bound and the table,
/// and runs on one thread. The order of plays with equal scores is left open.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
#[doc = include_str!("../../doc_games/stairs_key.txt")]
/// use gametree::{Dfs, Search};
///
/// let plays = Dfs::new().memoized().top(3).search(&mut Stairs { left: 60 })?.proven()?;
/// assert_eq!(plays.iter().map(|play| play.score).collect::<Vec<_>>(), [30, 31, 31]);
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias("k_best", "top_k", "k_shortest_paths"))]
#[derive(Clone, Debug)]
#[must_use]
pub struct Top<M = Plain> {
    settings: Settings,
    bounds: Bounds,
    k: usize,
    mode: PhantomData<M>,
}

type BestK<G> = Vec<Solution<<G as GameState>::Move, <G as Puzzle>::Score>>;
type FindTop<G> = BranchAndBound<Shortlist<<G as GameState>::Move>>;

impl<M> Top<M> {
    pub(super) fn new(settings: Settings, bounds: Bounds, k: usize) -> Self {
        Self { settings, bounds, k, mode: PhantomData }
    }

    limit_methods!();

    /// Remembers positions in a table. The game must be [`Keyed`].
    pub fn memoized(self) -> Top<Memoized> {
        Top::new(self.settings, self.bounds, self.k)
    }

    /// Whether to prune with the puzzle's bound, as for [`Dfs::use_bound`](crate::Dfs::use_bound).
    pub fn use_bound(self, on: bool) -> Self {
        Self { bounds: Bounds::used_if(on), ..self }
    }

    fn new_walker<G: Puzzle, F: Frame<G, Search = FindTop<G>>>(
        &self,
        game: &G,
        memory: &Memory,
        table: F::Memo,
    ) -> Walker<G, F> {
        let pruner = Pruner::new(self.bounds.for_game(game), self.bounds.ceiling(game));
        let search = BranchAndBound::new::<G>(pruner, Shortlist::new(self.k, memory));
        Walker::new(search, table, self.settings.limiter(), memory)
    }

    fn search_with<G: Puzzle, F: Frame<G, Search = FindTop<G>>>(
        &self,
        dfs: &mut Walker<G, F>,
        game: &mut G,
        walk: WalkTree<'_, G, F>,
    ) -> Result<Report<BestK<G>>, Error> {
        let mut status = status_of(if self.k == 0 { Ok(()) } else { walk(dfs, game) })?;
        let (mut plays, mut stats_when_stopped) = (Vec::new(), None);
        let mut ceiling = (status != Status::Proven).then_some(dfs.search.pruner.ceiling);
        while let Some(entry) = dfs.search.incumbent.take_best() {
            // After a whole walk, the first entry is the best play.
            ceiling.get_or_insert(entry.total);
            if plays.try_reserve(1).is_err() {
                status = Status::Stopped(Limit::Memory);
                break;
            }
            let mut moves = None;
            if status == Status::Proven {
                (moves, status) = moves_of(dfs, game, entry)?;
            }
            // After a limit, lines are completed for a moment more, and no new ones are looked for.
            if moves.is_none() {
                stats_when_stopped.get_or_insert_with(|| {
                    let stats = dfs.stats(dfs.search.pruner.pruned);
                    dfs.limiter = grace(&dfs.limiter, &stats);
                    dfs.search.incumbent.close();
                    stats
                });
                moves = moves_of(dfs, game, entry)?.0;
            }
            // Even when that moment has passed, the answer gets the first play that is complete.
            if moves.is_none() && !entry.is_table_hit && plays.is_empty() {
                moves = dfs.search.incumbent.lines.moves(entry.line).ok();
            }
            if let Some(moves) = moves {
                plays.extend(gain::solution::<G>(entry.total, moves, status)?);
            }
        }
        let stats = stats_when_stopped.unwrap_or_else(|| dfs.stats(dfs.search.pruner.pruned));
        let (replayed, ceiling) = (plays_to_replay(dfs, &plays), ceiling.unwrap_or(NO_PLAY));
        Ok(checked_report(game, replayed, ceiling, &dfs.limiter, (status, stats)).map(|()| plays))
    }
}

/// What was found, if anything, and whether a limit was reached.
type Attempt<T> = Result<(Option<T>, Status), Error>;

/// The moves of an entry's play, unless a limit comes first.
fn moves_of<G: Puzzle, F: Frame<G, Search = FindTop<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    entry: ListedPlay,
) -> Attempt<Vec<G::Move>> {
    let (line, status) = match dfs.limiter.check_limits() {
        Err(limit) => (None, Status::Stopped(limit)),
        Ok(()) if entry.is_table_hit => follow_table_hit(dfs, game, entry)?,
        Ok(()) => (Some(entry.line), Status::Proven),
    };
    Ok(match line.map(|line| dfs.search.incumbent.lines.moves(line)).transpose() {
        Ok(moves) => (moves, status),
        Err(limit) => (None, Status::Stopped(limit)),
    })
}

/// Searches on from the end of the hit's line, for the play that the table promises.
fn follow_table_hit<G: Puzzle, F: Frame<G, Search = FindTop<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    hit: ListedPlay,
) -> Attempt<LineId> {
    dfs.free_stacks();
    let mut prefix = UndoStack::new(&dfs.memory);
    let outcome = (|| {
        dfs.limiter.tick()?;
        let moves = dfs.search.incumbent.lines.moves(hit.line)?.into_iter();
        dfs.search.start = play_line(&mut prefix, game, moves, |depth| dfs.limiter.watch(depth))?;
        dfs.search.incumbent.follow(hit, &mut dfs.search.pruner);
        dfs.walk(game)
    })();
    prefix.unwind(game, 0);
    match (dfs.search.incumbent.promised_play.take(), status_of(outcome)?) {
        (None, Status::Proven) => Err(Error::Inconsistent),
        followed => Ok(followed),
    }
}

impl<G: Puzzle> Search<G> for Top {
    type Answer = Vec<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestK<G>>, Error> {
        let memory = self.settings.memory();
        let mut dfs: PlainDfs<G, _> = self.new_walker(game, &memory, ());
        self.search_with(&mut dfs, game, &mut PlainDfs::walk_alone)
    }
}

impl<G: Puzzle + Keyed> Search<G> for Top<Memoized> {
    type Answer = Vec<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestK<G>>, Error> {
        let memory = self.settings.memory();
        let mut dfs: MemoizedDfs<G, _, _> =
            self.new_walker(game, &memory, PuzzleTable::new(&memory));
        self.search_with(&mut dfs, game, &mut Walker::walk)
    }
}
