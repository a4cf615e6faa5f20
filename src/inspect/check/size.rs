//! Keeps a check in bounded memory, however large the states are.

use std::fmt::{self, Debug, Write};

use crate::game::GameState;

/// The bytes for each kind of thing that a check keeps: copies of the line's states, its undos, the
/// witnesses of keys, and the positions that wait to be expanded.
pub(super) const BUDGET: usize = 24 << 20;
/// A character of `Debug` seldom stands for more bytes than this.
const BYTES_A_CHARACTER: usize = 4;

struct Length(usize);

impl Write for Length {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

/// About the bytes of a copy. A state that does not tell is judged by how long it prints.
pub(super) fn footprint<G: GameState + Debug>(game: &G) -> usize {
    let mut printed = Length(0);
    if game.heap_bytes() == 0 && std::mem::needs_drop::<G>() {
        let _ = write!(printed, "{game:?}");
    }
    (size_of::<G>() + printed.0 * BYTES_A_CHARACTER).saturating_add(game.heap_bytes()).min(BUDGET)
}
