//! The four steps of a simulation: selection, expansion, rollout and backpropagation.

use std::ops::ControlFlow::{Break, Continue};

use super::quickest::{Win, find_quickest, unproven_defence};
use super::tree::{ROOT, SearchTree, TreeOf, UNKNOWN};
use crate::game::{GeneralGame, Parts, Payoff};
use crate::parallel::{Sampled, Sampler};
use crate::run::{ChargedVec, Halt, PayoffBounds, SearchFault};
use crate::walk::{Mover, sample_index, turns};

/// The most moves among which a rollout picks without listing them. Listing watches the limits.
const MOST_UNLISTED: usize = 4096;
/// If repetition draws, a rollout or a path in the tree of this many moves counts as endless.
const MOVES_TO_DRAW: usize = 1024;
/// The simulations that the defences of a proven loss may get, even if the proof took fewer.
const DEFENCE_SIMULATIONS: u64 = 4096;
/// The playout depth of a rollout that runs to the end of the game.
pub(super) const NO_PLAYOUT_DEPTH: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub(super) exploration: f64,
    pub(super) playout_depth: usize,
}

/// One move of the path that selection takes through the tree.
#[derive(Clone, Copy)]
struct PathEdge<P> {
    mover: Mover,
    child: usize,
    reward: P,
}

/// What a simulation finds after the last move of its path.
struct Leaf<P> {
    payoff: P,
    bounds: PayoffBounds<P>,
    is_over: bool,
}

impl<P: Payoff> Leaf<P> {
    /// A payoff that proves nothing.
    #[inline]
    fn sampled(payoff: P) -> Self {
        Self { payoff, bounds: PayoffBounds::unbounded(), is_over: false }
    }
}

/// The running variance of the simulations' payoffs, by Welford's method.
struct Variance<P> {
    count: f64,
    mean: P,
    squares: P,
}

impl<P: Payoff> Variance<P> {
    fn add(&mut self, payoff: P) {
        let from = |mean: P| payoff.plus(mean.times(-1.0));
        let before = from(self.mean);
        self.count += 1.0;
        self.mean = self.mean.plus(before.times(self.count.recip()));
        self.squares =
            self.squares.plus(before.zip_parts(from(self.mean), |one, other| one * other));
    }

    /// The standard deviation. While all payoffs are equal it returns a positive number instead,
    /// because with 0 selection would never leave the first move.
    fn deviation(&self) -> P {
        self.squares.zip_parts(self.mean, |squares, mean| match (squares / self.count).sqrt() {
            deviation if deviation > mean.abs() * 1e-9 => deviation,
            _ => 1.0 + mean.abs(),
        })
    }
}

pub(super) struct Simulator<'w, G: GeneralGame> {
    tuning: Tuning,
    sampler: Sampler<'w, G>,
    /// It is empty until the moves of the root are listed.
    tree: TreeOf<G>,
    path: ChargedVec<PathEdge<G::Payoff>>,
    /// The moves of one position, with their weights or priors.
    edges: ChargedVec<(G::Move, f64)>,
    /// Set once a rollout meets a prior, or an iterator of moves that does not know its length.
    needs_list: bool,
    variance: Variance<G::Payoff>,
}

impl<'w, G: GeneralGame> Simulator<'w, G> {
    /// Runs one worker's simulations. It finds a tree, or `None` if it finishes no
    /// simulation. It restores the game however it ends.
    pub(super) fn run(
        tuning: Tuning,
        sampler: Sampler<'w, G>,
        game: &mut G,
    ) -> Sampled<Option<TreeOf<G>>> {
        let (memory, zero) = (sampler.playout.memory, Parts::splat(0.0));
        let mut simulator = Self {
            tuning,
            sampler,
            tree: SearchTree::new(memory),
            path: ChargedVec::new(memory),
            edges: ChargedVec::new(memory),
            needs_list: false,
            variance: Variance { count: 0.0, mean: zero, squares: zero },
        };
        let ending = simulator.simulate_all(game);
        let stats = simulator.sampler.stats;
        Sampled { found: (stats.simulations > 0).then_some(simulator.tree), stats, ending }
    }

    fn simulate_all(&mut self, game: &mut G) -> Result<(), Halt> {
        let Continue(mover) = turns::mover(game)? else { return Err(Halt::Solved) };
        self.list_edges(game, mover)?;
        self.tree.add_root(mover, PayoffBounds::within(&game.payoff_range()), &self.edges)?;
        let mut has_won = false;
        while !self.tree.is_proven() {
            if self.sampler.stats.simulations == self.sampler.quota {
                return Ok(());
            }
            let has_new_bounds = self.simulate(game)?;
            if has_new_bounds && !has_won && !self.tree.is_proven() && Win::of(&self.tree).is_some()
            {
                has_won = true;
                find_quickest(&mut self.tree, &mut self.sampler, game)?;
            }
        }
        // The value is proven. What follows only looks for a quicker win or a slower loss.
        let done = self.sampler.stats.simulations;
        for _ in 0..done.max(DEFENCE_SIMULATIONS).min((self.sampler.quota - done) / 2) {
            let Some(defence) = unproven_defence(&self.tree) else { break };
            self.tree.nodes[defence].select_next();
            self.simulate(game)?;
        }
        find_quickest(&mut self.tree, &mut self.sampler, game)?;
        Err(Halt::Solved)
    }

    /// Runs one simulation, and returns whether the root has new bounds.
    #[inline(never)]
    fn simulate(&mut self, game: &mut G) -> Result<bool, Halt> {
        self.sampler.check_stop()?;
        let leaf = self.descend(game);
        self.sampler.playout.take_back(game);
        self.backpropagate(leaf?)
    }

    /// Selects a path down the tree, expands its last node, and runs a rollout from the new leaf.
    #[inline(always)]
    fn descend(&mut self, game: &mut G) -> Result<Leaf<G::Payoff>, Halt> {
        let exploration = self.variance.deviation().times(self.tuning.exploration);
        let (mut parent, mut mover) = (ROOT, self.tree.root_mover);
        self.path.clear();
        loop {
            // Selection.
            let child = match mover {
                Mover::Player(player) => {
                    self.tree.select(parent, exploration.parts()[G::Payoff::index_of(player)])
                }
                Mover::Chance => self.tree.sample_outcome(parent, &mut self.sampler.playout.rng),
            };
            let node = &self.tree.nodes[child];
            // The value of a solved node includes its reward, so it stands for the rest of the
            // game.
            let solved = node.bounds.value();
            let reward = solved.map_or_else(|| turns::reward(game, node.mv), Ok)?;
            self.path.push(PathEdge { mover, child, reward })?;
            self.sampler.playout.play(game, node.mv)?;
            if solved.is_some() {
                return Ok(Leaf::sampled(Parts::splat(0.0)));
            }
            mover = match turns::mover(game)? {
                Break(payoff) => {
                    return Ok(Leaf { payoff, bounds: PayoffBounds::exact(payoff), is_over: true });
                }
                Continue(mover) => mover,
            };
            // A proof must hold whichever line leads here, so this draw gets no bounds.
            if game.has_draw_by_history() {
                return Ok(Leaf::sampled(Parts::splat(0.0)));
            }
            // Rollout, on the first visit to a node.
            if node.visits == 0.0 {
                let bounds = PayoffBounds::within(&game.payoff_range());
                let payoff = bounds.value().map_or_else(|| self.rollout(game), Ok)?;
                return Ok(Leaf { payoff, bounds, is_over: false });
            }
            // Expansion, on the second visit. If the memory is full the node stays a leaf.
            if node.children().is_empty() {
                // A rollout would soon leave a cycle that a player has chosen to stay in.
                if game.has_draw_by_repetition() && self.path.len() >= MOVES_TO_DRAW {
                    return Ok(Leaf::sampled(Parts::splat(0.0)));
                }
                self.list_edges(game, mover)?;
                if !self.tree.expand(child, mover, &self.edges) {
                    return self.rollout(game).map(Leaf::sampled);
                }
            }
            parent = child;
        }
    }

    /// Plays random moves to the end of the game, or to the playout depth. Returns the payoff.
    #[inline(never)]
    fn rollout(&mut self, game: &mut G) -> Result<G::Payoff, Halt> {
        let repetition_draws = game.has_draw_by_repetition();
        match self.play_out(game, repetition_draws) {
            // The memory may hold fewer moves than `MOVES_TO_DRAW`.
            Err(Halt::MemoryLimit | Halt::Fault(SearchFault::EndlessPlayout))
                if repetition_draws =>
            {
                Ok(Parts::splat(0.0))
            }
            payoff => payoff,
        }
    }

    #[inline(always)]
    fn play_out(&mut self, game: &mut G, repetition_draws: bool) -> Result<G::Payoff, Halt> {
        let ends_in_draw = repetition_draws && self.tuning.playout_depth == NO_PLAYOUT_DEPTH;
        let mut depth_left = if ends_in_draw { MOVES_TO_DRAW } else { self.tuning.playout_depth };
        let mut earned = G::Payoff::splat(0.0);
        loop {
            let mover = match turns::mover(game)? {
                Break(payoff) => return Ok(earned.plus(payoff)),
                Continue(_) if game.has_draw_by_history() => return Ok(earned),
                Continue(_) if depth_left == 0 && ends_in_draw => return Ok(Parts::splat(0.0)),
                Continue(Mover::Player(_)) if depth_left == 0 => {
                    return Ok(earned.plus(turns::guess(game)?));
                }
                Continue(mover) => mover,
            };
            depth_left -= usize::from(mover != Mover::Chance);
            let mv = self.random_move(game, mover)?;
            earned = earned.plus(turns::reward(game, mv)?);
            self.sampler.playout.play(game, mv)?;
        }
    }

    /// Most games have no priors and know the number of their moves. Then one pass over the moves
    /// picks one uniformly, and checks that no move has a prior.
    #[inline(always)]
    fn random_move(&mut self, game: &G, mover: Mover) -> Result<G::Move, Halt> {
        if mover != Mover::Chance && !self.needs_list {
            let moves = game.moves().into_iter();
            let (count, most) = moves.size_hint();
            let drawn = self.sampler.playout.rng.usize(..count.max(1));
            let pick = |(chosen, is_uniform): (_, bool), (index, mv)| {
                let has_no_prior = game.prior(mv).to_bits() == 1_f32.to_bits();
                (if index == drawn { Some(mv) } else { chosen }, is_uniform & has_no_prior)
            };
            let is_short = most == Some(count) && count <= MOST_UNLISTED;
            match is_short.then(|| moves.enumerate().fold((None, true), pick)) {
                Some((Some(mv), true)) => return Ok(mv),
                _ => self.needs_list = true,
            }
        }
        self.weighted_move(game, mover)
    }

    #[inline(never)]
    fn weighted_move(&mut self, game: &G, mover: Mover) -> Result<G::Move, Halt> {
        let (total, rng) = (self.list_edges(game, mover)?, &mut self.sampler.playout.rng);
        let index = match total {
            0.0 => rng.usize(..self.edges.len()),
            _ => sample_index(self.edges.iter().map(|edge| edge.1), total, rng),
        };
        Ok(self.edges[index].0)
    }

    /// Fills `edges`, and returns the sum of their weights.
    #[inline(always)]
    fn list_edges(&mut self, game: &G, mover: Mover) -> Result<f64, Halt> {
        self.edges.clear();
        let limiter = &*self.sampler.playout.limiter;
        turns::list_edges(game, mover, &mut self.edges, limiter, |mv| turns::prior(game, mv))
    }

    /// Backpropagation: records the payoff in every node of the path, from the leaf to the root.
    /// New bounds go up for as long as they tighten the bounds of the parent. Returns whether they
    /// reach the root.
    #[inline(always)]
    fn backpropagate(
        &mut self,
        Leaf { mut payoff, bounds, is_over }: Leaf<G::Payoff>,
    ) -> Result<bool, Halt> {
        let (tree, path) = (&mut self.tree, &self.path[..]);
        self.variance.add(path.iter().fold(payoff, |sum, edge| sum.plus(edge.reward)));
        let last = path[path.len() - 1];
        let mut has_new_bounds = tree.bound_leaf(last.child, last.reward, bounds, is_over)?;
        for (depth, edge) in path.iter().enumerate().rev() {
            payoff = edge.reward.plus(payoff);
            tree.nodes[edge.child].record(payoff);
            let (parent, parent_reward) = match depth {
                0 => (ROOT, Parts::splat(0.0)),
                _ => (path[depth - 1].child, path[depth - 1].reward),
            };
            if let Mover::Player(player) = edge.mover {
                tree.nodes[edge.child].update_score(player);
                // Selection tries the unsolved moves for the sake of a proof, even if a solved move
                // is better. The player would make the solved move, so the parent gets its value.
                if let Some(solved) = tree.best_solved(parent, player)
                    && solved.seen_by(player) >= tree.nodes[edge.child].estimate().seen_by(player)
                {
                    payoff = solved;
                }
            }
            if has_new_bounds {
                let has_distance = tree.nodes[edge.child].distances != [UNKNOWN; 2];
                has_new_bounds = tree.tighten(parent, edge.mover, parent_reward, has_distance)?;
            }
        }
        tree.nodes[ROOT].record(payoff);
        self.sampler.stats.simulations += 1;
        self.sampler.stats.depth = self.sampler.stats.depth.max(path.len() - 1);
        Ok(has_new_bounds)
    }
}
