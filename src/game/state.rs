//! The rules that every game has, and the key that some have.

use std::fmt::Debug;
use std::hash::Hash;

/// The rules of a game, played in place.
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
pub trait GameState {
    /// One choice.
    type Move: Copy + PartialEq + Debug;

    /// Any owned list or iterator: a [`MoveList`](crate::MoveList), a `Vec`, a range, a bit set.
    ///
    /// It waits on the undo stack while a move is explored, so a small one is fastest.
    type Moves: IntoIterator<Item = Self::Move>;

    /// What `undo` needs: `()` if the move is enough, `Self` for a snapshot, or a
    /// [`Mark`](crate::Mark) for a [`Trail`](crate::Trail).
    type Undo;

    /// The legal moves. Searches try them in this order, so put the promising ones first.
    ///
    /// The same state must give the same moves in the same order.
    fn moves(&self) -> Self::Moves;

    /// Plays `mv`, which is one of [`moves`](Self::moves).
    fn apply(&mut self, mv: Self::Move) -> Self::Undo;

    /// Takes back `mv`, the last move applied, given what `apply` returned for it.
    fn undo(&mut self, mv: Self::Move, undo: Self::Undo);

    /// The heap that a clone of this state owns, for the [memory limit](crate::Limits::memory).
    ///
    /// Without it, a copy that a search keeps is taken to own as much as its key and its
    /// [`Trail`](crate::Trail)s do. Give it if the state owns much more than that.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// How much [`Mcts`](crate::Mcts) and [`Nrpa`](crate::Nrpa) favour `mv` over the other moves
    /// here: a playout picks in proportion to it. 0 is a last resort. Proofs ignore it.
    #[inline(always)]
    fn prior(&self, mv: Self::Move) -> f32 {
        let _ = mv;
        1.0
    }

    /// For a puzzle from closures: the bytes of the steps that it keeps for each move of its line,
    /// if one state owns `heap`.
    #[doc(hidden)]
    #[inline(always)]
    fn closure_bytes(&self, _heap: usize) -> Option<usize> {
        None
    }

    /// Becomes `copy`. A puzzle from closures keeps its own list of steps, which is allocated.
    #[doc(hidden)]
    #[inline(always)]
    fn closure_adopt(&mut self, copy: Self)
    where
        Self: Sized,
    {
        *self = copy;
    }
}

/// Names a position, which turns on memoization.
///
/// Equal keys promise equal futures, so the key holds whose turn it is and any count of moves
/// left. It leaves out the running score, which the search keeps, and whatever never changes
/// during a search. Mirror images may share a key. Keys are compared whole and need no mixing.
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
pub trait Keyed: GameState {
    /// The name of a position. The table stores it, so a small one is fastest.
    type Key: Eq + Hash;

    /// The key of the current position.
    fn key(&self) -> Self::Key;

    /// `(index, len)`: numbers the positions below `len`, which is the same for all of them. Equal
    /// indices promise what equal keys do.
    ///
    /// A memoized `Dfs`, `Count` or `IdaStar` on one thread then moves from its hash table to an
    /// array of four bytes an index, if that fits the memory limit and the search has met one in
    /// 128 of the indices. To them an index past `len`, or a `len` that changes, is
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
    fn dense_key(&self) -> Option<(usize, usize)> {
        None
    }

    /// For a puzzle from closures whose state is its key: that state, with no copy made.
    #[doc(hidden)]
    #[inline(always)]
    fn closure_key(&self) -> Option<&Self::Key> {
        None
    }

    /// Makes such a puzzle start from the state that is `key`.
    #[doc(hidden)]
    #[inline(always)]
    fn closure_go_to(&mut self, _key: &Self::Key) {}
}
