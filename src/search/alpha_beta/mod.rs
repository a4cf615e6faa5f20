//! Alpha-beta search for two players.

mod by_path;
mod lines;
mod probe;
mod range;
mod run;
mod window;

use std::marker::PhantomData;

use super::halt::status_of;
use super::mode::{OneThread, Plain};
use super::settings::{Settings, depth_first_search};
use super::threads::Race;
use super::{Error, Report, Stats, Status, Verdict};
use crate::game::{Player, TwoPlayer};
use by_path::{ByPath, Named};
use range::Range;
use run::{Duel, Run};
use window::NO_HORIZON;

/// What is found out about the root, from the side of the player to move.
struct Outcome<M> {
    value: i64,
    guessed: bool,
    /// The line if the value is exact, and else the best move.
    moves: Vec<M>,
}

/// What a move is worth to `mover`, if it scores `points` and leaves `value` to the player `next`.
#[inline(always)]
fn after_move(mover: Player, points: i32, next: Player, value: i64) -> i64 {
    i64::from(points) * i64::from(mover.sign()) + if next == mover { value } else { -value }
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

depth_first_search!(AlphaBeta { depth }, TwoPlayer, Verdict<G::Move>);

impl<M, T> AlphaBeta<M, T> {
    /// Looks at most this many moves ahead.
    pub fn depth(mut self, depth: usize) -> Self {
        self.depth = Some(depth.min(NO_HORIZON as usize - 1) as u32);
        self
    }

    fn solve<G: TwoPlayer>(
        &self,
        game: &mut G,
        mode: &impl Duel<G>,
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
        let mut run = Run {
            game,
            mode,
            limits: &self.settings.limits,
            limiter,
            answer: Outcome { value: 0, guessed: true, moves: vec![first] },
            finished_depth: 0,
            stats: Stats::default(),
        };
        let status = status_of(run.search(self.depth))?;
        let mut stats = run.limiter.stats();
        stats.add(&run.stats);
        let (Outcome { mut value, moves, .. }, game) = (run.answer, run.game);
        if status != Status::Proven {
            stats.depth = run.finished_depth as usize;
            if stats.depth == 0 {
                value = i64::from(game.evaluate()) * sign;
            }
            let range = Range::of(game);
            value =
                value.max(range.low()).min(range.high()).clamp((-i32::MAX).into(), i32::MAX.into());
        }
        let verdict = Verdict::new(i32::try_from(value * sign).or(Err(Error::Overflow))?, moves);
        // A wrong key or range often shows as a line that does not lead to its value.
        if status == Status::Proven && verdict.replay(game).is_err() {
            return Err(Error::Inconsistent);
        }
        Ok(Report::new(verdict, status, stats))
    }

    fn solve_split<G>(&self, game: &mut G) -> Result<Report<Verdict<G::Move>>, Error>
    where
        G: TwoPlayer<Move: Send> + Clone + Send,
    {
        let race = Race::<ByPath>(self.settings.threads, PhantomData);
        let Report { answer, status, stats } = self.solve(&mut Named::new(game.clone()), &race)?;
        let moves = answer.moves.into_iter().map(|(_, mv)| mv).collect();
        Ok(Report::new(Verdict::new(answer.value, moves), status, stats))
    }
}
