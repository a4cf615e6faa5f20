//! Ctrl-C, and the signals by which a scheduler or a closing terminal ends a program.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use libc::{SIGINT, SIGTERM};

use super::failure::Failure;
use crate::run::Cancel;
use crate::run::system::{Disposition, SignalHandlers, disposition};

/// Until the result is dropped, a signal cancels the search, or ends the program while
/// `interruptible` is set.
pub(super) fn listen(cancel: &Cancel, interruptible: &Arc<AtomicBool>) -> Option<SignalHandlers> {
    let signals = [
        SIGINT,
        SIGTERM,
        #[cfg(target_os = "linux")]
        libc::SIGHUP,
    ];
    let is_free = |&signal: &_| match disposition(signal) {
        Disposition::Default => true,
        // A shell starts every background job with SIGINT ignored. Any other signal is ignored on
        // purpose, as by `nohup`.
        Disposition::Ignored => signal == SIGINT,
        Disposition::Handled => false,
    };
    SignalHandlers::install(
        signals.into_iter().filter(is_free),
        Arc::clone(&cancel.0),
        Arc::clone(interruptible),
        Failure::Stopped.status().into(),
    )
}
