//! Keeps a check in bounded memory, however large the states are.

use std::fmt::{self, Debug, Write};

use crate::game::GameState;
use crate::inspect::view::View;

/// The memory for each store of a check: the states of the current line, its undos, the positions
/// that represent keys, and the queue of the breadth-first search.
pub(super) const STORE_BYTES: usize = 24 << 20;
/// The most moves of one position that are checked, because a game's iterator may be endless.
pub(crate) const MAX_CHECKED_MOVES: usize = 4096;
/// A character of `Debug` seldom stands for more bytes than this.
const BYTES_PER_CHARACTER: usize = 4;

struct Length(usize);

impl Write for Length {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

/// Whether a position may have more moves than its view lists.
pub(super) fn is_truncated<M>(view: &View<M>) -> bool {
    view.moves.len() == MAX_CHECKED_MOVES
}

/// Estimates the bytes of a copy. A state without `heap_bytes` is judged by the length of its
/// `Debug` text.
pub(crate) fn footprint<G: GameState + Debug>(game: &G) -> usize {
    let mut printed = Length(0);
    if game.heap_bytes() == 0 && std::mem::needs_drop::<G>() {
        let _ = write!(printed, "{game:?}");
    }
    (size_of::<G>() + printed.0 * BYTES_PER_CHARACTER)
        .saturating_add(game.heap_bytes())
        .min(STORE_BYTES)
}
