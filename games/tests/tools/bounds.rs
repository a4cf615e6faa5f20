//! `check` finds the classic inadmissible heuristic of Sokoban, which pairs box i with goal i.

use fastrand::Rng;
use gametree::{AStar, Aim, FaultKind, GameState, Keyed, MoveList, Puzzle, Search, check};

use crate::seeds::seeds;

/// The cells are those of an 8x8 board, whose rim is wall.
#[derive(Clone, Debug, PartialEq)]
struct Sokoban {
    floor: u64,
    goals: Vec<i8>,
    boxes: Vec<i8>,
    keeper: i8,
    pairs_boxes: bool,
}

const STEPS: [i8; 4] = [-8, -1, 1, 8];

impl Sokoban {
    /// A room of 5x5 to 6x6 with some walls, made solvable by pulling the boxes off their goals.
    fn random(rng: &mut Rng) -> Self {
        let (rows, columns, boxes) = (rng.i8(5..=6), rng.i8(5..=6), rng.usize(2..=3));
        let mut cells: Vec<_> =
            (1..=rows).flat_map(|row| (1..=columns).map(move |column| row * 8 + column)).collect();
        rng.shuffle(&mut cells);
        cells.truncate(cells.len() * 3 / 4);
        let floor = cells.iter().map(|cell| 1 << cell).sum();
        let goals = cells[..boxes].to_vec();
        let mut level =
            Self { floor, boxes: goals.clone(), goals, keeper: cells[boxes], pairs_boxes: false };
        for step in std::iter::repeat_with(|| STEPS[rng.usize(..4)]).take(300) {
            if level.is_free(level.keeper + step) {
                level.push(level.keeper - step, step);
                level.keeper += step;
            }
        }
        level.goals.sort_unstable();
        level.boxes.sort_unstable();
        level
    }

    fn is_free(&self, cell: i8) -> bool {
        self.floor >> cell & 1 == 1 && !self.boxes.contains(&cell)
    }

    fn push(&mut self, cell: i8, step: i8) -> bool {
        self.boxes.iter_mut().find(|at| **at == cell).map(|at| *at += step).is_some()
    }
}

impl GameState for Sokoban {
    type Move = i8;
    type Moves = MoveList<i8, 4>;
    type Undo = bool;

    fn moves(&self) -> Self::Moves {
        let can_push = |to, step| self.boxes.contains(&to) && self.is_free(to + step);
        let can_go =
            |&step: &i8| self.is_free(self.keeper + step) || can_push(self.keeper + step, step);
        STEPS.into_iter().filter(can_go).collect()
    }

    fn apply(&mut self, step: i8) -> bool {
        self.keeper += step;
        self.push(self.keeper, step)
    }

    fn undo(&mut self, step: i8, pushed: bool) {
        if pushed {
            self.push(self.keeper + step, -step);
        }
        self.keeper -= step;
    }
}

impl Keyed for Sokoban {
    type Key = (u64, i8);

    fn key(&self) -> Self::Key {
        (self.boxes.iter().map(|at| 1 << at).sum(), self.keeper)
    }
}

impl Puzzle for Sokoban {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, _: i8) -> u32 {
        1
    }

    fn end_score(&self) -> Option<u32> {
        self.boxes.iter().all(|at| self.goals.contains(at)).then_some(0)
    }

    fn bound(&self) -> Option<u32> {
        let distance = |a: i8, b: i8| u32::from((a / 8).abs_diff(b / 8) + (a % 8).abs_diff(b % 8));
        let nearest = |at| self.goals.iter().map(|&goal| distance(at, goal)).min().unwrap_or(0);
        let each = |(&at, &goal)| if self.pairs_boxes { distance(at, goal) } else { nearest(at) };
        // A user who has seen the bound fail at the goal mends it there.
        self.end_score().or_else(|| Some(self.boxes.iter().zip(&self.goals).map(each).sum()))
    }
}

fn shortest(level: &Sokoban) -> Option<u32> {
    Some(AStar::new().search(&mut level.clone()).ok()?.proven().ok()??.score)
}

#[test]
fn every_harmful_pairing_bound_is_found() {
    let mut harmful = 0;
    for seed in seeds(600) {
        let sound = Sokoban::random(&mut Rng::with_seed(seed));
        let pairing = Sokoban { pairs_boxes: true, ..sound.clone() };
        if shortest(&pairing) != shortest(&sound) {
            harmful += 1;
            assert_eq!(
                check!(pairing).map_err(|fault| fault.kind),
                Err(FaultKind::Bound),
                "seed {seed}"
            );
        }
        if seed % 10 == 0 {
            assert!(check!(sound).is_ok(), "seed {seed}");
        }
    }
    assert!(harmful >= 10, "only {harmful} levels show the bug");
}
