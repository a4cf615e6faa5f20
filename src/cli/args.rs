//! The words and options of the command line.

use std::ffi::OsString;
use std::time::Duration;

use clap::{Parser, ValueEnum};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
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
    pub(super) fn name(self) -> String {
        self.to_possible_value().map_or(String::new(), |value| value.get_name().into())
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Solve => "Print the answer of each instance (the default)",
            Self::Count => "Print the number of plays of each instance",
            Self::Compare => "Run the searches plain and memoized, side by side",
            Self::Check => "Look for mistakes in the rules",
            Self::Replay => "Show the best play, or the moves of --after, board by board",
            Self::Tree => "Write the searched tree as Graphviz DOT",
            Self::Play => "Play the first instance of FILE, or the opening, yourself",
            Self::Perft => {
                "Count the lines of --depth moves, from each instance of FILE or the opening"
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) bytes: usize,
    has_unit: bool,
}

#[derive(Parser)]
#[allow(clippy::struct_excessive_bools, reason = "one for each flag")]
pub(super) struct Args {
    #[arg(hide = true, num_args = 0..=2)]
    pub(super) words: Vec<OsString>,

    /// The search to run; for compare, a list with commas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub(super) search: Vec<String>,
    /// Remember positions in a table
    #[arg(long, overrides_with = "no_memo")]
    pub(super) memo: bool,
    /// Search without the table
    #[arg(long)]
    pub(super) no_memo: bool,
    /// Search without the bound (dfs)
    #[arg(long)]
    pub(super) no_bound: bool,
    /// Drop the positions that others dominate (astar, beam)
    #[arg(long)]
    pub(super) dominance: bool,
    /// Print the K best plays, each with its moves (dfs)
    #[arg(long, value_name = "K")]
    pub(super) top: Option<std::num::NonZeroUsize>,
    /// Print the value of every move, each with its line (alpha-beta)
    #[arg(long)]
    pub(super) each_move: bool,
    /// Threads to use, or 0 for one per core
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) threads: usize,
    /// Keep the progress in this file, and go on from it (dfs, ida, count)
    #[arg(long, value_name = "FILE")]
    pub(super) checkpoint: Option<std::path::PathBuf>,
    /// Write the checkpoint this often [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "checkpoint")]
    pub(super) checkpoint_every: Option<Duration>,
    /// Share the search among the processes of mpirun (dfs, ida, count)
    #[arg(long)]
    pub(super) mpi: bool,

    /// Stop each instance after this time, such as 2s or 150ms
    #[arg(long, value_parser = parse_time)]
    pub(super) time: Option<Duration>,
    /// Stop each instance after this many nodes
    #[arg(long, value_name = "N")]
    pub(super) nodes: Option<u64>,
    /// Memory for each instance, such as 256MiB [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub(super) memory: Option<Size>,
    /// Look at most this many moves ahead (alpha-beta, expectimax, perft)
    #[arg(long, value_name = "N")]
    pub(super) depth: Option<usize>,
    /// Stop after this many playouts (mcts, nrpa) [default: 10000 without --time or --nodes]
    #[arg(long, value_name = "N")]
    pub(super) simulations: Option<u64>,
    /// Make one pass of this width (beam)
    #[arg(long, value_name = "N")]
    pub(super) width: Option<std::num::NonZeroUsize>,

    /// Start with these moves, spelled as printed; their score counts
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub(super) after: Option<String>,
    /// Print statistics on standard error (solve, count, perft)
    #[arg(long)]
    pub(super) stats: bool,
    /// Print JSON (solve, count, compare, perft)
    #[arg(long)]
    pub(super) json: bool,

    /// Compare counting, not solving (compare)
    #[arg(long)]
    pub(super) count: bool,
    /// Seed of the random numbers (check, mcts, nrpa, and the outcomes of replay and play)
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Show the stages of each move (replay)
    #[arg(long)]
    pub(super) steps: bool,
    /// Draw at most this many nodes (tree) [default: 60]
    #[arg(long, value_name = "N")]
    pub(super) max_nodes: Option<usize>,
    /// Draw the board in each node (tree)
    #[arg(long)]
    pub(super) boards: bool,
    /// The side that you take: first, second, or a number from 1 (play) [default: the side to move]
    #[arg(long, value_parser = parse_side)]
    pub(super) side: Option<usize>,
}

impl Args {
    /// The verb and the file. A first word that is no verb is the file.
    pub(super) fn verb_and_file(&self) -> Result<(Verb, Option<&OsString>), String> {
        let verb = |word: &OsString| Verb::from_str(word.to_str()?, false).ok();
        match &self.words[..] {
            [] => Ok((Verb::Solve, None)),
            [word] => Ok(verb(word).map_or((Verb::Solve, Some(word)), |verb| (verb, None))),
            [word, file] => match verb(word) {
                Some(verb) => Ok((verb, Some(file))),
                None => {
                    Err(format!("`{}` is not a verb; give a verb, then one file", word.display()))
                }
            },
            _ => Err("give at most a verb and one file".into()),
        }
    }

    /// The options that pick a variant of a search, and whether each is given.
    pub(super) fn variants(&self) -> [(&'static str, bool); 3] {
        [("top", self.top.is_some()), ("dominance", self.dominance), ("each-move", self.each_move)]
    }

    /// An option that is given but would do nothing for `verb`.
    pub(super) fn idle_option(&self, verb: Verb) -> Option<&'static str> {
        use Verb::{Check, Compare, Count, Perft, Play, Replay, Solve, Tree};
        let searching = &[Solve, Count, Compare, Replay, Tree, Play];
        let walking = &[Solve, Count, Compare, Replay, Tree, Play, Perft];
        let options: [(_, _, &[Verb]); 22] = [
            ("--checkpoint", self.checkpoint.is_some(), &[Solve, Count]),
            ("--mpi", self.mpi, &[Solve, Count]),
            ("--search", !self.search.is_empty(), searching),
            ("--memo", self.memo, &[Solve, Count, Replay, Tree, Play]),
            ("--no-memo", self.no_memo, &[Solve, Count, Replay, Tree, Play]),
            ("--no-bound", self.no_bound, searching),
            ("--dominance", self.dominance, &[Solve, Replay, Play]),
            ("--top", self.top.is_some(), &[Solve]),
            ("--each-move", self.each_move, &[Solve]),
            ("--time", self.time.is_some(), walking),
            ("--memory", self.memory.is_some(), walking),
            ("--depth", self.depth.is_some(), walking),
            ("--width", self.width.is_some(), searching),
            ("--stats", self.stats, &[Solve, Count, Perft]),
            ("--json", self.json, &[Solve, Count, Compare, Perft]),
            ("--count", self.count, &[Compare]),
            ("--seed", self.seed.is_some(), &[Solve, Compare, Check, Replay, Tree, Play]),
            ("--simulations", self.simulations.is_some(), searching),
            ("--steps", self.steps, &[Replay]),
            ("--max-nodes", self.max_nodes.is_some(), &[Tree]),
            ("--boards", self.boards, &[Tree]),
            ("--side", self.side.is_some(), &[Play]),
        ];
        options
            .iter()
            .find(|(_, given, verbs)| *given && !verbs.contains(&verb))
            .map(|option| option.0)
    }

    /// What is allowed, but is unlikely to be what the user means.
    pub(super) fn notes(&self, verb: Verb) -> Vec<String> {
        let idle = [
            (
                "--threads",
                self.threads != 1 && matches!(verb, Verb::Check | Verb::Tree | Verb::Perft),
            ),
            ("--no-bound", self.no_bound && (verb == Verb::Count || self.count)),
        ];
        let idle = idle.iter().filter(|option| option.1);
        let mut notes: Vec<_> =
            idle.map(|(name, _)| format!("{name} does nothing for `{}`", verb.name())).collect();
        if let Some(Size { bytes: bytes @ 1..65_536, has_unit: false }) = self.memory {
            notes
                .push(format!("--memory {bytes} is {bytes} bytes; for mebibytes write {bytes}MiB"));
        }
        notes
    }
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
