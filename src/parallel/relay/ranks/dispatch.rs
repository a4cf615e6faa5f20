//! Handing out tasks. Each reply costs a few steps, however many workers there are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use super::Ranks;
use super::order::{Order, Reply};
use crate::parallel::relay::Journal;
use crate::parallel::relay::local::LocalWorkers;
use crate::parallel::relay::place::Place;
use crate::parallel::workers::graver;
use crate::run::{Halt, Limit};

/// An order is for this share of the time that the average worker has worked. So early orders are
/// short, which spreads the work, and later ones long, which spares the dispatcher; and the last
/// idle little.
const SHARE: u32 = 16;
/// The same while there is no task to spare.
const SHARE_IN_NEED: u32 = 256;
/// The shortest order, for each busy worker. That is a few times what a reply costs the dispatcher,
/// so it keeps up.
const SHORTEST_ORDER: Duration = Duration::from_micros(50);
/// The lots that should be at hand, or one for each worker if that is more.
const LEAST_STOCK: usize = 32;
/// A stop, a better score and a checkpoint wait no longer than this for a worker.
const LONGEST_ORDER: Duration = Duration::from_millis(200);
/// How long the dispatcher waits for a reply before it looks at its limits.
const PATIENCE: Duration = Duration::from_millis(10);

struct Dispatcher {
    /// Lots of tasks, each for one order: by their turn, and then in the order of a depth-first
    /// search.
    stock: BinaryHeap<Reverse<(u64, Vec<Place>)>>,
    /// The last turn that was given.
    turn: u64,
    /// What each worker has, and its share of the node limit. A checkpoint holds them as open.
    out: Vec<(Vec<Place>, u64)>,
    idle: Vec<usize>,
    /// The sum of those shares.
    promised: u64,
    /// The time that all workers have spent on this walk.
    worked: Duration,
}

impl Dispatcher {
    fn is_short(&self) -> bool {
        self.stock.len() < self.out.len().max(LEAST_STOCK)
    }

    fn open(&self) -> Vec<Place> {
        let mut open: Vec<_> = self
            .stock
            .iter()
            .map(|Reverse((_, lot))| lot)
            .chain(self.out.iter().map(|out| &out.0))
            .flatten()
            .cloned()
            .collect();
        open.sort_unstable();
        open
    }

    fn next_order_time(&self) -> Duration {
        let (workers, idle) = (self.out.len() as u32, self.idle.len() as u32);
        let share = if self.stock.len() > 1 { SHARE } else { SHARE_IN_NEED };
        let shortest = SHORTEST_ORDER * (workers - idle + 1);
        (self.worked / share / workers).max(shortest).min(LONGEST_ORDER)
    }

    fn hand_out(
        &mut self,
        ranks: &dyn Ranks,
        instance: u64,
        local: &mut dyn LocalWorkers,
    ) -> Result<(), Limit> {
        while let (Some(&worker), false) = (self.idle.last(), self.stock.is_empty()) {
            let limiter = local.limiter();
            let nodes = match limiter.node_limit().saturating_sub(limiter.nodes() + self.promised) {
                0 if self.promised == 0 => return Err(Limit::Nodes),
                0 => break,
                left => left.div_ceil(self.idle.len() as u64),
            };
            let time = limiter.time_left().min(self.next_order_time());
            let (tasks, divide) = (self.stock.pop().unwrap_or_default().0.1, self.is_short());
            let order = Order { instance, tasks, cutoffs: local.cutoffs(), nodes, time, divide };
            ranks.send(worker, &order, local);
            self.out[worker] = (order.tasks, nodes);
            self.promised += nodes;
            self.idle.pop();
        }
        Ok(())
    }

    /// In a count the worker goes on with the first of what it has left, as its table suits that,
    /// and the others get the oldest tasks, which are the largest. A search that prunes keeps to
    /// the order of the moves instead, since what comes later may never be needed.
    fn take_in(
        &mut self,
        worker: usize,
        reply: Reply,
        local: &mut dyn LocalWorkers,
    ) -> Result<(), Halt> {
        let (mut left, nodes) = std::mem::take(&mut self.out[worker]);
        self.promised -= nodes;
        self.worked += reply.cost.time;
        self.idle.push(worker);
        local.limiter().join(reply.cost.nodes);
        local.add_stats(&reply.cost.stats());
        let absorbed =
            reply.done.map_or(Ok(()), |(found, open)| local.absorb(&found).map(|()| left = open));
        if self.is_short() && left.len() > 1 {
            self.turn += u64::from(!local.prunes());
            self.stock.extend(left.drain(1..).map(|task| Reverse((self.turn, vec![task]))));
        }
        if !left.is_empty() {
            self.stock.push(Reverse((0, left)));
        }
        absorbed.and(
            reply.ending.or_else(|halt| if halt == Halt::SliceEnded { Ok(()) } else { Err(halt) }),
        )
    }
}

/// Has the workers do the tasks. However it ends, it first waits for every reply.
pub(in crate::parallel::relay) fn dispatch(
    ranks: &dyn Ranks,
    local: &mut dyn LocalWorkers,
    tasks: Vec<Place>,
    journal: &mut Journal,
) -> Result<(), Halt> {
    let (workers, mut ending) = (ranks.workers(), Ok(()));
    let stock = tasks.into_iter().map(|task| Reverse((0, vec![task]))).collect();
    let mut dispatcher = Dispatcher {
        stock,
        out: vec![Default::default(); workers],
        idle: (0..workers).collect(),
        turn: 0,
        promised: 0,
        worked: Duration::ZERO,
    };
    loop {
        if ending.is_ok() && !dispatcher.stock.is_empty() {
            let is_allowed = local.limiter().check_limits();
            ending = is_allowed
                .and_then(|()| dispatcher.hand_out(ranks, journal.instance(), local))
                .map_err(Halt::from);
        }
        if dispatcher.idle.len() == workers {
            break;
        }
        if let Some((worker, reply)) = ranks.receive(PATIENCE) {
            ending = graver(ending, dispatcher.take_in(worker, reply, local), false);
        }
        local.limiter().report_while_idle();
        if ending.is_ok() && journal.time_to_save().is_zero() {
            ending = journal.note(local, dispatcher.open());
        }
    }
    match ending {
        Ok(()) | Err(Halt::Solved) => journal.note(local, Vec::new()).and(ending),
        Err(Halt::Limit(_)) => journal.note(local, dispatcher.open()).and(ending),
        Err(_) => ending,
    }
}
