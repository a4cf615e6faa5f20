//! Tree splitting: threads that each search their own tasks.
//!
//! While some worker is idle, a busy one donates the untried moves nearest its root. So work is
//! split only when and where there is some, and a lopsided tree keeps every worker busy.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Fork;
use super::task::{self, TaskOutcome};
use super::workers::{StopSignal, Workers};
use crate::game::GameState;
use crate::run::Halt;
use crate::walk::{OnPoll, Task, TaskFrame, Walker};

/// The most nodes between two polls of a worker.
const STRIDE: u64 = 2048;
/// How often an idle worker wakes, so that the leader still reports progress and ends its slice.
const WAKE_EVERY: Duration = Duration::from_millis(50);

struct TaskQueue<M> {
    tasks: VecDeque<Task<M>>,
    /// Tasks that were taken, and neither finished nor put back.
    unfinished: usize,
}

/// The tasks that wait for a worker.
struct TaskPool<M> {
    queue: Mutex<TaskQueue<M>>,
    changed: Condvar,
    has_idle_worker: AtomicBool,
    threads: usize,
}

impl<M: Copy> TaskPool<M> {
    fn queue(&self) -> MutexGuard<'_, TaskQueue<M>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task. Returns `None` once all tasks are finished.
    fn take<G: GameState<Move = M>, F: TaskFrame<G>>(
        &self,
        stop: &StopSignal,
        dfs: &mut Walker<G, F>,
    ) -> Result<Option<Task<M>>, Halt> {
        loop {
            let mut queue = self.queue();
            if queue.tasks.is_empty() && queue.unfinished == 0 {
                return Ok(None);
            }
            stop.check()?;
            if dfs.is_slice_over() {
                return Err(Halt::SliceEnded);
            } else if let Some(task) = queue.tasks.pop_front() {
                queue.unfinished += 1;
                return Ok(Some(task));
            }
            self.has_idle_worker.store(true, Relaxed);
            drop(self.changed.wait_timeout(queue, WAKE_EVERY));
            dfs.limiter.report_while_idle();
        }
    }

    /// One worker's loop: it takes tasks until there are none. What a worker with a time slice does
    /// not reach goes back to the queue.
    fn work<G: GameState<Move = M>, F: TaskFrame<G, Search: Fork>>(
        &self,
        stop: &StopSignal,
        dfs: &mut Walker<G, F>,
        game: &mut G,
        start_helpers: OnPoll<Walker<G, F>>,
    ) -> Result<(), Halt> {
        // Donating copies a line, and the receiver replays it. So the next donation waits for as
        // many nodes as the line has moves.
        let mut next_donation = 0;
        while let Some(task) = self.take(stop, dfs)? {
            dfs.search.sync();
            let mut depth = 0;
            let mut on_poll = |dfs: &mut Walker<G, F>| {
                start_helpers(dfs)?;
                dfs.search.sync();
                if self.has_idle_worker.load(Relaxed) && dfs.limiter.nodes() >= next_donation {
                    self.add(task::donate(dfs.stack.frames(), &mut depth, &dfs.memory)?);
                    next_donation = dfs.limiter.nodes() + depth as u64;
                }
                stop.check()
            };
            let on_poll = (self.threads > 1).then_some::<OnPoll<_>>(&mut on_poll);
            let ending = task::search(dfs, game, &task, on_poll);
            let (remainder, mut queue) = (dfs.take_remainder(), self.queue());
            queue.unfinished -= usize::from(ending.is_ok() || remainder.is_some());
            queue.tasks.extend(remainder);
            ending?;
        }
        Ok(())
    }

    fn add(&self, donated_tasks: Vec<Task<M>>) {
        if !donated_tasks.is_empty() {
            let mut queue = self.queue();
            queue.tasks.extend(donated_tasks);
            self.has_idle_worker.store(false, Relaxed);
            self.changed.notify_all();
        }
    }
}

/// Searches `tasks` on `threads` threads, until the leader's time slice is over if it has one.
///
/// The loop must have no table: a position that has donated moves has no complete value to store.
pub(super) fn split<G, F>(
    leader: &mut Walker<G, F>,
    game: &mut G,
    threads: usize,
    tasks: Vec<Task<G::Move>>,
) -> TaskOutcome<Task<G::Move>>
where
    G: GameState<Move: Send> + Clone + Send,
    F: TaskFrame<G, Search: Fork + Send, Memo = ()>,
{
    let pool = TaskPool {
        queue: Mutex::new(TaskQueue { tasks: tasks.into(), unfinished: 0 }),
        changed: Condvar::new(),
        has_idle_worker: AtomicBool::new(false),
        threads,
    };
    // Taking the lock first keeps a worker from starting to wait just after it checked the signal.
    let wake = || {
        drop(pool.queue());
        pool.changed.notify_all();
    };
    let stop = StopSignal::new(&wake);
    let ending = Workers { count: threads, stride: STRIDE, overlap: false, stop: &stop }.run(
        leader,
        game,
        &|| (),
        |leader, game, start_helpers| pool.work(&stop, leader, game, start_helpers),
        &|helper, game| pool.work(&stop, helper, game, &mut |_| Ok(())),
    );
    let mut queue = pool.queue();
    let open = (queue.unfinished == 0).then(|| std::mem::take(&mut queue.tasks).into());
    TaskOutcome { ending, open }
}
