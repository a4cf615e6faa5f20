//! Scaling: one large run against ten runs of a tenth of the size.

use std::ops::Range;

use gametree::cli::Input;
use gametree::{Aim, Count, Dfs, GameState, Keyed, Puzzle};
use gametree_games::queens::Queens;

use super::{case, proven};
use crate::{Case, Run, Target};

/// A grid that is crossed by steps down or right. Every step down improves the incumbent.
struct Grid {
    size: [u32; 2],
    at: [u32; 2],
}

impl GameState for Grid {
    type Move = usize;
    type Moves = Range<usize>;
    type Undo = ();

    fn moves(&self) -> Range<usize> {
        usize::from(self.at[0] == self.size[0])..1 + usize::from(self.at[1] < self.size[1])
    }

    fn apply(&mut self, axis: usize) {
        self.at[axis] += 1;
    }

    fn undo(&mut self, axis: usize, (): ()) {
        self.at[axis] -= 1;
    }
}

impl Puzzle for Grid {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, axis: usize) -> u32 {
        (axis == 0).into()
    }

    fn end_score(&self) -> Option<u32> {
        Some(0)
    }
}

impl Keyed for Grid {
    type Key = [u32; 2];

    fn key(&self) -> [u32; 2] {
        self.at
    }
}

/// Does `total` units of work, in `parts` equal calls.
fn in_parts(total: u32, parts: u32, work: fn(u32) -> i128) -> Run {
    Box::new(move || (0..parts).map(|_| work(total / parts).cast_unsigned()).sum())
}

fn line(length: u32) -> i128 {
    proven(&mut Dfs::new(), &mut Grid { size: [length, 0], at: [0; 2] })
}

fn table(rows: u32) -> i128 {
    proven(&mut Dfs::new().memoized(), &mut Grid { size: [rows, 999], at: [0; 2] })
}

fn batch(length: u32) -> i128 {
    use std::io::Read;
    /// An endless file of 4x4 boards.
    struct Boards;
    impl Read for Boards {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let whole = buffer.len() / 2 * 2;
            buffer.chunks_exact_mut(2).for_each(|line| line.copy_from_slice(b"4\n"));
            Ok(whole)
        }
    }
    let mut input = Input::new(Boards.take(2 * u64::from(length)));
    let boards = std::iter::from_fn(|| input.instance::<Queens>().ok()?);
    boards.map(|mut board| proven(&mut Count::new(), &mut board)).sum()
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "scaling: depth",
            Target::None,
            &[
                ("10 million moves", || in_parts(10_000_000, 1, line)),
                ("1 million, 10 times", || in_parts(10_000_000, 10, line)),
            ],
        ),
        case(
            "scaling: table",
            Target::None,
            &[
                ("10 million entries", || in_parts(10_000, 1, table)),
                ("1 million, 10 times", || in_parts(10_000, 10, table)),
            ],
        ),
        case(
            "scaling: batch",
            Target::None,
            &[
                ("1 million instances", || in_parts(1_000_000, 1, batch)),
                ("100,000, 10 times", || in_parts(1_000_000, 10, batch)),
            ],
        ),
    ]
}
