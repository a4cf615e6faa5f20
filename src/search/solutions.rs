//! Listing plays, one at a time.

use std::fmt;
use std::iter::FusedIterator;

use crate::game::Puzzle;
use crate::run::{Error, Settings, Solution, Stats, Status, gain, limit_methods};
use crate::walk::LazyWalk;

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
#[doc(alias("enumerate", "all_solutions"))]
pub fn solutions<G: Puzzle>(game: &mut G) -> Solutions<'_, G> {
    Solutions { game: Some(game), settings: Settings::new(), walk: None }
}

/// The iterator of [`solutions`]. Set its options before the first item, which starts the clock.
#[must_use]
pub struct Solutions<'a, G: Puzzle> {
    /// The game waits here until the first item starts the walk.
    game: Option<&'a mut G>,
    settings: Settings,
    walk: Option<LazyWalk<'a, G>>,
}

impl<G: Puzzle> Solutions<'_, G> {
    limit_methods!();

    /// What the list has cost so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.walk.as_ref().map_or_else(Stats::default, LazyWalk::stats)
    }
}

impl<G: Puzzle> Iterator for Solutions<'_, G> {
    type Item = Result<Solution<G::Move, G::Score>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(game) = self.game.take() {
            self.walk = Some(LazyWalk::new(game, self.settings.limiter(), &self.settings.memory()));
        }
        let walk = self.walk.as_mut()?;
        let gain = walk.next_play(|_, _, _| true).transpose()?;
        let item = match gain.and_then(|gain| Ok((gain, walk.line()?))) {
            Ok((gain, moves)) => gain::solution::<G>(gain, moves, Status::Proven),
            Err(halt) => Err(halt.into_error()),
        };
        if item.is_err() {
            walk.end();
        }
        item.transpose()
    }
}

impl<G: Puzzle> FusedIterator for Solutions<'_, G> {}

impl<G: Puzzle> fmt::Debug for Solutions<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
