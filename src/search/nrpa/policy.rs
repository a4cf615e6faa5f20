//! The rollout policy, and how it adapts towards a rollout.

use crate::run::gain::NO_PLAY;
use crate::run::{ChargedVec, Limit, Memory};

/// How far one adaptation moves the logarithm of a move's odds.
const LEARNING_RATE: f64 = 1.0;
/// Odds stay within this factor of 1, so that their sums are finite and never 0.
const MOST_ODDS: f64 = 1e100;

/// A move that a rollout could have made.
#[derive(Clone, Copy)]
pub(super) struct LegalMove {
    /// The index of the move in a policy. Equal moves have the same code in every position.
    pub(super) code: u32,
    pub(super) prior: f32,
}

/// A rollout with the legal moves of all its positions, so that adapting to it needs no game.
pub(super) struct Rollout {
    /// The gain of its play. A rollout that finds no play is ranked by the second number, its
    /// length, because a longer rollout tends to be nearer to a play.
    pub(super) rank: (i64, usize),
    pub(super) legal_moves: ChargedVec<LegalMove>,
    /// For each move made: its code, and the end of its position's part of `legal_moves`.
    pub(super) steps: ChargedVec<(u32, u32)>,
}

impl Rollout {
    pub(super) fn new(memory: &Memory) -> Self {
        Self {
            rank: (NO_PLAY, 0),
            legal_moves: ChargedVec::new(memory),
            steps: ChargedVec::new(memory),
        }
    }

    pub(super) fn clear(&mut self) {
        self.rank = (NO_PLAY, 0);
        self.legal_moves.clear();
        self.steps.clear();
    }
}

/// A softmax policy. It stores the exponential of each move's weight, called its odds, so that a
/// rollout needs no `exp`.
pub(super) struct Policy {
    /// Indexed by code. A code past the end has odds of 1.
    pub(super) odds: ChargedVec<f64>,
}

impl Policy {
    /// The probability of a move, up to a factor that all moves of its position share.
    #[inline]
    pub(super) fn weight(&self, mv: LegalMove) -> f64 {
        self.odds.get(mv.code as usize).map_or(1.0, |&odds| odds) * f64::from(mv.prior)
    }

    pub(super) fn copy_from(&mut self, other: &Self) -> Result<(), Limit> {
        self.odds.reserve(other.odds.len())?;
        self.odds.clone_from(&other.odds);
        Ok(())
    }

    /// One step of gradient ascent on the log-likelihood of `rollout`. `gradient` is scratch space
    /// with a 0 for every code, and is all 0 again afterwards.
    pub(super) fn adapt(&mut self, rollout: &Rollout, gradient: &mut [f64]) -> Result<(), Limit> {
        self.odds.reserve(gradient.len())?;
        self.odds.resize(gradient.len(), 1.0);
        let mut start = 0;
        for &(made, end) in rollout.steps.iter() {
            let moves = &rollout.legal_moves[start..end as usize];
            let scale = moves.iter().map(|&mv| self.weight(mv)).sum::<f64>().recip();
            for &mv in moves {
                gradient[mv.code as usize] -= self.weight(mv) * scale;
            }
            gradient[made as usize] += 1.0;
            start = end as usize;
        }
        for mv in &rollout.legal_moves[..start] {
            let slope = std::mem::take(&mut gradient[mv.code as usize]);
            if slope != 0.0 {
                let odds = &mut self.odds[mv.code as usize];
                *odds = (*odds * (LEARNING_RATE * slope).exp()).clamp(MOST_ODDS.recip(), MOST_ODDS);
            }
        }
        Ok(())
    }
}
