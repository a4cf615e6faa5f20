//! The nested searches of one worker, and their playouts.

use std::hash::Hash;

use super::policy::{Lesson, Policy};
use crate::game::Puzzle;
use crate::parallel::Share;
use crate::run::gain::{self, NO_PLAY};
use crate::run::{Halt, Limit, Settings, Stats};
use crate::search::branch_and_bound::Bounds;
use crate::table::{SEEDS, Table};
use crate::walk::{Playout, draw, turns};

/// About how many searches of the level below make one, unless the user gives a level.
const ITERATIONS: f64 = 60.0;
/// A level has no more to learn once it has found its best line again this many times running.
const REPEATS: u32 = 4;
/// The playouts that show how many more a limit of time or nodes has room for.
const TRIAL: u64 = 64;

/// The best play of a worker, and its figures.
pub(super) struct BestSoFar<M> {
    pub(super) gain: i64,
    pub(super) moves: Vec<M>,
    pub(super) stats: Stats,
}

#[derive(Default)]
struct Level {
    policy: Policy,
    best: Lesson,
}

pub(super) struct Nest<'w, G: Puzzle> {
    line: Playout<'w, G>,
    share: &'w Share<'w>,
    ceiling: i64,
    found: BestSoFar<G::Move>,
    /// Numbers the hashes of the moves.
    numbers: Table<u64, ()>,
    changes: Vec<f64>,
    /// The moves of one position, with their weights.
    edges: Vec<(G::Move, f64)>,
}

impl<'w, G: Puzzle<Move: Hash>> Nest<'w, G> {
    pub(super) fn new(game: &G, share: &'w Share<'w>, line: Playout<'w, G>) -> Self {
        Self {
            numbers: Table::lasting(line.memory),
            line,
            share,
            ceiling: Bounds::Optional.ceiling(game),
            found: BestSoFar { gain: NO_PLAY, moves: Vec::new(), stats: Stats::default() },
            changes: Vec::new(),
            edges: Vec::new(),
        }
    }

    pub(super) fn into_findings(self) -> BestSoFar<G::Move> {
        self.found
    }

    /// Runs its share, or ends with `Solved`. It restores the game however it ends.
    pub(super) fn run(
        &mut self,
        game: &mut G,
        settings: &Settings,
        level: Option<u32>,
    ) -> Result<(), Halt> {
        let mut levels = Vec::new();
        while self.found.stats.simulations < self.share.simulations {
            let playouts = self.playouts_left(settings);
            let level = level.unwrap_or_else(|| (playouts.log(ITERATIONS).round() as u32).max(1));
            let iterations = (playouts.powf(f64::from(level.max(1)).recip()) - 1e-6).ceil() as u64;
            levels.resize_with(levels.len().max(level as usize + 1), Level::default);
            levels[level as usize].policy.copy_from(&Policy::default(), self.line.memory)?;
            match self.search(game, &mut levels[..=level as usize], iterations) {
                Err(Halt::Limit(Limit::Simulations)) => break,
                ending => ending?,
            }
        }
        Ok(())
    }

    /// How many more playouts there is room for, at the pace so far.
    fn playouts_left(&self, settings: &Settings) -> f64 {
        let (done, spent, limits) =
            (self.found.stats.simulations, self.line.limiter.stats(), &settings.limits);
        let time = limits.time.map(|time| spent.elapsed.as_secs_f64() / time.as_secs_f64());
        let nodes =
            limits.nodes.map(|nodes| (spent.nodes * settings.threads as u64) as f64 / nodes as f64);
        let room = match time.into_iter().chain(nodes).reduce(f64::max) {
            Some(_) if done < TRIAL => TRIAL as f64,
            Some(used) => (done as f64 / used - done as f64).max(TRIAL as f64),
            None => f64::INFINITY,
        };
        room.min((self.share.simulations - done) as f64)
    }

    /// Searches with the policy of the last of the `levels`, and leaves its best line there.
    fn search(&mut self, game: &mut G, levels: &mut [Level], iterations: u64) -> Result<(), Halt> {
        let Some((own, lower)) = levels.split_last_mut() else { return Ok(()) };
        let Some(below) = lower.len().checked_sub(1) else {
            return self.simulate(game, &own.policy, &mut own.best);
        };
        own.best.clear();
        let mut repeats = 0;
        for _ in 0..iterations {
            if below == 0 {
                self.simulate(game, &own.policy, &mut lower[0].best)?;
            } else {
                lower[below].policy.copy_from(&own.policy, self.line.memory)?;
                self.search(game, lower, iterations)?;
            }
            repeats = if lower[below].best.steps == own.best.steps { repeats + 1 } else { 0 };
            if lower[below].best.rank >= own.best.rank {
                std::mem::swap(&mut lower[below].best, &mut own.best);
            }
            if repeats == REPEATS {
                break;
            }
            own.policy.adapt(&own.best, &mut self.changes, self.line.memory)?;
        }
        Ok(())
    }

    fn simulate(&mut self, game: &mut G, policy: &Policy, lesson: &mut Lesson) -> Result<(), Halt> {
        if self.found.stats.simulations == self.share.simulations {
            return Err(Limit::Simulations.into());
        }
        self.share.check()?;
        lesson.clear();
        // A playout that a limit cuts short may have passed a play.
        let mut length = 0;
        let ending = self.play_out(game, policy, lesson, &mut length);
        let (gain, found) = (lesson.rank.0, &mut self.found);
        found.stats.depth = found.stats.depth.max(lesson.steps.len());
        found.stats.simulations += u64::from(matches!(ending, Ok(()) | Err(Halt::Solved)));
        let kept = (gain > found.gain).then(|| {
            found.moves = crate::run::try_collect(self.line.moves().take(length))?;
            found.gain = gain;
            Ok::<_, Limit>(())
        });
        self.line.take_back(game);
        if gain == NO_PLAY {
            lesson.rank.1 = lesson.steps.len();
        } else {
            lesson.steps.truncate(length);
        }
        kept.transpose()?;
        ending
    }

    /// Plays on while that may better the best place to stop, which is `length` moves in.
    fn play_out(
        &mut self,
        game: &mut G,
        policy: &Policy,
        lesson: &mut Lesson,
        length: &mut usize,
    ) -> Result<(), Halt> {
        let mut so_far = gain::start::<G>();
        loop {
            if let Some(end) = game.end_score()
                && let gain = gain::add::<G>(so_far, end)?
                && gain > lesson.rank.0
            {
                (lesson.rank.0, *length) = (gain, lesson.steps.len());
                gain::against_ceiling(gain, self.ceiling)?;
            }
            if lesson.rank.0 != NO_PLAY
                && gain::upper_bound(game, so_far).is_some_and(|bound| bound <= lesson.rank.0)
            {
                return Ok(());
            }
            let Some(mv) = self.choose(game, policy, lesson)? else { return Ok(()) };
            so_far = gain::add::<G>(so_far, game.move_score(mv))?;
            self.line.play(game, mv)?;
        }
    }

    /// Draws a move by its prior and the policy, and adds the step to the lesson.
    #[inline]
    fn choose(
        &mut self,
        game: &G,
        policy: &Policy,
        lesson: &mut Lesson,
    ) -> Result<Option<G::Move>, Halt> {
        let (first, memory, mut total) = (lesson.candidates.len(), self.line.memory, 0.0);
        self.edges.clear();
        for (index, mv) in game.moves().into_iter().enumerate() {
            self.line.limiter.watch(index)?;
            let (known, reservation) =
                self.numbers.reserve(SEEDS.hash_one(mv), (), self.line.limiter)?;
            let candidate = (self.numbers.number(reservation)?, turns::prior(game, mv)?);
            if known.is_none() {
                memory.push(&mut self.changes, 0.0)?;
            }
            total += policy.weight(candidate);
            memory.push(&mut self.edges, (mv, policy.weight(candidate)))?;
            memory
                .push(&mut lesson.candidates, candidate)
                .map_err(|_| self.line.out_of_memory())?;
        }
        if self.edges.is_empty() {
            // If the start has no move, every playout is this one.
            return if lesson.steps.is_empty() { Err(Limit::Simulations.into()) } else { Ok(None) };
        } else if total == 0.0 {
            for (candidate, edge) in lesson.candidates[first..].iter_mut().zip(&mut self.edges) {
                candidate.1 = 1.0;
                edge.1 = policy.weight(*candidate);
                total += edge.1;
            }
        }
        let index = draw(self.edges.iter().map(|edge| edge.1), total, &mut self.line.rng);
        let step = (lesson.candidates[first + index].0, lesson.candidates.len() as u32);
        memory.push(&mut lesson.steps, step).map_err(|_| self.line.out_of_memory())?;
        Ok(Some(self.edges[index].0))
    }
}
