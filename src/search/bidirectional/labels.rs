//! The two search trees, and the play through a position that both have reached.

use super::expander::Expander;
use crate::game::{Keyed, Puzzle, Widen};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{ChargedVec, Halt, Limit, Limiter, Memory, SearchFault, try_collect};
use crate::table::ClosedSet;
use crate::walk::line_from;

/// The index of the search from the start.
pub(super) const FORWARD: usize = 0;
/// The index of the search from the goal.
pub(super) const BACKWARD: usize = 1;

/// The best line so far from one end to a position.
///
/// It holds no move, because mirror images share a label and have different names for their moves.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Label {
    pub(super) gain: i64,
    /// The number of the position before the last move, or [`NO_PARENT`].
    pub(super) parent: u32,
}

pub(super) const NO_PARENT: u32 = u32::MAX;

/// A move that a line needs: the number of the position that it leads to, and its gain.
type Edge = (u32, i128);

/// A label from each end for each position. Both ends share the closed set, so one probe finds a
/// duplicate and also a meeting.
pub(super) struct Labels<G: Keyed> {
    pub(super) closed: ClosedSet<G::Key, ()>,
    pub(super) by_number: ChargedVec<[Label; 2]>,
}

impl<G: Puzzle + Keyed + Clone> Labels<G> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { closed: ClosedSet::new(memory), by_number: ChargedVec::new(memory) }
    }

    /// The number of a position. A new position is not yet reached from either end.
    #[inline(always)]
    pub(super) fn number(&mut self, game: &G, limiter: &mut Limiter) -> Result<u32, Limit> {
        let (number, known) = self.closed.insert(game, (), |()| false, limiter)?;
        if known.is_none() {
            self.by_number.push([Label { gain: NO_PLAY, parent: NO_PARENT }; 2])?;
        }
        Ok(number)
    }

    /// The move that takes back the last move of the line from one end to a position.
    #[inline(always)]
    pub(super) fn edge_to_parent(&self, side: usize, number: u32) -> Option<Edge> {
        let Label { gain, parent } = self.by_number[number as usize][side];
        let before = self.by_number.get(parent as usize)?[side].gain;
        Some((parent, gain::between::<G>(before, gain)))
    }

    /// Plays from `start` through the position `meeting` to the goal, and returns the moves. If
    /// `tests_meeting` is set, the move into `meeting` must be reversible. The search has tested
    /// the moves before that one, and playing the moves after it tests those.
    pub(super) fn trace(
        &self,
        start: &G,
        meeting: u32,
        tests_meeting: bool,
        expander: &mut impl Expander<G>,
        mut limiter: Limiter,
    ) -> Result<Vec<G::Move>, Halt> {
        let mut play = |game: &mut G, (to, gain): Edge, is_goal| {
            let found = expander.find_child(game, is_goal, |child, score| {
                limiter.tick()?;
                Ok(gain::orient::<G>(score.to_wide()) == gain
                    && self.closed.key(to) == Some(&child.key()))
            });
            found?.ok_or(Halt::Fault(SearchFault::OneWayMove))
        };
        let first_half = line_from(meeting, |number| {
            let (parent, gain) = self.edge_to_parent(FORWARD, number)?;
            Some(((number, gain), parent))
        })?;
        let onward = |number| self.edge_to_parent(BACKWARD, number);
        let second_half = std::iter::successors(onward(meeting), |&(number, _)| onward(number));
        let second_half = try_collect(second_half)?;

        let (mut game, mut moves) = (start.clone(), Vec::new());
        moves.try_reserve_exact(first_half.len() + second_half.len()).or(Err(Limit::Memory))?;
        for edge in first_half {
            moves.push(play(&mut game, edge, false)?);
        }
        if let Some(back) = self.edge_to_parent(FORWARD, meeting).filter(|_| tests_meeting) {
            play(&mut game.clone(), back, second_half.is_empty())?;
        }
        for edge in second_half {
            moves.push(play(&mut game, edge, false)?);
        }
        Ok(moves)
    }
}
