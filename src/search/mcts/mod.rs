//! Monte Carlo tree search.

mod final_move;
mod quickest;
mod simulation;
mod tree;

use std::marker::PhantomData;

use super::Search;
use crate::game::GeneralGame;
use crate::parallel::{Sampled, root_parallel, sample_alone};
use crate::run::mode::{OneThread, Threads};
use crate::run::{
    Advice, AdviceOn, Error, Halt, Limit, Report, Settings, limit_methods, sampling_methods,
    status_of,
};
use crate::walk::turns;
use simulation::{NO_PLAYOUT_DEPTH, Simulator, Tuning};
use tree::TreeOf;

/// Finds a good move in a [`GeneralGame`], or in any [`TwoPlayer`](crate::TwoPlayer) game, by
/// playing it out at random many times. It needs no evaluation and no key.
///
/// It grows a tree towards the moves that pay best (UCT). Once the memory is full, it goes on
/// without growing the tree. The tree also keeps proven bounds (MCTS-Solver), so the search stops
/// early if it can prove the value and a move that attains it. A
/// [`payoff_range`](GeneralGame::payoff_range) helps with that. Any other answer is an estimate.
/// The game's [`prior`](crate::GameState::prior) is the rollout policy, and also guides
/// exploration.
///
/// Among moves of equal value it takes the quickest win that it knows, or the slowest loss. After a
/// proof it uses some of the simulations that are left for an exact search for the quickest win.
///
/// With [`repetition_draws`](crate::TwoPlayer::repetition_draws), a playout of 1,024 moves is a
/// draw. So is a line that [`is_drawn_by_history`](crate::TwoPlayer::is_drawn_by_history). Neither
/// counts as a proof.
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
#[doc(alias = "Monte Carlo tree search", alias = "UCT", alias = "MCTS-Solver")]
pub struct Mcts<T = OneThread> {
    settings: Settings,
    tuning: Tuning,
    mode: PhantomData<T>,
}

impl Mcts {
    /// A search on one thread, whose playouts run to the end of the game.
    pub const fn new() -> Self {
        let tuning = Tuning { exploration: 1.0, playout_depth: NO_PLAYOUT_DEPTH };
        Self { settings: Settings::new(), tuning, mode: PhantomData }
    }
}

impl Default for Mcts {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Mcts<T> {
    limit_methods!();
    sampling_methods!(Mcts { tuning });

    /// How eagerly it tries moves that look worse; the default is 1. This is the exploration
    /// constant of UCB1. Its unit is the standard deviation of the playouts' payoffs, so it does
    /// not depend on the game's scale.
    #[doc(alias = "UCB1", alias = "exploration constant")]
    pub fn exploration(mut self, exploration: f64) -> Self {
        self.tuning.exploration = exploration.max(0.0);
        self
    }

    /// Ends a playout after this many players' moves, with the game's
    /// [`guess`](GeneralGame::guess).
    #[doc(alias = "rollout depth", alias = "early playout termination")]
    pub fn playout_depth(mut self, depth: usize) -> Self {
        self.tuning.playout_depth = depth;
        self
    }
}

/// Merges the trees of the workers, and reads the advice from the root.
fn conclude<G: GeneralGame>(
    game: &G,
    Sampled { found, stats, ending }: Sampled<Vec<Option<TreeOf<G>>>>,
) -> Result<Report<AdviceOn<G>>, Error> {
    status_of(ending)?;
    let mut trees = found.into_iter().flatten();
    let conclusion = match trees.next() {
        Some(mut tree) => trees
            .try_for_each(|other| tree.merge(&other))
            .and_then(|()| Ok((tree.advice()?, tree.is_proven()))),
        None => turns::static_advice(game).map(|advice| (advice, ending == Err(Halt::Solved))),
    };
    let (advice, is_proven) = conclusion.map_err(Halt::into_error)?;
    let ending = if is_proven { Ok(()) } else { ending.and(Err(Limit::Simulations.into())) };
    Ok(Report::new(advice, status_of(ending)?, stats))
}

impl<G: GeneralGame> Search<G> for Mcts {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let sampled = sample_alone(game, &self.settings, |sampler, game| {
            Simulator::run(self.tuning, sampler, game)
        });
        conclude(game, sampled)
    }
}

impl<G: GeneralGame<Move: Send> + Clone + Send> Search<G> for Mcts<Threads> {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let sampled = root_parallel(game, &self.settings, |sampler, game| {
            Simulator::run(self.tuning, sampler, game)
        });
        conclude(game, sampled)
    }
}
