//! An undo log (`Trail`) against a snapshot, on rules that are written once for both.

use std::ops::Deref;

use gametree::{Aim, Dfs, GameState, Mark, Puzzle, Trail};
use gametree_games::Bits;

use super::{case, ours};
use crate::instances::fish;
use crate::{Case, Run, Target};

/// An array of cells whose writes can be undone.
trait Cells: Deref<Target = [u8]> + 'static {
    type Undo;
    fn from_slice(cells: &[u8]) -> Self;
    fn set(&mut self, index: usize, value: u8);
    fn save(&self) -> Self::Undo;
    fn restore(&mut self, undo: Self::Undo);
}

impl Cells for Trail<u8> {
    type Undo = Mark;

    fn from_slice(cells: &[u8]) -> Self {
        cells.to_vec().into()
    }

    fn set(&mut self, index: usize, value: u8) {
        Trail::set(self, index, value);
    }

    fn save(&self) -> Mark {
        self.mark()
    }

    fn restore(&mut self, mark: Mark) {
        self.rewind(mark);
    }
}

struct Snapshot<const N: usize>([u8; N]);

impl<const N: usize> Deref for Snapshot<N> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<const N: usize> Cells for Snapshot<N> {
    type Undo = [u8; N];

    fn from_slice(cells: &[u8]) -> Self {
        Self(std::array::from_fn(|index| cells.get(index).copied().unwrap_or(0)))
    }

    fn set(&mut self, index: usize, value: u8) {
        self.0[index] = value;
    }

    fn save(&self) -> [u8; N] {
        self.0
    }

    fn restore(&mut self, before: [u8; N]) {
        self.0 = before;
    }
}

/// The rules of one of the two games below.
trait Rules: 'static {
    /// The moves, as bits.
    fn moves(cells: &[u8]) -> u64;
    fn score(cells: &[u8], mv: usize) -> u8;
    fn play(cells: &mut impl Cells, mv: usize);
}

struct Game<R, C>(R, C);

impl<R: Rules, C: Cells> GameState for Game<R, C> {
    type Move = u8;
    type Moves = Bits;
    type Undo = C::Undo;

    fn moves(&self) -> Bits {
        Bits::new(R::moves(&self.1))
    }

    fn apply(&mut self, mv: u8) -> C::Undo {
        let undo = self.1.save();
        R::play(&mut self.1, mv.into());
        undo
    }

    fn undo(&mut self, _: u8, undo: C::Undo) {
        self.1.restore(undo);
    }
}

impl<R: Rules, C: Cells> Puzzle for Game<R, C> {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, mv: u8) -> u32 {
        R::score(&self.1, mv.into()).into()
    }

    fn end_score(&self) -> Option<u32> {
        Some(0)
    }
}

/// Ten moves, each of which writes four cells. Cell 0 counts the moves.
struct FourWrites;

impl Rules for FourWrites {
    fn moves(cells: &[u8]) -> u64 {
        if cells[0] < 10 { 0b1111 } else { 0 }
    }

    fn score(cells: &[u8], mv: usize) -> u8 {
        cells[1 + mv]
    }

    fn play(cells: &mut impl Cells, mv: usize) {
        let depth = cells[0];
        cells.set(0, depth + 1);
        for index in [1 + (mv + 1) % 4, 5 + mv, cells.len() - 1 - usize::from(depth)] {
            cells.set(index, cells[index].wrapping_mul(5).wrapping_add(depth + 1));
        }
    }
}

fn four_writes<C: Cells, const N: usize>() -> Run {
    ours(vec![Game(FourWrites, C::from_slice(&[0; N]))], Dfs::new())
}

/// Teen shark in a 6x6 tank, where every move writes most of the state. A wall cell separates the
/// rows, so a row takes 7 cells. The shark is fish 0.
struct Shark;

impl Shark {
    const WALL: u8 = 255;
    const STEPS: [isize; 8] = [-7, -8, -1, 6, 7, 8, 1, -6];
    /// The offsets of the arrays with the cell and the direction of each fish. They follow the 57
    /// cells of the tank.
    const CELL: usize = 57;
    const DIRECTION: usize = 94;

    fn tanks<C: Cells>() -> Run {
        let tank = |seed| {
            let mut cells = [Self::WALL; 131];
            for (at, (number, direction)) in fish(6, seed).into_iter().enumerate() {
                let cell = 8 + at / 6 * 7 + at % 6;
                cells[cell] = number;
                cells[Self::CELL + usize::from(number)] = cell as u8;
                cells[Self::DIRECTION + usize::from(number)] = direction - 1;
            }
            // The shark waits in the wall, and faces the top left.
            (cells[Self::CELL], cells[Self::DIRECTION]) = (0, 5);
            Game(Self, C::from_slice(&cells))
        };
        ours((0..100).map(tank).collect(), Dfs::new())
    }

    fn step(cell: usize, direction: u8) -> usize {
        cell.wrapping_add_signed(Self::STEPS[usize::from(direction % 8)])
    }
}

impl Rules for Shark {
    fn moves(cells: &[u8]) -> u64 {
        let ray = std::iter::successors(Some(cells[Self::CELL].into()), |&cell| {
            Some(Self::step(cell, cells[Self::DIRECTION]))
        });
        let ahead = ray
            .skip(1)
            .take_while(|&cell| cells[cell] != Self::WALL)
            .take(if cells[Self::CELL] == 0 { 1 } else { 5 });
        ahead.fold(0, |prey, cell| prey | u64::from(cells[cell] != 0) << cell)
    }

    fn score(cells: &[u8], prey: usize) -> u8 {
        cells[prey]
    }

    fn play(cells: &mut impl Cells, prey: usize) {
        let eaten = usize::from(cells[prey]);
        for (index, value) in [
            (prey, 0),
            (Self::CELL + eaten, 0),
            (Self::CELL, prey as u8),
            (Self::DIRECTION, cells[Self::DIRECTION + eaten]),
        ] {
            cells.set(index, value);
        }
        for number in 1..=36 {
            let (from, direction) =
                (usize::from(cells[Self::CELL + number]), cells[Self::DIRECTION + number]);
            let is_free = |direction: &u8| {
                Self::step(from, *direction) != prey
                    && cells[Self::step(from, *direction)] != Self::WALL
            };
            let Some(direction) =
                (direction..direction + 8).take_while(|_| from != 0).find(is_free)
            else {
                continue;
            };
            let (to, other) = (Self::step(from, direction), cells[Self::step(from, direction)]);
            for (index, value) in [
                (from, other),
                (to, number as u8),
                (Self::CELL + number, to as u8),
                (Self::DIRECTION + number, direction % 8),
            ] {
                cells.set(index, value);
            }
            if other != 0 {
                cells.set(Self::CELL + usize::from(other), from as u8);
            }
        }
    }
}

fn sized<const N: usize>(name: &'static str) -> Case {
    case(
        name,
        Target::None,
        &[("Trail", four_writes::<Trail<u8>, N>), ("snapshot", four_writes::<Snapshot<N>, N>)],
    )
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "undo: teen shark",
            Target::None,
            &[("Trail", Shark::tanks::<Trail<u8>>), ("snapshot", Shark::tanks::<Snapshot<131>>)],
        ),
        sized::<32>("undo: 4 writes in 32 B"),
        sized::<128>("undo: 4 writes in 128 B"),
        sized::<512>("undo: 4 writes in 512 B"),
        sized::<2048>("undo: 4 writes in 2 KiB"),
        sized::<8192>("undo: 4 writes in 8 KiB"),
    ]
}
