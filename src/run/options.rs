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
        /// Remembers positions in a table, for the length of one search. The game must be
        /// [`Keyed`](crate::Keyed).
        #[inline]
        pub fn memoized(self) -> $search<$crate::run::mode::Memoized, T $(, $extra)?> {
            $search { settings: self.settings, mode: PhantomData, $($field: self.$field),* }
        }

        /// Searches on this many threads, or on one per core if 0. A proven score or count is that
        /// of one thread; the line may be another of the same score.
        ///
        /// The game must be `Clone + Send`, and its moves and keys `Send + Sync`.
        #[inline]
        pub fn threads(mut self, threads: usize) -> $search<M, $crate::run::mode::Threads $(, $extra)?> {
            self.settings.threads = $crate::run::workers(threads);
            $search { settings: self.settings, mode: PhantomData, $($field: self.$field),* }
        }
    };
}

pub(crate) use {limit_methods, mode_methods};
