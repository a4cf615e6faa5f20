//! The tests that need only one position, and not the line that leads to it.

use std::fmt::Debug;

use super::fault::{FaultKind, RawFault};
use super::general;
use super::size::{MAX_CHECKED_MOVES, is_truncated};
use crate::game::GameState;
use crate::inspect::rules::Rules;
use crate::inspect::view::View;

/// A position, and the start with which it is compared. Its faults have no moves yet.
pub(super) struct PositionTest<'a, G: GameState> {
    pub(super) rules: &'a Rules<G>,
    pub(super) start: &'a G,
    pub(super) game: &'a G,
    pub(super) view: &'a View<G::Move>,
}

impl<G: GameState + Clone + PartialEq + Debug> PositionTest<'_, G> {
    fn fault(&self, kind: FaultKind, detail: &str) -> RawFault<G::Move> {
        let detail = format!("{detail}\nin {:?}", self.game).trim_start().into();
        RawFault { kind, advice: None, moves: Vec::new(), detail, other: None }
    }

    /// Tests the moves, outcomes, payoffs, priors and null move, and that a second look gives the
    /// same view.
    pub(super) fn test_view(&self) -> Result<(), RawFault<G::Move>> {
        let (view, moves) = (self.view, &self.view.moves);
        if let Some(difference) = view.difference(&self.rules.view(self.game, MAX_CHECKED_MOVES)) {
            return Err(self.fault(FaultKind::Unrepeatable, &difference));
        }
        if view.turn.is_some() && view.end.is_none() && moves.is_empty() {
            return Err(self.fault(FaultKind::Stuck, ""));
        }
        if let Some(general) = &view.general
            && let Some((kind, detail)) = general::find_fault(general, self.rules.info)
        {
            return Err(self.fault(kind, &detail));
        }
        let mut priors = moves.iter().zip(&view.priors);
        if let Some((mv, prior)) = priors.find(|(_, prior)| !(0.0..f32::INFINITY).contains(*prior))
        {
            return Err(self.fault(FaultKind::Prior, &format!("the prior of {mv:?} is {prior}")));
        }
        if let Some(mv) = view.noisy().iter().find(|mv| !is_truncated(view) && !moves.contains(mv))
        {
            let detail = format!("{mv:?} is noisy, but the moves are {moves:?}");
            return Err(self.fault(FaultKind::NoisyMove, &detail));
        }
        let Some(mv) = view.null_move else { return Ok(()) };
        let detail = if moves.contains(&mv) {
            format!("the null move {mv:?} is among the moves")
        } else if view.is_forcing {
            format!("the null move {mv:?} is offered while `is_forcing` is true")
        } else {
            return Ok(());
        };
        Err(self.fault(FaultKind::NullMove, &detail))
    }

    /// Tests the position after a null move against the state and the view before it.
    pub(super) fn test_null_move(
        &self,
        before: &G,
        view_before: &View<G::Move>,
    ) -> Result<(), RawFault<G::Move>> {
        let detail = if self.view.turn == view_before.turn && self.view.end.is_none() {
            "the same player is to move after the null move"
        } else if (self.rules.have_same_key)(before, self.game) {
            "the key is the same after the null move"
        } else {
            return Ok(());
        };
        Err(self.fault(FaultKind::NullMove, detail))
    }

    /// `at_start` is what `repetition_draws` says of the start.
    pub(super) fn test_repetition_draws(&self, at_start: bool) -> Result<(), RawFault<G::Move>> {
        if self.view.repetition_draws == at_start {
            return Ok(());
        }
        Err(self.fault(FaultKind::Repetition, &format!("it is {at_start} at the start, but not")))
    }

    /// `first_len` is the `len` of the first dense key that the game gave.
    pub(super) fn test_dense_key(
        &self,
        first_len: &mut Option<usize>,
    ) -> Result<(), RawFault<G::Move>> {
        let Some((index, len)) = self.view.dense_key else { return Ok(()) };
        let first = *first_len.get_or_insert(len);
        if index < len && len == first {
            return Ok(());
        }
        let detail = format!("`dense_key` is ({index}, {len}), and its first `len` was {first}");
        let advice = Some(&(
            "a `dense_key` does not fit its array",
            "keep every index below `len`, and `len` the same for every position",
        ));
        Err(RawFault { advice, ..self.fault(FaultKind::Key, &detail) })
    }

    /// Tests that the key turns the start into this position, or into one with the same view.
    /// Returns whether the two states are equal.
    pub(super) fn test_restore_from_key(&self) -> Result<bool, RawFault<G::Move>> {
        let mut restored = self.start.clone();
        let detail = if !(self.rules.restore_from_key_of)(&mut restored, self.game) {
            "it returns `false` for some keys only".into()
        } else if restored == *self.game {
            return Ok(true);
        } else {
            let mut view = self.rules.view(&restored, MAX_CHECKED_MOVES);
            // A key leaves out the history, so it cannot restore it.
            view.facts.is_drawn_by_history = self.view.is_drawn_by_history;
            let Some(difference) = self.view.difference(&view) else { return Ok(false) };
            format!("it gives {restored:?}, so {difference}")
        };
        let advice = Some(&(
            "`restore_from_key` does not give the position of its key",
            "put the whole position into the key, and restore all of it for every key",
        ));
        Err(RawFault { advice, ..self.fault(FaultKind::Key, &detail) })
    }
}
