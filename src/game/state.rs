//! The rules that every game has, and the key that some have.

use std::fmt::Debug;
use std::hash::Hash;

/// The rules of a game, played in place (make and unmake).
///
/// A search keeps one state and walks it through the game with [`apply`](Self::apply) and
/// [`undo`](Self::undo). Add [`Puzzle`](crate::Puzzle), [`TwoPlayer`](crate::TwoPlayer) or
/// [`GeneralGame`](crate::GeneralGame) to say what a good play is.
///
/// ```
/// use gametree::GameState;
///
/// /// A pile from which a move takes one to three stones.
/// struct Pile(u32);
///
/// impl GameState for Pile {
///     type Move = u32;
///     type Moves = std::ops::RangeInclusive<u32>;
///     type Undo = ();
///
///     fn moves(&self) -> Self::Moves { 1..=self.0.min(3) }
///     fn apply(&mut self, stones: u32) { self.0 -= stones }
///     fn undo(&mut self, stones: u32, (): ()) { self.0 += stones }
/// }
///
/// assert_eq!(Pile(2).moves().count(), 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no rules to search",
    note = "implement `gametree::GameState` for `{Self}`: `moves`, `apply` and `undo`"
)]
#[doc(alias = "state space", alias = "problem")]
pub trait GameState {
    /// One choice, also called an action.
    #[doc(alias = "action")]
    type Move: Copy + PartialEq + Debug;

    /// Any owned list or iterator: a [`MoveList`](crate::MoveList), a `Vec`, a range, a bit set.
    ///
    /// A search keeps it while it explores each of the moves, so a small type is fastest.
    type Moves: IntoIterator<Item = Self::Move>;

    /// What `undo` needs: `()` if the move is enough, `Self` for a snapshot, or a
    /// [`Mark`](crate::Mark) for a [`Trail`](crate::Trail).
    type Undo;

    /// The legal moves. Searches try them in this order, so put the promising ones first.
    ///
    /// The same state must give the same moves in the same order.
    #[doc(alias = "successors", alias = "legal moves", alias = "move generation")]
    fn moves(&self) -> Self::Moves;

    /// Plays `mv`, which is one of [`moves`](Self::moves).
    #[doc(alias = "make", alias = "make_move")]
    fn apply(&mut self, mv: Self::Move) -> Self::Undo;

    /// Takes back `mv`, the last move applied, given what `apply` returned for it.
    #[doc(alias = "unmake", alias = "unmake_move", alias = "backtrack")]
    fn undo(&mut self, mv: Self::Move, undo: Self::Undo);

    /// The heap that a clone of this state owns, for the [memory limit](crate::Limits::memory).
    ///
    /// By default a search assumes that a copy owns as much as its key or its
    /// [`Trail`](crate::Trail)s do. Implement this method if the state owns much more than that.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// The heap that this state holds for each move that is applied and not yet undone, on average,
    /// for the [memory limit](crate::Limits::memory).
    ///
    /// It is `None` in every position, unless the state grows with the line. A puzzle from closures
    /// does, because it keeps the successors of each state on the line. `key_bytes` is the search's
    /// estimate of the heap of one key, or 0 if the search has none.
    #[inline(always)]
    fn heap_bytes_per_move(&self, key_bytes: usize) -> Option<usize> {
        let _ = key_bytes;
        None
    }

    /// The weight of `mv` in the playout policy of [`Mcts`](crate::Mcts) and [`Nrpa`](crate::Nrpa):
    /// a playout picks among the moves in proportion to their weights. A move of weight 0 is picked
    /// only as a last resort. Proofs ignore the weights.
    #[doc(alias = "policy", alias = "rollout policy")]
    #[inline(always)]
    fn prior(&self, mv: Self::Move) -> f32 {
        let _ = mv;
        1.0
    }

    /// Does `*self = copy`, where `copy` is a clone from the same search. A puzzle from closures
    /// keeps its allocated list of steps. This changes nothing but speed.
    #[doc(hidden)]
    #[inline(always)]
    fn assign_reusing_buffers(&mut self, copy: Self)
    where
        Self: Sized,
    {
        *self = copy;
    }
}

/// Gives each position a key for the transposition table, which turns on memoization.
///
/// Positions with equal keys must have equal futures, so the key holds whose turn it is and any
/// count of moves left. It leaves out the running score, which the search keeps, and whatever never
/// changes during a search. Mirror images may share a key. Keys are compared whole, so they need no
/// Zobrist hashing or other mixing.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// use gametree::{Count, Keyed, Search};
///
/// impl Keyed for Stairs {
///     type Key = u32;
///     fn key(&self) -> u32 { self.left }
/// }
///
/// let ways = Count::new().memoized().search(&mut Stairs { left: 80 })?.proven()?;
/// assert_eq!(ways, 37_889_062_373_143_906);
/// # Ok::<(), gametree::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no key, which memoizing and `AStar` need",
    note = "implement `gametree::Keyed` for `{Self}`, with a `Key` that names the position",
    note = "a puzzle from closures is keyed if its state is `Eq + Hash`, or after `.with_key(..)`",
    note = "what needs no key: a search without `.memoized()`, `Cli::puzzle` and `Cli::two_player`"
)]
#[doc(alias = "transposition table", alias = "memoization", alias = "zobrist")]
pub trait Keyed: GameState {
    /// What identifies a position. The table stores it, so a small type is fastest.
    type Key: Eq + Hash;

    /// The key of the current position.
    fn key(&self) -> Self::Key;

    /// A perfect hash of the position, as `(index, len)`. The index is below `len`, and `len` is
    /// the same for all positions. Positions with equal indices must have equal futures.
    ///
    /// A memoized `Dfs`, `Count` or `IdaStar` on one thread then moves from its hash table to an
    /// array of four bytes for each index, if that fits the memory limit and the search has met one
    /// in 128 of the indices. They report an index past `len`, or a `len` that changes, as
    /// [`Error::DenseKey`](crate::Error::DenseKey).
    ///
    /// ```
    #[doc = include_str!("../doc_games/stairs.txt")]
    /// impl gametree::Keyed for Stairs {
    ///     type Key = u32;
    ///     fn key(&self) -> u32 { self.left }
    ///     fn dense_key(&self) -> Option<(usize, usize)> { Some((self.left as usize, 81)) }
    /// }
    ///
    /// gametree::check!(Stairs { left: 80 }).unwrap();
    /// ```
    #[doc(alias = "perfect hash", alias = "rank")]
    fn dense_key(&self) -> Option<(usize, usize)> {
        None
    }

    /// Puts the game in the position that has `key`, and returns `true`. A game that cannot do so
    /// returns `false` for every key, as the default does.
    ///
    /// [`AStar`](crate::AStar) and [`positions`](crate::positions) then keep only keys, and no
    /// copies of the game. `AStar` must then keep every key, so it stops when they fill the memory.
    /// The key must hold the whole position: mirror images must not share it. A puzzle from
    /// closures has this method, unless [`with_key`](crate::FnPuzzle::with_key) has replaced its
    /// key.
    ///
    /// ```
    #[doc = include_str!("../doc_games/stairs.txt")]
    /// impl gametree::Keyed for Stairs {
    ///     type Key = u32;
    ///     fn key(&self) -> u32 { self.left }
    ///     fn restore_from_key(&mut self, left: &u32) -> bool { self.left = *left; true }
    /// }
    ///
    /// assert_eq!(gametree::positions(&Stairs { left: 9 }).count(), 10);
    /// ```
    #[doc(alias = "decode", alias = "unpack")]
    #[inline(always)]
    fn restore_from_key(&mut self, key: &Self::Key) -> bool {
        let _ = key;
        false
    }

    /// The key of the current position, if the game holds it and so need not copy it. This changes
    /// nothing but speed.
    #[doc(hidden)]
    #[inline(always)]
    fn borrowed_key(&self) -> Option<&Self::Key> {
        None
    }
}
