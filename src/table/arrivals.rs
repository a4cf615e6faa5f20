//! The best ways into positions, for the searches that only go forwards.

use std::hash::Hash;

use super::{Table, TableStats};
use crate::game::Keyed;
use crate::run::{Limit, Limiter, Memory, Stats};

/// Whether a line is worth going on with.
pub(crate) enum Admission {
    /// An earlier one does better.
    Refused,
    /// The line with this tag reached the same position with the same gain.
    Tied(u32),
    /// It is, and this is the number of its position, if the table lasts.
    Admitted(u32),
}

/// Each line that a search offers has a tag, by which it is told of later.
pub(crate) trait Arrivals<G>: TableStats {
    /// Judges a line that reaches `game` with `gain`. `supersede` hears of each earlier line that
    /// it makes needless.
    fn admit(
        &mut self,
        game: &G,
        gain_and_tag: (i64, u32),
        limiter: &mut Limiter,
        supersede: impl FnMut(u32),
    ) -> Result<Admission, Limit>;

    /// Forgets all lines, which costs time and no answer.
    fn clear(&mut self);

    /// Whether it should be cleared, to leave memory for the search.
    fn is_crowding(&self) -> bool {
        false
    }

    /// The heap that the key of `game` owns, where that is counted. A copy owns at least as much.
    fn heap_of_key(game: &G, memory: &Memory) -> usize;

    /// Whether [`restore`](Self::restore) works for this game, so that a position needs no copy.
    #[inline(always)]
    fn holds_states(_game: &G) -> bool {
        false
    }

    /// Puts `game` in the position with this number.
    fn restore(&self, _number: u32, _game: &mut G) {}
}

impl<G> Arrivals<G> for () {
    #[inline(always)]
    fn admit(
        &mut self,
        _: &G,
        _: (i64, u32),
        _: &mut Limiter,
        _: impl FnMut(u32),
    ) -> Result<Admission, Limit> {
        Ok(Admission::Admitted(0))
    }

    fn clear(&mut self) {}

    fn heap_of_key(_: &G, _: &Memory) -> usize {
        0
    }
}

/// Its alignment adds no padding to an entry with a small key.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Arrival {
    gain: i64,
    tag: u32,
}

/// The best line to each key.
pub(crate) struct BestArrivals<K>(Table<K, Arrival>);

impl<K: Eq + Hash> BestArrivals<K> {
    /// Unless it `lasts`, it forgets positions when it is full.
    pub(crate) fn new(memory: &Memory, lasts: bool) -> Self {
        Self(if lasts { Table::lasting(memory) } else { Table::new(memory) })
    }

    pub(crate) fn into_keys(self) -> impl Iterator<Item = K> {
        self.0.into_keys()
    }
}

impl<G: Keyed> Arrivals<G> for BestArrivals<G::Key> {
    #[inline(always)]
    fn admit(
        &mut self,
        game: &G,
        (gain, tag): (i64, u32),
        limiter: &mut Limiter,
        mut supersede: impl FnMut(u32),
    ) -> Result<Admission, Limit> {
        let arrival = Arrival { gain, tag };
        let (known, entry) = self.0.reserve_position(game, arrival, limiter)?;
        if let Some(Arrival { gain: best, tag }) = known {
            if best >= gain {
                return Ok(if best == gain { Admission::Tied(tag) } else { Admission::Refused });
            }
            supersede(tag);
            self.0.settle(entry, arrival);
        }
        self.0.number(entry).map(Admission::Admitted)
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn heap_of_key(game: &G, memory: &Memory) -> usize {
        if memory.counts_heap_of::<G::Key>() { memory.heap_of_key(&game.key()) } else { 0 }
    }

    #[inline(always)]
    fn holds_states(game: &G) -> bool {
        game.closure_key().is_some()
    }

    #[inline(always)]
    fn restore(&self, number: u32, game: &mut G) {
        if let Some(key) = self.0.key_at(number) {
            game.closure_go_to(key);
        }
    }
}

impl<K: Eq + Hash> TableStats for BestArrivals<K> {
    fn count_into(&self, stats: &mut Stats) {
        self.0.count_into(stats);
    }
}
