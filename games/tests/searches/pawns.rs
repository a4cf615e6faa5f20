//! A chess ending with locked pawns, in which the kings meet the same squares at every depth.

use gametree::{AlphaBeta, Bits, GameState, Keyed, MoveList, Player, Search, TwoPlayer};

/// Kings and pawns, White's first. A pawn that reaches the last rank wins, and a side with no move
/// draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Ending {
    kings: [u64; 2],
    pawns: [u64; 2],
    mover: usize,
}

fn sideways(cells: u64) -> u64 {
    (cells & 0x7f7f_7f7f_7f7f_7f7f) << 1 | (cells & 0xfefe_fefe_fefe_fefe) >> 1
}

fn forwards(cells: u64, side: usize) -> u64 {
    if side == 0 { cells << 8 } else { cells >> 8 }
}

fn around(cell: u64) -> u64 {
    let row = cell | sideways(cell);
    sideways(cell) | row << 8 | row >> 8
}

impl Ending {
    /// `8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w`, by Lasker and Reichhelm.
    fn new() -> Self {
        let cells = |cells: &[u8]| cells.iter().map(|cell| 1 << cell).sum();
        Self {
            kings: [1, 1 << 48],
            pawns: [cells(&[24, 27, 29, 35]), cells(&[32, 37, 43])],
            mover: 0,
        }
    }

    fn after(mut self, (from, to): (u8, u8)) -> Self {
        let (us, them) = (self.mover, 1 - self.mover);
        let piece =
            if self.kings[us] == 1 << from { &mut self.kings[us] } else { &mut self.pawns[us] };
        *piece ^= 1 << from | 1 << to;
        self.pawns[them] &= !(1 << to);
        Self { mover: them, ..self }
    }

    fn can_take_king(&self) -> bool {
        let us = self.mover;
        (around(self.kings[us]) | sideways(forwards(self.pawns[us], us))) & self.kings[1 - us] != 0
    }
}

impl GameState for Ending {
    type Move = (u8, u8);
    type Moves = MoveList<(u8, u8), 16>;
    type Undo = Self;

    fn moves(&self) -> Self::Moves {
        let (us, them) = (self.mover, 1 - self.mover);
        let empty = !(self.kings[0] | self.kings[1] | self.pawns[0] | self.pawns[1]);
        let targets = |from: u8| match (1 << from, forwards(1 << from, us)) {
            (king, _) if king == self.kings[us] => around(king) & !self.pawns[us],
            (_, ahead) => ahead & empty | sideways(ahead) & self.pawns[them],
        };
        let all = Bits::new(self.kings[us] | self.pawns[us])
            .flat_map(|from| Bits::new(targets(from)).map(move |to| (from, to)));
        all.filter(|&mv| !self.after(mv).can_take_king()).collect()
    }

    fn apply(&mut self, mv: (u8, u8)) -> Self {
        std::mem::replace(self, self.after(mv))
    }

    fn undo(&mut self, _: (u8, u8), before: Self) {
        *self = before;
    }
}

impl Keyed for Ending {
    type Key = Self;

    fn key(&self) -> Self {
        *self
    }
}

impl TwoPlayer for Ending {
    fn turn(&self) -> Player {
        [Player::First, Player::Second][self.mover]
    }

    fn result(&self) -> Option<i32> {
        match (self.pawns[0] >> 56, self.pawns[1] & 0xff) {
            (0, 0) => self.moves().is_empty().then_some(0),
            (0, _) => Some(-10),
            _ => Some(10),
        }
    }

    fn evaluate(&self) -> i32 {
        self.pawns[0].count_ones() as i32 - self.pawns[1].count_ones() as i32
    }

    fn move_slot(&self, (from, to): (u8, u8)) -> Option<u16> {
        Some(64 * u16::from(from) + u16::from(to))
    }
}

#[test]
fn a_deeper_table_entry_serves_a_shallower_probe() {
    let search =
        |depth| AlphaBeta::new().memoized().depth(depth).search(&mut Ending::new()).unwrap();
    let (shallow, deep) = (search(20), search(30));
    println!("{} nodes to depth 20, and {} to 30", shallow.stats.nodes, deep.stats.nodes);
    assert!(shallow.stats.nodes < 30_000, "{shallow:?}");
    // Only Kb1 wins a pawn.
    assert!(deep.answer.moves[0] == (0, 1) && deep.answer.value > 1, "{deep:?}");
}
