//! `Count` on N queens, against hand-written recursion.

use gametree::{Count, GameState, Puzzle};
use gametree_games::queens::Queens;

use super::{case, each, ours};
use crate::{Case, Target};

fn boards() -> Vec<Queens> {
    Queens::new(14).into_iter().collect()
}

fn in_place(board: &mut Queens) -> u64 {
    let mut count = board.end_score().is_some().into();
    for column in board.moves() {
        let undo = board.apply(column);
        count += in_place(board);
        board.undo(column, undo);
    }
    count
}

/// The textbook solver, with the whole state in registers.
fn in_registers(free: u32, rightward: u32, leftward: u32) -> u64 {
    let (mut count, mut open) = (u64::from(free == 0), free & !(rightward | leftward));
    while open != 0 {
        let queen = open & open.wrapping_neg();
        open ^= queen;
        count += in_registers(free ^ queen, (rightward | queen) << 1, (leftward | queen) >> 1);
    }
    count
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "queens: 14",
            Target::AtMost(1.5),
            &[
                ("Count", || ours(boards(), Count::new())),
                ("recursion in place", || each(boards(), |board| in_place(board).into())),
                ("recursion in registers", || {
                    each(vec![(1 << 14) - 1], |free| in_registers(*free, 0, 0).into())
                }),
            ],
        ),
        case(
            "queens: threads",
            Target::Faster(1.7),
            &[
                ("2 threads", || ours(boards(), Count::new().threads(2))),
                ("1 thread", || ours(boards(), Count::new())),
            ],
        ),
    ]
}
