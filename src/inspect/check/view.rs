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
    pub(super) dense_key: Option<(usize, usize)>,
}

#[derive(Debug, PartialEq)]
pub(super) struct DuelView {
    pub(super) turn: Player,
    pub(super) result: Option<i32>,
    pub(super) value_range: RangeInclusive<i32>,
}

impl DuelView {
    /// The ends of the range that are not open.
    pub(super) fn limits(&self) -> (Option<i128>, Option<i128>) {
        let (low, high) = self.value_range.clone().into_inner();
        ((low > -i32::MAX).then_some(low.into()), (high < i32::MAX).then_some(high.into()))
    }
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
            dense_key: rules.key.as_ref().and_then(|key| (key.dense)(game)),
        }
    }

    /// Whether the position may have more moves than these.
    pub(super) fn is_cut_short(&self) -> bool {
        self.moves.len() == MOST_MOVES
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.moves.capacity() * size_of::<M>()
            + self.steps.capacity() * size_of::<i128>()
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
            .or_else(|| differ("the dense key", &self.dense_key, &other.dense_key))
    }
}
