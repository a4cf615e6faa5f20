//! Holds the answer of a search against the bound on which it rests.
//!
//! An inadmissible bound prunes plays that matter, and the search cannot see what it has pruned.
//! But such a bound is often wrong along the play that the search finds, too, and a replay shows
//! that.

use crate::game::{Puzzle, Widen};
use crate::run::{Error, Limit, Limiter, Report, Solution, Stats, Status, fold_line, gain};

/// The report of a search that has ended with `status`, without its answer.
///
/// The `plays` are replayed, and one that beats the bound takes the proof away. A search passes no
/// plays if it knows that none can. If the search is stopped, `ceiling` becomes [`Stats::bound`]:
/// it is a gain that no play exceeds.
#[inline]
pub(super) fn checked_report<G: Puzzle>(
    game: &mut G,
    plays: &[Solution<G::Move, G::Score>],
    ceiling: i64,
    limiter: &Limiter,
    (status, stats): (Status, Stats),
) -> Report<()> {
    let mut report = Report::new((), status, stats);
    if !plays.is_empty() && !gain::is_unscored::<G>() {
        let mut clock = ReplayClock { search: limiter, grace: None, moves: 0 };
        match plays.iter().try_for_each(|play| replay(game, play, &mut clock)) {
            Ok(()) => {}
            Err(Error::Stopped(_)) if status != Status::Proven => {}
            Err(Error::Stopped(limit)) => report.status = Status::Stopped(limit),
            Err(error) => (report.status, report.fault) = (Status::WrongBound, Some(error.into())),
        }
        if let Some(grace) = clock.grace {
            report.stats.elapsed += grace.stats().elapsed;
        }
    }
    if let Status::Stopped(_) = report.status {
        report.stats.bound = gain::score_of_bound::<G>(ceiling);
    }
    report
}

/// Lets the replays take a moment past the search's limits.
struct ReplayClock<'a> {
    search: &'a Limiter,
    /// It is made only for a long replay, so a tiny search does not pay for reading the time.
    grace: Option<Limiter>,
    moves: u64,
}

impl ReplayClock<'_> {
    /// Counts a move, and checks time and cancellation at every 128th.
    #[inline]
    fn tick(&mut self) -> Result<(), Limit> {
        self.moves += 1;
        if !self.moves.is_multiple_of(128) {
            return Ok(());
        }
        // Once the moment has passed, the search's own limiter names the limit.
        let grace = self.grace.get_or_insert_with(|| self.search.grace(0));
        grace.check_limits().or_else(|_| self.search.check_limits())
    }
}

/// Tests every bound along `play`, and restores the game.
fn replay<G: Puzzle>(
    game: &mut G,
    play: &Solution<G::Move, G::Score>,
    clock: &mut ReplayClock,
) -> Result<(), Error> {
    let step = |game: &G, rest, index, mv| {
        clock.tick()?;
        test_bounds(game, index, Some(mv), rest)?;
        Ok(rest - game.move_score(mv).to_wide())
    };
    let end = |game: &G, rest| test_bounds(game, play.moves.len(), None, rest);
    fold_line(game, &play.moves, play.score.to_wide(), step, end)
}

/// Tests the bounds of one position, from which a play goes on with `next` and scores `rest`.
#[inline]
fn test_bounds<G: Puzzle>(
    game: &G,
    index: usize,
    next: Option<G::Move>,
    rest: i128,
) -> Result<(), Error> {
    let test = |bound: Option<G::Score>, from: Option<G::Move>| match bound.map(Widen::to_wide) {
        Some(bound)
            if gain::orient::<G>(rest) > gain::orient::<G>(bound)
                && !G::AIM.means_unbounded::<G::Score>(bound) =>
        {
            let name = |mv: G::Move| format!("{mv:?}");
            let (name, from_move) = (next.map(name), from.map(name));
            Err(Error::WrongBound { index, name, from_move, bound, rest })
        }
        _ => Ok(()),
    };
    test(game.bound(), None)?;
    let Some(next) = next else { return Ok(()) };
    test(game.bound_from(next), Some(next))?;
    // The bound of each earlier move covers this one too. Moves that are not sorted break that.
    let mut earlier = game.moves().into_iter().take_while(|&mv| mv != next);
    earlier.try_for_each(|mv| test(game.bound_from(mv), Some(mv)))
}
