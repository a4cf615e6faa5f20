//! What copies of a state cost, for the memory limit.

use std::cell::Cell;
use std::mem::needs_drop;

use super::GameState;

/// The heap that cloning a state has allocated for its [`Trail`](super::Trail)s.
#[derive(Clone, Copy)]
pub(crate) struct TrailBytes {
    /// The cells, which are freed with the clone.
    pub(crate) cells: usize,
    /// The journal, which lives as long as any later clone shares it.
    pub(crate) journal: usize,
}

impl TrailBytes {
    const ZERO: Self = Self { cells: 0, journal: 0 };

    /// Adds these bytes to the meter of this thread.
    #[inline]
    pub(super) fn record(self) {
        let Self { cells, journal } = METER.get();
        METER.set(Self {
            cells: cells.saturating_add(self.cells),
            journal: journal.saturating_add(self.journal),
        });
    }
}

thread_local! {
    /// A trail lies somewhere inside a user's type, where a search cannot ask for its size. So each
    /// clone of a trail adds its size here. What the clone holds never depends on this meter.
    static METER: Cell<TrailBytes> = const { Cell::new(TrailBytes::ZERO) };
}

/// Clones `game`, and measures the trails in it.
#[inline]
pub(crate) fn clone_and_measure<G: Clone>(game: &G) -> (G, TrailBytes) {
    if !needs_drop::<G>() {
        return (game.clone(), TrailBytes::ZERO);
    }
    METER.set(TrailBytes::ZERO);
    (game.clone(), METER.get())
}

/// Whether the `Undo` of a game looks like a copy of a state that owns heap.
pub(crate) const fn is_undo<G: GameState>() -> bool {
    needs_drop::<G::Undo>() && size_of::<G::Undo>() >= size_of::<G>()
}
