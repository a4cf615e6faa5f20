//! Tests that a bound is admissible, against the best plays that a search without it finds.
//!
//! Random play is far from best play, so it seldom beats a bound that is only a little wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::dominance;
use super::explorer::{Checkable, Explorer, TestResult};
use super::graph::{Graph, position_hash};

/// The number of plays that are tried on the game, of those that beat the bound in the graph. The
/// first nearly always confirms the fault.
const MAX_TRIALS: usize = 4;

/// Tests the positions nearest the start. Returns whether a play may lie beyond them, with none
/// among them.
pub(super) fn test_near_start<G: Checkable>(
    explorer: &mut Explorer<G>,
    moves: usize,
) -> TestResult<G, bool> {
    let mut graph = grow_graph(explorer, &[], moves)?;
    let is_exact = graph.find_values() && graph.is_whole;
    if is_exact {
        dominance::test_on_graph(explorer, &graph, moves)?;
    }
    let (seen, has_play) = (&mut explorer.seen, graph.vertices[0].value.is_some());
    seen.plays_end |= has_play;
    seen.free_cycle |= graph.has_cycle(|edge| edge.gain >= 0);
    seen.cycle |= seen.free_cycle || graph.has_cycle(|_| true);
    if seen.bound {
        explorer.seen.bound_is_verified = test_best_plays(explorer, &graph)? && is_exact;
    }
    Ok(!has_play && !graph.is_whole)
}

/// Tests the positions around the end of `play`. The play may be a poor one, but the best plays
/// from there are known. Where moves cannot be taken back, few positions follow the last move. So
/// the root steps back along the play while the `moves` last.
pub(super) fn test_near_end<G: Checkable>(
    explorer: &mut Explorer<G>,
    play: &[G::Move],
    mut moves: usize,
) -> TestResult<G> {
    for power in 0..=play.len().next_power_of_two().ilog2() {
        let mut graph =
            grow_graph(explorer, &play[..play.len().saturating_sub(1 << power)], moves)?;
        graph.find_values();
        test_best_plays(explorer, &graph)?;
        moves -= graph.edges.len();
        if !graph.is_whole {
            break;
        }
    }
    Ok(())
}

fn grow_graph<G: Checkable>(
    explorer: &mut Explorer<G>,
    root: &[G::Move],
    moves: usize,
) -> TestResult<G, Graph<G::Move>> {
    let (mut graph, state) = (Graph::new(root), explorer.state_after(root));
    let grow = || graph.grow(&state, explorer.rules, moves, explorer.state_bytes);
    if catch_unwind(AssertUnwindSafe(grow)).is_err() {
        // The explorer meets the same panic, and knows the moves that lead to it.
        explorer.try_each_move_after(&graph.line_to(graph.expanding))?;
    }
    Ok(graph)
}

/// Plays the best play from the root, and some that beat a bound in the graph. Returns whether none
/// beats a bound there.
fn test_best_plays<G: Checkable>(
    explorer: &mut Explorer<G>,
    graph: &Graph<G::Move>,
) -> TestResult<G, bool> {
    explorer.coverage.positions += graph.vertices.len();
    // The explorer tests each play against every bound on its line, including the bound of the
    // root.
    play_best(explorer, graph, &graph.line_to(0), 0)?;
    let beaten = graph.edges.iter().filter(|edge| edge.bound.is_some());
    let mut beaten = beaten.filter(|edge| graph.vertices[edge.to].value > edge.bound).peekable();
    let is_admissible = beaten.peek().is_none();
    for edge in beaten.take(MAX_TRIALS) {
        let line = [graph.line_to(edge.from), vec![edge.mv]].concat();
        play_best(explorer, graph, &line, edge.to)?;
    }
    explorer.leave_to(0)?;
    Ok(is_admissible)
}

/// Plays `line`, which leads to the position `at`, and then the best play from there.
fn play_best<G: Checkable>(
    explorer: &mut Explorer<G>,
    graph: &Graph<G::Move>,
    line: &[G::Move],
    mut at: usize,
) -> TestResult<G> {
    explorer.go_to(line)?;
    while let Some(edge) = graph.vertices[at].best.map(|edge| &graph.edges[edge])
        && explorer.has_room()
        && explorer.depth() < line.len() + graph.vertices.len()
    {
        // In a mirror image the same move has another name.
        let (depth, sign) = (explorer.depth(), explorer.sign());
        let moves = explorer.moves().iter().zip(&explorer.view().scores);
        let same_score: Vec<_> =
            moves.filter(|&(_, score)| score * sign == edge.gain).map(|(&mv, _)| mv).collect();
        for mv in same_score {
            explorer.enter(mv)?;
            if position_hash(&explorer.game, explorer.view()) == graph.vertices[edge.to].hash {
                break;
            }
            explorer.leave_to(depth)?;
        }
        if explorer.depth() == depth {
            break;
        }
        at = edge.to;
    }
    Ok(())
}
