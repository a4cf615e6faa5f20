//! Everything that a search can see of one position.

use std::ops::RangeInclusive;

use crate::game::{GameState, Player, Turn};
use crate::inspect::kind::Kind;
use crate::inspect::rules::Rules;
use crate::inspect::situation::{Payoffs, Situation};

/// A game's iterator may be endless.
pub(crate) const MOST_CHECKED: usize = 4096;

pub(super) struct View<M> {
    pub(super) moves: Vec<M>,
    pub(super) steps: Vec<i128>,
    pub(super) noisy: Vec<M>,
    /// The slots of the moves that have one.
    pub(super) slots: Vec<u16>,
    pub(super) end: Option<i128>,
    pub(super) bound: Option<i128>,
    pub(super) guess: i128,
    pub(super) turn: Option<Player>,
    pub(super) value_range: RangeInclusive<i32>,
    pub(super) situation: Option<Situation>,
    /// The first prior that no search can use.
    pub(super) bad_prior: Option<(M, f32)>,
    /// The hash of the key.
    pub(super) key: Option<u64>,
    pub(super) dense_key: Option<(usize, usize)>,
}

impl<M: Copy + PartialEq + std::fmt::Debug> View<M> {
    pub(super) fn of<G: GameState<Move = M>>(
        game: &G,
        rules: &Rules<G>,
        kind: &dyn Kind<G>,
    ) -> Self {
        let (moves, situation) =
            (kind.moves(game, MOST_CHECKED), kind.situation(game, MOST_CHECKED));
        let playable = if kind.is_over(game) { &[] } else { &moves[..] };
        let is_chance = situation.as_ref().is_some_and(|situation| situation.turn == Turn::Chance);
        let is_bad = |&&mv: &&M| !is_chance && crate::walk::turns::prior(game, mv).is_err();
        Self {
            bad_prior: playable.iter().find(is_bad).map(|&mv| (mv, game.prior(mv))),
            situation,
            steps: playable.iter().map(|&mv| kind.step(game, mv)).collect(),
            slots: playable.iter().filter_map(|&mv| kind.move_slot(game, mv)).collect(),
            noisy: kind.noisy_moves(game, MOST_CHECKED).unwrap_or_default(),
            moves,
            end: kind.end(game),
            bound: kind.bound(game),
            guess: kind.guess(game),
            turn: kind.turn(game),
            value_range: kind.value_range(game),
            key: rules.key.as_ref().map(|key| (key.hash)(game)),
            dense_key: rules.key.as_ref().and_then(|key| (key.dense)(game)),
        }
    }

    /// The ends of the value range that are not open.
    pub(super) fn value_limits(&self) -> (Option<i128>, Option<i128>) {
        let (low, high) = self.value_range.clone().into_inner();
        ((low > -i32::MAX).then_some(low.into()), (high < i32::MAX).then_some(high.into()))
    }

    /// Whether the position may have more moves than these.
    pub(super) fn is_cut_short(&self) -> bool {
        self.moves.len() == MOST_CHECKED
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + (self.moves.capacity() + self.noisy.capacity()) * size_of::<M>()
            + self.slots.capacity() * size_of::<u16>()
            + self.steps.capacity() * size_of::<i128>()
            + self
                .situation
                .as_ref()
                .map_or(0, |situation| situation.rewards.len() * size_of::<(Payoffs, u32)>())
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
            .or_else(|| differ("the noisy moves", &self.noisy, &other.noisy))
            .or_else(|| differ("the slots of the moves", &self.slots, &other.slots))
            .or_else(|| differ("the turn", &self.turn, &other.turn))
            .or_else(|| differ("what `GeneralGame` says", &self.situation, &other.situation))
            .or_else(|| differ("the value range", &self.value_range, &other.value_range))
            .or_else(|| differ("the end score or result", &self.end, &other.end))
            .or_else(|| differ("the bound", &self.bound, &other.bound))
            .or_else(|| differ("the hash of the key", &self.key, &other.key))
            .or_else(|| differ("the dense key", &self.dense_key, &other.dense_key))
    }
}
