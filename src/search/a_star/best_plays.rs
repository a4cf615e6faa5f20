//! The answer of a search for all the best plays.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;

use super::ties::DagNode;
use crate::game::{Keyed, Puzzle, Score};
use crate::run::{Error, Limiter, Limits, Memory, Solution};
use crate::table::SEEDS;
use crate::walk::LazyWalk;

/// All the best plays of a puzzle with keys `K` and scores `S`. It holds only their positions, so
/// it stays small even if there are very many plays.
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
#[doc(alias = "shortest path DAG")]
pub struct BestPlays<K, S> {
    /// The score of each of the plays.
    pub score: S,
    pub(super) gain: i64,
    pub(super) count: Result<u128, Error>,
    /// Whether the DAG nodes are known to form no cycle.
    pub(super) is_acyclic: bool,
    pub(super) keys: Vec<K>,
    pub(super) dag: Vec<DagNode>,
}

impl<K: Eq + Hash, S: Score> BestPlays<K, S> {
    /// How many plays have the best score.
    ///
    /// # Errors
    ///
    /// [`Error::Cycle`] if a cycle that costs nothing gives endlessly many, and
    /// [`Error::Overflow`] if the count does not fit 128 bits.
    pub fn count(&self) -> Result<u128, Error> {
        self.count.clone()
    }

    /// The key of each position on some best play, once. The first is the key of the start.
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
        let mut moves_left = HashMap::with_capacity_and_hasher(self.dag.len(), SEEDS);
        moves_left.extend(self.dag.iter().map(|node| {
            ((&self.keys[node.position as usize], node.gain), node.moves_left as usize)
        }));
        let memory = Memory::new(Some(usize::MAX));
        let mut walk = LazyWalk::new(game, Limiter::new(&Limits::new()), &memory);
        // With cycles this is iterative deepening: a pass lists the plays of one length, and finds
        // the next length. Without cycles one pass lists all lengths.
        let mut lengths = 0..=if self.is_acyclic { usize::MAX } else { 0 };
        let mut next_length = None::<usize>;
        std::iter::from_fn(move || {
            loop {
                let is_on_a_best_play = |game: &G, gain, depth: usize| {
                    let Some(left) = moves_left.get(&(&game.key(), gain)).copied() else {
                        return false;
                    };
                    let fits = depth + left <= *lengths.end();
                    if !fits && next_length.is_none_or(|next| depth + left < next) {
                        next_length = Some(depth + left);
                    }
                    fits
                };
                match walk.next_play(is_on_a_best_play).ok()? {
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
