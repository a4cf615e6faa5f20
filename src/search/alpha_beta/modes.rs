//! The runner of each mode: with a table or without, on one thread or several.

use super::runner::{Alone, Racing, RacingByPath, Runner};
use super::{AlphaBeta, EachMove};
use crate::game::{Keyed, TwoPlayer};
use crate::run::mode::{Memoized, OneThread, Plain, Threads};
use crate::run::{Error, Report, Verdict};
use crate::search::Search;

pub(super) type AnyRunner<'a, G> = Box<dyn Runner<G> + 'a>;

macro_rules! mode {
    ($table:ty, $threads:ty, [$($bounds:tt)*], |$count:pat_param| $runner:expr) => {
        const _: () = {
            fn runner<'a, G>($count: usize) -> AnyRunner<'a, G> where G: 'a, $($bounds)* {
                $runner
            }

            impl<G> Search<G> for AlphaBeta<$table, $threads> where $($bounds)* {
                type Answer = Verdict<G::Move>;

                fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
                    self.solve(game, runner(self.settings.threads))
                }
            }

            impl<G> Search<G> for EachMove<$table, $threads> where $($bounds)* {
                type Answer = Vec<Verdict<G::Move>>;

                fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
                    self.search_among(game, game.moves())
                }
            }

            impl EachMove<$table, $threads> {
                /// Searches these moves, which the game need not list.
                pub(crate) fn search_among<G>(
                    &self,
                    game: &mut G,
                    moves: impl IntoIterator<Item = G::Move>,
                ) -> Result<Report<Vec<Verdict<G::Move>>>, Error> where $($bounds)* {
                    self.solve(game, moves, runner(self.settings.threads))
                }
            }

            impl AlphaBeta<$table, $threads> {
                /// Searches to depth 1, 2, 3 and so on, on one table, for an engine loop of your
                /// own.
                ///
                /// A finished depth that is not proven has the status `Stopped(Limit::Depth)`. The
                /// last item is proven, is at the [`depth`](Self::depth) that was set, is stopped
                /// by another limit, or is an error. The limits and the statistics count from this
                /// call.
                pub fn depths<'a, G>(
                    &self,
                    game: &'a mut G,
                ) -> impl Iterator<Item = Result<Report<Verdict<G::Move>>, Error>> + use<'a, G>
                where $($bounds)* {
                    self.each_depth(game, runner(self.settings.threads))
                }
            }
        };
    };
}

mode!(Plain, OneThread, [G: TwoPlayer], |_| Box::new(Alone::<G, Plain>::new()));
mode!(Memoized, OneThread, [G: TwoPlayer + Keyed], |_| Box::new(Alone::<G, Memoized>::new()));
mode!(Plain, Threads, [G: TwoPlayer + Clone + Send, G::Move: Send + Sync], |threads| match threads {
    1 => Box::new(Alone::<G, Plain>::new()),
    _ => Box::new(RacingByPath::new(threads)),
});
mode!(
    Memoized,
    Threads,
    [G: TwoPlayer + Keyed + Clone + Send, G::Move: Send + Sync, G::Key: Send + Sync],
    |threads| match threads {
        1 => Box::new(Alone::<G, Memoized>::new()),
        _ => Box::new(Racing::new(threads)),
    }
);
