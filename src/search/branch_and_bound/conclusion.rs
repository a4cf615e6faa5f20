//! From the end of a search for the best play to its report, with a line that is whole.

use std::mem::replace;

use super::BranchAndBound;
use crate::game::Puzzle;
use crate::run::gain::{self, BestPlay};
use crate::run::{Error, Halt, Limit, Limiter, Report, SearchFault, Stats, Status, status_of};
use crate::walk::{BestLine, Frame, UndoStack, Walker};

/// The nodes that finishing a line may take after a limit: about a millisecond.
const GRACE: u64 = 10_000;

#[inline]
pub(in crate::search) fn conclude<G, F>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    outcome: Result<(), Halt>,
) -> Result<Report<BestPlay<G>>, Error>
where
    G: Puzzle,
    F: Frame<G, Search = BranchAndBound<G>>,
{
    let mut status = status_of(outcome)?;
    let mut stats = dfs.stats(dfs.search.pruned);
    if F::HAS_KEYS && dfs.search.lead.gain > dfs.search.play.gain {
        let followed = status_of(finish_line(dfs, game, status, &mut stats))?;
        if status == Status::Proven {
            status = followed;
        }
    }
    let play = replace(&mut dfs.search.play, BestLine::new(&dfs.memory));
    Ok(Report::new(gain::solution::<G>(play.gain, play.into_moves(), status)?, status, stats))
}

/// The limiter for finishing a line, after a search that cost `stats`.
pub(in crate::search) fn grace(limiter: &Limiter, stats: &Stats) -> Limiter {
    // With every entry still there, following a lead only retraces searched nodes.
    limiter.grace(GRACE + if stats.table_evictions == 0 { stats.nodes } else { 0 })
}

/// Follows the lead past any limit for a moment, and then within the limits if need be.
pub(super) fn finish_line<G, F>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    status: Status,
    stats: &mut Stats,
) -> Result<(), Halt>
where
    G: Puzzle,
    F: Frame<G, Search = BranchAndBound<G>>,
{
    let grace = grace(&dfs.limiter, stats);
    let limiter = replace(&mut dfs.limiter, grace);
    let mut followed = follow_lead(dfs, game);
    dfs.limiter = limiter;
    if matches!(followed, Err(Halt::Limit(_))) && status == Status::Proven {
        followed = follow_lead(dfs, game);
        *stats = dfs.stats(dfs.search.pruned);
    }
    stats.elapsed = dfs.limiter.stats().elapsed;
    followed
}

/// Plays a line from the start, and returns its gain so far. `watch` hears of each move's depth.
pub(in crate::search) fn play_line<G: Puzzle>(
    stack: &mut UndoStack<G, ()>,
    game: &mut G,
    mut moves: impl Iterator<Item = G::Move>,

    watch: impl Fn(usize) -> Result<(), Limit>,
) -> Result<i64, Halt> {
    moves.try_fold(gain::start::<G>(), |so_far, mv| {
        watch(stack.len())?;
        let so_far = gain::add::<G>(so_far, game.move_score(mv))?;
        stack.play(game, mv, ())?;
        Ok(so_far)
    })
}

/// Searches on from the end of the lead for the play that the table promised. Moves are never
/// read from the table, as an entry may be a mirror image's.
fn follow_lead<G, F>(dfs: &mut Walker<G, F>, game: &mut G) -> Result<(), Halt>
where
    G: Puzzle,
    F: Frame<G, Search = BranchAndBound<G>>,
{
    let (memory, promised) = (&dfs.memory.clone(), dfs.search.lead.gain);
    let follower = BranchAndBound::new(dfs.search.bounds, &memory);
    let mut search = replace(&mut dfs.search, BranchAndBound { following: true, ..follower });
    dfs.search.aim(promised - 1, promised);
    dfs.free_stacks();

    let mut approach = UndoStack::new(memory);
    let outcome =
        play_line(&mut approach, game, search.lead.moves(), |_| Ok(())).and_then(|start| {
            dfs.search.start = start;
            dfs.walk(game)
        });
    approach.unwind(game, 0);

    let mut found = replace(&mut dfs.search.play, BestLine::new(memory));
    let joined = found.prepend(search.lead.moves().rev());
    if joined.is_ok() {
        search.play.merge(found);
    }
    dfs.search = search;
    joined?;
    outcome.and(Err(Halt::Fault(SearchFault::Inconsistent)))
}
