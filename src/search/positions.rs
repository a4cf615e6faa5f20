//! Listing positions, breadth first.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;

use crate::game::{Keyed, snapshot};
use crate::run::{Error, Limit, Limiter, Memory, Settings, Stats, limit_methods};
use crate::table::{Table, TableStats};

/// Lists each position that can be reached, once, nearest first, with its distance in moves.
///
/// The first is `game` itself, at 0. Scores and ends are ignored. It keeps every key, and a limit
/// ends the list with one [`Error::Stopped`]. The copies leave out the journals of their
/// [`Trail`](crate::Trail)s, so a game whose `apply` rewinds one gives [`Error::Inconsistent`].
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
#[doc = include_str!("../doc_games/stairs_key.txt")]
/// let all: Vec<_> = gametree::positions(&Stairs { left: 9 }).collect::<Result<_, _>>()?;
/// let (farthest, distance) = all.last().unwrap();
/// assert_eq!((all.len(), farthest.left, *distance), (10, 0, 5));
/// # Ok::<(), gametree::Error>(())
/// ```
pub fn positions<G: Keyed + Clone>(game: &G) -> Positions<G> {
    Positions { settings: Settings::new(), start: Some(game.clone()), run: None, has_ended: false }
}

/// The iterator of [`positions`]. Set its options before the first item, which starts the clock.
#[must_use]
pub struct Positions<G: Keyed> {
    settings: Settings,
    start: Option<G>,
    run: Option<BreadthFirst<G>>,
    has_ended: bool,
}

impl<G: Keyed + Clone> Positions<G> {
    limit_methods!();

    /// What the list has cost so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        let Some(run) = &self.run else { return Stats::default() };
        let mut stats =
            Stats { depth: run.distance, bytes: run.memory.peak(), ..run.limiter.stats() };
        run.seen.count_into(&mut stats);
        stats
    }
}

impl<G: Keyed + Clone> Iterator for Positions<G> {
    type Item = Result<(G, usize), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match (self.start.take(), &mut self.run) {
            (Some(start), run) => run.insert(BreadthFirst::new(start, &self.settings)).begin(),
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

/// A position is expanded only when the next one is asked for.
struct BreadthFirst<G: Keyed> {
    /// The position that was listed last, its number in `seen`, and its distance.
    game: G,
    number: u32,
    distance: usize,
    /// The numbers of the first position at the next distance, and of the next one to be found.
    layer_end: u32,
    found: u32,
    seen: Table<G::Key, ()>,
    /// A copy of each position that waits and its heap, unless its key is its state.
    waiting: VecDeque<(G, usize)>,
    limiter: Limiter,
    memory: Memory,
}

impl<G: Keyed + Clone> BreadthFirst<G> {
    fn new(game: G, settings: &Settings) -> Self {
        let memory = settings.memory();
        Self {
            game,
            number: 0,
            distance: 0,
            layer_end: 1,
            found: 1,
            seen: Table::lasting(&memory),
            waiting: VecDeque::new(),
            limiter: settings.limiter(),
            memory,
        }
    }

    fn begin(&mut self) -> Result<Option<(G, usize)>, Error> {
        self.is_new()?;
        Ok(Some((self.game.clone(), 0)))
    }

    #[inline]
    fn advance(&mut self) -> Result<Option<(G, usize)>, Error> {
        snapshot::missed_history();
        for mv in self.game.moves() {
            self.limiter.tick()?;
            let undo = self.game.apply(mv);
            if std::mem::needs_drop::<G>() && snapshot::missed_history() {
                return Err(Error::Inconsistent);
            } else if self.is_new()? {
                self.enqueue()?;
            }
            self.game.undo(mv, undo);
        }
        self.number += 1;
        self.limiter.watch(self.number as usize)?;
        let Some(key) = self.seen.key_at(self.number) else { return Ok(None) };
        match self.waiting.pop_front() {
            Some((copy, heap)) => {
                self.memory.give_back(heap);
                self.game.closure_adopt(copy);
            }
            None => self.game.closure_go_to(key),
        }
        if self.number == self.layer_end {
            (self.distance, self.layer_end) = (self.distance + 1, self.found);
        }
        Ok(Some((self.game.clone(), self.distance)))
    }

    #[inline(always)]
    fn is_new(&mut self) -> Result<bool, Limit> {
        let (known, entry) = self.seen.reserve_position(&self.game, (), &mut self.limiter)?;
        self.seen.number(entry).map(|_| known.is_none())
    }

    #[inline(always)]
    fn enqueue(&mut self) -> Result<(), Limit> {
        self.found += 1;
        if self.game.closure_key().is_some() {
            return Ok(());
        }
        let (memory, len) = (&self.memory, self.waiting.len());
        if len == self.waiting.capacity() {
            let allocate = &mut |room: usize| self.waiting.try_reserve_exact(room - len);
            memory.grow(size_of::<(G, usize)>(), len, len + 1, allocate)?;
        }
        let (copy, trails) = snapshot::take(&self.game);
        let guess = || memory.heap_of_key(&self.game.key()).max(trails);
        let heap = memory.heap_of_state(&self.game, guess);
        memory.charge(heap)?;
        self.waiting.push_back((copy, heap));
        Ok(())
    }
}
