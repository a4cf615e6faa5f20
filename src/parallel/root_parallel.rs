//! Root parallelization: each Monte Carlo worker runs a whole search of its own, with its own
//! random numbers, and the results are merged at the end.

use std::sync::{Mutex, PoisonError};

use super::workers::{StopOnDrop, StopSignal, merge_outcomes, with_threads};
use crate::game::GameState;
use crate::run::{Halt, Limiter, Memory, Settings, Stats};
use crate::walk::Playout;

/// The most nodes that a worker takes from the common limit at once.
const STRIDE: u64 = 2048;

/// What one Monte Carlo worker is given.
pub(crate) struct Sampler<'w, G: GameState> {
    pub(crate) playout: Playout<'w, G>,
    /// The number of simulations that this worker may run.
    pub(crate) quota: u64,
    /// The worker counts its simulations and its depth here.
    pub(crate) stats: Stats,
    stop: &'w StopSignal<'w>,
}

impl<G: GameState> Sampler<'_, G> {
    /// Fails if another worker has ended the search.
    #[inline]
    pub(crate) fn check_stop(&self) -> Result<(), Halt> {
        self.stop.check()
    }
}

/// The result of one worker, or of all workers together.
pub(crate) struct Sampled<T> {
    pub(crate) found: T,
    pub(crate) stats: Stats,
    /// `Ok` if the quota is used up. Only an `Err` stops the other workers.
    pub(crate) ending: Result<(), Halt>,
}

/// Runs `job` as the only worker, on this thread.
pub(crate) fn sample_alone<G: GameState, T>(
    game: &mut G,
    settings: &Settings,
    job: impl FnOnce(Sampler<G>, &mut G) -> Sampled<T>,
) -> Sampled<Vec<T>> {
    let (mut limiter, memory) = (settings.limiter(), settings.memory());
    let playout = Playout::new(settings.seed, &mut limiter, &memory);
    let (quota, stop) = (settings.most_simulations(), &StopSignal::new(&|| ()));
    let sampled = job(Sampler { playout, quota, stats: Stats::default(), stop }, game);
    merge([sampled], &limiter, &memory)
}

/// Runs `job` on this thread and on the others. The results are in the order of the workers.
pub(crate) fn root_parallel<G: GameState + Clone + Send, T: Send>(
    game: &mut G,
    settings: &Settings,
    job: impl Fn(Sampler<G>, &mut G) -> Sampled<T> + Sync,
) -> Sampled<Vec<T>> {
    let (mut limiter, memory) = (settings.limiter(), settings.memory());
    let (stop, results) = (&StopSignal::new(&|| ()), Mutex::new(Vec::new()));
    let work = &|worker: u64, quota: u64, game: &mut G, limiter: &mut Limiter| {
        let seed = settings.seed ^ worker.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (playout, stop_others) = (Playout::new(seed, limiter, &memory), StopOnDrop(stop));
        let sampled = job(Sampler { playout, quota, stats: Stats::default(), stop }, game);
        if sampled.ending.is_ok() {
            std::mem::forget(stop_others);
        }
        let result = (worker, limiter.nodes(), sampled);
        results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
    };
    let simulations = settings.most_simulations();
    let workers = (settings.threads as u64).min(simulations).max(1);
    with_threads(&mut |spawn| {
        // This thread also takes the quota of any thread that fails to start.
        let mut own_quota = simulations;
        for worker in 1..workers {
            let (mut game, mut limiter) = (game.clone(), limiter.fork(STRIDE));
            let quota = simulations / workers + u64::from(worker < simulations % workers);
            if spawn(Box::new(move || work(worker, quota, &mut game, &mut limiter))) {
                own_quota -= quota;
            }
        }
        work(0, own_quota, game, &mut limiter);
    });

    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_unstable_by_key(|&(worker, ..)| worker);
    limiter.join(results.iter().skip(1).map(|&(_, nodes, _)| nodes).sum());
    merge(results.into_iter().map(|(.., sampled)| sampled), &limiter, &memory)
}

fn merge<T>(
    workers: impl IntoIterator<Item = Sampled<T>>,
    limiter: &Limiter,
    memory: &Memory,
) -> Sampled<Vec<T>> {
    let stats = Stats { bytes: memory.peak(), ..limiter.stats() };
    let mut all = Sampled { found: Vec::new(), stats, ending: Ok(()) };
    for worker in workers {
        all.found.push(worker.found);
        all.stats.add_except_nodes_and_time(&worker.stats);
        all.ending = merge_outcomes(all.ending, worker.ending, false);
    }
    all
}
