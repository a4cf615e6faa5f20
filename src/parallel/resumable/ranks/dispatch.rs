//! Rank 0 hands out tasks. Each reply costs it a few steps, however many workers there are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use super::Ranks;
use super::message::{Reply, Request};
use crate::parallel::resumable::local::LocalWorkers;
use crate::parallel::resumable::task_path::TaskPath;
use crate::parallel::workers::merge_outcomes;
use crate::run::{Halt, Limit};

/// A slice lasts the time that the average worker has worked, divided by this. So early slices are
/// short, which spreads the work. Later ones are long, which spares the dispatcher, but still short
/// enough that workers idle little at the end.
const SLICE_DIVISOR: u32 = 16;
/// The same while the queue has no task to spare.
const SLICE_DIVISOR_WHEN_STARVED: u32 = 256;
/// The shortest slice, for each busy worker. It is a few times what a reply costs the dispatcher,
/// so that the dispatcher keeps up.
const SHORTEST_SLICE: Duration = Duration::from_micros(50);
/// A stop, a better score and a checkpoint wait about this long for a worker.
const LONGEST_SLICE: Duration = Duration::from_millis(200);
/// The batches that the queue should hold, or one for each worker if that is more.
const LEAST_QUEUED: usize = 32;
/// How long the dispatcher waits for a reply before it looks at its limits again.
const REPLY_TIMEOUT: Duration = Duration::from_millis(10);
/// How long the dispatcher waits for its workers after a signal. It outlasts [`LONGEST_SLICE`], and
/// leaves time to save in the second that `mpirun` gives between SIGTERM and SIGKILL.
const STOP_TIMEOUT: Duration = Duration::from_millis(500);
/// After the time limit, a worker may also take a quarter of that limit to save a long line. The
/// dispatcher waits for at most this much of it.
const LONGEST_OVERTIME: Duration = Duration::from_secs(10);

/// What a busy worker is searching.
#[derive(Clone)]
struct Assignment {
    tasks: Vec<TaskPath>,
    /// Its share of the node limit.
    nodes: u64,
}

pub(in crate::parallel::resumable) struct Dispatcher<'a> {
    ranks: &'a dyn Ranks,
    instance: u64,
    /// Batches of tasks, one for each request. They sort by their round, then in depth-first order.
    queue: BinaryHeap<Reverse<(u64, Vec<TaskPath>)>>,
    last_round: u64,
    /// By worker. A checkpoint holds these tasks as open.
    assignments: Vec<Option<Assignment>>,
    /// The number of workers that have an assignment.
    assigned: usize,
    /// A worker that an earlier search gave up on is neither idle nor assigned.
    idle: Vec<usize>,
    /// The sum of the assignments' nodes.
    assigned_nodes: u64,
    /// The time that all workers together have spent on this pass.
    worked: Duration,
}

/// Called between replies, when the open tasks and the merged results agree.
type OnProgress<'a> = &'a mut dyn FnMut(&Dispatcher, &mut dyn LocalWorkers) -> Result<(), Halt>;

/// How long to wait for replies once `limit` has stopped a search that has run for `elapsed`.
fn stop_timeout(limit: Limit, elapsed: Duration) -> Duration {
    match limit {
        Limit::Time => STOP_TIMEOUT + (elapsed / 4).min(LONGEST_OVERTIME),
        _ => STOP_TIMEOUT,
    }
}

impl<'a> Dispatcher<'a> {
    pub(in crate::parallel::resumable) fn new(
        ranks: &'a dyn Ranks,
        instance: u64,
        tasks: Vec<TaskPath>,
    ) -> Self {
        Self {
            ranks,
            instance,
            queue: tasks.into_iter().map(|task| Reverse((0, vec![task]))).collect(),
            last_round: 0,
            assignments: vec![None; ranks.workers()],
            assigned: 0,
            idle: (0..ranks.workers()).filter(|&worker| !ranks.is_busy(worker)).collect(),
            assigned_nodes: 0,
            worked: Duration::ZERO,
        }
    }

    /// Has the workers search the tasks, and merges their results into `local`. However the search
    /// ends, it first waits for every reply. Only the time limit or a cancellation ends that wait,
    /// because a worker that has died looks the same as one whose slice is long.
    pub(in crate::parallel::resumable) fn run(
        &mut self,
        local: &mut dyn LocalWorkers,
        on_progress: OnProgress,
    ) -> Result<(), Halt> {
        let (mut ending, mut stopped_at) = (Ok(()), None);
        loop {
            if ending.is_ok() && !self.queue.is_empty() {
                ending = self.assign_tasks(local).map_err(Halt::from);
            }
            if self.assigned == 0 && (ending.is_err() || self.queue.is_empty()) {
                return ending;
            }
            if let Some((worker, reply)) = self.ranks.receive(REPLY_TIMEOUT) {
                ending = merge_outcomes(ending, self.merge_reply(worker, reply, local), false);
            } else if let Err(limit) = local.limiter().check_limits() {
                let timeout = stop_timeout(limit, local.limiter().stats().elapsed);
                if stopped_at.get_or_insert_with(Instant::now).elapsed() >= timeout {
                    return merge_outcomes(ending, Err(limit.into()), false);
                }
            }
            local.limiter().report_while_idle();
            ending = ending.and_then(|()| on_progress(self, local));
        }
    }

    /// Whether [`run`](Self::run) has ended without the reply of some worker.
    pub(in crate::parallel::resumable) fn has_given_up(&self) -> bool {
        self.assigned > 0
    }

    pub(in crate::parallel::resumable) fn open_tasks(&self) -> Vec<TaskPath> {
        let queued = self.queue.iter().flat_map(|Reverse((_, batch))| batch);
        let assigned = self.assignments.iter().flatten().flat_map(|assignment| &assignment.tasks);
        let mut open: Vec<_> = queued.chain(assigned).cloned().collect();
        open.sort_unstable();
        open
    }

    fn needs_more_tasks(&self) -> bool {
        self.queue.len() < self.assignments.len().max(LEAST_QUEUED)
    }

    fn next_slice_time(&self) -> Duration {
        let workers = self.assignments.len() as u32;
        let divisor = if self.queue.len() > 1 { SLICE_DIVISOR } else { SLICE_DIVISOR_WHEN_STARVED };
        let shortest = SHORTEST_SLICE * (self.assigned as u32 + 1);
        (self.worked / divisor / workers).max(shortest).min(LONGEST_SLICE)
    }

    /// Sends a batch to each idle worker, as far as the queue and the limits allow.
    fn assign_tasks(&mut self, local: &mut dyn LocalWorkers) -> Result<(), Limit> {
        local.limiter().check_limits()?;
        while let (Some(&worker), false) = (self.idle.last(), self.queue.is_empty()) {
            let limiter = local.limiter();
            let spoken_for = limiter.nodes() + self.assigned_nodes;
            let nodes = match limiter.node_limit().saturating_sub(spoken_for) {
                0 if self.assigned_nodes == 0 => return Err(Limit::Nodes),
                0 => break,
                left => left.div_ceil(self.idle.len().min(self.queue.len()) as u64),
            };
            let (time_limit, slice_time) = (limiter.time_left(), self.next_slice_time());
            let Reverse((_, tasks)) = self.queue.pop().unwrap_or_default();
            let request = Request {
                instance: self.instance,
                tasks,
                bounds: local.bounds(),
                nodes,
                slice_time,
                time_limit,
                divide: self.needs_more_tasks(),
            };
            self.ranks.send(worker, &request, local);
            self.assignments[worker] = Some(Assignment { tasks: request.tasks, nodes });
            self.assigned += 1;
            self.assigned_nodes += nodes;
            self.idle.pop();
        }
        Ok(())
    }

    /// Merges a worker's result, and queues the tasks that it has left.
    ///
    /// In a count the worker goes on with the first of them, which suits its table, and other
    /// workers get the oldest tasks, which are the largest. A search that prunes keeps to
    /// depth-first order instead, since later tasks may never be needed.
    fn merge_reply(
        &mut self,
        worker: usize,
        reply: Reply,
        local: &mut dyn LocalWorkers,
    ) -> Result<(), Halt> {
        self.idle.push(worker);
        let Some(Assignment { tasks: mut left, nodes }) = self.assignments[worker].take() else {
            // The reply is for an earlier search, which has saved these tasks as open.
            return Ok(());
        };
        self.assigned -= 1;
        self.assigned_nodes -= nodes;
        self.worked += reply.cost.time;
        local.limiter().join(reply.cost.nodes);
        local.add_stats(&reply.cost.stats());
        let merged = reply
            .progress
            .map_or(Ok(()), |(found, open)| local.merge(&found).map(|()| left = open));
        if self.needs_more_tasks() && left.len() > 1 {
            self.last_round += u64::from(!local.prunes());
            self.queue.extend(left.drain(1..).map(|task| Reverse((self.last_round, vec![task]))));
        }
        if !left.is_empty() {
            self.queue.push(Reverse((0, left)));
        }
        if reply.ending == Err(Halt::SliceEnded) { merged } else { merged.and(reply.ending) }
    }
}
