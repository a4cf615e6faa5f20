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

    /// Whether a position at `depth` must be [`measure`](Self::measure)d before its moves are tried.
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

/// A million moves with a large undo fit a small stack. It is a doc test because those are built
/// without optimization, where frames are largest.
///
/// ```
/// use gametree::{Aim, AlphaBeta, Count, Dfs, GameState, Keyed, Player, Puzzle, Search, TwoPlayer};
///
/// struct Shaft<const UNDO: usize>(u32);
///
/// impl<const UNDO: usize> GameState for Shaft<UNDO> {
///     type Move = u32;
///     type Moves = std::ops::Range<u32>;
///     type Undo = [u8; UNDO];
///     fn moves(&self) -> Self::Moves { 0..self.0.min(1) }
///     fn apply(&mut self, _: u32) -> [u8; UNDO] { self.0 -= 1; [0; UNDO] }
///     fn undo(&mut self, _: u32, _: [u8; UNDO]) { self.0 += 1 }
/// }
///
/// impl<const UNDO: usize> Keyed for Shaft<UNDO> {
///     type Key = u32;
///     fn key(&self) -> u32 { self.0 }
/// }
///
/// impl<const UNDO: usize> Puzzle for Shaft<UNDO> {
///     type Score = u32;
///     const AIM: Aim = Aim::Maximize;
///     fn move_score(&self, _: u32) -> u32 { 1 }
///     fn end_score(&self) -> Option<u32> { (self.0 == 0).then_some(0) }
/// }
///
/// impl<const UNDO: usize> TwoPlayer for Shaft<UNDO> {
///     fn turn(&self) -> Player { Player::First }
///     fn result(&self) -> Option<i32> { (self.0 == 0).then_some(1) }
/// }
///
/// fn descend<const UNDO: usize>(depth: u32) {
///     let game = &mut Shaft::<UNDO>(depth);
///     assert_eq!(Dfs::new().search(game).unwrap().answer.unwrap().score, depth);
///     assert_eq!(Count::new().memoized().search(game).unwrap().proven(), Ok(1));
///     assert_eq!(AlphaBeta::new().search(game).unwrap().proven().unwrap().value, 1);
/// }
///
/// let thread = std::thread::Builder::new().stack_size(256 << 10);
/// thread.spawn(|| (descend::<256>(1_000_000), descend::<8192>(10_000))).unwrap().join().unwrap();
/// ```
#[cfg(doctest)]
struct DeepLines;
