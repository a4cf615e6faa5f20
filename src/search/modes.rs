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
            use $crate::run::mode::{Memoized, OneThread, Plain, Threads};
            use $crate::run::{Error, Report};
            use $crate::search::Search;
            use $crate::table::{ByKey, OneThreadMemo, SharedTable, TableHandle};
            use $crate::walk::{MemoizedDfs, PlainDfs};

            impl<G: Puzzle + Keyed> Search<G> for $search<Memoized, OneThread $(, $extra)?> {
                type Answer = $answer;

                fn search(&mut self, game: &mut G) -> Result<Report<$answer>, Error> {
                    let memory = self.settings.memory();
                    self.solve(game, &memory, OneThreadMemo::new(&memory), MemoizedDfs::<G, $visitor, _>::walk)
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
                        let memo = OneThreadMemo::new(&memory);
                        return self.solve(game, &memory, memo, MemoizedDfs::<G, $visitor, _>::walk);
                    }
                    let table = SharedTable::new(&memory);
                    let new_memo = || ByKey::<Memoized, _>::new(TableHandle::new(&table));
                    self.solve(game, &memory, new_memo(), |dfs: &mut MemoizedDfs<G, $visitor, _>, game| {
                        race(dfs, game, threads, &table.busy, &new_memo)
                    })
                }
            }
        };
    };
}

pub(super) use other_modes;
