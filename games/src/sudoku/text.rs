//! Reading and drawing grids.

use gametree::GameState;
use gametree::cli::{Input, InputError, Playable, Row};

use super::{ANY_DIGIT, PEERS, Placement, Sudoku};
use crate::grid;

/// A line drawn between the boxes.
fn is_ruler(row: Row) -> bool {
    row.words().flat_map(str::chars).all(|character| "-+=".contains(character))
}

/// The digits of a row, with 0 for an empty cell, each with its line.
fn cells_of(row: Row) -> Result<Vec<(u8, u64)>, InputError> {
    let cell = |character: char| match character {
        '.' => Ok((0, row.line())),
        '0'..='9' => Ok((character as u8 - b'0', row.line())),
        _ => Err(row.error(format_args!(
            "{character:?} is not a cell; write 1 to 9, or `.` or 0 for an empty one"
        ))),
    };
    row.words().flat_map(str::chars).map(cell).collect()
}

fn cell_name(cell: u8) -> String {
    format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)
}

impl Playable for Sudoku {
    const FORMAT: &str = "81 cells on a line, or 9 rows of 9; `.` or 0 is an empty cell.\n\
        A move is r2c5=7, for a 7 in row 2 and column 5.";
    const EXAMPLE: &str = "12..5...9\n4......26\n.8....4..\n..43..9..\n....9.2..\n..7.14...\n.5...27..\n....78531\n..85...4.";
    const SYMBOLS: &str = ".";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let (mut cells, mut ruled) = (Vec::new(), false);
        while cells.len() < 81 {
            let row = input.row(format_args!("row {} of the grid", cells.len() / 9 + 1))?;
            if is_ruler(row) {
                ruled = true;
                continue;
            }
            let found = cells_of(row)?;
            if found.len() != 9 && (found.len() != 81 || !cells.is_empty()) {
                let count = found.len();
                return Err(row.error(format_args!("this row has {count} cell(s); write 81 on a line or 9 rows of 9, with `.` or 0 for an empty cell")));
            }
            cells.extend(found);
        }
        if ruled && input.peek()?.is_some_and(is_ruler) {
            input.row("the last ruler")?;
        }

        let mut sudoku = Self { cells: vec![ANY_DIGIT; 81].into() };
        for (cell, &(digit, line)) in (0..).zip(&cells).filter(|(_, (digit, _))| *digit != 0) {
            if let Some(&peer) = PEERS[usize::from(cell)]
                .iter()
                .find(|&&peer| peer < cell && cells[usize::from(peer)].0 == digit)
            {
                let (here, there) = (cell_name(cell), cell_name(peer));
                return Err(InputError::new(
                    line,
                    format_args!(
                        "the {digit} at {here} clashes with the one at {there}; a row, column or box holds each digit once"
                    ),
                ));
            }
            sudoku.apply(Placement { cell, digit });
        }
        Ok(sudoku)
    }

    fn draw(&self) -> String {
        let digits = self.digits();
        grid::draw(11, 11, |row, column| match (row % 4, column % 4) {
            (3, 3) => "+".into(),
            (3, _) => "-".into(),
            (_, 3) => "|".into(),
            _ => digits[(row - row / 4) * 9 + column - column / 4].to_string().replace('0', "."),
        })
    }

    fn move_name(&self, Placement { cell, digit }: Placement) -> String {
        format!("{}={digit}", cell_name(cell))
    }

    fn legal_moves(&self) -> Vec<Placement> {
        self.empty_cells().flat_map(|cell| self.placements(cell)).collect()
    }

    fn answer(&self, _: i128, moves: &[Placement]) -> Option<String> {
        let mut digits = self.digits();
        for placement in moves {
            digits[usize::from(placement.cell)] = placement.digit;
        }
        Some(digits.iter().map(|digit| char::from(b'0' + digit)).collect())
    }
}
