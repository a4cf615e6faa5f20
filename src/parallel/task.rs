//! A part of a tree, and how it is begun and divided.

use crate::game::GameState;
use crate::run::{Halt, Limiter, SearchFault, try_collect};
use crate::walk::{Branch, Frame, PlainFrame, UndoStack, Visitor};

/// The most moves given away at once: a game's iterator may be endless.
const GIFT: usize = 64;
/// Each task holds its whole line, so the longer that is, the fewer are given.
const GIFT_MOVES: usize = 1 << 16;

/// The subtree after a line, and then those of the moves that the line has left to try. So all that
/// a worker has not reached is one task, and the whole tree is that of the empty line.
pub(crate) type Task<M> = Vec<Branch<M>>;

/// How work on some tasks ended.
pub(crate) struct Worked<T> {
    /// `Aborted` at the end of a shift.
    pub(super) ending: Result<(), Halt>,
    /// The tasks that are left, or `None` if some work was cut off at no known place.
    #[cfg_attr(not(feature = "checkpoint"), expect(dead_code, reason = "only shifts go on"))]
    pub(super) open: Option<Vec<T>>,
}

/// A task under way: its line, with the moves that are left at each position.
pub(super) type Levels<G, V> = UndoStack<G, PlainFrame<G, V>>;

/// Plays a task's line, and returns the node after it. Only the last move is new, and counts as a
/// node.
///
/// A position with no moves left is not asked for them. So threads, which only ever get single
/// subtrees, also serve a game whose moves come in no fixed order.
pub(super) fn begin<G: GameState, V: Visitor<G>>(
    (levels, search): (&mut Levels<G, V>, &V),
    game: &mut G,
    task: &[Branch<G::Move>],
    limiter: &Limiter,
) -> Result<V::Node, Halt> {
    task.iter().enumerate().try_fold(search.root(), |node, (depth, &Branch { mv, index, next })| {
        limiter.watch(depth)?;
        let mut frame = PlainFrame { untried: None, node, index, given: 0 };
        if let Some(next) = next {
            let mut moves = game.moves().into_iter();
            if moves.nth(index) != Some(mv) {
                return Err(Halt::Fault(SearchFault::MoveOrder));
            }
            frame.given = next - index - 1;
            frame.untried =
                (moves.by_ref().take(frame.given).count() == frame.given).then_some(moves);
        }
        let child = search.child(game, node, mv)?;
        levels.play(game, mv, frame)?;
        Ok(child)
    })
}

pub(super) fn line_of<G: GameState, V: Visitor<G>>(
    frames: &[(G::Move, PlainFrame<G, V>)],
) -> impl Iterator<Item = Branch<G::Move>> {
    frames.iter().map(|(mv, frame)| frame.branch(*mv))
}

/// Makes tasks of the shallowest untried moves. The levels below `floor` are known to have none.
pub(super) fn divide<G: GameState, V: Visitor<G>>(
    levels: &mut Levels<G, V>,
    floor: &mut usize,
) -> Result<Vec<Task<G::Move>>, Halt> {
    let mut gift = Vec::new();
    while gift.is_empty() && *floor < levels.len() {
        let (below, above) = levels.frames().split_at_mut(*floor);
        let (frame, most) = (&mut above[0].1, (GIFT_MOVES / (*floor + 1)).clamp(1, GIFT));
        for mv in frame.untried.iter_mut().flatten().take(most) {
            frame.given += 1;
            let last = Branch { mv, index: frame.index + frame.given, next: None };
            gift.push(try_collect(line_of(below).chain([last]))?);
        }
        if gift.len() < most {
            frame.untried = None;
            *floor += 1;
        }
    }
    Ok(gift)
}
