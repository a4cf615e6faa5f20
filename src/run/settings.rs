//! The options that searches share.

use std::sync::{Arc, Mutex};

use super::limiter::Reporter;
use super::memory::Memory;
use super::{Limiter, Limits, Progress};

/// More workers than this only cost memory.
const MOST_THREADS: usize = 1024;
/// The simulations of a search that nothing else would end.
const SIMULATIONS: u64 = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) limits: Limits,
    reporter: Option<Reporter>,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
    pub(crate) simulations: Option<u64>,
}

impl Settings {
    #[inline]
    pub(crate) const fn new() -> Self {
        Self { limits: Limits::new(), reporter: None, threads: 1, seed: 0, simulations: None }
    }

    /// The most simulations of all workers together.
    pub(crate) fn most_simulations(&self) -> u64 {
        self.simulations.unwrap_or(if self.limits.is_open_ended() { SIMULATIONS } else { u64::MAX })
    }

    /// The settings of one call of an engine, whose `limits` go before those of the search.
    pub(crate) fn for_call(&self, limits: Limits) -> Self {
        Self { limits: limits.or(&self.limits), ..self.clone() }
    }

    pub(crate) fn report_to(&mut self, callback: impl FnMut(Progress) + Send + 'static) {
        self.reporter = Some(Reporter(Arc::new(Mutex::new(callback))));
    }

    #[inline]
    pub(crate) fn limiter(&self) -> Limiter {
        Limiter::new(&self.limits).reporting_to(self.reporter.clone())
    }

    #[inline]
    pub(crate) fn memory(&self) -> Memory {
        Memory::new(self.limits.memory)
    }
}

/// The number of workers that a user's `threads` stands for.
pub(crate) fn workers(threads: usize) -> usize {
    match threads {
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        _ => threads.min(MOST_THREADS),
    }
}
