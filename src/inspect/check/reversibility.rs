//! Finds out whether the moves of a puzzle can be taken back. Either answer is right for some
//! puzzles, so nothing here is a fault.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::explorer::{Checkable, Explorer};
use super::graph::Graph;
use super::text::brief;

/// Looks at about this many `moves` nearest the start, and records the result in the coverage.
pub(super) fn observe<G: Checkable>(explorer: &mut Explorer<G>, moves: usize) {
    let mut graph = Graph::new(&[]);
    let grow = || graph.grow(explorer.start, explorer.rules, moves, explorer.state_bytes);
    if catch_unwind(AssertUnwindSafe(grow)).is_err() {
        return;
    }
    let Graph { vertices, edges, .. } = &graph;
    let known: HashSet<_> = edges.iter().map(|edge| (edge.from, edge.to, edge.gain)).collect();
    let mut is_terminal: Vec<_> =
        vertices.iter().map(|vertex| vertex.is_expanded && vertex.value.is_some()).collect();
    for edge in edges {
        is_terminal[edge.from] = false;
    }
    // A search from both ends allows its goal to have no moves.
    let goal = is_terminal.iter().position(|&is_terminal| is_terminal);

    for edge in edges.iter().filter(|edge| vertices[edge.to].is_expanded && Some(edge.to) != goal) {
        let is_reversible = known.contains(&(edge.to, edge.from, edge.gain));
        explorer.coverage.is_reversible = Some(is_reversible);
        if !is_reversible {
            let state = explorer.state_after(&graph.line_to(edge.from));
            let name = (explorer.rules.move_name)(&state, edge.mv);
            explorer.coverage.one_way_move = Some(format!("move {name} in {}", brief(&state)));
            return;
        }
    }
}
