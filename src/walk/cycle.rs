//! Finding a position twice on one line.

use super::stack::UndoStack;
use crate::game::GameState;
use crate::table::KeySource;

/// The shallowest line that is checked for a cycle. The check comes again at each doubling: a
/// cycle makes ever longer lines, so that finds it and costs other searches nothing.
pub(super) const FIRST_CYCLE_CHECK: usize = 64;

/// For a line that grows by one move at a time.
#[inline]
pub(crate) fn is_cycle_check_due(depth: usize) -> bool {
    depth >= FIRST_CYCLE_CHECK && depth.is_power_of_two()
}

/// Whether the last position with a frame was met before, and `is_trapped` says of it, given the
/// earlier frame and the last, that the line will go round for ever.
pub(crate) fn closes_cycle<G: GameState, N: KeySource<G>, F, T: Copy>(
    stack: &mut UndoStack<G, F>,
    game: &mut G,
    node_of: impl Fn(&F) -> T,
    is_trapped: impl Fn(&G, T, T) -> bool,
) -> bool {
    let mut last = None;
    let verdict = stack.search_back(game, |game, frame| {
        let Some(key) = N::key(game) else { return Some(false) };
        let Some((wanted, now)) = &last else {
            last = Some((key, node_of(frame)));
            return None;
        };
        (key == *wanted).then(|| is_trapped(game, node_of(frame), *now))
    });
    verdict == Some(true)
}
