//! Alpha-beta search for two players.
//!
//! | File | Job |
//! |---|---|
//! | [`schedule`] | divides the budget between iterative deepening and solving |
//! | [`engine`] | owns the tables, the history and the [`root_move`]s, and makes the report |
//! | [`mode`], [`runner`] | give a search its table and its threads |
//! | [`pvs`] | principal variation search, with a horizon or without |
//! | [`solver`] | finds an exact value by [`null_window`] searches |
//!
//! The negamax loop of both searches is in `walk/cutoff.rs`. A *guess* is a heuristic value: one
//! that depends on `evaluate`. Every other value is proven.

mod by_path;
mod each_move;
mod engine;
mod entry;
mod history;
mod lines;
mod mode;
mod node;
mod null_window;
mod pvs;
mod range;
mod root_move;
mod runner;
mod scale;
mod schedule;
mod solver;

use std::marker::PhantomData;

pub use each_move::EachMove;

use crate::game::TwoPlayer;
use crate::run::mode::{OneThread, Plain};
use crate::run::{Error, Limit, Report, Settings, Status, Verdict, limit_methods, mode_methods};
use crate::search::Search;
use engine::Engine;
use mode::Mode;
use node::NO_HORIZON;
use schedule::Schedule;

/// Finds the minimax value of a [`TwoPlayer`] game and the best line (the principal variation).
///
/// With no depth or limit it solves the game. With a [`depth`](Self::depth), or a limit of time or
/// nodes, it uses iterative deepening: it searches ever deeper, guesses with the heuristic
/// [`evaluate`](TwoPlayer::evaluate) at the horizon, and stops as soon as the value is proven.
/// Under a limit alone it also tries to solve the game outright, with a sixteenth of the budget, or
/// with up to half while that looks enough to finish.
///
/// The verdict is proven only if it depends on no guess. A stopped search still has a legal first
/// move: the best move of [the last depth finished](crate::Stats::finished_depth), or a move that a
/// deeper search has shown to be better. With a transposition table, a guess may use a deeper
/// search of a position that is met twice.
///
/// ```
#[doc = include_str!("../../doc_games/nim.txt")]
/// # impl gametree::TwoPlayer for Nim {
/// #     fn turn(&self) -> Player { self.turn }
/// #     fn result(&self) -> Option<i32> { (self.stones == 0).then(|| self.turn.other().sign()) }
/// # }
/// use gametree::{AlphaBeta, Limit, Search, Status};
///
/// let mut game = Nim { stones: 14, turn: Player::First };
/// let verdict = AlphaBeta::new().search(&mut game)?.proven()?;
/// assert_eq!((verdict.value, verdict.moves[0]), (1, 2));
///
/// let guess = AlphaBeta::new().depth(3).search(&mut game)?;
/// assert_eq!(guess.status, Status::Stopped(Limit::Depth));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "minimax", alias = "negamax", alias = "negascout", alias = "MTD(f)")]
#[doc(alias = "PVS", alias = "principal variation search", alias = "alpha-beta pruning")]
#[doc(alias = "iterative deepening", alias = "quiescence search")]
pub struct AlphaBeta<M = Plain, T = OneThread> {
    settings: Settings,
    options: Options,
    mode: PhantomData<(M, T)>,
}

#[derive(Clone, Copy, Debug)]
struct Options {
    depth: Option<u32>,
    quickest: bool,
}

impl AlphaBeta {
    /// A search without a table or a horizon, on one thread.
    pub const fn new() -> Self {
        let options = Options { depth: None, quickest: false };
        Self { settings: Settings::new(), options, mode: PhantomData }
    }
}

impl Default for AlphaBeta {
    fn default() -> Self {
        Self::new()
    }
}

/// The methods that set the `Options` of `AlphaBeta` and of `EachMove`.
macro_rules! option_methods {
    () => {
        /// Looks at most this many moves (plies) ahead. Past that horizon, a quiescence search
        /// plays only [noisy](crate::TwoPlayer::noisy_moves) moves.
        #[doc(alias = "ply", alias = "horizon")]
        pub fn depth(mut self, depth: usize) -> Self {
            self.options.depth = Some(depth.min(NO_HORIZON as usize - 1) as u32);
            self
        }

        /// Among moves of equal value, takes the quickest win or the slowest loss. Use it for an
        /// opponent: without it, a search may put off a win for ever, and give up when it is lost.
        ///
        /// The winner is the player whom the value of the searched position favours; at 0 the
        /// length does not matter. A proof takes longer, and lines may have up to two million
        /// moves.
        #[doc(alias = "mate distance", alias = "shortest win")]
        pub fn quickest(mut self) -> Self {
            self.options.quickest = true;
            self
        }
    };
}

use option_methods;

impl<M, T> AlphaBeta<M, T> {
    limit_methods!();
    mode_methods!(AlphaBeta { options });
    option_methods!();

    /// Finds the value of every move instead of the best one. See [`EachMove`].
    pub fn each_move(self) -> EachMove<M, T> {
        EachMove { settings: self.settings, options: self.options, mode: PhantomData }
    }

    /// Searches to depth 1, 2, 3 and so on, on one table, for an engine loop of your own.
    ///
    /// A finished depth that is not proven has the status `Stopped(Limit::Depth)`. The last item is
    /// proven, is at the [`depth`](Self::depth) that was set, is stopped by another limit, or is an
    /// error. The limits and the statistics count from this call.
    #[doc(alias = "iterative deepening")]
    #[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
    pub fn depths<'a, G: TwoPlayer>(
        &self,
        game: &'a mut G,
    ) -> impl Iterator<Item = Result<Report<Verdict<G::Move>>, Error>> + use<'a, G, M, T>
    where
        (M, T): Mode<G>,
    {
        let max_depth = self.options.depth.unwrap_or(NO_HORIZON - 1);
        let mut engine = Engine::new::<(M, T)>(&self.settings, self.options.quickest, None);
        // `None` after the last item.
        let mut ready = Some(engine.ask_for_best_move(game));
        std::iter::from_fn(move || {
            let outcome = ready.take()?.and_then(|()| {
                if !engine.is_proven() && max_depth > 0 {
                    engine.deepen(game, engine.finished_depth() + 1)?;
                }
                if engine.is_proven() { Ok(()) } else { Err(Limit::Depth.into()) }
            });
            let report = engine.report_best(game, outcome);
            let is_guess =
                report.as_ref().is_ok_and(|report| report.status == Status::Stopped(Limit::Depth));
            ready = (is_guess && engine.finished_depth() < max_depth).then_some(Ok(()));
            Some(report)
        })
    }
}

/// The game must also be `Keyed` after `memoized`, and `Clone + Send` after `threads`.
impl<G: TwoPlayer, M, T> Search<G> for AlphaBeta<M, T>
where
    (M, T): Mode<G>,
{
    type Answer = Verdict<G::Move>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let Self { settings, options, .. } = self;
        let schedule = Schedule::new(options.depth, &settings.limits);
        let mut engine = Engine::new::<(M, T)>(settings, options.quickest, schedule.memory_parts());
        let outcome = engine
            .ask_for_best_move(game)
            .and_then(|()| engine.think(game, schedule, &settings.limits));
        engine.report_best(game, outcome)
    }
}
