//! The answer of `Distances`.

use std::fmt;
use std::hash::Hash;

use crate::game::{Puzzle, Score, Widen};
use crate::run::{Error, gain};
use crate::table::FrozenTable;

/// The answer of [`Distances`](crate::Distances): the best score `S` with which the position of
/// each key `K` is reached.
///
/// ```
/// use gametree::{Distances, Search, maximize};
///
/// // A step of 1 earns 2, and a step of 2 earns 5.
/// let mut walk = maximize(
///     0,
///     |&n, steps| if n < 3 { steps.extend([(n + 1, 2), (n + 2, 5)]) },
///     |_| None,
/// );
/// let best = Distances::new().solve(&mut walk)?;
/// assert_eq!(best.get(&3), Some(7));
/// assert_eq!(best.iter().max_by_key(|&(_, score)| score), Some((&4, 10)));
/// # Ok::<(), gametree::Error>(())
/// ```
pub struct DistanceMap<K, S> {
    gains: FrozenTable<K, i64>,
    /// Converts a gain to a score, which takes the puzzle's aim.
    score_of: fn(i64) -> S,
}

impl<K, S: Score> DistanceMap<K, S> {
    /// Fails if a gain does not fit the score type.
    pub(super) fn new<G: Puzzle<Score = S>>(gains: Vec<(K, i64)>) -> Result<Self, Error> {
        fn score_of<G: Puzzle>(gain: i64) -> Option<G::Score> {
            G::Score::from_wide(gain::orient::<G>(
                i128::from(gain) - i128::from(gain::start::<G>()),
            ))
        }
        if gains.iter().any(|&(_, gain)| score_of::<G>(gain).is_none()) {
            return Err(Error::Overflow);
        }
        let score_of = |gain| score_of::<G>(gain).unwrap_or(S::ZERO);
        Ok(Self { gains: FrozenTable::new(gains), score_of })
    }

    /// The distance of the position with this key, or `None` if the map does not have it.
    ///
    /// The first call builds an index, in time linear in [`len`](Self::len).
    #[must_use]
    pub fn get(&self, key: &K) -> Option<S>
    where
        K: Eq + Hash,
    {
        self.gains.get(key).map(self.score_of)
    }

    /// The number of positions, with the start.
    #[must_use]
    pub fn len(&self) -> usize {
        self.gains.entries().len()
    }

    /// Whether a limit stopped the search before it had stored the start.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each key with its distance, in the order in which the search first met them.
    #[must_use]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&K, S)> + DoubleEndedIterator + Clone {
        self.gains.entries().iter().map(|(key, gain)| (key, (self.score_of)(*gain)))
    }
}

impl<K: Clone, S> Clone for DistanceMap<K, S> {
    fn clone(&self) -> Self {
        Self { gains: FrozenTable::new(self.gains.entries().to_vec()), score_of: self.score_of }
    }
}

impl<K: fmt::Debug, S: Score> fmt::Debug for DistanceMap<K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
