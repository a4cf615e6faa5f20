//! Move ordering by the killer and history heuristics.

use super::selective::FutilityMargins;
use crate::game::{Player, TwoPlayer};

/// Depths that differ by a multiple of this share their killer moves.
const KILLER_DEPTHS: usize = 64;
/// The rank of the second killer move. The first ranks one higher, and every history score lower.
const KILLER: u32 = u32::MAX - 1;

/// The moves that have caused cutoffs. A move is known by its `move_slot` and its player.
#[derive(Clone, Default)]
pub(super) struct History {
    /// For each move, an estimate of the work that its cutoffs have saved. It is empty until the
    /// first cutoff.
    scores: Vec<u32>,
    /// For each depth, the last two moves that caused a cutoff there.
    killers: Vec<[u32; 2]>,
    /// The buffer of `sort`: the ranks so far, best first, and the indices of the moves with slots.
    ranked: Vec<(u32, u16)>,
    /// These too are learned from the searches so far, and kept as long.
    pub(super) margins: FutilityMargins,
}

#[inline(always)]
fn index(slot: u16, turn: Player) -> u32 {
    2 * u32::from(slot) + u32::from(turn == Player::Second)
}

impl History {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.scores.is_empty()
    }

    /// Records a cutoff `depth` moves from the root and `depth_left` moves from the horizon.
    #[inline]
    pub(super) fn note_cutoff(&mut self, slot: u16, turn: Player, depth: usize, depth_left: u32) {
        let index = index(slot, turn);
        if index as usize >= self.scores.len() {
            self.scores.resize((index as usize + 1).next_power_of_two(), 0);
            self.killers.resize(KILLER_DEPTHS, [u32::MAX; 2]);
        }
        let score = &mut self.scores[index as usize];
        *score = score.saturating_add(depth_left.min(64).pow(2)).min(KILLER - 1);
        let killers = &mut self.killers[depth % KILLER_DEPTHS];
        if killers[0] != index {
            *killers = [index, killers[0]];
        }
    }

    /// Halves the scores, so that the next iteration counts for more than the earlier ones.
    pub(super) fn age(&mut self) {
        self.scores.iter_mut().for_each(|score| *score /= 2);
    }

    /// Killer moves belong to a depth, which means another position once the root has moved.
    pub(super) fn forget_killers(&mut self) {
        self.killers.fill([u32::MAX; 2]);
    }

    /// A stable insertion sort of the moves that have slots. The other moves keep their places.
    #[inline]
    pub(super) fn sort<G: TwoPlayer>(&mut self, game: &G, depth: usize, moves: &mut [G::Move]) {
        let Some(&killers) = self.killers.get(depth % KILLER_DEPTHS) else { return };
        let (turn, ranked) = (game.turn(), &mut self.ranked);
        ranked.clear();
        for place in 0..moves.len() {
            let Some(index) = game.move_slot(moves[place]).map(|slot| index(slot, turn)) else {
                continue;
            };
            let rank = match killers {
                [first, _] if first == index => KILLER + 1,
                [_, second] if second == index => KILLER,
                _ => self.scores.get(index as usize).copied().unwrap_or(0),
            };
            let (mv, mut at) = (moves[place], ranked.len());
            ranked.push((rank, place as u16));
            while at > 0 && ranked[at - 1].0 < rank {
                ranked[at].0 = ranked[at - 1].0;
                moves[usize::from(ranked[at].1)] = moves[usize::from(ranked[at - 1].1)];
                at -= 1;
            }
            (ranked[at].0, moves[usize::from(ranked[at].1)]) = (rank, mv);
        }
    }
}
