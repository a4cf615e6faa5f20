//! Alpha-beta search for two players.
//!
//! | File | Job |
//! |---|---|
//! | [`schedule`] | divides the budget between iterative deepening and solving |
//! | [`engine`] | keeps a searcher from one move of a game to the next |
//! | [`searcher`] | owns the tables, the history and the [`root_move`]s, and makes the report |
//! | [`mode`], [`runner`] | give a search its table and its threads |
//! | [`pvs`] | principal variation search, with a horizon or without |
//! | [`selective`], [`repetition`] | what it leaves out, and how it finds a position that repeats |
//! | [`endgame`] | takes the place of the solver in a game whose positions repeat |
//! | [`solver`] | finds an exact value by [`null_window`] searches |
//!
//! The negamax loop of both searches is in `walk/cutoff.rs`. A *guess* is a heuristic value: one
//! that depends on `evaluate`. Every other value is proven.

mod by_path;
mod depths;
mod each_move;
mod endgame;
mod engine;
mod entry;
mod history;
mod lines;
mod mode;
mod node;
mod null_window;
mod plan;
mod pvs;
mod range;
mod repetition;
mod root_move;
mod runner;
mod scale;
mod schedule;
mod searcher;
mod selective;
mod solver;

use std::marker::PhantomData;

pub use each_move::EachMove;

use crate::game::TwoPlayer;
use crate::run::mode::{OneThread, Plain};
use crate::run::{Error, Report, Settings, Verdict, limit_methods, mode_methods};
use crate::search::Search;
use mode::Mode;
use node::NO_HORIZON;
use schedule::Schedule;
use searcher::{Options, Searcher};

/// Finds the minimax value of a [`TwoPlayer`] game and the best line (the principal variation).
///
/// With no depth or limit it solves the game. With a [`depth`](Self::depth), or a limit of time or
/// nodes, it uses iterative deepening: it searches ever deeper, guesses with the heuristic
/// [`evaluate`](TwoPlayer::evaluate) at the horizon, and stops as soon as the value is proven.
/// Under a limit alone it also tries to solve the game outright, with up to half of the budget
/// while that looks enough to finish. A long memoized search with no limit also takes turns at
/// deepening, which finds a short win sooner.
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

impl AlphaBeta {
    /// A search without a table or a horizon, on one thread.
    pub const fn new() -> Self {
        let options = Options { depth: None, quickest: false, selective: false };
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

        /// Searches the promising lines deeper than the others, which makes a stronger opponent.
        ///
        /// It reduces the depth of the moves that come late in the order, and near the horizon it
        /// trusts an evaluation that is far from the best so far. It also uses the game's
        /// [`null_move`](crate::TwoPlayer::null_move) and
        /// [`is_forcing`](crate::TwoPlayer::is_forcing), if it has them. Only guesses change: a
        /// proven verdict is still exact, but it may need a greater depth.
        #[doc(alias = "late move reductions", alias = "LMR", alias = "null-move pruning")]
        #[doc(alias = "futility pruning", alias = "extensions", alias = "forward pruning")]
        pub fn selective(mut self) -> Self {
            self.options.selective = true;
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
        let searcher = Searcher::<G, (M, T)>::new(&self.settings, self.options, None);
        depths::each_depth(searcher, game)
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
        let mut searcher = Searcher::<G, (M, T)>::new(settings, *options, schedule.memory_parts());
        let outcome = searcher
            .ask_for_best_move(game)
            .and_then(|()| searcher.think(game, schedule, &settings.limits));
        searcher.report_best(game, outcome)
    }
}
