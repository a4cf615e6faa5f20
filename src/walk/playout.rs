//! Playouts (rollouts): the random lines of the Monte Carlo searches.

use fastrand::Rng;

use super::stack::UndoStack;
use crate::game::GameState;
use crate::run::{Halt, Limit, Limiter, Memory, SearchFault};

/// A playout of this many moves counts as endless.
const ENDLESS: usize = 1 << 22;
/// A playout that fills the memory counts as endless if it has this many moves.
const ENDLESS_IF_FULL: usize = 1 << 16;

/// A line that is played forwards, and then taken back as a whole.
pub(crate) struct Playout<'w, G: GameState> {
    stack: UndoStack<G, ()>,
    pub(crate) rng: Rng,
    pub(crate) limiter: &'w mut Limiter,
    pub(crate) memory: &'w Memory,
}

impl<'w, G: GameState> Playout<'w, G> {
    pub(crate) fn new(seed: u64, limiter: &'w mut Limiter, memory: &'w Memory) -> Self {
        Self { stack: UndoStack::new(memory), rng: Rng::with_seed(seed), limiter, memory }
    }

    #[inline(always)]
    pub(crate) fn play(&mut self, game: &mut G, mv: G::Move) -> Result<(), Halt> {
        self.limiter.tick()?;
        self.stack.play(game, mv, ()).map_err(|_| self.out_of_memory())?;
        if self.stack.len() < ENDLESS { Ok(()) } else { Err(SearchFault::EndlessPlayout.into()) }
    }

    /// Why the search stops when a list that grows with the playout has no more room.
    #[cold]
    pub(crate) fn out_of_memory(&self) -> Halt {
        if self.stack.len() < ENDLESS_IF_FULL {
            Limit::Memory.into()
        } else {
            Halt::Fault(SearchFault::EndlessPlayout)
        }
    }

    pub(crate) fn moves(&self) -> impl ExactSizeIterator<Item = G::Move> {
        self.stack.moves()
    }

    #[inline]
    pub(crate) fn take_back_last(&mut self, game: &mut G) {
        self.stack.take_back(game);
    }

    #[inline]
    pub(crate) fn take_back(&mut self, game: &mut G) {
        self.stack.unwind(game, 0);
    }
}

/// Roulette-wheel selection: a random index, with a probability in proportion to its weight. The
/// weights sum to `total`, which is not 0.
#[inline]
pub(crate) fn sample_index(weights: impl Iterator<Item = f64>, total: f64, rng: &mut Rng) -> usize {
    // If rounding leaves a remainder, the last index with a positive weight gets it.
    let (mut rest, mut drawn) = (rng.f64() * total, 0);
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        (rest, drawn) = (rest - weight, index);
        if rest < 0.0 {
            break;
        }
    }
    drawn
}
