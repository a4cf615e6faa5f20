//! The tree of a Monte Carlo search: what the playouts paid, and what is proven.

use std::ops::Range;

use fastrand::Rng;

use crate::game::Payoff;
use crate::run::{Advice, Guarantee, Halt, Limit, Memory, MoveValue, PayoffBounds, SearchFault};
use crate::walk::{Mover, draw};

/// Ranks a move above or below any that has an average.
const BEYOND: f64 = 1e200;

/// The logarithm to within 0.06, read off the number's bits. It is quick, and the same on any
/// system.
#[inline]
fn rough_ln(number: f32) -> f32 {
    (number.to_bits() - 1_f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

/// A move, and the position after it. Its payoffs include the move's reward.
#[derive(Clone, Copy)]
pub(super) struct Node<M, P> {
    pub(super) mv: M,
    /// Whether no simulation of it can change what its player does, or gets.
    is_closed: bool,
    has_solved_move: bool,
    /// Its UCB1 score is `merit` plus `doubt` times a factor that its siblings share. They are kept
    /// up to date, as picking a move is most of the work in the tree.
    merit: f64,
    doubt: f32,
    /// The probability of an outcome, or a prior as a multiple of the average one.
    weight: f64,
    pub(super) visits: f64,
    sum: P,
    pub(super) bounds: PayoffBounds<P>,
    /// Its children lie side by side. It has none before its second visit.
    children: (u32, u32),
}

impl<M, P: Payoff> Node<M, P> {
    #[inline]
    fn new(mv: M, weight: f64) -> Self {
        Self {
            mv,
            is_closed: false,
            has_solved_move: false,
            merit: if weight == 0.0 { -BEYOND } else { BEYOND * (1.0 + weight) },
            doubt: 0.0,
            weight,
            visits: 0.0,
            sum: P::splat(0.0),
            bounds: PayoffBounds::open(),
            children: (0, 0),
        }
    }

    #[inline]
    pub(super) fn children(&self) -> Range<usize> {
        self.children.0 as usize..self.children.1 as usize
    }

    #[inline]
    pub(super) fn record(&mut self, payoff: P) {
        self.visits += 1.0;
        self.sum = self.sum.plus(payoff);
    }

    /// Brings its score up to date, for the player who may make its move.
    #[inline]
    pub(super) fn rate(&mut self, player: usize) {
        if self.is_closed {
            self.merit = f64::NEG_INFINITY;
        } else if self.weight == 0.0 {
            self.merit = -BEYOND * (1.0 + self.visits);
        } else if self.visits > 0.0 {
            self.merit = self.estimate().seen_by(player);
            self.doubt = ((self.weight * self.visits.recip()) as f32).sqrt();
        }
    }

    /// The average of its playouts, within what is proven.
    #[inline]
    pub(super) fn estimate(&self) -> P {
        self.bounds.clamp(self.sum.times(self.visits.recip()))
    }
}

/// The first node is the start, and its move means nothing.
pub(super) struct SearchTree<M, P> {
    pub(super) nodes: Vec<Node<M, P>>,
    pub(super) mover: Mover,
}

impl<M: Copy, P: Payoff> SearchTree<M, P> {
    /// `edges` are the moves from the start, of which there is one at least.
    pub(super) fn new(
        mover: Mover,
        range: PayoffBounds<P>,
        edges: &[(M, f64)],
        memory: &Memory,
    ) -> Result<Self, Limit> {
        // A range may tell the value, but only the moves can tell which of them attains it.
        let bounds = match mover {
            Mover::Player(player) if P::IS_SCALAR => range.with_least(player, f64::NEG_INFINITY),
            _ => PayoffBounds::open(),
        };
        let mut tree = Self { nodes: Vec::new(), mover };
        memory.reserve(&mut tree.nodes, 1 + edges.len())?;
        tree.nodes.push(Node { bounds, ..Node::new(edges[0].0, 1.0) });
        tree.expand(0, mover, edges, memory);
        Ok(tree)
    }

    pub(super) fn is_proven(&self) -> bool {
        self.nodes[0].bounds.value().is_some()
    }

    /// Gives a node its moves, each with its weight or prior. Says whether there was room.
    #[inline]
    pub(super) fn expand(
        &mut self,
        at: usize,
        mover: Mover,
        edges: &[(M, f64)],
        memory: &Memory,
    ) -> bool {
        let (first, end) = (self.nodes.len(), self.nodes.len() + edges.len());
        // A list grows by half of the room at most, and must leave the playouts their share.
        let may_grow = || memory.room_for_table() >= memory.room() / 2;
        if end > self.nodes.capacity()
            && !(may_grow() && memory.reserve(&mut self.nodes, end).is_ok())
        {
            return false;
        }
        let total: f64 = edges.iter().map(|edge| edge.1).sum();
        let weight = |weight: f64| match mover {
            Mover::Chance => weight / total,
            Mover::Player(_) if total > 0.0 => weight / total * edges.len() as f64,
            Mover::Player(_) => 1.0,
        };
        self.nodes.extend(edges.iter().map(|edge| Node::new(edge.0, weight(edge.1))));
        self.nodes[at].children = (first as u32, end as u32);
        true
    }

    #[inline]
    pub(super) fn draw_outcome(&self, at: usize, rng: &mut Rng) -> usize {
        let children = self.nodes[at].children();
        children.start + draw(self.nodes[children].iter().map(|child| child.weight), 1.0, rng)
    }

    /// The open move with the best UCB1 score. `spread` is the scale of exploration.
    #[inline]
    pub(super) fn select(&self, at: usize, spread: f64) -> usize {
        let children = self.nodes[at].children();
        let factor = spread * f64::from(rough_ln(self.nodes[at].visits as f32 + 1.0).sqrt());
        let mut best = (children.start, f64::NEG_INFINITY);
        for (index, child) in children.clone().zip(&self.nodes[children]) {
            let score = child.merit + factor * f64::from(child.doubt);
            if score > best.1 {
                best = (index, score);
            }
        }
        best.0
    }

    /// The value of the player's best move that is solved.
    #[inline]
    pub(super) fn best_solved(&self, at: usize, player: usize) -> Option<P> {
        let children = self.nodes[at].has_solved_move.then(|| self.nodes[at].children())?;
        let values = self.nodes[children].iter().filter_map(|child| child.bounds.value());
        values.reduce(
            |best, next| if next.seen_by(player) > best.seen_by(player) { next } else { best },
        )
    }

    /// Narrows a node's bounds to those of its moves, and says whether they changed.
    pub(super) fn tighten(&mut self, at: usize, mover: Mover, reward: P) -> Result<bool, Halt> {
        let (old, children) = (self.nodes[at].bounds, self.nodes[at].children());
        let (children, mut has_solved_move) = (&mut self.nodes[children], false);
        let bounds = match mover {
            Mover::Chance => {
                let nothing = PayoffBounds::exact(P::splat(0.0));
                children
                    .iter()
                    .fold(nothing, |sum, child| sum.plus_outcome(child.weight, child.bounds))
            }
            Mover::Player(player) => {
                let guarantee = Guarantee::of(player, children.iter().map(|child| child.bounds));
                for (mv, child) in children.iter_mut().enumerate() {
                    let is_solved = child.bounds.value().is_some();
                    has_solved_move |= is_solved;
                    if !child.is_closed && (is_solved || !guarantee.allows(mv, &child.bounds)) {
                        child.is_closed = true;
                        child.rate(player);
                    }
                }
                guarantee.bounds(children.iter().map(|child| child.bounds))
            }
        };
        self.nodes[at].has_solved_move = has_solved_move;
        self.nodes[at].bounds = old.narrowed(bounds.plus(reward))?;
        Ok(self.nodes[at].bounds != old)
    }

    /// Keeps only the start and its moves.
    pub(super) fn prune(&mut self) {
        self.nodes = self.nodes[..self.nodes[0].children().end].to_vec();
    }

    /// Adds what another worker found of the start and its moves.
    #[expect(clippy::needless_pass_by_value, reason = "it is a step of a fold")]
    pub(super) fn merge(mut self, other: Self) -> Result<Self, Halt> {
        if self.nodes.len() != other.nodes.len() {
            return Err(Halt::Fault(SearchFault::Inconsistent));
        }
        for (node, other) in self.nodes.iter_mut().zip(&other.nodes) {
            (node.visits, node.sum) = (node.visits + other.visits, node.sum.plus(other.sum));
            node.bounds = node.bounds.narrowed(other.bounds)?;
        }
        self.tighten(0, self.mover, P::splat(0.0))?;
        Ok(self)
    }

    /// The start must have a visit.
    pub(super) fn advice(&self) -> Result<Advice<M, P>, Halt> {
        let (start, moves) = (&self.nodes[0], &self.nodes[self.nodes[0].children()]);
        let value_of = |node: &Node<M, P>| {
            if node.visits > 0.0 { node.estimate() } else { node.bounds.clamp(start.estimate()) }
        };
        if !self.nodes.iter().all(|node| value_of(node).is_all_finite()) {
            return Err(Halt::Fault(SearchFault::Overflow));
        }
        let Mover::Player(player) = self.mover else {
            return Ok(Advice::new(start.estimate(), None));
        };

        // A move gets no more visits once it is solved, so only the open ones are ranked by them.
        let guarantee = Guarantee::of(player, moves.iter().map(|node| node.bounds));
        let rank = |mv: &usize| (moves[*mv].visits, value_of(&moves[*mv]).seen_by(player));
        let open = (0..moves.len()).filter(|&mv| !moves[mv].is_closed && !self.is_proven());
        let favourite = open.reduce(|best, mv| if rank(&mv) > rank(&best) { mv } else { best });
        let is_promising = |mv: &usize| rank(mv).1 > guarantee.least;
        let choices = moves.iter().map(|node| MoveValue {
            mv: node.mv,
            visits: node.visits as u64,
            value: value_of(node),
        });
        let advice = Advice::among(
            choices.collect(),
            favourite.filter(is_promising).unwrap_or(guarantee.mv),
            player,
        );
        Ok(Advice { value: start.bounds.clamp(advice.value), ..advice })
    }
}
