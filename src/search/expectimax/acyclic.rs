//! Values where every play ends: each follows at once from those of the children.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Solver;
use crate::game::{GeneralGame, Parts};
use crate::run::{Halt, Limiter, Memory, SearchFault, Stats, prefers};
use crate::table::{KeySource, Reservation, Table, TableStats};
use crate::walk::{Backup, Mover, Step};

pub(super) struct Acyclic<G: GeneralGame, N: KeySource<G>> {
    /// A guess depends on the moves left, so they are part of the key. An open position has NaN.
    table: Table<(u32, N::Key), G::Payoff>,
}

impl<G: GeneralGame, N: KeySource<G>> Acyclic<G, N> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { table: Table::new(memory) }
    }
}

impl<G: GeneralGame, N: KeySource<G>> Backup<G> for Acyclic<G, N> {
    type Keys = N;
    type Value = G::Payoff;
    /// The best move so far, or the outcomes' share of the average.
    type Open = (G::Payoff, Reservation);

    #[inline(always)]
    fn leaf(payoff: G::Payoff) -> G::Payoff {
        payoff
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        mover: Mover,
        left: u32,
        limiter: &mut Limiter,
    ) -> Result<ControlFlow<G::Payoff, Self::Open>, Halt> {
        let (known, reservation) = match N::key(game) {
            Some(key) => self.table.reserve((left, key), Parts::splat(f64::NAN), limiter)?,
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
        (value, _): &mut Self::Open,
        step: Step<G::Payoff>,
        child: G::Payoff,
    ) -> Result<(), Halt> {
        let worth = step.reward.plus(child);
        match step.mover {
            Mover::Chance => *value = value.plus(worth.times(step.probability)),
            Mover::Player(player)
                if prefers::<G::Payoff>(worth.seen_by(player), value.seen_by(player)) =>
            {
                *value = worth;
            }
            Mover::Player(_) => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn close(
        &mut self,
        game: &G,
        (value, reservation): Self::Open,
        left: u32,
        limiter: &mut Limiter,
    ) -> Result<G::Payoff, Halt> {
        if !value.is_all_finite() {
            return Err(Halt::Fault(SearchFault::Overflow));
        }
        if N::TRANSPOSES {
            self.table.store(reservation, value, || Some((left, N::key(game)?)), limiter)?;
        }
        Ok(value)
    }
}

impl<G: GeneralGame, N: KeySource<G>> Solver<G> for Acyclic<G, N> {
    fn payoff(&self, value: G::Payoff) -> G::Payoff {
        value
    }
}

impl<G: GeneralGame, N: KeySource<G>> TableStats for Acyclic<G, N> {
    fn count_into(&self, stats: &mut Stats) {
        self.table.count_into(stats);
    }
}
