//! The command line that any game gets, with the `cli` feature.
//!
//! Implement [`Playable`], and return [`Cli::run`] from `main`:
//!
//! ```text
//! GAME [solve|count|compare|check|replay|tree|play|perft] [FILE] [options]
//! ```

mod args;
mod console;
mod drawing;
mod failure;
mod flags;
mod found;
mod input;
mod instances;
mod plan;
mod planning;
mod playable;
mod position;
mod program;
mod registry;
mod session;
mod signals;
mod stand_in;
mod verbs;

use std::fmt;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;

pub use found::Found;
pub use input::{Input, InputError, Row};
pub use plan::Plan;
pub use playable::{Playable, highlight};
pub use registry::Algorithm;

use crate::game::{Dominance, GeneralGame, Keyed, Puzzle, TwoPlayer};
use crate::inspect::rules::Rules;
use crate::search::Search;
use drawing::GeneralPainter;
use flags::OwnFlag;
use position::Typed;
use program::Program;
use registry::{COUNT, Entry, Spec, Variant, entries, legal_move_runner, runner};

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
#[must_use]
pub struct Cli<G: Playable> {
    program: Program,
    typed: Typed<G>,
}

impl<G: Playable> Cli<G> {
    fn new(name: &str, rules: Rules<G>, entries: Vec<Entry<G>>) -> Self {
        let program = Program {
            name: name.into(),
            about: String::new(),
            input: (G::FORMAT, G::EXAMPLE),
            nature: rules.kind().nature(),
            searches: entries.iter().map(|entry| entry.spec.clone()).collect(),
            offers: Vec::new(),
            flags: Vec::new(),
        };
        Self { program, typed: Typed { rules, entries, painter: None } }
    }

    fn with(mut self, algorithm: Algorithm, variant: Variant<G>) -> Self {
        let mut searches = self.typed.entries.iter_mut().zip(&mut self.program.searches);
        if let Some((entry, spec)) = searches.find(|(_, spec)| spec.name == algorithm.spec().name) {
            entry.add(variant);
            spec.clone_from(&entry.spec);
        }
        self
    }

    /// For a puzzle without a key.
    pub fn puzzle(name: &str) -> Self
    where
        G: Puzzle,
    {
        let mut entries = Vec::from(entries!(puzzle [threads] []));
        entries.push(entries!(count [threads] []));
        Self::new(name, Rules::new().with_puzzle(), entries).with(Algorithm::Dfs, entries!(top []))
    }

    /// For a puzzle with a key, which adds `--memo` and `--search astar`.
    pub fn keyed_puzzle(name: &str) -> Self
    where
        G: Puzzle + Keyed<Key: Send + Sync>,
    {
        let mut entries = Vec::from(entries!(puzzle[threads][memoized]));
        entries.push(entries!(count[threads][memoized]));
        Self::new(name, Rules::new().with_puzzle().with_key(), entries)
            .with(Algorithm::Dfs, entries!(top[memoized]))
    }

    /// For a two-player game without a key.
    pub fn two_player(name: &str) -> Self
    where
        G: TwoPlayer,
    {
        Self::new(name, Rules::new().with_duel(), entries!(two_player [threads] []).into())
            .with(Algorithm::AlphaBeta, entries!(each_move []))
    }

    /// For a two-player game with a key, which adds `--memo`.
    pub fn keyed_two_player(name: &str) -> Self
    where
        G: TwoPlayer + Keyed<Key: Send + Sync>,
    {
        let rules = Rules::new().with_duel().with_key();
        Self::new(name, rules, entries!(two_player[threads][memoized]).into())
            .with(Algorithm::AlphaBeta, entries!(each_move[memoized]))
    }

    /// For a game with chance or any number of players, without a key. Its answers print with six
    /// decimals.
    pub fn general(name: &str) -> Self
    where
        G: GeneralGame,
    {
        let mut cli =
            Self::new(name, Rules::new().with_general(), entries!(general [threads] []).into());
        cli.typed.painter = Some(GeneralPainter::new(entries!(general [] []).into()));
        cli
    }

    /// For such a game with a key, which adds `--memo`.
    pub fn keyed_general(name: &str) -> Self
    where
        G: GeneralGame + Keyed,
    {
        let rules = Rules::new().with_general().with_key();
        let mut cli = Self::new(name, rules, entries!(general[threads][memoized]).into());
        cli.typed.painter = Some(GeneralPainter::new(entries!(general [] [memoized]).into()));
        cli
    }

    /// For a puzzle with a [`Dominance`]: `check` tests it, and `beam` takes `--dominance`. So does
    /// `astar`, which only a [`keyed_puzzle`](Self::keyed_puzzle) has.
    pub fn dominance(mut self) -> Self
    where
        G: Puzzle + Dominance,
    {
        self.typed.rules = self.typed.rules.with_dominance();
        let variant = |plain| Variant { option: "dominance", plain, memoized: None };
        self.with(
            Algorithm::AStar,
            variant(entries!(@run [] |plan| crate::AStar::new().dominance())),
        )
        .with(Algorithm::Beam, variant(entries!(@run [] |plan| plan.beam().dominance())))
    }

    /// Sets the first line of `--help`.
    pub fn about(mut self, about: &str) -> Self {
        self.program.about = about.into();
        self
    }

    /// Offers a search, plain unless the user says `--memo`.
    ///
    /// The first one offered is the default. A game that offers none gets every search that its
    /// traits allow, memoized if it has a key, but for `Nrpa` and a two-player game's `Mcts`. One
    /// that its traits do not allow is left out.
    pub fn offer(mut self, algorithm: Algorithm) -> Self {
        self.program.offer(&algorithm.spec().name, false);
        self
    }

    /// Like [`offer`](Self::offer), but memoized unless the user says `--no-memo`.
    pub fn offer_memoized(mut self, algorithm: Algorithm) -> Self {
        self.program.offer(&algorithm.spec().name, true);
        self
    }

    /// Offers [`Nrpa`](crate::Nrpa) as `--search nrpa`. It counts as an [`offer`](Self::offer).
    pub fn offer_nrpa(self) -> Self
    where
        G: Puzzle<Move: Hash>,
    {
        self.offer_entry(entries!(nrpa[threads]))
    }

    fn offer_entry(mut self, entry: Entry<G>) -> Self {
        self.program.searches.push(entry.spec.clone());
        self.program.offer(&entry.spec.name, false);
        self.typed.entries.push(entry);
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
        let spec = Spec { is_own: true, ..Spec::named(name.to_owned().into()) };
        self.offer_entry(Entry::new(spec, Some(runner(build)), None))
    }

    /// Declares `--NAME`, which [`Input::flag`] and [`Plan::flag`] then tell of.
    ///
    /// It hides a built-in option of that name, so a later release cannot take the name from you.
    pub fn flag(mut self, name: &str, help: &str) -> Self {
        self.program.declare(OwnFlag { name: name.into(), value: None, help: help.into() });
        self
    }

    /// Declares `--NAME VALUE`, which [`Input::option`] and [`Plan::option`] then give. `value` is
    /// what `--help` calls it.
    pub fn option(mut self, name: &str, value: &str, help: &str) -> Self {
        self.program.declare(OwnFlag {
            name: name.into(),
            value: Some(value.into()),
            help: help.into(),
        });
        self
    }

    /// Does what the program's arguments say. The exit status is 0 if done and proven; 1 for bad
    /// input, a failed check or searches that disagree; 2 for bad usage; 3 if stopped.
    #[must_use = "return it from `main`"]
    pub fn run(mut self) -> ExitCode {
        self.program.settle_offers();
        session::run(&self.program, &self.typed, verbs::run)
    }
}

// A panic can leave nothing of it half changed: it holds only what builds searches.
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
