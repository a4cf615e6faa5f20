//! The terminal: buffered output, the progress line, and Ctrl-C.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Read, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};

use super::Failure;
use crate::run::{Cancel, Progress};

/// A shorter search shows no progress line.
const QUIET_FOR: Duration = Duration::from_millis(500);

pub(super) struct Console {
    out: Mutex<BufWriter<Stdout>>,
    colour: bool,
    progress_shown: AtomicBool,
    /// Whether the program waits for input, with nothing left to print.
    waiting: AtomicBool,
    pub(super) cancel: Cancel,
}

impl Console {
    pub(super) fn open() -> Arc<Self> {
        let console = Arc::new(Self {
            out: Mutex::new(BufWriter::new(io::stdout())),
            colour: io::stdout().is_terminal()
                && AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            progress_shown: AtomicBool::new(false),
            waiting: AtomicBool::new(false),
            cancel: Cancel::new(),
        });
        let handle = Arc::clone(&console);
        // If the program has a handler of its own, that one stays.
        let _ = ctrlc::set_handler(move || {
            let again = handle.cancel.is_cancelled();
            handle.cancel.cancel();
            if again || handle.waiting.load(SeqCst) {
                std::process::exit(Failure::Stopped.status().into());
            }
        });
        console
    }

    fn out(&self) -> MutexGuard<'_, BufWriter<Stdout>> {
        self.out.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints a line.
    pub(super) fn print(&self, line: impl Display) -> Result<(), Failure> {
        self.hide_progress();
        Ok(writeln!(self.out(), "{line}")?)
    }

    /// Prints a drawing, in colour if that is welcome.
    pub(super) fn draw(&self, drawing: &str) -> Result<(), Failure> {
        let drawing = drawing.trim_end();
        if self.colour {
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

    /// Lets out the answers that wait behind a long search, and shows how far it has come.
    pub(super) fn progress(&self, progress: Progress) {
        let _ = self.out().flush();
        if progress.elapsed >= QUIET_FOR && io::stderr().is_terminal() {
            self.progress_shown.store(true, SeqCst);
            let (seconds, millions) = (progress.elapsed.as_secs_f64(), progress.nodes as f64 / 1e6);
            let _ = write!(
                io::stderr(),
                "\r\x1b[K{seconds:.1} s, {millions:.1} million nodes; Ctrl-C prints the best so far"
            );
        }
    }

    fn hide_progress(&self) {
        if self.progress_shown.load(SeqCst) {
            self.progress_shown.store(false, SeqCst);
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}

/// Writes a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(super) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A source that lets out all answers before it waits for more input.
pub(super) struct Patient<R>(pub(super) R, pub(super) Arc<Console>);

impl<R: Read> Read for Patient<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let _ = self.1.flush();
        self.1.waiting.store(true, SeqCst);
        let outcome = self.0.read(buffer);
        self.1.waiting.store(false, SeqCst);
        outcome
    }
}
