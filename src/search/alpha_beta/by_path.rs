//! Parallel search of a game that has no key. Workers divide the tree through a shared table, so
//! each position near the root gets a key from the path of moves that leads to it.

use std::convert::Infallible;
use std::iter::Zip;
use std::ops::{RangeFrom, RangeInclusive};

use super::lines::RootLine;
use super::plan::RootSearch;
use super::runner::{Run, Workspace};
use crate::game::{GameState, Player, TwoPlayer};
use crate::run::{Halt, Stats};
use crate::table::{KeySource, TableStats};

/// A path is a 1 followed by this many bits for the index of each move, and has 64 bits in all.
const MOVE_BITS: u32 = 9;
/// Indices from here on are too large for a path. They are for the moves that do not come from
/// `moves`.
const UNLISTED: usize = 1 << MOVE_BITS;

/// Runs a search of `G` as a search of [`PathGame<G>`].
pub(super) struct PathRunner<R>(pub(super) R);

impl<G, R> Run<G, RootSearch<G::Move, Infallible>> for PathRunner<R>
where
    G: TwoPlayer + Clone,
    R: Run<PathGame<G>, RootSearch<(usize, G::Move), Infallible>>,
{
    fn run(
        &mut self,
        game: &mut G,
        root: &mut RootSearch<G::Move, Infallible>,
        workspace: &mut Workspace,
    ) -> Result<RootLine<G::Move>, Halt> {
        let RootSearch { plan, pv_move, .. } = *root;
        let index = game.moves().into_iter().position(|mv| mv == pv_move).unwrap_or(UNLISTED);
        let mut indexed = RootSearch::new(plan, (index, pv_move), &root.played);
        let line =
            self.0.run(&mut PathGame { game: game.clone(), path: 1 }, &mut indexed, workspace);
        root.new_best = indexed.new_best.map(|(value, (_, mv))| (value, mv));
        let RootLine { value, scaled, proof, moves } = line?;
        Ok(RootLine { value, scaled, proof, moves: moves.into_iter().map(|(_, mv)| mv).collect() })
    }
}

impl<R: TableStats> TableStats for PathRunner<R> {
    fn count_into(&self, stats: &mut Stats) {
        self.0.count_into(stats);
    }
}

/// A game that knows its path from the root. Each move carries its index in the list of moves.
#[derive(Clone)]
pub(super) struct PathGame<G> {
    game: G,
    /// 0 for a position too deep, or too late among its siblings, for its path to fit.
    path: u64,
}

/// Uses the path as the key.
pub(super) struct ByPath;

impl<G> KeySource<PathGame<G>> for ByPath {
    const TRANSPOSES: bool = false;
    type Key = u64;

    #[inline(always)]
    fn key(game: &PathGame<G>) -> Option<u64> {
        (game.path != 0).then_some(game.path)
    }
}

impl<G: GameState> GameState for PathGame<G> {
    type Move = (usize, G::Move);
    type Moves = Zip<RangeFrom<usize>, <G::Moves as IntoIterator>::IntoIter>;
    type Undo = (u64, G::Undo);

    #[inline]
    fn moves(&self) -> Self::Moves {
        (0..).zip(self.game.moves())
    }

    #[inline]
    fn apply(&mut self, (index, mv): Self::Move) -> Self::Undo {
        let before = self.path;
        let fits = before != 0 && before.leading_zeros() >= MOVE_BITS && index >> MOVE_BITS == 0;
        self.path = if fits { before << MOVE_BITS | index as u64 } else { 0 };
        (before, self.game.apply(mv))
    }

    #[inline]
    fn undo(&mut self, (_, mv): Self::Move, (path, undo): Self::Undo) {
        self.path = path;
        self.game.undo(mv, undo);
    }

    fn heap_bytes(&self) -> usize {
        self.game.heap_bytes()
    }

    fn prior(&self, (_, mv): Self::Move) -> f32 {
        self.game.prior(mv)
    }
}

impl<G: TwoPlayer> TwoPlayer for PathGame<G> {
    fn turn(&self) -> Player {
        self.game.turn()
    }

    fn points(&self, (_, mv): Self::Move) -> i32 {
        self.game.points(mv)
    }

    fn result(&self) -> Option<i32> {
        self.game.result()
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        self.game.value_range()
    }

    fn evaluate(&self) -> i32 {
        self.game.evaluate()
    }

    fn noisy_moves(&self) -> Option<Self::Moves> {
        self.game.noisy_moves().map(|moves| (UNLISTED..).zip(moves))
    }

    fn move_slot(&self, (_, mv): Self::Move) -> Option<u16> {
        self.game.move_slot(mv)
    }

    fn repetition_draws(&self) -> bool {
        self.game.repetition_draws()
    }

    fn is_drawn_by_history(&self) -> bool {
        self.game.is_drawn_by_history()
    }

    fn null_move(&self) -> Option<Self::Move> {
        self.game.null_move().map(|mv| (UNLISTED, mv))
    }

    fn is_forcing(&self) -> bool {
        self.game.is_forcing()
    }
}
