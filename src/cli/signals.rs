//! Ctrl-C, and the signals by which a scheduler or a closing terminal ends a program.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::SigId;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::{register, register_conditional_default, register_conditional_shutdown};

use super::failure::Failure;
use crate::run::Cancel;

/// The number of runs that are listening.
static RUNS: Mutex<usize> = Mutex::new(0);
/// Whether that number is 0. `signal-hook` cannot give a signal back to the system, so while this
/// is set, it does what the system would.
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The signals that the program itself did not handle or ignore at its first run.
static FREE_SIGNALS: LazyLock<Vec<c_int>> = LazyLock::new(take_free_signals);

fn take_free_signals() -> Vec<c_int> {
    // Only Linux tells which signals the program handles, or was told to ignore, as by `nohup`.
    let process = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let is_in = |set: &str, signal: c_int| {
        let bits = process
            .lines()
            .find_map(|line| u64::from_str_radix(line.strip_prefix(set)?.trim(), 16).ok());
        bits.is_some_and(|bits| bits >> (signal - 1) & 1 == 1)
    };
    let mut signals = vec![
        SIGINT,
        SIGTERM,
        #[cfg(target_os = "linux")]
        signal_hook::consts::SIGHUP,
    ];
    // A shell starts every background job with SIGINT ignored, so that is not taken as a wish.
    signals.retain(|&signal| {
        !is_in("SigCgt:", signal) && (signal == SIGINT || !is_in("SigIgn:", signal))
    });
    // Where that is unknown, the program may have a handler, and must not be ended behind its back.
    let had_default_action = |&&signal: &&c_int| !process.is_empty() && !is_in("SigIgn:", signal);
    for &signal in signals.iter().filter(had_default_action) {
        let _ = register_conditional_default(signal, Arc::clone(&IS_IDLE));
    }
    signals
}

/// Until it is dropped, a signal cancels the search, or ends the program while `interruptible` is
/// set.
pub(super) struct Listener(Vec<SigId>);

impl Listener {
    pub(super) fn new(cancel: &Cancel, interruptible: &Arc<AtomicBool>) -> Self {
        let (status, mut actions) = (Failure::Stopped.status().into(), Vec::new());
        for &signal in &*FREE_SIGNALS {
            // A second Ctrl-C ends the program at once. The other signals do not, because programs
            // often send them twice.
            if signal == SIGINT {
                actions.extend(register_conditional_shutdown(
                    signal,
                    status,
                    Arc::clone(&cancel.0),
                ));
            }
            actions.extend(register_conditional_shutdown(
                signal,
                status,
                Arc::clone(interruptible),
            ));
            actions.extend(register(signal, Arc::clone(&cancel.0)));
        }
        count_runs(1);
        Self(actions)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        count_runs(-1);
        for &action in &self.0 {
            signal_hook::low_level::unregister(action);
        }
    }
}

fn count_runs(change: isize) {
    let mut runs = RUNS.lock().unwrap_or_else(PoisonError::into_inner);
    *runs = runs.saturating_add_signed(change);
    IS_IDLE.store(*runs == 0, SeqCst);
}
