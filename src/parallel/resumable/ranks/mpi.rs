//! The ranks of an MPI job. Rank 0 dispatches, and worker `n` is rank `n + 1`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, MatchedReceiveVec, Root};
use mpi::{Rank, Threading};

use super::Ranks;
use super::mailbox::{Mailbox, poll, probe};
use super::message::{Reply, Request, decode, encode};
use crate::parallel::resumable::local::LocalWorkers;
use crate::run::Halt;

/// The exit status of a Rust program that panics.
const PANIC: i32 = 101;
/// How long rank 0 waits for the workers to confirm that the job is over.
const DISMISSAL_TIMEOUT: Duration = Duration::from_secs(3);
/// A worker's confirmation that the job is over. No reply is empty.
const CONFIRMATION: &[u8] = &[];

thread_local! {
    /// It is not a field of [`World`], because MPI's handles cannot be shared among threads.
    static MAILBOX: RefCell<Mailbox> = RefCell::default();
}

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

/// On a worker: waits for the next message of rank 0.
fn next_message() -> Option<Vec<u8>> {
    poll(Duration::MAX, probe).map(|message| message.matched_receive_vec().0)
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
            next_message();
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
        let request = waiting.get_or_insert_with(|| decode(&next_message()?).ok()?);
        request.as_ref().map(|request| request.instance)
    }

    /// Answers the request that `next_instance` told of.
    fn answer(&self, reply: impl FnOnce(Request) -> Reply) {
        let request = self.waiting.lock().unwrap_or_else(PoisonError::into_inner).take().flatten();
        if let Some(request) = request {
            world().process_at_rank(0).send(&encode(&reply(request))[..]);
        }
    }

    /// On a worker that can do no more: refuses every request until the job is over, and then
    /// confirms that to rank 0. Every worker must end with this call.
    pub(crate) fn refuse_all(&self, halt: Halt) {
        while self.next_instance().is_some() {
            self.answer(|_| Reply::failure(halt));
        }
        world().process_at_rank(0).send(CONFIRMATION);
    }

    /// On rank 0: tells the workers that the job is over, and returns the ranks that do not confirm
    /// it. If there are any, the job must [`abort`](Self::abort), because `MPI_Finalize` would wait
    /// for them.
    #[expect(clippy::unused_self, reason = "it may be called only within a job")]
    pub(crate) fn dismiss_workers(&self) -> BTreeSet<Rank> {
        let mut silent: BTreeSet<_> = (1..world().size()).collect();
        MAILBOX.with_borrow_mut(|mailbox| {
            for &rank in &silent {
                mailbox.send(rank, encode(&None::<Request>));
            }
            let start = Instant::now();
            while !silent.is_empty()
                && let Some((rank, message)) =
                    mailbox.receive(DISMISSAL_TIMEOUT.saturating_sub(start.elapsed()))
            {
                if message == CONFIRMATION {
                    silent.remove(&rank);
                }
            }
        });
        silent
    }

    /// Ends every rank at once.
    #[expect(clippy::unused_self, reason = "it may be called only within a job")]
    pub(crate) fn abort(&self, status: i32) -> ! {
        world().abort(status)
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
        MAILBOX.with_borrow_mut(|mailbox| mailbox.send(worker as Rank + 1, encode(&Some(request))));
    }

    fn is_busy(&self, worker: usize) -> bool {
        MAILBOX.with_borrow(|mailbox| mailbox.awaited.contains(&(worker as Rank + 1)))
    }

    fn receive(&self, timeout: Duration) -> Option<(usize, Reply)> {
        let (rank, message) = MAILBOX.with_borrow_mut(|mailbox| mailbox.receive(timeout))?;
        Some((rank as usize - 1, decode(&message).unwrap_or_else(Reply::failure)))
    }
}

impl Drop for World {
    /// Aborts the job after a panic, as the others may wait for this rank.
    fn drop(&mut self) {
        if thread::panicking() {
            self.abort(PANIC);
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").finish_non_exhaustive()
    }
}
