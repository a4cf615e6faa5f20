//! Holds a dominating position to a future at least as good as the dominated one's.

use std::collections::HashMap;

use fastrand::Rng;

use super::explorer::{Checkable, Explorer, Tested};
use super::fault::{FaultKind, Finding, side_by_side};
use super::future::Survey;
use super::graph::Graph;
use super::size::BUDGET;
use crate::game::GameState;

/// A newcomer to a class with this many members replaces one of them.
const MOST_MEMBERS: usize = 12;

struct Member<G: GameState> {
    state: G,
    line: Vec<G::Move>,
    future: Survey,
}

/// Some positions of each class, with the futures that plain search has seen.
pub(super) struct Classes<G: GameState> {
    members: HashMap<u64, Vec<Member<G>>>,
    bytes: usize,
    rng: Rng,
}

impl<G: Checkable> Classes<G> {
    pub(super) fn new() -> Self {
        Self { members: HashMap::new(), bytes: 0, rng: Rng::with_seed(0) }
    }

    /// Compares the current position with the members of its class, both ways.
    pub(super) fn test(&mut self, explorer: &mut Explorer<G>, future: Survey) -> Tested<G> {
        let Some(rules) = explorer.rules.dominance.as_ref().filter(|_| explorer.nature.is_puzzle())
        else {
            return Ok(());
        };
        if future.horizon == 0 && !future.complete && future.best.is_none() {
            return Ok(());
        }
        if self.bytes > BUDGET {
            (self.members, self.bytes) = (HashMap::new(), 0);
        }
        let (state, line) = (explorer.game.clone(), explorer.line.clone());
        let new = Member { state, line, future };
        explorer.seen.dominance_is_strict |= !(rules.dominates)(&new.state, &new.state);
        let members = self.members.entry((rules.class)(&new.state)).or_default();
        for old in &*members {
            test_pair(explorer, old, &new)?;
            test_pair(explorer, &new, old)?;
        }
        self.bytes += size_of::<Member<G>>() + explorer.state_bytes + size_of_val(&new.line[..]);
        if members.len() < MOST_MEMBERS {
            members.push(new);
        } else {
            members[self.rng.usize(..MOST_MEMBERS)] = new;
        }
        Ok(())
    }
}

fn test_pair<G: Checkable>(explorer: &mut Explorer<G>, a: &Member<G>, b: &Member<G>) -> Tested<G> {
    let is_comparable = b.future.best.is_some() && a.future.sees_as_far_as(&b.future);
    let rules = explorer.rules.dominance.as_ref();
    if !is_comparable || !rules.is_some_and(|rules| (rules.dominates)(&a.state, &b.state)) {
        return Ok(());
    }
    explorer.seen.dominance = explorer.seen.dominance || a.state != b.state;
    if a.future.best >= b.future.best {
        return Ok(());
    }
    let best = |future: &Survey| {
        let within = if future.complete {
            String::new()
        } else {
            format!(" within {} moves", future.horizon)
        };
        match future.best {
            Some(best) => format!("the best play{within} adds {}", best * explorer.sign()),
            None => format!("no play ends{within}"),
        }
    };
    let (strong, weak) = side_by_side(&a.state, &b.state);
    Err(Finding {
        kind: FaultKind::Dominance,
        advice: None,
        moves: a.line.clone(),
        detail: format!(
            "after the first, which dominates, {}: {strong}\nafter the other, {}: {weak}",
            best(&a.future),
            best(&b.future)
        ),
        other: Some(("other moves, to the dominated position", b.line.clone())),
    })
}

/// Compares the positions of a graph whose values are exact, applying about `moves` moves.
pub(super) fn test_on_graph<G: Checkable>(
    explorer: &mut Explorer<G>,
    graph: &Graph<G::Move>,
    moves: usize,
) -> Tested<G> {
    if explorer.rules.dominance.is_none() {
        return Ok(());
    }
    let mut order: Vec<_> = (0..graph.positions.len()).collect();
    order.sort_by_key(|&at| graph.positions[at].class);
    let mut classes: Vec<_> =
        order.chunk_by_mut(|&a, &b| graph.positions[a].class == graph.positions[b].class).collect();
    let (rng, mut work) = (&mut Rng::with_seed(0), 0);
    rng.shuffle(&mut classes);
    for class in classes.into_iter().filter(|class| class.len() > 1) {
        rng.shuffle(class);
        let mut members = Vec::new();
        for &at in class.iter().take((BUDGET / explorer.state_bytes).min(4 * MOST_MEMBERS)) {
            if work > moves {
                return Ok(());
            }
            let (line, future) = (graph.line_to(at), Survey::exactly(graph.positions[at].value));
            work += line.len();
            let new = Member { state: explorer.state_after(&line), line, future };
            for old in &members {
                test_pair(explorer, old, &new)?;
                test_pair(explorer, &new, old)?;
            }
            members.push(new);
        }
    }
    Ok(())
}
