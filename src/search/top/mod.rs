//! The k best plays.
//!
//! One walk of branch and bound fills a shortlist, and prunes by its last place. Where the table
//! knows the best play of a subtree, the subtree goes on the list as a *lead*, unwalked. Then the
//! list is emptied, best first. A lead is followed to its play, and what branches off on the way
//! may enter the list in turn (Lawler's method). So the time never depends on how many plays there
//! are.

mod ranking;

use std::marker::PhantomData;

use super::Search;
use super::branch_and_bound::{Bounds, grace, play_line};
use crate::game::{Keyed, Puzzle};
use crate::run::mode::{Memoized, Plain};
use crate::run::{
    Error, Memory, Report, Settings, Solution, Status, gain, limit_methods, status_of,
};
use crate::table::PuzzleTable;
use crate::walk::{Frame, LineId, MemoizedDfs, PlainDfs, UndoStack, Walker};
use ranking::Ranking;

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
#[derive(Clone, Debug)]
#[must_use]
pub struct Top<M = Plain> {
    settings: Settings,
    bounds: Bounds,
    k: usize,
    mode: PhantomData<M>,
}

type BestK<G> = Vec<Solution<<G as crate::game::GameState>::Move, <G as Puzzle>::Score>>;

impl<M> Top<M> {
    pub(super) fn new(settings: Settings, bounds: Bounds, k: usize) -> Self {
        Self { settings, bounds, k, mode: PhantomData }
    }

    limit_methods!();

    /// Remembers positions in a table. The game must be [`Keyed`].
    pub fn memoized(self) -> Top<Memoized> {
        Top::new(self.settings, self.bounds, self.k)
    }

    fn solve<G: Puzzle, F: Frame<G, Search = Ranking<G>>>(
        &self,
        game: &mut G,
        dfs: &mut Walker<G, F>,
    ) -> Result<Report<BestK<G>>, Error> {
        let mut status = status_of(if self.k == 0 { Ok(()) } else { dfs.walk(game) })?;
        let (mut plays, mut stats_when_stopped) = (Vec::new(), None);
        while let Some((total, line, is_lead)) = dfs.search.take_best() {
            let mut moves = None;
            if status == Status::Proven {
                (moves, status) = whole_line(dfs, game, (total, line, is_lead))?;
            }
            // After a limit, lines are finished for a moment more, and no new ones are looked for.
            if moves.is_none() {
                stats_when_stopped.get_or_insert_with(|| {
                    let stats = dfs.stats(dfs.search.pruned);
                    dfs.limiter = grace(&dfs.limiter, &stats);
                    dfs.search.seal();
                    stats
                });
                moves = whole_line(dfs, game, (total, line, is_lead))?.0;
            }
            if moves.is_none() && !is_lead && plays.is_empty() {
                moves = dfs.search.lines.moves(line).ok();
            }
            if let Some(moves) = moves {
                plays.extend(gain::solution::<G>(total, moves, status)?);
            }
        }
        let stats = stats_when_stopped.unwrap_or_else(|| dfs.stats(dfs.search.pruned));
        Ok(Report::new(plays, status, stats))
    }

    fn walker<G: Puzzle, F: Frame<G, Search = Ranking<G>>>(
        &self,
        game: &G,
        memory: &Memory,
        memo: F::Memo,
    ) -> Walker<G, F> {
        Walker::new(
            Ranking::new(game, self.bounds, self.k, memory),
            memo,
            self.settings.limiter(),
            memory,
        )
    }
}

/// What was found, if anything, and whether a limit came.
type Tried<T> = Result<(Option<T>, Status), Error>;

/// The moves of a candidate's play, unless a limit comes first.
fn whole_line<G: Puzzle, F: Frame<G, Search = Ranking<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    (total, line, is_lead): (i64, LineId, bool),
) -> Tried<Vec<G::Move>> {
    let (line, status) = match dfs.limiter.check_limits() {
        Err(limit) => (None, Status::Stopped(limit)),
        Ok(()) if is_lead => follow(dfs, game, total, line)?,
        Ok(()) => (Some(line), Status::Proven),
    };
    Ok(match line.map(|line| dfs.search.lines.moves(line)).transpose() {
        Ok(moves) => (moves, status),
        Err(limit) => (None, Status::Stopped(limit)),
    })
}

/// Searches on from the end of a lead, for the play that gains `total`.
fn follow<G: Puzzle, F: Frame<G, Search = Ranking<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    total: i64,
    lead: LineId,
) -> Tried<LineId> {
    dfs.free_stacks();
    let mut approach = UndoStack::new(&dfs.memory);
    let outcome = (|| {
        dfs.limiter.tick()?;
        let moves = dfs.search.lines.moves(lead)?.into_iter();
        let start = play_line(&mut approach, game, moves, |depth| dfs.limiter.watch(depth))?;
        dfs.search.follow(lead, start, total);
        dfs.walk(game)
    })();
    approach.unwind(game, 0);
    match (dfs.search.take_kept_promise(), status_of(outcome)?) {
        (None, Status::Proven) => Err(Error::Inconsistent),
        followed => Ok(followed),
    }
}

impl<G: Puzzle> Search<G> for Top {
    type Answer = Vec<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestK<G>>, Error> {
        let memory = self.settings.memory();
        let mut dfs: PlainDfs<G, _> = self.walker(game, &memory, ());
        self.solve(game, &mut dfs)
    }
}

impl<G: Puzzle + Keyed> Search<G> for Top<Memoized> {
    type Answer = Vec<Solution<G::Move, G::Score>>;

    fn search(&mut self, game: &mut G) -> Result<Report<BestK<G>>, Error> {
        let memory = self.settings.memory();
        let mut dfs: MemoizedDfs<G, _, _> = self.walker(game, &memory, PuzzleTable::new(&memory));
        self.solve(game, &mut dfs)
    }
}
