//! The answer of a search for all the best plays.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;

use crate::game::{Keyed, Puzzle, Score};
use crate::run::{Error, Limiter, Limits, Memory, Solution};
use crate::table::SEEDS;
use crate::walk::LazyWalk;

/// A position on a best play.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stage {
    /// The index of its key.
    pub(super) position: u32,
    /// What such a play has gained there, and the fewest moves that it has left.
    pub(super) gain: i64,
    pub(super) moves_left: u32,
}

/// All the best plays of a puzzle with keys `K` and scores `S`, in the room that their positions
/// take.
///
/// ```
/// use gametree::{AStar, Search, minimize};
///
/// let mut walk = minimize(
///     (0, 0),
///     |&(x, y), steps| { steps.push((x + 1, y), 1u32); steps.push((x, y + 1), 1) },
///     |&at| (at == (2, 2)).then_some(0),
/// );
/// let best = AStar::new().all_best().search(&mut walk)?.proven()?.unwrap();
/// assert_eq!((best.score, best.count()?, best.keys().count()), (4, 6, 9));
/// assert_eq!(best.plays(&mut walk).next().unwrap().moves, [0, 0, 1, 1]);
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct BestPlays<K, S> {
    /// The score of each of them.
    pub score: S,
    gain: i64,
    count: Result<u128, Error>,
    /// Whether no cycle joins the stages.
    is_finite: bool,
    keys: Vec<K>,
    stages: Vec<Stage>,
}

impl<K: Eq + Hash, S: Score> BestPlays<K, S> {
    pub(super) fn new(
        (score, gain): (S, i64),
        count: Result<u128, Error>,
        is_finite: bool,
        keys: Vec<K>,
        stages: Vec<Stage>,
    ) -> Self {
        Self { score, gain, count, is_finite, keys, stages }
    }

    /// How many plays have the best score.
    ///
    /// # Errors
    ///
    /// [`Error::Cycle`] if a cycle that costs nothing makes them endless, and [`Error::Overflow`]
    /// if they pass 128 bits.
    pub fn count(&self) -> Result<u128, Error> {
        self.count.clone()
    }

    /// The key of each position on some best play, once. The first is the start's.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &K> + Clone {
        self.keys.iter()
    }

    /// Lists the plays lazily, in move order or, if they may be endless, shortest first.
    ///
    /// `game` must be in the position that was searched. Dropping the iterator restores it.
    pub fn plays<'a, G: Puzzle<Score = S> + Keyed<Key = K>>(
        &'a self,
        game: &'a mut G,
    ) -> impl Iterator<Item = Solution<G::Move, S>> + 'a {
        let mut stages = HashMap::with_capacity_and_hasher(self.stages.len(), SEEDS);
        stages.extend(self.stages.iter().map(|stage| {
            ((&self.keys[stage.position as usize], stage.gain), stage.moves_left as usize)
        }));
        let memory = Memory::new(Some(usize::MAX));
        let mut walk = LazyWalk::new(game, Limiter::new(&Limits::new()), &memory);
        // A pass lists the plays of these lengths, and finds the next length that there is.
        let mut lengths = 0..=if self.is_finite { usize::MAX } else { 0 };
        let mut next_length = None::<usize>;
        std::iter::from_fn(move || {
            loop {
                let is_on_the_way = |game: &G, gain, depth: usize| {
                    let Some(left) = stages.get(&(&game.key(), gain)).copied() else {
                        return false;
                    };
                    let fits = depth + left <= *lengths.end();
                    if !fits && next_length.is_none_or(|next| depth + left < next) {
                        next_length = Some(depth + left);
                    }
                    fits
                };
                match walk.next_play(is_on_the_way).ok()? {
                    Some(gain) if gain == self.gain && lengths.contains(&walk.depth()) => {
                        return Some(Solution::new(self.score, walk.line().ok()?));
                    }
                    Some(_) => {}
                    None => {
                        let length = next_length.take()?;
                        lengths = length..=length;
                        walk.restart();
                    }
                }
            }
        })
    }
}

impl<K, S: fmt::Debug> fmt::Debug for BestPlays<K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BestPlays")
            .field("score", &self.score)
            .field("count", &self.count)
            .field("positions", &self.keys.len())
            .finish_non_exhaustive()
    }
}
