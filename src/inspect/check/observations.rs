//! What is odd about a game but need not be wrong, and what a check could not test.

use std::fmt;

use super::evaluation::Evaluations;
use super::size::is_truncated;
use crate::inspect::rules::GameInfo;
use crate::inspect::view::View;

/// What a check has seen so far. The notes of the report are made from it.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Observations {
    pub(super) plays_end: bool,
    pub(super) cycle: bool,
    pub(super) repetition_draws: bool,
    /// Whether there is a cycle that loses no score.
    pub(super) free_cycle: bool,
    moves_after_result: bool,
    /// Whether a puzzle has moves where a play may stop.
    moves_after_end: bool,
    /// Whether there is a position where no play may stop.
    unfinished_position: bool,
    too_many_moves: bool,
    /// Whether some move of the second player had negative points, and whether some had positive
    /// points.
    pub(super) second_scores: [bool; 2],
    /// Whether two lines led to one key.
    pub(super) repeated_key: bool,
    /// Whether every key restored a state equal to its own. Then equal keys mean equal states.
    pub(super) key_is_whole_state: bool,
    pub(super) bound: bool,
    pub(super) nonzero_bound: bool,
    /// Whether the bound was compared with the exact value of every position.
    pub(super) bound_is_verified: bool,
    /// Whether a position was compared with another one that it dominates.
    pub(super) dominance: bool,
    /// Whether some position does not dominate itself.
    pub(super) dominance_is_strict: bool,
    /// Whether all the moves of some position had the same slot.
    one_slot: bool,
    /// Whether the moves of some position had different slots.
    several_slots: bool,
    value_range: bool,
    payoff_range: bool,
    /// A note on the first move at which the heuristic is not consistent.
    pub(super) inconsistent_bound: Option<String>,
    /// A note on the first evaluation outside the value range.
    evaluation_out_of_range: Option<String>,
    evaluations: Evaluations,
}

impl Observations {
    /// Notes what one position shows.
    pub(super) fn observe<M>(&mut self, game: &dyn fmt::Debug, view: &View<M>) {
        self.evaluations.observe(view);
        self.plays_end |= view.end.is_some();
        self.moves_after_result |= view.scores.len() < view.moves.len();
        self.too_many_moves |= is_truncated(view);
        for &bound in view.bounds_from.iter().chain([&view.bound]).flatten() {
            self.bound = true;
            self.nonzero_bound |= bound != 0;
        }
        self.moves_after_end |= view.end.is_some() && !view.scores.is_empty();
        self.unfinished_position |= view.end.is_none();
        // Moves may share a slot, as promotions do. It is a mistake only if all moves always do.
        let slots: Vec<_> = view.slots.iter().flatten().collect();
        if let [first, others @ ..] = &slots[..]
            && !others.is_empty()
        {
            let is_one_slot = others.iter().all(|slot| slot == first);
            self.one_slot |= is_one_slot;
            self.several_slots |= !is_one_slot;
        }
        self.payoff_range |= view
            .general
            .as_ref()
            .is_some_and(|at| at.range.start().is_finite() || at.range.end().is_finite());

        if view.end.is_none() {
            let (low, high) = view.value_limits();
            self.value_range |= low.is_some() || high.is_some();
            let is_outside = low.is_some_and(|low| view.estimate < low)
                || high.is_some_and(|high| view.estimate > high);
            // An evaluation of 0 is also the default of a game without `evaluate`.
            if is_outside && view.estimate != 0 && self.evaluation_out_of_range.is_none() {
                self.evaluation_out_of_range = Some(format!(
                    "`evaluate` is {}, outside the `value_range` of {:?}, in {:?}. A search cuts it to the \
                     range, so such guesses look alike: give results and guesses one scale",
                    view.estimate, view.value_range, game
                ));
            }
        }
    }

    /// Whether some play has ended, or was drawn by repetition.
    fn has_finished_play(&self) -> bool {
        self.plays_end || self.repetition_draws && self.cycle
    }

    pub(super) fn notes(&self, info: GameInfo) -> Vec<String> {
        let cycle = match (info.players, self.free_cycle) {
            _ if info.is_general() => {
                "positions recur: give `Expectimax` `.memoized().cycles(..)` or a depth"
            }
            (2, _) if self.repetition_draws => {
                "moves can cycle, and a search finds a repetition only by its key: implement `Keyed`"
            }
            (2, _) => {
                "moves can cycle: give `AlphaBeta` a depth or a limit, or return `true` from `repetition_draws` if a repetition is a draw"
            }
            (_, true) => {
                "moves can cycle at no cost, which traps any depth-first search: use `AStar` or a limit"
            }
            _ => {
                "moves can cycle: `Dfs` and `Count` may never end, so use `IdaStar`, `AStar` or a limit"
            }
        };
        let no_play = if self.bound {
            "no play was found, so the bound is untested: is `end_score` ever `Some`? If so, check a start that is nearer to an end"
        } else if info.is_general() {
            "no play that was tried ends: is `to_move` ever `Over`? If not, `Mcts` needs a `playout_depth`"
        } else {
            "no play that was tried ends: is `end_score` or `result` ever `Some`?"
        };
        let mut notes = texts_where_true([
            (self.cycle && !(self.repetition_draws && info.is_keyed), cycle),
            (info.players > 0 && !self.has_finished_play(), no_play),
            (
                self.dominance_is_strict,
                "a position does not dominate itself, so it is searched once for each way to it: let `dominates` hold for equal resources",
            ),
            (
                self.one_slot && !self.several_slots,
                "the moves of a position always share one `move_slot`, so it orders nothing",
            ),
            (self.moves_after_result, "moves are offered after a result; searches ignore them"),
            // A puzzle in which a play may stop anywhere clearly means to go on.
            (
                self.moves_after_end && self.unfinished_position,
                "plays go on past an end, and each later end counts as another play: if a play is over at its \
                 first end, offer no moves there, or call `stop_at_end` on a puzzle from closures",
            ),
            (
                info.is_keyed && !self.repeated_key,
                "no key was reached by two lines, so memoizing may save nothing: is the running score in the key?",
            ),
            (
                self.second_scores == [false, true],
                "the second player's points only ever favour the first: are they missing `turn().sign()`?",
            ),
        ]);
        notes.extend(
            [&self.inconsistent_bound, &self.evaluation_out_of_range]
                .into_iter()
                .flatten()
                .cloned(),
        );
        notes.extend(self.evaluations.notes());
        notes
    }

    pub(super) fn untested(&self, info: GameInfo, whole: bool) -> Vec<String> {
        texts_where_true([
            (self.bound && !self.plays_end, "the bound"),
            (info.players > 0 && !self.has_finished_play() && !whole, "the end of a play"),
            (
                self.bound && self.plays_end && !whole && !self.bound_is_verified,
                "the bound against best play in every position; it holds on the plays that were found, and a smaller instance can be tested whole",
            ),
            (
                info.is_keyed && !self.repeated_key && !self.key_is_whole_state,
                "that equal keys have equal futures",
            ),
            (
                info.has_dominance && !self.dominance,
                "the dominance, as no position with a known play was dominated",
            ),
            (self.value_range && !whole, "`value_range`, but near the end of a game"),
            (self.payoff_range && !whole, "`payoff_range`, but near the end of a game"),
            (self.too_many_moves, "the moves of a position after its first 4096"),
        ])
    }
}

fn texts_where_true<const N: usize>(remarks: [(bool, &str); N]) -> Vec<String> {
    remarks.iter().filter(|(holds, _)| *holds).map(|&(_, text)| text.to_owned()).collect()
}
