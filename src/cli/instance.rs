//! One instance of the input, and the moves that have been played on it.

use std::ops::Range;

use fastrand::Rng;

use super::dyn_game::BoxedGame;
use super::found::{AnyAnswer, Outcome};
use super::plan::Plan;
use crate::game::Turn;
use crate::inspect::general_view::Reward;
use crate::run::{Error, Report};
use crate::walk::{Mover, sample_index};

/// The most outcomes of a chance node that are listed.
const MAX_OUTCOMES: usize = 1 << 24;

pub(super) struct Instance<'a> {
    pub(super) game: BoxedGame<'a>,
    /// The line of the input on which the instance starts.
    pub(super) line: u64,
    /// The sum of the rewards of the moves that were played, such as those of `--after`.
    pub(super) earned: Reward,
}

impl<'a> Instance<'a> {
    pub(super) fn new(game: BoxedGame<'a>, line: u64) -> Self {
        Self { game, line, earned: Reward::default() }
    }

    pub(super) fn duplicate(&self) -> Self {
        Self { game: self.game.duplicate(), line: self.line, earned: self.earned.clone() }
    }

    pub(super) fn search(&mut self, plan: &Plan) -> Outcome<usize> {
        self.game.searcher()(plan)
    }

    /// The end score or result, if a play may stop here.
    pub(super) fn end(&self) -> Option<i128> {
        self.game.facts(0).end
    }

    /// It is `None` in a puzzle, and in a general game that is over.
    pub(super) fn mover(&self) -> Option<Mover> {
        let facts = self.game.facts(0);
        match facts.general.map(|general| general.turn) {
            Some(Turn::Player(player)) => Some(Mover::Player(player)),
            Some(Turn::Chance) => Some(Mover::Chance),
            _ => facts.turn.map(|player| Mover::Player(player as usize)),
        }
    }

    /// Lists the moves that a person may make, or the outcomes, and returns their names.
    pub(super) fn legal_move_names(&mut self) -> Vec<String> {
        let facts = self.game.facts(0);
        // A puzzle may go on from a position where a play could stop.
        let is_puzzle = facts.turn.is_none() && facts.general.is_none();
        let moves = match facts.general.map(|general| general.turn) {
            _ if facts.end.is_some() && !is_puzzle => 0..0,
            Some(Turn::Chance) => self.game.list_moves(MAX_OUTCOMES),
            _ => self.game.list_legal_moves(),
        };
        moves.map(|mv| self.game.move_name(mv)).collect()
    }

    /// Lists the outcomes, and draws one of them.
    pub(super) fn roll(&mut self, rng: &mut Rng) -> Result<usize, Error> {
        let outcomes = self.game.list_moves(MAX_OUTCOMES);
        let general = self.game.facts(MAX_OUTCOMES).general.filter(|_| !outcomes.is_empty());
        Ok(sample_index(general.ok_or(Error::NoOutcome)?.probabilities(), 1.0, rng))
    }

    /// Plays a listed move, and returns its score.
    pub(super) fn play(&mut self, mv: usize) -> i128 {
        let reward = self.game.reward(mv);
        self.earned = self.earned.plus(&reward);
        self.game.play(mv);
        reward.score
    }

    /// Goes back to the position that was read. Returns the played moves, and their rewards.
    pub(super) fn rewind(&mut self) -> (Range<usize>, Reward) {
        (self.game.rewind(), std::mem::take(&mut self.earned))
    }

    /// Goes back to the position that was read, and puts the played moves in front of the answer.
    pub(super) fn rewind_with(&mut self, report: &mut Report<AnyAnswer<usize>>) {
        let (played, earned) = self.rewind();
        report.stats.bound = report.stats.bound.map(|bound| bound + earned.score);
        if let Some(Error::WrongBound { index, .. }) = report.fault.as_deref_mut() {
            *index += played.len();
        }
        let extend = |score: &mut Option<i128>, moves: &mut Vec<usize>| {
            *score = score.map(|score| score + earned.score);
            moves.splice(..0, played.clone());
        };
        match &mut report.answer {
            AnyAnswer::Line(score, moves) => extend(score, moves),
            AnyAnswer::Lines(lines) => {
                for (score, moves) in lines {
                    extend(score, moves);
                }
            }
            AnyAnswer::Advice(value, moves) => {
                *value = value.plus(&earned.payoffs);
                extend(&mut None, moves);
            }
            AnyAnswer::Nothing | AnyAnswer::Count(_) | AnyAnswer::WithNote(..) => {}
        }
    }
}
