//! Tests what only a general game has: chance, payoffs and players' numbers.

use std::fmt;

use super::fault::FaultKind;
use crate::game::Turn;
use crate::inspect::general_view::{GeneralView, Payoffs};
use crate::inspect::rules::GameInfo;
use crate::run::{PayoffBounds, SecurityLevel};

/// The values of a game with more players are not tested.
pub(super) const MAX_PLAYERS: usize = 8;

/// Lower and upper bounds on the payoff of each player.
pub(super) type PlayerBounds = PayoffBounds<[f64; MAX_PLAYERS]>;

/// What is wrong with a position, if anything.
pub(super) fn find_fault(general: &GeneralView, info: GameInfo) -> Option<(FaultKind, String)> {
    let players = info.players;
    let outcomes = |detail: &str| Some((FaultKind::Chance, detail.into()));
    let payoff = match &general.turn {
        Turn::Chance if info.implements_puzzle => {
            return outcomes("the game is also a `Puzzle`, whose searches would stop here");
        }
        Turn::Chance if general.has_moves_at_chance => return outcomes("`moves` is not empty"),
        Turn::Chance if general.weights.is_empty() => return outcomes("no outcome has a weight"),
        Turn::Player(player) if *player >= players => {
            return Some((
                FaultKind::Payoff,
                format!(
                    "`to_move` is player {player}, but the payoff is for {players}, counted from 0"
                ),
            ));
        }
        Turn::Player(_) if general.weights.is_empty() => {
            return Some((FaultKind::Stuck, "`to_move` is a player".into()));
        }
        Turn::Over(payoff) => ("the final payoff", payoff),
        _ => ("`guess`", &general.guess),
    };
    let mut payoffs = general.rewards.iter().map(|reward| ("a `reward`", reward)).chain([payoff]);
    let (name, odd) = payoffs.find(|(_, payoffs)| !payoffs.numbers().all(f64::is_finite))?;
    Some((FaultKind::Payoff, format!("{name} is {odd:?}")))
}

/// Computes bounds on the value of one position.
#[derive(Clone, Copy)]
pub(super) struct PayoffBackup<'a> {
    pub(super) general: &'a GeneralView,
    pub(super) info: GameInfo,
}

impl PayoffBackup<'_> {
    fn shares(self, payoffs: &Payoffs) -> [f64; MAX_PLAYERS] {
        let mut shares = [0.0; MAX_PLAYERS];
        shares.iter_mut().zip(payoffs.numbers()).for_each(|(share, number)| *share = number);
        if self.info.is_zero_sum {
            shares[1] = -shares[0];
        }
        shares
    }

    /// The bounds that the game claims, by its final payoff or its `payoff_range`.
    pub(super) fn claim(self) -> PlayerBounds {
        if let Turn::Over(payoffs) = &self.general.turn {
            return PlayerBounds::exact(self.shares(payoffs));
        }
        let mut claim = PlayerBounds::within(&self.general.range);
        if self.info.is_zero_sum {
            (claim.low[1], claim.high[1]) = (-claim.high[0], -claim.low[0]);
        }
        for absent in self.info.players..MAX_PLAYERS {
            (claim.low[absent], claim.high[absent]) = (0.0, 0.0);
        }
        claim
    }

    /// The bounds that follow from the bounds after each move.
    pub(super) fn payoff_bounds(self, next: &[PlayerBounds]) -> PlayerBounds {
        let moves = || {
            next.iter()
                .zip(&self.general.rewards)
                .map(|(next, reward)| next.plus(self.shares(reward)))
        };
        match self.general.turn {
            _ if self.info.players > MAX_PLAYERS => PlayerBounds::unbounded(),
            Turn::Player(player) if !next.is_empty() => {
                SecurityLevel::of(player, moves()).bounds(moves())
            }
            Turn::Chance if !next.is_empty() => {
                let outcomes = self.general.probabilities().zip(moves());
                outcomes
                    .fold(PlayerBounds::exact([0.0; MAX_PLAYERS]), |sum, (odds, payoff_bounds)| {
                        sum.plus_outcome(odds, payoff_bounds)
                    })
            }
            _ => self.claim(),
        }
    }
}

/// Describes the value for the first player on whom the two sets of bounds contradict each other.
pub(super) fn describe(
    payoff_bounds: &PlayerBounds,
    other: &PlayerBounds,
    players: usize,
) -> String {
    let own = |payoff_bounds: &PlayerBounds, player: usize| PayoffBounds {
        low: payoff_bounds.low[player],
        high: payoff_bounds.high[player],
    };
    let player = (0..MAX_PLAYERS)
        .find(|&player| own(payoff_bounds, player).contradicts(&own(other, player)))
        .unwrap_or(0);
    let whom = if players > 1 { format!(" player {player}") } else { String::new() };
    let PayoffBounds { low, high } = own(payoff_bounds, player);
    match payoff_bounds.low[player] > other.high[player] {
        _ if low >= high => format!("best play pays{whom} {low}"),
        true => format!("best play pays{whom} at least {low}"),
        false => format!("best play pays{whom} at most {high}"),
    }
}

/// What positions with one key have in common, whatever the names and order of their moves.
#[derive(PartialEq)]
pub(super) struct GeneralSummary {
    turn: Turn<Payoffs>,
    /// The reward and the probability of each move, sorted.
    edges: Vec<(Payoffs, f64)>,
}

impl GeneralSummary {
    pub(super) fn of(general: &GeneralView) -> Self {
        let mut edges: Vec<_> =
            general.rewards.iter().cloned().zip(general.probabilities()).collect();
        edges.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        Self { turn: general.turn.clone(), edges }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.edges[..])
    }
}

impl fmt::Display for GeneralSummary {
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
