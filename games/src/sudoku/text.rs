//! Reading and drawing grids.

use gametree::GameState;
use gametree::cli::{Input, InputError, Playable, Row};

use super::{ANY_DIGIT, PEERS, Placement, Sudoku};
use crate::grid;

const FEWEST_CLUES: usize = 17;
const EMPTY_SYMBOLS: &str = ".xX*_-?";
/// The characters that separate the boxes of a row. `|` is not listed, as it separates words in any
/// input.
const BOX_SEPARATORS: &str = "│┃║!";

/// Whether the row is a horizontal line between the boxes, or around them.
fn is_ruler(row: Row) -> bool {
    let is_line =
        |c: char| "-+=".contains(c) || ('─'..='╬').contains(&c) && !BOX_SEPARATORS.contains(c);
    let mut symbols = row.words().flat_map(str::chars);
    symbols.all(|c| is_line(c) || "*.:'".contains(c))
        && row.text().chars().filter(|&c| is_line(c)).count() * 2
            > row.words().map(|word| word.chars().count()).sum()
}

fn cell(character: char) -> Option<u8> {
    character
        .to_digit(10)
        .map(|digit| digit as u8)
        .or(EMPTY_SYMBOLS.contains(character).then_some(0))
}

/// The digits of a row, with 0 for an empty cell. If the row has a whole grid, its other fields are
/// ignored, such as a name, a rating or the solution. Colons may separate those fields.
fn cells_of(row: Row) -> Result<Vec<u8>, InputError> {
    let whole_grid = |word: &str| {
        word.chars().map(cell).collect::<Option<Vec<_>>>().filter(|cells| cells.len() == 81)
    };
    let fields = row.words().flat_map(|word| word.split(':'));
    let mut grids: Vec<_> = fields.filter_map(whole_grid).collect();
    grids.sort_by_key(|cells| !cells.contains(&0));
    if grids.get(1).is_some_and(|second| second.contains(&0)) {
        return Err(row.error("this row has two unfinished grids; write one a line"));
    }
    let whole = 81 * grids.len();
    if let Some(cells) = grids.into_iter().next() {
        let is_damaged =
            row.words().flat_map(str::chars).filter_map(cell).count() >= whole + FEWEST_CLUES;
        if is_damaged && !cells.contains(&0) {
            return Err(row.error("only the solution in this row is a whole grid; give the puzzle 81 cells, with `.` or 0 for an empty one"));
        }
        return Ok(cells);
    }
    // A spreadsheet writes 7 as 7.0. In a row of nine such words, `.0` cannot be two empty cells,
    // because the row would be too long.
    let is_numeric = matches!(row.words().count(), 9 | 81);
    let words = row.words().map(|word| {
        word.strip_suffix(".0").filter(|digit| is_numeric && digit.len() == 1).unwrap_or(word)
    });
    let not_a_cell = |character| {
        row.error(format_args!(
            "{character:?} is not a cell; write 1 to 9, or `.` or 0 for an empty one"
        ))
    };
    let symbols = words.flat_map(str::chars).filter(|&c| !BOX_SEPARATORS.contains(c));
    symbols.map(|character| cell(character).ok_or_else(|| not_a_cell(character))).collect()
}

/// The cells of one grid, each with its line.
fn read_cells(input: &mut Input) -> Result<Vec<(u8, u64)>, InputError> {
    let (mut cells, mut is_framed, mut dashed_line, mut has_dash) =
        (Vec::new(), false, None, false);
    while cells.len() < 81 {
        let row = input.row(format_args!("row {} of the grid", cells.len() / 9 + 1))?;
        if is_ruler(row) {
            is_framed = true;
            dashed_line =
                dashed_line.or(row.words().flat_map(str::chars).eq(['-'; 9]).then_some(row.line()));
        } else {
            let found = cells_of(row)?;
            if found.len() != 9 && (found.len() != 81 || !cells.is_empty()) {
                let count = found.len();
                return Err(row.error(format_args!("this row has {count} cell(s); write 81 on a line or 9 rows of 9, with `.` or 0 for an empty cell")));
            }
            has_dash |= found.len() == 9 && row.text().contains('-');
            cells.extend(found.into_iter().map(|digit| (digit, row.line())));
        }
        if let Some(line) = dashed_line.filter(|_| has_dash) {
            return Err(InputError::new(
                line,
                "these dashes may be a ruler or an empty row; write `.` for an empty cell",
            ));
        }
    }
    if is_framed && input.peek()?.is_some_and(is_ruler) {
        input.row("the last ruler")?;
    }
    Ok(cells)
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
        let cells = read_cells(input)?;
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
