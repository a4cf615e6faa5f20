//! One run of the command line.

use std::fmt::Display;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::args::{Args, Verb};
use super::console::{self, Console};
use super::dyn_game::GameSource;
use super::failure::Failure;
use super::flags::Flags;
use super::plan::Plan;
use super::planning::plans;

use super::program::Program;
use crate::run::{Error, Limit, Report, Stats};

pub(super) struct Session<'a> {
    pub(super) program: &'a Program,
    pub(super) source: &'a dyn GameSource,
    pub(super) args: &'a Args,
    pub(super) flags: Arc<Flags>,
    pub(super) verb: Verb,
    /// `None` for standard input.
    pub(super) file: Option<&'a std::ffi::OsString>,
    pub(super) console: &'a Arc<Console>,
    /// One for each search that the verb runs.
    pub(super) plans: Vec<Plan>,
    /// Whether some answer is not proven.
    stopped: AtomicBool,
}

/// Flushes the buffered answers, even if the game panics.
struct FlushOnDrop<'a>(&'a Console);

impl Drop for FlushOnDrop<'_> {
    fn drop(&mut self) {
        let _ = self.0.flush();
    }
}

/// Reads the program's arguments, and gives `verbs` the session that they ask for.
pub(super) fn run(
    program: &Program,
    source: &dyn GameSource,
    verbs: fn(&Session) -> Result<(), Failure>,
) -> ExitCode {
    let mut command = program.command();
    let (flags, args) = match command.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => (Arc::new(Flags::given(&program.flags, &matches)), Args::new(matches)),
        Err(error) => return exit_with(&error),
    };
    let console = &Console::open();
    let _handlers = console.catch_signals();
    let _flush = FlushOnDrop(console);
    let outcome = (|| {
        let (verb, file) = args.verb_and_file().map_err(Failure::Usage)?;
        let plans = plans(program, (&args, &flags), verb, console).map_err(Failure::Usage)?;
        for note in args.notes(verb) {
            console::note(format_args!("note: {note}"));
        }
        let (file, stopped) = (file.filter(|file| *file != "-"), AtomicBool::new(false));
        let session =
            Session { program, source, args: &args, flags, verb, file, console, plans, stopped };
        verbs(&session).and_then(|()| session.check_proven())
    })();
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

fn exit_with(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    ExitCode::from(error.exit_code() as u8)
}

impl Session<'_> {
    pub(super) fn source_name(&self) -> String {
        let unnamed = if self.verb == Verb::Play { "<opening>" } else { "<stdin>" };
        self.file.map_or(unnamed.into(), |file| file.display().to_string())
    }

    pub(super) fn error_at(&self, line: u64, message: impl Display) -> Failure {
        Failure::Error(format!("{}:{line}: {message}", self.source_name()))
    }

    pub(super) fn search_error(&self, line: u64, error: &Error) -> Failure {
        match (error, self.program.offered().find(|spec| spec.handles_cycles)) {
            (Error::Cycle, Some(spec)) => self.error_at(
                line,
                format_args!("the search is caught in a cycle of moves; try --search {}, which `Cli::offer` can make the default", spec.name),
            ),
            _ => self.error_at(line, error),
        }
    }

    /// Fails if a limit has stopped some search.
    pub(super) fn check_proven(&self) -> Result<(), Failure> {
        if self.stopped.load(Relaxed) { Err(Failure::Stopped) } else { Ok(()) }
    }

    /// Prints a note if the answer for the instance at `line` is not proven.
    pub(super) fn note_unproven<A>(&self, line: u64, report: Report<A>) {
        let is_cycle_likely = self.program.info.is_puzzle() && is_one_endless_line(&report.stats);
        let note = match report.proven() {
            Ok(_) => return,
            Err(Error::Stopped(Limit::Memory)) if is_cycle_likely => {
                let search = self.program.offered().find(|spec| spec.handles_cycles);
                let remedy = search.map_or("`Cli::offer` can add".into(), |spec| {
                    format!("is --search {}", spec.name)
                });
                format!(
                    "not proven: stopped by the memory limit, which one very long line has filled; a \
                     cycle is likely, so try `AStar`, which {remedy}"
                )
            }
            Err(Error::Stopped(limit)) => format!("not proven: stopped by {limit}"),
            Err(error) => error.to_string(),
        };
        self.note_unfinished(line, note);
    }

    /// Tells why the instance at `line` was not finished, and makes the exit status 3.
    pub(super) fn note_unfinished(&self, line: u64, cause: impl Display) {
        self.stopped.store(true, Relaxed);
        self.console.note(format_args!("{}:{line}: {cause}", self.source_name()));
    }
}

/// Whether the memory of a search went into the depth of one line. A wide frontier takes far more
/// bytes for each level, and a search with a table would have recognized a cycle.
fn is_one_endless_line(stats: &Stats) -> bool {
    const LEAST_DEPTH: usize = 256;
    const MOST_BYTES_PER_MOVE: usize = 16 << 10;
    stats.table_probes == 0
        && stats.depth >= LEAST_DEPTH
        && stats.bytes / stats.depth <= MOST_BYTES_PER_MOVE
}
