//! A depth-first walk as an iterator: it returns at each position where a play may stop.

use super::{UndoStack, Untried};
use crate::game::Puzzle;
use crate::run::{Halt, Limit, Limiter, Memory, Stats, gain, try_collect};

/// The untried moves of a position, and the gain on reaching it.
type Open<G> = (Untried<G>, i64);

/// It keeps its whole line on the undo stack, and does not recurse. Dropping it restores the game.
pub(crate) struct LazyWalk<'a, G: Puzzle> {
    game: &'a mut G,
    stack: UndoStack<G, Open<G>>,
    /// The gain at the current position, until that position is expanded.
    arrived: Option<i64>,
    /// The current position once it is expanded. `None` before the first play and after the last.
    here: Option<Open<G>>,
    deepest: usize,
    limiter: Limiter,
    memory: Memory,
}

impl<'a, G: Puzzle> LazyWalk<'a, G> {
    pub(crate) fn new(game: &'a mut G, limiter: Limiter, memory: &Memory) -> Self {
        let arrived = Some(gain::start::<G>());
        Self {
            game,
            stack: UndoStack::new(memory),
            arrived,
            here: None,
            deepest: 0,
            limiter,
            memory: memory.clone(),
        }
    }

    /// Walks on to the next play, and returns its gain. It enters only the positions that `admits`,
    /// given the gain and the depth at which they are reached.
    pub(crate) fn next_play(
        &mut self,
        mut admits: impl FnMut(&G, i64, usize) -> bool,
    ) -> Result<Option<i64>, Halt> {
        loop {
            if let Some(gain) = self.arrived.take() {
                if !admits(self.game, gain, self.stack.len()) {
                    self.here = self.stack.take_back(self.game).map(|(_, parent)| parent);
                    continue;
                }
                self.here = Some((self.game.moves().into_iter(), gain));
                if let Some(end) = self.game.end_score() {
                    return gain::add::<G>(gain, end).map(Some);
                }
            }
            let Some((mut rest, gain)) = self.here.take() else { return Ok(None) };
            if let Some(mv) = rest.next() {
                self.limiter.tick()?;
                let after = gain::add::<G>(gain, self.game.move_score(mv))?;
                self.stack.charge_heap(self.game, (self.memory.heap_of_iterator(&rest), 0))?;
                self.stack.play(self.game, mv, (rest, gain))?;
                self.arrived = Some(after);
                self.deepest = self.deepest.max(self.stack.len());
            } else {
                self.here = self.stack.take_back(self.game).map(|(_, parent)| parent);
            }
        }
    }

    pub(crate) fn stats(&self) -> Stats {
        Stats { depth: self.deepest, bytes: self.memory.peak(), ..self.limiter.stats() }
    }

    pub(crate) fn depth(&self) -> usize {
        self.stack.len()
    }

    pub(crate) fn line(&self) -> Result<Vec<G::Move>, Limit> {
        try_collect(self.stack.moves())
    }

    /// Leaves out the rest of the plays.
    pub(crate) fn end(&mut self) {
        self.here = None;
    }

    /// Starts again, after the last play.
    pub(crate) fn restart(&mut self) {
        self.arrived = Some(gain::start::<G>());
    }
}

impl<G: Puzzle> Drop for LazyWalk<'_, G> {
    fn drop(&mut self) {
        // Rules that have panicked once may do so again, and a second panic would abort.
        if !std::thread::panicking() {
            self.stack.unwind(self.game, 0);
        }
    }
}
