//! Many instances on many threads, with the answers in order.
//!
//! Quick instances are solved side by side, one on each thread. One that outlasts a round, or its
//! share of a given memory limit, starts again with all of both, so that only one long search holds
//! memory.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::output::print;
use crate::cli::failure::Failure;
use crate::cli::instances::{self, Instance};
use crate::cli::plan::Plan;
use crate::cli::registry::Outcome;
use crate::cli::session::Session;
use crate::run::{Cancel, Limit, Status};

/// The most instances that are read ahead.
const WINDOW: usize = 1024;
/// How long an instance may run beside others, and so how long answers wait to be printed.
const ROUND: Duration = Duration::from_millis(100);

struct Job<'a> {
    instance: Instance<'a>,
    /// What came of it beside the others, unless it has not been tried.
    first_try: Option<thread::Result<Outcome<()>>>,
}

impl Job<'_> {
    fn is_finished(&self) -> bool {
        match &self.first_try {
            Some(Ok(Ok(report))) => {
                !matches!(report.status, Status::Stopped(Limit::Cancelled | Limit::Memory))
            }
            first_try => first_try.is_some(),
        }
    }
}

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let jobs = RefCell::new(VecDeque::new());
    let catch_up = || {
        let answered = answer_all(session, &mut jobs.borrow_mut());
        jobs.borrow_mut().clear();
        answered
    };
    let read = catch_unwind(AssertUnwindSafe(|| {
        instances::for_each(session, &catch_up, &mut |instance| {
            jobs.borrow_mut().push_back(Job { instance, first_try: None });
            if jobs.borrow().len() == WINDOW { catch_up() } else { Ok(()) }
        })
    }));
    catch_up()?;
    read.unwrap_or_else(|panic| resume_unwind(panic))
}

fn answer_all(session: &Session, jobs: &mut VecDeque<Job>) -> Result<(), Failure> {
    let (plan, cancel) = (&session.plans[0], &session.console.cancel);
    while !jobs.is_empty() {
        // After a signal, the answers that are in hand still come out, each in its place.
        if cancel.is_cancelled() && !jobs.iter().any(Job::is_finished) {
            return Err(Failure::Stopped);
        }
        if jobs.len() > 1 && jobs[0].first_try.is_none() {
            session.console.flush()?;
            try_side_by_side(jobs, plan, cancel);
        }
        let Some(job) = jobs.pop_front() else { break };
        let (is_final, mut instance) = (job.is_finished() || cancel.is_cancelled(), job.instance);
        let outcome = match job.first_try.filter(|_| is_final) {
            Some(Ok(outcome)) => outcome,
            Some(Err(panic)) => {
                jobs.clear();
                resume_unwind(panic)
            }
            None => {
                session.console.flush()?;
                let search = AssertUnwindSafe(|| instance.position.search(plan));
                catch_unwind(search).unwrap_or_else(|panic| {
                    jobs.clear();
                    resume_unwind(panic)
                })
            }
        };
        print(session, instance, outcome)?;
    }
    Ok(())
}

/// Tries jobs from the front, until one is long or the round is over.
fn try_side_by_side(jobs: &mut VecDeque<Job>, plan: &Plan, cancel: &Cancel) {
    let (workers, start, too_long) =
        (plan.threads().min(jobs.len()), Instant::now(), Cancel::new());
    let mut plan = plan.clone();
    plan.settings.threads = 1;
    plan.settings.report_to(|_| ());
    // The allocator keeps what a thread has used, beside the whole limit of a long instance.
    plan.settings.limits.memory = plan.settings.limits.memory.map(|bytes| bytes / workers / 4);
    plan.settings.limits.cancel = Some(too_long.clone());

    let (queue, is_over) = (Mutex::new(jobs.iter_mut()), AtomicBool::new(false));
    let work = |_alive: &std::sync::mpsc::Sender<()>| {
        while !is_over.load(Relaxed) && start.elapsed() < ROUND / 2 {
            let Some(job) = queue.lock().ok().and_then(|mut queue| queue.next()) else { break };
            job.first_try =
                Some(catch_unwind(AssertUnwindSafe(|| job.instance.position.search(&plan))));
            is_over.fetch_or(!job.is_finished() || cancel.is_cancelled(), Relaxed);
        }
    };
    thread::scope(|scope| {
        let (alive, all_done) = std::sync::mpsc::channel();
        for _ in 0..workers {
            let alive = alive.clone();
            // If the system refuses a thread, the others do its share, or the caller does.
            let _ = thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, move || work(&alive));
        }
        drop(alive);
        let _ = all_done.recv_timeout(ROUND);
        too_long.cancel();
    });
}
