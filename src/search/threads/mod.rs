//! Several workers on one walk. The calling thread leads, and hires the others once the walk has
//! proved long enough to pay for them.
//!
//! Without a table they [`Split`] the tree; with one they [`Race`] through it. Either way they
//! meet only when they check their limits, never per node.

mod race;
mod split;

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

pub(crate) use race::Race;
pub(crate) use split::Split;

use super::halt::Halt;
use super::mode::Memo;
use super::table::Lock;
use super::walk::{Duty, Visitor, Walker};
use super::{Limiter, Stats};
use crate::game::GameState;

/// About what starting a thread costs.
const HIRE_AFTER: Duration = Duration::from_micros(50);

/// Ends every worker once one has ended.
struct Bell<'a> {
    rung: AtomicBool,
    /// Wakes the workers that wait.
    wake: &'a (dyn Fn() + Sync),
}

impl<'a> Bell<'a> {
    fn new(wake: &'a (dyn Fn() + Sync)) -> Self {
        Self { rung: AtomicBool::new(false), wake }
    }

    fn listen(&self) -> Result<(), Halt> {
        if self.rung.load(Relaxed) { Err(Halt::Dismissed) } else { Ok(()) }
    }
}

/// Rings when dropped, so that a panic rings too.
struct Ringer<'a>(&'a Bell<'a>);

impl Drop for Ringer<'_> {
    fn drop(&mut self) {
        self.0.rung.store(true, Relaxed);
        (self.0.wake)();
    }
}

/// How a walk is shared out.
struct Crew<'a> {
    workers: usize,
    /// The most nodes between a worker's duties.
    stride: u64,
    overlapping: bool,
    bell: &'a Bell<'a>,
}

impl Crew<'_> {
    /// Runs `lead` here and `help` on the other threads, then gathers what they found. `lead`
    /// must pass its duty on to its walk.
    fn run<'t, G, V, M, L>(
        &self,
        walker: &mut Walker<'t, G, V, M, L>,
        game: &mut G,
        visitor: &mut V,
        lead: impl FnOnce(
            &mut Walker<'t, G, V, M, L>,
            &mut G,
            &mut V,
            Duty<Walker<'t, G, V, M, L>, V>,
        ) -> Result<(), Halt>,
        help: impl Fn(usize, Limiter, &mut G, &mut V) -> (Result<(), Halt>, Stats) + Sync,
    ) -> Result<(), Halt>
    where
        G: GameState + Clone + Send,
        V: Visitor<G> + Send,
        M: Memo<G>,
        L: Lock,
    {
        let mut start = Some(game.clone());
        let hire_at = walker.limiter.stats().elapsed + HIRE_AFTER;
        let help = &help;
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            let ringer = Ringer(self.bell);
            let mut outcome = lead(walker, game, visitor, &mut |walker, visitor| {
                let Some(start) = start.take_if(|_| walker.limiter.checked_at() >= hire_at) else {
                    return Ok(());
                };
                for worker in 1..self.workers {
                    let (mut game, mut visitor) = (start.clone(), visitor.fork());
                    let limiter = walker.limiter.fork(self.stride);
                    // If the system refuses a thread, the others do its share.
                    helpers.extend(thread::Builder::new().spawn_scoped(scope, move || {
                        let _ringer = Ringer(self.bell);
                        (help(worker, limiter, &mut game, &mut visitor), visitor)
                    }));
                }
                Ok(())
            });
            drop(ringer);
            for helper in helpers {
                let ((ending, stats), found) =
                    helper.join().unwrap_or_else(|panic| resume_unwind(panic));
                walker.limiter.join(stats.nodes);
                walker.helped.add_but_limiter(&stats);
                let joined = visitor.join(found, self.overlapping);
                outcome =
                    joined.and(std::cmp::max_by_key(outcome, ending, |&end| self.weight(end)));
            }
            outcome
        })
    }

    /// Which worker's ending is the walk's.
    fn weight(&self, ending: Result<(), Halt>) -> u8 {
        match ending {
            Err(Halt::Dismissed) => 0,
            Ok(()) if !self.overlapping => 1,
            Err(Halt::Limit(_)) => 2,
            Err(Halt::Cycle) => 3,
            Ok(()) | Err(Halt::Solved) => 4,
            Err(_) => 5,
        }
    }
}
