//! Listing positions, breadth first.

use std::fmt;
use std::iter::FusedIterator;
use std::mem::swap;

use super::copies::{Copies, needs_copies};
use crate::game::{Keyed, snapshot};
use crate::run::{ChargedVec, Error, Limiter, Settings, Stats, limit_methods};
use crate::table::{ClosedSet, TableStats};

/// Lists each position that can be reached, once, nearest first, with its distance in moves.
///
/// The first is `game` itself, at 0. Scores and ends are ignored. It keeps every key, and a limit
/// ends the list with one [`Error::Stopped`].
///
/// A listed state cannot rewind its [`Trail`](crate::Trail)s to an earlier position. A game whose
/// moves do so ends the list with [`Error::Inconsistent`].
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
#[doc = include_str!("../doc_games/stairs_key.txt")]
/// let all: Vec<_> = gametree::positions(&Stairs { left: 9 }).collect::<Result<_, _>>()?;
/// let (farthest, distance) = all.last().unwrap();
/// assert_eq!((all.len(), farthest.left, *distance), (10, 0, 5));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias = "bfs", alias = "reachable", alias = "flood fill")]
pub fn positions<G: Keyed + Clone>(game: &G) -> Positions<G> {
    Positions { settings: Settings::new(), start: Some(game.clone()), run: None, has_ended: false }
}

/// The iterator of [`positions`]. Set its options before the first item, which starts the clock.
#[must_use]
pub struct Positions<G: Keyed> {
    settings: Settings,
    start: Option<G>,
    run: Option<LazyBreadthFirst<G>>,
    has_ended: bool,
}

impl<G: Keyed + Clone> Positions<G> {
    limit_methods!();

    /// What the list has cost so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        let Some(run) = &self.run else { return Stats::default() };
        run.closed.search_stats(run.distance, run.layer.memory(), &run.limiter)
    }
}

impl<G: Keyed + Clone> Iterator for Positions<G> {
    type Item = Result<(G, usize), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match (self.start.take(), &mut self.run) {
            (Some(start), run) => {
                run.insert(LazyBreadthFirst::new(&start, &self.settings)).begin(start)
            }
            (None, Some(run)) if !self.has_ended => run.advance(),
            _ => return None,
        };
        self.has_ended = !matches!(next, Ok(Some(_)));
        next.transpose()
    }
}

impl<G: Keyed + Clone> FusedIterator for Positions<G> {}

impl<G: Keyed> fmt::Debug for Positions<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").finish_non_exhaustive()
    }
}

/// Breadth-first search that expands a position only when the next position is asked for.
struct LazyBreadthFirst<G: Keyed> {
    /// The position that was listed last.
    game: G,
    distance: usize,
    closed: ClosedSet<G::Key, ()>,
    copies: Copies<G>,
    /// The slots of the positions at `distance` that are not yet listed, last first.
    layer: ChargedVec<u32>,
    /// The slots of the positions that are one move further.
    next_layer: ChargedVec<u32>,
    limiter: Limiter,
}

impl<G: Keyed + Clone> LazyBreadthFirst<G> {
    fn new(start: &G, settings: &Settings) -> Self {
        let (memory, mut game) = (&settings.memory(), start.clone());
        Self {
            copies: Copies::new(needs_copies(start, &mut game), memory),
            game,
            distance: 0,
            closed: ClosedSet::new(memory),
            layer: ChargedVec::new(memory),
            next_layer: ChargedVec::new(memory),
            limiter: settings.limiter(),
        }
    }

    fn begin(&mut self, start: G) -> Result<Option<(G, usize)>, Error> {
        self.closed.insert(&start, (), |()| false, &mut self.limiter)?;
        Ok(Some((start, 0)))
    }

    #[inline]
    fn advance(&mut self) -> Result<Option<(G, usize)>, Error> {
        let game = &mut self.game;
        for mv in game.moves() {
            self.limiter.tick()?;
            let undo = snapshot::apply(game, mv).ok_or(Error::Inconsistent)?;
            if let (number, None) = self.closed.insert(game, (), |()| false, &mut self.limiter)? {
                self.next_layer.push(self.copies.keep(game, number)?)?;
            }
            game.undo(mv, undo);
        }
        if self.layer.is_empty() && !self.next_layer.is_empty() {
            swap(&mut self.layer, &mut self.next_layer);
            self.layer.reverse();
            self.distance += 1;
        }
        let Some(slot) = self.layer.pop() else { return Ok(None) };
        self.limiter.watch(self.layer.len())?;
        self.copies.restore(slot, game, |game| self.closed.restore(slot, game))?;
        Ok(Some((game.clone(), self.distance)))
    }
}
