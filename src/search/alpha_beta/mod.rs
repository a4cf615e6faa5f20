//! Alpha-beta search for two players.

mod by_path;
mod lines;
mod null_window;
mod phases;
mod range;
mod runner;
mod solver;
mod window;

use std::marker::PhantomData;

use super::Search;
use crate::game::{Keyed, TwoPlayer};
use crate::run::mode::{Memoized, OneThread, Plain, Threads};
use crate::run::{
    Error, Report, Settings, Stats, Status, Verdict, limit_methods, mode_methods, status_of,
};
use by_path::{ByPath, Named};
use phases::{Phases, Runner};
use range::Range;
use runner::{Alone, Racing};
use window::NO_HORIZON;

/// What is found out about the root, from the side of the player to move.
struct Outcome<M> {
    value: i64,
    guessed: bool,
    /// The line if the value is exact, and else the best move.
    moves: Vec<M>,
}

/// Finds the value of a [`TwoPlayer`] game and the best line.
///
/// With no depth, time or node limit it solves the game. With a [`depth`](Self::depth) it searches
/// ever deeper up to it, and guesses with [`evaluate`](TwoPlayer::evaluate) at the horizon. With a
/// time or node limit alone it tries to solve in the first half, and deepens in the second.
///
/// The verdict is proven only if no guess touched it. When stopped, it is that of the last depth
/// finished, and has a legal first move.
///
/// ```
#[doc = include_str!("../../doc_games/nim.txt")]
/// # impl gametree::TwoPlayer for Nim {
/// #     fn turn(&self) -> Player { self.turn }
/// #     fn result(&self) -> Option<i32> { (self.stones == 0).then(|| self.turn.other().sign()) }
/// # }
/// use gametree::{AlphaBeta, Limit, Search, Status};
///
/// let mut game = Nim { stones: 14, turn: Player::First };
/// let verdict = AlphaBeta::new().search(&mut game)?.proven()?;
/// assert_eq!((verdict.value, verdict.moves[0]), (1, 2));
///
/// let guess = AlphaBeta::new().depth(3).search(&mut game)?;
/// assert_eq!(guess.status, Status::Stopped(Limit::Depth));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct AlphaBeta<M = Plain, T = OneThread> {
    settings: Settings,
    depth: Option<u32>,
    mode: PhantomData<(M, T)>,
}

impl AlphaBeta {
    /// A search without a table or a horizon, on one thread.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), depth: None, mode: PhantomData }
    }
}

impl Default for AlphaBeta {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, T> AlphaBeta<M, T> {
    limit_methods!();
    mode_methods!(AlphaBeta { depth });

    /// Looks at most this many moves ahead.
    pub fn depth(mut self, depth: usize) -> Self {
        self.depth = Some(depth.min(NO_HORIZON as usize - 1) as u32);
        self
    }

    fn solve<G: TwoPlayer>(
        &self,
        game: &mut G,
        runner: &impl Runner<G>,
    ) -> Result<Report<Verdict<G::Move>>, Error> {
        let limiter = self.settings.limiter();
        if let Some(result) = game.result() {
            return Ok(Report::new(
                Verdict::new(result, Vec::new()),
                Status::Proven,
                limiter.stats(),
            ));
        }
        let sign = i64::from(game.turn().sign());
        let first = game.moves().into_iter().next().ok_or(Error::Stuck)?;
        let mut phases = Phases {
            game,
            limits: &self.settings.limits,
            limiter,
            answer: Outcome { value: 0, guessed: true, moves: vec![first] },
            finished_depth: 0,
            stats: Stats::default(),
        };
        let mut status = status_of(phases.search(runner, self.depth))?;
        let mut stats = phases.limiter.stats();
        stats.add(&phases.stats);
        let (Outcome { mut value, moves, .. }, game) = (phases.answer, phases.game);
        if status != Status::Proven {
            stats.depth = phases.finished_depth as usize;
            if stats.depth == 0 {
                value = i64::from(game.evaluate()) * sign;
            }
            let range = Range::of(game);
            value =
                value.max(range.low()).min(range.high()).clamp((-i32::MAX).into(), i32::MAX.into());
        }
        let verdict = Verdict::new(i32::try_from(value * sign).or(Err(Error::Overflow))?, moves);
        // A wrong key or range often shows as a line that does not lead to its value.
        match (status == Status::Proven).then(|| verdict.replay(game)) {
            Some(Err(Error::Stopped(limit))) => status = Status::Stopped(limit),
            Some(Err(_)) => return Err(Error::Inconsistent),
            _ => {}
        }
        Ok(Report::new(verdict, status, stats))
    }
}

impl<G: TwoPlayer> Search<G> for AlphaBeta {
    type Answer = Verdict<G::Move>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.solve(game, &Alone(Plain))
    }
}

impl<G: TwoPlayer + Keyed> Search<G> for AlphaBeta<Memoized> {
    type Answer = Verdict<G::Move>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.solve(game, &Alone(Memoized))
    }
}

impl<G> Search<G> for AlphaBeta<Plain, Threads>
where
    G: TwoPlayer + Clone + Send,
    G::Move: Send + Sync,
{
    type Answer = Verdict<G::Move>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        if self.settings.threads == 1 {
            return self.solve(game, &Alone(Plain));
        }
        let racing = Racing(ByPath, self.settings.threads);
        let Report { answer, status, stats } =
            self.solve(&mut Named::new(game.clone()), &racing)?;
        let moves = answer.moves.into_iter().map(|(_, mv)| mv).collect();
        Ok(Report::new(Verdict::new(answer.value, moves), status, stats))
    }
}

impl<G> Search<G> for AlphaBeta<Memoized, Threads>
where
    G: TwoPlayer + Keyed + Clone + Send,
    G::Move: Send + Sync,
    G::Key: Send + Sync,
{
    type Answer = Verdict<G::Move>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        match self.settings.threads {
            1 => self.solve(game, &Alone(Memoized)),
            threads => self.solve(game, &Racing(Memoized, threads)),
        }
    }
}
