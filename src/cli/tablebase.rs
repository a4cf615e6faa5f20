//! `--search retrograde`: answers and moves from a tablebase.

use super::found::{AnyAnswer, Found};
use super::opponent::Opponent;
use super::plan::Plan;
use crate::game::{Keyed, TwoPlayer};
use crate::run::mode::Memoized;
use crate::run::{Error, Limit, Report, Stats, Status};
use crate::search::{Search, Tablebase};

/// Analyses the game, and gives the value and the best line of its position.
pub(super) fn solve<G: TwoPlayer + Keyed>(
    plan: &Plan,
    game: &mut G,
) -> Result<Report<Found<G::Move>>, Error> {
    let report = plan.retrograde().search(game)?;
    // The counts of a part of the table would say nothing about the game.
    let has_census = plan.wants_stats && report.status == Status::Proven;
    Ok(report.map(|table| {
        let answer = look_up(&table, game).unwrap_or(AnyAnswer::Nothing);
        Found(if has_census { AnyAnswer::WithNote(answer.into(), census(&table)) } else { answer })
    }))
}

/// The opponent that analyses the game once, and then only looks up its moves. It analyses again
/// if a person makes a legal move that searches leave out, and so leaves the table.
pub(super) fn opponent<'a, G: TwoPlayer + Keyed + 'a>(plan: &Plan) -> Opponent<'a, G> {
    let (mut search, mut kept) = (plan.retrograde(), None);
    Box::new(move |game, _| {
        if let Some(answer) = kept.as_ref().and_then(|table| look_up(table, game)) {
            return Ok(Report::new(answer, Status::Proven, Stats::default()));
        }
        // Two tables at once could take twice the memory limit.
        kept = None;
        let report = search.search(game)?.map(|table| look_up(kept.insert(table), game));
        match report.status {
            // `play` ends quietly at Ctrl-C, but it must say why any other limit leaves no move.
            Status::Stopped(limit) if limit != Limit::Cancelled => Err(Error::Stopped(limit)),
            _ => Ok(report.map(|answer| answer.unwrap_or(AnyAnswer::Nothing))),
        }
    })
}

fn look_up<G: TwoPlayer + Keyed>(
    table: &Tablebase<G::Key>,
    game: &mut G,
) -> Option<AnyAnswer<G::Move>> {
    table.verdict::<G, Memoized>(game).map(|verdict| Found::from(verdict).0)
}

fn census<K>(table: &Tablebase<K>) -> String {
    let count =
        |sign| table.iter().filter(|(_, end)| end.value_for_mover().signum() == sign).count();
    let (positions, [wins, losses, draws]) = (table.len(), [1, -1, 0].map(count));
    format!("{positions} positions: {wins} wins, {losses} losses and {draws} draws for the mover")
}
