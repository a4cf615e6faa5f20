//! The memory of `Beam` on a large state, against a beam search that copies states.

use std::cmp::Reverse;

use gametree::{Aim, Beam, GameState, Puzzle, Search};

use super::{Number, case, each};
use crate::{Case, Target};

const WIDTH: usize = 20_000;
const STEPS: u32 = 60;

/// A walk over a 64x64 field that collects the value of each cell. The state takes 4 KiB.
#[derive(Clone)]
struct Field {
    cells: [u8; 4096],
    at: u16,
    steps: u32,
}

impl GameState for Field {
    type Move = u16;
    type Moves = std::iter::Take<std::array::IntoIter<u16, 4>>;
    type Undo = (u16, u8);

    fn moves(&self) -> Self::Moves {
        [1, 64, 4095, 4032]
            .map(|step| (self.at + step) % 4096)
            .into_iter()
            .take(if self.steps < STEPS { 4 } else { 0 })
    }

    fn apply(&mut self, to: u16) -> Self::Undo {
        self.steps += 1;
        (std::mem::replace(&mut self.at, to), std::mem::take(&mut self.cells[usize::from(to)]))
    }

    fn undo(&mut self, to: u16, before: Self::Undo) {
        self.steps -= 1;
        (self.at, self.cells[usize::from(to)]) = before;
    }
}

impl Puzzle for Field {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, to: u16) -> u32 {
        self.cells[usize::from(to)].into()
    }

    fn end_score(&self) -> Option<u32> {
        (self.steps == STEPS).then_some(0)
    }
}

fn fields() -> Vec<Field> {
    let mut rng = fastrand::Rng::with_seed(0);
    vec![Field { cells: std::array::from_fn(|_| rng.u8(..)), at: 0, steps: 0 }]
}

/// A beam search that copies the states that it keeps, and breaks ties as `Beam` does.
fn copying(start: &Field) -> u32 {
    let (mut beam, mut next) = (vec![(0, start.clone())], Vec::new());
    for _ in 0..STEPS {
        let mut candidates = Vec::new();
        for (index, (score, field)) in beam.iter().enumerate() {
            candidates.extend(
                field
                    .moves()
                    .enumerate()
                    .map(|(order, to)| (Reverse(score + field.move_score(to)), index, order, to)),
            );
        }
        if candidates.len() > WIDTH {
            candidates.select_nth_unstable(WIDTH);
            candidates.truncate(WIDTH);
            candidates.sort_unstable_by_key(|&(_, index, order, _)| (index, order));
        }
        next.clear();
        for (Reverse(score), index, _, to) in candidates {
            next.push((score, beam[index].1.clone()));
            next.last_mut().map(|(_, field)| field.apply(to));
        }
        std::mem::swap(&mut beam, &mut next);
    }
    beam.iter().map(|(score, _)| *score).max().unwrap_or(0)
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "beam: 4 KiB state",
        Target::Smaller(10.0),
        &[
            ("Beam", || {
                each(fields(), |field| {
                    Beam::new()
                        .width(WIDTH)
                        .search(field)
                        .map_or(-1, |report| report.answer.number())
                })
            }),
            ("copying beam", || each(fields(), |field| copying(field).into())),
        ],
    )]
}
