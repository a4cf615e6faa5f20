//! Tests what a two-player game tells a search with a horizon: its noisy moves and its slots.

use super::explorer::{Checkable, Explorer, Tested};
use super::fault::FaultKind;
use super::view::View;

/// `is_noisy_cycle` says whether noisy moves alone have led back to this position.
pub(super) fn test<G: Checkable>(
    explorer: &mut Explorer<G>,
    view: &View<G::Move>,
    is_noisy_cycle: bool,
) -> Tested<G> {
    let game = &explorer.game;
    if is_noisy_cycle {
        let detail = format!("the last moves are noisy, and lead back to {game:?}");
        return Err(explorer.finding(FaultKind::NoisyMove, detail));
    }
    if let Some(mv) = view.noisy.iter().find(|mv| !view.is_cut_short() && !view.moves.contains(mv))
    {
        let detail = format!("{mv:?} is noisy, but the moves are {:?}\nin {game:?}", view.moves);
        return Err(explorer.finding(FaultKind::NoisyMove, detail));
    }
    // Moves may share a slot, as promotions to different pieces do. All of them doing so is a slip.
    let is_one_slot = view.slots.len() > 1 && view.slots.iter().all(|&slot| slot == view.slots[0]);
    explorer.seen.one_slot |= is_one_slot;
    explorer.seen.several_slots |= view.slots.len() > 1 && !is_one_slot;
    Ok(())
}
