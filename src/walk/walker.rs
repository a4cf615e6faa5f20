//! What the loops share, and how a recursion goes deeper than the call stack.
//!
//! A loop recurses until it is *paused*: because it has used its share of the call stack, or
//! because the line must be looked at, for a cycle or for other workers. Each call then puts its
//! locals on the undo stack as a [`Frame`], and returns. [`Walker::drive`] goes on where it
//! stopped, and resumes the frames one by one.

use super::Untried;
use super::cycle::FIRST_CYCLE_CHECK;
use super::gauge::DepthGauge;
use super::pending::PendingMoves;
use super::stack::UndoStack;
use super::task::{Siblings, Task, TimeSlice};
use crate::game::{GameState, snapshot};
use crate::run::{Halt, Limit, Limiter, Memory, SearchFault, Stats};
use crate::table::TableStats;

/// The depth at which the heap of a line is first counted.
const FIRST_HEAP_CHECK: usize = 4;

/// The locals of a paused call. The type of a walker's frames says which loop it runs.
pub(crate) trait Frame<G: GameState>: Sized {
    /// What makes the loop a particular search.
    type Search;
    type Memo: TableStats;
    /// What a call is given about its position.
    type Node: Copy;
    /// What it returns.
    type Value;

    /// Whether positions have keys, by which a cycle can be found.
    const HAS_KEYS: bool = false;

    /// Searches the position in which a walk begins.
    fn start(walker: &mut Walker<G, Self>, game: &mut G) -> Result<Self::Value, Halt>;

    /// Searches the position after the moves of the undo stack.
    fn enter(
        walker: &mut Walker<G, Self>,
        game: &mut G,
        node: Self::Node,
    ) -> Result<Self::Value, Halt>;

    /// Goes on with the call, now that `mv` has been searched and taken back.
    fn resume(
        self,
        walker: &mut Walker<G, Self>,
        game: &mut G,
        mv: G::Move,
        depth: usize,
        outcome: Result<Self::Value, Halt>,
    ) -> Result<Self::Value, Halt>;

    /// The moves after the applied one, if the loop can hand them to another worker or run.
    fn siblings(&mut self) -> Option<&mut Siblings<G>> {
        None
    }

    /// The heap that it owns, and that of the position's key, where that is counted.
    fn heap_bytes(&self, game: &G, memory: &Memory) -> (usize, usize);

    /// Whether the line on the undo stack will go round for ever.
    fn is_in_cycle(_walker: &mut Walker<G, Self>, _game: &mut G) -> bool {
        false
    }

    /// Tells the other workers of the frames from `depth` on. If they have settled a position of
    /// the line, it goes back there and returns the value.
    fn meet_others(
        _walker: &mut Walker<G, Self>,
        _game: &mut G,
        _depth: usize,
    ) -> Option<Self::Value> {
        None
    }
}

/// What a worker does for the others each time that it checks its limits. It sees its whole line on
/// the undo stack.
pub(crate) type OnPoll<'a, W> = &'a mut dyn FnMut(&mut W) -> Result<(), Halt>;

type Start<'a, W, G, V> = &'a dyn Fn(&mut W, &mut G) -> Result<V, Halt>;

/// Whether a loop inlines every other level of its recursion, which halves the calls. That doubles
/// its code and its frame, so it is only for small frames: in a debug build, those with no undo.
#[inline(always)]
pub(super) const fn unrolls<G: GameState>() -> bool {
    let undo = size_of::<G::Undo>();
    (undo == 0 || !cfg!(debug_assertions)) && undo + size_of::<G::Moves>() <= 512
}

/// The task whose line is that of `frames`, with the moves that they have not tried.
pub(crate) fn task_of<G: GameState, F: Frame<G>>(
    frames: &mut [(G::Move, F)],
    memory: &Memory,
) -> Result<Task<G::Move>, Limit> {
    let mut task = Task::new(memory);
    task.reserve(frames.len())?;
    task.extend(frames.iter_mut().filter_map(|(mv, frame)| Some(frame.siblings()?.branch(*mv))));
    Ok(task)
}

/// One worker of a depth-first search.
pub(crate) struct Walker<G: GameState, F: Frame<G>> {
    pub(crate) search: F::Search,
    pub(crate) memo: F::Memo,
    pub(crate) limiter: Limiter,
    pub(crate) memory: Memory,
    /// The start of the current line. The rest is on the call stack.
    pub(crate) stack: UndoStack<G, F>,
    /// Its number among the workers. The leader has 0.
    pub(crate) worker: usize,
    /// The figures of the workers that helped it.
    pub(crate) helpers: Stats,
    /// `Some` while the walker is part of a resumable search.
    pub(crate) slice: Option<TimeSlice<G::Move>>,
    pub(super) pending: PendingMoves<G::Move>,
    gauge: DepthGauge,
    next_cycle_check: usize,
    /// The depth from which the heap of the line is next counted.
    next_heap_check: usize,
    /// Whether to pause at the next node, and whether at every check of the limits.
    must_pause: bool,
    polls: bool,
    /// Why the shift ends at this pause.
    closing: Option<Halt>,
    /// The position at which the recursion was paused.
    paused: Option<F::Node>,
}

impl<G: GameState, F: Frame<G>> Walker<G, F> {
    #[inline]
    pub(crate) fn new(search: F::Search, memo: F::Memo, limiter: Limiter, memory: &Memory) -> Self {
        let has_heap = snapshot::is_undo::<G>() || memory.counts_iterator::<Untried<G>>();
        Self {
            search,
            memo,
            limiter,
            memory: memory.clone(),
            stack: UndoStack::new(memory),
            worker: 0,
            helpers: Stats::default(),
            slice: None,
            pending: PendingMoves::new(memory),
            gauge: DepthGauge::new(),
            next_cycle_check: if F::HAS_KEYS { FIRST_CYCLE_CHECK } else { usize::MAX },
            next_heap_check: if has_heap { FIRST_HEAP_CHECK } else { usize::MAX },
            must_pause: false,
            polls: false,
            closing: None,
            paused: None,
        }
    }

    /// Searches the whole tree, and restores the game however that ends.
    pub(crate) fn walk(&mut self, game: &mut G) -> Result<(), Halt> {
        self.drive(game, &F::start, None)
    }

    /// Runs `start`, and then the frames of the undo stack until it is empty.
    pub(crate) fn drive(
        &mut self,
        game: &mut G,
        start: Start<Self, G, F::Value>,
        mut on_poll: Option<OnPoll<Self>>,
    ) -> Result<(), Halt> {
        self.polls = on_poll.is_some();
        if self.next_heap_check == usize::MAX && game.heap_bytes_per_move(0).is_some() {
            self.next_heap_check = FIRST_HEAP_CHECK;
        }
        let mut base = self.stack.len();
        self.gauge.begin(base);
        let mut outcome = start(self, game);
        let mut may_be_cycle = F::HAS_KEYS;
        loop {
            if let Some(node) = self.paused.take() {
                self.stack.reverse_from(base);
                let settled = self.look_at_line(game, base, &mut on_poll).transpose();
                base = self.stack.len();
                self.gauge.begin(base);
                outcome = settled.unwrap_or_else(|| F::enter(self, game, node));
                continue;
            }
            // A cycle that fills the memory before it is due for a check is still a cycle.
            if matches!(outcome, Err(Halt::Limit(Limit::Memory)))
                && std::mem::take(&mut may_be_cycle)
                && F::is_in_cycle(self, game)
            {
                outcome = Err(Halt::Fault(SearchFault::Cycle));
            }
            let Some((mv, frame)) = self.stack.take_back(game) else { break };
            base = self.stack.len();
            self.gauge.begin(base);
            outcome = frame.resume(self, game, mv, base, outcome);
        }
        self.pending.forget(0);
        outcome.map(drop)
    }

    /// Does what the recursion was paused for. The frames from `base` on are new.
    #[cold]
    fn look_at_line(
        &mut self,
        game: &mut G,
        base: usize,
        on_poll: &mut Option<OnPoll<Self>>,
    ) -> Result<Option<F::Value>, Halt> {
        let closing = self.closing.take();
        if self.stack.len() > self.next_cycle_check {
            if F::is_in_cycle(self, game) {
                return Err(Halt::Fault(SearchFault::Cycle));
            }
            self.next_cycle_check *= 2;
        }
        if let Some((_, frame)) = self.stack.frames().last() {
            let heap = frame.heap_bytes(game, &self.memory);
            self.stack.charge_heap(game, heap)?;
            self.next_heap_check =
                self.next_heap_check.max(self.stack.len() + self.stack.len() / 4);
        }
        match (closing, on_poll) {
            (Some(halt), _) => Err(halt),
            (None, Some(on_poll)) => on_poll(self).map(|()| F::meet_others(self, game, base)),
            (None, None) => Ok(None),
        }
        .inspect_err(|&halt| {
            // Running out of memory can lose donated moves, and then the line does not name them.
            if let Some(slice) = self.slice.as_mut().filter(|_| halt != Limit::Memory.into()) {
                slice.remainder = task_of(self.stack.frames(), &self.memory).ok();
            }
        })
    }

    /// Whether the walker has a time slice that was over when it last read the clock.
    pub(crate) fn is_slice_over(&self) -> bool {
        self.slice.as_ref().is_some_and(|slice| self.limiter.checked_at() >= slice.ends_at)
    }

    /// What the last walk of a time slice has not reached, if that is known.
    pub(crate) fn take_remainder(&mut self) -> Option<Task<G::Move>> {
        self.slice.as_mut()?.remainder.take()
    }

    /// Comes before each move from a position at `depth`.
    #[inline(always)]
    pub(super) fn watch_depth(&mut self, depth: usize) {
        if self.gauge.is_due(depth) {
            self.measure_depth(depth);
        }
    }

    #[cold]
    #[inline(never)]
    fn measure_depth(&mut self, depth: usize) {
        if !self.gauge.measure(depth, &self.memory)
            || depth >= self.next_cycle_check.min(self.next_heap_check)
        {
            self.must_pause = true;
            self.limiter.interrupt();
        }
    }

    /// Counts the position after a move. This is the one place where a recursion is paused.
    #[inline(always)]
    pub(super) fn count_node(&mut self, node: F::Node, depth: usize) -> Result<(), Halt> {
        if self.limiter.try_spend() { Ok(()) } else { self.check_in(node, depth) }
    }

    #[cold]
    #[inline(never)]
    fn check_in(&mut self, node: F::Node, depth: usize) -> Result<(), Halt> {
        let is_new_stride = self.limiter.refuel();
        let closing = match is_new_stride {
            Err(limit) if self.slice.is_none() => return Err(limit.into()),
            Err(limit) => Some(limit.into()),
            Ok(_) => self.is_slice_over().then_some(Halt::SliceEnded),
        };
        let is_poll_due = is_new_stride == Ok(true) && self.polls;
        if !std::mem::take(&mut self.must_pause) && !is_poll_due && closing.is_none() {
            return Ok(());
        }
        self.stack.reserve(depth)?;
        (self.paused, self.closing) = (Some(node), closing);
        Err(Halt::Paused)
    }

    /// Ends a call whose move `mv` was halted. A pause leaves the move applied, and puts the call
    /// on the undo stack.
    #[cold]
    #[inline(never)]
    pub(super) fn halt(
        &mut self,
        halt: Halt,
        game: &mut G,
        (mv, undo): (G::Move, G::Undo),
        depth: usize,
        frame: F,
    ) -> Result<F::Value, Halt> {
        if halt == Halt::Paused {
            self.stack.push(mv, undo, frame);
            return Err(halt);
        }
        game.undo(mv, undo);
        frame.resume(self, game, mv, depth, Err(halt))
    }

    /// What this worker and its helpers have cost so far.
    #[inline]
    pub(crate) fn stats(&self, pruned: u64) -> Stats {
        let (depth, bytes) = (self.gauge.deepest, self.memory.peak());
        let mut stats = Stats { depth, pruned, bytes, ..self.limiter.stats() };
        self.memo.count_into(&mut stats);
        stats.add_but_limiter(&self.helpers);
        stats
    }

    /// Ends its work, and adds its figures to `stats`, but for those of its own memo and limiter.
    pub(crate) fn dissolve(mut self, stats: &mut Stats) -> (F::Search, F::Memo, Limiter) {
        self.free_stacks();
        stats.add_but_limiter(&Stats {
            depth: self.gauge.deepest.max(self.helpers.depth),
            ..self.helpers
        });
        (self.search, self.memo, self.limiter)
    }

    /// Gives the memory of the stacks back, between walks.
    pub(crate) fn free_stacks(&mut self) {
        self.stack = UndoStack::new(&self.memory);
        self.pending = PendingMoves::new(&self.memory);
    }
}
