//! Sudoku. It demonstrates a [`Trail`] as the undo. The search branches where there are fewest
//! choices (minimum remaining values): on the candidates of a cell, or on the places of a digit in
//! a row, column or box.

mod text;

use gametree::{Aim, Bits, GameState, Keyed, Mark, MoveList, Puzzle, Trail};

/// Bits 1 to 9 of a cell are its candidates. This bit says that the cell is filled with its only
/// candidate.
const FILLED: u16 = 1;
const ANY_DIGIT: u16 = 0b11_1111_1110;

/// The other cells in each cell's row, column and box.
const PEERS: [[u8; 20]; 81] = {
    let mut peers = [[0; 20]; 81];
    let (mut pair, mut found) = (0, 0);
    while pair < 81 * 81 {
        let (cell, other) = (pair / 81, pair % 81);
        let same_box = cell / 27 == other / 27 && cell % 9 / 3 == other % 9 / 3;
        if cell != other && (cell / 9 == other / 9 || cell % 9 == other % 9 || same_box) {
            peers[cell][found % 20] = other as u8;
            found += 1;
        }
        pair += 1;
    }
    peers
};

/// The cells of each row, column and box.
const UNITS: [[u8; 9]; 27] = {
    let (mut units, mut cell) = ([[0; 9]; 27], 0);
    while cell < 81 {
        let (row, column) = (cell / 9, cell % 9);
        units[row][column] = cell as u8;
        units[9 + column][row] = cell as u8;
        units[18 + row / 3 * 3 + column / 3][row % 3 * 3 + column % 3] = cell as u8;
        cell += 1;
    }
    units
};

/// Writing a digit into a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    /// Nine times the row plus the column, both from 0.
    pub cell: u8,
    /// From 1 to 9.
    pub digit: u8,
}

/// A partly filled grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sudoku {
    cells: Trail<u16>,
}

impl Sudoku {
    /// The digit in each cell, row by row, or 0.
    #[must_use]
    pub fn digits(&self) -> [u8; 81] {
        std::array::from_fn(|cell| match self.cells[cell] {
            bits if bits & FILLED == 0 => 0,
            bits => bits.ilog2() as u8,
        })
    }

    fn empty_cells(&self) -> impl Iterator<Item = u8> {
        (0..81).filter(|&cell| self.cells[usize::from(cell)] & FILLED == 0)
    }

    /// Three sets of digits of a unit: those with at least two places, those with at least three,
    /// and those already filled in.
    fn digit_counts(&self, unit: &[u8; 9]) -> [u16; 3] {
        let [mut once, mut twice, mut thrice, mut written] = [0; 4];
        for &cell in unit {
            let digits = self.cells[usize::from(cell)];
            thrice |= twice & digits;
            twice |= once & digits;
            once |= digits;
            written |= digits * (digits & FILLED);
        }
        [twice, thrice, written].map(|digits| digits & ANY_DIGIT)
    }

    fn places(&self, unit: &[u8; 9], digit: u8) -> impl Iterator<Item = Placement> {
        let has_digit = move |&&cell: &&u8| self.cells[usize::from(cell)] & 1 << digit != 0;
        unit.iter().filter(has_digit).map(move |&cell| Placement { cell, digit })
    }

    fn placements(&self, cell: u8) -> impl Iterator<Item = Placement> + use<> {
        Bits::new(self.cells[usize::from(cell)].into()).map(move |digit| Placement { cell, digit })
    }
}

impl GameState for Sudoku {
    type Move = Placement;
    type Moves = MoveList<Placement, 9>;
    type Undo = Mark;

    fn moves(&self) -> Self::Moves {
        let mut fewest_candidates = (u32::MAX, 0);
        for cell in self.empty_cells() {
            let candidates = self.cells[usize::from(cell)];
            if candidates & candidates.wrapping_sub(1) == 0 {
                return self.placements(cell).collect();
            }
            fewest_candidates = fewest_candidates.min((candidates.count_ones(), cell));
        }
        let mut with_two_places = None;
        for unit in &UNITS {
            let [twice, thrice, written] = self.digit_counts(unit);
            if let Some(digit) = Bits::new((ANY_DIGIT & !(twice | written)).into()).next() {
                return self.places(unit, digit).collect();
            }
            with_two_places = with_two_places
                .or(Bits::new((twice & !thrice).into()).next().map(|digit| (unit, digit)));
        }
        match (fewest_candidates, with_two_places) {
            ((u32::MAX, _), _) => MoveList::new(),
            ((3.., _), Some((unit, digit))) => self.places(unit, digit).collect(),
            ((_, cell), _) => self.placements(cell).collect(),
        }
    }

    fn apply(&mut self, Placement { cell, digit }: Placement) -> Mark {
        let mark = self.cells.mark();
        self.cells.set(cell.into(), 1 << digit | FILLED);
        for peer in PEERS[usize::from(cell)].map(usize::from) {
            if self.cells[peer] & 1 << digit != 0 {
                self.cells.set(peer, self.cells[peer] & !(1 << digit));
            }
        }
        mark
    }

    fn undo(&mut self, _: Placement, mark: Mark) {
        self.cells.rewind(mark);
    }
}

impl Puzzle for Sudoku {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: Placement) {}

    fn end_score(&self) -> Option<()> {
        self.empty_cells().next().is_none().then_some(())
    }
}

impl Keyed for Sudoku {
    type Key = [u8; 81];

    fn key(&self) -> [u8; 81] {
        self.digits()
    }
}
