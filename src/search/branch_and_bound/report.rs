//! Makes the report of a search for one best play, with all the moves of that play.

use std::mem::replace;

use super::one_best::{FindBest, OneBest};
use super::{BranchAndBound, Pruner};
use crate::game::Puzzle;
use crate::run::gain::{self, BestPlay};
use crate::run::{Error, Halt, Limit, Limiter, Report, SearchFault, Stats, Status, status_of};
use crate::search::admissibility::checked_report;
use crate::walk::{BestLine, Frame, UndoStack, Walker};

/// The nodes that completing a line may take after a limit: about a millisecond.
const GRACE_NODES: u64 = 10_000;

/// `outcome` is how the last walk ended.
#[inline]
pub(in crate::search) fn report<G: Puzzle, F: Frame<G, Search = FindBest<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    outcome: Result<(), Halt>,
) -> Result<Report<BestPlay<G>>, Error> {
    let mut status = status_of(outcome)?;
    let mut stats = dfs.stats(dfs.search.pruner.pruned);
    let ceiling = if status == Status::Proven {
        dfs.search.incumbent.best
    } else {
        dfs.search.pruner.ceiling
    };
    if F::HAS_KEYS && dfs.search.incumbent.has_unfollowed_hit() {
        let completed = status_of(complete_line(dfs, game, status, &mut stats))?;
        if status == Status::Proven {
            status = completed;
        }
    }
    let play = replace(&mut dfs.search.incumbent.play, BestLine::new(&dfs.memory));
    let best = gain::solution::<G>(play.gain, play.into_moves(), status)?;
    let plays = plays_to_replay(dfs, best.as_slice());
    Ok(checked_report(game, plays, ceiling, &dfs.limiter, (status, stats)).map(|()| best))
}

/// The `plays` if a bound may have misled the search, and otherwise none. The memory of the stacks
/// is given back for the replay.
#[inline]
pub(in crate::search) fn plays_to_replay<'p, G, I, F, P>(
    dfs: &mut Walker<G, F>,
    plays: &'p [P],
) -> &'p [P]
where
    G: Puzzle,
    F: Frame<G, Search = BranchAndBound<I>>,
{
    if !dfs.search.pruner.has_met_bound {
        return &[];
    }
    if dfs.memory.peak() > 0 {
        dfs.free_stacks();
    }
    plays
}

/// The limiter for completing a line, after a search that cost `stats`.
pub(in crate::search) fn grace(limiter: &Limiter, stats: &Stats) -> Limiter {
    // If no entry was evicted, following a table hit only repeats nodes that were already counted.
    limiter.grace(GRACE_NODES + if stats.table_evictions == 0 { stats.nodes } else { 0 })
}

/// Finds the play that the table promises. It first tries for a moment, past any limit. If that is
/// not enough and no limit has stopped the search, it tries again within the user's limits.
pub(super) fn complete_line<G: Puzzle, F: Frame<G, Search = FindBest<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    status: Status,
    stats: &mut Stats,
) -> Result<(), Halt> {
    let grace = grace(&dfs.limiter, stats);
    let limiter = replace(&mut dfs.limiter, grace);
    let mut followed = follow_table_hit(dfs, game);
    dfs.limiter = limiter;
    if matches!(followed, Err(halt) if halt.limit().is_some()) && status == Status::Proven {
        followed = follow_table_hit(dfs, game);
        *stats = dfs.stats(dfs.search.pruner.pruned);
    }
    stats.elapsed = dfs.limiter.stats().elapsed;
    followed
}

/// Plays a line from the start, and returns its gain so far. `watch` gets the depth of each move.
pub(in crate::search) fn play_line<G: Puzzle>(
    stack: &mut UndoStack<G, ()>,
    game: &mut G,
    mut moves: impl Iterator<Item = G::Move>,
    watch: impl Fn(usize) -> Result<(), Limit>,
) -> Result<i64, Halt> {
    moves.try_fold(gain::start::<G>(), |score_so_far, mv| {
        watch(stack.len())?;
        let score_so_far = gain::add::<G>(score_so_far, game.move_score(mv))?;
        stack.play(game, mv, ())?;
        Ok(score_so_far)
    })
}

/// Searches on from the end of the `table_hit_prefix`, for a play of just the promised gain, and
/// ends in [`Halt::Solved`] on finding it. The table holds no moves, because an entry may have been
/// stored for a mirror image of the position.
fn follow_table_hit<G: Puzzle, F: Frame<G, Search = FindBest<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
) -> Result<(), Halt> {
    let promised = dfs.search.incumbent.table_hit_prefix.gain;
    let pruner = Pruner { threshold: promised - 1, ceiling: promised, ..dfs.search.pruner };
    let mut follower = FindBest::<G>::new::<G>(pruner, OneBest::new(&dfs.memory));
    follower.incumbent.follows_table_hit = true;
    let own = replace(&mut dfs.search, follower);
    dfs.free_stacks();

    let mut prefix = UndoStack::new(&dfs.memory);
    let moves = own.incumbent.table_hit_prefix.moves();
    let outcome = play_line(&mut prefix, game, moves, |_| Ok(())).and_then(|start| {
        dfs.search.start = start;
        dfs.walk(game)
    });
    prefix.unwind(game, 0);

    let follower = replace(&mut dfs.search, own);
    dfs.search.pruner.has_met_bound = follower.pruner.has_met_bound;
    let mut found = follower.incumbent.play;
    found.prepend(dfs.search.incumbent.table_hit_prefix.moves())?;
    dfs.search.incumbent.play.merge(found);
    // A walk that ends without the play shows that equal keys had different values.
    outcome.and(Err(SearchFault::Inconsistent.into()))
}
