//! The value of every move.

use std::marker::PhantomData;

use super::mode::Mode;
use super::schedule::Schedule;
use super::searcher::Searcher;
use super::{NO_HORIZON, Options, option_methods};
use crate::game::TwoPlayer;
use crate::run::mode::{OneThread, Plain};
use crate::run::{Error, Report, Settings, Verdict, limit_methods, mode_methods};
use crate::search::Search;

/// Finds a [`Verdict`] for each move, the mover's best first.
/// [`AlphaBeta::each_move`](crate::AlphaBeta::each_move) makes it.
///
/// A verdict's line starts with its move, and its value is from the first player's side, with that
/// move's points. Moves of equal value keep their order or, with [`quickest`](Self::quickest), are
/// ranked by the length of their lines. The report is proven if every value is. A game that is over
/// has no verdicts. If the list of moves itself reaches the memory limit, the report is stopped and
/// has only the moves that fit.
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
#[doc(alias = "MultiPV", alias = "root moves")]
pub struct EachMove<M = Plain, T = OneThread> {
    pub(super) settings: Settings,
    pub(super) options: Options,
    pub(super) mode: PhantomData<(M, T)>,
}

impl<M, T> EachMove<M, T> {
    limit_methods!();
    mode_methods!(EachMove { options });
    option_methods!();

    /// Searches these moves, which the game need not list.
    #[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
    pub(crate) fn search_among<G: TwoPlayer>(
        &self,
        game: &mut G,
        moves: impl IntoIterator<Item = G::Move>,
    ) -> Result<Report<Vec<Verdict<G::Move>>>, Error>
    where
        (M, T): Mode<G>,
    {
        let Self { settings, options, .. } = self;
        let schedule = Schedule::new(options.depth, &settings.limits);
        let mut searcher = Searcher::<G, (M, T)>::new(settings, *options, schedule.memory_parts());
        let outcome = searcher
            .add_root_moves(game, moves, true)
            .and_then(|()| searcher.think(game, schedule, &settings.limits));
        let mut report = searcher.report(game, outcome)?;
        let sign = i64::from(game.turn().sign());
        report.answer.sort_by_key(|verdict| {
            let own_value = i64::from(verdict.value) * sign;
            let length = if options.quickest { verdict.moves.len() as i64 } else { 0 };
            (-own_value, own_value.signum() * length)
        });
        Ok(report)
    }
}

/// The game must also be `Keyed` after `memoized`, and `Clone + Send` after `threads`.
impl<G: TwoPlayer, M, T> Search<G> for EachMove<M, T>
where
    (M, T): Mode<G>,
{
    type Answer = Vec<Verdict<G::Move>>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.search_among(game, game.moves())
    }
}
