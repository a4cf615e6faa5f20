//! `check` finds planted bugs, and raises no false alarm.

use std::cell::Cell;
use std::ops::RangeInclusive;

use fastrand::Rng;
use gametree::{Aim, Check, FaultKind, GameState, Keyed, Player, Puzzle, TwoPlayer, check};

use crate::graph::Graph;
use crate::seeds::seeds;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    UndoForgetsAField,
    UndoFailsDeep,
    UndoFailsForARareMove,
    UndoLeavesAStaleCache,
    MovesChange,
    MovesChangeDeep,
    ApplyPanicsDeep,
    ScorePanicsAtTheEnd,
    KeyLacksMovesLeft,
    KeyLacksTheTurn,
    KeyLacksARareFlag,
    KeyIsTruncated,
    BoundTooLow,
    BoundForgetsTheEndScore,
    BoundFailsDeep,
    BoundForgetsStoppingAtOnce,
    RangeTooTight,
    RangeFromTheWrongSide,
    StuckAtTheEnd,
    StuckRarely,
}

/// A token walks 60 moves round a ring of 7 cells, and scores each cell that it lands on. A move
/// of 3 onto cell 0 takes a lantern, which is worth 5 at the end.
#[derive(Clone, Debug)]
struct Walk {
    bug: Bug,
    at: u32,
    left: u32,
    lantern: bool,
    turn: Player,
    /// Left out of equality, as a cache would be.
    cached_at: u32,
    calls: Cell<u32>,
}

impl PartialEq for Walk {
    fn eq(&self, other: &Self) -> bool {
        (self.at, self.left, self.lantern, self.turn)
            == (other.at, other.left, other.lantern, other.turn)
    }
}

impl Walk {
    fn new(bug: Bug) -> Self {
        Self {
            bug,
            at: 1,
            left: 60,
            lantern: false,
            turn: Player::First,
            cached_at: 1,
            calls: Cell::new(0),
        }
    }

    fn gain(&self, step: u32) -> i32 {
        ((self.cached_at + step) % 7) as i32
    }

    fn prize(&self) -> i32 {
        if self.lantern { 5 } else { 1 }
    }
}

/// The walk as a puzzle or, with `TWO_PLAYERS`, for two players of whom the one who moves 2 moves
/// again.
#[derive(Clone, Debug, PartialEq)]
struct WalkGame<const TWO_PLAYERS: bool>(Walk);

impl<const TWO_PLAYERS: bool> GameState for WalkGame<TWO_PLAYERS> {
    type Move = u32;
    type Moves = Vec<u32>;
    type Undo = (u32, bool, Player);

    fn moves(&self) -> Vec<u32> {
        let walk = &self.0;
        walk.calls.set(walk.calls.get() + 1);
        let is_unstable =
            walk.bug == Bug::MovesChange || walk.bug == Bug::MovesChangeDeep && walk.left == 9;
        match walk.left {
            0 => vec![],
            20 if walk.bug == Bug::StuckRarely && walk.at == 4 => vec![],
            _ if is_unstable && walk.calls.get().is_multiple_of(2) => vec![3, 2, 1],
            _ => vec![1, 2, 3],
        }
    }

    fn apply(&mut self, step: u32) -> Self::Undo {
        let walk = &mut self.0;
        assert!(walk.bug != Bug::ApplyPanicsDeep || walk.left != 7 || walk.at != 2, "planted");
        let before = (walk.at, walk.lantern, walk.turn);
        (walk.at, walk.left) = ((walk.at + step) % 7, walk.left - 1);
        walk.cached_at = walk.at;
        walk.lantern ^= step == 3 && walk.at == 0;
        if TWO_PLAYERS && step != 2 {
            walk.turn = walk.turn.other();
        }
        before
    }

    fn undo(&mut self, step: u32, (at, lantern, turn): Self::Undo) {
        let walk = &mut self.0;
        let forgets = match walk.bug {
            Bug::UndoForgetsAField => true,
            Bug::UndoFailsDeep => walk.left < 10,
            Bug::UndoFailsForARareMove => walk.left == 30 && step == 3,
            _ => false,
        };
        (walk.at, walk.left, walk.turn) = (at, walk.left + 1, turn);
        if !forgets {
            walk.lantern = lantern;
        }
        if walk.bug != Bug::UndoLeavesAStaleCache {
            walk.cached_at = at;
        }
    }
}

impl<const TWO_PLAYERS: bool> Keyed for WalkGame<TWO_PLAYERS> {
    type Key = (u32, u32, bool, Player);

    fn key(&self) -> Self::Key {
        let Walk { bug, at, left, lantern, turn, .. } = self.0;
        match bug {
            Bug::KeyLacksMovesLeft => (at, 0, lantern, turn),
            Bug::KeyLacksTheTurn => (at, left, lantern, Player::First),
            Bug::KeyLacksARareFlag => (at, left, false, turn),
            Bug::KeyIsTruncated => (at % 4, left, lantern, turn),
            _ => (at, left, lantern, turn),
        }
    }
}

impl Puzzle for WalkGame<false> {
    type Score = i32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, step: u32) -> i32 {
        self.0.gain(step)
    }

    fn end_score(&self) -> Option<i32> {
        assert!(self.0.bug != Bug::ScorePanicsAtTheEnd || self.0.left > 0, "planted");
        match self.0.left {
            0 => Some(self.0.prize()),
            25 if self.0.bug == Bug::BoundForgetsStoppingAtOnce => Some(1000),
            _ => None,
        }
    }

    fn bound(&self) -> Option<i32> {
        let left = self.0.left as i32;
        match self.0.bug {
            Bug::BoundTooLow => Some(2 * left + 5),
            Bug::BoundForgetsTheEndScore => Some(6 * left),
            Bug::BoundFailsDeep if left == 4 => Some(22),
            Bug::BoundForgetsStoppingAtOnce if left > 25 => None,
            _ => Some(6 * left + 5),
        }
    }
}

impl TwoPlayer for WalkGame<true> {
    fn turn(&self) -> Player {
        self.0.turn
    }

    fn points(&self, step: u32) -> i32 {
        self.0.gain(step) * self.0.turn.sign()
    }

    fn result(&self) -> Option<i32> {
        (self.0.left == 0 && self.0.bug != Bug::StuckAtTheEnd).then(|| self.0.prize())
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        let reach = 6 * self.0.left as i32;
        match self.0.bug {
            Bug::RangeTooTight => 1 - reach / 3..=5 + reach / 3,
            Bug::RangeFromTheWrongSide if self.0.turn == Player::Second => -5 - reach..=reach - 1,
            _ => 1 - reach..=5 + reach,
        }
    }
}

#[test]
fn planted_bugs_in_a_puzzle_are_found() {
    assert!(
        check!(WalkGame::<false>(Walk::new(Bug::None)), Check::new().nodes(10_000))
            .unwrap()
            .notes
            .is_empty()
    );
    for (bug, kind) in [
        (Bug::UndoForgetsAField, FaultKind::Undo),
        (Bug::UndoFailsDeep, FaultKind::Undo),
        (Bug::UndoFailsForARareMove, FaultKind::Undo),
        (Bug::UndoLeavesAStaleCache, FaultKind::Undo),
        (Bug::MovesChange, FaultKind::Unrepeatable),
        (Bug::MovesChangeDeep, FaultKind::Unrepeatable),
        (Bug::ApplyPanicsDeep, FaultKind::Panic),
        (Bug::ScorePanicsAtTheEnd, FaultKind::Panic),
        (Bug::KeyLacksMovesLeft, FaultKind::Key),
        (Bug::KeyLacksARareFlag, FaultKind::Key),
        (Bug::KeyIsTruncated, FaultKind::Key),
        (Bug::BoundTooLow, FaultKind::Bound),
        (Bug::BoundForgetsTheEndScore, FaultKind::Bound),
        (Bug::BoundFailsDeep, FaultKind::Bound),
        (Bug::BoundForgetsStoppingAtOnce, FaultKind::Bound),
    ] {
        assert_eq!(
            check!(WalkGame::<false>(Walk::new(bug))).map_err(|fault| fault.kind),
            Err(kind),
            "{bug:?}"
        );
    }
}

#[test]
fn planted_bugs_in_a_two_player_game_are_found() {
    assert!(
        check!(WalkGame::<true>(Walk::new(Bug::None)), Check::new().nodes(10_000))
            .unwrap()
            .notes
            .is_empty()
    );
    for (bug, kind) in [
        (Bug::KeyLacksTheTurn, FaultKind::Key),
        (Bug::KeyLacksMovesLeft, FaultKind::Key),
        (Bug::KeyIsTruncated, FaultKind::Key),
        (Bug::RangeTooTight, FaultKind::ValueRange),
        (Bug::RangeFromTheWrongSide, FaultKind::ValueRange),
        (Bug::StuckAtTheEnd, FaultKind::Stuck),
        (Bug::StuckRarely, FaultKind::Stuck),
    ] {
        assert_eq!(
            check!(WalkGame::<true>(Walk::new(bug))).map_err(|fault| fault.kind),
            Err(kind),
            "{bug:?}"
        );
    }
}

#[test]
fn a_fault_has_a_short_line_that_reproduces_it() {
    let mut game = WalkGame::<false>(Walk::new(Bug::UndoForgetsAField));
    let fault = check!(&mut game).unwrap_err();
    assert_eq!(fault.moves, [3, 3]);
    for part in ["moves: 3 3", "lantern: false", "lantern: true", "to mend:"] {
        assert!(fault.to_string().contains(part), "{fault}");
    }
    assert!(!fault.to_string().contains("states:"), "these moves have names: {fault}");
}

/// A corridor of 150 cells with a door in the middle, whose key lies at the left end.
#[derive(Clone, Debug, PartialEq)]
struct Corridor {
    at: u32,
    has_key: bool,
}

impl GameState for Corridor {
    type Move = u32;
    type Moves = Vec<u32>;
    type Undo = Self;

    fn moves(&self) -> Vec<u32> {
        [self.at.wrapping_sub(1), self.at + 1]
            .into_iter()
            .filter(|&to| to < if self.has_key { 150 } else { 75 })
            .collect()
    }

    fn apply(&mut self, to: u32) -> Self {
        std::mem::replace(self, Self { at: to, has_key: self.has_key || to == 0 })
    }

    fn undo(&mut self, _: u32, before: Self) {
        *self = before;
    }
}

impl Keyed for Corridor {
    type Key = u32;

    fn key(&self) -> u32 {
        self.at
    }
}

#[test]
fn an_item_left_out_of_the_key_is_found_far_from_the_start() {
    for seed in seeds(5) {
        let fault =
            check!(Corridor { at: 50, has_key: false }, Check::new().seed(seed)).unwrap_err();
        assert!(fault.kind == FaultKind::Key && fault.moves.len() < 200, "{fault}");
    }
}

/// Checks a game as a puzzle only, although `Graph` is also a two-player game.
pub fn check_puzzle(
    game: &(impl Puzzle + Keyed + Clone + PartialEq + std::fmt::Debug),
    budget: Check,
) -> Vec<String> {
    check!(game, budget).unwrap().notes
}

/// Checks a game as a two-player game only.
pub fn check_two_player(
    game: &(impl TwoPlayer + Keyed + Clone + PartialEq + std::fmt::Debug),
    budget: Check,
) -> Vec<String> {
    check!(game, budget).unwrap().notes
}

#[test]
fn sound_games_raise_no_alarm() {
    for seed in seeds(1000) {
        let (rng, budget) = (&mut Rng::with_seed(seed), || Check::new().nodes(1500).seed(seed));
        check_puzzle(&Graph::<true>::puzzle(rng, 30), budget());
        check_puzzle(&Graph::<false>::maze(rng, 12, 0), budget());
        check_two_player(&Graph::<true>::two_player(rng, 30), budget());
    }
}
