//! Finds the winner of Clobber: a stone takes an enemy stone beside it, and the last move wins.

use std::ops::RangeInclusive;

use ahash::AHashMap;
use gametree::{AlphaBeta, Bits, GameState, Keyed, MoveList, Player, TwoPlayer};

use crate::cases::{case, each, ours};
use crate::{Case, Target};

/// Each row takes eight bits, so that no step wraps into the next row.
#[derive(Clone, Copy)]
struct Clobber {
    mine: u64,
    theirs: u64,
    turn: Player,
}

fn boards() -> Vec<Clobber> {
    let board = |(rows, columns): (u32, u32)| {
        let cells: u64 = (0..rows).map(|row| ((1 << columns) - 1) << (8 * row)).sum();
        let mine = cells & 0xaa55_aa55_aa55_aa55;
        Clobber { mine, theirs: cells ^ mine, turn: Player::First }
    };
    [(4, 5), (3, 7)].map(board).into()
}

fn neighbours(cells: u64) -> u64 {
    cells << 1 | cells >> 1 | cells << 8 | cells >> 8
}

impl Clobber {
    fn after(self, (from, to): (u8, u8)) -> Self {
        let (mine, theirs) = (self.theirs ^ 1 << to, self.mine ^ 1 << from | 1 << to);
        Self { mine, theirs, turn: self.turn.other() }
    }
}

impl GameState for Clobber {
    type Move = (u8, u8);
    type Moves = MoveList<(u8, u8), 40>;
    type Undo = Self;

    fn moves(&self) -> Self::Moves {
        let mut moves = MoveList::new();
        for from in Bits::new(self.mine & neighbours(self.theirs)) {
            for to in Bits::new(self.theirs & neighbours(1 << from)) {
                moves.push((from, to));
            }
        }
        moves
    }

    fn apply(&mut self, mv: (u8, u8)) -> Self {
        std::mem::replace(self, self.after(mv))
    }

    fn undo(&mut self, _: (u8, u8), before: Self) {
        *self = before;
    }
}

impl TwoPlayer for Clobber {
    fn turn(&self) -> Player {
        self.turn
    }

    fn result(&self) -> Option<i32> {
        (self.mine & neighbours(self.theirs) == 0).then(|| -self.turn.sign())
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        -1..=1
    }
}

impl Keyed for Clobber {
    /// The number of stones gives the turn.
    type Key = (u64, u64);

    fn key(&self) -> (u64, u64) {
        (self.mine, self.theirs)
    }
}

fn mover_wins(game: Clobber, known: &mut AHashMap<(u64, u64), bool>) -> bool {
    if game.result().is_some() {
        return false;
    } else if let Some(&wins) = known.get(&game.key()) {
        return wins;
    }
    let wins = game.moves().iter().any(|&mv| !mover_wins(game.after(mv), known));
    known.insert(game.key(), wins);
    wins
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "ordinary: clobber",
        Target::AtMost(1.3),
        &[
            ("memoized AlphaBeta", || ours(boards(), AlphaBeta::new().memoized())),
            ("negamax with an ahash map", || {
                each(
                    boards(),
                    |&mut game| if mover_wins(game, &mut AHashMap::new()) { 1 } else { -1 },
                )
            }),
        ],
    )]
}
