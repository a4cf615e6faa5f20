//! Monte Carlo workers, each with a search of its own.

use std::sync::{Mutex, PoisonError};

use super::workers::{StopOnDrop, StopSignal, merge_outcomes, with_threads};
use crate::run::{Halt, Limiter, Settings};

/// The most nodes that a worker takes from the common limit at once.
const STRIDE: u64 = 2048;

/// One worker's part of the simulations.
pub(crate) struct Share<'a> {
    pub(crate) seed: u64,
    pub(crate) simulations: u64,
    stop: Option<&'a StopSignal<'a>>,
}

impl Share<'_> {
    pub(crate) fn whole(settings: &Settings) -> Self {
        Self { seed: settings.seed, simulations: settings.most_simulations(), stop: None }
    }

    /// Ends the worker if another has ended the search.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Halt> {
        self.stop.map_or(Ok(()), StopSignal::check)
    }
}

/// What a worker found, and how it ended: `Ok` if it has run its share, which leaves the others to
/// theirs.
pub(crate) type Ended<T> = (T, Result<(), Halt>);

/// Runs `job` here and on the other threads. What they found is in the order of the workers.
pub(crate) fn apart<G: Clone + Send, T: Send>(
    game: &mut G,
    settings: &Settings,
    limiter: &mut Limiter,
    job: &(dyn Fn(&Share, &mut G, &mut Limiter) -> Ended<T> + Sync),
) -> Ended<Vec<T>> {
    let (stop, whole) = (&StopSignal::new(&|| ()), Share::whole(settings));
    let count = (settings.threads as u64).min(whole.simulations).max(1);
    let ended = &Mutex::new(Vec::new());
    let work = &|worker: u64, simulations: u64, game: &mut G, limiter: &mut Limiter| {
        let share = Share {
            seed: whole.seed ^ worker.wrapping_mul(0x9e37_79b9_7f4a_7c15),
            simulations,
            stop: Some(stop),
        };
        let stop = StopOnDrop(stop);
        let (found, ending) = job(&share, game, limiter);
        if ending.is_ok() {
            std::mem::forget(stop);
        }
        let end = (worker, limiter.nodes(), found, ending);
        ended.lock().unwrap_or_else(PoisonError::into_inner).push(end);
    };
    with_threads(&mut |spawn| {
        let mut left = whole.simulations;
        for worker in 1..count {
            let (mut game, mut limiter) = (game.clone(), limiter.fork(STRIDE));
            let share = whole.simulations / count + u64::from(worker < whole.simulations % count);
            if spawn(Box::new(move || work(worker, share, &mut game, &mut limiter))) {
                left -= share;
            }
        }
        work(0, left, game, limiter);
    });

    let mut ended = std::mem::take(&mut *ended.lock().unwrap_or_else(PoisonError::into_inner));
    ended.sort_unstable_by_key(|end| end.0);
    limiter.join(ended.iter().skip(1).map(|end| end.1).sum());
    let ending =
        ended.iter().map(|end| end.3).reduce(|one, other| merge_outcomes(one, other, false));
    (ended.into_iter().map(|end| end.2).collect(), ending.unwrap_or(Ok(())))
}
