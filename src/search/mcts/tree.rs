//! The search tree. Each node has the statistics of UCT, and the proven bounds of MCTS-Solver.

use std::ops::Range;

use fastrand::Rng;

use crate::game::{GameState, GeneralGame, Payoff};
use crate::run::{ChargedVec, Halt, Limit, Memory, PayoffBounds, SearchFault, SecurityLevel};
use crate::walk::{Mover, sample_index};

/// The index of the root. The move of that node has no meaning.
pub(super) const ROOT: usize = 0;
/// The first-play urgency: a score that ranks an unvisited move above every visited move. Negated,
/// it ranks a move whose prior is 0 below all others.
const URGENT: f64 = 1e200;

/// The distance of a bound that no short line of the tree attains. It ranks as the longest.
pub(super) const UNKNOWN: u8 = u8::MAX;

/// The natural logarithm to within 0.06, read from the bits of the number. It is fast, and gives
/// the same result on every system.
#[inline]
fn rough_ln(number: f32) -> f32 {
    (number.to_bits() - 1_f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

/// A move, and the position after it. All its payoffs include the reward of the move.
#[derive(Clone, Copy)]
pub(super) struct TreeNode<M, P> {
    pub(super) mv: M,
    has_solved_child: bool,
    /// For players 0 and 1: the number of moves after this one within which the player can end the
    /// game with the least that `bounds` promise. Only a scalar payoff has distances.
    pub(super) distances: [u8; 2],
    /// The UCB1 score is `exploitation + factor * exploration`, where siblings share the factor.
    /// The two terms are cached, because selection is most of the work in the tree.
    exploitation: f64,
    exploration: f32,
    /// The probability of an outcome, or the prior of a move as a multiple of the mean prior.
    weight: f64,
    pub(super) visits: f64,
    payoff_sum: P,
    pub(super) bounds: PayoffBounds<P>,
    /// The start and the end of its children in the list of nodes. A leaf has an empty range.
    children: (u32, u32),
}

impl<M, P: Payoff> TreeNode<M, P> {
    #[inline]
    fn new(mv: M, weight: f64) -> Self {
        Self {
            mv,
            has_solved_child: false,
            distances: [UNKNOWN; 2],
            exploitation: if weight == 0.0 { -URGENT } else { URGENT * (1.0 + weight) },
            exploration: 0.0,
            weight,
            visits: 0.0,
            payoff_sum: P::splat(0.0),
            bounds: PayoffBounds::unbounded(),
            children: (0, 0),
        }
    }

    #[inline]
    pub(super) fn children(&self) -> Range<usize> {
        self.children.0 as usize..self.children.1 as usize
    }

    /// Whether selection skips the move, because it is solved or is proven not to be the best.
    #[inline]
    pub(super) fn is_closed(&self) -> bool {
        self.exploitation == f64::NEG_INFINITY
    }

    /// Makes the next selection among its siblings take this move, even if it is closed.
    pub(super) fn select_next(&mut self) {
        self.exploitation = f64::INFINITY;
    }

    /// The number of moves after this one within which `player` can end the game with `payoff`.
    #[inline]
    pub(super) fn distance_to(&self, player: usize, payoff: f64) -> u8 {
        if self.bounds.seen_by(player).0 >= payoff { self.distances[player] } else { UNKNOWN }
    }

    #[inline]
    pub(super) fn record(&mut self, payoff: P) {
        self.visits += 1.0;
        self.payoff_sum = self.payoff_sum.plus(payoff);
    }

    /// Updates the terms of the UCB1 score, for the player who chooses this move.
    #[inline]
    pub(super) fn update_score(&mut self, player: usize) {
        if self.is_closed() {
            return;
        }
        if self.weight == 0.0 {
            self.exploitation = -URGENT * (1.0 + self.visits);
        } else {
            self.exploitation = self.estimate().seen_by(player);
            self.exploration = ((self.weight * self.visits.recip()) as f32).sqrt();
        }
    }

    /// The mean payoff of its simulations, clamped to its proven bounds.
    #[inline]
    pub(super) fn estimate(&self) -> P {
        self.bounds.clamp(self.payoff_sum.times(self.visits.recip()))
    }
}

/// The number of moves within which `player` can end the game with `least`, which is the least that
/// `children` promise. Any other mover may pick the longest line.
fn distance_of<M, P: Payoff>(
    children: &[TreeNode<M, P>],
    mover: Mover,
    player: usize,
    least: f64,
) -> u8 {
    let onward = if mover == Mover::Player(player) {
        children.iter().map(|child| child.distance_to(player, least)).min()
    } else {
        children.iter().map(|child| child.distances[player]).max()
    };
    onward.unwrap_or(UNKNOWN).saturating_add(1)
}

pub(super) struct SearchTree<M, P> {
    pub(super) nodes: ChargedVec<TreeNode<M, P>>,
    pub(super) root_mover: Mover,
    /// The largest absolute value among the rewards and the bounds of leaves. The rounding error of
    /// any bound is relative to it.
    magnitude: f64,
}

pub(super) type TreeOf<G> = SearchTree<<G as GameState>::Move, <G as GeneralGame>::Payoff>;

impl<M: Copy, P: Payoff> SearchTree<M, P> {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { nodes: ChargedVec::new(memory), root_mover: Mover::Chance, magnitude: 0.0 }
    }

    /// Adds the root and its children to an empty tree. `edges` must not be empty.
    pub(super) fn add_root(
        &mut self,
        mover: Mover,
        range: PayoffBounds<P>,
        edges: &[(M, f64)],
    ) -> Result<(), Limit> {
        // A range may tell the value, but only the moves can tell which move attains it.
        let bounds = match mover {
            Mover::Player(player) if P::IS_SCALAR => range.with_least(player, f64::NEG_INFINITY),
            _ => PayoffBounds::unbounded(),
        };
        self.root_mover = mover;
        self.nodes.reserve(1 + edges.len())?;
        self.nodes.push_reserved(TreeNode { bounds, ..TreeNode::new(edges[0].0, 1.0) });
        self.expand(ROOT, mover, edges);
        Ok(())
    }

    pub(super) fn root_moves(&self) -> &[TreeNode<M, P>] {
        &self.nodes[self.nodes[ROOT].children()]
    }

    pub(super) fn is_proven(&self) -> bool {
        self.nodes[ROOT].bounds.value().is_some()
    }

    /// Gives a leaf a child for each of `edges`. Returns `false` if there is no room for them.
    #[inline]
    pub(super) fn expand(&mut self, parent: usize, mover: Mover, edges: &[(M, f64)]) -> bool {
        let (first, end) = (self.nodes.len(), self.nodes.len() + edges.len());
        // A list grows by at most half of the free memory, and the rollouts must keep their share.
        let may_grow = |memory: &Memory| memory.room_for_table() >= memory.room() / 2;
        if end > self.nodes.capacity()
            && !(may_grow(self.nodes.memory()) && self.nodes.reserve(end).is_ok())
        {
            return false;
        }
        let total: f64 = edges.iter().map(|edge| edge.1).sum();
        let weight = |weight: f64| match mover {
            Mover::Chance => weight / total,
            Mover::Player(_) if total > 0.0 => weight / total * edges.len() as f64,
            Mover::Player(_) => 1.0,
        };
        self.nodes.extend(edges.iter().map(|edge| TreeNode::new(edge.0, weight(edge.1))));
        self.nodes[parent].children = (first as u32, end as u32);
        true
    }

    #[inline]
    pub(super) fn sample_outcome(&self, parent: usize, rng: &mut Rng) -> usize {
        let children = self.nodes[parent].children();
        children.start
            + sample_index(self.nodes[children].iter().map(|child| child.weight), 1.0, rng)
    }

    /// The child with the best UCB1 score. The exploration `constant` is in units of payoff.
    #[inline]
    pub(super) fn select(&self, parent: usize, constant: f64) -> usize {
        let children = self.nodes[parent].children();
        let factor = constant * f64::from(rough_ln(self.nodes[parent].visits as f32 + 1.0).sqrt());
        let mut best = (children.start, f64::NEG_INFINITY);
        for (index, child) in children.clone().zip(&self.nodes[children]) {
            let score = child.exploitation + factor * f64::from(child.exploration);
            if score > best.1 {
                best = (index, score);
            }
        }
        best.0
    }

    /// The value of the solved child that is best for the player.
    #[inline]
    pub(super) fn best_solved(&self, parent: usize, player: usize) -> Option<P> {
        let children =
            self.nodes[parent].has_solved_child.then(|| self.nodes[parent].children())?;
        let values = self.nodes[children].iter().filter_map(|child| child.bounds.value());
        values.reduce(
            |best, next| if next.seen_by(player) > best.seen_by(player) { next } else { best },
        )
    }

    /// Takes in the `bounds` of the position after the last move of a path, which pays `reward`.
    /// Returns whether they tell anything.
    #[inline]
    pub(super) fn bound_leaf(
        &mut self,
        leaf: usize,
        reward: P,
        bounds: PayoffBounds<P>,
        is_over: bool,
    ) -> Result<bool, Halt> {
        self.magnitude = self.magnitude.max(PayoffBounds::exact(reward).magnitude());
        if bounds == PayoffBounds::unbounded() {
            return Ok(false);
        }
        self.magnitude = self.magnitude.max(bounds.magnitude());
        let leaf = &mut self.nodes[leaf];
        leaf.bounds = leaf.bounds.intersect(bounds.plus(reward), self.magnitude)?;
        if is_over && P::IS_SCALAR {
            leaf.distances = [0; 2];
        }
        Ok(true)
    }

    /// Tightens a node's bounds with the bounds of its children, and closes the children that need
    /// no more visits. Returns whether the bounds or their distances changed.
    pub(super) fn tighten(
        &mut self,
        parent: usize,
        mover: Mover,
        reward: P,
        has_new_distance: bool,
    ) -> Result<bool, Halt> {
        let (old, children) = (self.nodes[parent].bounds, self.nodes[parent].children());
        let (children, mut has_solved_child) = (&mut self.nodes[children], false);
        let bounds = match mover {
            Mover::Chance => {
                let zero = PayoffBounds::exact(P::splat(0.0));
                children
                    .iter()
                    .fold(zero, |sum, child| sum.plus_outcome(child.weight, child.bounds))
            }
            Mover::Player(player) => {
                let security = SecurityLevel::of(player, children.iter().map(|child| child.bounds));
                for (mv, child) in children.iter_mut().enumerate() {
                    let is_solved = child.bounds.value().is_some();
                    has_solved_child |= is_solved;
                    if is_solved || !security.allows(mv, &child.bounds) {
                        child.exploitation = f64::NEG_INFINITY;
                    }
                }
                security.bounds(children.iter().map(|child| child.bounds))
            }
        };
        let from_children = bounds.plus(reward);
        let new = old.intersect(from_children, self.magnitude)?;
        self.nodes[parent].has_solved_child = has_solved_child;
        if new == old && !has_new_distance {
            return Ok(false);
        }
        let (node, mut distances) = (&self.nodes[parent], [UNKNOWN; 2]);
        let children = &self.nodes[node.children()];
        for player in (0..P::PLAYERS).filter(|_| P::IS_SCALAR) {
            let (least, _) = new.seen_by(player);
            distances[player] = node.distance_to(player, least);
            // The children tell no distance for a bound that only the payoff range gives.
            if from_children.seen_by(player).0 >= least {
                let onward = distance_of(children, mover, player, bounds.seen_by(player).0);
                distances[player] = distances[player].min(onward);
            }
        }
        let has_changed = new != old || distances != node.distances;
        (self.nodes[parent].bounds, self.nodes[parent].distances) = (new, distances);
        Ok(has_changed)
    }

    /// Tightens the root after a change to any of its children.
    pub(super) fn tighten_root(&mut self) -> Result<(), Halt> {
        self.tighten(ROOT, self.root_mover, P::splat(0.0), true).map(drop)
    }

    /// Adds what another worker has found about the root and its children.
    pub(super) fn merge(&mut self, other: &Self) -> Result<(), Halt> {
        let children = self.nodes[ROOT].children();
        if children != other.nodes[ROOT].children() {
            return Err(SearchFault::Inconsistent.into());
        }
        self.magnitude = self.magnitude.max(other.magnitude);
        for (node, other) in self.nodes[..children.end].iter_mut().zip(other.nodes.iter()) {
            node.visits += other.visits;
            node.payoff_sum = node.payoff_sum.plus(other.payoff_sum);
            let bounds = node.bounds.intersect(other.bounds, self.magnitude)?;
            for player in (0..P::PLAYERS).filter(|_| P::IS_SCALAR) {
                let least = bounds.seen_by(player).0;
                node.distances[player] =
                    node.distance_to(player, least).min(other.distance_to(player, least));
            }
            node.bounds = bounds;
        }
        self.tighten_root()
    }
}
