//! Long lines: random games, and a scout that heads for a goal.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::endgame::Surveyor;
use super::explorer::{Checkable, Tested};

/// The lines that the scout keeps at each level.
const SCOUTS: usize = 24;
/// The most positions that it remembers, and the most moves of one of its lines.
const MOST_SCOUTED: usize = 1 << 19;
const LONGEST_SCOUTED: usize = 1 << 15;
/// The nodes for solving one endgame.
const ENDGAME_NODES: u64 = 400;

/// Plays up to `length` moves and solves the endgames. Says whether the game ran out of moves.
pub(super) fn play_at_random<G: Checkable>(
    surveyor: &mut Surveyor<G>,
    length: usize,
    rng: &mut Rng,
) -> Tested<G, bool> {
    // Some games lean on the first or last move, to reach the corners that chance misses. Some
    // leave each position by its moves in turn, which sweeps a maze far faster than chance does.
    let (habit, mut exits) = (rng.u8(..8), HashMap::new());
    while let explorer = &mut *surveyor.explorer
        && let Some(last) = explorer.moves().len().checked_sub(1)
        && explorer.depth() < length
        && explorer.has_room()
    {
        let index = match (habit, explorer.view().key) {
            (0, _) if rng.u8(..16) > 0 => 0,
            (1, _) if rng.u8(..16) > 0 => last,
            (_, Some(key)) if habit > 4 || length > 1000 => {
                let exit = exits.entry(key).or_insert_with(|| rng.usize(..=last));
                *exit = (*exit + 1) % (last + 1);
                *exit
            }
            _ => rng.usize(..=last),
        };
        explorer.enter(explorer.moves()[index])?;
        surveyor.survey(0, u64::MAX)?;
    }
    let ended = surveyor.explorer.moves().is_empty();
    walk_back(surveyor)?;
    Ok(ended)
}

/// Returns to the start, solving ever larger endgames on the way while they are small.
fn walk_back<G: Checkable>(surveyor: &mut Surveyor<G>) -> Tested<G> {
    surveyor.explorer.coverage.games += 1;
    let end = surveyor.explorer.depth();
    for back in (0..7).map(|power| 1 << power).take_while(|&back| back <= end) {
        surveyor.explorer.leave_to(end - back)?;
        if !surveyor.solve_endgame(ENDGAME_NODES)?.last().is_some_and(|future| future.complete) {
            break;
        }
        surveyor.explorer.coverage.endgames += 1;
    }
    surveyor.explorer.leave_to(0)
}

/// Follows a puzzle's estimate to a finished play. Random moves seldom reach a goal, and only a
/// finished play can show that a bound is wrong.
pub(super) fn scout<G: Checkable>(surveyor: &mut Surveyor<G>, until: u64) -> Tested<G> {
    let explorer = &mut *surveyor.explorer;
    let (mut seen, mut lines, mut goal) = (HashSet::new(), vec![Vec::new()], None);
    while !lines.is_empty()
        && explorer.coverage.nodes < until
        && explorer.has_room()
        && explorer.depth() < LONGEST_SCOUTED
        && seen.len() < MOST_SCOUTED
    {
        let (mut promises, mut longer) = (Vec::new(), Vec::new());
        for (parent, line) in lines.iter().enumerate() {
            explorer.go_to(line)?;
            for mv in explorer.moves().to_vec() {
                if explorer.coverage.nodes >= until {
                    break;
                }
                explorer.enter(mv)?;
                if explorer.view().end.is_some() {
                    goal = Some(explorer.line.clone());
                }
                if explorer.view().key.is_none_or(|key| seen.insert(key)) {
                    promises.push(explorer.promise());
                    longer.push((parent, mv));
                }
                explorer.leave_to(line.len())?;
            }
        }
        let longer = |index: usize| [&lines[longer[index].0][..], &[longer[index].1]].concat();
        lines = most_promising(&promises).into_iter().map(longer).collect();
    }
    match goal {
        Some(goal) => explorer.go_to(&goal).and_then(|()| walk_back(surveyor)),
        None => explorer.leave_to(0),
    }
}

/// The indices of the best, in order: neighbours share the most moves.
fn most_promising(promises: &[i128]) -> Vec<usize> {
    let mut best: Vec<_> = (0..promises.len()).collect();
    best.sort_by_key(|&index| Reverse(promises[index]));
    best.truncate(SCOUTS);
    best.sort_unstable();
    best
}
