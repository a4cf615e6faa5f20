//! Puzzles from two closures, and the questions beyond the best play. Each rival is the solver that
//! one would write for the job, or a peer on the same rules.

mod dice;
mod maze;
mod routes;
mod time_windows;
mod tours;

use crate::Case;

pub(super) fn cases() -> Vec<Case> {
    [routes::cases(), maze::cases(), tours::cases(), dice::cases(), time_windows::cases()].concat()
}
