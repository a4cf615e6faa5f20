//! Games as a first draft has them: `Vec`s, bounds checks, no `#[inline]`. Each rival is the
//! recursion that one would write with no framework, which keeps its state in arguments.

mod change;
mod knight;
mod rotas;

use crate::Case;

pub(super) fn cases() -> Vec<Case> {
    [knight::cases(), rotas::cases(), change::cases()].concat()
}
