//! Snapshots: copies of a state that are only played forwards, and so need no journals.
//!
//! A graph search keeps a copy of each open position. If each held the whole journal of its
//! [`Trail`](super::Trail)s, a long line would take quadratic time and memory. But a trail lies
//! somewhere inside a user's type, behind a derived `Clone`. So a thread-local tells it that a
//! clone is a snapshot. Clones that users make are never snapshots.
//!
//! Clones could share one journal instead. But rewinding a shared write needs `T::clone`, and
//! storing that function makes `Trail<T>` invariant in `T`, which breaks programs whose cells
//! borrow.

use std::cell::Cell;
use std::mem::needs_drop;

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

/// Returns a clone whose trails have no journals, and the heap that their cells own.
#[inline]
pub(crate) fn take<G: Clone>(game: &G) -> (G, usize) {
    if !needs_drop::<G>() {
        return (game.clone(), 0);
    }
    let _restore = Restore(TRAIL_BYTES.replace(Some(0)));
    (game.clone(), TRAIL_BYTES.get().unwrap_or(0))
}

/// Applies `mv` to a snapshot. Returns `None` if the move has rewound a trail to before the
/// snapshot was taken. The state is then wrong, and must be dropped.
#[inline(always)]
pub(crate) fn apply<G: GameState>(snapshot: &mut G, mv: G::Move) -> Option<G::Undo> {
    if !needs_drop::<G>() {
        return Some(snapshot.apply(mv));
    }
    MISSED_HISTORY.set(false);
    Some(snapshot.apply(mv)).filter(|_| !MISSED_HISTORY.get())
}

/// Whether the `Undo` of a game looks like a copy of a state that owns heap.
pub(crate) const fn is_undo<G: GameState>() -> bool {
    needs_drop::<G::Undo>() && size_of::<G::Undo>() >= size_of::<G>()
}

/// Called when a trail of `bytes` is cloned. Returns whether the clone is part of a snapshot.
#[inline]
pub(super) fn includes_trail(bytes: usize) -> bool {
    let sum = TRAIL_BYTES.get().map(|sum| sum.saturating_add(bytes));
    TRAIL_BYTES.set(sum);
    sum.is_some()
}

/// Called when a trail is rewound further back than its journal reaches.
#[cold]
pub(super) fn note_missed_history() {
    MISSED_HISTORY.set(true);
}
