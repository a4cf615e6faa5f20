//! Many instances on many threads, with the answers in order.
//!
//! Quick instances are solved side by side, one on each thread. One that outlasts its first
//! progress report, or its share of the memory, starts again with all of both, so that only one long search holds memory.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::output::{Outcome, print};
use crate::cli::plan::{Builder, Plan, Solver};
use crate::cli::session::{Instance, Session};
use crate::cli::{Failure, Input, Playable};
use crate::run::{Cancel, Limit, Limits, Status};

/// The most instances that are read ahead.
const WINDOW: usize = 1024;
/// How long answers may wait to be printed.
const ROUND: Duration = Duration::from_millis(200);

struct Job<G: Playable> {
    instance: Instance<G>,
    tried: bool,
    /// `None` once tried means that the instance is a long one.
    outcome: Option<Outcome<G::Move>>,
}

pub(super) fn run<G: Playable>(
    session: &mut Session<G>,
    solver: &mut Solver<G>,
) -> Result<(), Failure> {
    let mut jobs = VecDeque::new();
    let mut ending = None;
    loop {
        while ending.is_none()
            && jobs.len() < WINDOW
            && (jobs.is_empty() || session.input.as_ref().is_some_and(Input::is_ready))
        {
            match session.next() {
                Ok(Some(instance)) => jobs.push_back(Job { instance, tried: false, outcome: None }),
                other => ending = Some(other.map(|_| ())),
            }
        }
        match jobs.len() {
            0 => return ending.unwrap_or(Ok(())),
            1 => jobs[0].tried = true,
            _ => try_side_by_side(&mut jobs, session.cli.solver, &session.plans[0]),
        }
        while jobs.front().is_some_and(|job| job.tried)
            && let Some(Job { mut instance, outcome, .. }) = jobs.pop_front()
        {
            let outcome = outcome.unwrap_or_else(|| solver.search(&mut instance.game));
            print(session, &instance, outcome)?;
            if session.console.cancel.is_cancelled() {
                return Err(Failure::Stopped);
            }
        }
        session.console.flush()?;
    }
}

/// Tries jobs from the front, until one is long or the round is over.
fn try_side_by_side<G: Playable>(jobs: &mut VecDeque<Job<G>>, builder: Builder<G>, plan: &Plan) {
    let workers = plan.threads.min(jobs.len());
    let (queue, over, start) =
        (Mutex::new(jobs.iter_mut()), AtomicBool::new(false), Instant::now());
    let work = || {
        let too_long = Cancel::new();
        let memory = plan.limits.memory.map(|bytes| bytes / workers);
        let limits = Limits { memory, ..plan.limits.clone().cancel(too_long.clone()) };
        let mut solver = builder(&Plan {
            threads: 1,
            limits,
            watcher: Arc::new(move |_| too_long.cancel()),
            ..plan.clone()
        });
        while !over.load(Relaxed) {
            let Some(job) = queue.lock().ok().and_then(|mut queue| queue.next()) else { break };
            let outcome = solver.search(&mut job.instance.game);
            let long = outcome.as_ref().is_ok_and(|report| {
                matches!(report.status, Status::Stopped(Limit::Cancelled | Limit::Memory))
            });
            (job.tried, job.outcome) = (true, (!long).then_some(outcome));
            if long || start.elapsed() > ROUND {
                over.store(true, Relaxed);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..workers {
            // If the system refuses a thread, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
