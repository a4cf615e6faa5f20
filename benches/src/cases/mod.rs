//! The cases, by game.

mod beam;
mod closures;
mod connect_four;
mod fifteen;
mod knapsack;
mod monte_carlo;
mod ordinary;
mod othello;
mod peg_solitaire;
mod pig;
mod queens;
mod rook_ending;
mod scaling;
mod teen_shark;
mod undo;

use std::hint::black_box;

use gametree::{GameState, Search, Solution, Verdict};

use crate::{Case, Run, Side, Target};

/// Every case.
#[must_use]
pub fn all() -> Vec<Case> {
    let groups = [
        ordinary::cases(),
        closures::cases(),
        teen_shark::cases(),
        knapsack::cases(),
        queens::cases(),
        peg_solitaire::cases(),
        fifteen::cases(),
        connect_four::cases(),
        othello::cases(),
        rook_ending::cases(),
        monte_carlo::cases(),
        pig::cases(),
        beam::cases(),
        undo::cases(),
        scaling::cases(),
    ];
    groups.concat()
}

type Prepare = fn() -> Run;

fn case(name: &'static str, target: Target, sides: &[(&'static str, Prepare)]) -> Case {
    Case {
        name,
        target,
        sides: sides.iter().map(|&(name, prepare)| Side { name, prepare }).collect(),
    }
}

/// A run that solves each instance, and digests the answers in order.
fn each<G: 'static>(mut instances: Vec<G>, mut solve: impl FnMut(&mut G) -> i128 + 'static) -> Run {
    Box::new(move || {
        let answers = instances.iter_mut().map(|instance| solve(black_box(instance)));
        answers.fold(0, |digest: u128, answer| {
            digest.wrapping_mul(1_000_003).wrapping_add_signed(answer)
        })
    })
}

/// Converts an answer to one number, for the digest.
trait Number {
    fn number(self) -> i128;
}

impl<M, S: Into<i128>> Number for Option<Solution<M, S>> {
    fn number(self) -> i128 {
        self.map_or(-1, |play| play.score.into())
    }
}

impl<M> Number for Verdict<M> {
    fn number(self) -> i128 {
        self.value.into()
    }
}

impl Number for u128 {
    fn number(self) -> i128 {
        self.cast_signed()
    }
}

fn proven<G: GameState>(search: &mut impl Search<G, Answer: Number>, game: &mut G) -> i128 {
    search.search(game).and_then(gametree::Report::proven).expect("a benchmark finishes").number()
}

/// A run that proves each instance with one of our searches.
fn ours<G: GameState + 'static>(
    instances: Vec<G>,
    mut search: impl Search<G, Answer: Number> + 'static,
) -> Run {
    each(instances, move |game| proven(&mut search, game))
}
