//! Reads a position from the diagram that `draw` writes.

use gametree::cli::{Input, InputError, Row};

use super::{BOTTOM, ConnectFour, winning_cells};

/// Whether a row numbers the columns, as the first row of a diagram does.
fn is_header(row: Row) -> bool {
    row.words().eq(["1", "2", "3", "4", "5", "6", "7"])
}

/// Whether a diagram starts at the next row.
pub(super) fn is_next(input: &mut Input) -> Result<bool, InputError> {
    Ok(input.peek()?.is_some_and(is_header)
        && input.peek_second()?.is_some_and(|row| row.text().contains(['X', 'x', 'O', 'o', '.'])))
}

/// Reads the header and six rows. X is the first player.
pub(super) fn read(input: &mut Input) -> Result<ConnectFour, InputError> {
    let line = input.row("the numbers of the columns")?.line();
    let (mut crosses, mut noughts) = (0_u64, 0_u64);
    for height in (0..6).rev() {
        let row = input.row(format_args!("row {} of the board", 6 - height))?;
        let cells: Vec<_> = row.words().flat_map(str::chars).collect();
        if cells.len() != 7 {
            return Err(row.error(format_args!(
                "this row has {} cell(s); write 6 rows of 7, with `.` for an empty cell",
                cells.len()
            )));
        }
        for (column, cell) in cells.into_iter().enumerate() {
            match cell {
                'X' | 'x' => crosses |= 1 << (7 * column + height),
                'O' | 'o' => noughts |= 1 << (7 * column + height),
                '.' => {}
                _ => {
                    return Err(
                        row.error(format_args!("{cell:?} is not a cell; write X, O or `.`"))
                    );
                }
            }
        }
    }
    from_stones(crosses, noughts).map_err(|message| InputError::new(line, message))
}

fn from_stones(crosses: u64, noughts: u64) -> Result<ConnectFour, &'static str> {
    let all = crosses | noughts;
    let (mine, theirs) = match crosses.count_ones().checked_sub(noughts.count_ones()) {
        Some(0) => (crosses, noughts),
        Some(1) => (noughts, crosses),
        _ => {
            return Err(
                "the players cannot have taken turns; X moves first, so it has as many stones as O, or one more",
            );
        }
    };
    if all & !(all << 1 | BOTTOM) != 0 {
        return Err("a stone is above an empty cell; write the top row first");
    } else if winning_cells(mine) & mine != 0 {
        return Err(
            "the player to move already has four in a line; remove the moves after the win",
        );
    }
    Ok(ConnectFour {
        mine,
        all,
        my_threats: winning_cells(mine) & !all,
        their_threats: winning_cells(theirs) & !all,
        stones: all.count_ones() as i32,
        lost: winning_cells(theirs) & theirs != 0,
    })
}
