//! Puzzles made from two closures, including questions other than the best play. Each baseline is a
//! hand-written solver for the problem, or another crate on the same rules.

mod dice;
mod distances;
mod maze;
mod pancakes;
mod routes;
mod time_windows;
mod tours;

use crate::Case;

pub(super) fn cases() -> Vec<Case> {
    [
        routes::cases(),
        maze::cases(),
        pancakes::cases(),
        tours::cases(),
        dice::cases(),
        distances::cases(),
        time_windows::cases(),
    ]
    .concat()
}
