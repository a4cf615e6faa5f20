//! `check` on the methods for repetition and selective search.

use gametree::{Check, Coverage, Fault, FaultKind, GameState, Keyed, Player, TwoPlayer, check};

use crate::seeds::seeds;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Variant {
    Sound,
    NeverEnds,
    LacksRepetitionDraws,
    RepetitionDrawsChanges,
    ResultReadsHistory,
    ResultReadsClock,
    NullMoveIsListed,
    NullMoveKeepsTheTurn,
    NullMoveKeepsTheKey,
    NullMoveIsNotUndone,
    NullMoveLeavesNoMove,
    NullMoveWhileForcing,
    NullMoveReadsClock,
    ForcingReadsClock,
}

const NULL: u8 = 0;
const CELLS: u8 = 6;
const BUDGET: u64 = 3000;

/// Two players move one token round a ring. Whoever lands on cell 0 wins.
#[derive(Clone, Debug, PartialEq)]
struct Ring {
    variant: Variant,
    at: u8,
    turn: Player,
    /// The positions before this one. Their number is the clock.
    history: Vec<(u8, Player)>,
    has_passed: bool,
}

impl GameState for Ring {
    type Move = u8;
    type Moves = Vec<u8>;
    type Undo = bool;

    fn moves(&self) -> Vec<u8> {
        match self.variant {
            _ if self.result().is_some() => vec![],
            Variant::NullMoveIsListed => vec![1, CELLS - 1, NULL],
            Variant::NullMoveLeavesNoMove if self.has_passed => vec![],
            _ => vec![1, CELLS - 1],
        }
    }

    fn apply(&mut self, step: u8) -> bool {
        self.history.push((self.at, self.turn));
        self.at = (self.at + step) % CELLS;
        if step == NULL && self.variant == Variant::NullMoveKeepsTheTurn {
            self.at = 2;
        } else {
            self.turn = self.turn.other();
        }
        std::mem::replace(&mut self.has_passed, step == NULL)
    }

    fn undo(&mut self, step: u8, had_passed: bool) {
        (self.at, self.turn) = self.history.pop().unwrap();
        if step != NULL || self.variant != Variant::NullMoveIsNotUndone {
            self.has_passed = had_passed;
        }
    }
}

impl Keyed for Ring {
    type Key = (u8, Player);

    fn key(&self) -> Self::Key {
        let is_stale = self.has_passed && self.variant == Variant::NullMoveKeepsTheKey;
        (self.at, if is_stale { self.turn.other() } else { self.turn })
    }

    fn restore_from_key(&mut self, key: &Self::Key) -> bool {
        (self.at, self.turn) = *key;
        self.variant == Variant::Sound
    }
}

impl TwoPlayer for Ring {
    fn turn(&self) -> Player {
        self.turn
    }

    fn points(&self, step: u8) -> i32 {
        assert!(step != NULL || self.variant == Variant::NullMoveIsListed, "it has no points");
        0
    }

    fn result(&self) -> Option<i32> {
        match self.variant {
            Variant::NeverEnds => None,
            _ if self.at == 0 => Some(self.turn.other().sign()),
            Variant::ResultReadsHistory if self.history.contains(&self.key()) => Some(0),
            Variant::ResultReadsClock if self.is_drawn_by_history() => Some(0),
            _ => None,
        }
    }

    fn repetition_draws(&self) -> bool {
        match self.variant {
            Variant::LacksRepetitionDraws | Variant::ResultReadsHistory => false,
            Variant::RepetitionDrawsChanges => self.at != 1,
            _ => true,
        }
    }

    fn is_drawn_by_history(&self) -> bool {
        self.history.len() >= 6
    }

    fn null_move(&self) -> Option<u8> {
        let is_offered = match self.variant {
            Variant::NullMoveWhileForcing => true,
            Variant::NullMoveReadsClock => self.at == 3 && self.history.len() < 4,
            _ => self.at == 3,
        };
        is_offered.then_some(NULL)
    }

    fn is_forcing(&self) -> bool {
        self.at == 2 && (self.variant != Variant::ForcingReadsClock || self.history.len() < 4)
    }
}

fn check_ring(variant: Variant, budget: Check) -> Result<Coverage, Fault<u8>> {
    let ring = Ring { variant, at: 3, turn: Player::First, history: Vec::new(), has_passed: false };
    check!(ring, budget.nodes(BUDGET))
}

#[test]
fn cycles_a_clock_and_null_moves_pass_a_strict_check() {
    for seed in seeds(10) {
        for variant in [Variant::Sound, Variant::NeverEnds] {
            let coverage = check_ring(variant, Check::new().seed(seed).strict()).unwrap();
            assert!(coverage.notes.is_empty(), "{variant:?}: {coverage}");
        }
    }
}

#[test]
fn planted_faults_are_found() {
    for (variant, kind, words) in [
        (Variant::RepetitionDrawsChanges, FaultKind::Repetition, "true at the start"),
        (Variant::ResultReadsHistory, FaultKind::Key, "`repetition_draws`"),
        (Variant::ResultReadsClock, FaultKind::Key, "`is_drawn_by_history`"),
        (Variant::NullMoveIsListed, FaultKind::NullMove, "is among the moves"),
        (Variant::NullMoveKeepsTheTurn, FaultKind::NullMove, "the same player"),
        (Variant::NullMoveKeepsTheKey, FaultKind::NullMove, "the key is the same"),
        (Variant::NullMoveIsNotUndone, FaultKind::Undo, "has_passed: true"),
        (Variant::NullMoveLeavesNoMove, FaultKind::Stuck, "has_passed: true"),
        (Variant::NullMoveWhileForcing, FaultKind::NullMove, "is offered while"),
        (Variant::NullMoveReadsClock, FaultKind::Key, "there is no `null_move`"),
        (Variant::ForcingReadsClock, FaultKind::Key, "`is_forcing` is false"),
    ] {
        let fault = check_ring(variant, Check::new()).unwrap_err();
        assert!(fault.kind == kind && fault.to_string().contains(words), "{variant:?}: {fault}");
    }
}

#[test]
fn a_cycle_without_repetition_draws_gets_a_note() {
    let coverage = check_ring(Variant::LacksRepetitionDraws, Check::new().strict()).unwrap();
    assert!(coverage.notes.iter().any(|note| note.contains("`repetition_draws`")), "{coverage}");
}

#[test]
fn a_game_without_end_keeps_near_the_budget() {
    for seed in seeds(10) {
        let nodes = check_ring(Variant::NeverEnds, Check::new().seed(seed)).unwrap().nodes;
        assert!(nodes.abs_diff(BUDGET) <= BUDGET / 2, "seed {seed}: {nodes} moves");
    }
}
