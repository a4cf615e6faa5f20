//! A puzzle's positions nearest the start, each once, and the best plays among them.
//!
//! Scores are gains here: more is better. Positions are told apart by a hash, and mirror images
//! share one, so what the graph suggests must be played to be believed.

use std::collections::{HashMap, VecDeque};
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hasher};

use super::explorer::Checkable;
use super::size::BUDGET;
use super::view::MOST_CHECKED;
use crate::inspect::kind::Kind;
use crate::inspect::rules::Rules;

/// A cycle that gains would improve values for ever. Others settle in a few visits an edge.
const MOST_VISITS_AN_EDGE: usize = 32;

pub(super) struct Position {
    pub(super) name: u64,
    /// The hash of its class, if the game has a dominance.
    pub(super) class: u64,
    /// The edge by which it was first reached.
    parent: Option<usize>,
    /// The last of the edges that lead here.
    last_in: Option<usize>,
    /// What the best play that was found adds.
    pub(super) value: Option<i128>,
    /// That play's first edge, unless it stops at once.
    pub(super) best: Option<usize>,
}

pub(super) struct Edge<M> {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) mv: M,
    pub(super) gain: i128,
    /// The bound after the move. States that share a key may differ in it.
    pub(super) bound: Option<i128>,
    previous_in: Option<usize>,
}

pub(super) struct Graph<M> {
    /// The start is the first.
    pub(super) positions: Vec<Position>,
    pub(super) edges: Vec<Edge<M>>,
    /// The position whose moves were tried last.
    pub(super) expanding: usize,
}

struct TextHasher(DefaultHasher);

impl Write for TextHasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

/// The hash of the key or, without one, of how the state prints.
pub(super) fn name_of<G: Checkable>(game: &G, rules: &Rules<G>) -> u64 {
    if let Some(key) = &rules.key {
        return (key.hash)(game);
    }
    let mut hasher = TextHasher(DefaultHasher::new());
    let _ = write!(hasher, "{game:?}");
    hasher.0.finish()
}

impl<M: Copy> Graph<M> {
    pub(super) fn new() -> Self {
        Self { positions: Vec::new(), edges: Vec::new(), expanding: 0 }
    }

    /// Searches breadth first for so many `moves`, and says whether that met every position.
    pub(super) fn grow<G: Checkable<Move = M>>(
        &mut self,
        start: &G,
        (rules, kind): (&Rules<G>, &dyn Kind<G>),
        moves: usize,
        state_bytes: usize,
    ) -> bool {
        let sign = kind.nature().sign;
        let most_edges = moves.min(2 * BUDGET / size_of::<(Edge<M>, Position)>());
        let position = |game: &G, name, parent| {
            let value = kind.end(game).map(|end| end * sign);
            let class = rules.dominance.as_ref().map_or(0, |rules| (rules.class)(game));
            Position { name, class, parent, last_in: None, value, best: None }
        };
        self.positions.push(position(start, name_of(start, rules), None));
        let mut numbers = HashMap::from([(self.positions[0].name, 0)]);
        let (mut waiting, mut is_whole) = (VecDeque::from([(0, start.clone())]), true);
        while let Some((from, mut game)) = waiting.pop_front() {
            self.expanding = from;
            for (index, mv) in game.moves().into_iter().take(MOST_CHECKED).enumerate() {
                if self.edges.len() >= most_edges {
                    return false;
                }
                is_whole &= index + 1 < MOST_CHECKED;
                let gain = kind.step(&game, mv) * sign;
                let undo = game.apply(mv);
                let name = name_of(&game, rules);
                let to = *numbers.entry(name).or_insert(self.positions.len());
                if to == self.positions.len() {
                    self.positions.push(position(&game, name, Some(self.edges.len())));
                    let has_room = waiting.len() < 2 * BUDGET / state_bytes;
                    waiting.extend(has_room.then(|| (to, game.clone())));
                    is_whole &= has_room;
                }
                let bound = kind.bound(&game).map(|bound| bound * sign);
                let previous_in = self.positions[to].last_in.replace(self.edges.len());
                self.edges.push(Edge { from, to, mv, gain, bound, previous_in });
                game.undo(mv, undo);
            }
        }
        is_whole
    }

    /// The moves by which a position was first reached.
    pub(super) fn line_to(&self, position: usize) -> Vec<M> {
        let parent =
            |position: usize| self.positions[position].parent.map(|edge| &self.edges[edge]);
        let backwards = std::iter::successors(parent(position), |edge| parent(edge.from));
        let mut line: Vec<_> = backwards.map(|edge| edge.mv).collect();
        line.reverse();
        line
    }

    /// Carries the ends of plays backwards (Bellman-Ford), and says whether the values settled.
    pub(super) fn find_values(&mut self) -> bool {
        let mut is_queued: Vec<_> =
            self.positions.iter().map(|position| position.value.is_some()).collect();
        let mut queue: VecDeque<_> =
            (0..is_queued.len()).rev().filter(|&at| is_queued[at]).collect();
        let mut visits = 0;
        while let Some(to) = queue.pop_front() {
            is_queued[to] = false;
            for (number, edge) in edges_into(&self.edges, self.positions[to].last_in) {
                let value = self.positions[to].value.map(|value| value + edge.gain);
                let from = &mut self.positions[edge.from];
                if value > from.value {
                    (from.value, from.best) = (value, Some(number));
                    queue.extend(
                        (!std::mem::replace(&mut is_queued[edge.from], true)).then_some(edge.from),
                    );
                }
                visits += 1;
            }
            if visits > MOST_VISITS_AN_EDGE * self.edges.len() {
                return false;
            }
        }
        true
    }

    /// Whether the edges that `counts` form a cycle.
    pub(super) fn has_cycle(&self, counts: impl Fn(&Edge<M>) -> bool) -> bool {
        let mut exits = vec![0_usize; self.positions.len()];
        self.edges.iter().filter(|edge| counts(edge)).for_each(|edge| exits[edge.from] += 1);
        let mut dead_ends: Vec<_> = (0..exits.len()).filter(|&at| exits[at] == 0).collect();
        while let Some(to) = dead_ends.pop() {
            for (_, edge) in
                edges_into(&self.edges, self.positions[to].last_in).filter(|(_, edge)| counts(edge))
            {
                exits[edge.from] -= 1;
                dead_ends.extend((exits[edge.from] == 0).then_some(edge.from));
            }
        }
        exits.iter().any(|&left| left > 0)
    }
}

fn edges_into<M>(
    edges: &[Edge<M>],
    last: Option<usize>,
) -> impl Iterator<Item = (usize, &Edge<M>)> {
    std::iter::successors(last, |&edge| edges[edge].previous_in).map(|edge| (edge, &edges[edge]))
}
