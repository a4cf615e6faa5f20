//! The options that searches share, and the macros that give them to each.

use std::sync::{Arc, Mutex};

use super::limiter::Reporter;
use super::memory::Memory;
use super::{Limiter, Limits, Progress};

/// More workers than this only cost memory.
const MOST_THREADS: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) limits: Limits,
    reporter: Option<Reporter>,
    pub(crate) threads: usize,
}

impl Settings {
    #[inline]
    pub(crate) const fn new() -> Self {
        Self { limits: Limits::new(), reporter: None, threads: 1 }
    }

    pub(crate) fn report_to(&mut self, callback: impl FnMut(Progress) + Send + 'static) {
        self.reporter = Some(Reporter(Arc::new(Mutex::new(callback))));
    }

    #[inline]
    pub(crate) fn limiter(&self) -> Limiter {
        Limiter::new(&self.limits).reporting_to(self.reporter.clone())
    }

    #[inline]
    pub(crate) fn memory(&self) -> Memory {
        Memory::new(self.limits.memory)
    }
}

/// The number of workers that a user's `threads` stands for.
pub(crate) fn workers(threads: usize) -> usize {
    match threads {
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        _ => threads.min(MOST_THREADS),
    }
}

/// The methods of every search.
macro_rules! limit_methods {
    () => {
        /// Sets how far the search may go.
        pub fn limits(mut self, limits: $crate::Limits) -> Self {
            self.settings.limits = limits;
            self
        }

        /// Calls `callback` on the calling thread, about ten times a second.
        pub fn progress(mut self, callback: impl FnMut($crate::Progress) + Send + 'static) -> Self {
            self.settings.report_to(callback);
            self
        }
    };
}

/// Gives a depth-first search its options, and a `Search` for each way to run it.
///
/// The search is a struct of `settings`, `mode` and the listed fields. It has the methods
/// `solve(game, mode)`, and `solve_split(game)` for several threads without a table.
macro_rules! depth_first_search {
    ($search:ident { $($field:ident),* }, $rules:ident, $answer:ty) => {
        const _: () = {
            use ::std::marker::PhantomData;
            use $crate::search::mode::{Alone, Memoized, OneThread, Plain, Threads};
            use $crate::search::settings::{limit_methods, workers};
            use $crate::search::threads::Race;
            use $crate::{Error, Keyed, Report, Search};

            impl Default for $search {
                fn default() -> Self {
                    Self::new()
                }
            }

            impl<M, T> $search<M, T> {
                limit_methods!();

                /// Remembers positions in a table, for the length of one search. The game must be
                /// [`Keyed`].
                #[inline]
                pub fn memoized(self) -> $search<Memoized, T> {
                    $search { settings: self.settings, mode: PhantomData, $($field: self.$field),* }
                }

                /// Searches on this many threads, or on one per core if 0. A proven score or count
                /// is that of one thread; the line may be another of the same score.
                ///
                /// The game must be `Clone + Send`, and its moves and keys `Send + Sync`.
                #[inline]
                pub fn threads(mut self, threads: usize) -> $search<M, Threads> {
                    self.settings.threads = workers(threads);
                    $search { settings: self.settings, mode: PhantomData, $($field: self.$field),* }
                }
            }

            impl<G: $rules> Search<G> for $search<Plain, OneThread> {
                type Answer = $answer;

                #[inline]
                fn search(&mut self, game: &mut G) -> Result<Report<$answer>, Error> {
                    self.solve(game, &Alone::<Plain>(PhantomData))
                }
            }

            impl<G: $rules + Keyed> Search<G> for $search<Memoized, OneThread> {
                type Answer = $answer;

                fn search(&mut self, game: &mut G) -> Result<Report<$answer>, Error> {
                    self.solve(game, &Alone::<Memoized>(PhantomData))
                }
            }

            impl<G> Search<G> for $search<Plain, Threads>
            where
                G: $rules + Clone + Send,
                G::Move: Send + Sync,
            {
                type Answer = $answer;

                fn search(&mut self, game: &mut G) -> Result<Report<$answer>, Error> {
                    match self.settings.threads {
                        1 => self.solve(game, &Alone::<Plain>(PhantomData)),
                        _ => self.solve_split(game),
                    }
                }
            }

            impl<G> Search<G> for $search<Memoized, Threads>
            where
                G: $rules + Keyed + Clone + Send,
                G::Move: Send + Sync,
                G::Key: Send + Sync,
            {
                type Answer = $answer;

                fn search(&mut self, game: &mut G) -> Result<Report<$answer>, Error> {
                    match self.settings.threads {
                        1 => self.solve(game, &Alone::<Memoized>(PhantomData)),
                        threads => self.solve(game, &Race::<Memoized>(threads, PhantomData)),
                    }
                }
            }
        };
    };
}

pub(crate) use {depth_first_search, limit_methods};
