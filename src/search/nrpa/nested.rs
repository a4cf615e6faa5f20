//! The nested searches of one worker, and their rollouts.

use std::hash::Hash;

use super::policy::{LegalMove, Policy, Rollout};
use crate::game::Puzzle;
use crate::parallel::{Sampled, Sampler};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{ChargedVec, Halt, Limit, Settings, try_collect};
use crate::search::branch_and_bound::Bounds;
use crate::table::{SEEDS, Table};
use crate::walk::{sample_index, turns};

/// Unless the user gives a level, the level is chosen so that each has about this many iterations.
const ITERATIONS: f64 = 60.0;
/// A level has converged once it finds its best rollout again this many times in a row.
const REPEATS: u32 = 4;
/// This many rollouts measure the speed, which tells how many fit in a limit of time or nodes.
const TRIAL_ROLLOUTS: u64 = 64;

/// The gain and the moves of the best play that a worker has found.
pub(super) type BestRollout<M> = (i64, Vec<M>);

/// The state of one level of the recursion.
struct NestingLevel {
    policy: Policy,
    best: Rollout,
}

pub(super) struct NestedSearch<'w, G: Puzzle> {
    sampler: Sampler<'w, G>,
    /// The bound at the root. A play that reaches it is proven best.
    ceiling: i64,
    incumbent: BestRollout<G::Move>,
    /// Gives the hash of each move a code.
    codes: Table<u64, ()>,
    gradient: ChargedVec<f64>,
    /// The moves of one position, with their weights.
    edges: ChargedVec<(G::Move, f64)>,
}

impl<'w, G: Puzzle<Move: Hash>> NestedSearch<'w, G> {
    /// Runs one worker's rollouts. It restores the game however it ends.
    pub(super) fn run(
        settings: &Settings,
        level: Option<u32>,
        sampler: Sampler<'w, G>,
        game: &mut G,
    ) -> Sampled<BestRollout<G::Move>> {
        let memory = sampler.playout.memory;
        let mut search = Self {
            sampler,
            ceiling: Bounds::Optional.ceiling(game),
            incumbent: (NO_PLAY, Vec::new()),
            codes: Table::without_eviction(memory),
            gradient: ChargedVec::new(memory),
            edges: ChargedVec::new(memory),
        };
        let ending = search.restart_until_done(game, settings, level);
        Sampled { found: search.incumbent, stats: search.sampler.stats, ending }
    }

    /// Starts the top level with a uniform policy, again and again until the quota is used up.
    fn restart_until_done(
        &mut self,
        game: &mut G,
        settings: &Settings,
        level: Option<u32>,
    ) -> Result<(), Halt> {
        let (mut levels, memory) = (Vec::new(), self.sampler.playout.memory);
        while self.sampler.stats.simulations < self.sampler.quota {
            let rollouts = self.rollouts_left(settings);
            let level = level.unwrap_or_else(|| (rollouts.log(ITERATIONS).round() as u32).max(1));
            let iterations = (rollouts.powf(f64::from(level.max(1)).recip()) - 1e-6).ceil() as u64;
            levels.resize_with(levels.len().max(level as usize + 1), || NestingLevel {
                policy: Policy { odds: ChargedVec::new(memory) },
                best: Rollout::new(memory),
            });
            levels[level as usize].policy.odds.clear();
            match self.search(game, &mut levels[..=level as usize], iterations) {
                Err(Halt::SimulationLimit) => break,
                ending => ending?,
            }
        }
        Ok(())
    }

    /// How many more rollouts fit in the quota and the limits, at the speed so far.
    fn rollouts_left(&self, settings: &Settings) -> f64 {
        let (done, limits) = (self.sampler.stats.simulations, &settings.limits);
        let spent = self.sampler.playout.limiter.stats();
        let time = limits.time.map(|time| spent.elapsed.as_secs_f64() / time.as_secs_f64());
        let nodes =
            limits.nodes.map(|nodes| (spent.nodes * settings.threads as u64) as f64 / nodes as f64);
        let room = match time.into_iter().chain(nodes).reduce(f64::max) {
            Some(_) if done < TRIAL_ROLLOUTS => TRIAL_ROLLOUTS as f64,
            Some(used) => (done as f64 / used - done as f64).max(TRIAL_ROLLOUTS as f64),
            None => f64::INFINITY,
        };
        room.min((self.sampler.quota - done) as f64)
    }

    /// The recursion of NRPA, at the last of the `levels`. Each iteration searches one level lower,
    /// and adapts the policy towards the best rollout so far, which it leaves in the level.
    fn search(
        &mut self,
        game: &mut G,
        levels: &mut [NestingLevel],
        iterations: u64,
    ) -> Result<(), Halt> {
        let Some((own, lower)) = levels.split_last_mut() else { return Ok(()) };
        let Some(below) = lower.len().checked_sub(1) else {
            return self.simulate(game, &own.policy, &mut own.best);
        };
        own.best.clear();
        let mut repeats = 0;
        for _ in 0..iterations {
            // Level 0 does not adapt its policy, so it needs no copy.
            if below == 0 {
                self.simulate(game, &own.policy, &mut lower[0].best)?;
            } else {
                lower[below].policy.copy_from(&own.policy)?;
                self.search(game, lower, iterations)?;
            }
            repeats = if *lower[below].best.steps == *own.best.steps { repeats + 1 } else { 0 };
            if lower[below].best.rank >= own.best.rank {
                std::mem::swap(&mut lower[below].best, &mut own.best);
            }
            if repeats == REPEATS {
                break;
            }
            own.policy.adapt(&own.best, &mut self.gradient)?;
        }
        Ok(())
    }

    /// Runs one rollout, and updates the incumbent.
    fn simulate(
        &mut self,
        game: &mut G,
        policy: &Policy,
        rollout: &mut Rollout,
    ) -> Result<(), Halt> {
        if self.sampler.stats.simulations == self.sampler.quota {
            return Err(Limit::Simulations.into());
        }
        self.sampler.check_stop()?;
        rollout.clear();
        // A rollout that a limit interrupts may have passed a play, so it is examined too.
        let mut length = 0;
        let ending = self.play_out(game, policy, rollout, &mut length);
        let (gain, Sampler { playout, stats, .. }) = (rollout.rank.0, &mut self.sampler);
        stats.depth = stats.depth.max(rollout.steps.len());
        stats.simulations += u64::from(matches!(ending, Ok(()) | Err(Halt::Solved)));
        let better = (gain > self.incumbent.0).then(|| try_collect(playout.moves().take(length)));
        playout.take_back(game);
        if let Some(moves) = better {
            self.incumbent = (gain, moves?);
        }
        if gain == NO_PLAY {
            rollout.rank.1 = rollout.steps.len();
        } else {
            rollout.steps.truncate(length);
        }
        ending
    }

    /// Plays random moves until there are none, or until the bound shows that going on cannot help.
    /// It sets `length` to the number of moves of the best play that it passes.
    fn play_out(
        &mut self,
        game: &mut G,
        policy: &Policy,
        rollout: &mut Rollout,
        length: &mut usize,
    ) -> Result<(), Halt> {
        let mut so_far = gain::start::<G>();
        loop {
            if let Some(end) = game.end_score()
                && let gain = gain::add::<G>(so_far, end)?
                && gain > rollout.rank.0
            {
                (rollout.rank.0, *length) = (gain, rollout.steps.len());
                gain::against_ceiling(gain, self.ceiling)?;
            }
            if rollout.rank.0 != NO_PLAY
                && gain::upper_bound(game, so_far).is_some_and(|bound| bound <= rollout.rank.0)
            {
                return Ok(());
            }
            let Some(mv) = self.choose(game, policy, rollout)? else { return Ok(()) };
            so_far = gain::add::<G>(so_far, game.move_score(mv))?;
            self.sampler.playout.play(game, mv)?;
        }
    }

    /// Samples a move from the policy, and adds the step to the rollout. `None` if there is no
    /// move.
    #[inline]
    fn choose(
        &mut self,
        game: &G,
        policy: &Policy,
        rollout: &mut Rollout,
    ) -> Result<Option<G::Move>, Halt> {
        let (playout, legal_moves) = (&mut self.sampler.playout, &mut rollout.legal_moves);
        let (first, mut total) = (legal_moves.len(), 0.0);
        self.edges.clear();
        for (index, mv) in game.moves().into_iter().enumerate() {
            playout.limiter.watch(index)?;
            let (code, is_new) = self.codes.intern(SEEDS.hash_one(mv), playout.limiter)?;
            let legal = LegalMove { code, prior: turns::prior(game, mv)? };
            if is_new {
                self.gradient.push(0.0)?;
            }
            total += policy.weight(legal);
            self.edges.push((mv, policy.weight(legal)))?;
            legal_moves.push(legal).map_err(|_| playout.out_of_memory())?;
        }
        if self.edges.is_empty() {
            // If the root has no move, every rollout is the same, so the search ends.
            return if rollout.steps.is_empty() {
                Err(Limit::Simulations.into())
            } else {
                Ok(None)
            };
        } else if total == 0.0 {
            // If every prior is 0, the moves count as having equal priors.
            for (legal, edge) in legal_moves[first..].iter_mut().zip(self.edges.iter_mut()) {
                legal.prior = 1.0;
                edge.1 = policy.weight(*legal);
                total += edge.1;
            }
        }
        let index = sample_index(self.edges.iter().map(|edge| edge.1), total, &mut playout.rng);
        let step = (legal_moves[first + index].code, legal_moves.len() as u32);
        rollout.steps.push(step).map_err(|_| playout.out_of_memory())?;
        Ok(Some(self.edges[index].0))
    }
}
