//! Everything that a search can see of one position.

use std::ops::RangeInclusive;

use crate::game::{GameState, Player};
use crate::inspect::rules::Rules;

/// A game's iterator may be endless.
pub(super) const MOST_MOVES: usize = 4096;

pub(super) struct View<M> {
    pub(super) moves: Vec<M>,
    pub(super) steps: Vec<i128>,
    pub(super) end: Option<i128>,
    pub(super) bound: Option<i128>,
    pub(super) guess: i128,
    pub(super) duel: Option<DuelView>,
    /// The hash of the key.
    pub(super) key: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub(super) struct DuelView {
    pub(super) turn: Player,
    pub(super) result: Option<i32>,
    pub(super) value_range: RangeInclusive<i32>,
}

impl<M: Copy + PartialEq + std::fmt::Debug> View<M> {
    pub(super) fn of<G: GameState<Move = M>>(game: &G, rules: &Rules<G>) -> Self {
        let moves: Vec<_> = game.moves().into_iter().take(MOST_MOVES).collect();
        let over = rules.is_over(game);
        let guess = match (&rules.puzzle, &rules.duel) {
            (Some(puzzle), _) => (puzzle.estimate)(game),
            (_, Some(duel)) if !over => (duel.evaluate)(game).into(),
            _ => 0,
        };
        Self {
            steps: moves.iter().filter(|_| !over).map(|&mv| rules.step(game, mv)).collect(),
            moves,
            end: rules.end(game),
            bound: rules.puzzle.as_ref().and_then(|puzzle| (puzzle.bound)(game)),
            guess,
            duel: rules.duel.as_ref().map(|duel| DuelView {
                turn: (duel.turn)(game),
                result: (duel.result)(game),
                value_range: (duel.value_range)(game),
            }),
            key: rules.key.as_ref().map(|key| (key.hash)(game)),
        }
    }

    /// The first thing that differs, with both values.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        fn differ<T: PartialEq + std::fmt::Debug>(
            what: &str,
            one: &T,
            other: &T,
        ) -> Option<String> {
            (one != other).then(|| format!("{what} went from {one:?} to {other:?}"))
        }
        differ("the moves", &self.moves, &other.moves)
            .or_else(|| differ("the scores of the moves", &self.steps, &other.steps))
            .or_else(|| differ("the turn, result or range", &self.duel, &other.duel))
            .or_else(|| differ("the end score", &self.end, &other.end))
            .or_else(|| differ("the bound", &self.bound, &other.bound))
            .or_else(|| differ("the hash of the key", &self.key, &other.key))
    }
}
