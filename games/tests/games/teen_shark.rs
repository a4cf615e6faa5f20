//! Teen shark against its samples, and against a plain solver that can make the usual mistakes.

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{Dfs, Search};
use gametree_games::teen_shark::{TankError, TeenShark};

use crate::best;

/// The samples of Baekjoon 19236.
const SAMPLES: [(&str, u32); 4] = [
    ("7 6 2 3 15 6 9 8 3 1 1 8 14 7 10 1 6 1 13 6 4 3 11 4 16 1 8 7 5 2 12 2", 33),
    ("16 7 1 4 4 3 12 8 14 7 7 6 3 4 10 2 5 2 15 2 8 3 6 4 11 8 2 4 13 5 9 4", 43),
    ("12 6 14 5 4 5 6 7 15 1 11 7 3 7 7 5 10 3 8 3 16 6 1 1 5 8 2 7 13 6 9 2", 76),
    ("2 6 10 8 6 7 9 4 1 7 16 6 4 2 5 8 3 7 8 6 7 6 14 8 12 7 15 4 11 3 13 3", 39),
];

#[test]
fn the_four_samples() {
    for (text, answer) in SAMPLES {
        let mut tank = TeenShark::parse(text).unwrap();
        assert_eq!(best(&mut tank), Some(answer));
        assert_eq!(Dfs::new().memoized().search(&mut tank).unwrap().answer.unwrap().score, answer);
    }
}

#[test]
fn the_first_round_of_sample_1() {
    let steps = TeenShark::parse(SAMPLES[0].0).unwrap().steps(0);
    let plain = |step: usize| {
        steps[step].1.replace("\x1b[1;33m", "").replace("\x1b[0m", "").replace('\n', "/")
    };
    assert_eq!((steps.len(), steps[1].0.as_str()), (16, "fish 1 moves"));
    assert_eq!(plain(1), " S↘  2←  1↗  9↗/ 3↑ 15↘ 14→ 10↑/ 6↑ 13↘  4← 11↙/16↑  8→  5↖ 12↖/");
    assert_eq!(plain(2), " S↘  3↑  1↗  9↗/ 2↙ 15↘ 14→ 10↑/ 6↑ 13↘  4← 11↙/16↑  8→  5↖ 12↖/");
    assert_eq!(plain(15), " S↘  2↙  9← 10↑/ 6↑ 12↖  1↗ 14→/16↑  5↖ 15↘ 13↑/ 3↙  4← 11↙  8→/");
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    FirstFishNotScored,
    ReadingOrder,
    TurnForgotten,
    RightAngles,
    FourTurns,
    StoppedByAGap,
    OnlyPreyRestored,
    PreyComesBack,
}

type Grid = Vec<Option<(u8, u8)>>;

/// The statement, word for word, but for one mistake.
struct Reference {
    side: usize,
    mistake: Mistake,
}

impl Reference {
    fn step(&self, cell: usize, direction: u8) -> Option<usize> {
        let (down, right) = [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)]
            [usize::from(direction - 1)];
        let (row, column) = (
            (cell / self.side).checked_add_signed(down)?,
            (cell % self.side).checked_add_signed(right)?,
        );
        (row < self.side && column < self.side).then_some(row * self.side + column)
    }

    fn move_fish(&self, grid: &mut Grid, shark: usize) {
        let mut numbers: Vec<u8> = grid.iter().flatten().map(|fish| fish.0).collect();
        if self.mistake != Mistake::ReadingOrder {
            numbers.sort_unstable();
        }
        for number in numbers {
            let cell =
                grid.iter().position(|fish| fish.is_some_and(|fish| fish.0 == number)).unwrap();
            let old = grid[cell].unwrap().1;
            let turns = (0..if self.mistake == Mistake::FourTurns { 4 } else { 8 })
                .step_by(1 + usize::from(self.mistake == Mistake::RightAngles));
            let mut ways = turns
                .map(|turn| (old - 1 + turn) % 8 + 1)
                .filter_map(|new| Some((new, self.step(cell, new)?)));
            if let Some((new, to)) = ways.find(|&(_, to)| to != shark) {
                grid[cell] =
                    Some((number, if self.mistake == Mistake::TurnForgotten { old } else { new }));
                grid.swap(cell, to);
            }
        }
    }

    fn eat(&self, grid: &mut Grid, shark: usize, depth: usize) -> u32 {
        let (before, (number, direction)) = (grid.clone(), grid[shark].take().unwrap());
        self.move_fish(grid, shark);
        if self.mistake == Mistake::PreyComesBack && depth == 0 {
            grid[shark] = before[shark];
        }
        let (mut most, mut cell) = (0, shark);
        while let Some(next) = self.step(cell, direction) {
            cell = next;
            match grid[cell] {
                Some(_) => most = most.max(self.eat(grid, cell, depth + 1)),
                None if self.mistake == Mistake::StoppedByAGap => break,
                None => {}
            }
        }
        if self.mistake == Mistake::OnlyPreyRestored {
            grid[shark] = before[shark];
        } else {
            *grid = before;
        }
        most + if self.mistake == Mistake::FirstFishNotScored && depth == 0 {
            0
        } else {
            number.into()
        }
    }
}

fn random_fish(side: u8, seed: u64) -> Vec<(u8, u8)> {
    let mut rng = Rng::with_seed(seed);
    let mut fish: Vec<_> = (1..=side * side).map(|number| (number, rng.u8(1..=8))).collect();
    rng.shuffle(&mut fish);
    fish
}

fn agrees(side: u8, seed: u64, mistake: Mistake) -> bool {
    let fish = random_fish(side, seed);
    let reference = Reference { side: side.into(), mistake };
    let expected = reference.eat(&mut fish.iter().copied().map(Some).collect(), 0, 0);
    best(&mut TeenShark::new(&fish).unwrap()) == Some(expected)
}

#[test]
fn random_tanks_agree_with_the_statement() {
    for (side, tanks) in [(2, 300), (3, 1000), (4, 2000), (5, 200), (6, 6)] {
        assert_eq!(
            (0..tanks).find(|&seed| !agrees(side, seed, Mistake::None)),
            None,
            "{side}x{side}"
        );
    }
}

/// So the test above would catch any of them in our rules.
#[test]
fn each_usual_mistake_changes_some_answer() {
    use Mistake::{
        FirstFishNotScored, FourTurns, OnlyPreyRestored, PreyComesBack, ReadingOrder, RightAngles,
        StoppedByAGap, TurnForgotten,
    };
    for mistake in [
        FirstFishNotScored,
        ReadingOrder,
        TurnForgotten,
        RightAngles,
        FourTurns,
        StoppedByAGap,
        OnlyPreyRestored,
        PreyComesBack,
    ] {
        assert!((0..2000).any(|seed| !agrees(4, seed, mistake)), "{mistake:?}");
    }
}

#[test]
fn the_largest_tank_passes_check() {
    let tanks = (0..8).map(|seed| TeenShark::new(&random_fish(8, seed)).unwrap());
    assert!(
        tanks
            .map(|tank| gametree::check!(tank, gametree::Check::new().nodes(5000)).unwrap().longest)
            .max()
            > Some(20)
    );
}

#[test]
fn bad_fish_make_no_tank() {
    assert_eq!(TeenShark::new(&[(1, 1)]), Err(TankError::Size));
    assert_eq!(TeenShark::new(&[(1, 1), (2, 9), (3, 1), (4, 1)]), Err(TankError::OutOfRange(1)));
    assert_eq!(TeenShark::new(&[(1, 1), (2, 1), (3, 1), (3, 1)]), Err(TankError::Twice(2, 3)));
}
