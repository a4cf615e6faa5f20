//! Finding a position twice on one line.

use super::stack::UndoStack;
use crate::game::GameState;
use crate::table::KeySource;

/// The least depth at which a line is checked for a cycle. The check is repeated whenever the depth
/// has doubled. A cycle makes ever longer lines, so it is found, and other searches pay almost
/// nothing.
pub(super) const FIRST_CYCLE_CHECK: usize = 64;

/// Whether a line that grows by one move at a time must be checked at `depth`.
#[inline]
pub(crate) fn is_cycle_check_due(depth: usize) -> bool {
    depth >= FIRST_CYCLE_CHECK && depth.is_power_of_two()
}

/// Whether the position of the last frame occurs earlier on the line, and `is_endless` says that
/// this cycle will repeat for ever. `is_endless` gets the nodes of the earlier and the last visit.
pub(crate) fn closes_cycle<G: GameState, N: KeySource<G>, F, T: Copy>(
    stack: &mut UndoStack<G, F>,
    game: &mut G,
    node_of: impl Fn(&F) -> T,
    is_endless: impl Fn(&G, T, T) -> bool,
) -> bool {
    let mut last = None;
    let verdict = stack.search_back(game, |game, frame| {
        let Some(key) = N::key(game) else { return Some(false) };
        let Some((wanted, now)) = &last else {
            last = Some((key, node_of(frame)));
            return None;
        };
        (key == *wanted).then(|| is_endless(game, node_of(frame), *now))
    });
    verdict == Some(true)
}
