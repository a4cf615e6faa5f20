//! Starting threads, stopping them, and gathering what they found.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::{Fork, Part};
use crate::game::GameState;
use crate::run::{Halt, SearchFault};
use crate::walk::{Frame, OnPoll, TimeSlice, Walker};

/// Helpers start after this time, which is about what starting a thread costs.
const START_AFTER: Duration = Duration::from_micros(50);

/// Tells every worker to stop, once one has ended the search.
pub(super) struct StopSignal<'a> {
    raised: AtomicBool,
    /// Wakes the workers that wait.
    wake: &'a (dyn Fn() + Sync),
}

impl<'a> StopSignal<'a> {
    pub(super) fn new(wake: &'a (dyn Fn() + Sync)) -> Self {
        Self { raised: AtomicBool::new(false), wake }
    }

    pub(super) fn check(&self) -> Result<(), Halt> {
        if self.raised.load(Relaxed) { Err(Halt::Aborted) } else { Ok(()) }
    }
}

/// Raises the signal when dropped, so that a panic raises it too.
pub(super) struct StopOnDrop<'a>(pub(super) &'a StopSignal<'a>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raised.store(true, Relaxed);
        (self.0.wake)();
    }
}

/// A leader and its helpers.
pub(super) struct Workers<'a> {
    pub(super) count: usize,
    /// The most nodes between two polls.
    pub(super) stride: u64,
    /// Whether each worker searches the whole tree, and not a part of its own.
    pub(super) overlap: bool,
    pub(super) stop: &'a StopSignal<'a>,
}

impl Workers<'_> {
    /// Runs `lead` on this thread and `help` on the others, and merges what they find into
    /// `leader`.
    ///
    /// `lead` must call its last argument at each poll. That starts the helpers when it is time.
    pub(super) fn run<G, F>(
        &self,
        leader: &mut Walker<G, F>,
        game: &mut G,
        new_memo: &(dyn Fn() -> F::Memo + Sync),
        lead: impl FnOnce(&mut Walker<G, F>, &mut G, OnPoll<Walker<G, F>>) -> Result<(), Halt>,
        help: &(impl Fn(&mut Walker<G, F>, &mut G) -> Result<(), Halt> + Sync),
    ) -> Result<(), Halt>
    where
        G: GameState + Clone + Send,
        F: Frame<G, Search: Fork + Send>,
    {
        let (mut start, memory) = (Some(game.clone()), &leader.memory.clone());
        let due = leader.limiter.stats().elapsed + START_AFTER;
        let (ended, mut lead, mut outcome) = (&Mutex::new(Vec::new()), Some(lead), Ok(()));
        with_threads(&mut |spawn| {
            let _stop = StopOnDrop(self.stop);
            let Some(lead) = lead.take() else { return };
            outcome = lead(leader, game, &mut |leader| {
                let Some(start) = start.take_if(|_| leader.limiter.checked_at() >= due) else {
                    return Ok(());
                };
                for worker in 1..self.count {
                    let (mut game, search) = (start.clone(), leader.search.fork());
                    let limiter = leader.limiter.fork(self.stride);
                    // In a race, the leader's remainder covers what its helpers have not reached.
                    let has_slice = leader.slice.is_some() && !self.overlap;
                    spawn(Box::new(move || {
                        let _stop = StopOnDrop(self.stop);
                        let mut helper = Walker::new(search, new_memo(), limiter, memory);
                        helper.worker = worker;
                        helper.slice = has_slice.then(|| TimeSlice::until(Duration::MAX));
                        let ending = help(&mut helper, &mut game);
                        helper.free_stacks();
                        let end = (ending, helper.stats(0), helper.search);
                        ended.lock().unwrap_or_else(PoisonError::into_inner).push(end);
                    }));
                }
                Ok(())
            });
        });
        while let Some((ending, stats, found)) =
            ended.lock().unwrap_or_else(PoisonError::into_inner).pop()
        {
            leader.limiter.join(stats.nodes);
            leader.helper_stats.add_except_nodes_and_time(&stats);
            let part = match (outcome, ending) {
                _ if !self.overlap => Part::Disjoint,
                (Ok(()), _) => Part::Redundant,
                (_, Ok(())) => Part::Whole,
                // A saved count must match the leader's remainder, so it must be the leader's own.
                _ if leader.slice.is_some() => Part::Redundant,
                _ => Part::Overlapping,
            };
            let joined = leader.search.join(found, part);
            outcome = joined.and(merge_outcomes(outcome, ending, self.overlap));
        }
        outcome
    }
}

/// How the search ends, given how two of its workers did. A fault outranks a proof, and a proof
/// outranks a limit. With `overlap`, one worker that finishes has searched the whole tree.
pub(super) fn merge_outcomes(
    one: Result<(), Halt>,
    other: Result<(), Halt>,
    overlap: bool,
) -> Result<(), Halt> {
    std::cmp::max_by_key(one, other, |ending| match ending {
        Err(Halt::Aborted) => -1,
        Err(Halt::SliceEnded) => 0,
        Ok(()) if !overlap => 1,
        Err(halt) if halt.limit().is_some() => 2,
        // A worker that tries the moves in another order may never meet the cycle.
        Err(Halt::Fault(SearchFault::Cycle)) => 3,
        Ok(()) | Err(Halt::Solved) => 4,
        Err(_) => 5,
    })
}

/// Starts a thread, and says whether that worked. If not, the other workers must do its share.
type Spawn<'s, 'env> = &'s mut dyn FnMut(Box<dyn FnOnce() + Send + 'env>) -> bool;

/// Runs `lead`, and waits for the threads that it spawns. It is not generic, which saves build
/// time.
pub(super) fn with_threads<'env>(lead: &mut dyn FnMut(Spawn<'_, 'env>)) {
    thread::scope(|scope| {
        let mut threads = Vec::new();
        lead(&mut |job| {
            thread::Builder::new()
                .spawn_scoped(scope, job)
                .map(|thread| threads.push(thread))
                .is_ok()
        });
        for thread in threads {
            thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    });
}
