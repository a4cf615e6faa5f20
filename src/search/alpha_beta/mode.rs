//! The runners of each mode: with a table or without, on one thread or on several.

use std::convert::Infallible;

use super::by_path::{ByPath, PathGame, PathRunner};
use super::null_window::NullWindow;
use super::plan::RootSearch;
use super::pvs::Pvs;
use super::runner::{ByThreads, Run, Runner};
use super::solver::{Bracket, NoSolver};
use crate::game::{GameState, Keyed, TwoPlayer};
use crate::run::Memory;
use crate::run::mode::{Memoized, OneThread, Plain, Threads};
use crate::table::{KeySource, SharedTable, TableHandle, TwoPlayerTable};
use crate::walk::Negamax;

/// The key of a position in the mode `M`.
pub(super) type KeyOf<G, M> = <<M as Mode<G>>::Keys as KeySource<G>>::Key;

/// The runners of the search `S`, whose table takes its keys from `N`.
type Local<G, S, N> =
    Runner<G, S, TwoPlayerTable<N, <N as KeySource<G>>::Key, <S as Negamax<G>>::Entry>>;
type Shared<G, S, N> =
    Runner<G, S, TableHandle<N, <N as KeySource<G>>::Key, <S as Negamax<G>>::Entry>>;

/// The type parameters `(M, T)` of an `AlphaBeta` that can search `G`. Each runner's table takes
/// its bytes from `memory`. The runners are not boxed, so that an `Engine` is `Send` if its game
/// is.
pub(super) trait Mode<G: TwoPlayer> {
    type Keys: KeySource<G>;
    type Pvs: Run<G, RootSearch<G::Move, KeyOf<G, Self>>>;
    type Solver: Run<G, Bracket<G::Move>>;

    fn pvs(threads: usize, memory: &Memory) -> Self::Pvs;

    /// Only a mode with a transposition table has a solver.
    fn solver(_threads: usize, _: &Memory) -> Option<Self::Solver> {
        None
    }
}

impl<G: TwoPlayer> Mode<G> for (Plain, OneThread) {
    /// `Plain` gives no position a key, so the code of the table compiles away.
    type Keys = Plain;
    type Pvs = Local<G, Pvs<G::Move, Plain, Infallible>, Plain>;
    type Solver = NoSolver;

    fn pvs(_: usize, memory: &Memory) -> Self::Pvs {
        Runner::one_thread(TwoPlayerTable::new(memory))
    }
}

impl<G: TwoPlayer + Keyed> Mode<G> for (Memoized, OneThread) {
    type Keys = Memoized;
    type Pvs = Local<G, Pvs<G::Move, Memoized, G::Key>, Memoized>;
    type Solver = Local<G, NullWindow<G::Move>, Memoized>;

    fn pvs(_: usize, memory: &Memory) -> Self::Pvs {
        Runner::one_thread(TwoPlayerTable::new(memory))
    }

    fn solver(_: usize, memory: &Memory) -> Option<Self::Solver> {
        Some(Runner::one_thread(TwoPlayerTable::new(memory).with_front_cache()))
    }
}

type OnOneThread<M> = (M, OneThread);
type PathMove<G> = <PathGame<G> as GameState>::Move;

impl<G: TwoPlayer<Move: Send + Sync> + Clone + Send> Mode<G> for (Plain, Threads) {
    type Keys = Plain;
    type Pvs = ByThreads<
        <OnOneThread<Plain> as Mode<G>>::Pvs,
        PathRunner<Shared<PathGame<G>, Pvs<PathMove<G>, Plain, Infallible>, ByPath>>,
    >;
    type Solver = NoSolver;

    fn pvs(threads: usize, memory: &Memory) -> Self::Pvs {
        if threads == 1 {
            return ByThreads::One(OnOneThread::<Plain>::pvs(threads, memory));
        }
        let handle = TableHandle::new(&SharedTable::new(memory));
        ByThreads::Several(PathRunner(Runner::parallel(threads, handle)))
    }
}

impl<G> Mode<G> for (Memoized, Threads)
where
    G: TwoPlayer<Move: Send + Sync> + Keyed<Key: Send + Sync> + Clone + Send,
{
    type Keys = Memoized;
    type Pvs = ByThreads<
        <OnOneThread<Memoized> as Mode<G>>::Pvs,
        Shared<G, Pvs<G::Move, Memoized, G::Key>, Memoized>,
    >;
    type Solver = ByThreads<
        <OnOneThread<Memoized> as Mode<G>>::Solver,
        Shared<G, NullWindow<G::Move>, Memoized>,
    >;

    fn pvs(threads: usize, memory: &Memory) -> Self::Pvs {
        if threads == 1 {
            return ByThreads::One(OnOneThread::<Memoized>::pvs(threads, memory));
        }
        ByThreads::Several(Runner::parallel(threads, TableHandle::new(&SharedTable::new(memory))))
    }

    fn solver(threads: usize, memory: &Memory) -> Option<Self::Solver> {
        if threads == 1 {
            return OnOneThread::<Memoized>::solver(threads, memory).map(ByThreads::One);
        }
        let handle = TableHandle::new(&SharedTable::new(memory)).with_front_cache();
        Some(ByThreads::Several(Runner::parallel(threads, handle)))
    }
}
