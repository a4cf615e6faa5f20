//! Greedy best-first search for any play of a puzzle whose goal random moves do not reach.
//!
//! The bound may be wrong, so it only orders the positions and prunes none. A wrong bound may also
//! lead away from the goal. So every second position comes from the other values of the bound, in
//! turn. This is known as type-based exploration.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::explorer::{Checkable, Explorer, TestResult};
use super::graph::position_hash;
use super::size::{MAX_CHECKED_MOVES, STORE_BYTES, footprint};
use crate::game::{GameState, snapshot};
use crate::table::SEEDS;

/// The other stores of the check are empty while this search runs.
const SEARCH_BYTES: usize = 6 * STORE_BYTES;

/// The index of an expanded position, and a move from it.
type Link<M> = (usize, M);

/// A position whose moves were tried. Other positions are only a [`Link`].
struct Expanded<G: GameState> {
    /// It is kept only once a successor is expanded too, and most positions have none.
    state: Option<Box<G>>,
    parent: Option<Link<G::Move>>,
    depth: usize,
}

/// Searches for at most `moves` moves. If it finds a play or a panic, the explorer follows it.
pub(super) fn find_play<G: Checkable>(explorer: &mut Explorer<G>, moves: usize) -> TestResult<G> {
    let mut expanded = Vec::new();
    let outcome = catch_unwind(AssertUnwindSafe(|| search(explorer, &mut expanded, moves)));
    if matches!(outcome, Ok(None)) {
        return Ok(());
    }
    let last = expanded.last().and_then(|last| last.parent);
    let backwards = std::iter::successors(last, |&(parent, _)| expanded[parent].parent);
    let mut line: Vec<_> = backwards.map(|(_, mv)| mv).collect();
    line.reverse();
    drop(expanded);
    explorer.try_each_move_after(&line)
}

/// Returns `Some` once a move from the last expanded position reaches an end.
fn search<G: Checkable>(
    explorer: &Explorer<G>,
    expanded: &mut Vec<Expanded<G>>,
    mut moves: usize,
) -> Option<()> {
    let (rules, mut state_bytes, mut bytes) = (explorer.rules, explorer.state_bytes, 0);
    let mut open = BTreeMap::<u128, VecDeque<Link<G::Move>>>::new();
    let (mut seen, mut explored_bound) = (HashSet::with_hasher(SEEDS), 0);
    let mut game = explorer.start.clone();
    expanded.push(Expanded { state: Some(Box::new(game.clone())), parent: None, depth: 0 });
    // A list may have room for twice its items.
    while bytes + 2 * size_of_val(&expanded[..]) < SEARCH_BYTES {
        let index = expanded.len() - 1;
        // States may grow along a line.
        if index.is_power_of_two() {
            state_bytes = state_bytes.max(footprint(&game));
        }
        let max_moves =
            if expanded[index].depth < explorer.max_depth() { MAX_CHECKED_MOVES } else { 0 };
        for mv in (rules.moves)(&game, max_moves) {
            moves = moves.checked_sub(1)?;
            let undo = snapshot::apply(&mut game, mv)?;
            let facts = rules.view(&game, 0).facts;
            if facts.end.is_some() {
                return Some(());
            }
            if seen.insert(position_hash(&game, &facts)) {
                // For either aim, a bound near 0 says that little of the play is left.
                let bound = facts.bound.map_or(u128::MAX, i128::unsigned_abs);
                open.entry(bound).or_default().push_back((index, mv));
                bytes += 2 * size_of::<(u64, Link<G::Move>)>();
            }
            game.undo(mv, undo);
        }

        let mut bound = *open.first_key_value()?.0;
        if index % 2 == 1 {
            explored_bound = *open.range(..explored_bound).next_back().or(open.last_key_value())?.0;
            bound = explored_bound;
        }
        let (parent, mv) = open.get_mut(&bound)?.pop_front()?;
        if open[&bound].is_empty() {
            open.remove(&bound);
        }
        if expanded[parent].state.is_none() {
            let state = follow(expanded, expanded[parent].parent?)?;
            expanded[parent].state = Some(Box::new(snapshot::take(&state).0));
            bytes += state_bytes;
        }
        game = follow(expanded, (parent, mv))?;
        let depth = expanded[parent].depth + 1;
        expanded.push(Expanded { state: None, parent: Some((parent, mv)), depth });
    }
    None
}

/// The state that a link leads to. It is `None` if the move needs history that a snapshot lacks.
fn follow<G: Checkable>(expanded: &[Expanded<G>], (parent, mv): Link<G::Move>) -> Option<G> {
    let mut game = expanded[parent].state.as_deref()?.clone();
    snapshot::apply(&mut game, mv)?;
    Some(game)
}
