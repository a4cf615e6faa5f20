//! Finds long lines, by random playouts and by a beam search for a goal.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::brute_force::BruteForce;
use super::explorer::{Checkable, TestResult};

/// The number of lines that the beam search keeps at each level.
const BEAM_WIDTH: usize = 24;
/// The most positions that the beam search remembers, and the most moves in one of its lines.
const MAX_BEAM_POSITIONS: usize = 1 << 19;
const MAX_BEAM_DEPTH: usize = 1 << 15;
/// The nodes for solving one endgame.
const ENDGAME_NODES: u64 = 400;

/// Plays up to `length` moves, or until the node count reaches `until`, and solves the endgames.
/// Returns whether the game ran out of moves.
pub(super) fn play_at_random<G: Checkable>(
    brute_force: &mut BruteForce<G>,
    length: usize,
    until: u64,
    rng: &mut Rng,
) -> TestResult<G, bool> {
    // Some playouts prefer the first or the last move, to reach positions that uniform choices
    // miss. Others leave each position by its moves in turn (a rotor walk), which covers a maze
    // much faster.
    let (policy, mut exits) = (rng.u8(..8), HashMap::new());
    while let explorer = &mut *brute_force.explorer
        && let Some(last) = explorer.moves().len().checked_sub(1)
        && explorer.depth() < length
        && explorer.coverage.nodes < until
        && explorer.has_room()
    {
        let index = match (policy, explorer.view().key_hash) {
            (0, _) if rng.u8(..16) > 0 => 0,
            (1, _) if rng.u8(..16) > 0 => last,
            (_, Some(key)) if policy > 4 || length > 1000 => {
                let exit = exits.entry(key).or_insert_with(|| rng.usize(..=last));
                *exit = (*exit + 1) % (last + 1);
                *exit
            }
            _ => rng.usize(..=last),
        };
        explorer.enter(explorer.moves()[index])?;
        brute_force.search_to_depth(0, u64::MAX)?;
    }
    let ended = brute_force.explorer.moves().is_empty();
    walk_back(brute_force)?;
    Ok(ended)
}

/// Returns to the start, solving ever larger endgames on the way while they are small.
fn walk_back<G: Checkable>(brute_force: &mut BruteForce<G>) -> TestResult<G> {
    brute_force.explorer.coverage.games += 1;
    let end = brute_force.explorer.depth();
    for back in (0..7).map(|power| 1 << power).take_while(|&back| back <= end) {
        brute_force.explorer.leave_to(end - back)?;
        if !brute_force.solve_endgame(ENDGAME_NODES)?.last().is_some_and(|to_go| to_go.complete) {
            break;
        }
        brute_force.explorer.coverage.endgames += 1;
    }
    brute_force.explorer.leave_to(0)
}

/// Follows a puzzle's estimate to a finished play. Random moves seldom reach a goal, and only a
/// finished play can show that a bound is wrong.
pub(super) fn beam_search<G: Checkable>(
    brute_force: &mut BruteForce<G>,
    until: u64,
) -> TestResult<G> {
    let explorer = &mut *brute_force.explorer;
    let (mut seen, mut lines, mut goal) = (HashSet::new(), vec![Vec::new()], None);
    while !lines.is_empty()
        && explorer.coverage.nodes < until
        && explorer.has_room()
        && explorer.depth() < MAX_BEAM_DEPTH
        && seen.len() < MAX_BEAM_POSITIONS
    {
        let (mut estimates, mut longer) = (Vec::new(), Vec::new());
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
                if explorer.view().key_hash.is_none_or(|key| seen.insert(key)) {
                    estimates.push(explorer.estimated_gain());
                    longer.push((parent, mv));
                }
                explorer.leave_to(line.len())?;
            }
        }
        let longer = |index: usize| [&lines[longer[index].0][..], &[longer[index].1]].concat();
        lines = best_indices(&estimates).into_iter().map(longer).collect();
    }
    match goal {
        Some(goal) => explorer.go_to(&goal).and_then(|()| walk_back(brute_force)),
        None => explorer.leave_to(0),
    }
}

/// The indices of the highest estimates. They are sorted, because neighbouring lines share the most
/// moves.
fn best_indices(estimates: &[i128]) -> Vec<usize> {
    let mut ranked: Vec<_> = estimates.iter().map(|estimate| -estimate).zip(0_usize..).collect();
    ranked.sort_unstable();
    let mut best: Vec<_> = ranked.iter().take(BEAM_WIDTH).map(|&(_, index)| index).collect();
    best.sort_unstable();
    best
}
