//! An opponent that keeps what it has learned from one move of a game to the next.

use std::fmt;

use super::Search;
use crate::game::{GameState, GeneralGame, Turn};
use crate::run::{Error, Limits, Report};

/// A search that an [`Engine`] can run.
pub(crate) trait Strategy<G: GameState>: Search<G> {
    /// What lasts from one move to the next.
    type State;

    /// Searches the current position. `limits` are those that the user gave to [`Engine::think`].
    fn think(
        &self,
        state: &mut Self::State,
        game: &mut G,
        limits: Limits,
    ) -> Result<Report<Self::Answer>, Error>;

    /// Called before `mv` is applied.
    fn note_move(_: &mut Self::State, _game: &G, _mv: G::Move) {}

    /// Called after a move is undone.
    fn note_take_back(_: &mut Self::State, _game: &G) {}
}

/// An opponent for one game, which keeps its transposition table from move to move.
/// [`AlphaBeta::engine`](crate::AlphaBeta::engine) and
/// [`Expectimax::engine`](crate::Expectimax::engine) make one, and `S` is the type of that search.
///
/// It owns the game, so a key in its table always means the same position. It is `Send` if the
/// game and its types are, so it can think on a thread of its own.
///
/// ```
#[doc = include_str!("../doc_games/nim.txt")]
/// # impl gametree::TwoPlayer for Nim {
/// #     fn turn(&self) -> Player { self.turn }
/// #     fn result(&self) -> Option<i32> { (self.stones == 0).then(|| self.turn.other().sign()) }
/// # }
/// # impl gametree::Keyed for Nim {
/// #     type Key = (u32, Player);
/// #     fn key(&self) -> Self::Key { (self.stones, self.turn) }
/// # }
/// use gametree::{AlphaBeta, Limits};
///
/// let mut engine = AlphaBeta::new().memoized().engine(Nim { stones: 15, turn: Player::First });
/// engine.play(1)?;
/// let reply = engine.think(Limits::new().nodes(10_000))?.answer.moves[0];
/// engine.play(reply)?;
/// assert_eq!(engine.game().stones, 12);
/// assert_eq!(engine.take_back(), Some(2));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias = "opponent", alias = "bot", alias = "AI", alias = "pondering")]
#[expect(private_bounds, reason = "`Strategy` only lists the searches that have an engine")]
pub struct Engine<G: GameState, S: Strategy<G>> {
    pub(super) game: G,
    played: Vec<(G::Move, G::Undo)>,
    pub(super) search: S,
    pub(super) state: S::State,
}

#[expect(private_bounds, reason = "`Strategy` only lists the searches that have an engine")]
impl<G: GeneralGame, S: Strategy<G>> Engine<G, S> {
    pub(super) fn new(game: G, search: S, state: S::State) -> Self {
        Self { game, played: Vec::new(), search, state }
    }

    /// Searches the current position, and plays nothing. The statistics are those of this call.
    ///
    /// A limit that `limits` leaves out is taken from the search that made the engine. A new memory
    /// limit empties the table. To ponder, think with only a [`Cancel`](crate::Cancel), and cancel
    /// from another thread when the opponent has moved.
    ///
    /// # Errors
    ///
    /// As for [`Search::search`].
    pub fn think(&mut self, limits: Limits) -> Result<Report<<S as Search<G>>::Answer>, Error> {
        self.search.think(&mut self.state, &mut self.game, limits)
    }

    /// Plays a move of either side, or an outcome of chance.
    ///
    /// # Errors
    ///
    /// [`Error::IllegalMove`] if the game is over or does not list `mv`. The game stays as it was.
    pub fn play(&mut self, mv: G::Move) -> Result<(), Error> {
        if !self.is_legal(mv) {
            return Err(Error::IllegalMove { index: self.played.len(), name: format!("{mv:?}") });
        }
        S::note_move(&mut self.state, &self.game, mv);
        self.played.push((mv, self.game.apply(mv)));
        Ok(())
    }

    /// Undoes the last move that was played, and returns it.
    pub fn take_back(&mut self) -> Option<G::Move> {
        let (mv, undo) = self.played.pop()?;
        self.game.undo(mv, undo);
        S::note_take_back(&mut self.state, &self.game);
        Some(mv)
    }

    /// The game, in its current position.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Plays `mv` for the command line, and returns the position before it. A person's move need
    /// not be among `moves`, and `undo` need not work after it, so the caller gives the positions.
    #[cfg(feature = "cli")]
    pub(crate) fn play_unchecked(&mut self, mv: G::Move, after: G) -> G {
        S::note_move(&mut self.state, &self.game, mv);
        std::mem::replace(&mut self.game, after)
    }

    /// Takes back the last move of `play_unchecked`.
    #[cfg(feature = "cli")]
    pub(crate) fn take_back_unchecked(&mut self, before: G) {
        self.game = before;
        S::note_take_back(&mut self.state, &self.game);
    }

    fn is_legal(&self, mv: G::Move) -> bool {
        match self.game.to_move() {
            Turn::Player(_) => self.game.moves().into_iter().any(|legal| legal == mv),
            Turn::Chance => {
                let mut is_possible = false;
                self.game.outcomes(|outcome, weight| is_possible |= outcome == mv && weight > 0);
                is_possible
            }
            Turn::Over(_) => false,
        }
    }
}

impl<G: GameState + fmt::Debug, S: Strategy<G> + fmt::Debug> fmt::Debug for Engine<G, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Engine");
        fields.field("game", &self.game).field("search", &self.search).finish_non_exhaustive()
    }
}
