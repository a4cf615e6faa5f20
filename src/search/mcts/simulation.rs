//! One simulation: down the tree, a playout, and back up.

use std::ops::ControlFlow::{Break, Continue};

use super::WorkerResult;
use super::tree::SearchTree;
use crate::game::{GeneralGame, Parts, Payoff};
use crate::parallel::Share;
use crate::run::{Halt, PayoffBounds, SearchFault, Stats};
use crate::walk::{Mover, Playout, draw, turns};

/// More moves than this are listed, which watches the limits.
const MOST_UNLISTED: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub(super) exploration: f64,
    pub(super) playout_depth: usize,
}

/// A move in the tree, on the way down.
#[derive(Clone, Copy)]
struct Descent<P> {
    mover: Mover,
    to: usize,
    reward: P,
}

/// The running variance of what the simulations pay, by Welford's method.
struct Spread<P> {
    count: f64,
    mean: P,
    squares: P,
}

impl<P: Payoff> Spread<P> {
    fn add(&mut self, payoff: P) {
        let from = |mean: P| payoff.plus(mean.times(-1.0));
        let before = from(self.mean);
        self.count += 1.0;
        self.mean = self.mean.plus(before.times(self.count.recip()));
        self.squares =
            self.squares.plus(before.zip_parts(from(self.mean), |one, other| one * other));
    }

    /// While all payoffs are alike any scale will do, but for 0, which would never leave the first
    /// move.
    fn deviation(&self) -> P {
        self.squares.zip_parts(self.mean, |squares, mean| match (squares / self.count).sqrt() {
            deviation if deviation > mean.abs() * 1e-9 => deviation,
            _ => 1.0 + mean.abs(),
        })
    }
}

pub(super) struct Simulator<'w, G: GeneralGame> {
    tuning: Tuning,
    line: Playout<'w, G>,
    tree: Option<SearchTree<G::Move, G::Payoff>>,
    path: Vec<Descent<G::Payoff>>,
    /// The moves of one position, with their weights or priors.
    edges: Vec<(G::Move, f64)>,
    /// Whether a playout has met a prior, or moves that cannot tell their number.
    needs_list: bool,
    spread: Spread<G::Payoff>,
    stats: Stats,
}

impl<'w, G: GeneralGame> Simulator<'w, G> {
    pub(super) fn new(tuning: Tuning, line: Playout<'w, G>) -> Self {
        let spread = Spread { count: 0.0, mean: Parts::splat(0.0), squares: Parts::splat(0.0) };
        Self {
            tuning,
            line,
            tree: None,
            path: Vec::new(),
            edges: Vec::new(),
            needs_list: false,
            spread,
            stats: Stats::default(),
        }
    }

    pub(super) fn into_findings(self) -> WorkerResult<G> {
        (self.tree, self.stats)
    }

    /// Runs its share, or ends with `Solved`. It restores the game however it ends.
    pub(super) fn run(&mut self, game: &mut G, share: &Share) -> Result<(), Halt> {
        let Continue(mover) = turns::mover(game)? else { return Err(Halt::Solved) };
        self.list(game, mover)?;
        let range = PayoffBounds::within(&game.payoff_range());
        let mut tree = SearchTree::new(mover, range, &self.edges, self.line.memory)?;
        let ending = (0..share.simulations).try_for_each(|_| {
            share.check()?;
            let ending = self.descend(&mut tree, game);
            self.line.take_back(game);
            self.back_up(&mut tree, ending?)?;
            if tree.is_proven() { Err(Halt::Solved) } else { Ok(()) }
        });
        tree.prune();
        self.tree = (self.stats.simulations > 0).then_some(tree);
        ending
    }

    /// Returns what the game pays after the last move of the path, and what is newly known of that.
    #[inline(always)]
    fn descend(
        &mut self,
        tree: &mut SearchTree<G::Move, G::Payoff>,
        game: &mut G,
    ) -> Result<(G::Payoff, PayoffBounds<G::Payoff>), Halt> {
        let spread = self.spread.deviation().times(self.tuning.exploration);
        let (mut at, mut mover) = (0, tree.mover);
        self.path.clear();
        loop {
            let to = match mover {
                Mover::Player(player) => {
                    tree.select(at, spread.parts()[G::Payoff::index_of(player)])
                }
                Mover::Chance => tree.draw_outcome(at, &mut self.line.rng),
            };
            let node = &tree.nodes[to];
            let known = node.bounds.value();
            let reward = known.map_or_else(|| turns::reward(game, node.mv), Ok)?;
            self.line.memory.push(&mut self.path, Descent { mover, to, reward })?;
            self.line.play(game, node.mv)?;
            if known.is_some() {
                return Ok((Parts::splat(0.0), PayoffBounds::open()));
            }
            mover = match turns::mover(game)? {
                Break(payoff) => return Ok((payoff, PayoffBounds::exact(payoff))),
                Continue(mover) => mover,
            };
            if node.visits == 0.0 {
                let range = PayoffBounds::within(&game.payoff_range());
                return Ok((range.value().map_or_else(|| self.play_out(game), Ok)?, range));
            }
            if node.children().is_empty() {
                self.list(game, mover)?;
                if !tree.expand(to, mover, &self.edges, self.line.memory) {
                    return Ok((self.play_out(game)?, PayoffBounds::open()));
                }
            }
            at = to;
        }
    }

    #[inline(never)]
    fn play_out(&mut self, game: &mut G) -> Result<G::Payoff, Halt> {
        let (mut earned, mut left) = (G::Payoff::splat(0.0), self.tuning.playout_depth);
        loop {
            let mover = match turns::mover(game)? {
                Break(payoff) => return Ok(earned.plus(payoff)),
                Continue(Mover::Player(_)) if left == 0 => {
                    return Ok(earned.plus(turns::guess(game)?));
                }
                Continue(mover) => mover,
            };
            left -= usize::from(mover != Mover::Chance);
            let mv = self.random_move(game, mover)?;
            earned = earned.plus(turns::reward(game, mv)?);
            self.line.play(game, mv)?;
        }
    }

    #[inline(always)]
    fn random_move(&mut self, game: &G, mover: Mover) -> Result<G::Move, Halt> {
        if mover != Mover::Chance && !self.needs_list {
            let moves = game.moves().into_iter();
            let (count, most) = moves.size_hint();
            let drawn = self.line.rng.usize(..count.max(1));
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
        let index = match self.list(game, mover)? {
            0.0 => self.line.rng.usize(..self.edges.len()),
            total => draw(self.edges.iter().map(|edge| edge.1), total, &mut self.line.rng),
        };
        Ok(self.edges[index].0)
    }

    /// Fills `edges`, and returns the sum of their weights.
    #[inline(always)]
    fn list(&mut self, game: &G, mover: Mover) -> Result<f64, Halt> {
        self.edges.clear();
        if mover == Mover::Chance {
            return turns::list_outcomes(game, &mut self.edges, self.line.memory);
        }
        let mut total = 0.0;
        for (index, mv) in game.moves().into_iter().enumerate() {
            self.line.limiter.watch(index)?;
            let prior = turns::prior(game, mv)?.into();
            total += prior;
            self.line.memory.push(&mut self.edges, (mv, prior))?;
        }
        if self.edges.is_empty() { Err(Halt::Fault(SearchFault::Stuck)) } else { Ok(total) }
    }

    #[inline(always)]
    fn back_up(
        &mut self,
        tree: &mut SearchTree<G::Move, G::Payoff>,
        (mut payoff, news): (G::Payoff, PayoffBounds<G::Payoff>),
    ) -> Result<(), Halt> {
        self.spread.add(self.path.iter().fold(payoff, |sum, descent| sum.plus(descent.reward)));
        let mut has_news = news != PayoffBounds::open();
        if let (Some(last), true) = (self.path.last(), has_news) {
            tree.nodes[last.to].bounds =
                tree.nodes[last.to].bounds.narrowed(news.plus(last.reward))?;
        }
        for (depth, descent) in self.path.iter().enumerate().rev() {
            payoff = descent.reward.plus(payoff);
            tree.nodes[descent.to].record(payoff);
            let before = depth.checked_sub(1).map(|depth| self.path[depth]);
            let (at, reward) =
                before.map_or((0, Parts::splat(0.0)), |before| (before.to, before.reward));
            if let Mover::Player(player) = descent.mover {
                tree.nodes[descent.to].rate(player);
                // The open moves are tried for the sake of a proof, also where the player would not
                // make them.
                if let Some(solved) = tree.best_solved(at, player)
                    && solved.seen_by(player) >= tree.nodes[descent.to].estimate().seen_by(player)
                {
                    payoff = solved;
                }
            }
            has_news = has_news && tree.tighten(at, descent.mover, reward)?;
        }
        tree.nodes[0].record(payoff);
        self.stats.simulations += 1;
        self.stats.depth = self.stats.depth.max(self.path.len() - 1);
        Ok(())
    }
}
