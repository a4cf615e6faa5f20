//! Counting plays.

#[cfg(feature = "checkpoint")]
mod portable;
mod tally;
mod weighted;

use std::marker::PhantomData;

use super::Search;
use super::modes::{other_modes, relay_methods};
use crate::game::Puzzle;
use crate::parallel::Reach;
#[cfg(feature = "checkpoint")]
use crate::parallel::relay::{Portable, Relay, Work};
use crate::run::mode::{OneThread, Plain, Weighted};
use crate::run::{Error, Halt, Memory, Report, Settings, limit_methods, mode_methods, status_of};
use crate::walk::{Frame, PlainDfs, Walker};
use tally::Tally;
use weighted::{Arithmetic, WeightedTally};

/// Counts the plays of a [`Puzzle`], exactly, in 128 bits.
///
/// Every place where a play may stop counts once for each line that leads to it. Bounds are
/// ignored, and so are scores unless it is [`weighted`](Self::weighted). When stopped, the answer
/// is the count so far.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
/// use gametree::{Count, Search};
///
/// assert_eq!(Count::new().search(&mut Stairs { left: 10 })?.proven()?, 89);
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Count<M = Plain, T = OneThread, W = Plain> {
    settings: Settings,
    arithmetic: Arithmetic,
    reach: Reach,
    mode: PhantomData<(M, T, W)>,
}

impl Count {
    /// A search without a table, on one thread.
    pub const fn new() -> Self {
        let arithmetic = Arithmetic { has_weights: false, modulus: None };
        Self { settings: Settings::new(), arithmetic, reach: Reach::NONE, mode: PhantomData }
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, T, W> Count<M, T, W> {
    limit_methods!();
    mode_methods!(Count<W> { arithmetic, reach });
    relay_methods!(Count<W> { arithmetic });

    /// Counts a play for the product of its move scores and its end score, so that one move can
    /// stand for several. An end score is then mostly 1. A negative score is
    /// [`Error::NegativeWeight`], and a score of `()` weighs 1.
    ///
    /// ```
    /// use gametree::{Count, Search, maximize};
    ///
    /// // In how many of the 216 throws do three dice show exactly one six?
    /// let mut dice = maximize(
    ///     (3, 0),
    ///     |&(left, sixes), steps| if left > 0 {
    ///         steps.push((left - 1, sixes + 1), 1);
    ///         steps.push((left - 1, sixes), 5);
    ///     },
    ///     |&state| (state == (0, 1)).then_some(1),
    /// );
    /// assert_eq!(Count::new().weighted().search(&mut dice)?.proven()?, 75);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    pub fn weighted(self) -> Count<M, T, Weighted> {
        let arithmetic = Arithmetic { has_weights: true, ..self.arithmetic };
        Count { settings: self.settings, arithmetic, reach: self.reach, mode: PhantomData }
    }

    /// Answers the remainder of the count, and so never overflows. A `modulus` of 0 is
    /// [`Error::ZeroModulus`].
    pub fn modulo(self, modulus: u64) -> Count<M, T, Weighted> {
        let arithmetic = Arithmetic { modulus: Some(modulus), ..self.arithmetic };
        Count { settings: self.settings, arithmetic, reach: self.reach, mode: PhantomData }
    }

    #[inline]
    fn solve<G: Puzzle, F: Frame<G, Search: Counter>>(
        &self,
        game: &mut G,
        memory: &Memory,
        memo: F::Memo,
        walk: impl FnOnce(&mut Walker<G, F>, &mut G) -> Result<(), Halt>,
    ) -> Result<Report<u128>, Error> {
        if self.arithmetic.modulus == Some(0) {
            return Err(Error::ZeroModulus);
        }
        let counter = F::Search::new(self.arithmetic);
        let mut dfs = Walker::<G, F>::new(counter, memo, self.settings.limiter(), memory);
        let status = status_of(walk(&mut dfs, game))?;
        Ok(Report::new(dfs.search.count(), status, dfs.stats(0)))
    }

    #[cfg(feature = "checkpoint")]
    fn solve_in_shifts<G: Puzzle, F: Frame<G, Search: Counter + Portable<G>>>(
        &self,
        game: &mut G,
        memory: &Memory,
        memo: F::Memo,
        work: Work<'_, G, F>,
    ) -> Result<Report<u128>, Error> {
        let relay = Relay::begin(&self.reach, self.arithmetic.question(), game)?;
        let outcome = self.solve(game, memory, memo, |dfs, game| relay.walk(dfs, game, work));
        relay.end(outcome)
    }
}

/// Adds up the plays that a walk meets.
trait Counter {
    fn new(arithmetic: Arithmetic) -> Self;
    fn count(&self) -> u128;
}

impl<G: Puzzle> Search<G> for Count {
    type Answer = u128;

    fn search(&mut self, game: &mut G) -> Result<Report<u128>, Error> {
        self.solve(game, &self.settings.memory(), (), PlainDfs::<G, Tally>::walk)
    }
}

impl<G: Puzzle> Search<G> for Count<Plain, OneThread, Weighted> {
    type Answer = u128;

    fn search(&mut self, game: &mut G) -> Result<Report<u128>, Error> {
        self.solve(game, &self.settings.memory(), (), PlainDfs::<G, WeightedTally>::walk)
    }
}

other_modes!(Count<Plain>, Tally, u128);
other_modes!(Count<Weighted>, WeightedTally, u128);
