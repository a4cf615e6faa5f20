//! Backward induction, for a game without cycles. The value of a position follows at once from the
//! values of its children.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};

use super::passes::ValueSolver;
use crate::game::{GeneralGame, Parts};
use crate::run::{Halt, Limiter, Memory, SearchFault, Stats, prefers};
use crate::table::{KeySource, Reservation, Table, TableStats};
use crate::walk::{Backup, Mover, NO_HORIZON, TableHit, Transition};

/// The bit of a [`DepthLeft`] that marks a value without guesses. [`NO_HORIZON`] has it.
const PROVEN: u32 = 1 << 31;
/// The greatest depth that leaves that bit free. No line is as long.
pub(super) const MAX_DEPTH: u32 = PROVEN - 2;

/// The depth left, as a part of a key. Comparisons ignore the bit [`PROVEN`]. The bit is here and
/// not beside the value, where it would add eight bytes to each entry.
#[derive(Eq)]
struct DepthLeft(u32);

impl PartialEq for DepthLeft {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 | PROVEN == other.0 | PROVEN
    }
}

impl Hash for DepthLeft {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(self.0 | PROVEN);
    }
}

pub(super) struct Acyclic<G: GeneralGame, N: KeySource<G>> {
    /// A value with guesses depends on the depth left, so the depth is part of the key. The entry
    /// of a position is NaN until all its moves have been tried.
    table: Table<(DepthLeft, N::Key), G::Payoff>,
}

impl<G: GeneralGame, N: KeySource<G>> Acyclic<G, N> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { table: Table::new(memory) }
    }

    #[inline(always)]
    fn key(game: &G, depth_left: u32) -> Option<(DepthLeft, N::Key)> {
        Some((DepthLeft(depth_left), N::key(game)?))
    }
}

impl<G: GeneralGame, N: KeySource<G>> Backup<G> for Acyclic<G, N> {
    type Keys = N;
    type Value = G::Payoff;
    /// The value of the best move so far, or the sum so far of an expected value.
    type Partial = (G::Payoff, Reservation);

    #[inline(always)]
    fn leaf(payoff: G::Payoff) -> G::Payoff {
        payoff
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        mover: Mover,
        depth_left: u32,
        is_root: bool,
        limiter: &mut Limiter,
    ) -> Result<ControlFlow<TableHit<G::Payoff>, Self::Partial>, Halt> {
        let (known, reservation) = match Self::key(game, depth_left) {
            Some(key) => self.table.probe(key, Parts::splat(f64::NAN), limiter)?,
            None => (None, Reservation::NONE),
        };
        if let Some(value) = known.filter(|value| value.is_all_finite() && !is_root) {
            let is_guess = depth_left != NO_HORIZON
                && self.table.key_mut(reservation, || None).is_none_or(|key| key.0.0 < PROVEN);
            return Ok(Break((value, is_guess)));
        }
        let start = match mover {
            Mover::Player(player) => f64::NEG_INFINITY * G::Payoff::sign_for(player),
            Mover::Chance => 0.0,
        };
        Ok(Continue((Parts::splat(start), reservation)))
    }

    #[inline(always)]
    fn add(
        &mut self,
        (value, _): &mut Self::Partial,
        edge: Transition<G::Payoff>,
        child: G::Payoff,
    ) -> Result<(), Halt> {
        let total = edge.reward.plus(child);
        match edge.mover {
            Mover::Chance => *value = value.plus(total.times(edge.probability)),
            Mover::Player(player)
                if prefers::<G::Payoff>(total.seen_by(player), value.seen_by(player)) =>
            {
                *value = total;
            }
            Mover::Player(_) => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn close(
        &mut self,
        game: &G,
        (value, reservation): Self::Partial,
        depth_left: u32,
        is_guess: bool,
        limiter: &mut Limiter,
    ) -> Result<G::Payoff, Halt> {
        if !value.is_all_finite() {
            return Err(SearchFault::Overflow.into());
        }
        if N::TRANSPOSES {
            let key = || Self::key(game, depth_left);
            self.table.store(reservation, value, key, limiter)?;
            if depth_left != NO_HORIZON
                && !is_guess
                && let Some((depth, _)) = self.table.key_mut(reservation, key)
            {
                depth.0 |= PROVEN;
            }
        }
        Ok(value)
    }
}

impl<G: GeneralGame, N: KeySource<G>> ValueSolver<G> for Acyclic<G, N> {
    fn payoff(&self, value: G::Payoff) -> G::Payoff {
        value
    }
}

impl<G: GeneralGame, N: KeySource<G>> TableStats for Acyclic<G, N> {
    fn count_into(&self, stats: &mut Stats) {
        self.table.count_into(stats);
    }

    fn age(&mut self) {
        self.table.age();
    }
}
