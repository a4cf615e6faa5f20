//! Searching a [`Task`], and dividing one among workers.

use crate::game::GameState;
use crate::run::{Halt, Limit, Memory, SearchFault};
use crate::walk::{Branch, OnPoll, Siblings, Task, TaskFrame, Visitor, Walker, task_of};

/// The most moves that are donated at once, because a game's iterator may be endless.
const MOST_DONATED: usize = 64;
/// The most moves on the lines of the tasks that are donated at once. Each holds its whole line.
const MOST_DONATED_LINE_MOVES: usize = 1 << 16;

/// How the search of some tasks ended. `T` is a task, or the form in which one is saved.
pub(crate) struct TaskOutcome<T> {
    pub(super) ending: Result<(), Halt>,
    /// The tasks that are left, or `None` if some work was cut off at an unknown place.
    #[cfg_attr(not(feature = "checkpoint"), expect(dead_code, reason = "nothing is resumed"))]
    pub(super) open: Option<Vec<T>>,
}

/// Searches a task, and restores the game. If it stops early, a walker with a time slice then has
/// the [remainder](Walker::take_remainder).
pub(super) fn search<G: GameState, F: TaskFrame<G>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    task: &[Branch<G::Move>],
    on_poll: Option<OnPoll<Walker<G, F>>>,
) -> Result<(), Halt> {
    let node = enter_line(dfs, game, task);
    if let (Err(_), Some(slice)) = (node, &mut dfs.slice) {
        let mut whole = Task::new(&dfs.memory);
        slice.remainder = task.iter().try_for_each(|&at| whole.push(at)).ok().and(Some(whole));
    }
    let start = &|dfs: &mut _, game: &mut _| match node? {
        Some(node) => F::enter(dfs, game, node),
        None => Ok(F::PRUNED),
    };
    dfs.drive(game, start, on_poll)
}

/// Replays a task's line. Only its last move is new, so only that may be pruned, and counts as a
/// node.
fn enter_line<G: GameState, F: TaskFrame<G>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    task: &[Branch<G::Move>],
) -> Result<Option<F::Node>, Halt> {
    let root = dfs.search.root();
    let Some((last, earlier)) = task.split_last() else { return Ok(Some(root)) };
    let node = replay(dfs, game, root, earlier)?;
    if dfs.search.prune_from(game, node, last.mv).is_some() {
        return Ok(None);
    }
    dfs.limiter.tick()?;
    replay(dfs, game, node, &[*last]).map(Some)
}

/// Plays `line` from `node` onto the walker's undo stack, and returns the node at its end.
///
/// A position where the task has no other move is not asked for its moves. Threads donate only such
/// lines, so they also serve a game whose moves come in no fixed order.
pub(super) fn replay<G: GameState, F: TaskFrame<G>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    mut node: F::Node,
    line: &[Branch<G::Move>],
) -> Result<F::Node, Halt> {
    for &Branch { mv, index, next } in line {
        dfs.limiter.watch(dfs.stack.len())?;
        let mut siblings = Siblings { untried: None, index, donated: 0 };
        if let Some(next) = next {
            let mut moves = game.moves().into_iter();
            if moves.nth(index) != Some(mv) {
                return Err(SearchFault::MoveOrder.into());
            }
            siblings.donated = next.get() - index - 1;
            let skipped = moves.by_ref().take(siblings.donated).count();
            siblings.untried = (skipped == siblings.donated).then_some(moves);
        }
        let child = dfs.search.child(game, node, mv)?;
        dfs.stack.play(game, mv, F::on_task_line(siblings, node, child))?;
        node = child;
    }
    Ok(node)
}

/// Takes the untried moves nearest the root out of `frames`, and makes a task of each.
///
/// No frame before `depth` has untried moves. The caller keeps `depth` for the next call.
pub(super) fn donate<G: GameState, F: TaskFrame<G>>(
    frames: &mut [(G::Move, F)],
    depth: &mut usize,
    memory: &Memory,
) -> Result<Vec<Task<G::Move>>, Limit> {
    let mut donated_tasks = Vec::new();
    while donated_tasks.is_empty() {
        let (line, rest) = frames.split_at_mut(*depth);
        let Some(siblings) = rest.first_mut().and_then(|(_, frame)| frame.siblings()) else {
            break;
        };
        let most = (MOST_DONATED_LINE_MOVES / (*depth + 1)).clamp(1, MOST_DONATED);
        for mv in siblings.untried.iter_mut().flatten().take(most) {
            siblings.donated += 1;
            let mut task = task_of(line, memory)?;
            task.push(Branch { mv, index: siblings.index + siblings.donated, next: None })?;
            donated_tasks.push(task);
        }
        if donated_tasks.len() < most {
            siblings.untried = None;
            *depth += 1;
        }
    }
    Ok(donated_tasks)
}

/// Calls `search` on each task in turn, until one stops early.
#[cfg(feature = "checkpoint")]
pub(super) fn search_in_turn<G: GameState, F: TaskFrame<G>>(
    dfs: &mut Walker<G, F>,
    tasks: Vec<Task<G::Move>>,
    mut search: impl FnMut(&mut Walker<G, F>, &[Branch<G::Move>]) -> Result<(), Halt>,
) -> TaskOutcome<Task<G::Move>> {
    let mut tasks = tasks.into_iter();
    while let Some(task) = tasks.next() {
        let (ending, remainder) = (search(dfs, &task), dfs.take_remainder());
        if ending.is_err() {
            return TaskOutcome {
                ending,
                open: remainder.map(|rest| tasks.chain([rest]).collect()),
            };
        }
    }
    TaskOutcome { ending: Ok(()), open: Some(Vec::new()) }
}
