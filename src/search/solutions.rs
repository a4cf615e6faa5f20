//! Listing plays, one at a time.

use std::fmt;
use std::iter::FusedIterator;

use crate::game::{Puzzle, snapshot};
use crate::run::{
    Error, Halt, Limiter, Memory, Report, Settings, Solution, Stats, Status, gain, limit_methods,
    status_of, try_collect,
};
use crate::walk::{UndoStack, Untried};

/// Lists every play of a [`Puzzle`] lazily, in move order. Bounds are ignored.
///
/// A limit ends the list with one [`Error::Stopped`]. Dropping the iterator restores the game.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// let mut game = Stairs { left: 40 };
/// let two: Vec<_> = gametree::solutions(&mut game).take(2).collect::<Result<_, _>>()?;
/// assert_eq!(two.len(), 2, "the way up is not unique");
/// assert_eq!(game.left, 40);
/// # Ok::<(), gametree::Error>(())
/// ```
pub fn solutions<G: Puzzle>(game: &mut G) -> Solutions<'_, G> {
    Solutions {
        game,
        settings: Settings::new(),
        stack: UndoStack::new(),
        deepest: 0,
        run: None,
        here: None,
    }
}

/// The untried moves of a position, and the gain on reaching it.
type Open<G> = (Untried<G>, i64);

/// The iterator of [`solutions`]. Set its options before the first item, which starts the clock.
#[must_use]
pub struct Solutions<'a, G: Puzzle> {
    game: &'a mut G,
    settings: Settings,
    stack: UndoStack<G, Open<G>>,
    deepest: usize,
    run: Option<(Limiter, Memory)>,
    /// `None` before the first item and after the last.
    here: Option<Open<G>>,
}

impl<G: Puzzle> Solutions<'_, G> {
    limit_methods!();

    /// What the list has cost so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.run.as_ref().map_or_else(Stats::default, |(limiter, memory)| Stats {
            depth: self.deepest,
            bytes: memory.peak(),
            ..limiter.stats()
        })
    }

    /// Walks on to the next place to stop, and returns its gain.
    fn advance(&mut self) -> Result<i64, Halt> {
        let mut arrived = self.run.is_none().then(gain::start::<G>);
        let (limiter, memory) =
            self.run.get_or_insert_with(|| (self.settings.limiter(), self.settings.memory()));
        loop {
            if let Some(gain) = arrived.take() {
                self.here = Some((self.game.moves().into_iter(), gain));
                if let Some(end) = self.game.end_score() {
                    return gain::add::<G>(gain, end);
                }
            }
            let Some((mut rest, gain)) = self.here.take() else { return Ok(gain::NO_PLAY) };
            if let Some(mv) = rest.next() {
                limiter.tick()?;
                arrived = Some(gain::add::<G>(gain, self.game.move_score(mv))?);
                let undo = if snapshot::is_undo::<G>() { self.game.heap_bytes() } else { 0 };
                self.stack.charge_heap(undo + memory.heap_of_iterator(&rest), memory)?;
                self.stack.play(self.game, mv, (rest, gain), memory)?;
                self.deepest = self.deepest.max(self.stack.len());
            } else {
                self.here = self.stack.take_back(self.game).map(|(_, parent)| parent);
            }
        }
    }
}

impl<G: Puzzle> Iterator for Solutions<'_, G> {
    type Item = Result<Solution<G::Move, G::Score>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let play = self.advance().and_then(|gain| Ok((gain, try_collect(self.stack.moves())?)));
        let item = match play {
            Ok((gain, moves)) => gain::solution::<G>(gain, moves, Status::Proven),
            Err(halt) => status_of(Err(halt))
                .and_then(|status| Report::new(None, status, Stats::default()).proven()),
        };
        if item.is_err() {
            self.here = None;
        }
        item.transpose()
    }
}

impl<G: Puzzle> FusedIterator for Solutions<'_, G> {}

impl<G: Puzzle> Drop for Solutions<'_, G> {
    fn drop(&mut self) {
        // Rules that have panicked once may do so again, and a second panic would abort.
        if !std::thread::panicking() {
            self.stack.unwind(self.game, 0);
        }
    }
}

impl<G: Puzzle> fmt::Debug for Solutions<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
