//! Workers that each walk their own part of the tree.
//!
//! While some worker is idle, a busy one gives away the untried moves nearest its root. Work is
//! split only when and where there is some, so a lopsided tree keeps every worker busy.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Fork;
use super::workers::{StopSignal, Workers};
use crate::game::GameState;
use crate::run::{Halt, Limiter, try_collect};
use crate::walk::{Frame, PlainDfs, PlainFrame, Visitor};

const STRIDE: u64 = 2048;
/// The most moves given away at once: a game's iterator may be endless.
const GIFT: usize = 64;
/// Each task holds its whole line, so the longer that is, the fewer are given.
const GIFT_MOVES: usize = 1 << 16;
/// How often an idle worker wakes, so that the leader still reports progress.
const NAP: Duration = Duration::from_millis(50);

/// The subtree after these moves.
type Task<M> = Vec<M>;

struct Queue<M> {
    tasks: VecDeque<Task<M>>,
    /// Workers that have a task.
    working: usize,
}

struct Pool<M> {
    queue: Mutex<Queue<M>>,
    changed: Condvar,
    /// Whether a worker waits for a task.
    hungry: AtomicBool,
}

/// What a worker may give away of its task.
struct Share {
    /// The frames below this depth have no moves left.
    floor: usize,
    /// The node count from which it may give again. A task costs its whole line to copy and replay,
    /// and the wait repays that.
    due: u64,
}

impl<M: Copy> Pool<M> {
    fn queue(&self) -> MutexGuard<'_, Queue<M>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task. `None` once the whole tree is walked.
    fn take(&self, stop: &StopSignal, limiter: &mut Limiter) -> Result<Option<Task<M>>, Halt> {
        loop {
            let mut queue = self.queue();
            if let Some(task) = queue.tasks.pop_front() {
                queue.working += 1;
                return Ok(Some(task));
            }
            if queue.working == 0 {
                return Ok(None);
            }
            stop.check()?;
            self.hungry.store(true, Relaxed);
            drop(self.changed.wait_timeout(queue, NAP));
            limiter.report_while_idle();
        }
    }

    /// Gives the shallowest untried moves to the idle.
    fn give<G: GameState<Move = M>, V: Visitor<G>>(
        &self,
        dfs: &mut PlainDfs<G, V>,
        floor: &mut usize,
    ) -> Result<(), Halt> {
        let mut gift = Vec::new();
        while gift.is_empty() && *floor < dfs.stack.len() {
            let (below, above) = dfs.stack.frames().split_at_mut(*floor);
            let (untried, most) =
                (&mut above[0].1.untried, (GIFT_MOVES / (*floor + 1)).clamp(1, GIFT));
            for last in untried.iter_mut().flatten().take(most) {
                gift.push(try_collect(below.iter().map(|&(mv, _)| mv).chain([last]))?);
            }
            if gift.len() < most {
                *untried = None;
                *floor += 1;
            }
        }
        if !gift.is_empty() {
            let mut queue = self.queue();
            queue.tasks.extend(gift);
            self.hungry.store(false, Relaxed);
            self.changed.notify_all();
        }
        Ok(())
    }

    fn on_poll<G: GameState<Move = M>, V: Visitor<G> + Fork>(
        &self,
        stop: &StopSignal,
        dfs: &mut PlainDfs<G, V>,
        share: &mut Share,
    ) -> Result<(), Halt> {
        dfs.search.sync();
        if self.hungry.load(Relaxed) && dfs.limiter.nodes() >= share.due {
            self.give(dfs, &mut share.floor)?;
            share.due = dfs.limiter.nodes() + share.floor as u64;
        }
        stop.check()
    }

    /// Takes tasks until there are none.
    fn work<G: GameState<Move = M>, V: Visitor<G> + Fork>(
        &self,
        stop: &StopSignal,
        dfs: &mut PlainDfs<G, V>,
        game: &mut G,
    ) -> Result<(), Halt> {
        let mut share = Share { floor: 0, due: 0 };
        while let Some(task) = self.take(stop, &mut dfs.limiter)? {
            share.floor = task.len();
            dfs.search.sync();
            let node = replay(dfs, game, &task);
            let mut on_poll = |dfs: &mut _| self.on_poll(stop, dfs, &mut share);
            dfs.drive(game, &|dfs, game| PlainFrame::enter(dfs, game, node?), Some(&mut on_poll))?;
            stop.check()?;
            self.queue().working -= 1;
        }
        Ok(())
    }
}

/// Puts a task's moves on the undo stack. Only the last is new, and counts as a node.
fn replay<G: GameState, V: Visitor<G>>(
    dfs: &mut PlainDfs<G, V>,
    game: &mut G,
    task: &[G::Move],
) -> Result<V::Node, Halt> {
    dfs.limiter.tick()?;
    task.iter().enumerate().try_fold(dfs.search.root(), |node, (index, &mv)| {
        dfs.limiter.watch(index)?;
        let child = dfs.search.child(game, node, mv)?;
        dfs.stack.play(game, mv, PlainFrame { untried: None, node }, dfs.memory)?;
        Ok(child)
    })
}

pub(crate) fn split<G, V>(
    leader: &mut PlainDfs<G, V>,
    game: &mut G,
    threads: usize,
) -> Result<(), Halt>
where
    G: GameState<Move: Send> + Clone + Send,
    V: Visitor<G> + Fork + Send,
{
    let pool = Pool {
        queue: Mutex::new(Queue { tasks: VecDeque::new(), working: 1 }),
        changed: Condvar::new(),
        hungry: AtomicBool::new(false),
    };
    // Taking the lock first keeps a worker from dozing off just after it checked the signal.
    let wake = || {
        drop(pool.queue());
        pool.changed.notify_all();
    };
    let stop = StopSignal::new(&wake);
    Workers { count: threads, stride: STRIDE, overlap: false, stop: &stop }.run(
        leader,
        game,
        &|| (),
        |leader, game, start_helpers| {
            let mut share = Share { floor: 0, due: 0 };
            let mut on_poll = |leader: &mut _| {
                start_helpers(leader)?;
                pool.on_poll(&stop, leader, &mut share)
            };
            leader.drive(game, &PlainFrame::start, Some(&mut on_poll))?;
            pool.queue().working -= 1;
            pool.work(&stop, leader, game)
        },
        &|helper, game| pool.work(&stop, helper, game),
    )
}
