//! Signs that the static evaluation of a two-player game does not fit its results. Such a mistake
//! changes no proof, but it makes an opponent weak.

use crate::game::Player;
use crate::inspect::view::Facts;

/// The fewest pairs of positions from which a correlation is believed.
const FEWEST_PAIRS: f64 = 100.0;
/// A correlation below this means that the evaluation changes sides with the turn.
const OPPOSITE: f64 = -0.5;

/// The evaluations and results that a check has seen.
#[derive(Default)]
pub(super) struct Evaluations {
    has_points: bool,
    /// The least and the greatest size of a result that is not 0.
    wins: Option<(i128, i128)>,
    /// The greatest size of an evaluation.
    largest: i128,
    /// The turn and the evaluation of the position seen last. The next is mostly its child.
    last: Option<(Player, f64)>,
    /// Over pairs of such positions, with evaluation x where the first player moves and y where the
    /// second does: the sums of 1, x, y, x², y² and xy.
    sums: [f64; 6],
}

impl Evaluations {
    pub(super) fn observe(&mut self, position: &Facts) {
        let Some(turn) = position.turn else { return };
        self.has_points |= position.scores.iter().any(|&points| points != 0);
        if let Some(size @ 1..) = position.end.map(i128::abs) {
            let (least, most) = self.wins.unwrap_or((size, size));
            self.wins = Some((least.min(size), most.max(size)));
        }
        self.largest = self.largest.max(position.estimate.abs());
        let now = position.end.is_none().then_some((turn, position.estimate as f64));
        if let (Some((Player::First, x)), Some((Player::Second, y))) = (self.last, now) {
            for (sum, term) in self.sums.iter_mut().zip([1.0, x, y, x * x, y * y, x * y]) {
                *sum += term;
            }
        }
        self.last = now;
    }

    /// With points, a value is only a part of the score, and neither sign means anything.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some((win, _)) =
            self.wins.filter(|&(least, most)| least == most && most < self.largest)
        {
            notes.push(format!(
                "`evaluate` reaches {}, but a win is worth only {win}, so an opponent prefers a good \
                 position to a win: make every win in `result` worth more than any evaluation",
                self.largest
            ));
        }
        let [n, x, y, xx, yy, xy] = self.sums;
        let correlation = (n * xy - x * y) / ((n * xx - x * x) * (n * yy - y * y)).sqrt();
        if n >= FEWEST_PAIRS && correlation < OPPOSITE {
            notes.push(
                "`evaluate` mostly changes sides when the turn passes: it must be from the first \
                 player's side, so is it missing `turn().sign()`?"
                    .into(),
            );
        }
        if self.has_points { Vec::new() } else { notes }
    }
}
