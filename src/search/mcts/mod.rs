//! Monte Carlo tree search.

mod simulation;
mod tree;

use std::marker::PhantomData;

use super::Search;
use crate::game::GeneralGame;
use crate::parallel::{Ended, Share, apart};
use crate::run::mode::{OneThread, Threads};
use crate::run::{
    Advice, AdviceOn, Error, Halt, Limit, Limiter, Memory, Report, Settings, Stats, limit_methods,
    sampling_methods, status_of,
};
use crate::walk::{Playout, turns};
use simulation::{Simulator, Tuning};
use tree::SearchTree;

/// Finds a good move in a [`GeneralGame`], or in any [`TwoPlayer`](crate::TwoPlayer) game, by
/// playing it out at random many times. It needs no evaluation and no key.
///
/// It grows a tree towards the moves that pay best (UCT), and goes on without growing it once the
/// memory is full. Its nodes keep bounds, so it stops early if it can prove the value and a move
/// that attains it; a [`payoff_range`](GeneralGame::payoff_range) helps with that. Any other answer
/// is an estimate. Playouts follow the game's [`prior`](crate::GameState::prior), and so does
/// exploration.
///
/// ```
#[doc = include_str!("../../doc_games/dice.txt")]
/// use gametree::{Limit, Mcts, Search, Status};
///
/// // Roll a die up to 50 times, and score the last face.
/// let report = Mcts::new().simulations(2000).search(&mut Dice { rolls: 50, face: 2 })?;
/// assert_eq!(report.answer.best, Some(Move::Again));
/// assert_eq!(report.status, Status::Stopped(Limit::Simulations));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Mcts<T = OneThread> {
    settings: Settings,
    tuning: Tuning,
    mode: PhantomData<T>,
}

impl Mcts {
    /// A search on one thread, whose playouts run to the end of the game.
    pub const fn new() -> Self {
        let tuning = Tuning { exploration: 1.0, playout_depth: usize::MAX };
        Self { settings: Settings::new(), tuning, mode: PhantomData }
    }
}

impl Default for Mcts {
    fn default() -> Self {
        Self::new()
    }
}

/// The first level of a worker's tree, if it got that far, and its figures.
type WorkerResult<G> =
    (Option<SearchTree<<G as crate::game::GameState>::Move, <G as GeneralGame>::Payoff>>, Stats);

impl<T> Mcts<T> {
    limit_methods!();
    sampling_methods!(Mcts { tuning });

    /// How eagerly it tries moves that look worse; the default is 1. This is the constant of UCB1,
    /// in standard deviations of what the playouts pay, so it does not depend on the game's scale.
    pub fn exploration(mut self, exploration: f64) -> Self {
        self.tuning.exploration = exploration.max(0.0);
        self
    }

    /// Ends a playout after this many players' moves, with the game's
    /// [`guess`](GeneralGame::guess).
    pub fn playout_depth(mut self, depth: usize) -> Self {
        self.tuning.playout_depth = depth;
        self
    }
}

fn work<G: GeneralGame>(
    tuning: Tuning,
    share: &Share,
    game: &mut G,
    limiter: &mut Limiter,
    memory: &Memory,
) -> Ended<WorkerResult<G>> {
    let mut simulator = Simulator::new(tuning, Playout::new(share.seed, limiter, memory));
    let ending = simulator.run(game, share);
    (simulator.into_findings(), ending)
}

fn conclude<G: GeneralGame>(
    game: &G,
    (found, ending): Ended<Vec<WorkerResult<G>>>,
    mut stats: Stats,
) -> Result<Report<AdviceOn<G>>, Error> {
    status_of(ending)?;
    for (_, own) in &found {
        stats.add_but_limiter(own);
    }
    let mut trees = found.into_iter().filter_map(|(tree, _)| tree);
    let conclusion = match trees.next() {
        Some(first) => trees
            .try_fold(first, SearchTree::merge)
            .and_then(|tree| Ok((tree.advice()?, tree.is_proven()))),
        None => turns::first_impression(game).map(|advice| (advice, ending == Err(Halt::Solved))),
    };
    let (advice, is_proven) = conclusion.map_err(Halt::into_error)?;
    let ending = if is_proven { Ok(()) } else { ending.and(Err(Limit::Simulations.into())) };
    Ok(Report::new(advice, status_of(ending)?, stats))
}

impl<G: GeneralGame> Search<G> for Mcts {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let (mut limiter, memory) = (self.settings.limiter(), self.settings.memory());
        let (found, ending) =
            work(self.tuning, &Share::whole(&self.settings), game, &mut limiter, &memory);
        conclude(game, (vec![found], ending), Stats { bytes: memory.peak(), ..limiter.stats() })
    }
}

impl<G: GeneralGame<Move: Send> + Clone + Send> Search<G> for Mcts<Threads> {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let (mut limiter, memory, tuning) =
            (self.settings.limiter(), self.settings.memory(), self.tuning);
        let ended = apart(game, &self.settings, &mut limiter, &|share, game, limiter| {
            work(tuning, share, game, limiter, &memory)
        });
        conclude(game, ended, Stats { bytes: memory.peak(), ..limiter.stats() })
    }
}
