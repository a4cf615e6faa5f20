//! Finding a position that has come before: in the game so far, or on the line being searched.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use ahash::RandomState;

use super::lines::RootLine;
use crate::game::TwoPlayer;
use crate::table::{KeySource, SEEDS};

/// The positions at the start of a line that are kept. Each new position is compared with all of
/// them, so to keep more would make a deep search quadratic.
const KEPT_DEPTH: usize = 128;

/// How often each position has occurred before the root. The workers of a search share it.
pub(super) struct PlayedPositions<K>(Arc<HashMap<K, u32, RandomState>>);

impl<K> Clone for PlayedPositions<K> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<K: Eq + Hash> PlayedPositions<K> {
    pub(super) fn new() -> Self {
        Self(Arc::new(HashMap::with_hasher(SEEDS)))
    }

    #[inline(always)]
    pub(super) fn contains(&self, key: &K) -> bool {
        self.0.get(key).is_some_and(|&count| count > 0)
    }

    /// Counts one occurrence more or one less. No search may be running.
    pub(super) fn add(&mut self, key: K, change: i32) {
        let counts = Arc::get_mut(&mut self.0).expect("only a running search shares the positions");
        let count = counts.entry(key).or_insert(0);
        *count = count.saturating_add_signed(change);
    }

    /// Whether these positions give the mover a reason to pass over a proven `line`: a win that
    /// goes through one of them, or a loss where a move to one of them would draw.
    pub(super) fn contradict<G, N>(&self, game: &mut G, line: &RootLine<G::Move>) -> bool
    where
        G: TwoPlayer,
        N: KeySource<G, Key = K>,
    {
        let meets_one = |game: &mut G, moves: &[G::Move]| {
            let mut undos = Vec::new();
            let meets_one = moves.iter().any(|&mv| {
                undos.push((mv, game.apply(mv)));
                N::key(game).is_some_and(|key| self.contains(&key))
            });
            undos.into_iter().rev().for_each(|(mv, undo)| game.undo(mv, undo));
            meets_one
        };
        match line.value {
            _ if self.0.is_empty() => false,
            0 => false,
            1.. => meets_one(game, &line.moves),
            _ => game.moves().into_iter().any(|mv| meets_one(game, &[mv])),
        }
    }
}

/// The positions that one worker has passed on its way to the current one.
pub(super) struct Path<K> {
    pub(super) played: PlayedPositions<K>,
    /// The keys of the line, by their depth.
    line: Vec<K>,
}

impl<K: Eq + Hash> Path<K> {
    pub(super) fn new(played: &PlayedPositions<K>) -> Self {
        Self { played: played.clone(), line: Vec::new() }
    }

    /// Makes `key` the position at `depth`, and returns whether it has come before.
    #[inline]
    pub(super) fn enter(&mut self, key: K, depth: usize) -> bool {
        self.line.truncate(depth);
        let repeats = self.line.contains(&key) || self.played.contains(&key);
        if depth < KEPT_DEPTH {
            self.line.push(key);
        }
        repeats
    }
}
