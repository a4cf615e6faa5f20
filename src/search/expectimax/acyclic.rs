//! Backward induction, for a game without cycles. The value of a position follows at once from the
//! values of its children.

use std::ops::ControlFlow::{self, Break, Continue};

use super::passes::{Passes, ValueSolver};
use crate::game::{GeneralGame, Parts};
use crate::run::{Halt, Limiter, SearchFault, Stats, prefers};
use crate::table::{KeySource, Reservation, Table, TableStats};
use crate::walk::{Backup, Edge, Mover};

pub(super) struct Acyclic<G: GeneralGame, N: KeySource<G>> {
    /// A value with guesses depends on the depth left, so the depth is part of the key. The entry
    /// of a position on the current line is NaN.
    table: Table<(u32, N::Key), G::Payoff>,
}

impl<G: GeneralGame, N: KeySource<G>> Acyclic<G, N> {
    pub(super) fn search(passes: &mut Passes<G>, game: &mut G, depth: u32) -> Result<(), Halt> {
        passes.search(Self { table: Table::new(&passes.memory) }, game, depth)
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
        limiter: &mut Limiter,
    ) -> Result<ControlFlow<G::Payoff, Self::Partial>, Halt> {
        let (known, reservation) = match N::key(game) {
            Some(key) => self.table.probe((depth_left, key), Parts::splat(f64::NAN), limiter)?,
            None => (None, Reservation::NONE),
        };
        let start = match mover {
            Mover::Player(player) => f64::NEG_INFINITY * G::Payoff::sign_for(player),
            Mover::Chance => 0.0,
        };
        Ok(known
            .filter(|value| value.is_all_finite())
            .map_or(Continue((Parts::splat(start), reservation)), Break))
    }

    #[inline(always)]
    fn add(
        &mut self,
        (value, _): &mut Self::Partial,
        edge: Edge<G::Payoff>,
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
        limiter: &mut Limiter,
    ) -> Result<G::Payoff, Halt> {
        if !value.is_all_finite() {
            return Err(SearchFault::Overflow.into());
        }
        if N::TRANSPOSES {
            self.table.store(reservation, value, || Some((depth_left, N::key(game)?)), limiter)?;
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
}
