//! Counting plays.

mod arithmetic;
mod tally;

use std::marker::PhantomData;

use super::Search;
use crate::game::Puzzle;
use crate::parallel::{Algorithm, Executor, ResumeOptions, WalkTree, checkpoint_methods};
use crate::run::mode::{OneThread, Plain, Weighted};
use crate::run::{Error, Memory, Report, Settings, limit_methods, mode_methods, status_of};
use crate::walk::{Frame, Walker};
use arithmetic::{Arithmetic, CountOptions};
use tally::Tally;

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
#[doc(alias("count_paths", "model_counting", "number_of_solutions"))]
#[derive(Clone, Debug)]
#[must_use]
pub struct Count<M = Plain, T = OneThread, W = Plain> {
    settings: Settings,
    options: CountOptions,
    resume_options: ResumeOptions,
    mode: PhantomData<(M, T, W)>,
}

impl Count {
    /// A search without a table, on one thread.
    pub const fn new() -> Self {
        let options = CountOptions { has_weights: false, modulus: None };
        Self {
            settings: Settings::new(),
            options,
            resume_options: ResumeOptions::NONE,
            mode: PhantomData,
        }
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, T, W> Count<M, T, W> {
    limit_methods!();
    mode_methods!(Count<W> { options, resume_options });
    checkpoint_methods!(Count<W>);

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
        let options = CountOptions { has_weights: true, ..self.options };
        Count {
            settings: self.settings,
            options,
            resume_options: self.resume_options,
            mode: PhantomData,
        }
    }

    /// Answers the remainder of the count, and so never overflows. A `modulus` of 0 is
    /// [`Error::ZeroModulus`].
    pub fn modulo(self, modulus: u64) -> Count<M, T, Weighted> {
        let options = CountOptions { modulus: Some(modulus), ..self.options };
        Count {
            settings: self.settings,
            options,
            resume_options: self.resume_options,
            mode: PhantomData,
        }
    }
}

#[allow(private_bounds, reason = "the docs of the mode types say what each asks of the game")]
impl<G: Puzzle, M, T, W: Arithmetic> Search<G> for Count<M, T, W>
where
    (M, T): Executor<G, Self>,
{
    type Answer = u128;

    #[inline]
    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        <(M, T)>::execute(self, game)
    }
}

impl<G: Puzzle, M, T, W: Arithmetic> Algorithm<G> for Count<M, T, W> {
    type Visitor = Tally<W>;
    type Answer = u128;

    #[inline]
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn resume_options(&self) -> &ResumeOptions {
        &self.resume_options
    }

    fn checkpoint_name(&self) -> String {
        let weighted = if self.options.has_weights { "weighted " } else { "" };
        let modulo = self.options.modulus.map(|modulus| format!(" modulo {modulus}"));
        format!("{weighted}count{}", modulo.unwrap_or_default())
    }

    #[inline]
    fn new_visitor(&self, _: &G, _: &Memory) -> Tally<W> {
        Tally::new(self.options)
    }

    #[inline]
    fn search_with<F: Frame<G, Search = Tally<W>>>(
        &self,
        dfs: &mut Walker<G, F>,
        game: &mut G,
        walk: WalkTree<'_, G, F>,
    ) -> Result<Report<u128>, Error> {
        if self.options.modulus == Some(0) {
            return Err(Error::ZeroModulus);
        }
        let status = status_of(walk(dfs, game))?;
        Ok(Report::new(dfs.search.total, status, dfs.stats(0)))
    }
}
