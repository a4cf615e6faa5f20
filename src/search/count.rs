//! Counting plays.

use std::marker::PhantomData;

use super::halt::{Halt, status_of};
use super::mode::{Kept, Memo, Mode, OneThread, Plain};
use super::settings::{Settings, depth_first_search};
use super::stack::Path;
use super::table::Table;
use super::threads::Split;
use super::walk::{Visitor, Walker};
use super::{Error, Report};
use crate::game::Puzzle;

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

depth_first_search!(Count {}, Puzzle, u128);

impl<M, T> Count<M, T> {
    fn solve<G: Puzzle, K: Memo<G>>(
        &self,
        game: &mut G,
        mode: &impl Mode<G, Tally<K>, Memo = K>,
    ) -> Result<Report<u128>, Error> {
        let memory = self.settings.memory();
        let table = Table::new(&memory);
        let mut walker = Walker::new(&table, self.settings.limiter());
        let mut tally = Tally(0, PhantomData);
        let status = status_of(mode.run(&mut walker, game, &mut tally))?;
        Ok(Report::new(tally.0, status, walker.stats(0)))
    }

    fn solve_split<G: Puzzle<Move: Send> + Clone + Send>(
        &self,
        game: &mut G,
    ) -> Result<Report<u128>, Error> {
        self.solve(game, &Split(self.settings.threads))
    }
}

/// The plays so far.
struct Tally<M>(u128, PhantomData<M>);

/// A `u128` whose alignment adds no padding to a table entry or a frame.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
struct Plays(u128);

impl<M> Tally<M> {
    #[inline(always)]
    fn add(&mut self, plays: u128) -> Result<(), Halt> {
        self.0 = self.0.checked_add(plays).ok_or(Halt::Overflow)?;
        Ok(())
    }
}

impl<G: Puzzle, M: Memo<G>> Visitor<G> for Tally<M> {
    /// The tally on arrival. What it has grown by at the end is the position's own count.
    type Node = M::Kept<Plays>;
    type Step = ();
    type Entry = Plays;

    fn root(&mut self, _: &G) -> Self::Node {
        Kept::keep(Plays(self.0))
    }

    #[inline(always)]
    fn step(_: &G, _: G::Move) {}

    #[inline(always)]
    fn arrive(
        &mut self,
        _: &G,
        _: &Self::Node,
        (): (),
        node: &mut Self::Node,
    ) -> Result<bool, Halt> {
        *node = Kept::keep(Plays(self.0));
        Ok(true)
    }

    #[inline(always)]
    fn open<D>(
        &mut self,
        game: &G,
        _: &mut Self::Node,
        entry: Option<Plays>,
        _: Path<G, D>,
    ) -> Result<bool, Halt> {
        match entry {
            Some(plays) => self.add(plays.0)?,
            None if game.end_score().is_some() => self.add(1)?,
            None => {}
        }
        Ok(entry.is_none())
    }

    #[inline(always)]
    fn entry(&self, node: &Self::Node) -> Option<Plays> {
        Some(Plays(self.0 - node.get()?.0))
    }

    fn fork(&mut self) -> Self {
        Self(0, PhantomData)
    }

    fn join(&mut self, other: Self, overlapping: bool) -> Result<(), Halt> {
        self.add(if overlapping { other.0.saturating_sub(self.0) } else { other.0 })
    }
}
