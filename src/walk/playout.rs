//! Random lines, for the Monte Carlo searches.

use fastrand::Rng;

use super::stack::UndoStack;
use crate::game::GameState;
use crate::run::{Halt, Limit, Limiter, Memory, SearchFault};

/// A line of this many moves is taken to be endless, and so is one of the second many that fills
/// the memory.
const ENDLESS: usize = 1 << 22;
const ENDLESS_IF_FULL: usize = 1 << 16;

/// A line that is played forwards, and then taken back whole.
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
        if self.stack.len() < ENDLESS {
            Ok(())
        } else {
            Err(Halt::Fault(SearchFault::EndlessPlayout))
        }
    }

    /// What it means that a list which grows with the line has no room.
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
    pub(crate) fn take_back(&mut self, game: &mut G) {
        self.stack.unwind(game, 0);
    }
}

/// The index of one of the `weights`, drawn in proportion to it. They sum to `total`, which is not
/// 0.
#[inline]
pub(crate) fn draw(weights: impl Iterator<Item = f64>, total: f64, rng: &mut Rng) -> usize {
    // If rounding leaves a rest, the last index with a weight gets it.
    let (mut rest, mut drawn) = (rng.f64() * total, 0);
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        (rest, drawn) = (rest - weight, index);
        if rest < 0.0 {
            break;
        }
    }
    drawn
}
