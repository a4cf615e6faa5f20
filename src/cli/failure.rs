//! The reasons why a run ends early or with an exit status other than 0.

use std::io;

pub(super) enum Failure {
    /// Bad input, a failed check, searches that disagree, or output that cannot be written.
    Error(String),
    Usage(String),
    /// A limit, Ctrl-C or a wrong bound. The best so far is printed.
    Stopped,
    /// The reader of the output has closed the pipe, as `head` does.
    ClosedPipe,
}

impl Failure {
    pub(super) fn status(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Error(_) => 1,
            Self::Usage(_) => 2,
            Self::Stopped => 3,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(format!("cannot write the output: {error}")),
        }
    }
}
