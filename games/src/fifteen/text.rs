//! Reading and drawing sliding puzzles.

use gametree::Bits;
use gametree::cli::{Input, InputError, Playable, Row};

use super::Fifteen;
use crate::grid;

const SHAPES: &str = "write 16 or 9 on a line, or 4 rows of 4, or 3 rows of 3";

fn tile(row: Row, word: &str, cells: usize) -> Result<u8, InputError> {
    match word {
        "_" | "." | "-" | "*" | "x" | "X" => Ok(0),
        _ => row.number(word, "a tile", 0..=cells as u8 - 1),
    }
}

/// Skips a first row such as `4` or `4 4`, and returns the cells that it announces.
fn take_size(input: &mut Input) -> Result<Option<usize>, InputError> {
    let words: Vec<_> = input.peek()?.into_iter().flat_map(Row::words).collect();
    let cells = match words[..] {
        ["3"] | ["3", "3"] => 9,
        ["4"] | ["4", "4"] => 16,
        _ => return Ok(None),
    };
    input.row("the size").map(|_| Some(cells))
}

/// A row's words, without the number that a list of boards gives it.
fn tiles_of(row: Row<'_>) -> Vec<&str> {
    let mut words: Vec<_> = row.words().collect();
    if matches!(words.len(), 10 | 17) {
        let rest: Option<Vec<_>> =
            words[1..].iter().map(|word| tile(row, word, words.len() - 1).ok()).collect();
        if rest.is_some_and(|rest| Fifteen::new(&rest).is_some()) {
            words.remove(0);
        }
    }
    words
}

/// The Manhattan distance to the spiral goal, whose tiles run clockwise from the top left corner.
fn distance_to_spiral(tiles: &[u8], side: usize) -> u32 {
    // The goal cell of each tile, from tile 1 on.
    let goal_cells: &[usize] = match side {
        3 => &[0, 1, 2, 5, 8, 7, 6, 3],
        _ => &[0, 1, 2, 3, 7, 11, 15, 14, 13, 12, 8, 4, 5, 6, 10],
    };
    let distance = |(cell, &tile): (usize, &u8)| {
        let goal = goal_cells[usize::from(tile.checked_sub(1)?)];
        Some((cell / side).abs_diff(goal / side) + (cell % side).abs_diff(goal % side))
    };
    tiles.iter().enumerate().filter_map(distance).sum::<usize>() as u32
}

/// Names the goal of a `board` that cannot reach it, or that is much nearer to another common goal.
/// `other` has the same tiles, and the blank at the other end of its goal.
fn note_on_goal(tiles: &[u8], board: &Fifteen, other: &Fifteen) -> Option<String> {
    let (side, is_solvable) = (board.geometry.side, board.solvable_mask != 0);
    let is_much_nearer = |distance: u32| 3 * distance < 2 * board.distance;
    let suits_other = other.solvable_mask != 0 && (!is_solvable || is_much_nearer(other.distance));
    // The spiral can be reached from the 4x4 goal with the blank last, and from no 3x3 goal.
    let can_reach_spiral = is_solvable == (side == 4 && !board.geometry.blank_first);
    let suits_spiral = can_reach_spiral && is_much_nearer(distance_to_spiral(tiles, side));
    let (blank, other_goal) = if board.geometry.blank_first {
        ("first", "; for the blank last, leave out --blank-first")
    } else {
        ("last", "; for the blank first, give --blank-first")
    };
    let hint = match (suits_spiral, suits_other) {
        (true, _) => "; the board seems meant for a spiral goal, which is not supported",
        (false, true) => other_goal,
        (false, false) if is_solvable => return None,
        (false, false) => "",
    };
    let subject = if is_solvable { "the goal" } else { "no moves reach the goal, which" };
    Some(format!("{subject} has the tiles in order, row by row, and the blank {blank}{hint}"))
}

impl Playable for Fifteen {
    const FORMAT: &str = "16 or 9 numbers on a line, or as rows; 0 is the blank.\n\
        The goal has the tiles in order, with the blank last. A move is the tile that slides.";
    const EXAMPLE: &str = "5 1 7 3\n9 2 11 4\n13 6 15 8\n0 10 14 12";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let announced = take_size(input)?;
        let width = input.peek()?.map_or(0, |row| tiles_of(row).len());
        let is_ambiguous =
            |row: &Row| row.words().count() > width && row.words().next() == row.words().last();
        if let Some(line) = input.peek()?.filter(is_ambiguous).map(Row::line) {
            input.note(
                line,
                "the first number is taken to number the board; if it is a tile, remove the last",
            );
        }
        let cells = announced.unwrap_or(if matches!(width, 3 | 9) { 9 } else { 16 });
        let (mut tiles, mut lines) = (Vec::new(), Vec::new());
        while tiles.len() < cells {
            let row =
                input.row(format_args!("row {} of the board", tiles.len() / width.max(1) + 1))?;
            let found = tiles_of(row).into_iter().map(|word| tile(row, word, cells));
            let found = found.collect::<Result<Vec<_>, _>>()?;
            if found.len() != width || width != cells && width * width != cells {
                return Err(
                    row.error(format_args!("this row has {} number(s); {SHAPES}", found.len()))
                );
            }
            for tile in found {
                if let Some(first) = tiles.iter().position(|&earlier| earlier == tile) {
                    let (first, last) = (lines[first], cells - 1);
                    return Err(row.error(format_args!("tile {tile} appears twice (first on line {first}); the board holds each of 0 to {last} once")));
                }
                tiles.push(tile);
                lines.push(row.line());
            }
        }
        let boards = Self::new(&tiles).zip(Self::with_blank_first(&tiles));
        let (last, first) =
            boards.ok_or_else(|| InputError::new(lines[0], "these tiles make no board"))?;
        let is_blank_first = input.flag("blank-first");
        let (board, other) = if is_blank_first { (first, last) } else { (last, first) };
        if let Some(note) = note_on_goal(&tiles, &board, &other) {
            input.note(lines[0], note);
        }
        Ok(board)
    }

    fn draw(&self) -> String {
        let side = self.geometry.side;
        grid::draw(side, side, |row, column| match self.tile((row * side + column) as u8) {
            0 => " .".into(),
            tile => format!("{tile:2}"),
        })
    }

    fn move_name(&self, cell: u8) -> String {
        self.tile(cell).to_string()
    }

    fn start_afresh(&mut self) {
        self.unpruned_moves = self.geometry.neighbours[self.blank as usize] & self.solvable_mask;
    }

    fn legal_moves(&self) -> Vec<u8> {
        Bits::new(self.geometry.neighbours[self.blank as usize].into()).collect()
    }
}
