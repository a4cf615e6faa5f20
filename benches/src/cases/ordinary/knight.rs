//! Counts a knight's open tours of a small board, from a corner.

use gametree::{Aim, Count, GameState, MoveList, Puzzle};

use crate::cases::{case, each, ours};
use crate::{Case, Target};

const JUMPS: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

struct Tour {
    visited: Vec<Vec<bool>>,
    knight: (usize, usize),
    left: usize,
}

fn boards() -> Vec<Tour> {
    let board = |(rows, columns)| {
        let mut visited = vec![vec![false; columns]; rows];
        visited[0][0] = true;
        Tour { visited, knight: (0, 0), left: rows * columns - 1 }
    };
    [(5, 5), (4, 7)].map(board).into()
}

fn landing(
    visited: &[Vec<bool>],
    (row, column): (usize, usize),
    (down, right): (i32, i32),
) -> Option<(usize, usize)> {
    let (row, column) =
        (row.checked_add_signed(down as isize)?, column.checked_add_signed(right as isize)?);
    (!visited.get(row)?.get(column)?).then_some((row, column))
}

impl GameState for Tour {
    type Move = (usize, usize);
    type Moves = MoveList<(usize, usize), 8>;
    type Undo = (usize, usize);

    fn moves(&self) -> Self::Moves {
        JUMPS.iter().filter_map(|&jump| landing(&self.visited, self.knight, jump)).collect()
    }

    fn apply(&mut self, to: (usize, usize)) -> (usize, usize) {
        self.visited[to.0][to.1] = true;
        self.left -= 1;
        std::mem::replace(&mut self.knight, to)
    }

    fn undo(&mut self, to: (usize, usize), from: (usize, usize)) {
        self.visited[to.0][to.1] = false;
        self.left += 1;
        self.knight = from;
    }
}

impl Puzzle for Tour {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: (usize, usize)) {}

    fn end_score(&self) -> Option<()> {
        (self.left == 0).then_some(())
    }
}

fn by_hand(visited: &mut [Vec<bool>], knight: (usize, usize), left: usize) -> u64 {
    let mut tours = u64::from(left == 0);
    for jump in JUMPS {
        if let Some(to) = landing(visited, knight, jump) {
            visited[to.0][to.1] = true;
            tours += by_hand(visited, to, left - 1);
            visited[to.0][to.1] = false;
        }
    }
    tours
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "ordinary: knight's tours",
        Target::AtMost(2.7),
        &[
            ("Count", || ours(boards(), Count::new())),
            ("recursion", || {
                each(boards(), |tour| by_hand(&mut tour.visited, tour.knight, tour.left).into())
            }),
        ],
    )]
}
