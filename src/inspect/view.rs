//! Everything that a search can see of one position, as plain data.
//!
//! `check` and the command line call the methods of the game traits only through the functions in
//! this file. A new trait method becomes a field here, and is filled in for its kind of game.

use std::fmt::Debug;
use std::ops::{Deref, RangeInclusive};

use super::general_view::{GeneralView, Payoffs, weighted_moves};
use crate::game::{GameState, GeneralGame, Player, Puzzle, Turn, TwoPlayer, Widen};

const OPEN_RANGE: RangeInclusive<i32> = -i32::MAX..=i32::MAX;

/// The moves of a position, and the [`Facts`] about it.
pub(crate) struct View<M> {
    /// The moves that the game lists or, at a chance node, the outcomes.
    pub(crate) moves: Vec<M>,
    /// The moves of the quiescence search, if the game has one.
    pub(crate) noisy_moves: Option<Vec<M>>,
    pub(crate) null_move: Option<M>,
    pub(crate) facts: Facts,
}

/// The part of a [`View`] that does not depend on the game's types. Scores are widened to `i128`.
///
/// The lists are indexed like the moves. They are empty once a game is over, even if it still
/// lists moves.
pub(crate) struct Facts {
    pub(crate) scores: Vec<i128>,
    /// It is empty at a chance node.
    pub(crate) priors: Vec<f32>,
    pub(crate) slots: Vec<Option<u16>>,
    /// The end score of a puzzle, the result of a two-player game, or 0 for a general game that is
    /// over.
    pub(crate) end: Option<i128>,
    /// The admissible heuristic of a puzzle. It is `None` for the value that means "no idea".
    pub(crate) bound: Option<i128>,
    /// What `bound_from` says of each move of a puzzle, in the same way.
    pub(crate) bounds_from: Vec<Option<i128>>,
    /// The estimate of a puzzle, or the static evaluation of a two-player game. It can be costly,
    /// so a view that is asked for no moves leaves it at 0.
    pub(crate) estimate: i128,
    /// It is `None` unless the game is a two-player game.
    pub(crate) turn: Option<Player>,
    pub(crate) value_range: RangeInclusive<i32>,
    pub(crate) repetition_draws: bool,
    /// It may differ between positions with equal keys.
    pub(crate) is_drawn_by_history: bool,
    pub(crate) is_forcing: bool,
    pub(crate) general: Option<GeneralView>,
    pub(crate) key_hash: Option<u64>,
    pub(crate) dense_key: Option<(usize, usize)>,
    /// The hash of the dominance class, or 0.
    pub(crate) class_hash: u64,
}

impl Facts {
    const NONE: Self = Self {
        scores: Vec::new(),
        priors: Vec::new(),
        slots: Vec::new(),
        end: None,
        bound: None,
        bounds_from: Vec::new(),
        estimate: 0,
        turn: None,
        value_range: OPEN_RANGE,
        repetition_draws: false,
        is_drawn_by_history: false,
        is_forcing: false,
        general: None,
        key_hash: None,
        dense_key: None,
        class_hash: 0,
    };

    /// The lower and upper end of the value range. An open end is `None`.
    pub(crate) fn value_limits(&self) -> (Option<i128>, Option<i128>) {
        let (low, high) = self.value_range.clone().into_inner();
        ((low > -i32::MAX).then_some(low.into()), (high < i32::MAX).then_some(high.into()))
    }

    fn difference(&self, other: &Self) -> Option<String> {
        differ("the scores of the moves", &self.scores, &other.scores)
            .or_else(|| differ("the slots of the moves", &self.slots, &other.slots))
            .or_else(|| differ("the turn", &self.turn, &other.turn))
            .or_else(|| differ("what `GeneralGame` says", &self.general, &other.general))
            .or_else(|| differ("the value range", &self.value_range, &other.value_range))
            .or_else(|| differ("`is_forcing`", &self.is_forcing, &other.is_forcing))
            .or_else(|| {
                differ(
                    "`is_drawn_by_history`",
                    &self.is_drawn_by_history,
                    &other.is_drawn_by_history,
                )
            })
            .or_else(|| differ("the end score or result", &self.end, &other.end))
            .or_else(|| differ("the bound", &self.bound, &other.bound))
            .or_else(|| differ("`bound_from`", &self.bounds_from, &other.bounds_from))
            .or_else(|| differ("the hash of the key", &self.key_hash, &other.key_hash))
            .or_else(|| differ("the dense key", &self.dense_key, &other.dense_key))
    }
}

fn differ<T: PartialEq + Debug>(what: &str, one: &T, other: &T) -> Option<String> {
    (one != other).then(|| format!("{what} went from {one:?} to {other:?}"))
}

/// The first `max_moves` moves. The limit is needed because a game's iterator may be endless.
pub(crate) fn first_moves<G: GameState>(game: &G, max_moves: usize) -> Vec<G::Move> {
    if max_moves == 0 { Vec::new() } else { game.moves().into_iter().take(max_moves).collect() }
}

/// The first `max_moves` moves or, at a chance node, outcomes.
pub(crate) fn first_moves_or_outcomes<G: GeneralGame>(game: &G, max_moves: usize) -> Vec<G::Move> {
    weighted_moves(game, max_moves).into_iter().map(|(mv, _)| mv).collect()
}

impl<M: Copy + PartialEq + Debug> View<M> {
    /// The view of a game that has only moves.
    pub(crate) fn of_moves<G: GameState<Move = M>>(game: &G, max_moves: usize) -> Self {
        let mut view = Self::bare(first_moves(game, max_moves));
        view.facts.scores = view.for_each_move(|_| 0);
        view.facts.priors = view.for_each_move(|mv| game.prior(mv));
        view
    }

    pub(crate) fn of_puzzle<G: Puzzle<Move = M>>(game: &G, max_moves: usize) -> Self {
        let mut view = Self::bare(first_moves(game, max_moves));
        let is_known = |&bound: &i128| !G::AIM.means_unbounded::<G::Score>(bound);
        view.facts.scores = view.for_each_move(|mv| game.move_score(mv).to_wide());
        view.facts.priors = view.for_each_move(|mv| game.prior(mv));
        view.facts.end = game.end_score().map(Widen::to_wide);
        view.facts.bound = game.bound().map(Widen::to_wide).filter(is_known);
        view.facts.bounds_from =
            view.for_each_move(|mv| game.bound_from(mv).map(Widen::to_wide).filter(is_known));
        if max_moves > 0 {
            view.facts.estimate = game.estimate().to_wide();
        }
        view
    }

    pub(crate) fn of_two_player<G: TwoPlayer<Move = M>>(game: &G, max_moves: usize) -> Self {
        let mut view = Self::bare(first_moves(game, max_moves));
        view.facts.end = game.result().map(i128::from);
        view.facts.turn = Some(game.turn());
        view.facts.value_range = game.value_range();
        view.facts.repetition_draws = game.repetition_draws();
        view.facts.is_drawn_by_history = view.end.is_none() && game.is_drawn_by_history();
        if view.end.is_none() && max_moves > 0 {
            view.facts.is_forcing = game.is_forcing();
            view.null_move = game.null_move();
            view.facts.scores = view.for_each_move(|mv| game.points(mv).into());
            view.facts.priors = view.for_each_move(|mv| game.prior(mv));
            view.facts.slots = view.for_each_move(|mv| game.move_slot(mv));
            view.facts.estimate = game.evaluate().into();
            view.noisy_moves = game.noisy_moves().map(|m| m.into_iter().take(max_moves).collect());
        }
        view
    }

    /// A general game pays in rewards, so all its scores are 0.
    pub(crate) fn of_general<G: GeneralGame<Move = M>>(game: &G, max_moves: usize) -> Self {
        let mut view = Self::bare(first_moves_or_outcomes(game, max_moves));
        let general = GeneralView::of(game, max_moves);
        match general.turn {
            Turn::Over(_) => view.facts.end = Some(0),
            _ => view.facts.scores = view.for_each_move(|_| 0),
        }
        if let Turn::Player(_) = general.turn {
            view.facts.priors = view.for_each_move(|mv| game.prior(mv));
        }
        view.facts.general = Some(general);
        view
    }

    fn bare(moves: Vec<M>) -> Self {
        Self { moves, noisy_moves: None, null_move: None, facts: Facts::NONE }
    }

    fn for_each_move<T>(&self, ask: impl FnMut(M) -> T) -> Vec<T> {
        self.moves.iter().copied().map(ask).collect()
    }

    /// The moves of the quiescence search, which are none if the game has no such search.
    pub(crate) fn noisy(&self) -> &[M] {
        self.noisy_moves.as_deref().unwrap_or_default()
    }

    /// The size of the view with its heap.
    pub(crate) fn bytes(&self) -> usize {
        let rewards = self.general.as_ref().map_or(0, |general| general.rewards.len());
        size_of::<Self>()
            + (self.moves.capacity() + self.noisy().len()) * size_of::<M>()
            + self.scores.len() * size_of::<(i128, f32, Option<u16>)>()
            + size_of_val(&self.bounds_from[..])
            + rewards * size_of::<(Payoffs, u32)>()
    }

    /// Describes the first thing that differs between two views, with both values.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        differ("the moves", &self.moves, &other.moves)
            .or_else(|| differ("the noisy moves", &self.noisy(), &other.noisy()))
            .or_else(|| differ("the null move", &self.null_move, &other.null_move))
            .or_else(|| self.facts.difference(other))
    }
}

impl<M> Deref for View<M> {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.facts
    }
}
