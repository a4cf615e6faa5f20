//! The command line that any game gets, with the `cli` feature.
//!
//! Implement [`Playable`], and return [`Cli::run`] from `main`:
//!
//! ```text
//! GAME [solve|count|compare|check|replay|tree|play] [FILE] [options]
//! ```

mod args;
mod console;
mod failure;
mod input;
mod plan;
mod playable;
mod session;
mod verbs;

use std::fmt::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, ValueEnum};

pub use args::Algorithm;
pub use input::{Input, InputError, Row};
pub use playable::{Playable, highlight};

use crate::game::{Keyed, Puzzle, TwoPlayer};
use crate::inspect::Recorder;
use crate::inspect::rules::Rules;
use args::{Args, Verb};
use console::Console;
use failure::Failure;
use plan::{Builder, builder};
use session::Session;

/// The command line of one game.
///
/// ```no_run
#[doc = include_str!("../doc_games/stairs.txt")]
#[doc = include_str!("../doc_games/stairs_key.txt")]
/// # impl gametree::cli::Playable for Stairs {
/// #     const FORMAT: &str = "";
/// #     const EXAMPLE: &str = "7";
/// #     fn read(_: &mut gametree::cli::Input) -> Result<Self, gametree::cli::InputError> { Ok(Stairs { left: 7 }) }
/// # }
/// use gametree::cli::Cli;
///
/// fn main() -> std::process::ExitCode {
///     Cli::<Stairs>::keyed_puzzle("stairs").about("Climbs in the fewest strides.").run()
/// }
/// ```
#[must_use]
pub struct Cli<G: Playable> {
    name: String,
    about: String,
    rules: Rules<G>,
    solver: Builder<G>,
    recorder: Builder<Recorder<G>>,
    /// Each search, and whether it is memoized by default. The first is the default search.
    offers: Vec<(Algorithm, bool)>,
}

impl<G: Playable> Cli<G> {
    fn new(
        name: &str,
        rules: Rules<G>,
        solver: Builder<G>,
        recorder: Builder<Recorder<G>>,
    ) -> Self {
        let rules = Rules { move_name: G::move_name, ..rules };
        Self {
            name: name.into(),
            about: String::new(),
            rules,
            solver,
            recorder,
            offers: Vec::new(),
        }
    }

    /// For a puzzle without a key.
    pub fn puzzle(name: &str) -> Self
    where
        G: Puzzle,
    {
        Self::new(
            name,
            Rules::new().with_puzzle(),
            builder!(puzzle[threads][]),
            builder!(puzzle[][]),
        )
    }

    /// For a puzzle with a key, which adds `--memo` and `--search astar`.
    pub fn keyed_puzzle(name: &str) -> Self
    where
        G: Puzzle + Keyed<Key: Send + Sync>,
    {
        let rules = Rules::new().with_puzzle().with_key();
        Self::new(name, rules, builder!(puzzle[threads][memoized]), builder!(puzzle[][memoized]))
    }

    /// For a two-player game without a key.
    pub fn two_player(name: &str) -> Self
    where
        G: TwoPlayer,
    {
        Self::new(name, Rules::new().with_duel(), builder!(duel[threads][]), builder!(duel[][]))
    }

    /// For a two-player game with a key, which adds `--memo`.
    pub fn keyed_two_player(name: &str) -> Self
    where
        G: TwoPlayer + Keyed<Key: Send + Sync>,
    {
        let rules = Rules::new().with_duel().with_key();
        Self::new(name, rules, builder!(duel[threads][memoized]), builder!(duel[][memoized]))
    }

    /// Sets the first line of `--help`.
    pub fn about(mut self, about: &str) -> Self {
        self.about = about.into();
        self
    }

    /// Offers a search, plain unless the user says `--memo`.
    ///
    /// The first one offered is the default. A game that offers none gets every search that its
    /// traits allow, memoized if it has a key; one that its traits do not allow is left out.
    pub fn offer(mut self, algorithm: Algorithm) -> Self {
        self.offers.push((algorithm, false));
        self
    }

    /// Like [`offer`](Self::offer), but memoized unless the user says `--no-memo`.
    pub fn offer_memoized(mut self, algorithm: Algorithm) -> Self {
        self.offers.push((algorithm, self.rules.key.is_some()));
        self
    }

    /// Does what the program's arguments say. The exit status is 0 if done and proven; 1 for bad
    /// input, a failed check or searches that disagree; 2 for bad usage; 3 if stopped.
    #[must_use = "return it from `main`"]
    pub fn run(mut self) -> ExitCode {
        self.settle_offers();
        let mut command = self.command();
        let args = match command
            .try_get_matches_from_mut(std::env::args_os())
            .and_then(|matches| Args::from_arg_matches(&matches))
        {
            Ok(args) => args,
            Err(error) => return exit_with(&error),
        };
        let console = Console::open();
        let outcome =
            Session::start(&self, args, &console).and_then(|mut session| verbs::run(&mut session));
        match (outcome, console.flush()) {
            (Ok(()), Ok(())) => ExitCode::SUCCESS,
            (Err(Failure::Usage(message)), _) => {
                exit_with(&command.error(clap::error::ErrorKind::InvalidValue, message))
            }
            (Ok(()) | Err(Failure::Stopped), Err(failure)) | (Err(failure), _) => {
                if let Failure::Error(message) = &failure {
                    console::note(message);
                }
                failure.status().into()
            }
        }
    }

    fn settle_offers(&mut self) {
        let keyed = self.rules.key.is_some();
        let allowed: &[_] = match (&self.rules.puzzle, keyed) {
            (None, _) => &[Algorithm::AlphaBeta],
            (_, false) => &[Algorithm::Dfs, Algorithm::IdaStar, Algorithm::Beam],
            (_, true) => &[Algorithm::Dfs, Algorithm::IdaStar, Algorithm::AStar, Algorithm::Beam],
        };
        self.offers.retain(|(algorithm, _)| allowed.contains(algorithm));
        if self.offers.is_empty() {
            self.offers = allowed.iter().map(|&algorithm| (algorithm, keyed)).collect();
        }
    }

    /// Whether `Dfs` is offered, and memoized by default. Counting needs plays that end, as it does.
    fn counting(&self) -> Option<bool> {
        self.offers
            .iter()
            .find(|(algorithm, _)| *algorithm == Algorithm::Dfs)
            .map(|&(_, memo)| memo)
    }

    fn command(&self) -> clap::Command {
        let mut verbs = String::from("Verbs:");
        for verb in Verb::value_variants()
            .iter()
            .filter(|&&verb| verb != Verb::Count || self.counting().is_some())
        {
            let _ = write!(verbs, "\n  {:<9}{}", verb.name(), verb.help());
        }
        let indented = |text: &str| text.trim_end().replace('\n', "\n  ");
        let (name, format, example) = (&self.name, indented(G::FORMAT), indented(G::EXAMPLE));
        let (default, memo) = self.offers[0];
        let searches: Vec<_> = self.offers.iter().map(|(algorithm, _)| algorithm.name()).collect();
        let duel = self.rules.duel.is_some();
        let unused = [
            ("memo", self.rules.key.is_none()),
            ("no_memo", self.rules.key.is_none()),
            ("no_bound", self.counting().is_none()),
            ("count", self.counting().is_none()),
            ("width", !searches.contains(&Algorithm::Beam.name())),
            ("depth", !duel),
            ("side", !duel),
        ];
        Args::command()
            .name(name)
            .about(&self.about)
            .override_usage(format!("{name} [VERB] [FILE] [OPTIONS]\n\n{verbs}"))
            .mut_args(|arg| match arg.get_id().as_str() {
                "search" => arg.value_parser(searches.clone()),
                id if unused.contains(&(id, true)) => arg.hide(true),
                _ => arg,
            })
            .after_help(format!(
                "The default is --search {}{}. Without FILE, standard input is read.\n\n\
                 Input, which may hold many instances:\n  {format}\n\nExample:\n  {example}\n\n\
                 Exit status: 0 done and proven, 1 bad input or a fault, 2 bad usage, 3 stopped.",
                default.name(),
                if memo { " --memo" } else { "" },
            ))
    }
}

fn exit_with(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    ExitCode::from(error.exit_code() as u8)
}

impl<G: Playable> fmt::Debug for Cli<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cli")
            .field("name", &self.name)
            .field("offers", &self.offers)
            .finish_non_exhaustive()
    }
}
