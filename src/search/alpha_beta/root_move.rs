//! What a searcher knows about the root.

use super::lines::RootLine;
use super::range::{ValueRange, seen_by};
use super::scale::Scale;
use super::solver::Bracket;
use crate::game::TwoPlayer;
use crate::run::{Error, Verdict};
use crate::search::retrograde::Tablebase;
use crate::table::KeySource;

/// The value of a move that has not been searched.
const UNSEARCHED: i64 = i64::MIN;

/// A move of the root that gets a verdict: the best of all the moves, or one given move.
pub(super) struct RootMove<M> {
    /// The best line so far. It always has a first move.
    pub(super) line: RootLine<M>,
    /// Whether the first move of the line is given. If not, any better move replaces it.
    pub(super) is_given_move: bool,
    pub(super) scale: Scale,
    /// Whether the value of the line is proven while its length is not.
    pub(super) is_value_proven: bool,
    /// What the solver has proven about the root or, for a given move, the position after it.
    pub(super) bracket: Option<Bracket<M>>,
}

impl<M: Copy> RootMove<M> {
    pub(super) fn new(mv: M, is_given_move: bool, scale: Scale) -> Self {
        let line = RootLine::guess(UNSEARCHED, mv);
        Self { line, is_given_move, scale, is_value_proven: false, bracket: None }
    }

    /// If `found` shows a new winner, changes the scale so that the winner prefers a shorter game,
    /// and returns `true`. The search must then be repeated.
    pub(super) fn prefer_shorter_win<G: TwoPlayer>(
        &mut self,
        game: &G,
        found: &RootLine<M>,
    ) -> bool {
        let scale = self.scale.for_winner(seen_by(game.turn(), found.value));
        if scale == self.scale || !found.has_proven_winner() {
            return false;
        }
        self.scale = scale;
        // The line is kept in case the repeated search is stopped.
        if !found.is_guess() || !self.is_value_proven && !self.is_given_move {
            // If every move loses, a later guess knows better which move lasts longest.
            self.is_value_proven = !found.is_guess() && found.value > ValueRange::of(game).low();
            self.line = found.clone();
            self.line.proof.line = false;
        }
        true
    }

    /// Whether a guess may replace the line. It must not lose any of a proven value.
    pub(super) fn accepts(&self, guess: &RootLine<M>) -> bool {
        !self.is_value_proven || guess.proof.lower && guess.value >= self.line.value
    }

    /// The verdict that `tablebase` has for the root, or for the given move.
    pub(super) fn look_up<G: TwoPlayer<Move = M>, N: KeySource<G>>(
        &self,
        tablebase: &Tablebase<N::Key>,
        game: &mut G,
    ) -> Option<Verdict<M>> {
        if !self.is_given_move {
            return tablebase.verdict::<G, N>(game);
        }
        let mv = self.line.moves[0];
        let undo = game.apply(mv);
        let rest = tablebase.verdict::<G, N>(game);
        game.undo(mv, undo);
        rest.map(|rest| Verdict::new(rest.value, [vec![mv], rest.moves].concat()))
    }

    pub(super) fn verdict<G: TwoPlayer<Move = M>>(&self, game: &G) -> Result<Verdict<M>, Error> {
        let RootLine { mut value, mut moves, .. } = self.line.clone();
        if self.line.is_guess() {
            if value == UNSEARCHED {
                value = seen_by(game.turn(), game.evaluate().into());
            }
            // A guess must agree with what the rules and the solver prove.
            let bracket = self.bracket.filter(|_| !self.is_given_move);
            let Bracket { low, high, best_move, .. } =
                bracket.unwrap_or_else(|| Bracket::new(ValueRange::of(game)));
            if let Some(best_move) = best_move.filter(|_| low >= value || low > 0 || low == high) {
                moves = vec![best_move];
            }
            let low = if self.is_given_move { i64::MIN } else { low };
            value = value.max(low).min(high).clamp((-i32::MAX).into(), i32::MAX.into());
        }
        let value = i32::try_from(seen_by(game.turn(), value)).or(Err(Error::Overflow))?;
        Ok(Verdict::new(value, moves))
    }
}
