//! Ctrl-C, and the signals by which a scheduler or a closing terminal ends a program.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::{register, register_conditional_shutdown};

use super::failure::Failure;
use crate::run::Cancel;

/// Makes a signal cancel the search, or end the program while `interruptible` is set.
pub(super) fn listen(cancel: &Cancel, interruptible: &Arc<AtomicBool>) {
    let status = Failure::Stopped.status().into();
    // Only Linux tells which signals the program handles, or was told to ignore, as by `nohup`.
    let process = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let is_in = |set: &str, signal: i32| {
        let bits = process
            .lines()
            .find_map(|line| u64::from_str_radix(line.strip_prefix(set)?.trim(), 16).ok());
        bits.is_some_and(|bits| bits >> (signal - 1) & 1 == 1)
    };
    let signals = [
        SIGINT,
        SIGTERM,
        #[cfg(target_os = "linux")]
        signal_hook::consts::SIGHUP,
    ];
    for signal in signals {
        if is_in("SigCgt:", signal) || signal != SIGINT && is_in("SigIgn:", signal) {
            continue;
        }
        // A second Ctrl-C ends the program at once. The other signals do not, because programs
        // often send them twice.
        if signal == SIGINT {
            let _ = register_conditional_shutdown(signal, status, Arc::clone(&cancel.0));
        }
        let _ = register_conditional_shutdown(signal, status, Arc::clone(interruptible));
        let _ = register(signal, Arc::clone(&cancel.0));
    }
}
