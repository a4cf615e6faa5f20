//! Threads that each walk their own tasks.
//!
//! While some worker is idle, a busy one gives away the untried moves nearest its root. Work is
//! split only when and where there is some, so a lopsided tree keeps every worker busy.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Fork;
use super::task::{self, Task, Worked};
use super::workers::{StopSignal, Workers};
use crate::game::GameState;
use crate::run::{Halt, Limit};
use crate::walk::{Frame, OnPoll, PlainDfs, PlainFrame, Visitor};

const STRIDE: u64 = 2048;
/// How often an idle worker wakes, so that the leader still reports progress and ends its shift.
const NAP: Duration = Duration::from_millis(50);

struct OpenTasks<M> {
    tasks: VecDeque<Task<M>>,
    /// Workers that have a task, or have lost one.
    working: usize,
}

struct Pool<M> {
    queue: Mutex<OpenTasks<M>>,
    changed: Condvar,
    /// Whether a worker waits for a task.
    hungry: AtomicBool,
    threads: usize,
}

impl<M: Copy> Pool<M> {
    fn queue(&self) -> MutexGuard<'_, OpenTasks<M>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task. `None` once the whole tree is walked.
    fn take<G: GameState<Move = M>, V: Visitor<G>>(
        &self,
        stop: &StopSignal,
        dfs: &mut PlainDfs<G, V>,
    ) -> Result<Option<Task<M>>, Halt> {
        loop {
            let mut queue = self.queue();
            if queue.tasks.is_empty() && queue.working == 0 {
                return Ok(None);
            }
            stop.check()?;
            if dfs.shift.as_ref().is_some_and(|shift| dfs.limiter.checked_at() >= shift.ends_at) {
                return Err(Halt::SliceEnded);
            } else if let Some(task) = queue.tasks.pop_front() {
                queue.working += 1;
                return Ok(Some(task));
            }
            self.hungry.store(true, Relaxed);
            drop(self.changed.wait_timeout(queue, NAP));
            dfs.limiter.report_while_idle();
        }
    }

    /// Takes tasks until there are none. What a worker on a shift does not reach goes back to the
    /// queue.
    fn work<G: GameState<Move = M>, V: Visitor<G> + Fork>(
        &self,
        stop: &StopSignal,
        dfs: &mut PlainDfs<G, V>,
        game: &mut G,
        start_helpers: OnPoll<PlainDfs<G, V>>,
    ) -> Result<(), Halt> {
        // A task costs its whole line to copy and replay, and waiting until `due` to give again
        // repays that.
        let mut due = 0;
        while let Some(task) = self.take(stop, dfs)? {
            dfs.search.sync();
            let counted = if task.is_empty() { Ok(()) } else { dfs.limiter.tick() };
            let node = counted.map_err(Halt::from).and_then(|()| {
                task::begin((&mut dfs.stack, &dfs.search), game, &task, &dfs.limiter)
            });
            let mut floor = 0;
            let mut on_poll = |dfs: &mut PlainDfs<G, V>| {
                start_helpers(dfs)?;
                dfs.search.sync();
                if self.hungry.load(Relaxed) && dfs.limiter.nodes() >= due {
                    self.give(dfs, &mut floor)?;
                    due = dfs.limiter.nodes() + floor as u64;
                }
                stop.check()
            };
            let on_poll = (self.threads > 1).then_some::<OnPoll<_>>(&mut on_poll);
            let ending = dfs.drive(game, &|dfs, game| PlainFrame::enter(dfs, game, node?), on_poll);
            let stopped_at = dfs.shift.as_mut().and_then(|shift| shift.stopped_at.take());
            let rest = if node.is_err() { Some(task) } else { stopped_at };
            let mut queue = self.queue();
            // A gift that had no room is lost.
            queue.working -= usize::from(
                ending.is_ok() || rest.is_some() && ending != Err(Limit::Memory.into()),
            );
            if let Some(rest) = rest {
                queue.tasks.push_front(rest);
            }
            ending?;
        }
        Ok(())
    }

    fn give<G: GameState<Move = M>, V: Visitor<G>>(
        &self,
        dfs: &mut PlainDfs<G, V>,
        floor: &mut usize,
    ) -> Result<(), Halt> {
        let gift = task::divide(&mut dfs.stack, floor)?;
        if !gift.is_empty() {
            let mut queue = self.queue();
            queue.tasks.extend(gift);
            self.hungry.store(false, Relaxed);
            self.changed.notify_all();
        }
        Ok(())
    }
}

/// Walks the whole tree.
pub(crate) fn split<G, V>(
    leader: &mut PlainDfs<G, V>,
    game: &mut G,
    threads: usize,
) -> Result<(), Halt>
where
    G: GameState<Move: Send> + Clone + Send,
    V: Visitor<G> + Fork + Send,
{
    split_tasks(leader, game, threads, vec![Task::new()]).ending
}

/// Walks the tasks, until the leader's shift is over if it has one.
pub(crate) fn split_tasks<G, V>(
    leader: &mut PlainDfs<G, V>,
    game: &mut G,
    threads: usize,
    tasks: Vec<Task<G::Move>>,
) -> Worked<Task<G::Move>>
where
    G: GameState<Move: Send> + Clone + Send,
    V: Visitor<G> + Fork + Send,
{
    let pool = Pool {
        queue: Mutex::new(OpenTasks { tasks: tasks.into(), working: 0 }),
        changed: Condvar::new(),
        hungry: AtomicBool::new(false),
        threads,
    };
    // Taking the lock first keeps a worker from dozing off just after it checked the signal.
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
    Worked { ending, open: (queue.working == 0).then(|| std::mem::take(&mut queue.tasks).into()) }
}
