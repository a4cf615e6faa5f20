//! What a general game says of a position, without its types.

use std::fmt;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::game::{GeneralGame, Payoff, Turn};

/// The numbers of any [`Payoff`]. They print with six decimals, or with `{:#}` with no more than
/// they need.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Payoffs(
    /// Bits, so that NaN equals itself; their order is only for sorting. The default has none, and
    /// adds nothing.
    SmallVec<[u64; 2]>,
);

impl Payoffs {
    pub(crate) fn of(payoff: impl Payoff) -> Self {
        Self(payoff.parts().iter().map(|part| (part + 0.0).to_bits()).collect())
    }

    /// One number for `f64` and `ZeroSum`, and else one for each player.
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

/// The lists have an item for each of the position's [`edges`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Situation {
    pub(crate) turn: Turn<Payoffs>,
    pub(crate) weights: Vec<u32>,
    pub(crate) rewards: Vec<Payoffs>,
    pub(crate) guess: Payoffs,
    /// An open end is infinite.
    pub(crate) range: RangeInclusive<f64>,
    pub(crate) has_moves_at_chance: bool,
}

/// The first `most` of the moves, or of the outcomes that can happen, each with its weight.
pub(crate) fn edges<G: GeneralGame>(game: &G, most: usize) -> Vec<(G::Move, u32)> {
    if game.to_move() != Turn::Chance {
        return game.moves().into_iter().take(most).map(|mv| (mv, 1)).collect();
    }
    let mut outcomes = Vec::new();
    game.outcomes(|mv, weight| {
        outcomes.extend((weight > 0 && outcomes.len() < most).then_some((mv, weight)));
    });
    outcomes
}

impl Situation {
    pub(crate) fn of<G: GeneralGame>(game: &G, most: usize) -> Self {
        let (turn, edges, guess) = match game.to_move() {
            Turn::Player(player) => {
                (Turn::Player(player), edges(game, most), Payoffs::of(game.guess()))
            }
            Turn::Chance => (Turn::Chance, edges(game, most), Payoffs::default()),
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
