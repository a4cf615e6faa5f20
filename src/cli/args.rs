//! The verbs and the built-in options of the command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::ValueParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use Verb::{Check, Compare, Count, Perft, Play, Replay, Solve, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Solve,
    Count,
    Compare,
    Check,
    Replay,
    Tree,
    Play,
    Perft,
}

impl Verb {
    pub(super) const ALL: &[Self] = &[Solve, Count, Compare, Check, Replay, Tree, Play, Perft];

    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Solve => "Print the answer of each instance (the default)",
            Count => "Print the number of plays of each instance",
            Compare => "Run the searches plain and memoized, side by side",
            Check => "Look for mistakes in the rules",
            Replay => "Show the best play, or the moves of --after, board by board",
            Tree => "Write the searched tree as Graphviz DOT",
            Play => "Play the first instance of FILE, or the opening, yourself",
            Perft => "Count the lines of --depth moves, from each instance of FILE or the opening",
        }
    }
}

/// The type of an option's value.
#[derive(Clone, Copy)]
enum Value {
    Flag,
    Text(&'static str),
    Path,
    U64,
    Usize,
    Positive(&'static str),
    Time,
    Size,
    Side,
}

impl Value {
    /// What `--help` calls the value, and its parser.
    fn parser(self) -> Option<(&'static str, ValueParser)> {
        Some(match self {
            Self::Flag => return None,
            Self::Text(name) => (name, ValueParser::string()),
            Self::Path => ("FILE", value_parser!(PathBuf)),
            Self::U64 => ("N", value_parser!(u64).into()),
            Self::Usize => ("N", value_parser!(usize).into()),
            Self::Positive(name) => (name, value_parser!(NonZeroUsize).into()),
            Self::Time => ("TIME", parse_time.into()),
            Self::Size => ("SIZE", parse_size.into()),
            Self::Side => ("SIDE", parse_side.into()),
        })
    }
}

const ANSWERING: &[Verb] = &[Solve, Count];
const ONE_SEARCH: &[Verb] = &[Solve, Count, Replay, Tree, Play];
const SEARCHING: &[Verb] = &[Solve, Count, Compare, Replay, Tree, Play];
const LIMITED: &[Verb] = &[Solve, Count, Compare, Replay, Tree, Play, Perft];
const SEEDED: &[Verb] = &[Solve, Compare, Check, Replay, Tree, Play];

/// The name of each option, its value, the verbs that take it, and its help.
#[rustfmt::skip]
const OPTIONS: &[(&str, Value, &[Verb], &str)] = &[
    ("search", Value::Text("NAME"), SEARCHING, "The search to run; for compare, a list with commas"),
    ("memo", Value::Flag, ONE_SEARCH, "Remember positions in a table"),
    ("no-memo", Value::Flag, ONE_SEARCH, "Search without the table"),
    ("no-bound", Value::Flag, SEARCHING, "Search without the bound (dfs)"),
    ("dominance", Value::Flag, &[Solve, Replay, Play],
        "Drop the positions that others dominate (astar, beam)"),
    ("top", Value::Positive("K"), &[Solve], "Print the K best plays, each with its moves (dfs)"),
    ("each-move", Value::Flag, &[Solve],
        "Print the value of every move, each with its line (alpha-beta)"),
    ("threads", Value::Usize, Verb::ALL, "Threads to use, or 0 for one per core"),
    ("checkpoint", Value::Path, ANSWERING,
        "Keep the progress in this file, and go on from it (dfs, ida, count)"),
    ("checkpoint-every", Value::Time, Verb::ALL, "Write the checkpoint this often [default: 60s]"),
    ("mpi", Value::Flag, ANSWERING,
        "Share the search among the processes of mpirun (dfs, ida, count)"),
    ("time", Value::Time, LIMITED, "Stop each instance after this time, such as 2s or 150ms"),
    ("nodes", Value::U64, Verb::ALL, "Stop each instance after this many nodes"),
    ("memory", Value::Size, LIMITED, "Memory for each instance, such as 256MiB [default: 1GiB]"),
    ("depth", Value::Usize, LIMITED,
        "Look at most this many moves ahead (alpha-beta, expectimax, perft)"),
    ("simulations", Value::U64, SEARCHING,
        "Stop after this many playouts (mcts, nrpa) [default: 10000 without --time or --nodes]"),
    ("width", Value::Positive("N"), SEARCHING, "Make one pass of this width (beam)"),
    ("after", Value::Text("MOVES"), Verb::ALL,
        "Start with these moves, spelled as printed; their score counts"),
    ("stats", Value::Flag, &[Solve, Count, Perft],
        "Print statistics on standard error (solve, count, perft)"),
    ("json", Value::Flag, &[Solve, Count, Compare, Perft],
        "Print JSON (solve, count, compare, perft)"),
    ("count", Value::Flag, &[Compare], "Compare counting, not solving (compare)"),
    ("seed", Value::U64, SEEDED,
        "Seed of the random numbers (check, mcts, nrpa, and the outcomes of replay and play)"),
    ("steps", Value::Flag, &[Replay], "Show the stages of each move (replay)"),
    ("max-nodes", Value::Usize, &[Tree], "Draw at most this many nodes (tree) [default: 60]"),
    ("boards", Value::Flag, &[Tree], "Draw the board in each node (tree)"),
    ("side", Value::Side, &[Play],
        "The side that you take: first, second, or a number from 1 (play) [default: the side to move]"),
];

/// The built-in arguments, for clap.
pub(super) fn arguments() -> impl Iterator<Item = Arg> {
    let words = Arg::new("WORDS").hide(true).num_args(0..=2).action(ArgAction::Append);
    let options = OPTIONS.iter().map(|&(name, value, _, help)| {
        let arg = Arg::new(name).long(name).help(help);
        let arg = match value.parser() {
            Some((value_name, parser)) => arg.value_name(value_name).value_parser(parser),
            None => arg.action(ArgAction::SetTrue),
        };
        match name {
            "search" => arg.action(ArgAction::Append).value_delimiter(','),
            "memo" => arg.overrides_with("no-memo"),
            "threads" => arg.default_value("1"),
            "checkpoint-every" => arg.requires("checkpoint"),
            "after" => arg.allow_hyphen_values(true),
            _ => arg,
        }
    });
    std::iter::once(words.value_parser(ValueParser::os_string())).chain(options)
}

/// The parsed arguments. An option is looked up by its name in [`OPTIONS`].
pub(super) struct Args {
    matches: ArgMatches,
    /// The options that the user has typed.
    given: Vec<&'static str>,
}

impl Args {
    pub(super) fn new(matches: ArgMatches) -> Self {
        let is_given = |name: &&str| matches.value_source(name) == Some(ValueSource::CommandLine);
        Self { given: OPTIONS.iter().map(|option| option.0).filter(is_given).collect(), matches }
    }

    pub(super) fn has(&self, option: &str) -> bool {
        debug_assert!(OPTIONS.iter().any(|known| known.0 == option), "there is no --{option}");
        self.given.contains(&option)
    }

    /// `T` must be the type that the parser of the option gives.
    pub(super) fn value<T: Clone + Send + Sync + 'static>(&self, option: &str) -> Option<T> {
        self.matches.get_one(option).cloned()
    }

    /// Whether `--search` names this search.
    pub(super) fn names_search(&self, name: &str) -> bool {
        self.matches.get_many::<String>("search").is_some_and(|mut all| all.any(|one| one == name))
    }

    /// The names of the moves of `--after`.
    pub(super) fn first_moves(&self) -> impl Iterator<Item = &str> {
        let after = self.has("after").then(|| self.matches.get_one::<String>("after")).flatten();
        after.map_or("", String::as_str).split_whitespace()
    }

    /// The verb and the file. A single word that is not a verb is the file.
    pub(super) fn verb_and_file(&self) -> Result<(Verb, Option<&OsString>), String> {
        let verb = |word: &OsString| Verb::ALL.iter().copied().find(|verb| *word == *verb.name());
        let words: Vec<_> = self.matches.get_many("WORDS").into_iter().flatten().collect();
        match words[..] {
            [] => Ok((Solve, None)),
            [word] => Ok(verb(word).map_or((Solve, Some(word)), |verb| (verb, None))),
            [word, file] => verb(word).map(|verb| (verb, Some(file))).ok_or_else(|| {
                format!("`{}` is not a verb; give a verb, then one file", word.display())
            }),
            _ => Err("give at most a verb and one file".into()),
        }
    }

    /// An option that is given, but that `verb` does not take.
    pub(super) fn unused_option(&self, verb: Verb) -> Option<&'static str> {
        let unused =
            OPTIONS.iter().find(|(name, _, verbs, _)| self.has(name) && !verbs.contains(&verb));
        unused.map(|option| option.0)
    }

    /// Notes on options that are allowed, but are unlikely to do what the user means.
    pub(super) fn notes(&self, verb: Verb) -> Vec<String> {
        let mut notes = Vec::new();
        if self.value("threads") != Some(1_usize) && matches!(verb, Check | Tree | Perft) {
            notes.push(format!("--threads does nothing for `{}`", verb.name()));
        }
        if self.has("no-bound") && (verb == Count || self.has("count")) {
            notes.push(format!("--no-bound does nothing for `{}`", verb.name()));
        }
        if let Some(Size { bytes: bytes @ 1..65_536, has_unit: false }) = self.value("memory") {
            notes
                .push(format!("--memory {bytes} is {bytes} bytes; for mebibytes write {bytes}MiB"));
        }
        notes
    }
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) bytes: usize,
    has_unit: bool,
}

/// The player's number, from 0.
fn parse_side(text: &str) -> Result<usize, String> {
    let named = ["first", "second"].iter().position(|&name| name == text);
    named
        .or_else(|| text.parse::<usize>().ok()?.checked_sub(1))
        .ok_or_else(|| "write first, second, or a number from 1".into())
}

/// A bare number is seconds.
fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "write a time such as 2s, 150ms or 1m".into())
}

fn parse_size(text: &str) -> Result<Size, String> {
    let size = text.parse::<bytesize::ByteSize>().or(Err("write a size such as 256MiB or 2GiB"))?;
    let bytes = usize::try_from(size.as_u64()).unwrap_or(usize::MAX);
    Ok(Size { bytes, has_unit: text.contains(char::is_alphabetic) })
}
