//! The promise of one bound on a line, and the fault of a play that beats it.

use std::fmt::Debug;

use super::fault::{FaultKind, RawFault};
use crate::game::GameState;
use crate::inspect::rules::Rules;

/// What one bound on the current line promises.
#[derive(Clone, Copy)]
pub(super) struct BoundClaim {
    /// The most that the whole play may gain.
    pub(super) gain: i128,
    pub(super) depth: usize,
    /// The index of the move whose `bound_from` this is, or `None` for `bound`.
    pub(super) from_move: Option<usize>,
}

impl BoundClaim {
    /// The fault of the play `line`, which scores `total`. The bound was given in `state`, where
    /// the play had scored `before`.
    pub(super) fn fault<G: GameState + Debug>(
        self,
        rules: &Rules<G>,
        state: &G,
        line: &[G::Move],
        before: i128,
        total: i128,
    ) -> RawFault<G::Move> {
        let Self { gain, depth, from_move } = self;
        let (bound, real) = (gain * rules.info.sign - before, total - before);
        let from_move = from_move.and_then(|index| (rules.moves)(state, index + 1).pop());
        let (name, advice) = match from_move {
            None => ("`bound`".into(), None),
            Some(mv) => (
                format!("`bound_from({})` or `cut_off`", (rules.move_name)(state, mv)),
                Some(&(
                    "a play beats `bound_from` or `cut_off`",
                    "lower it if you minimize, and raise it if you maximize; it covers every play through this move or a later one, with the move's own score and the end score",
                )),
            ),
        };
        let play = if depth == line.len() { "stopping at once" } else { "a play from there" };
        let detail = format!("{name} is {bound}, but {play} adds {real}\nin {state:?}");
        let other = (depth < line.len()).then(|| ("that play, from the start", line.to_vec()));
        RawFault { kind: FaultKind::Bound, advice, moves: line[..depth].to_vec(), detail, other }
    }
}
