//! Tests that a dominating position is worth at least as much as the position that it dominates.

use std::collections::HashMap;

use fastrand::Rng;

use super::explorer::{Checkable, Explorer, TestResult};
use super::fault::{FaultKind, RawFault};
use super::graph::Graph;
use super::size::STORE_BYTES;
use super::subtree_value::SubtreeValue;
use super::text::side_by_side;
use crate::game::{GameState, snapshot};

/// Once a class has this many members, a new member replaces a random one.
const MAX_MEMBERS: usize = 12;

struct Member<G: GameState> {
    state: G,
    line: Vec<G::Move>,
    to_go: SubtreeValue,
}

/// A sample of the positions of each dominance class, with their values.
pub(super) struct DominanceClasses<G: GameState> {
    members: HashMap<u64, Vec<Member<G>>>,
    bytes: usize,
    rng: Rng,
}

impl<G: Checkable> DominanceClasses<G> {
    pub(super) fn new() -> Self {
        Self { members: HashMap::new(), bytes: 0, rng: Rng::with_seed(0) }
    }

    /// Compares the current position with the members of its class, both ways.
    pub(super) fn test(
        &mut self,
        explorer: &mut Explorer<G>,
        to_go: SubtreeValue,
    ) -> TestResult<G> {
        if !explorer.info.has_dominance || !explorer.info.is_puzzle() {
            return Ok(());
        }
        if to_go.horizon == 0 && !to_go.complete && to_go.best.is_none() {
            return Ok(());
        }
        if self.bytes > STORE_BYTES {
            (self.members, self.bytes) = (HashMap::new(), 0);
        }
        let (state, line) = (snapshot::take(&explorer.game).0, explorer.line.clone());
        let new = Member { state, line, to_go };
        explorer.seen.dominance_is_strict |= !(explorer.rules.dominates)(&new.state, &new.state);
        let members = self.members.entry(explorer.view().class_hash).or_default();
        for old in &*members {
            test_pair(explorer, old, &new)?;
            test_pair(explorer, &new, old)?;
        }
        self.bytes += size_of::<Member<G>>() + explorer.state_bytes + size_of_val(&new.line[..]);
        if members.len() < MAX_MEMBERS {
            members.push(new);
        } else {
            members[self.rng.usize(..MAX_MEMBERS)] = new;
        }
        Ok(())
    }
}

fn test_pair<G: Checkable>(
    explorer: &mut Explorer<G>,
    a: &Member<G>,
    b: &Member<G>,
) -> TestResult<G> {
    let is_comparable = b.to_go.best.is_some() && a.to_go.is_as_deep_as(&b.to_go);

    if !is_comparable || !(explorer.rules.dominates)(&a.state, &b.state) {
        return Ok(());
    }
    explorer.seen.dominance = explorer.seen.dominance || a.state != b.state;
    if a.to_go.best >= b.to_go.best {
        return Ok(());
    }
    let best = |to_go: &SubtreeValue| {
        let within =
            if to_go.complete { String::new() } else { format!(" within {} moves", to_go.horizon) };
        match to_go.best {
            Some(best) => format!("the best play{within} adds {}", best * explorer.sign()),
            None => format!("no play ends{within}"),
        }
    };
    let (strong, weak) = side_by_side(&a.state, &b.state);
    Err(RawFault {
        kind: FaultKind::Dominance,
        advice: None,
        moves: a.line.clone(),
        detail: format!(
            "after the first, which dominates, {}: {strong}\nafter the other, {}: {weak}",
            best(&a.to_go),
            best(&b.to_go)
        ),
        other: Some(("other moves, to the dominated position", b.line.clone())),
    })
}

/// Compares the positions of a graph whose values are exact, applying about `moves` moves.
pub(super) fn test_on_graph<G: Checkable>(
    explorer: &mut Explorer<G>,
    graph: &Graph<G::Move>,
    moves: usize,
) -> TestResult<G> {
    if !explorer.info.has_dominance {
        return Ok(());
    }
    let hashes = graph.vertices.iter().map(|vertex| i128::from(vertex.class_hash));
    let mut order: Vec<_> = hashes.zip(0_usize..).collect();
    order.sort_unstable();
    let mut classes: Vec<_> = order.chunk_by_mut(|a, b| a.0 == b.0).collect();
    let (rng, mut work) = (&mut Rng::with_seed(0), 0);
    rng.shuffle(&mut classes);
    for class in classes.into_iter().filter(|class| class.len() > 1) {
        rng.shuffle(class);
        let mut members = Vec::new();
        for &(_, at) in class.iter().take((STORE_BYTES / explorer.state_bytes).min(4 * MAX_MEMBERS))
        {
            if work > moves {
                return Ok(());
            }
            let (line, to_go) =
                (graph.line_to(at), SubtreeValue::exactly(graph.vertices[at].value));
            work += line.len();
            let new = Member { state: explorer.state_after(&line), line, to_go };
            for old in &members {
                test_pair(explorer, old, &new)?;
                test_pair(explorer, &new, old)?;
            }
            members.push(new);
        }
    }
    Ok(())
}
