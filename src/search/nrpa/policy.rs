//! How much each move is favoured, and how that is learned from a line.

use crate::run::gain::NO_PLAY;
use crate::run::{Limit, Memory};

/// How far one lesson moves the logarithm of a move's odds.
const LEARNING_RATE: f64 = 1.0;
/// Odds stay within this factor of 1, so that their sums are finite and never 0.
const MOST_ODDS: f64 = 1e100;

/// A move that could have been made: its number, and its prior.
pub(super) type Candidate = (u32, f32);

/// A playout with all its candidates, so that learning from it needs no game.
#[derive(Default)]
pub(super) struct Lesson {
    /// Its gain. Lines that end in no play are ranked by length, as the longer tends to be nearer
    /// to one.
    pub(super) rank: (i64, usize),
    pub(super) candidates: Vec<Candidate>,
    /// For each move: its number, and where its candidates end.
    pub(super) steps: Vec<(u32, u32)>,
}

impl Lesson {
    pub(super) fn clear(&mut self) {
        self.rank = (NO_PLAY, 0);
        self.candidates.clear();
        self.steps.clear();
    }
}

/// The odds of each move by its number. Those past the end are 1.
#[derive(Default)]
pub(super) struct Policy(Vec<f64>);

impl Policy {
    #[inline]
    pub(super) fn weight(&self, (number, prior): Candidate) -> f64 {
        self.0.get(number as usize).map_or(1.0, |&odds| odds) * f64::from(prior)
    }

    pub(super) fn copy_from(&mut self, other: &Self, memory: &Memory) -> Result<(), Limit> {
        memory.reserve(&mut self.0, other.0.len())?;
        self.0.clone_from(&other.0);
        Ok(())
    }

    /// One step up the gradient of the lesson's likelihood. `changes` has a 0 for every number, and
    /// is left so.
    pub(super) fn adapt(
        &mut self,
        lesson: &Lesson,
        changes: &mut [f64],
        memory: &Memory,
    ) -> Result<(), Limit> {
        memory.reserve(&mut self.0, changes.len())?;
        self.0.resize(changes.len(), 1.0);
        let mut start = 0;
        for &(made, end) in &lesson.steps {
            let candidates = &lesson.candidates[start..end as usize];
            let scale =
                candidates.iter().map(|&candidate| self.weight(candidate)).sum::<f64>().recip();
            for &candidate in candidates {
                changes[candidate.0 as usize] -= self.weight(candidate) * scale;
            }
            changes[made as usize] += 1.0;
            start = end as usize;
        }
        for &(number, _) in &lesson.candidates[..start] {
            let (odds, change) =
                (&mut self.0[number as usize], std::mem::take(&mut changes[number as usize]));
            if change != 0.0 {
                *odds =
                    (*odds * (LEARNING_RATE * change).exp()).clamp(MOST_ODDS.recip(), MOST_ODDS);
            }
        }
        Ok(())
    }
}
