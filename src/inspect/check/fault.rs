//! A mistake in the rules, and the message that reports it.

use std::fmt;

use super::coverage::Coverage;
use super::text::{name_moves, states_along};
use crate::game::GameState;
use crate::inspect::rules::Rules;

/// The kinds of mistake that [`check!`](crate::check!) finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// `undo` does not restore the state, or its moves, scores or key.
    Undo,
    /// The moves, scores or key differ between two calls.
    Unrepeatable,
    /// The rules panic.
    Panic,
    /// Positions with equal keys, or equal dense keys, have different futures. Or a dense key
    /// breaks the rules for its `len`, or `restore_from_key` gives another position.
    Key,
    /// Some play beats `bound`, `bound_from` or the bound of a `cut_off`.
    Bound,
    /// The value of perfect play lies outside `value_range` or `payoff_range`.
    ValueRange,
    /// A player has no move, and the game is not over.
    Stuck,
    /// A position has a better play than one that is said to dominate it, or a shorter one as good.
    Dominance,
    /// A noisy move is not legal, or noisy moves go round in a cycle.
    NoisyMove,
    /// Chance is to move, and there is no outcome, or there are moves, or the game is also a
    /// `Puzzle`.
    Chance,
    /// A payoff is NaN or infinite, or has no number for the player to move.
    Payoff,
    /// A prior is negative, NaN or infinite.
    Prior,
    /// Something could not be tested, and the check is [`strict`](crate::Check::strict).
    Untested,
    /// A `null_move` is among the moves, is offered while `is_forcing`, or keeps the turn or the
    /// key.
    NullMove,
    /// `repetition_draws` differs between two positions.
    Repetition,
}

impl FaultKind {
    /// What is wrong, and what to mend.
    fn advice(self) -> (&'static str, &'static str) {
        match self {
            Self::Undo => (
                "`undo` does not restore the position",
                "take back everything that `apply` changes, or return a copy of the state as the `Undo`",
            ),
            Self::Unrepeatable => (
                "the same position answers differently when asked again",
                "let the rules depend on the state alone, not on chance or the order of a hash map",
            ),
            Self::Panic => {
                ("the rules panic", "mend the method that panics at or after the last move")
            }
            Self::Key => (
                "equal keys have different futures",
                "put what tells these states apart into the key, such as the turn or the moves left",
            ),
            Self::Bound => (
                "a play beats the `bound`",
                "lower it if you minimize, and raise it if you maximize; it includes the end score, also of a play that stops at once",
            ),
            Self::ValueRange => (
                "the value lies outside `value_range`",
                "widen the range; it is from the first player's side and counts only what is to come",
            ),
            Self::Dominance => (
                "a dominated position has a play that the dominating one cannot match",
                "check the direction of `dominates`, and put all else that changes the future into the class",
            ),
            Self::NoisyMove => (
                "`noisy_moves` cannot be searched",
                "list only moves that `moves` lists too, and only those that run out, such as captures",
            ),
            Self::Stuck => (
                "the game has no move and no result",
                "return `Some` from `result` or `Over` from `to_move` here, or offer a pass as a move",
            ),
            Self::Chance => (
                "chance is to move, but no search can draw its outcome",
                "give the outcomes to `outcomes` alone, one at least with a weight, and do not implement `Puzzle`",
            ),
            Self::Payoff => (
                "a payoff is missing or is no finite number",
                "count players from 0, give the `Payoff` a number for each, and look for a division by 0",
            ),
            Self::Prior => ("a `prior` cannot be used", "give each move a finite one of 0 or more"),
            Self::NullMove => (
                "the `null_move` cannot be searched",
                "let it pass the turn and change the key, keep it out of `moves`, and offer none while `is_forcing`",
            ),
            Self::Repetition => (
                "`repetition_draws` is not the same in every position",
                "let it state the rule of the game; a draw by a counter belongs in `is_drawn_by_history`",
            ),
            Self::Untested => (
                "a strict check could not test everything",
                "check a smaller instance that uses every rule, or give the `Check` more `nodes`",
            ),
        }
    }
}

/// A fault, before it is put into words.
pub(super) struct RawFault<M> {
    pub(super) kind: FaultKind,
    /// What is wrong and what to mend. `None` stands for the usual text of the kind.
    pub(super) advice: Option<&'static (&'static str, &'static str)>,
    pub(super) moves: Vec<M>,
    pub(super) detail: String,
    /// A second line that the detail speaks of, with its caption.
    pub(super) other: Option<(&'static str, Vec<M>)>,
}

impl<M: Copy + fmt::Debug> RawFault<M> {
    pub(super) fn into_fault<G>(self, start: &G, rules: &Rules<G>) -> Fault<M>
    where
        G: GameState<Move = M> + Clone + PartialEq + fmt::Debug,
    {
        let (problem, remedy) = self.advice.copied().unwrap_or(self.kind.advice());
        let (moves, names) = name_moves(start, rules, &self.moves, true);
        let mut lines = vec![format!("moves: {names}")];
        lines.extend(states_along(start, rules, &moves));
        if let Some((caption, line)) = self.other {
            // The second line of a bound's fault continues the first. Its cycles stay, because they
            // may earn the score.
            let onward = line.get(self.moves.len()..).filter(|_| self.kind == FaultKind::Bound);
            let line = onward.map_or(line.clone(), |onward| [&moves, onward].concat());
            let (line, names) = name_moves(start, rules, &line, onward.is_none());
            lines.push(format!("{caption}: {names}"));
            lines.extend(states_along(start, rules, &line));
        }
        lines.extend(self.detail.lines().map(str::to_owned));
        Fault {
            kind: self.kind,
            moves,
            message: format!("{problem}\n  {}\n  to mend: {remedy}", lines.join("\n  ")),
        }
    }
}

/// A mistake in a game's rules. It prints the moves that lead to it, the states or values that
/// differ, and what to mend; `Debug` prints the same, so that `unwrap` is legible. Where
/// the moves are only indices, as in a puzzle from closures, it prints the states along them too.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault<M> {
    /// What kind of mistake it is.
    pub kind: FaultKind,
    /// The moves from the start that lead to it.
    pub moves: Vec<M>,
    message: String,
}

impl<M> Fault<M> {
    pub(super) fn untested(coverage: &Coverage) -> Self {
        let (problem, remedy) = FaultKind::Untested.advice();
        let message = format!("{problem}\n  {coverage}\n  to mend: {remedy}");
        Self { kind: FaultKind::Untested, moves: Vec::new(), message }
    }
}

impl<M> fmt::Display for Fault<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<M> fmt::Debug for Fault<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<M> std::error::Error for Fault<M> {}
