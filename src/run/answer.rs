//! Lines of play, and checking them against the rules.

use super::{Error, Limit};
use crate::game::{GameState, Puzzle, Score, TwoPlayer};

/// A finished play of a [`Puzzle`].
#[doc(alias("path", "plan"))]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Solution<M, S> {
    /// The sum of the move scores, plus the end score.
    pub score: S,
    /// The moves from the start.
    pub moves: Vec<M>,
}

impl<M: Copy, S: Score> Solution<M, S> {
    /// A solution, for a [`Search`](crate::Search) of your own.
    pub fn new(score: S, moves: Vec<M>) -> Self {
        Self { score, moves }
    }

    /// Plays the moves on `game`, checks each and the score, and takes them back.
    ///
    /// # Errors
    ///
    /// [`Error::IllegalMove`], [`Error::Unfinished`] or [`Error::WrongScore`].
    pub fn replay<G: Puzzle<Move = M, Score = S>>(&self, game: &mut G) -> Result<(), Error> {
        let step = |game: &G, mv| Some(game.move_score(mv).to_wide());
        let end = |game: &G| game.end_score().map(S::to_wide);
        replay(game, (&self.moves, 0), self.score.to_wide(), step, end)
    }
}

/// The value of a [`TwoPlayer`] game, and the best line (the principal variation).
#[doc(alias("principal_variation", "pv"))]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Verdict<M> {
    /// The value, from the first player's side.
    pub value: i32,
    /// The best line. If proven it runs to the end of the game or, in a draw by repetition, until a
    /// position repeats. If not, it has at least a legal first move.
    pub moves: Vec<M>,
}

impl<M: Copy> Verdict<M> {
    /// A verdict, for a [`Search`](crate::Search) of your own.
    #[must_use]
    pub fn new(value: i32, moves: Vec<M>) -> Self {
        Self { value, moves }
    }

    /// Plays the moves on `game`, checks each and the value, and takes them back.
    ///
    /// If [`repetition_draws`](TwoPlayer::repetition_draws) is true, a line of value 0 may stop
    /// before the game is over. The replay has no keys, so it does not check that a position
    /// repeats.
    ///
    /// # Errors
    ///
    /// [`Error::IllegalMove`], [`Error::WrongScore`], or [`Error::Unfinished`], as is usual for a
    /// verdict that is not proven.
    pub fn replay<G: TwoPlayer<Move = M>>(&self, game: &mut G) -> Result<(), Error> {
        self.replay_from(game, 0)
    }

    /// The same, but the first `trusted` moves need not be listed.
    pub(crate) fn replay_from<G: TwoPlayer<Move = M>>(
        &self,
        game: &mut G,
        trusted: usize,
    ) -> Result<(), Error> {
        let step = |game: &G, mv| game.result().is_none().then(|| game.points(mv).into());
        let may_repeat = game.repetition_draws() && self.value == 0 && !self.moves.is_empty();
        let end = |game: &G| game.result().or(may_repeat.then_some(0)).map(i128::from);
        replay(game, (&self.moves, trusted), self.value.into(), step, end)
    }
}

/// `step` scores a listed move, or refuses it because the game is over.
fn replay<G: GameState>(
    game: &mut G,
    (moves, trusted): (&[G::Move], usize),
    claimed: i128,
    step: impl Fn(&G, G::Move) -> Option<i128>,
    end: impl Fn(&G) -> Option<i128>,
) -> Result<(), Error> {
    let add = |game: &G, sum: i128, index, mv| {
        let listed = index < trusted || game.moves().into_iter().any(|legal| legal == mv);
        let score = listed.then(|| step(game, mv)).flatten();
        Ok(sum + score.ok_or_else(|| Error::IllegalMove { index, name: format!("{mv:?}") })?)
    };
    fold_line(game, moves, 0, add, |game, sum| match sum + end(game).ok_or(Error::Unfinished)? {
        replayed if replayed == claimed => Ok(()),
        replayed => Err(Error::WrongScore { claimed, replayed }),
    })
}

/// Plays `moves`, and takes them back. `step` updates the score before each move, and gets the
/// move's index. `end` tests the last position and the last score.
pub(crate) fn fold_line<G: GameState>(
    game: &mut G,
    moves: &[G::Move],
    score: i128,
    mut step: impl FnMut(&G, i128, usize, G::Move) -> Result<i128, Error>,
    end: impl FnOnce(&G, i128) -> Result<(), Error>,
) -> Result<(), Error> {
    // This list is not charged, because the search has held as much for the line. So a line that
    // fitted the memory limit never loses its proof here.
    let mut undos = Vec::new();
    undos.try_reserve_exact(moves.len()).or(Err(Limit::Memory))?;
    let score = moves.iter().enumerate().try_fold(score, |score, (index, &mv)| {
        let score = step(game, score, index, mv)?;
        undos.push(game.apply(mv));
        Ok(score)
    });
    let outcome = score.and_then(|score| end(game, score));
    for (&mv, undo) in moves.iter().zip(undos).rev() {
        game.undo(mv, undo);
    }
    outcome
}
