//! Pig, a game whose positions repeat. The digest is the first player's probability of winning, to
//! nine decimals.

use ahash::AHashMap;
use gametree::{Expectimax, Search};
use gametree_games::pig::Pig;

use super::{case, each};
use crate::{Case, Target};

const GOAL: u16 = 100;
const KNOWN_PROBABILITY: f64 = 0.530_592_725_27;
const TOLERANCE: f64 = 1e-9;

fn digest(probability: f64) -> i128 {
    (probability / TOLERANCE).round() as i128
}

/// The mover's probability of winning, indexed by the mover's score, the opponent's score and the
/// turn total.
struct WinProbabilities(AHashMap<(u16, u16, u16), f64>);

impl WinProbabilities {
    fn get(&self, own: u16, other: u16, total: u16) -> f64 {
        if own + total >= GOAL {
            1.0
        } else {
            self.0.get(&(own, other, total)).copied().unwrap_or(0.0)
        }
    }

    /// Updates the values of one turn (a Bellman backup of each), and returns the largest change.
    fn sweep(&mut self, own: u16, other: u16) -> f64 {
        let mut change = 0.0;
        for total in (0..GOAL - own).rev() {
            let onward: f64 = (2..=6).map(|face| self.get(own, other, total + face)).sum();
            let roll = (1.0 - self.get(other, own, 0) + onward) / 6.0;
            let hold = if total > 0 { 1.0 - self.get(other, own + total, 0) } else { 0.0 };
            let before = self.0.insert((own, other, total), roll.max(hold)).unwrap_or(0.0);
            change = (roll.max(hold) - before).abs().max(change);
        }
        change
    }

    /// Value iteration that uses two facts about Pig: the game is symmetric, and scores never fall.
    /// So only the two turns with the same pair of scores depend on each other.
    fn solve() -> f64 {
        let mut probabilities = Self(AHashMap::default());
        for own in (0..GOAL).rev() {
            for other in (0..=own).rev() {
                while probabilities.sweep(own, other).max(probabilities.sweep(other, own))
                    > TOLERANCE / 10.0
                {}
            }
        }
        probabilities.get(0, 0, 0)
    }
}

fn our_probability(game: &mut Pig) -> f64 {
    let report = Expectimax::new().memoized().cycles(TOLERANCE).search(game);
    let probability =
        report.and_then(gametree::Report::proven).expect("a benchmark finishes").value.0;
    assert!((probability - KNOWN_PROBABILITY).abs() < TOLERANCE);
    probability
}

pub(super) fn cases() -> Vec<Case> {
    vec![case(
        "pig: to 100",
        Target::AtMost(2.0),
        &[
            ("Expectimax with cycles", || {
                each(vec![Pig::new(GOAL)], |game| digest(our_probability(game)))
            }),
            ("value iteration", || each(vec![()], |()| digest(WinProbabilities::solve()))),
        ],
    )]
}
