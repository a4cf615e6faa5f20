//! Starting threads, stopping them, and gathering what they found.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::{Fork, Part};
use crate::game::GameState;
use crate::run::{Halt, SearchFault};
use crate::walk::{Frame, OnPoll, Shift, Walker};

/// About what starting a thread costs.
const START_AFTER: Duration = Duration::from_micros(50);

/// Ends every worker once one has ended.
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

pub(super) struct Workers<'a> {
    pub(super) count: usize,
    /// The most nodes between two polls.
    pub(super) stride: u64,
    /// Whether each walks the whole tree.
    pub(super) overlap: bool,
    pub(super) stop: &'a StopSignal<'a>,
}

impl Workers<'_> {
    /// Runs `lead` here and `help` on the other threads. `lead` is given what starts them, which
    /// it must call at each poll.
    pub(super) fn run<G, F>(
        &self,
        leader: &mut Walker<G, F>,
        game: &mut G,
        new_memo: &(impl Fn() -> F::Memo + Sync),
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
                    let has_shift = leader.shift.is_some() && !self.overlap;
                    spawn(Box::new(move || {
                        let _stop = StopOnDrop(self.stop);
                        let mut helper = Walker::new(search, new_memo(), limiter, memory);
                        helper.worker = worker;
                        helper.shift = has_shift.then(|| Shift::until(Duration::MAX));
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
            leader.helpers.add_but_limiter(&stats);
            let part = match (outcome, ending) {
                _ if !self.overlap => Part::Disjoint,
                (Ok(()), _) => Part::Needless,
                (_, Ok(())) => Part::Whole,
                // The tasks that the leader leaves go with its own count.
                _ if leader.shift.is_some() => Part::Needless,
                _ => Part::Overlapping,
            };
            let joined = leader.search.join(found, part);
            outcome = joined.and(graver(outcome, ending, self.overlap));
        }
        outcome
    }
}

/// Which of two workers' endings is the search's. `overlap` says whether each walks the whole tree.
pub(super) fn graver(
    one: Result<(), Halt>,
    other: Result<(), Halt>,
    overlap: bool,
) -> Result<(), Halt> {
    std::cmp::max_by_key(one, other, |ending| match ending {
        Err(Halt::Aborted) => -1,
        Err(Halt::SliceEnded) => 0,
        Ok(()) if !overlap => 1,
        Err(Halt::Limit(_)) => 2,
        Err(Halt::Fault(SearchFault::Cycle)) => 3,
        Ok(()) | Err(Halt::Solved) => 4,
        Err(_) => 5,
    })
}

/// Says whether the thread has started. If the system refuses it, the others must do its share.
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
