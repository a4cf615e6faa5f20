//! The move picker: the table's move, then the killers, then by history.

use crate::game::{Player, TwoPlayer};

/// Depths that differ by this many share their killers.
const LEVELS: usize = 64;
const KILLER: u32 = u32::MAX - 1;

/// Which moves have cut, by their slots. It lasts through all the passes of a search.
#[derive(Clone, Default)]
pub(super) struct History {
    /// For each slot and side, the work that its cuts have saved. Empty until one has cut.
    scores: Vec<u32>,
    /// For each depth, the last two indices that cut there.
    killers: Vec<[u32; 2]>,
    /// For `sort`: the ranks so far, best first, and the places that have slots.
    ranked: Vec<(u32, u16)>,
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

    /// Hears that a move cut at `depth`, with `left` moves to the horizon.
    #[inline]
    pub(super) fn note_cut(&mut self, slot: u16, turn: Player, depth: usize, left: u32) {
        let index = index(slot, turn);
        if index as usize >= self.scores.len() {
            self.scores.resize((index as usize + 1).next_power_of_two(), 0);
            self.killers.resize(LEVELS, [u32::MAX; 2]);
        }
        let score = &mut self.scores[index as usize];
        *score = score.saturating_add(left.min(64).pow(2)).min(KILLER - 1);
        let killers = &mut self.killers[depth % LEVELS];
        if killers[0] != index {
            *killers = [index, killers[0]];
        }
    }

    /// Lets the next pass count for more than those before.
    pub(super) fn age(&mut self) {
        self.scores.iter_mut().for_each(|score| *score /= 2);
    }

    /// Sorts the moves that have slots among their own places, and keeps the order of equals.
    #[inline]
    pub(super) fn sort<G: TwoPlayer>(&mut self, game: &G, depth: usize, moves: &mut [G::Move]) {
        let Some(&killers) = self.killers.get(depth % LEVELS) else { return };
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
