//! Alpha-beta search for two players.
//!
//! [`schedule`] asks an [`analysis`] for passes, which a [`runner`] makes on its tables and
//! threads. A pass is a [`window`] search to a horizon, or one of the [`solver`]'s null windows.

mod analysis;
mod by_path;
mod each_move;
mod entry;
mod lines;
mod modes;
mod node;
mod null_window;
mod ordering;
mod range;
mod runner;
mod scale;
mod schedule;
mod solver;
mod window;

use std::marker::PhantomData;

pub use each_move::EachMove;

use crate::game::TwoPlayer;
use crate::run::mode::{OneThread, Plain};
use crate::run::{Error, Limit, Report, Settings, Status, Verdict, limit_methods, mode_methods};
use analysis::Analysis;
use modes::AnyRunner;
use schedule::Schedule;
use window::NO_HORIZON;

/// What is found out about the root, from the side of the player to move.
#[derive(Clone)]
struct Outcome<M> {
    value: i64,
    /// The same in the scale of the pass that found it.
    scaled: i64,
    guessed: bool,
    /// Whether the line runs to the end of the game.
    ends: bool,
    moves: Vec<M>,
}

impl<M> Outcome<M> {
    const UNKNOWN: i64 = i64::MIN;

    fn unknown(first: M) -> Self {
        Self { guessed: true, ends: false, ..Self::proven(Self::UNKNOWN, vec![first]) }
    }

    fn proven(value: i64, moves: Vec<M>) -> Self {
        Self { value, scaled: value, guessed: false, ends: true, moves }
    }
}

/// Finds the value of a [`TwoPlayer`] game and the best line.
///
/// With no depth or limit it solves the game. With a [`depth`](Self::depth), or a limit of time or
/// nodes, it searches ever deeper, guesses with [`evaluate`](TwoPlayer::evaluate) at the horizon,
/// and stops as soon as the value is proven. Under a limit alone it also tries to solve outright,
/// with a sixteenth of the budget, or with up to half while that looks enough to finish.
///
/// The verdict is proven only if no guess touched it. When stopped, it has a legal first move: that
/// of [the last depth finished](crate::Stats::finished_depth), or one that a deeper search has
/// shown to be better. With a table, a guess may draw on a deeper search of a position that is met
/// twice.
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

/// The methods of both searches that have `Options`.
macro_rules! option_methods {
    () => {
        /// Looks at most this many moves ahead, and then only at
        /// [noisy](crate::TwoPlayer::noisy_moves) ones.
        pub fn depth(mut self, depth: usize) -> Self {
            self.options.depth = Some(depth.min(NO_HORIZON as usize - 1) as u32);
            self
        }

        /// Among moves of equal value, takes the quickest win or the slowest loss. Use it for an
        /// opponent: without it, a search may put off a win for ever, and give up when it is lost.
        ///
        /// The winner is whom the value of the searched position favours; at 0 nobody hurries. It
        /// takes longer to prove, and lines may have up to two million moves.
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

    fn solve<'a, G: TwoPlayer>(
        &self,
        game: &'a mut G,
        runner: AnyRunner<'a, G>,
    ) -> Result<Report<Verdict<G::Move>>, Error> {
        let schedule = Schedule::of(self.options.depth, &self.settings.limits);
        let mut analysis =
            Analysis::new(game, (&self.settings, self.options), runner, schedule.guess_parts());
        analysis.ask_for_best()?;
        let ending = schedule.run(&mut analysis, &self.settings.limits);
        analysis.report_best(ending)
    }

    fn each_depth<'a, G: TwoPlayer>(
        &self,
        game: &'a mut G,
        runner: AnyRunner<'a, G>,
    ) -> impl Iterator<Item = Result<Report<Verdict<G::Move>>, Error>> + use<'a, G, M, T> {
        let deepest = self.options.depth.unwrap_or(NO_HORIZON - 1);
        let mut going = Some(Analysis::new(game, (&self.settings, self.options), runner, None));
        std::iter::from_fn(move || {
            let mut analysis = going.take()?;
            let asked =
                if analysis.finished_depth() == 0 { analysis.ask_for_best() } else { Ok(()) };
            let report = asked.and_then(|()| {
                let mut ending = Ok(());
                if !analysis.is_proven() && deepest > 0 {
                    ending = analysis.deepen(analysis.finished_depth() + 1);
                }
                let verdict = if analysis.is_proven() { Ok(()) } else { Err(Limit::Depth.into()) };
                analysis.report_best(ending.and(verdict))
            });
            let goes_on =
                report.as_ref().is_ok_and(|report| report.status == Status::Stopped(Limit::Depth));
            going = (goes_on && analysis.finished_depth() < deepest).then_some(analysis);
            Some(report)
        })
    }
}
