//! Tests what only a general game has: chance, payoffs and players' numbers.

use std::fmt;

use super::fault::FaultKind;
use crate::game::Turn;
use crate::inspect::situation::{Payoffs, Situation};
use crate::run::{Guarantee, PayoffBounds};

/// The values of a game with more players are not tested.
pub(super) const MOST_PLAYERS: usize = 8;

/// Bounds on what each player gets.
pub(super) type Worth = PayoffBounds<[f64; MOST_PLAYERS]>;

/// What is wrong with a position, if anything.
pub(super) fn fault(
    situation: &Situation,
    players: usize,
    is_puzzle_too: bool,
) -> Option<(FaultKind, String)> {
    let outcomes = |detail: &str| Some((FaultKind::Chance, detail.into()));
    let payoff = match &situation.turn {
        Turn::Chance if is_puzzle_too => {
            return outcomes("the game is also a `Puzzle`, whose searches would stop here");
        }
        Turn::Chance if situation.has_moves_at_chance => return outcomes("`moves` is not empty"),
        Turn::Chance if situation.weights.is_empty() => return outcomes("no outcome has a weight"),
        Turn::Player(player) if *player >= players => {
            return Some((
                FaultKind::Payoff,
                format!(
                    "`to_move` is player {player}, but the payoff is for {players}, counted from 0"
                ),
            ));
        }
        Turn::Player(_) if situation.weights.is_empty() => {
            return Some((FaultKind::Stuck, "`to_move` is a player".into()));
        }
        Turn::Over(payoff) => ("the final payoff", payoff),
        _ => ("`guess`", &situation.guess),
    };
    let mut payoffs = situation.rewards.iter().map(|reward| ("a `reward`", reward)).chain([payoff]);
    let (name, odd) = payoffs.find(|(_, payoffs)| !payoffs.numbers().all(f64::is_finite))?;
    Some((FaultKind::Payoff, format!("{name} is {odd:?}")))
}

/// What a position is worth to its `players`, as far as can be told.
#[derive(Clone, Copy)]
pub(super) struct Appraiser<'a> {
    pub(super) situation: &'a Situation,
    pub(super) players: usize,
    pub(super) is_zero_sum: bool,
}

impl Appraiser<'_> {
    fn shares(self, payoffs: &Payoffs) -> [f64; MOST_PLAYERS] {
        let mut shares = [0.0; MOST_PLAYERS];
        shares.iter_mut().zip(payoffs.numbers()).for_each(|(share, number)| *share = number);
        if self.is_zero_sum {
            shares[1] = -shares[0];
        }
        shares
    }

    /// What the game itself claims.
    pub(super) fn claim(self) -> Worth {
        if let Turn::Over(payoffs) = &self.situation.turn {
            return Worth::exact(self.shares(payoffs));
        }
        let mut claim = Worth::within(&self.situation.range);
        if self.is_zero_sum {
            (claim.low[1], claim.high[1]) = (-claim.high[0], -claim.low[0]);
        }
        for absent in self.players..MOST_PLAYERS {
            (claim.low[absent], claim.high[absent]) = (0.0, 0.0);
        }
        claim
    }

    /// What follows from the worth of every next position.
    pub(super) fn worth(self, next: &[Worth]) -> Worth {
        let moves = || {
            next.iter()
                .zip(&self.situation.rewards)
                .map(|(next, reward)| next.plus(self.shares(reward)))
        };
        match self.situation.turn {
            _ if self.players > MOST_PLAYERS => Worth::open(),
            Turn::Player(player) if !next.is_empty() => {
                Guarantee::of(player, moves()).bounds(moves())
            }
            Turn::Chance if !next.is_empty() => {
                let outcomes = self.situation.probabilities().zip(moves());
                outcomes.fold(Worth::exact([0.0; MOST_PLAYERS]), |sum, (odds, worth)| {
                    sum.plus_outcome(odds, worth)
                })
            }
            _ => self.claim(),
        }
    }
}

/// What best play pays the first of the `players` on whom `worth` contradicts `other`, in words.
pub(super) fn describe(worth: &Worth, other: &Worth, players: usize) -> String {
    let own = |worth: &Worth, player: usize| PayoffBounds {
        low: worth.low[player],
        high: worth.high[player],
    };
    let player = (0..MOST_PLAYERS)
        .find(|&player| own(worth, player).contradicts(&own(other, player)))
        .unwrap_or(0);
    let whom = if players > 1 { format!(" player {player}") } else { String::new() };
    let PayoffBounds { low, high } = own(worth, player);
    match worth.low[player] > other.high[player] {
        _ if low >= high => format!("best play pays{whom} {low}"),
        true => format!("best play pays{whom} at least {low}"),
        false => format!("best play pays{whom} at most {high}"),
    }
}

/// What positions with one key have in common, whatever the names and order of their moves.
#[derive(PartialEq)]
pub(super) struct Outline {
    turn: Turn<Payoffs>,
    /// The reward and the probability of each move, sorted.
    edges: Vec<(Payoffs, f64)>,
}

impl Outline {
    pub(super) fn of(situation: &Situation) -> Self {
        let mut edges: Vec<_> =
            situation.rewards.iter().cloned().zip(situation.probabilities()).collect();
        edges.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        Self { turn: situation.turn.clone(), edges }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.edges[..])
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.turn {
            Turn::Over(payoffs) => write!(f, "the game is over, and pays {payoffs:?}"),
            Turn::Chance => write!(f, "the outcomes have the rewards and odds {:?}", self.edges),
            Turn::Player(player) => {
                let rewards: Vec<_> = self.edges.iter().map(|edge| &edge.0).collect();
                write!(
                    f,
                    "player {player} has {} move(s), with the rewards {rewards:?}",
                    rewards.len()
                )
            }
        }
    }
}
