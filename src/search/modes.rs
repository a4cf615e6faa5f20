//! Running a puzzle search with a table, on several threads, or both.

/// Implements `Search` for the three modes of `$search` beside its plain one.
///
/// They differ only in the table and in what runs a walk, which they pass to the search's own
/// `solve(game, memory, memo, walk)`. `$visitor` is what the walk runs.
macro_rules! other_modes {
    ($search:ident $(<$extra:ty>)?, $visitor:ty, $answer:ty) => {
        const _: () = {
            use $crate::game::{Keyed, Puzzle};
            use $crate::parallel::{race, split};
            #[cfg(feature = "checkpoint")]
            use $crate::parallel::{relay::by_subtrees, split_tasks};
            use $crate::run::mode::{Memoized, OneThread, Plain, Threads};
            use $crate::run::{Error, Report};
            use $crate::search::Search;
            use $crate::table::{PuzzleTable, SharedTable, TableHandle};
            use $crate::walk::{MemoizedDfs, PlainDfs};

            impl<G: Puzzle + Keyed> Search<G> for $search<Memoized, OneThread $(, $extra)?> {
                type Answer = $answer;

                fn search(&mut self, game: &mut G) -> Result<Report<$answer>, Error> {
                    let memory = self.settings.memory();
                    self.solve(game, &memory, PuzzleTable::new(&memory), MemoizedDfs::<G, $visitor, _>::walk)
                }
            }

            impl<G> Search<G> for $search<Plain, Threads $(, $extra)?>
            where
                G: Puzzle + Clone + Send,
                G::Move: Send + Sync,
            {
                type Answer = $answer;

                fn search(&mut self, game: &mut G) -> Result<Report<$answer>, Error> {
                    let memory = self.settings.memory();
                    #[cfg(feature = "checkpoint")]
                    if !self.reach.is_none() {
                        return self.solve_in_shifts(game, &memory, (), &|dfs: &mut PlainDfs<G, $visitor>, game, tasks| {
                            split_tasks(dfs, game, self.settings.threads, tasks)
                        });
                    }
                    match self.settings.threads {
                        1 => self.solve(game, &memory, (), PlainDfs::<G, $visitor>::walk),
                        threads => {
                            self.solve(game, &memory, (), |dfs: &mut PlainDfs<G, $visitor>, game| split(dfs, game, threads))
                        }
                    }
                }
            }

            impl<G> Search<G> for $search<Memoized, Threads $(, $extra)?>
            where
                G: Puzzle + Keyed + Clone + Send,
                G::Move: Send + Sync,
                G::Key: Send + Sync,
            {
                type Answer = $answer;

                fn search(&mut self, game: &mut G) -> Result<Report<$answer>, Error> {
                    let (memory, threads) = (self.settings.memory(), self.settings.threads);
                    if threads == 1 {
                        let memo = PuzzleTable::new(&memory);
                        #[cfg(feature = "checkpoint")]
                        if !self.reach.is_none() {
                            return self.solve_in_shifts(game, &memory, memo, &|dfs, game, tasks| {
                                by_subtrees(dfs, game, tasks, &MemoizedDfs::<G, $visitor, _>::walk)
                            });
                        }
                        return self.solve(game, &memory, memo, MemoizedDfs::<G, $visitor, _>::walk);
                    }
                    let table = SharedTable::new(&memory);
                    let new_memo = || TableHandle::<Memoized, _, _>::new(&table);
                    #[cfg(feature = "checkpoint")]
                    if !self.reach.is_none() {
                        return self.solve_in_shifts(game, &memory, new_memo(), &|dfs: &mut MemoizedDfs<G, $visitor, _>, game, tasks| {
                            by_subtrees(dfs, game, tasks, &|dfs, game| race(dfs, game, threads, &table.busy, &new_memo))
                        });
                    }
                    self.solve(game, &memory, new_memo(), |dfs: &mut MemoizedDfs<G, $visitor, _>, game| {
                        race(dfs, game, threads, &table.busy, &new_memo)
                    })
                }
            }
        };
    };
}

/// The options that hand on a `$search<M, T>` of `settings`, `mode`, `reach` and the listed fields.
macro_rules! relay_methods {
    ($search:ident $(<$extra:ident>)? { $($field:ident),* }) => {
        /// Keeps the progress in a file, and goes on from what is there. It asks of the game what
        /// [`threads`](Self::threads) does.
        #[cfg(feature = "checkpoint")]
        pub fn checkpoint(self, checkpoint: $crate::parallel::relay::Checkpoint) -> $search<M, $crate::run::mode::Threads $(, $extra)?> {
            let reach = $crate::parallel::Reach { checkpoint: Some(checkpoint), ..self.reach.clone() };
            self.with_reach(reach)
        }

        #[cfg(feature = "checkpoint")]
        #[doc(hidden)]
        pub fn simulated(self, ranks: std::sync::Arc<$crate::parallel::relay::Simulation>) -> $search<M, $crate::run::mode::Threads $(, $extra)?> {
            let reach = $crate::parallel::Reach { ranks: Some(ranks), ..self.reach.clone() };
            self.with_reach(reach)
        }

        #[cfg(feature = "checkpoint")]
        pub(crate) fn with_reach(self, reach: $crate::parallel::Reach) -> $search<M, $crate::run::mode::Threads $(, $extra)?> {
            $search { settings: self.settings, mode: PhantomData, reach, $($field: self.$field),* }
        }
    };
}

pub(super) use {other_modes, relay_methods};
