//! The command line that any game gets, with the `cli` feature.
//!
//! Implement [`Playable`], and return [`Cli::run`] from `main`:
//!
//! ```text
//! GAME [solve|count|compare|check|replay|tree|play|perft] [FILE] [options]
//! ```

mod algorithm;
mod args;
mod console;
mod dyn_game;
mod erased_move;
mod failure;
mod flags;
mod found;
mod input;
mod instance;
mod instances;
mod opponent;
mod plan;
mod planning;
mod playable;
mod program;
mod registry;
mod runner;
mod session;
mod signals;
mod tablebase;
mod typed_game;
mod verbs;

use std::cell::Cell;
use std::fmt;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::time::Duration;

pub use algorithm::Algorithm;
pub use found::Found;
pub use input::{Input, InputError, Row};
pub use plan::Plan;
pub use playable::{Playable, highlight};

use crate::game::{Dominance, GeneralGame, Keyed, Puzzle, TwoPlayer};
use crate::inspect::rules::Rules;
use crate::search::Search;
use flags::CustomFlag;
use program::Program;
use runner::Runner;
use typed_game::TypedSource;

/// The command line of one game.
///
/// ```no_run
#[doc = include_str!("../doc_games/stairs.txt")]
#[doc = include_str!("../doc_games/stairs_key.txt")]
#[doc = include_str!("../doc_games/stairs_text.txt")]
/// use gametree::cli::Cli;
///
/// fn main() -> std::process::ExitCode {
///     Cli::<Stairs>::keyed_puzzle("stairs").about("Climbs in the fewest strides.").run()
/// }
/// ```
#[doc(alias = "command line")]
#[must_use]
pub struct Cli<G: Playable> {
    program: Program,
    rules: Rules<G>,
    runners: Vec<Runner<G>>,
}

impl<G: Playable> Cli<G> {
    fn new(name: &str, rules: Rules<G>) -> Self {
        let program = Program::new(name, (G::FORMAT, G::EXAMPLE), rules.info);
        Self { program, rules, runners: Vec::new() }
    }

    fn with_key(mut self) -> Self
    where
        G: Keyed,
    {
        self.rules.enable_key();
        self
    }

    /// For a puzzle without a key.
    pub fn puzzle(name: &str) -> Self
    where
        G: Puzzle,
    {
        Self::new(name, Rules::puzzle()).add_puzzle_searches()
    }

    /// For a puzzle with a key, which adds `--memo` and `--search astar`.
    pub fn keyed_puzzle(name: &str) -> Self
    where
        G: Puzzle + Keyed<Key: Send + Sync>,
    {
        Self::puzzle(name).with_key().add_keyed_puzzle_searches()
    }

    /// For a two-player game without a key.
    pub fn two_player(name: &str) -> Self
    where
        G: TwoPlayer,
    {
        Self::new(name, Rules::two_player()).add_two_player_searches()
    }

    /// For a two-player game with a key, which adds `--memo` and `--search retrograde`.
    pub fn keyed_two_player(name: &str) -> Self
    where
        G: TwoPlayer + Keyed<Key: Send + Sync>,
    {
        Self::two_player(name).with_key().add_keyed_two_player_searches()
    }

    /// For a game with chance or any number of players, without a key. Its answers print with six
    /// decimals.
    pub fn general(name: &str) -> Self
    where
        G: GeneralGame,
    {
        Self::new(name, Rules::general()).add_general_searches()
    }

    /// For such a game with a key, which adds `--memo`.
    pub fn keyed_general(name: &str) -> Self
    where
        G: GeneralGame + Keyed,
    {
        Self::general(name).with_key().add_keyed_general_searches()
    }

    /// For a puzzle with a [`Dominance`]: `check` tests it, and `beam` takes `--dominance`. So does
    /// `astar`, which only a [`keyed_puzzle`](Self::keyed_puzzle) has.
    pub fn dominance(mut self) -> Self
    where
        G: Puzzle + Dominance,
    {
        self.rules.enable_dominance();
        self.add_dominance_searches()
    }

    /// Sets the first line of `--help`.
    pub fn about(mut self, about: &str) -> Self {
        self.program.about = about.into();
        self
    }

    /// Makes `solve`, `replay` and `tree` search as `play` does, for a game such as chess, most of
    /// whose positions no search can solve. That changes two things:
    ///
    /// - They stop each instance after `time`, unless an option sets a limit.
    /// - Their `AlphaBeta` is [`selective`](crate::AlphaBeta::selective), and takes the
    ///   [`quickest`](crate::AlphaBeta::quickest) win.
    ///
    /// ```no_run
    #[doc = include_str!("../doc_games/stairs.txt")]
    #[doc = include_str!("../doc_games/stairs_text.txt")]
    /// use gametree::cli::Cli;
    /// use std::time::Duration;
    ///
    /// let cli = Cli::<Stairs>::puzzle("stairs");
    /// let status = cli.selective_with_time_limit(Duration::from_secs(5)).run();
    /// ```
    #[doc(alias = "default time limit")]
    pub fn selective_with_time_limit(mut self, time: Duration) -> Self {
        self.program.default_time = Some(time);
        self
    }

    /// Offers a search, plain unless the user says `--memo`.
    ///
    /// The first one offered is the default. A game that offers none gets every search that its
    /// traits allow, memoized if it has a key, except `Nrpa` and a two-player game's `Mcts`. A
    /// search that the traits do not allow is left out.
    pub fn offer(self, algorithm: Algorithm) -> Self {
        self.offer_by_name(&algorithm.spec().name, false)
    }

    /// Like [`offer`](Self::offer), but memoized unless the user says `--no-memo`.
    pub fn offer_memoized(self, algorithm: Algorithm) -> Self {
        self.offer_by_name(&algorithm.spec().name, true)
    }

    /// Offers [`Nrpa`](crate::Nrpa) as `--search nrpa`. It counts as an [`offer`](Self::offer).
    pub fn offer_nrpa(self) -> Self
    where
        G: Puzzle<Move: Hash>,
    {
        self.add_nrpa().offer_by_name("nrpa", false)
    }

    fn offer_by_name(mut self, name: &str, memo: bool) -> Self {
        self.program.offers.extend(self.program.find(name, memo));
        self
    }

    /// Offers a search of your own as `--search NAME`. `build` makes it for each instance.
    ///
    /// It counts as an [`offer`](Self::offer). Every verb but `tree` runs it. Of the built-in
    /// options it gets the limits and `--threads`; declare any other with [`option`](Self::option).
    ///
    /// ```no_run
    #[doc = include_str!("../doc_games/stairs.txt")]
    #[doc = include_str!("../doc_games/stairs_text.txt")]
    /// use gametree::Beam;
    /// use gametree::cli::{Algorithm, Cli};
    ///
    /// let cli = Cli::<Stairs>::puzzle("stairs").offer(Algorithm::Dfs);
    /// let status = cli.offer_search("greedy", |plan| Beam::new().width(1).limits(plan.limits())).run();
    /// ```
    pub fn offer_search<S>(
        self,
        name: &str,
        build: impl Fn(&Plan) -> S + Send + Sync + 'static,
    ) -> Self
    where
        S: Search<G, Answer: Into<Found<G::Move>>>,
    {
        self.add_custom_search(name, build).offer_by_name(name, false)
    }

    /// Declares `--NAME`, which [`Input::flag`] and [`Plan::flag`] then report.
    ///
    /// It hides a built-in option of that name, so a later release cannot take the name from you.
    /// If the name is `help`, only `-h` prints the help.
    pub fn flag(mut self, name: &str, help: &str) -> Self {
        self.program.declare(CustomFlag::new(name, None, help));
        self
    }

    /// Declares `--NAME VALUE`, which [`Input::option`] and [`Plan::option`] then give. `value` is
    /// what `--help` calls it.
    pub fn option(mut self, name: &str, value: &str, help: &str) -> Self {
        self.program.declare(CustomFlag::new(name, Some(value), help));
        self
    }

    /// Does what the program's arguments say. The exit status is 0 if done and proven; 1 for bad
    /// input, a failed check or searches that disagree; 2 for bad usage; 3 if stopped.
    ///
    /// It catches Ctrl-C and SIGTERM only until it returns.
    #[must_use = "return it from `main`"]
    pub fn run(mut self) -> ExitCode {
        self.program.info = self.rules.info;
        self.program.offer_defaults();
        let source =
            TypedSource { rules: self.rules, runners: self.runners, operand: Cell::new(None) };
        session::run(&self.program, &source, verbs::run)
    }
}

// A `Cli` holds only functions that build searches, so a panic cannot leave it half changed.
impl<G: Playable> UnwindSafe for Cli<G> {}
impl<G: Playable> RefUnwindSafe for Cli<G> {}

impl<G: Playable> fmt::Debug for Cli<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cli")
            .field("name", &self.program.name)
            .field("offers", &self.program.offers)
            .finish_non_exhaustive()
    }
}
