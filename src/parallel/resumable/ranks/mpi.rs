//! The ranks of an MPI job. Rank 0 dispatches, and worker `n` is rank `n + 1`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, MatchedReceiveVec, Root, Source};
use mpi::{Rank, Threading};

use super::Ranks;
use super::message::{Reply, Request, decode, encode};
use crate::parallel::resumable::local::LocalWorkers;
use crate::run::Halt;

/// The exit status of a Rust program that panics.
const PANIC: i32 = 101;
/// How long rank 0 waits for the workers to confirm that the job is over.
const DISMISSAL_TIMEOUT: Duration = Duration::from_secs(3);
/// A worker's confirmation that the job is over. No reply is empty.
const CONFIRMATION: &[u8] = &[];

/// MPI waits by spinning, so a rank looks for messages and sleeps in between: a fraction of the
/// time that it has waited, and at most this.
const LONGEST_SLEEP: Duration = Duration::from_millis(1);
/// The most bytes of one message from a worker. MPI sends a message this short whole (eagerly). To
/// receive a longer one needs its sender, and so never ends if the sender has died meanwhile.
const PIECE_BYTES: usize = 1000;
/// The bytes that rank 0 gives MPI for messages that are not yet delivered.
const SEND_BUFFER: usize = 128 << 20;

/// This process's part in the job. All calls must come from the thread that joined.
pub(crate) struct World {
    _universe: Universe,
    /// A request that came for a later instance, or `None` within if the job is over.
    #[expect(clippy::option_option, reason = "the message itself is an option")]
    waiting: Mutex<Option<Option<Request>>>,
    /// On rank 0: the ranks that have not answered the last message to them.
    awaited: Mutex<BTreeSet<Rank>>,
    /// On rank 0: the pieces so far of each reply that is not yet whole.
    partial_replies: Mutex<BTreeMap<Rank, Vec<u8>>>,
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

/// The next message from any rank, and its sender, unless `timeout` passes first.
fn poll(timeout: Duration) -> Option<(Rank, Vec<u8>)> {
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

/// On rank 0: sends a request, or `None` for the end of the job.
///
/// An ordinary send of a long message waits for the worker, and so for ever if that has died. A
/// buffered send does not. A worker has at most one request pending, so each may use its share of
/// the buffer, less a margin for MPI's own data.
fn send_request(rank: Rank, request: Option<&Request>) {
    let (world, bytes) = (world(), encode(&request));
    if bytes.len() <= SEND_BUFFER / 2 / world.size() as usize {
        world.process_at_rank(rank).buffered_send(&bytes[..]);
    } else {
        world.process_at_rank(rank).send(&bytes[..]);
    }
}

/// On a worker: sends a reply in pieces. The last piece is the only one that is not full.
fn send_reply(bytes: &[u8]) {
    let (pieces, last) = bytes.as_chunks::<PIECE_BYTES>();
    for piece in pieces.iter().map(|piece| &piece[..]).chain([last]) {
        world().process_at_rank(0).send(piece);
    }
}

impl World {
    /// `None` if the program has started MPI itself.
    pub(crate) fn join() -> Option<Self> {
        let (mut universe, _) = mpi::initialize_with_threading(Threading::Funneled)?;
        if world().rank() == 0 {
            universe.set_buffer_size(SEND_BUFFER);
        }
        Some(Self {
            _universe: universe,
            waiting: Mutex::default(),
            awaited: Mutex::default(),
            partial_replies: Mutex::default(),
        })
    }

    fn awaited(&self) -> MutexGuard<'_, BTreeSet<Rank>> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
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

    /// On a worker: waits for the next request, and tells its instance. `None` once the job is
    /// over.
    pub(crate) fn next_instance(&self) -> Option<u64> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let request = waiting.get_or_insert_with(|| decode(&poll(Duration::MAX)?.1).ok()?);
        request.as_ref().map(|request| request.instance)
    }

    /// Answers the request that `next_instance` told of.
    fn answer(&self, reply: impl FnOnce(Request) -> Reply) {
        let request = self.waiting.lock().unwrap_or_else(PoisonError::into_inner).take().flatten();
        if let Some(request) = request {
            send_reply(&encode(&reply(request)));
        }
    }

    /// On rank 0: the next whole reply and its sender, unless `timeout` passes with no message.
    fn receive_reply(&self, timeout: Duration) -> Option<(Rank, Vec<u8>)> {
        let mut partial = self.partial_replies.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let (rank, piece) = poll(timeout)?;
            partial.entry(rank).or_default().extend(&piece);
            if piece.len() < PIECE_BYTES {
                return partial.remove_entry(&rank);
            }
        }
    }

    /// On a worker that can do no more: refuses every request until the job is over, and then
    /// confirms that to rank 0. Every worker must end with this call.
    pub(crate) fn refuse_all(&self, halt: Halt) {
        while self.next_instance().is_some() {
            self.answer(|_| Reply::failure(halt));
        }
        send_reply(CONFIRMATION);
    }

    /// On rank 0: tells the workers that the job is over, and returns the ranks that do not confirm
    /// it. If there are any, the job must [`abort`](Self::abort), because `MPI_Finalize` would wait
    /// for them.
    pub(crate) fn dismiss_workers(&self) -> BTreeSet<Rank> {
        let mut silent: BTreeSet<_> = (1..world().size()).collect();
        for &rank in &silent {
            send_request(rank, None);
        }
        let start = Instant::now();
        while !silent.is_empty()
            && let Some((rank, message)) =
                self.receive_reply(DISMISSAL_TIMEOUT.saturating_sub(start.elapsed()))
        {
            if message == CONFIRMATION {
                silent.remove(&rank);
            }
        }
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
        send_request(worker as Rank + 1, Some(request));
        self.awaited().insert(worker as Rank + 1);
    }

    fn is_busy(&self, worker: usize) -> bool {
        self.awaited().contains(&(worker as Rank + 1))
    }

    fn receive(&self, timeout: Duration) -> Option<(usize, Reply)> {
        let (rank, message) = self.receive_reply(timeout)?;
        self.awaited().remove(&rank);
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
