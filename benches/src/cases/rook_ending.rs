//! The tablebase of the chess ending of king and rook against king.

use ahash::{HashMap, HashMapExt};
use gametree::{Bits, GameState, Keyed, MoveList, Player, Retrograde, TwoPlayer};

use super::{case, each};
use crate::{Case, Target};

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

/// The square of a king, and the squares next to it.
fn king_zone(king: u8) -> u64 {
    let square = 1 << king;
    let row = square | (square & !FILE_A) >> 1 | (square & !FILE_H) << 1;
    row | row << 8 | row >> 8
}

/// The squares that a rook attacks, up to and including the first blocker in each direction.
fn rook_attacks(rook: u8, blockers: u64) -> u64 {
    let along = |line: u64| {
        let (below, above) = (line & ((1 << rook) - 1), line & (!1 << rook));
        let (lowest, upper_blockers) = ((blockers & below | 1).ilog2(), blockers & above);
        (below & u64::MAX << lowest) | (above & (upper_blockers ^ upper_blockers.wrapping_sub(1)))
    };
    along(FILE_A << (rook % 8)) | along(0xff << (rook / 8 * 8))
}

/// White is the first player. Black has captured the rook if both stand on one square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Board {
    white_king: u8,
    rook: u8,
    black_king: u8,
    turn: Player,
}

impl Board {
    fn is_black_attacked(self) -> bool {
        self.white_attacks() & 1 << self.black_king != 0
    }

    fn white_attacks(self) -> u64 {
        king_zone(self.white_king) | rook_attacks(self.rook, 1 << self.white_king)
    }

    fn black_steps(self) -> u64 {
        king_zone(self.black_king) & !(1 << self.black_king) & !self.white_attacks()
    }
}

impl GameState for Board {
    type Move = Self;
    type Moves = MoveList<Self, 22>;
    type Undo = Self;

    fn moves(&self) -> Self::Moves {
        let next = Self { turn: self.turn.other(), ..*self };
        let mut moves = MoveList::new();
        if self.turn == Player::First {
            let pieces = 1 << self.white_king | 1 << self.rook | 1 << self.black_king;
            let steps = king_zone(self.white_king) & !king_zone(self.black_king) & !pieces;
            moves.extend(Bits::new(steps).map(|white_king| Self { white_king, ..next }));
            let slides = rook_attacks(self.rook, pieces) & !pieces;
            moves.extend(Bits::new(slides).map(|rook| Self { rook, ..next }));
        } else {
            moves.extend(
                Bits::new(self.black_steps()).map(|black_king| Self { black_king, ..next }),
            );
        }
        moves
    }

    fn apply(&mut self, next: Self) -> Self {
        std::mem::replace(self, next)
    }

    fn undo(&mut self, _: Self, before: Self) {
        *self = before;
    }
}

impl TwoPlayer for Board {
    fn turn(&self) -> Player {
        self.turn
    }

    fn result(&self) -> Option<i32> {
        if self.black_king == self.rook {
            Some(0)
        } else if self.turn == Player::Second && self.black_steps() == 0 {
            Some(self.is_black_attacked().into())
        } else {
            None
        }
    }
}

impl Keyed for Board {
    type Key = Self;

    fn key(&self) -> Self {
        *self
    }
}

/// Every legal position that has the rook, with either side to move.
fn legal_boards() -> Vec<Board> {
    let mut boards = Vec::new();
    for white_king in 0..64 {
        for black_king in Bits::new(!king_zone(white_king)) {
            for rook in Bits::new(!(1 << white_king | 1 << black_king)) {
                let board = Board { white_king, rook, black_king, turn: Player::Second };
                boards.push(board);
                boards.extend(
                    (!board.is_black_attacked()).then_some(Board { turn: Player::First, ..board }),
                );
            }
        }
    }
    boards
}

/// Checks the known counts of the ending, and sums the distances to mate.
fn digest(distances: impl Iterator<Item = (Board, Option<u32>)>) -> i128 {
    // For each side to move: the positions that White wins, the draws, and the longest distance.
    let (mut counts, mut sum) = ([(0, 0, 0); 2], 0);
    for (board, distance) in distances.filter(|(board, _)| board.rook != board.black_king) {
        let (mates, draws, longest) = &mut counts[board.turn as usize];
        *if distance.is_some() { mates } else { draws } += 1;
        *longest = distance.unwrap_or(0).max(*longest);
        sum += i128::from(distance.unwrap_or(0));
    }
    assert_eq!(counts, [(175_168, 0, 31), (201_700, 22_244, 32)]);
    sum
}

fn with_gametree(starts: &[Board]) -> i128 {
    let report = Retrograde::new().search_from(starts.iter().copied());
    let table = report.and_then(gametree::Report::proven).expect("a benchmark finishes");
    digest(table.iter().map(|(&board, ending)| (board, ending.moves)))
}

/// The textbook's analysis, with a list of predecessors for each position. It knows that the
/// starts are all positions that matter, and that only White can win.
fn by_hand(boards: &[Board]) -> i128 {
    let mut numbers = HashMap::<Board, u32>::with_capacity(boards.len());
    numbers.extend(boards.iter().copied().zip(0..));
    let mut predecessors = vec![Vec::<u32>::new(); boards.len()];
    let (mut escapes, mut distances) = (vec![0_u8; boards.len()], vec![None; boards.len()]);
    let mut queue = Vec::new();
    for (number, board) in boards.iter().enumerate() {
        if board.result() == Some(1) {
            distances[number] = Some(0);
            queue.push(number);
        }
        for next in board.moves() {
            escapes[number] += 1;
            if let Some(&child) = numbers.get(&next) {
                predecessors[child as usize].push(number as u32);
            }
        }
    }
    let mut done = 0;
    while let Some(&child) = queue.get(done) {
        done += 1;
        for parent in predecessors[child].iter().map(|&parent| parent as usize) {
            escapes[parent] -= 1;
            let is_forced = boards[parent].turn == Player::First || escapes[parent] == 0;
            if is_forced && distances[parent].is_none() {
                distances[parent] = distances[child].map(|distance| distance + 1);
                queue.push(parent);
            }
        }
    }
    digest(boards.iter().copied().zip(distances))
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "chess: king and rook against king",
        Target::AtMost(0.8),
        &[
            ("Retrograde", || each(vec![legal_boards()], |boards| with_gametree(boards))),
            ("retrograde analysis", || each(vec![legal_boards()], |boards| by_hand(boards))),
        ],
    )]
}
