//! Many workers played by one process, for the benchmarks and tests.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Ranks;
use super::message::{Reply, Request, decode, encode};
use crate::parallel::resumable::local::LocalWorkers;

/// Executes each request for real, records how long that takes, and hands the replies to the real
/// dispatcher in the order in which they would come. It is not part of the API.
#[derive(Debug)]
pub struct Simulation {
    workers: usize,
    latency: Duration,
    clock: Mutex<Clock>,
}

#[derive(Debug, Default)]
struct Clock {
    /// The dispatcher's time. All that it really spends counts, also on encoding messages.
    now: Duration,
    working_since: Option<Instant>,
    /// By the time of arrival and the worker.
    replies: BTreeMap<(Duration, usize), Vec<u8>>,
    requests: u64,
}

impl Clock {
    fn catch_up(&mut self) {
        self.now += self
            .working_since
            .replace(Instant::now())
            .map_or(Duration::ZERO, |since| since.elapsed());
    }
}

impl Simulation {
    /// Each message takes `latency` to arrive.
    #[must_use]
    pub fn new(workers: usize, latency: Duration) -> Self {
        Self { workers: workers.max(1), latency, clock: Mutex::default() }
    }

    /// The time that the search would have taken, and its number of requests.
    pub fn outcome(&self) -> (Duration, u64) {
        let clock = self.clock();
        (clock.now, clock.requests)
    }

    fn clock(&self) -> MutexGuard<'_, Clock> {
        self.clock.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ranks for Simulation {
    fn workers(&self) -> usize {
        self.workers
    }

    fn serve(&self, _: u64, _: &mut dyn LocalWorkers) -> bool {
        false
    }

    fn send(&self, worker: usize, request: &Request, local: &mut dyn LocalWorkers) {
        let (mut clock, message) = (self.clock(), encode(request));
        clock.catch_up();
        let start = Instant::now();
        let reply = decode::<Request>(&message)
            .map_or_else(Reply::failure, |request| request.execute(local));
        let (message, arrival) = (encode(&reply), clock.now + start.elapsed() + 2 * self.latency);
        clock.replies.insert((arrival, worker), message);
        clock.requests += 1;
        clock.working_since = Some(Instant::now());
    }

    fn receive(&self, _: Duration) -> Option<(usize, Reply)> {
        let mut clock = self.clock();
        clock.catch_up();
        let ((arrival, worker), message) = clock.replies.pop_first()?;
        clock.now = clock.now.max(arrival);
        Some((worker, decode(&message).unwrap_or_else(Reply::failure)))
    }
}
