//! Copies of a state that are only played forwards, and so need no journals.
//!
//! A [`Trail`](super::Trail) lies somewhere inside a user's type, behind a derived `Clone`. It
//! hears that a clone is such a copy through the thread.

use std::cell::Cell;

use super::GameState;

thread_local! {
    /// While a snapshot is taken, the bytes of the trails that it has copied.
    static TRAIL_BYTES: Cell<Option<usize>> = const { Cell::new(None) };
    static MISSED_HISTORY: Cell<bool> = const { Cell::new(false) };
}

/// Ends a snapshot, also if `clone` panics.
struct Restore(Option<usize>);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        TRAIL_BYTES.set(self.0);
    }
}

/// A clone whose trails have no journals, and the heap that their cells own.
#[inline]
pub(crate) fn take<G: Clone>(game: &G) -> (G, usize) {
    if !std::mem::needs_drop::<G>() {
        return (game.clone(), 0);
    }
    let _restore = Restore(TRAIL_BYTES.replace(Some(0)));
    (game.clone(), TRAIL_BYTES.get().unwrap_or(0))
}

/// Whether a game's undo looks like a copy of a state that owns heap.
pub(crate) const fn is_undo<G: GameState>() -> bool {
    std::mem::needs_drop::<G::Undo>() && size_of::<G::Undo>() >= size_of::<G>()
}

/// Hears that a trail of `bytes` is cloned, and says whether that is for a snapshot.
#[inline]
pub(super) fn includes_trail(bytes: usize) -> bool {
    let sum = TRAIL_BYTES.get().map(|sum| sum + bytes);
    TRAIL_BYTES.set(sum);
    sum.is_some()
}

#[cold]
pub(super) fn note_missed_history() {
    MISSED_HISTORY.set(true);
}

/// Whether, since the last call, a game has rewound a snapshot to before it was taken. What was
/// played on snapshots is then void.
pub(crate) fn missed_history() -> bool {
    MISSED_HISTORY.take()
}
