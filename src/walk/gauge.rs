//! Measures how deep a walk goes, in moves and in bytes of the call stack.

use crate::run::Memory;
use crate::run::system::stack_below;

/// A recursion may take this much of the call stack without asking the system how much is left.
/// The first such question on a thread takes longer than a tiny search does.
const UNCHECKED_BYTES: usize = 2 << 10;
/// What a recursion may take if the system cannot tell, and however low the memory limit is.
const DEFAULT_BUDGET: usize = 64 << 10;
const LARGEST_BUDGET: usize = 2 << 20;

/// Tells a recursion when it has used its budget of call stack, at one comparison per move.
pub(super) struct DepthGauge {
    /// The least depth that is either a new record, or not known to fit the budget.
    next_measure: usize,
    /// The greatest depth at which a move was tried.
    pub(super) deepest: usize,
    /// The depth and the stack address at which the current recursion began.
    base_depth: usize,
    base_address: usize,
    /// How many levels of recursion are known to fit the budget.
    safe_levels: usize,
    /// `None` until the recursion needs more than `UNCHECKED_BYTES`.
    budget: Option<usize>,
}

#[inline(always)]
fn stack_address() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

/// The bytes of call stack that a recursion which begins at `address` may take.
///
/// It is at most half of what is left, so that the game's code and nested searches have room. What
/// is left varies a little between processes. Rounding it to a power of two keeps that out of the
/// budget, and so out of the node counts.
#[cold]
fn budget_below(address: usize, memory: &Memory) -> usize {
    let Some(left) = stack_below(address) else { return DEFAULT_BUDGET };
    let by_memory_limit = (memory.room() / 16).clamp(DEFAULT_BUDGET, LARGEST_BUDGET);
    (left.next_power_of_two() / 4).min(by_memory_limit)
}

impl DepthGauge {
    #[inline]
    pub(super) fn new() -> Self {
        Self {
            next_measure: 0,
            deepest: 0,
            base_depth: 0,
            base_address: 0,
            safe_levels: 0,
            budget: None,
        }
    }

    /// Notes that the caller begins a recursion at `depth`.
    #[inline(always)]
    pub(super) fn begin(&mut self, depth: usize) {
        (self.base_depth, self.base_address) = (depth, stack_address());
        self.plan_next_measure();
    }

    #[inline(always)]
    fn plan_next_measure(&mut self) {
        self.next_measure = (self.base_depth + self.safe_levels).min(self.deepest + 1);
    }

    /// Whether a position at `depth` must be [`measure`](Self::measure)d before its moves are
    /// tried.
    #[inline(always)]
    pub(super) fn is_due(&self, depth: usize) -> bool {
        depth >= self.next_measure
    }

    /// Says whether the budget has room for another level.
    #[inline]
    pub(super) fn measure(&mut self, depth: usize, memory: &Memory) -> bool {
        self.deepest = self.deepest.max(depth);
        let levels = depth - self.base_depth + 1;
        let used = self.base_address.abs_diff(stack_address());
        let needed = used + used / levels;
        let fits = needed <= UNCHECKED_BYTES
            || needed
                <= *self.budget.get_or_insert_with(|| budget_below(self.base_address, memory));
        if fits {
            self.safe_levels = self.safe_levels.max(levels);
        }
        self.plan_next_measure();
        fits
    }
}
