//! Counting plays.

use std::marker::PhantomData;
use std::ops::ControlFlow::{self, Continue};

use super::Search;
use super::modes::other_modes;
use crate::game::Puzzle;
use crate::parallel::Fork;
use crate::run::mode::{OneThread, Plain};
use crate::run::{Error, Halt, Memory, Report, Settings, limit_methods, mode_methods, status_of};
use crate::table::Compact;
use crate::walk::{Frame, PlainDfs, Recurrence, Visitor, Walker};

/// Counts the plays of a [`Puzzle`], exactly, in 128 bits.
///
/// Every place where a play may stop counts once for each line that leads to it. Scores and bounds
/// are ignored. When stopped, the answer is the count so far.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// use gametree::{Count, Search};
///
/// assert_eq!(Count::new().search(&mut Stairs { left: 10 })?.proven()?, 89);
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Count<M = Plain, T = OneThread> {
    settings: Settings,
    mode: PhantomData<(M, T)>,
}

impl Count {
    /// A search without a table, on one thread.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), mode: PhantomData }
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, T> Count<M, T> {
    limit_methods!();
    mode_methods!(Count {});

    #[inline]
    fn solve<'m, G: Puzzle, F: Frame<G, Search = Tally>>(
        &self,
        game: &mut G,
        memory: &'m Memory,
        memo: F::Memo,
        walk: impl FnOnce(&mut Walker<'m, G, F>, &mut G) -> Result<(), Halt>,
    ) -> Result<Report<u128>, Error> {
        let mut dfs = Walker::<G, F>::new(Tally(0), memo, self.settings.limiter(), memory);
        let status = status_of(walk(&mut dfs, game))?;
        Ok(Report::new(dfs.search.0, status, dfs.stats(0)))
    }
}

impl<G: Puzzle> Search<G> for Count {
    type Answer = u128;

    fn search(&mut self, game: &mut G) -> Result<Report<u128>, Error> {
        self.solve(game, &self.settings.memory(), (), PlainDfs::walk)
    }
}

other_modes!(Count, u128);

/// The plays so far.
struct Tally(u128);

impl Tally {
    #[inline(always)]
    fn add(&mut self, plays: u128) -> Result<(), Halt> {
        self.0 = self.0.checked_add(plays).ok_or(Halt::Overflow)?;
        Ok(())
    }
}

impl<G: Puzzle> Visitor<G> for Tally {
    type Node = ();

    fn root(&self) {}

    #[inline(always)]
    fn child(_: &G, (): (), _: G::Move) -> Result<(), Halt> {
        Ok(())
    }

    #[inline(always)]
    fn enter(&mut self, game: &G, (): (), _: usize) -> Result<bool, Halt> {
        if game.end_score().is_some() {
            self.0 += 1;
        }
        Ok(true)
    }
}

/// The plays from a position on. Its alignment adds no padding to a table entry.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
struct Plays(u128);

impl Compact for Plays {
    const BLANK: Self = Self(u128::MAX);

    #[inline(always)]
    fn is_blank(self) -> bool {
        self.0 == u128::MAX
    }

    #[inline(always)]
    fn encode(self) -> u64 {
        u64::try_from(self.0).unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn decode(code: u32) -> Self {
        Self(code.into())
    }
}

impl<G: Puzzle> Recurrence<G> for Tally {
    type Node = ();
    type Value = Plays;

    fn root(&self) {}

    #[inline(always)]
    fn child(_: &G, (): (), _: G::Move) -> Result<(), Halt> {
        Ok(())
    }

    #[inline(always)]
    fn prune(&mut self, _: &G, (): ()) -> Result<Option<Plays>, Halt> {
        Ok(None)
    }

    #[inline(always)]
    fn recall(&mut self, (): (), plays: Plays, _: usize) -> Result<bool, Halt> {
        self.add(plays.0).map(|()| true)
    }

    #[inline(always)]
    fn open(&mut self, game: &G, (): (), _: usize) -> Result<ControlFlow<Plays, Plays>, Halt> {
        let plays = game.end_score().is_some().into();
        self.add(plays).map(|()| Continue(Plays(plays)))
    }

    /// The tally holds both counts already, so their sum fits.
    #[inline(always)]
    fn combine(((), plays): ((), Plays), ((), more): ((), Plays)) -> Result<Plays, Halt> {
        Ok(Plays(plays.0 + more.0))
    }

    fn is_trapped(&self, _: &G, (): (), (): ()) -> bool {
        true
    }
}

impl Fork for Tally {
    fn fork(&mut self) -> Self {
        Self(0)
    }

    fn join(&mut self, other: Self, overlap: bool) -> Result<(), Halt> {
        self.add(if overlap { other.0.saturating_sub(self.0) } else { other.0 })
    }
}
