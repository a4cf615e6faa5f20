//! One game type that stands in for any, so that `tree` needs no second copy of each search.
//!
//! It always maximizes, a move is a place in the game's list of moves, and a key is a 64-bit hash.

use std::ops::{Range, RangeInclusive};

use super::playable::Playable;
use crate::game::{Aim, GameState, Keyed, Player, Puzzle, TwoPlayer};
use crate::inspect::kind::Nature;
use crate::inspect::rules::Rules;

/// A game's iterator may be endless.
const MOST_MOVES: usize = 1 << 16;

/// What a search can ask of a position, in the game's own scores.
#[derive(Clone)]
struct Sight {
    moves: usize,
    end: Option<i128>,
    turn: Option<Player>,
    bound: Option<i128>,
    value_range: RangeInclusive<i32>,
    guess: i128,
    key: u64,
}

trait Steps<'a> {
    fn sight(&self) -> Sight;
    fn step(&self, mv: usize) -> i128;
    fn apply(&mut self, mv: usize);
    fn undo(&mut self, mv: usize);
    /// A copy that is only played forwards.
    fn duplicate(&self) -> Box<dyn Steps<'a> + 'a>;
    fn draw(&self) -> String;
    fn move_name(&self, mv: usize) -> String;
}

pub(super) struct Stepper<'a, G: Playable> {
    game: G,
    moves: Vec<G::Move>,
    /// The moves of each earlier position, and the way back to it.
    earlier: Vec<(Vec<G::Move>, G::Undo)>,
    rules: &'a Rules<G>,
}

fn moves_of<G: GameState>(game: &G) -> Vec<G::Move> {
    game.moves().into_iter().take(MOST_MOVES).collect()
}

impl<'a, G: Playable> Stepper<'a, G> {
    pub(super) fn stand_in(game: G, rules: &'a Rules<G>) -> StandIn<'a> {
        let steps = Box::new(Self { moves: moves_of(&game), game, earlier: Vec::new(), rules });
        StandIn {
            sight: steps.sight(),
            steps,
            nature: rules.kind().nature(),
            bytes: size_of::<Self>(),
        }
    }
}

impl<'a, G: Playable> Steps<'a> for Stepper<'a, G> {
    fn sight(&self) -> Sight {
        let (game, kind) = (&self.game, self.rules.kind());
        Sight {
            moves: self.moves.len(),
            end: kind.end(game),
            turn: kind.turn(game),
            bound: kind.bound(game),
            value_range: kind.value_range(game),
            guess: kind.guess(game),
            key: self.rules.key.as_ref().map_or(0, |key| (key.hash)(game)),
        }
    }

    fn step(&self, mv: usize) -> i128 {
        self.rules.kind().step(&self.game, self.moves[mv])
    }

    fn apply(&mut self, mv: usize) {
        let undo = self.game.apply(self.moves[mv]);
        self.earlier.push((std::mem::replace(&mut self.moves, moves_of(&self.game)), undo));
    }

    fn undo(&mut self, mv: usize) {
        if let Some((moves, undo)) = self.earlier.pop() {
            self.game.undo(moves[mv], undo);
            self.moves = moves;
        }
    }

    fn duplicate(&self) -> Box<dyn Steps<'a> + 'a> {
        Box::new(Self {
            game: self.game.clone(),
            moves: self.moves.clone(),
            earlier: Vec::new(),
            ..*self
        })
    }

    fn draw(&self) -> String {
        self.game.draw()
    }

    fn move_name(&self, mv: usize) -> String {
        self.game.move_name(self.moves[mv])
    }
}

pub(super) struct StandIn<'a> {
    steps: Box<dyn Steps<'a> + 'a>,
    sight: Sight,
    nature: Nature,
    bytes: usize,
}

impl StandIn<'_> {
    pub(super) fn draw(&self) -> String {
        anstream::adapter::strip_str(&self.steps.draw()).to_string()
    }

    pub(super) fn move_name(&self, mv: usize) -> String {
        self.steps.move_name(mv)
    }

    /// A score that does not fit becomes one that a search refuses as an overflow.
    fn gain(&self, score: i128) -> i64 {
        (score * self.nature.sign).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}

impl Clone for StandIn<'_> {
    fn clone(&self) -> Self {
        Self { steps: self.steps.duplicate(), sight: self.sight.clone(), ..*self }
    }
}

impl GameState for StandIn<'_> {
    type Move = usize;
    type Moves = Range<usize>;
    /// About as large as what it stands for, so that a long line meets the memory limit.
    type Undo = [u64; 16];

    fn moves(&self) -> Range<usize> {
        0..self.sight.moves
    }

    fn apply(&mut self, mv: usize) -> Self::Undo {
        self.steps.apply(mv);
        self.sight = self.steps.sight();
        [0; 16]
    }

    fn undo(&mut self, mv: usize, _: Self::Undo) {
        self.steps.undo(mv);
        self.sight = self.steps.sight();
    }

    fn heap_bytes(&self) -> usize {
        self.bytes
    }
}

impl Keyed for StandIn<'_> {
    type Key = u64;

    fn key(&self) -> u64 {
        self.sight.key
    }
}

impl Puzzle for StandIn<'_> {
    type Score = i64;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, mv: usize) -> i64 {
        self.gain(self.steps.step(mv))
    }

    fn end_score(&self) -> Option<i64> {
        self.sight.end.map(|end| self.gain(end))
    }

    /// Without a score, the first play ends the search, as it does with a bound of 0.
    fn bound(&self) -> Option<i64> {
        let unknown = if self.nature.is_scored { i64::MAX } else { 0 };
        Some(self.sight.bound.map_or(unknown, |bound| self.gain(bound)))
    }

    fn estimate(&self) -> i64 {
        self.gain(self.sight.guess)
    }
}

impl TwoPlayer for StandIn<'_> {
    fn turn(&self) -> Player {
        self.sight.turn.unwrap_or_default()
    }

    fn points(&self, mv: usize) -> i32 {
        self.steps.step(mv) as i32
    }

    fn result(&self) -> Option<i32> {
        self.sight.end.map(|result| result as i32)
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        self.sight.value_range.clone()
    }

    fn evaluate(&self) -> i32 {
        self.sight.guess as i32
    }
}
