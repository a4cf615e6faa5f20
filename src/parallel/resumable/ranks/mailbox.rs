//! Rank 0's messages. It never blocks on one, because a transfer to or from a worker that has died
//! never ends.

use std::collections::BTreeSet;
use std::thread;
use std::time::{Duration, Instant};

use mpi::Rank;
use mpi::point_to_point::{Message, Status};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Source};

use crate::run::system::Transfer;

/// MPI waits by spinning, so a rank looks for messages and sleeps in between: a fraction of the
/// time that it has waited, and at most this.
const LONGEST_SLEEP: Duration = Duration::from_millis(1);
/// How long rank 0 attends to a new transfer alone. A long message moves only while both of its
/// ranks call MPI.
const TRANSFER_SPIN: Duration = Duration::from_millis(2);

/// Calls `attempt` until it gives a value, or `timeout` has passed.
pub(super) fn poll<T>(timeout: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let value = attempt();
        if value.is_some() || start.elapsed() >= timeout {
            return value;
        }
        thread::sleep((start.elapsed() / 8).clamp(Duration::from_micros(10), LONGEST_SLEEP));
    }
}

/// A message that has begun to arrive from any rank.
pub(super) fn probe() -> Option<(Message, Status)> {
    // A probe makes progress only after it has looked, so it takes two to see a new message.
    (0..2).find_map(|_| SimpleCommunicator::world().any_process().immediate_matched_probe())
}

fn spin_on(transfer: &mut Transfer) {
    let start = Instant::now();
    while !transfer.is_complete() && start.elapsed() < TRANSFER_SPIN {}
}

/// The transfers that are under way.
#[derive(Default)]
pub(super) struct Mailbox {
    outgoing: Vec<Transfer>,
    incoming: Vec<(Rank, Transfer)>,
    /// The ranks that have not answered the last message to them.
    pub(super) awaited: BTreeSet<Rank>,
}

impl Mailbox {
    pub(super) fn send(&mut self, rank: Rank, bytes: Vec<u8>) {
        let mut transfer = Transfer::send(rank, bytes);
        spin_on(&mut transfer);
        self.outgoing.push(transfer);
        self.awaited.insert(rank);
    }

    /// The next whole message and its sender, unless `timeout` passes first.
    pub(super) fn receive(&mut self, timeout: Duration) -> Option<(Rank, Vec<u8>)> {
        poll(timeout, || {
            self.outgoing.retain_mut(|transfer| !transfer.is_complete());
            if let Some((message, status)) = probe() {
                let mut transfer = Transfer::receive(message, status);
                spin_on(&mut transfer);
                self.incoming.push((status.source_rank(), transfer));
            }
            let index =
                self.incoming.iter_mut().position(|(_, transfer)| transfer.is_complete())?;
            let (rank, transfer) = self.incoming.remove(index);
            self.awaited.remove(&rank);
            Some((rank, transfer.into_bytes()))
        })
    }
}
