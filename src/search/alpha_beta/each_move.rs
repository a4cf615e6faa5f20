//! The value of every move.

use std::marker::PhantomData;

use super::analysis::Analysis;
use super::modes::AnyRunner;
use super::schedule::Schedule;
use super::{NO_HORIZON, Options, option_methods};
use crate::game::TwoPlayer;
use crate::run::mode::{OneThread, Plain};
use crate::run::{Error, Report, Settings, Verdict, limit_methods, mode_methods};

/// Finds a [`Verdict`] for each move, the mover's best first.
/// [`AlphaBeta::each_move`](crate::AlphaBeta::each_move) makes it.
///
/// A verdict's line starts with its move, and its value is from the first player's side, with that
/// move's points. Moves of equal value keep their order or, with [`quickest`](Self::quickest), are
/// ranked as that would. The report is proven if every value is. A game that is over has no
/// verdicts.
///
/// ```
#[doc = include_str!("../../doc_games/nim.txt")]
/// # impl gametree::TwoPlayer for Nim {
/// #     fn turn(&self) -> Player { self.turn }
/// #     fn result(&self) -> Option<i32> { (self.stones == 0).then(|| self.turn.other().sign()) }
/// # }
/// use gametree::{AlphaBeta, Search};
///
/// let all = AlphaBeta::new().each_move().search(&mut Nim { stones: 10, turn: Player::First })?.proven()?;
/// let values: Vec<_> = all.iter().map(|verdict| (verdict.moves[0], verdict.value)).collect();
/// assert_eq!(values, [(2, 1), (1, -1), (3, -1)]);
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct EachMove<M = Plain, T = OneThread> {
    pub(super) settings: Settings,
    pub(super) options: Options,
    pub(super) mode: PhantomData<(M, T)>,
}

impl<M, T> EachMove<M, T> {
    limit_methods!();
    mode_methods!(EachMove { options });
    option_methods!();

    pub(super) fn solve<'a, G: TwoPlayer>(
        &self,
        game: &'a mut G,
        moves: impl IntoIterator<Item = G::Move>,
        runner: AnyRunner<'a, G>,
    ) -> Result<Report<Vec<Verdict<G::Move>>>, Error> {
        let (sign, is_over) = (i64::from(game.turn().sign()), game.result().is_some());
        let schedule = Schedule::of(self.options.depth, &self.settings.limits);
        let mut analysis =
            Analysis::new(game, (&self.settings, self.options), runner, schedule.guess_parts());
        if !is_over {
            moves.into_iter().try_for_each(|mv| analysis.ask(mv, true))?;
            if analysis.is_proven() {
                return Err(Error::Stuck);
            }
        }
        let ending = schedule.run(&mut analysis, &self.settings.limits);
        let mut report = analysis.report(ending)?;
        report.answer.sort_by_key(|verdict| {
            let own = i64::from(verdict.value) * sign;
            (-own, own.signum() * i64::from(self.options.quickest) * verdict.moves.len() as i64)
        });
        Ok(report)
    }
}
