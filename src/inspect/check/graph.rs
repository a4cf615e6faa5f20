//! The graph of a puzzle's positions near a root, and the best plays within it.
//!
//! Scores are gains here: more is better. Positions are identified by a hash, which mirror images
//! share. So a line from the graph must be played on the game before it counts as evidence.

use std::collections::{HashMap, VecDeque};
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hasher};

use super::explorer::Checkable;
use super::size::{MAX_CHECKED_MOVES, STORE_BYTES, is_truncated};
use crate::game::snapshot;
use crate::inspect::rules::Rules;
use crate::inspect::view::Facts;

/// A cycle with a positive gain would improve values for ever. Other graphs converge after a few
/// relaxations of each edge.
const MAX_RELAXATIONS_PER_EDGE: usize = 32;

pub(super) struct Vertex {
    pub(super) hash: u64,
    /// The hash of its class, if the game has a dominance.
    pub(super) class_hash: u64,
    /// The edge by which it was first reached.
    parent: Option<usize>,
    /// The head of the linked list of incoming edges.
    last_in: Option<usize>,
    /// Whether the graph has an edge for each of its moves.
    pub(super) is_expanded: bool,
    /// What the best play that was found adds.
    pub(super) value: Option<i128>,
    /// The first edge of that play, unless it stops at once.
    pub(super) best: Option<usize>,
}

pub(super) struct MoveEdge<M> {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) mv: M,
    pub(super) gain: i128,
    /// The most that a play may gain after the move, according to `bound` and `bound_from`. States
    /// that share a key may differ in it.
    pub(super) bound: Option<i128>,
    previous_in: Option<usize>,
}

pub(super) struct Graph<M> {
    /// The moves from the start to the root.
    root: Vec<M>,
    /// The root has the index 0.
    pub(super) vertices: Vec<Vertex>,
    pub(super) edges: Vec<MoveEdge<M>>,
    /// The position whose moves were tried last.
    pub(super) expanding: usize,
    /// Whether the graph has every position that can be reached from the root.
    pub(super) is_whole: bool,
}

struct TextHasher(DefaultHasher);

impl Write for TextHasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

/// The hash of the key or, for a game without a key, of the `Debug` text.
pub(super) fn position_hash(game: &impl fmt::Debug, facts: &Facts) -> u64 {
    facts.key_hash.unwrap_or_else(|| {
        let mut hasher = TextHasher(DefaultHasher::new());
        let _ = write!(hasher, "{game:?}");
        hasher.0.finish()
    })
}

impl<M: Copy> Graph<M> {
    pub(super) fn new(root: &[M]) -> Self {
        let root = root.to_vec();
        Self { root, vertices: Vec::new(), edges: Vec::new(), expanding: 0, is_whole: false }
    }

    /// Searches breadth first from the `root` state, for at most `moves` moves.
    pub(super) fn grow<G: Checkable<Move = M>>(
        &mut self,
        root: &G,
        rules: &Rules<G>,
        moves: usize,
        state_bytes: usize,
    ) {
        let sign = rules.info.sign;
        let max_edges = moves.min(2 * STORE_BYTES / size_of::<(MoveEdge<M>, Vertex)>());
        let vertex = |facts: &Facts, hash, parent| {
            let (value, class_hash) = (facts.end.map(|end| end * sign), facts.class_hash);
            Vertex {
                hash,
                class_hash,
                parent,
                last_in: None,
                is_expanded: false,
                value,
                best: None,
            }
        };
        let facts = rules.view(root, 0).facts;
        self.vertices.push(vertex(&facts, position_hash(root, &facts), None));
        let mut index_of = HashMap::from([(self.vertices[0].hash, 0)]);
        let (mut queue, mut is_whole) = (VecDeque::from([(0, root.clone())]), true);
        while let Some((from, mut game)) = queue.pop_front() {
            self.expanding = from;
            let (view, mut bound_from) = (rules.view(&game, MAX_CHECKED_MOVES), None);
            is_whole &= !is_truncated(&view);
            for (index, &mv) in view.moves.iter().enumerate() {
                if self.edges.len() >= max_edges {
                    return;
                }
                let gain = view.scores[index] * sign;
                bound_from = tighter(bound_from, view.bounds_from[index].map(|bound| bound * sign));
                let Some(undo) = snapshot::apply(&mut game, mv) else { return };
                let facts = rules.view(&game, 0).facts;
                let hash = position_hash(&game, &facts);
                let to = *index_of.entry(hash).or_insert(self.vertices.len());
                if to == self.vertices.len() {
                    self.vertices.push(vertex(&facts, hash, Some(self.edges.len())));
                    let has_room = queue.len() < 2 * STORE_BYTES / state_bytes;
                    queue.extend(has_room.then(|| (to, snapshot::take(&game).0)));
                    is_whole &= has_room;
                }
                let bound = facts.bound.map(|bound| bound * sign);
                let bound = tighter(bound, bound_from.map(|bound| bound - gain));
                let previous_in = self.vertices[to].last_in.replace(self.edges.len());
                self.edges.push(MoveEdge { from, to, mv, gain, bound, previous_in });
                game.undo(mv, undo);
            }
            self.vertices[from].is_expanded = !is_truncated(&view);
        }
        self.is_whole = is_whole;
    }

    /// The moves from the start by which a position was first reached.
    pub(super) fn line_to(&self, position: usize) -> Vec<M> {
        let parent = |position: usize| self.vertices[position].parent.map(|edge| &self.edges[edge]);
        let backwards = std::iter::successors(parent(position), |edge| parent(edge.from));
        let mut line: Vec<_> = backwards.map(|edge| edge.mv).collect();
        line.reverse();
        [&self.root, &line[..]].concat()
    }

    /// Propagates the end scores backwards (Bellman-Ford), and returns whether the values
    /// converged.
    pub(super) fn find_values(&mut self) -> bool {
        let mut is_queued: Vec<_> =
            self.vertices.iter().map(|position| position.value.is_some()).collect();
        let mut queue: VecDeque<_> =
            (0..is_queued.len()).rev().filter(|&at| is_queued[at]).collect();
        let mut visits = 0;
        while let Some(to) = queue.pop_front() {
            is_queued[to] = false;
            for (number, edge) in edges_into(&self.edges, self.vertices[to].last_in) {
                let value = self.vertices[to].value.map(|value| value + edge.gain);
                let from = &mut self.vertices[edge.from];
                if value > from.value {
                    (from.value, from.best) = (value, Some(number));
                    queue.extend(
                        (!std::mem::replace(&mut is_queued[edge.from], true)).then_some(edge.from),
                    );
                }
                visits += 1;
            }
            if visits > MAX_RELAXATIONS_PER_EDGE * self.edges.len() {
                return false;
            }
        }
        true
    }

    /// Whether the edges that pass the filter `counts` form a cycle (Kahn's algorithm).
    pub(super) fn has_cycle(&self, counts: impl Fn(&MoveEdge<M>) -> bool) -> bool {
        let mut exits = vec![0_usize; self.vertices.len()];
        self.edges.iter().filter(|edge| counts(edge)).for_each(|edge| exits[edge.from] += 1);
        let mut dead_ends: Vec<_> = (0..exits.len()).filter(|&at| exits[at] == 0).collect();
        while let Some(to) = dead_ends.pop() {
            for (_, edge) in
                edges_into(&self.edges, self.vertices[to].last_in).filter(|(_, edge)| counts(edge))
            {
                exits[edge.from] -= 1;
                dead_ends.extend((exits[edge.from] == 0).then_some(edge.from));
            }
        }
        exits.iter().any(|&left| left > 0)
    }
}

fn tighter(one: Option<i128>, other: Option<i128>) -> Option<i128> {
    one.into_iter().chain(other).min()
}

fn edges_into<M>(
    edges: &[MoveEdge<M>],
    last: Option<usize>,
) -> impl Iterator<Item = (usize, &MoveEdge<M>)> {
    std::iter::successors(last, |&edge| edges[edge].previous_in).map(|edge| (edge, &edges[edge]))
}
