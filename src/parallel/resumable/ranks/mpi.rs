//! The ranks of an MPI job. Rank 0 dispatches, and worker `n` is rank `n + 1`.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, MatchedReceiveVec, Root, Source};

use super::Ranks;
use super::message::{Reply, Request, decode, encode};
use crate::parallel::resumable::local::LocalWorkers;
use crate::run::Halt;

/// The exit status of a Rust program that panics.
const PANIC: i32 = 101;
/// MPI waits by spinning, so a rank looks for messages and sleeps in between: a fraction of the
/// time that it has waited, and at most this.
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

/// This process's part in the job. All calls must come from the thread that joined.
pub(crate) struct World {
    _universe: Universe,
    /// A request that came for a later instance, or `None` within if the job is over.
    #[expect(clippy::option_option, reason = "the message itself is an option")]
    waiting: Mutex<Option<Option<Request>>>,
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

fn poll(timeout: Duration) -> Option<(i32, Vec<u8>)> {
    let start = Instant::now();
    loop {
        // A probe makes progress only after it has looked, so it takes two to see a new message.
        if let Some(message) = (0..2).find_map(|_| world().any_process().immediate_matched_probe())
        {
            let (bytes, status) = message.matched_receive_vec();
            return Some((status.source_rank(), bytes));
        } else if start.elapsed() >= timeout {
            return None;
        }
        thread::sleep((start.elapsed() / 8).clamp(Duration::from_micros(10), LONGEST_SLEEP));
    }
}

impl World {
    /// `None` if the program has started MPI itself.
    pub(crate) fn join() -> Option<Self> {
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)?;
        Some(Self { _universe: universe, waiting: Mutex::default() })
    }

    #[expect(clippy::unused_self, reason = "it may be asked only within a job")]
    pub(crate) fn is_worker(&self) -> bool {
        world().rank() > 0
    }

    /// Gives every rank the bytes of rank 0. Each must call it once, before anything else.
    pub(crate) fn share(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let (world, mut length) = (world(), bytes.len() as u64);
        // Rank 0 may take long to read them, and a broadcast would spin until then.
        if self.is_worker() {
            poll(Duration::MAX);
        } else {
            (1..world.size()).for_each(|rank| world.process_at_rank(rank).send(&[0_u8][..]));
        }
        world.process_at_rank(0).broadcast_into(&mut length);
        bytes.resize(length as usize, 0);
        // Open MPI takes the address of an empty list for `MPI_IN_PLACE`.
        if length > 0 {
            world.process_at_rank(0).broadcast_into(&mut bytes[..]);
        }
        bytes
    }

    /// On a worker: waits for the next request, and tells its instance. `None` once the job is over.
    pub(crate) fn next_instance(&self) -> Option<u64> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let request = waiting.get_or_insert_with(|| decode(&poll(Duration::MAX)?.1).ok()?);
        request.as_ref().map(|request| request.instance)
    }

    /// Answers the request that `next_instance` told of.
    fn answer(&self, reply: impl FnOnce(Request) -> Reply) {
        let request = self.waiting.lock().unwrap_or_else(PoisonError::into_inner).take().flatten();
        if let Some(request) = request {
            world().process_at_rank(0).send(&encode(&reply(request))[..]);
        }
    }

    /// On a worker that can do no more: refuses every request until the job is over.
    pub(crate) fn refuse_all(&self, halt: Halt) {
        while self.next_instance().is_some() {
            self.answer(|_| Reply::failure(halt));
        }
    }
}

impl Ranks for World {
    fn workers(&self) -> usize {
        world().size() as usize - 1
    }

    fn serve(&self, instance: u64, local: &mut dyn LocalWorkers) -> bool {
        while self.is_worker() && self.next_instance() == Some(instance) {
            self.answer(|request| request.execute(local));
        }
        self.is_worker()
    }

    fn send(&self, worker: usize, request: &Request, _: &mut dyn LocalWorkers) {
        world().process_at_rank(worker as i32 + 1).send(&encode(&Some(request))[..]);
    }

    fn receive(&self, timeout: Duration) -> Option<(usize, Reply)> {
        let (rank, message) = poll(timeout)?;
        Some((rank as usize - 1, decode(&message).unwrap_or_else(Reply::failure)))
    }
}

impl Drop for World {
    /// Ends the job: at once after a panic, as the others may wait for this rank.
    fn drop(&mut self) {
        if thread::panicking() {
            world().abort(PANIC);
        } else if !self.is_worker() {
            (1..world().size())
                .for_each(|rank| world().process_at_rank(rank).send(&encode(&None::<Request>)[..]));
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").finish_non_exhaustive()
    }
}
