//! Games written as a first draft, with `Vec`s, bounds checks and no `#[inline]`. Each baseline is
//! hand-written recursion that uses no framework, and keeps its state in arguments.

mod change;
mod clobber;
mod knight;
mod rotas;
mod signs;
mod stones;

use crate::Case;

pub(super) fn cases() -> Vec<Case> {
    [
        knight::cases(),
        rotas::cases(),
        change::cases(),
        signs::cases(),
        clobber::cases(),
        stones::cases(),
    ]
    .concat()
}
