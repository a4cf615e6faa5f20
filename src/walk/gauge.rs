//! Measures how deep a walk goes, in moves and in bytes of the call stack.

use crate::run::Memory;
use crate::run::system::stack_below;

/// How much of the call stack any recursion may take before it moves to the heap.
const LEAST_BUDGET: usize = 64 << 10;
/// Where the system tells how much is left, it may take a quarter of that, up to this.
const MOST_BUDGET: usize = 2 << 20;

pub(super) struct DepthGauge {
    /// The first depth that is either a record, or not known to fit the budget.
    mark: usize,
    pub(super) deepest: usize,
    /// The depth and the address at which the recursion began.
    base: (usize, usize),
    /// How many levels of recursion are known to fit the budget.
    safe_levels: usize,
    /// `None` until `LEAST_BUDGET` has proved too little.
    budget: Option<usize>,
}

#[inline(always)]
fn stack_address() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

impl DepthGauge {
    #[inline]
    pub(super) fn new() -> Self {
        Self { mark: 0, deepest: 0, base: (0, 0), safe_levels: 0, budget: None }
    }

    /// Hears that the caller begins a recursion at `depth`.
    #[inline(always)]
    pub(super) fn begin(&mut self, depth: usize) {
        self.base = (depth, stack_address());
        self.set_mark();
    }

    #[inline(always)]
    fn set_mark(&mut self) {
        self.mark = (self.base.0 + self.safe_levels).min(self.deepest + 1);
    }

    /// Whether a position at `depth` must be [`measure`](Self::measure)d before its moves are
    /// tried.
    #[inline(always)]
    pub(super) fn is_due(&self, depth: usize) -> bool {
        depth >= self.mark
    }

    /// Says whether the call stack has room for another level.
    #[inline]
    pub(super) fn measure(&mut self, depth: usize, memory: &Memory) -> bool {
        self.deepest = self.deepest.max(depth);
        let levels = depth - self.base.0 + 1;
        let used = self.base.1.abs_diff(stack_address());
        let needed = used + used / levels;
        let budget = || stack_below(self.base.1).map_or(0, |left| left / 4).min(memory.room() / 16);
        let fits = needed <= LEAST_BUDGET
            || needed <= *self.budget.get_or_insert_with(|| budget().min(MOST_BUDGET));
        if fits {
            self.safe_levels = self.safe_levels.max(levels);
        }
        self.set_mark();
        fits
    }
}
