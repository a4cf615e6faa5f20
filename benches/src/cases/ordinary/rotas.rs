//! Assigns one of three chores to each day for the most pay. Two consecutive days must have
//! different chores.

use fastrand::Rng;
use gametree::{Aim, Dfs, GameState, MoveList, Puzzle};

use crate::cases::{case, each, ours};
use crate::{Case, Target};

struct Rota {
    pay: Vec<[u32; 3]>,
    day: usize,
    last: Option<usize>,
}

fn rotas() -> Vec<Rota> {
    let mut rng = Rng::with_seed(0);
    let pay = (0..23).map(|_| std::array::from_fn(|_| rng.u32(..1000))).collect();
    vec![Rota { pay, day: 0, last: None }]
}

impl GameState for Rota {
    type Move = usize;
    type Moves = MoveList<usize, 3>;
    type Undo = Option<usize>;

    fn moves(&self) -> Self::Moves {
        (0..3).filter(|&chore| self.day < self.pay.len() && Some(chore) != self.last).collect()
    }

    fn apply(&mut self, chore: usize) -> Option<usize> {
        self.day += 1;
        self.last.replace(chore)
    }

    fn undo(&mut self, _: usize, last: Option<usize>) {
        self.day -= 1;
        self.last = last;
    }
}

impl Puzzle for Rota {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, chore: usize) -> u32 {
        self.pay[self.day][chore]
    }

    fn end_score(&self) -> Option<u32> {
        (self.day == self.pay.len()).then_some(0)
    }
}

fn by_hand(pay: &[[u32; 3]], last: Option<usize>) -> u32 {
    let Some((today, later)) = pay.split_first() else { return 0 };
    let mut best = 0;
    for (chore, pay) in today.iter().enumerate() {
        if Some(chore) != last {
            best = best.max(pay + by_hand(later, Some(chore)));
        }
    }
    best
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "ordinary: rota",
        Target::AtMost(2.5),
        &[
            ("Dfs", || ours(rotas(), Dfs::new())),
            ("recursion", || each(rotas(), |rota| by_hand(&rota.pay, None).into())),
        ],
    )]
}
