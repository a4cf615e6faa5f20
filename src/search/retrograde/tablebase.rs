//! The answer of `Retrograde`, and perfect play from it.

use std::collections::HashSet;
use std::fmt;
use std::hash::Hash;

use super::graph::{Ending, MoveGraph};
use crate::game::{Keyed, TwoPlayer};
use crate::run::mode::Memoized;
use crate::run::{Charge, ChargedVec, Memory, Verdict, try_collect};
use crate::table::{FrozenTable, KeySource, SEEDS, Table};
use crate::walk::UndoStack;

/// The answer of [`Retrograde`](crate::Retrograde): the [`Ending`] of the position of each key `K`.
///
/// ```
#[doc = include_str!("../../doc_games/nim.txt")]
#[doc = include_str!("../../doc_games/nim_rules.txt")]
/// use gametree::{GameState, Retrograde, Search};
///
/// let mut game = Nim { stones: 6, turn: Player::First };
/// let table = Retrograde::new().solve(&mut game)?;
/// assert_eq!(table.iter().filter_map(|(_, ending)| ending.moves).max(), Some(3));
/// while let Some(mv) = table.best(&mut game) {
///     game.apply(mv);
/// }
/// assert_eq!((game.stones, game.turn), (0, Player::Second));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias("endgame table", "endgame database", "egtb"))]
pub struct Tablebase<K> {
    keys: FrozenTable<K, ()>,
    /// The ending of each key, by the number of the key.
    endings: ChargedVec<Ending>,
    _keys_charge: Charge,
}

impl<K> Tablebase<K> {
    /// The number of positions, with those in which the game is over.
    #[must_use]
    pub fn len(&self) -> usize {
        self.endings.len()
    }

    /// Whether the table has no position, as when a limit stopped the search early.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each key with its ending, in the order in which the search first met them.
    #[must_use]
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = (&K, Ending)> + DoubleEndedIterator + Clone {
        self.keys.entries().iter().map(|(key, ())| key).zip(self.endings.iter().copied())
    }
}

impl<K: Eq + Hash> Tablebase<K> {
    /// Keeps the positions whose ending is final.
    pub(super) fn new(keys: Table<K, ()>, graph: MoveGraph) -> Self {
        let MoveGraph { mut endings, open_moves, is_solved, .. } = graph;
        let (mut keys, charge) = keys.freeze();
        if !is_solved {
            // The search may have numbered a last key for which the graph had no room.
            let is_final = |number: usize| open_moves.get(number) == Some(&0);
            let mut numbers = 0..;
            endings.retain(|_| numbers.next().is_some_and(is_final));
            keys.retain(is_final);
        }
        Self { keys, endings, _keys_charge: charge }
    }

    /// The ending of the position with this key, or `None` if the table does not have it.
    ///
    /// After a stopped search the first call builds an index, in time linear in [`len`](Self::len).
    #[must_use]
    #[doc(alias = "probe")]
    pub fn get(&self, key: &K) -> Option<Ending> {
        self.keys.number(key).map(|number| self.endings[number])
    }

    /// A perfect move: the quickest win, the slowest loss, or a move that holds the draw. Of
    /// several it is the first. It is `None` if the game is over, or if the table does not have
    /// the position. `game` is left as it was.
    pub fn best<G: TwoPlayer + Keyed<Key = K>>(&self, game: &mut G) -> Option<G::Move> {
        self.best_move::<G, Memoized>(game)
    }

    /// The ending of the position of `game`, whichever colour its key was solved for.
    fn ending_of<G: TwoPlayer, N: KeySource<G, Key = K>>(&self, game: &G) -> Option<Ending> {
        let (ending, turn) = (self.get(&N::key(game)?)?, game.turn());
        let value = if ending.turn == turn { ending.value } else { ending.value.checked_neg()? };
        Some(Ending { value, turn, ..ending })
    }

    fn best_move<G: TwoPlayer, N: KeySource<G, Key = K>>(&self, game: &mut G) -> Option<G::Move> {
        let here = self.ending_of::<G, N>(game).filter(|_| game.result().is_none())?;
        game.moves().into_iter().find(|&mv| {
            let undo = game.apply(mv);
            let next = self.ending_of::<G, N>(game);
            game.undo(mv, undo);
            next.is_some_and(|next| {
                next.value == here.value && next.moves.map(|moves| moves + 1) == here.moves
            })
        })
    }

    /// The value of `game` and its line of best moves. The line runs to the end of the game or, in
    /// a draw, until a key repeats. It is `None` if the table does not have the position, or if the
    /// system has no memory for the line. `game` is left as it was.
    pub(crate) fn verdict<G: TwoPlayer, N: KeySource<G, Key = K>>(
        &self,
        game: &mut G,
    ) -> Option<Verdict<G::Move>> {
        let value = self.ending_of::<G, N>(game)?.value;
        // The line is an answer, so it is not charged to the budget of the search.
        let mut line = UndoStack::new(&Memory::new(Some(usize::MAX)));
        let mut seen = HashSet::with_hasher(SEEDS);
        let mut follow = || {
            while game.result().is_none() {
                seen.try_reserve(1).ok()?;
                if !seen.insert(self.keys.number(&N::key(game)?)?) {
                    break;
                }
                let mv = self.best_move::<G, N>(game)?;
                line.play(game, mv, ()).ok()?;
            }
            try_collect(line.moves()).ok()
        };
        let moves = follow();
        line.unwind(game, 0);
        Some(Verdict::new(value, moves?))
    }
}

impl<K: fmt::Debug> fmt::Debug for Tablebase<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
