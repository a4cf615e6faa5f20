//! How much a selective search leaves out.
//!
//! Every rule only brings the horizon nearer, and by a bounded number of moves. So a deep enough
//! iteration still sees each move, and proves what a full-width search proves.

/// Iterations up to this depth are not selective. They are cheap, and find every win in two moves.
const FULL_WIDTH_DEPTH: u32 = 3;
/// The least depth left at which a null move is tried.
const NULL_MOVE_DEPTH: u32 = 2;
/// The least reduction of the search after a null move.
const NULL_MOVE_REDUCTION: u32 = 2;
/// The reduction of a position in which the null move has reached beta.
const NULL_CUTOFF_REDUCTION: u32 = 5;
/// The least depth left at which late moves are reduced.
const LATE_MOVE_DEPTH: u32 = 3;
/// The number of moves of a position that are never reduced.
const EARLY_MOVES: u32 = 2;
const A: u32 = 50;
const B: u32 = 45;
const PV: u32 = 1;
const LEFT: u32 = 1;

pub(super) fn is_selective_at(depth: u32) -> bool {
    depth > FULL_WIDTH_DEPTH
}

/// The reduction of the search after a null move, if one is worth trying.
#[inline(always)]
pub(super) fn null_move_reduction(depth_left: u32) -> Option<u32> {
    (depth_left >= NULL_MOVE_DEPTH)
        .then(|| (NULL_MOVE_REDUCTION + depth_left / 6).min(depth_left - 1))
}

/// The depth left once the null move has reached beta, or 0 for a cutoff.
#[inline(always)]
pub(super) fn depth_after_null_cutoff(depth_left: u32) -> u32 {
    depth_left.saturating_sub(NULL_CUTOFF_REDUCTION)
}

/// The late move reduction of the move that follows `searched` others.
#[inline(always)]
pub(super) fn late_move_reduction(depth_left: u32, searched: u8, is_pv_node: bool) -> u32 {
    if depth_left < LATE_MOVE_DEPTH || u32::from(searched) < EARLY_MOVES {
        return 0;
    }
    let lateness = (depth_left as f32).ln() * (f32::from(searched) + 1.0).ln();
    let reduction = ((A as f32 + lateness * B as f32) / 100.0) as u32;
    reduction.saturating_sub(u32::from(is_pv_node) * PV).min(depth_left - 1 - LEFT)
}
