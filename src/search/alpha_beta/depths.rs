//! Iterative deepening as an iterator, for a loop of the user's own.

use std::borrow::BorrowMut;

use super::mode::Mode;
use super::node::NO_HORIZON;
use super::searcher::Searcher;
use crate::game::TwoPlayer;
use crate::run::{Error, Limit, Report, Status, Verdict};

/// One report for each depth. `searcher` is owned or borrowed, and has no root move yet.
pub(super) fn each_depth<G: TwoPlayer, M: Mode<G>>(
    mut searcher: impl BorrowMut<Searcher<G, M>>,
    game: &mut G,
) -> impl Iterator<Item = Result<Report<Verdict<G::Move>>, Error>> {
    // `None` after the last item.
    let mut ready = Some(searcher.borrow_mut().ask_for_best_move(game));
    std::iter::from_fn(move || {
        let searcher = searcher.borrow_mut();
        let max_depth = searcher.options.depth.unwrap_or(NO_HORIZON - 1);
        let outcome = ready.take()?.and_then(|()| {
            if !searcher.is_proven() && max_depth > 0 {
                searcher.deepen(game, searcher.finished_depth() + 1)?;
            }
            if searcher.is_proven() { Ok(()) } else { Err(Limit::Depth.into()) }
        });
        let report = searcher.report_best(game, outcome);
        let is_guess =
            report.as_ref().is_ok_and(|report| report.status == Status::Stopped(Limit::Depth));
        ready = (is_guess && searcher.finished_depth() < max_depth).then_some(Ok(()));
        Some(report)
    })
}
