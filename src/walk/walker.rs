//! What the loops share, and how a recursion goes deeper than the call stack.
//!
//! A loop is a plain recursion until it is *paused*. That happens when it has used its budget of
//! call stack, or when something must see the whole current line: the check for a cycle, another
//! worker, or the end of a time slice.
//!
//! 1. `count_node` returns [`Halt::Paused`] in place of searching a position.
//! 2. Each call gets that from its child, and calls `suspend_or_unwind`. Its move stays applied,
//!    its local variables go on the undo stack as a [`Frame`], and it returns `Paused` too.
//! 3. [`Walker::drive`] handles the pause, and starts a new recursion at the paused position.
//! 4. When that returns, `drive` undoes the last move on the undo stack and resumes its frame.

use super::Untried;
use super::cycle::FIRST_CYCLE_CHECK;
use super::gauge::DepthGauge;
use super::pending::PendingMoves;
use super::stack::UndoStack;
use super::task::{Siblings, Task, TimeSlice};
use crate::game::{GameState, snapshot};
use crate::run::{Halt, Limit, Limiter, Memory, SearchFault, Stats};
use crate::table::TableStats;

/// The depth at which the heap that a line owns is first charged.
const FIRST_HEAP_CHECK: usize = 4;

/// The local variables of a paused call. The type of a walker's frames says which loop it runs.
pub(crate) trait Frame<G: GameState>: Sized {
    /// What makes the loop a particular search.
    type Search;
    /// The transposition table, or `()`.
    type Memo: TableStats;
    /// The argument of a call: what it is told about its position.
    type Node: Copy;
    /// What a call returns.
    type Value;

    /// Whether positions have keys, by which a cycle can be found.
    const HAS_KEYS: bool = false;

    /// Searches the position in which a walk begins.
    fn start(walker: &mut Walker<G, Self>, game: &mut G) -> Result<Self::Value, Halt>;

    /// Searches the position after the moves on the undo stack.
    fn enter(
        walker: &mut Walker<G, Self>,
        game: &mut G,
        node: Self::Node,
    ) -> Result<Self::Value, Halt>;

    /// Goes on with the paused call. The search of `mv` ended in `outcome`, and `mv` is undone.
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

    /// The heap that the frame owns, and the heap that the position's key owns.
    fn heap_bytes(&self, game: &G, memory: &Memory) -> (usize, usize);

    /// Whether the line on the undo stack will go round for ever.
    fn is_in_cycle(_walker: &mut Walker<G, Self>, _game: &mut G) -> bool {
        false
    }

    /// Flags the positions from `depth` on as busy in a shared table. If another worker has solved
    /// a position of the line, it may undo the moves back to there, and return its value.
    fn poll_table(
        _walker: &mut Walker<G, Self>,
        _game: &mut G,
        _depth: usize,
    ) -> Option<Self::Value> {
        None
    }
}

/// What a worker does for the other workers each time that it checks its limits. The whole line is
/// then on the undo stack.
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

/// A recursion that is on its way out to [`Walker::drive`].
struct Pause<N> {
    /// The node of the position that would have been searched next.
    node: N,
    /// Why the walk must stop here, if its time slice is over or a limit is reached.
    stop: Option<Halt>,
}

/// One worker of a depth-first search.
pub(crate) struct Walker<G: GameState, F: Frame<G>> {
    pub(crate) search: F::Search,
    pub(crate) memo: F::Memo,
    pub(crate) limiter: Limiter,
    pub(crate) memory: Memory,
    /// The start of the current line. The rest of it is on the call stack.
    pub(crate) stack: UndoStack<G, F>,
    /// Its number among the workers. The leader has 0.
    pub(crate) worker: usize,
    /// The statistics of the workers that have helped it.
    pub(crate) helper_stats: Stats,
    /// `Some` while the walker is part of a resumable search.
    pub(crate) slice: Option<TimeSlice<G::Move>>,
    pub(super) pending: PendingMoves<G::Move>,
    pub(super) gauge: DepthGauge,
    /// The depths at which the line is next checked for a cycle, and next charged for its heap.
    next_cycle_check: usize,
    next_heap_check: usize,
    /// Whether to pause at the next node.
    must_pause: bool,
    /// Whether to pause for a poll at each check of the limits.
    polls: bool,
    pause: Option<Pause<F::Node>>,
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
            helper_stats: Stats::default(),
            slice: None,
            pending: PendingMoves::new(memory),
            gauge: DepthGauge::new(),
            next_cycle_check: if F::HAS_KEYS { FIRST_CYCLE_CHECK } else { usize::MAX },
            next_heap_check: if has_heap { FIRST_HEAP_CHECK } else { usize::MAX },
            must_pause: false,
            polls: false,
            pause: None,
        }
    }

    /// Searches the whole tree, and restores the game however that ends.
    pub(crate) fn walk(&mut self, game: &mut G) -> Result<(), Halt> {
        self.drive(game, &F::start, None)
    }

    /// Runs `start`, and then resumes the frames on the undo stack until it is empty. A search that
    /// is never paused is just the call of `start`.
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
        // The depth at which the current recursion began.
        let mut base = self.stack.len();
        self.gauge.begin(base);
        let mut outcome = start(self, game);
        let mut may_be_cycle = F::HAS_KEYS;
        loop {
            if let Some(Pause { node, stop }) = self.pause.take() {
                self.stack.reverse_from(base);
                let decided = self.handle_pause(game, base, stop, &mut on_poll).transpose();
                base = self.stack.len();
                self.gauge.begin(base);
                outcome = decided.unwrap_or_else(|| F::enter(self, game, node));
                continue;
            }
            // A cycle that fills the memory before it is due for a check is still a cycle.
            if matches!(outcome, Err(Halt::MemoryLimit))
                && std::mem::take(&mut may_be_cycle)
                && F::is_in_cycle(self, game)
            {
                outcome = Err(SearchFault::Cycle.into());
            }
            let Some((mv, frame)) = self.stack.take_back(game) else { break };
            base = self.stack.len();
            self.gauge.begin(base);
            outcome = frame.resume(self, game, mv, base, outcome);
        }
        self.pending.forget(0);
        outcome.map(drop)
    }

    /// Does what the recursion was paused for. The frames from `base` on are new. Returns a value
    /// only if [`Frame::poll_table`] does.
    #[cold]
    fn handle_pause(
        &mut self,
        game: &mut G,
        base: usize,
        stop: Option<Halt>,
        on_poll: &mut Option<OnPoll<Self>>,
    ) -> Result<Option<F::Value>, Halt> {
        let depth = self.stack.len();
        if depth > self.next_cycle_check {
            if F::is_in_cycle(self, game) {
                return Err(SearchFault::Cycle.into());
            }
            self.next_cycle_check *= 2;
        }
        if let Some((_, frame)) = self.stack.frames().last() {
            let heap = frame.heap_bytes(game, &self.memory);
            self.stack.charge_heap(game, heap)?;
            self.next_heap_check = self.next_heap_check.max(depth + depth / 4);
        }
        let outcome = match (stop, on_poll) {
            (Some(halt), _) => Err(halt),
            (None, Some(on_poll)) => on_poll(self).map(|()| F::poll_table(self, game, base)),
            (None, None) => Ok(None),
        };
        // Running out of memory can lose donated moves, and then the line is not all that is left.
        if let (Some(slice), Err(halt)) = (&mut self.slice, &outcome)
            && *halt != Limit::Memory.into()
        {
            slice.remainder = task_of(self.stack.frames(), &self.memory).ok();
        }
        outcome
    }

    /// Must be called before each move from a position at `depth`.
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
        if self.limiter.try_spend() { Ok(()) } else { self.refuel_or_pause(node, depth) }
    }

    #[cold]
    #[inline(never)]
    fn refuel_or_pause(&mut self, node: F::Node, depth: usize) -> Result<(), Halt> {
        let is_new_stride = self.limiter.refuel();
        // A walker with a time slice pauses even at a limit, in order to report its remainder.
        let stop = match is_new_stride {
            Err(limit) if self.slice.is_none() => return Err(limit.into()),
            Err(limit) => Some(limit.into()),
            Ok(_) => self.is_slice_over().then_some(Halt::SliceEnded),
        };
        let is_poll_due = is_new_stride == Ok(true) && self.polls;
        if !std::mem::take(&mut self.must_pause) && !is_poll_due && stop.is_none() {
            return Ok(());
        }
        self.stack.reserve(depth)?;
        if stop == Some(Halt::SliceEnded) {
            // The next slice counts this node.
            self.limiter.refund();
        }
        self.pause = Some(Pause { node, stop });
        Err(Halt::Paused)
    }

    /// For a limit that a table has met while it grew, before the search of `node` began. A walker
    /// with a time slice pauses there, so that the work of the slice is not lost.
    #[cold]
    #[inline(never)]
    pub(super) fn stop_before(&mut self, node: F::Node, depth: usize, halt: Halt) -> Halt {
        if !self.can_save_after(halt) || self.stack.reserve(depth).is_err() {
            return halt;
        }
        self.pause = Some(Pause { node, stop: Some(halt) });
        Halt::Paused
    }

    /// For a limit that a table has met while it stored a value. A walker with a time slice does
    /// without that entry, and meets the limit again at its next node.
    #[cold]
    #[inline(never)]
    pub(super) fn stop_at_next_node(&mut self, halt: Halt) -> Result<(), Halt> {
        self.limiter.interrupt();
        if self.can_save_after(halt) { Ok(()) } else { Err(halt) }
    }

    fn can_save_after(&self, halt: Halt) -> bool {
        self.slice.is_some() && matches!(halt, Halt::TimeLimit | Halt::Cancelled)
    }

    /// Ends a call whose child has returned `halt`. A pause leaves `mv` applied, and puts the
    /// call's `frame` on the undo stack. Anything else undoes `mv`, and is passed up through the
    /// frame.
    #[cold]
    #[inline(never)]
    pub(super) fn suspend_or_unwind(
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

    /// Whether the walker has a time slice that was over when it last read the clock.
    pub(crate) fn is_slice_over(&self) -> bool {
        self.slice.as_ref().is_some_and(|slice| self.limiter.checked_at() >= slice.ends_at)
    }

    /// What the last walk of a time slice has not reached, if that is known.
    pub(crate) fn take_remainder(&mut self) -> Option<Task<G::Move>> {
        self.slice.as_mut()?.remainder.take()
    }

    /// What this worker and its helpers have cost so far. The search counts what it has `pruned`.
    #[inline]
    pub(crate) fn stats(&self, pruned: u64) -> Stats {
        let mut stats = self.memo.search_stats(self.gauge.deepest, &self.memory, &self.limiter);
        stats.pruned = pruned;
        stats.add_except_nodes_and_time(&self.helper_stats);
        stats
    }

    /// Takes the walker apart. Its statistics go into `stats`, except those that the returned table
    /// and limiter still hold.
    pub(crate) fn into_parts(self, stats: &mut Stats) -> (F::Search, F::Memo, Limiter) {
        let depth = self.gauge.deepest.max(self.helper_stats.depth);
        stats.add_except_nodes_and_time(&Stats { depth, ..self.helper_stats });
        (self.search, self.memo, self.limiter)
    }

    /// Gives the memory of the stacks back, between walks.
    pub(crate) fn free_stacks(&mut self) {
        self.stack = UndoStack::new(&self.memory);
        self.pending = PendingMoves::new(&self.memory);
    }
}
