//! Holds a running search to its limits.
//!
//! Reading the clock at each node would be slow. So the limiter *grants* a *stride* of nodes at a
//! time, and a node only decrements the *fuel* that is left of it.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
use web_time::Instant;

use super::{Cancel, Limit, Limits, Progress, Stats};

/// The most nodes between two checks of a time limit or a cancellation. It does not adapt to the
/// game's speed, because moves may turn slow at any moment.
const WATCH_STRIDE: u64 = 128;
/// The most nodes that are granted at once, and so between two reports or polls.
const LONGEST_STRIDE: u64 = 2048;
/// The stride adapts so that grants are at most this far apart, even in a game with slow nodes.
const CHECK_EVERY: Duration = Duration::from_micros(500);
/// How long a stopped search may take to complete its answer.
const GRACE: Duration = Duration::from_millis(10);
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// A user's progress callback.
#[derive(Clone)]
pub(crate) struct Reporter(pub(crate) Arc<Mutex<dyn FnMut(Progress) + Send>>);

impl fmt::Debug for Reporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Reporter")
    }
}

/// Counts nodes and checks time, nodes and cancellation, for a [`Search`](crate::Search) of your
/// own. A node costs one decrement.
///
/// ```
/// use gametree::{Limit, Limiter, Limits};
///
/// let mut limiter = Limiter::new(&Limits::new().nodes(2));
/// assert_eq!([limiter.tick(), limiter.tick(), limiter.tick()], [Ok(()), Ok(()), Err(Limit::Nodes)]);
/// assert_eq!(limiter.stats().nodes, 2);
/// ```
#[derive(Debug)]
pub struct Limiter {
    /// Nodes left before the next check.
    fuel: u64,
    /// Nodes that are granted, and become fuel after the next check.
    reserve: u64,
    /// The nodes that were searched, plus `fuel` and `reserve`.
    granted: u64,
    stride: u64,
    longest_stride: u64,
    limits: Limits,
    start: Instant,
    checked_at: Duration,
    reporter: Option<Reporter>,
    reported_at: Duration,
    /// The last depth that a two-player search has finished. Reports of progress tell it.
    pub(crate) finished_depth: usize,
    /// The nodes granted to all workers, while there are several.
    pooled: Option<Arc<AtomicU64>>,
}

impl Limiter {
    /// Starts the clock.
    #[inline]
    #[must_use]
    pub fn new(limits: &Limits) -> Self {
        // Most tiny searches end within this first grant, and never look at the clock again.
        let first = if limits.time.is_some() || is_cancelled(limits) { 0 } else { 32 };
        let fuel = limits.nodes.map_or(first, |nodes| nodes.min(first));
        Self {
            fuel,
            reserve: 0,
            granted: fuel,
            stride: first.max(1),
            longest_stride: LONGEST_STRIDE,
            limits: limits.clone(),
            start: Instant::now(),
            checked_at: Duration::ZERO,
            reporter: None,
            reported_at: Duration::ZERO,
            finished_depth: 0,
            pooled: None,
        }
    }

    /// Counts a node. Call it before applying a move.
    ///
    /// # Errors
    ///
    /// The limit that forbids the node.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Limit> {
        if self.try_spend() { Ok(()) } else { self.refuel().map(drop) }
    }

    /// The nodes and the time so far; the other fields are zero.
    #[inline]
    #[must_use]
    pub fn stats(&self) -> Stats {
        Stats { nodes: self.nodes(), elapsed: self.start.elapsed(), ..Stats::default() }
    }

    #[inline]
    pub(crate) fn reporting_to(mut self, reporter: Option<Reporter>) -> Self {
        self.reporter = reporter;
        self
    }

    #[inline]
    pub(crate) fn nodes(&self) -> u64 {
        self.granted - self.fuel - self.reserve
    }

    /// The time from the start to the last grant, which spares the caller a read of the clock.
    pub(crate) fn checked_at(&self) -> Duration {
        self.checked_at
    }

    /// Counts a node if there is fuel. If not, [`refuel`](Self::refuel) must come next.
    #[inline(always)]
    pub(crate) fn try_spend(&mut self) -> bool {
        // Letting it wrap makes the count and the test one instruction.
        let empty;
        (self.fuel, empty) = self.fuel.overflowing_sub(1);
        !empty
    }

    /// Takes back the count of the last node.
    pub(crate) fn refund(&mut self) {
        self.fuel += 1;
    }

    /// Makes the next [`try_spend`](Self::try_spend) fail, at no cost in nodes.
    pub(crate) fn interrupt(&mut self) {
        self.reserve += std::mem::take(&mut self.fuel);
    }

    /// Checks the limits, takes more fuel, and counts the node for which there was none. Returns
    /// whether a new stride began.
    #[cold]
    pub(crate) fn refuel(&mut self) -> Result<bool, Limit> {
        self.fuel = 0;
        let is_new_stride = self.reserve == 0;
        if is_new_stride {
            self.grant()?;
        } else {
            self.check_limits()?;
        }
        let is_watched = self.limits.time.is_some() || self.limits.cancel.is_some();
        let fuel = if is_watched { self.reserve.min(WATCH_STRIDE) } else { self.reserve };
        self.reserve -= fuel;
        self.fuel = fuel.checked_sub(1).ok_or(Limit::Nodes)?;
        Ok(is_new_stride)
    }

    /// Checks time and cancellation, and grants as many nodes as may pass before the next check.
    fn grant(&mut self) -> Result<(), Limit> {
        self.check_limits()?;
        let before = std::mem::replace(&mut self.checked_at, self.start.elapsed());
        self.stride = if self.checked_at.saturating_sub(before) < CHECK_EVERY {
            (self.stride * 2).min(self.longest_stride)
        } else {
            (self.stride / 4).max(1)
        };
        let taken = match &self.pooled {
            Some(pooled) => pooled.fetch_add(self.stride, Ordering::Relaxed),
            None => self.granted,
        };
        self.reserve = self.node_limit().saturating_sub(taken).min(self.stride);
        self.granted += self.reserve;
        self.report(taken);
        Ok(())
    }

    /// For work that is not counted in nodes: checks time and cancellation at every 128th `step`.
    #[inline]
    pub(crate) fn watch(&self, step: usize) -> Result<(), Limit> {
        if (step as u64 + 1).is_multiple_of(WATCH_STRIDE) { self.check_limits() } else { Ok(()) }
    }

    /// Checks time and cancellation.
    pub(crate) fn check_limits(&self) -> Result<(), Limit> {
        if is_cancelled(&self.limits) {
            Err(Limit::Cancelled)
        } else if self.limits.time.is_some_and(|time| self.start.elapsed() >= time) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    pub(crate) fn report_while_idle(&mut self) {
        self.checked_at = self.start.elapsed();
        self.report(
            self.pooled.as_ref().map_or(self.granted, |pooled| pooled.load(Ordering::Relaxed)),
        );
    }

    fn report(&mut self, nodes: u64) {
        if let Some(reporter) = &self.reporter
            && self.checked_at >= self.reported_at + REPORT_EVERY
            && let Ok(mut callback) = reporter.0.lock()
        {
            self.reported_at = self.checked_at;
            callback(Progress {
                nodes,
                elapsed: self.checked_at,
                finished_depth: self.finished_depth,
            });
        }
    }

    /// Changes the limits. Time and nodes still count from the start.
    pub(crate) fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
        self.return_fuel();
    }

    /// A limiter that starts now, and that only `time` or a cancellation stops.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn restarted(&self, time: Option<Duration>) -> Self {
        Self::new(&Limits { time, cancel: self.limits.cancel.clone(), ..Limits::new() })
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.limits.time.map(|time| time.saturating_sub(self.start.elapsed()))
    }

    /// Like [`watch`](Self::watch), for the work of saving a stopped search. It ignores
    /// cancellation, and may overrun the time limit by a quarter of it plus `SAVING_GRACE`.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn watch_overtime(&self, step: usize) -> Result<(), Limit> {
        const SAVING_GRACE: Duration = Duration::from_millis(100);
        let is_late = |time| self.start.elapsed().saturating_sub(time) > time / 4 + SAVING_GRACE;
        let is_due = (step as u64 + 1).is_multiple_of(WATCH_STRIDE);
        if is_due && self.limits.time.is_some_and(is_late) { Err(Limit::Time) } else { Ok(()) }
    }

    pub(crate) fn node_limit(&self) -> u64 {
        self.limits.nodes.unwrap_or(u64::MAX)
    }

    pub(crate) fn set_node_limit(&mut self, nodes: u64) {
        self.limits.nodes = Some(nodes);
        self.return_fuel();
    }

    /// A limiter for completing an answer. It allows `nodes`, and `GRACE` past any deadline.
    pub(crate) fn grace(&self, nodes: u64) -> Self {
        let (time, cancel) = if is_cancelled(&self.limits) {
            (Some(GRACE), None)
        } else {
            (self.time_left().map(|left| left.saturating_add(GRACE)), self.limits.cancel.clone())
        };
        Self::new(&Limits { time, cancel, ..Limits::new().nodes(nodes) })
    }

    /// A copy that continues the count and the clock of this limiter.
    pub(crate) fn duplicate(&self) -> Self {
        Self { limits: self.limits.clone(), reporter: self.reporter.clone(), pooled: None, ..*self }
    }

    /// A limiter for another worker, which shares the clock and draws on the same nodes.
    pub(crate) fn fork(&mut self, longest_stride: u64) -> Self {
        self.longest_stride = longest_stride;
        let granted = self.granted;
        let pooled = self.pooled.get_or_insert_with(|| Arc::new(AtomicU64::new(granted)));
        Self {
            fuel: 0,
            reserve: 0,
            granted: 0,
            limits: self.limits.clone(),
            reporter: None,
            pooled: Some(Arc::clone(pooled)),
            ..*self
        }
    }

    /// Counts the nodes of a worker that has ended.
    pub(crate) fn join(&mut self, nodes: u64) {
        self.return_fuel();
        self.granted += nodes;
        self.pooled = None;
    }

    fn return_fuel(&mut self) {
        self.granted = self.nodes();
        (self.fuel, self.reserve) = (0, 0);
    }
}

#[inline]
fn is_cancelled(limits: &Limits) -> bool {
    limits.cancel.as_ref().is_some_and(Cancel::is_cancelled)
}
