//! Moves without their type, so that `check` is compiled once for all games.

use std::fmt::{self, Debug, Write};

use arrayvec::ArrayString;

use crate::inspect::view::View;
use crate::parallel::resumable::Digest;

/// A move of any game. Two are equal if they have the same index and the same `Debug` text.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ErasedMove {
    /// The index among the moves of its position, or `usize::MAX` for a noisy move that is illegal.
    pub(super) index: usize,
    /// Whether it is the null move, whose index is 0.
    pub(super) is_null: bool,
    /// The start of the `Debug` text.
    text: ArrayString<36>,
    /// A hash of the whole text.
    digest: u64,
}

impl ErasedMove {
    fn new(index: usize, mv: &dyn Debug) -> Self {
        let mut text = ArrayString::new();
        let _ = write!(text, "{mv:?}");
        Self { index, is_null: false, text, digest: Digest::of_item(mv) }
    }
}

impl Debug for ErasedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(super) fn erase_moves<M: PartialEq + Debug>(view: View<M>) -> View<ErasedMove> {
    let View { moves, noisy_moves, null_move, facts } = view;
    let locate = |mv: &M| {
        ErasedMove::new(moves.iter().position(|listed| listed == mv).unwrap_or(usize::MAX), mv)
    };
    let noisy_moves = noisy_moves.map(|noisy| noisy.iter().map(locate).collect());
    let null_move = null_move.as_ref().map(locate).map(|mv| match mv.index {
        usize::MAX => ErasedMove { index: 0, is_null: true, ..mv },
        _ => mv,
    });
    let moves = moves.iter().enumerate().map(|(index, mv)| ErasedMove::new(index, mv)).collect();
    View { moves, noisy_moves, null_move, facts }
}
