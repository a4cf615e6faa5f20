//! `SameGame`, on boards of up to 16x16. It demonstrates [`Nrpa`](gametree::Nrpa) with a rollout
//! policy (`prior`).
//!
//! A move removes a group of n ≥ 2 cells of one colour and scores (n − 2)². Cells fall, and empty
//! columns close to the left. At the end an empty board adds 1000; else each colour with n cells
//! left costs (n − 2)².

mod reader;
mod text;

use gametree::{Aim, GameState, Keyed, MoveList, Puzzle};

const MAX_SIDE: usize = 16;
const COLOURS: usize = 10;
const CLEAR_BONUS: i32 = 1000;
/// The lowest bit of each cell of a column.
const CELL_BITS: u64 = 0x1111_1111_1111_1111;

/// A set of cells, as the [`CELL_BITS`] of each column.
type Cells = [u64; MAX_SIDE];

/// A position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SameGame {
    /// Four bits per cell, from the bottom up: 0 for an empty cell, or the colour plus 1.
    columns: [u64; MAX_SIDE],
    counts: [u16; COLOURS],
    /// The most frequent colour at the start, which playouts avoid.
    tabu_colour: u8,
}

/// A group, named by the lowest cell of its leftmost column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    column: u8,
    height: u8,
    colour: u8,
    size: u16,
}

#[inline]
fn group_score(cells: u16) -> i32 {
    (i32::from(cells) - 2).pow(2)
}

#[inline]
fn filled(column: u64) -> u64 {
    (column | column >> 1 | column >> 2 | column >> 3) & CELL_BITS
}

/// The cells in which two columns have the same colour.
#[inline]
fn same_colour(one: u64, other: u64) -> u64 {
    filled(one) & !filled(one ^ other)
}

impl SameGame {
    /// All `rows` have the same length, and the top row is first. No cell is above an empty one.
    fn new(rows: &[Vec<Option<u8>>]) -> Self {
        let (mut columns, mut counts) = ([0; MAX_SIDE], [0; COLOURS]);
        for (column, &colour) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            let Some(colour) = colour else { continue };
            columns[column] = columns[column] << 4 | u64::from(colour + 1);
            counts[usize::from(colour)] += 1;
        }
        let tabu_colour = (0..COLOURS).max_by_key(|&colour| counts[colour]).unwrap_or(0) as u8;
        Self { columns, counts, tabu_colour }
    }

    /// The cells of a column that have the same colour as the cell above or the cell to the right.
    #[inline]
    fn paired(&self, column: usize) -> u64 {
        let own = self.columns[column];
        same_colour(own, own >> 4)
            | same_colour(own, self.columns.get(column + 1).map_or(0, |&right| right))
    }

    /// Adds to `found` the group that contains the cells `seed` of a column, and returns the number
    /// of cells added.
    fn flood_fill(&self, column: usize, seed: u64, found: &mut Cells) -> u16 {
        let (own, mut run) = (self.columns[column], seed);
        let upward = same_colour(own, own >> 4);
        while let grown = run | (run & upward) << 4 | run >> 4 & upward
            && grown != run
        {
            run = grown;
        }
        found[column] |= run;
        let mut size = run.count_ones() as u16;
        for next in [column + 1, column.wrapping_sub(1)].into_iter().filter(|&next| next < MAX_SIDE)
        {
            let seed = run & same_colour(own, self.columns[next]) & !found[next];
            if seed != 0 {
                size += self.flood_fill(next, seed, found);
            }
        }
        size
    }
}

impl GameState for SameGame {
    type Move = Group;
    type Moves = MoveList<Group, 64>;
    type Undo = Self;

    #[inline]
    fn moves(&self) -> Self::Moves {
        let (mut groups, mut found) = (MoveList::new(), [0; MAX_SIDE]);
        for column in (0..MAX_SIDE).take_while(|&column| self.columns[column] != 0) {
            let paired = self.paired(column);
            while let left = paired & !found[column]
                && left != 0
            {
                let bit = left.trailing_zeros();
                let size = self.flood_fill(column, 1 << bit, &mut found);
                let colour = (self.columns[column] >> bit & 15) as u8 - 1;
                groups.push(Group { column: column as u8, height: bit as u8 / 4, colour, size });
            }
        }
        groups
    }

    #[inline]
    fn apply(&mut self, group: Group) -> Self {
        let (before, mut removed) = (*self, [0; MAX_SIDE]);
        self.flood_fill(group.column.into(), 1 << (4 * group.height), &mut removed);
        self.counts[usize::from(group.colour)] -= group.size;
        self.columns = [0; MAX_SIDE];
        let mut kept = 0;
        for (mut column, mut removed) in before.columns.into_iter().zip(removed) {
            while let Some(top) = removed.checked_ilog2() {
                let below = (1 << top) - 1;
                (column, removed) = (column & below | column >> 4 & !below, removed & below);
            }
            self.columns[kept] = column;
            kept += usize::from(column != 0);
        }
        before
    }

    #[inline]
    fn undo(&mut self, _: Group, before: Self) {
        *self = before;
    }

    /// The tabu colour policy: if the most frequent colour is left alone, it gathers into one large
    /// group.
    #[inline]
    fn prior(&self, group: Group) -> f32 {
        if group.colour == self.tabu_colour { 0.0 } else { 1.0 }
    }
}

impl Puzzle for SameGame {
    type Score = i32;
    const AIM: Aim = Aim::Maximize;

    #[inline]
    fn move_score(&self, group: Group) -> i32 {
        group_score(group.size)
    }

    #[inline]
    fn end_score(&self) -> Option<i32> {
        let left = self.counts.into_iter().filter(|&count| count > 0);
        let score =
            || if self.columns[0] == 0 { CLEAR_BONUS } else { -left.map(group_score).sum::<i32>() };
        (0..MAX_SIDE).all(|column| self.paired(column) == 0).then(score)
    }

    /// At best, one move removes each colour. A colour with a single cell can never be removed.
    #[inline]
    fn bound(&self) -> Option<i32> {
        let groups: i32 = self.counts.into_iter().filter(|&count| count > 1).map(group_score).sum();
        Some(groups + if self.counts.contains(&1) { 0 } else { CLEAR_BONUS })
    }
}

impl Keyed for SameGame {
    type Key = [u64; MAX_SIDE];

    #[inline]
    fn key(&self) -> [u64; MAX_SIDE] {
        self.columns
    }
}
