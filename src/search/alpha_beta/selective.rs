//! How much a selective search leaves out.
//!
//! Every rule brings the horizon nearer by a bounded number of moves. So a deep enough iteration
//! still sees each move, and proves what a full-width search proves. No rule knows the units of the
//! game's evaluation. The constants are those that won matches at both chess and Othello.

/// The first search is not selective up to this depth, so it finds every win in two moves at once.
/// Later searches of an engine need no such start: its table answers their first iterations.
pub(super) const FULL_WIDTH_DEPTH: u32 = 3;
/// The least depth left at which a null move is tried.
pub(super) const NULL_MOVE_DEPTH: u32 = 2;
/// The reduction of a position in which the null move has reached beta. If that leaves no depth,
/// the position is cut off. To cut off a deep one too would hide a zugzwang for ever.
pub(super) const NULL_CUTOFF_REDUCTION: u32 = 5;
/// The least depth left at which late moves are reduced.
const LATE_MOVE_DEPTH: u32 = 3;
/// The number of moves of a position that are never reduced.
const EARLY_MOVES: u32 = 2;
/// The greatest depth left at which futility pruning trusts the evaluation.
const FUTILITY_DEPTH: usize = 5;
/// A futility margin is this many times the mean error of the evaluation.
const MARGIN_FACTOR: u32 = 4;
/// The errors that must be seen before a margin is used, and the number that its mean reflects.
const FEWEST_ERRORS: u8 = 8;
const RECENT_ERRORS: u8 = 64;

/// The reduction of the search after a null move.
#[inline(always)]
pub(super) fn null_move_reduction(depth_left: u32) -> u32 {
    (2 + depth_left / 6).min(depth_left - 1)
}

/// The late move reduction (LMR) of the move that follows `searched` others. It grows with the
/// logarithms of both, is less on the principal variation, and leaves a depth of at least 1.
#[inline(always)]
pub(super) fn late_move_reduction(depth_left: u32, searched: u8, is_pv_node: bool) -> u32 {
    if depth_left < LATE_MOVE_DEPTH || u32::from(searched) < EARLY_MOVES {
        return 0;
    }
    let twice_log = |number: u32| u64::from(number).pow(2).ilog2();
    let lateness = twice_log(depth_left) * twice_log(u32::from(searched) + 1);
    (u32::from(!is_pv_node) + lateness / 16).min(depth_left - 2)
}

/// The margins of futility pruning, learned from the game, much as in `ProbCut`.
///
/// The *gap* of a position is its evaluation less the middle of its null window. The sign of the
/// gap predicts on which side of the window the search will end. If the prediction fails, the size
/// of the gap is an *error*. A position whose gap is far beyond the usual errors is not searched.
#[derive(Clone, Default)]
pub(super) struct FutilityMargins {
    /// The mean and the number of the errors, by the depth left less 1 and by the sign of the gap.
    errors: [[(f32, u8); 2]; FUTILITY_DEPTH],
}

impl FutilityMargins {
    #[inline(always)]
    pub(super) fn is_futile(&self, gap: f32, depth_left: u32) -> bool {
        self.errors.get(depth_left as usize - 1).is_some_and(|by_sign| {
            let (mean, count) = by_sign[usize::from(gap > 0.0)];
            count >= FEWEST_ERRORS && gap.abs() > mean * MARGIN_FACTOR as f32
        })
    }

    #[inline]
    pub(super) fn note_error(&mut self, gap: f32, depth_left: u32) {
        if let Some(by_sign) = self.errors.get_mut(depth_left as usize - 1) {
            let (mean, count) = &mut by_sign[usize::from(gap > 0.0)];
            *count = RECENT_ERRORS.min(*count + 1);
            *mean += (gap.abs() - *mean) / f32::from(*count);
        }
    }
}
