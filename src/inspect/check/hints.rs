//! Tests what a two-player game tells a search with a horizon: its noisy moves and its slots.

use std::fmt::Debug;

use super::coverage::Observations;
use super::view::View;

/// What is wrong with the noisy moves, if anything. `is_noisy_cycle` says whether such moves alone
/// have led back to this position.
pub(super) fn noisy_fault<M: PartialEq + Debug + Copy>(
    game: &impl Debug,
    view: &View<M>,
    is_noisy_cycle: bool,
) -> Option<String> {
    if is_noisy_cycle {
        return Some(format!("the last moves are noisy, and lead back to {game:?}"));
    }
    let mv = view.noisy.iter().find(|mv| !view.is_cut_short() && !view.moves.contains(mv))?;
    Some(format!("{mv:?} is noisy, but the moves are {:?}\nin {game:?}", view.moves))
}

/// Moves may share a slot, as promotions to different pieces do. All of them doing so is a slip.
pub(super) fn observe_slots(slots: &[u16], seen: &mut Observations) {
    let is_one_slot = slots.len() > 1 && slots.iter().all(|&slot| slot == slots[0]);
    seen.one_slot |= is_one_slot;
    seen.several_slots |= slots.len() > 1 && !is_one_slot;
}
