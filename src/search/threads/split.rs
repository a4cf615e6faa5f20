//! Workers that each walk their own part of the tree.
//!
//! While some worker is idle, a busy one gives away the untried moves nearest its root. Work is
//! split only when and where there is some, so a lopsided tree keeps every worker busy.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Bell, Crew};
use crate::game::GameState;
use crate::search::Limiter;
use crate::search::halt::Halt;
use crate::search::mode::{Mode, Plain};
use crate::search::stack::Stack;
use crate::search::table::{Local, Table};
use crate::search::walk::{Visitor, Walker};

const STRIDE: u64 = 2048;
/// The most moves given away at once: a game's iterator may be endless.
const GIFT: usize = 64;
/// Each task holds its whole line, so the longer that is, the fewer are given.
const GIFT_MOVES: usize = 1 << 16;
/// How often an idle worker wakes, so that the leader still reports progress.
const NAP: Duration = Duration::from_millis(50);

type Worker<'t, G, V> = Walker<'t, G, V, Plain, Local>;

/// The subtree after `last`, from the position that `moves` lead to.
struct Task<M, N> {
    moves: Vec<M>,
    parent: N,
    last: M,
}

struct Queue<T> {
    tasks: VecDeque<T>,
    /// Workers that have a task.
    working: usize,
}

struct Pool<T> {
    queue: Mutex<Queue<T>>,
    changed: Condvar,
    /// Whether a worker waits for a task.
    hungry: AtomicBool,
}

impl<T> Pool<T> {
    fn queue(&self) -> MutexGuard<'_, Queue<T>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task. `None` once the whole tree is walked.
    fn take(&self, bell: &Bell, limiter: &mut Limiter) -> Result<Option<T>, Halt> {
        loop {
            let mut queue = self.queue();
            if let Some(task) = queue.tasks.pop_front() {
                queue.working += 1;
                return Ok(Some(task));
            }
            if queue.working == 0 {
                return Ok(None);
            }
            bell.listen()?;
            self.hungry.store(true, Relaxed);
            drop(self.changed.wait_timeout(queue, NAP));
            limiter.report_while_idle();
        }
    }
}

impl<M: Copy, N: Copy> Pool<Task<M, N>> {
    /// Gives the shallowest untried moves to the idle.
    fn give<G, V>(&self, walker: &mut Worker<G, V>)
    where
        G: GameState<Move = M>,
        V: Visitor<G, Node = N>,
    {
        let mut gift = Vec::new();
        while gift.is_empty() && walker.floor < walker.stack.len() {
            let (below, above) = walker.stack.frames().split_at_mut(walker.floor);
            let (held, parent) = &mut above[0].data;
            let (rest, parent) = (walker.untried.above(walker.floor, held), *parent);
            let most = (GIFT_MOVES / (walker.prefix.len() + below.len() + 1)).clamp(1, GIFT);
            for last in rest.take(most) {
                let moves = walker.prefix.iter().copied().chain(below.iter().map(|frame| frame.mv));
                gift.push(Task { moves: moves.collect(), parent, last });
            }
            walker.floor += usize::from(gift.len() < most);
        }
        if !gift.is_empty() {
            let mut queue = self.queue();
            queue.tasks.extend(gift);
            self.hungry.store(false, Relaxed);
            self.changed.notify_all();
        }
    }

    /// What a worker does each time that it checks its limits. `due` is the node count from which
    /// it may give again: a task costs its whole line to copy and replay, and the wait repays that.
    fn duty<G, V>(
        &self,
        bell: &Bell,
        walker: &mut Worker<G, V>,
        visitor: &mut V,
        due: &mut u64,
    ) -> Result<(), Halt>
    where
        G: GameState<Move = M>,
        V: Visitor<G, Node = N>,
    {
        visitor.sync();
        if self.hungry.load(Relaxed) && walker.limiter.nodes() >= *due {
            self.give(walker);
            *due = walker.limiter.nodes() + (walker.prefix.len() + walker.floor) as u64;
        }
        bell.listen()
    }

    /// Takes tasks until there are none.
    fn work<G, V>(
        &self,
        bell: &Bell,
        walker: &mut Worker<G, V>,
        game: &mut G,
        visitor: &mut V,
    ) -> Result<(), Halt>
    where
        G: GameState<Move = M>,
        V: Visitor<G, Node = N>,
    {
        let mut due = 0;
        while let Some(Task { moves, parent, last }) = self.take(bell, &mut walker.limiter)? {
            walker.prefix = moves;
            let mut approach = Stack::new();
            let outcome = (|| {
                for (index, &mv) in walker.prefix.iter().enumerate() {
                    walker.limiter.watch(index)?;
                    approach.play(game, mv, (), walker.memory)?;
                }
                walker.limiter.tick()?;
                let step = V::step(game, last);
                approach.play(game, last, (), walker.memory)?;
                walker.prefix.push(last);
                visitor.sync();
                let mut root = parent;
                if !visitor.arrive(game, &parent, step, &mut root)? {
                    return Ok(());
                }
                walker.walk_from(game, visitor, root, &mut |walker, visitor| {
                    self.duty(bell, walker, visitor, &mut due)
                })
            })();
            approach.unwind(game, 0);
            approach.free(walker.memory);
            walker.prefix.clear();
            outcome.and_then(|()| bell.listen())?;
            self.queue().working -= 1;
        }
        Ok(())
    }
}

pub(crate) struct Split(pub(crate) usize);

impl<G, V> Mode<G, V> for Split
where
    G: GameState<Move: Send> + Clone + Send,
    V: Visitor<G, Node: Send> + Send,
{
    type Memo = Plain;
    type Lock = Local;

    fn run(&self, walker: &mut Worker<G, V>, game: &mut G, visitor: &mut V) -> Result<(), Halt> {
        let pool = Pool {
            queue: Mutex::new(Queue { tasks: VecDeque::new(), working: 1 }),
            changed: Condvar::new(),
            hungry: AtomicBool::new(false),
        };
        // Taking the lock first keeps a worker from dozing off just after it listened.
        let wake = || {
            drop(pool.queue());
            pool.changed.notify_all();
        };
        let bell = Bell::new(&wake);
        let memory = walker.memory;
        Crew { workers: self.0, stride: STRIDE, overlapping: false, bell: &bell }.run(
            walker,
            game,
            visitor,
            |walker, game, visitor, hire| {
                let mut due = 0;
                walker.walk(game, visitor, &mut |walker, visitor| {
                    hire(walker, visitor)?;
                    pool.duty(&bell, walker, visitor, &mut due)
                })?;
                pool.queue().working -= 1;
                pool.work(&bell, walker, game, visitor)
            },
            |_, limiter, game, visitor| {
                let table = Table::new(memory);
                let mut walker = Walker::new(&table, limiter);
                (pool.work(&bell, &mut walker, game, visitor), walker.retire())
            },
        )
    }
}
