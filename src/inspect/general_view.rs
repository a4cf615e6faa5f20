//! What a general game says about a position, without the game's types.

use std::fmt;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::game::{GeneralGame, Payoff, Turn};

/// The numbers of any [`Payoff`]. They print with six decimals; `{:#}` leaves out trailing zeros.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Payoffs(
    /// The numbers are kept as bits, so that NaN equals itself. Their order serves only for
    /// sorting. The default is empty, and counts as zero.
    SmallVec<[u64; 2]>,
);

impl Payoffs {
    pub(crate) fn of(payoff: impl Payoff) -> Self {
        Self(payoff.parts().iter().map(|part| (part + 0.0).to_bits()).collect())
    }

    /// Gives one number for `f64` and `ZeroSum`, and otherwise one for each player.
    pub(crate) fn numbers(&self) -> impl ExactSizeIterator<Item = f64> {
        self.0.iter().map(|&bits| f64::from_bits(bits))
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        if self.0.is_empty() || other.0.is_empty() {
            return if self.0.is_empty() { other } else { self }.clone();
        }
        Self(
            self.numbers()
                .zip(other.numbers())
                .map(|(one, other)| (one + other).to_bits())
                .collect(),
        )
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_zero(&self) -> bool {
        self.numbers().all(|number| number == 0.0)
    }
}

impl fmt::Display for Payoffs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |number: f64| {
            let text = format!("{number:.6}").replace("-0.000000", "0.000000");
            if f.alternate() {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                text
            }
        };
        let texts: Vec<_> = self.numbers().map(text).collect();
        f.write_str(if texts.is_empty() { "0" } else { "" })?;
        f.write_str(&texts.join(" "))
    }
}

impl fmt::Debug for Payoffs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.numbers()).finish()
    }
}

/// What a move or a line earns: a score in a puzzle or a two-player game, and payoffs in a general
/// game.
#[derive(Clone, Default)]
pub(crate) struct Reward {
    pub(crate) score: i128,
    pub(crate) payoffs: Payoffs,
}

impl Reward {
    pub(crate) fn of_score(score: i128) -> Self {
        Self { score, payoffs: Payoffs::default() }
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self { score: self.score + other.score, payoffs: self.payoffs.plus(&other.payoffs) }
    }
}

/// The answers of the methods of [`GeneralGame`]. The lists are indexed like [`weighted_moves`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GeneralView {
    pub(crate) turn: Turn<Payoffs>,
    pub(crate) weights: Vec<u32>,
    pub(crate) rewards: Vec<Payoffs>,
    pub(crate) guess: Payoffs,
    /// An open end is infinite.
    pub(crate) range: RangeInclusive<f64>,
    pub(crate) has_moves_at_chance: bool,
}

/// The first `max_moves` moves, each with the weight 1, or the first outcomes whose weight is not
/// 0.
pub(crate) fn weighted_moves<G: GeneralGame>(game: &G, max_moves: usize) -> Vec<(G::Move, u32)> {
    if game.to_move() != Turn::Chance {
        return game.moves().into_iter().take(max_moves).map(|mv| (mv, 1)).collect();
    }
    let mut outcomes = Vec::new();
    game.outcomes(|mv, weight| {
        outcomes.extend((weight > 0 && outcomes.len() < max_moves).then_some((mv, weight)));
    });
    outcomes
}

impl GeneralView {
    pub(crate) fn of<G: GeneralGame>(game: &G, max_moves: usize) -> Self {
        let (turn, edges, guess) = match game.to_move() {
            Turn::Player(player) => {
                (Turn::Player(player), weighted_moves(game, max_moves), Payoffs::of(game.guess()))
            }
            Turn::Chance => (Turn::Chance, weighted_moves(game, max_moves), Payoffs::default()),
            Turn::Over(payoff) => (Turn::Over(Payoffs::of(payoff)), Vec::new(), Payoffs::default()),
        };
        let range = crate::run::PayoffBounds::<f64>::within(&game.payoff_range());
        Self {
            weights: edges.iter().map(|edge| edge.1).collect(),
            rewards: edges.iter().map(|edge| Payoffs::of(game.reward(edge.0))).collect(),
            guess,
            range: range.low..=range.high,
            has_moves_at_chance: turn == Turn::Chance && game.moves().into_iter().next().is_some(),
            turn,
        }
    }

    pub(crate) fn total_weight(&self) -> u64 {
        self.weights.iter().copied().map(u64::from).sum()
    }

    pub(crate) fn probabilities(&self) -> impl Iterator<Item = f64> {
        let total = self.total_weight() as f64;
        self.weights.iter().map(move |&weight| f64::from(weight) / total)
    }
}
