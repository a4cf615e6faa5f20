//! The terminal: buffered output, and the progress line.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anstream::AutoStream;

use super::failure::Failure;
use super::signals::Listener;
use crate::run::{Cancel, Progress};

/// A shorter search shows no progress line.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

pub(super) struct Console {
    out: Mutex<BufWriter<Box<dyn Write + Send>>>,
    is_terminal: bool,
    progress_shown: AtomicBool,
    /// Whether a signal may end the program at once, because no answer would be lost.
    interruptible: Arc<AtomicBool>,
    pub(super) cancel: Cancel,
}

impl Console {
    pub(super) fn open() -> Arc<Self> {
        let (is_terminal, interruptible, cancel) =
            (io::stdout().is_terminal(), Arc::default(), Cancel::new());
        // `AutoStream` enables colour on terminals that need that, and strips it under `NO_COLOR`.
        let out: Box<dyn Write + Send> = if is_terminal {
            Box::new(AutoStream::auto(io::stdout()))
        } else {
            Box::new(io::stdout())
        };
        let out = Mutex::new(BufWriter::new(out));
        Arc::new(Self {
            out,
            is_terminal,
            progress_shown: AtomicBool::new(false),
            interruptible,
            cancel,
        })
    }

    /// Lets signals stop the run, until the result is dropped.
    pub(super) fn catch_signals(&self) -> Listener {
        Listener::new(&self.cancel, &self.interruptible)
    }

    /// Flushes all answers, and then does work during which a signal ends the program at once.
    pub(super) fn interruptibly<T>(&self, work: impl FnOnce() -> T) -> Result<T, Failure> {
        self.flush()?;
        self.interruptible.store(true, SeqCst);
        let outcome = (!self.cancel.is_cancelled()).then(work);
        self.interruptible.store(false, SeqCst);
        outcome.ok_or(Failure::Stopped)
    }

    fn out(&self) -> MutexGuard<'_, BufWriter<Box<dyn Write + Send>>> {
        self.out.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints a line.
    pub(super) fn print(&self, line: impl Display) -> Result<(), Failure> {
        self.hide_progress();
        Ok(writeln!(self.out(), "{line}")?)
    }

    /// Prints a drawing. Its colours are kept only on a terminal.
    pub(super) fn draw(&self, drawing: &str) -> Result<(), Failure> {
        let drawing = drawing.trim_end();
        if self.is_terminal {
            self.print(drawing)
        } else {
            self.print(anstream::adapter::strip_str(drawing))
        }
    }

    pub(super) fn prompt(&self, text: &str) -> Result<(), Failure> {
        self.hide_progress();
        Ok(write!(self.out(), "{text}")?)
    }

    pub(super) fn flush(&self) -> Result<(), Failure> {
        self.hide_progress();
        Ok(self.out().flush()?)
    }

    /// Writes a line on standard error, after all that was printed.
    pub(super) fn note(&self, line: impl Display) {
        let _ = self.flush();
        note(line);
    }

    /// Flushes the answers that wait behind a long search, and shows the progress of that search.
    pub(super) fn progress(&self, progress: Progress) {
        if self.out().flush().is_err() {
            self.cancel.cancel();
        }
        if progress.elapsed >= PROGRESS_DELAY && io::stderr().is_terminal() {
            self.progress_shown.store(true, SeqCst);
            let (seconds, millions) = (progress.elapsed.as_secs_f64(), progress.nodes as f64 / 1e6);
            let _ = write!(
                io::stderr(),
                "\r{seconds:.1} s, {millions:.1} million nodes; Ctrl-C prints the best so far"
            );
        }
    }

    fn hide_progress(&self) {
        if self.progress_shown.load(SeqCst) {
            self.progress_shown.store(false, SeqCst);
            let _ = write!(io::stderr(), "\r{:78}\r", "");
        }
    }
}

/// Writes a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(super) fn note(line: impl Display) {
    // One write keeps the line whole among the lines of other processes, as under `mpirun`.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A reader that flushes all answers before it waits for more input.
pub(super) struct FlushingReader<'a, R> {
    pub(super) source: R,
    pub(super) console: &'a Console,
    /// Answers the instances that have been read, and returns whether to read on.
    pub(super) may_read: &'a dyn Fn() -> bool,
}

impl<R: Read> Read for FlushingReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.may_read)()
            && let Ok(outcome) = self.console.interruptibly(|| self.source.read(buffer))
        {
            return outcome;
        }
        self.console.cancel.cancel();
        Err(io::Error::other("the program is stopping"))
    }
}
