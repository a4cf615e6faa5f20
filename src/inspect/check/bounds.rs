//! Tests that a bound is admissible, against the best plays that a search without it finds.
//!
//! Random play is far from best play, so it seldom beats a bound that is only a little wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::dominance;
use super::explorer::{Checkable, Explorer, TestResult};
use super::graph::{Graph, position_hash};

/// A state without a key is hashed by printing it, so each time this many bytes cost as much as a
/// move.
const BYTES_PER_MOVE: usize = 2048;
/// The number of plays that are tried on the game, of those that beat the bound in the graph. The
/// first nearly always confirms the fault.
const MAX_TRIALS: usize = 4;

pub(super) fn test_on_graph<G: Checkable>(explorer: &mut Explorer<G>, moves: u64) -> TestResult<G> {
    let (rules, state_bytes) = (explorer.rules, explorer.state_bytes);
    let cost = 1 + if rules.info.is_keyed { 0 } else { state_bytes / BYTES_PER_MOVE };
    let moves = usize::try_from(moves).unwrap_or(usize::MAX) / cost;
    let mut graph = Graph::new();
    let grow = || graph.grow(explorer.start, rules, moves, state_bytes);
    let Ok(is_whole) = catch_unwind(AssertUnwindSafe(grow)) else {
        // The explorer meets the same panic, and knows the moves that lead to it.
        let line = graph.line_to(graph.expanding);
        explorer.go_to(&line)?;
        let mut moves = explorer.moves().to_vec().into_iter();
        return moves
            .try_for_each(|mv| explorer.enter(mv).and_then(|()| explorer.leave_to(line.len())));
    };
    let is_exact = graph.find_values() && is_whole;

    if is_exact {
        dominance::test_on_graph(explorer, &graph, moves)?;
    }

    let seen = &mut explorer.seen;
    seen.plays_end |= graph.vertices[0].value.is_some();
    seen.free_cycle |= graph.has_cycle(|edge| edge.gain >= 0);
    seen.cycle |= seen.free_cycle || graph.has_cycle(|_| true);
    if !seen.bound {
        return Ok(());
    }
    explorer.coverage.positions = graph.vertices.len();

    // The explorer tests each play against every bound on its line, including the bound of the
    // start.
    play_best(explorer, &graph, &[], 0)?;
    let is_beaten =
        |bound: Option<i128>, at: usize| bound.is_some() && graph.vertices[at].value > bound;
    let mut beaten = graph.edges.iter().filter(|edge| is_beaten(edge.bound, edge.to)).peekable();
    explorer.seen.bound_is_verified = is_exact && beaten.peek().is_none();
    for edge in beaten.take(MAX_TRIALS) {
        let line = [graph.line_to(edge.from), vec![edge.mv]].concat();
        play_best(explorer, &graph, &line, edge.to)?;
    }
    explorer.leave_to(0)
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
