//! The builder methods that searches have in common, so that each is written and documented once.

/// The methods of every search that has a field `settings`.
macro_rules! limit_methods {
    () => {
        /// Sets how far the search may go.
        pub fn limits(mut self, limits: $crate::run::Limits) -> Self {
            self.settings.limits = limits;
            self
        }

        #[cfg(feature = "cli")]
        #[allow(dead_code, reason = "not every search is on the command line")]
        pub(crate) fn with_settings(mut self, settings: &$crate::run::Settings) -> Self {
            self.settings.clone_from(settings);
            self
        }

        /// Calls `callback` on the calling thread, about ten times a second.
        pub fn progress(
            mut self,
            callback: impl FnMut($crate::run::Progress) + Send + 'static,
        ) -> Self {
            self.settings.report_to(callback);
            self
        }
    };
}

/// `memoized` and `threads`, for a `$search<M, T>` of `settings`, `mode` and the listed fields.
macro_rules! mode_methods {
    ($search:ident $(<$extra:ident>)? { $($field:ident),* }) => {
        /// The same options with other mode parameters.
        #[inline]
        pub(crate) fn in_mode<M2, T2>(self) -> $search<M2, T2 $(, $extra)?> {
            $search { settings: self.settings, mode: PhantomData, $($field: self.$field),* }
        }

        /// Remembers positions in a transposition table, for the length of one search. The game
        /// must be [`Keyed`](crate::Keyed).
        #[doc(alias("transposition_table", "cache", "memoize"))]
        #[inline]
        pub fn memoized(self) -> $search<$crate::run::mode::Memoized, T $(, $extra)?> {
            self.in_mode()
        }

        /// Searches on this many threads, or on one per core if 0. A proven score or count is that
        /// of one thread; the line may be another of the same score.
        ///
        /// The game must be `Clone + Send`, and its moves and keys `Send + Sync`.
        #[doc(alias = "parallel")]
        #[inline]
        pub fn threads(mut self, threads: usize) -> $search<M, $crate::run::mode::Threads $(, $extra)?> {
            self.settings.threads = $crate::run::workers(threads);
            self.in_mode()
        }
    };
}

/// The methods of a Monte Carlo `$search<T>` of `settings`, `mode` and the listed fields.
macro_rules! sampling_methods {
    ($search:ident { $($field:ident),* }) => {
        /// Draws other random numbers; the default is 0. On one thread with no time limit, a seed
        /// repeats a run.
        pub fn seed(mut self, seed: u64) -> Self {
            self.settings.seed = seed;
            self
        }

        /// Stops after this many playouts, over all threads. The default is 10,000, or no end if
        /// there is a limit of time or nodes.
        pub fn simulations(mut self, simulations: u64) -> Self {
            self.settings.simulations = Some(simulations);
            self
        }

        /// Runs a search of its own on each of this many threads, or on one per core if 0, and
        /// merges what they find. The game must be `Clone + Send`, and its moves `Send`.
        pub fn threads(mut self, threads: usize) -> $search<$crate::run::mode::Threads> {
            self.settings.threads = $crate::run::workers(threads);
            $search { settings: self.settings, mode: PhantomData, $($field: self.$field),* }
        }
    };
}

pub(crate) use {limit_methods, mode_methods, sampling_methods};
