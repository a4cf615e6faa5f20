//! Many instances on many threads, with the answers in order.
//!
//! Quick instances are solved in parallel, one on each thread. An instance that outlasts a round,
//! or fills its share of the memory limit, starts again with all threads and all memory. So only
//! one long search holds memory at a time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::output::print;
use crate::cli::failure::Failure;
use crate::cli::found::Outcome;
use crate::cli::instance::Instance;
use crate::cli::instances;
use crate::cli::plan::Plan;
use crate::cli::session::Session;
use crate::run::{Cancel, Limit, Status};

/// The most instances that are read ahead.
const MAX_READ_AHEAD: usize = 1024;
/// How long an instance may run beside others, and so how long answers wait to be printed.
const ROUND: Duration = Duration::from_millis(100);

struct Job<'a> {
    instance: Instance<'a>,
    /// The outcome of the attempt in parallel with other instances, if there was one.
    first_try: Option<thread::Result<Outcome<usize>>>,
}

/// Whether a first attempt has an outcome that a second one, with all threads and memory, would not
/// change.
fn is_finished(first_try: Option<&thread::Result<Outcome<usize>>>) -> bool {
    match first_try {
        Some(Ok(Ok(report))) => {
            !matches!(report.status, Status::Stopped(Limit::Cancelled | Limit::Memory))
        }
        _ => first_try.is_some(),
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
            if jobs.borrow().len() == MAX_READ_AHEAD { catch_up() } else { Ok(()) }
        })
    }));
    catch_up()?;
    read.unwrap_or_else(|panic| resume_unwind(panic))
}

fn answer_all(session: &Session, jobs: &mut VecDeque<Job>) -> Result<(), Failure> {
    let (plan, cancel) = (&session.plans[0], &session.console.cancel);
    while !jobs.is_empty() {
        // After a signal, the finished answers are still printed in order.
        if cancel.is_cancelled() && !jobs.iter().any(|job| is_finished(job.first_try.as_ref())) {
            return Err(Failure::Stopped);
        }
        if jobs.len() > 1 && jobs[0].first_try.is_none() {
            session.console.flush()?;
            try_in_parallel(jobs, plan, cancel);
        }
        let Some(job) = jobs.pop_front() else { break };
        let is_final = is_finished(job.first_try.as_ref()) || cancel.is_cancelled();
        let mut instance = job.instance;
        let outcome = if let Some(outcome) = job.first_try.filter(|_| is_final) {
            outcome
        } else {
            session.console.flush()?;
            catch_unwind(AssertUnwindSafe(|| instance.search(plan)))
        };
        // The instances after one that panics are not answered.
        let outcome = outcome.unwrap_or_else(|panic| {
            jobs.clear();
            resume_unwind(panic)
        });
        print(session, instance, outcome)?;
    }
    Ok(())
}

/// Tries jobs from the front, until one is long or the round is over.
fn try_in_parallel(jobs: &mut VecDeque<Job>, plan: &Plan, cancel: &Cancel) {
    let (workers, start, too_long) =
        (plan.threads().min(jobs.len()), Instant::now(), Cancel::new());
    let mut plan = plan.clone();
    plan.settings.threads = 1;
    plan.settings.report_to(|_| ());
    // The allocator keeps the memory that a thread has used, and a long instance then needs the
    // whole limit on top of that. So each thread gets only a small share.
    plan.settings.limits.memory = plan.settings.limits.memory.map(|bytes| bytes / workers / 4);
    plan.settings.limits.cancel = Some(too_long.clone());

    let queue = jobs.iter_mut().map(|job| (job.instance.game.searcher(), &mut job.first_try));
    let (queue, is_over) =
        (Mutex::new(queue.collect::<Vec<_>>().into_iter()), AtomicBool::new(false));
    let (caller, done) = (thread::current(), AtomicUsize::new(0));
    let work = || {
        while !is_over.load(Relaxed) && start.elapsed() < ROUND / 2 {
            let next = queue.lock().ok().and_then(|mut queue| queue.next());
            let Some((mut search, first_try)) = next else { break };
            *first_try = Some(catch_unwind(AssertUnwindSafe(|| search(&plan))));
            is_over.fetch_or(!is_finished(first_try.as_ref()) || cancel.is_cancelled(), Relaxed);
        }
        done.fetch_add(1, Relaxed);
        caller.unpark();
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the other threads or the caller do its share.
        let spawn = |_| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work).ok();
        let started = (0..workers).filter_map(spawn).count();
        while done.load(Relaxed) < started
            && let Some(left) = ROUND.checked_sub(start.elapsed())
        {
            thread::park_timeout(left);
        }
        too_long.cancel();
    });
}
