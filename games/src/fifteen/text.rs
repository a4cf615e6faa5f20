//! Choosing the goal of a board that was read, and drawing sliding puzzles.

use std::sync::{Mutex, PoisonError};

use gametree::Bits;
use gametree::cli::{Input, InputError, Playable};

use super::layout::Layout;
use super::reader::{Shapes, read_board, tile};
use super::{Fifteen, GoalBoard, SlidingPuzzle};
use crate::grid;

/// Names the goal of a `board` that cannot reach it, or that is much nearer to another common goal.
fn note_on_goal(board: &Layout, is_blank_first: bool, shapes: Shapes) -> Option<String> {
    let (goal, other, spiral) =
        (board.in_order(is_blank_first), board.in_order(!is_blank_first), board.spiral());
    let is_solvable = board.can_reach(&goal);
    let is_much_nearer = |other| 3 * board.distance_to(other) < 2 * board.distance_to(&goal);
    let suits_other = board.can_reach(&other) && (!is_solvable || is_much_nearer(&other));
    let suits_spiral = board.can_reach(&spiral) && is_much_nearer(&spiral);
    let (blank, other_goal) = if is_blank_first {
        ("first", "; for the blank last, leave out --blank-first")
    } else {
        ("last", "; for the blank first, give --blank-first")
    };
    let (spiral_goal, any_goal) = match shapes {
        Shapes::Classic => {
            ("; the board seems meant for a spiral goal, which is not supported", "")
        }
        Shapes::Rectangles => (
            "; the board seems meant for a spiral goal, so try --goal spiral",
            "; for any other goal, give --goal",
        ),
    };
    let hint = match (suits_spiral, suits_other) {
        (true, _) => spiral_goal.into(),
        (false, true) => [other_goal, any_goal].concat(),
        (false, false) if is_solvable => return None,
        (false, false) => any_goal.into(),
    };
    let subject = if is_solvable { "the goal" } else { "no moves reach the goal, which" };
    Some(format!("{subject} has the tiles in order, row by row, and the blank {blank}{hint}"))
}

/// The goal that `--goal` gives, if it has the shape and the tiles of `board`.
fn parse_goal(text: &str, board: &Layout) -> Option<Layout> {
    if text.eq_ignore_ascii_case("spiral") {
        return Some(board.spiral());
    }
    let (text, cells) = (text.replace('/', "\n"), board.tiles.len());
    let (mut input, mut tiles) = (Input::new(text.as_bytes()), Vec::new());
    while input.peek().ok()?.is_some() {
        let row = input.row("a row").ok()?;
        if ![board.columns, cells].contains(&row.words().count()) {
            return None;
        }
        for word in row.words() {
            tiles.push(tile(row, word, cells).ok()?);
        }
    }
    Layout::new(board.columns, &tiles).filter(|_| tiles.len() == cells)
}

/// The goal of the `board` on `line`, as the flags say.
fn choose_goal(input: &mut Input, board: &Layout, line: u64) -> Result<Layout, InputError> {
    let is_blank_first = input.flag("blank-first");
    let Some(text) = input.option("goal") else {
        if let Some(note) = note_on_goal(board, is_blank_first, Shapes::Rectangles) {
            input.note(line, note);
        }
        return Ok(board.in_order(is_blank_first));
    };
    if is_blank_first {
        return Err(InputError::new(line, "--goal and --blank-first both name a goal; give one"));
    }
    let goal = parse_goal(text, board).ok_or_else(|| {
        let (rows, columns, last) = (board.rows(), board.columns, board.tiles.len() - 1);
        InputError::new(line, format_args!("--goal does not fit this board of {rows} rows of {columns}; give `spiral`, or each of 0 to {last} once, row by row"))
    })?;
    if !board.can_reach(&goal) {
        input.note(line, "no moves reach the goal that --goal gives");
    }
    Ok(goal)
}

/// Gives the boards of a batch one `GoalBoard`, so that its databases are built once. Only the
/// latest goal of each shape is kept, which bounds the memory.
fn shared_goal(layout: Layout) -> GoalBoard {
    static GOALS: Mutex<Vec<GoalBoard>> = Mutex::new(Vec::new());
    let mut goals = GOALS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(goal) = goals.iter().find(|goal| goal.0.layout == layout) {
        return goal.clone();
    }
    let shape = |layout: &Layout| (layout.rows(), layout.columns);
    goals.retain(|goal| shape(&goal.0.layout) != shape(&layout));
    let goal = GoalBoard::from_layout(layout);
    goals.push(goal.clone());
    goal
}

fn draw_tiles(rows: usize, columns: usize, tile: &dyn Fn(u8) -> u8) -> String {
    grid::draw(rows, columns, |row, column| match tile((row * columns + column) as u8) {
        0 => " .".into(),
        tile => format!("{tile:2}"),
    })
}

impl Playable for Fifteen {
    const FORMAT: &str = "16 or 9 numbers on a line, or as rows; 0 is the blank.\n\
        The goal has the tiles in order, with the blank last. A move is the tile that slides.";
    const EXAMPLE: &str = "5 1 7 3\n9 2 11 4\n13 6 15 8\n0 10 14 12";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let (board, line) = read_board(input, Shapes::Classic)?;
        let is_blank_first = input.flag("blank-first");
        if let Some(note) = note_on_goal(&board, is_blank_first, Shapes::Classic) {
            input.note(line, note);
        }
        Self::with_goal(is_blank_first, &board.tiles)
            .ok_or_else(|| InputError::new(line, "these tiles make no board"))
    }

    fn draw(&self) -> String {
        draw_tiles(self.geometry.side, self.geometry.side, &|cell| self.tile(cell) as u8)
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

impl Playable for SlidingPuzzle {
    const FORMAT: &str = "2 to 5 rows of 2 to 5 numbers, or 9, 16 or 25 numbers on a line; 0 is the blank.\n\
        The goal has the tiles in order, with the blank last. A move is the tile that slides.";
    const EXAMPLE: &str = Fifteen::EXAMPLE;

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let (board, line) = read_board(input, Shapes::Rectangles)?;
        Ok(Self::from_layout(&shared_goal(choose_goal(input, &board, line)?), &board))
    }

    fn draw(&self) -> String {
        let board = self.layout();
        draw_tiles(board.rows(), board.columns, &|cell| self.tile(cell))
    }

    fn move_name(&self, cell: u8) -> String {
        self.tile(cell).to_string()
    }

    fn start_afresh(&mut self) {
        self.allow_every_move();
    }

    fn legal_moves(&self) -> Vec<u8> {
        Bits::new(self.movable_cells().into()).collect()
    }
}
