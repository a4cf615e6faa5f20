//! What tells one depth-first search from another.

use crate::game::GameState;
use crate::search::halt::Halt;
use crate::search::stack::Path;

/// The decisions of a depth-first search. The [`Walker`](super::Walker) does the rest.
///
/// For each move it calls `step`, applies the move, then `arrive`, probes the table, `open`, walks
/// the moves, `close`, stores the `entry`, takes the move back, and `fold`. A `false` from `arrive`
/// or `open` skips to taking the move back.
pub(crate) trait Visitor<G: GameState>: Sized {
    /// What is known about a position on the current line.
    type Node: Copy;
    /// What a move adds.
    type Step: Copy;
    /// What the table keeps about a position.
    type Entry: Copy;

    /// Whether a position can be cut off by its children. Such a search folds without a table too,
    /// and gains nothing from looking at every child ahead of time.
    const CUTS: bool = false;
    /// Whether it may name a `first_move`.
    const ORDERS: bool = false;
    /// Whether cheap positions may be forgotten even while the table has room.
    const FORGETS: bool = false;

    fn root(&mut self, game: &G) -> Self::Node;

    fn step(game: &G, mv: G::Move) -> Self::Step;

    /// Writes `node`, makes the tests that are cheaper than a probe, and says whether to go on. The
    /// position may yet be put off, so a `true` leaves no trace.
    fn arrive(
        &mut self,
        game: &G,
        parent: &Self::Node,
        step: Self::Step,
        node: &mut Self::Node,
    ) -> Result<bool, Halt>;

    /// Says whether to walk the moves.
    fn open<D>(
        &mut self,
        game: &G,
        node: &mut Self::Node,
        entry: Option<Self::Entry>,
        path: Path<G, D>,
    ) -> Result<bool, Halt>;

    /// A move to try before the others, if it is legal.
    #[inline(always)]
    fn first_move(&self, _node: &Self::Node) -> Option<G::Move> {
        None
    }

    /// Whether the remaining moves cannot matter.
    #[inline(always)]
    fn is_cut(_node: &Self::Node) -> bool {
        false
    }

    /// Whether a move that another worker is busy with may wait for its siblings.
    #[inline(always)]
    fn may_put_off(_parent: &Self::Node) -> bool {
        true
    }

    /// Whether an open position should be dropped, now that another worker has stored `entry`. It
    /// must be one that `open` settles, with nothing to undo in the visitor.
    fn is_settled_by(_node: Self::Node, _entry: Self::Entry) -> bool {
        false
    }

    #[inline(always)]
    fn close(&mut self, _node: &mut Self::Node) -> Result<(), Halt> {
        Ok(())
    }

    fn entry(&self, node: &Self::Node) -> Option<Self::Entry>;

    /// Tells a parent what its child came to.
    #[inline(always)]
    fn fold(
        &mut self,
        _child: &Self::Node,
        _mv: G::Move,
        _parent: &mut Self::Node,
    ) -> Result<(), Halt> {
        Ok(())
    }

    /// Receives the root once its whole tree is walked.
    #[inline(always)]
    fn finish(&mut self, _root: Self::Node) {}

    /// What `is_trapped` needs to know about a position.
    #[inline(always)]
    fn standing(_node: &Self::Node) -> i64 {
        0
    }

    /// Whether a line that meets a position again, with these standings, will go on for ever.
    fn is_trapped(&self, _game: &G, _earlier: i64, _now: i64) -> bool {
        true
    }

    /// A visitor for another worker of the same walk.
    fn fork(&mut self) -> Self;

    /// Trades news with the other workers, every so many nodes.
    fn sync(&mut self) {}

    /// Takes over what a worker found. `overlapping` workers each walked the whole tree; others
    /// each walked a part.
    fn join(&mut self, other: Self, overlapping: bool) -> Result<(), Halt>;
}
