//! `AlphaBeta` on Othello endgames, against a specialized solver.

use gametree::cli::{Input, Playable};
use gametree::{AlphaBeta, GameState, Keyed, TwoPlayer};
use gametree_games::othello::Othello;

use super::{case, each, ours};
use crate::instances::othello_positions;
use crate::{Case, Run, Target};

/// The positions of the file that `OTHELLO_ENDGAMES` names, or else random ones with 16 empty
/// cells.
fn endgames() -> Vec<Othello> {
    let Some(path) = std::env::var_os("OTHELLO_ENDGAMES") else { return othello_positions(44, 20) };
    let mut input =
        Input::new(std::fs::File::open(path).expect("the file of endgames can be read"));
    std::iter::from_fn(|| input.instance().expect(Othello::FORMAT)).collect()
}

/// A solver specialized for Othello, with our move order. Its transposition table is direct-mapped,
/// and is not used for the last few moves. It finds no principal variation.
struct Specialist {
    slots: Vec<(u64, u64, i8, i8)>,
    /// The fewest empty cells at which the table is used.
    min_empty_cells: u32,
}

impl Specialist {
    fn run(min_empty_cells: u32, bisects: bool) -> Run {
        let mut solver = Self { slots: vec![(0, 0, 0, 0); 1 << 16], min_empty_cells };
        each(endgames(), move |game| {
            let value = if bisects { solver.bisect(game) } else { solver.search(game, -64, 64) };
            solver.slots.fill((0, 0, 0, 0));
            (value * game.turn().sign()).into()
        })
    }

    fn bisect(&mut self, game: &Othello) -> i32 {
        let (mut low, mut high) = (-64, 64);
        while low < high {
            let target = low + (high - low) / 2;
            match self.search(game, target, target + 1) {
                value if value > target => low = value,
                value => high = value,
            }
        }
        low
    }

    /// Principal variation search.
    fn search(&mut self, game: &Othello, alpha: i32, beta: i32) -> i32 {
        if let Some(result) = game.result() {
            return result * game.turn().sign();
        }
        let (mine, theirs, _) = game.key();
        let hash = (mine ^ theirs.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32))
            .wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
        let slot = ((mine | theirs).count_zeros() >= self.min_empty_cells)
            .then_some((hash >> 48) as usize);
        let known =
            slot.map(|slot| self.slots[slot]).filter(|entry| (entry.0, entry.1) == (mine, theirs));
        let (low, high) = known.map_or((-64, 64), |entry| (entry.2.into(), entry.3.into()));
        if low >= beta || low == high {
            return low;
        } else if high <= alpha {
            return high;
        }
        let mut best = -65;
        for mv in game.moves() {
            let (mut next, raised_alpha) = (*game, alpha.max(best));
            next.apply(mv);
            let is_null_window = best > -65 && raised_alpha + 1 < beta;
            let mut value = -self.search(
                &next,
                if is_null_window { -raised_alpha - 1 } else { -beta },
                -raised_alpha,
            );
            if is_null_window && raised_alpha < value && value < beta {
                value = -self.search(&next, -beta, 1 - value);
            }
            best = best.max(value);
            if best >= beta {
                break;
            }
        }
        if let Some(slot) = slot {
            let (low, high) =
                (if best > alpha { best } else { low }, if best < beta { best } else { high });
            self.slots[slot] = (mine, theirs, low as i8, high as i8);
        }
        best
    }
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "othello: endgames",
        Target::AtMost(1.5),
        &[
            ("memoized AlphaBeta", || ours(endgames(), AlphaBeta::new().memoized())),
            ("specialist, table from 5 empty", || Specialist::run(5, false)),
            ("specialist, table from 7 empty", || Specialist::run(7, false)),
            ("specialist, null windows", || Specialist::run(6, true)),
        ],
    )]
}
