//! The puzzle on any rectangle and with any goal. A hard search turns its pattern databases on.

use std::fmt;
use std::sync::Arc;

use gametree::{Aim, Bits, GameState, Keyed, Puzzle};

use super::goal::{GoalBoard, SLOTS};
use super::layout::Layout;

/// A search that has made this many moves on one board is hard enough to pay for the databases.
const MOVES_BEFORE_DATABASES: u32 = 1 << 20;
/// The search goes on between two builds, so that it can notice a time limit or a signal.
const MOVES_BETWEEN_DATABASES: u32 = 1 << 14;

/// A board of 2 to 5 rows and columns, with any goal. Its moves are those of
/// [`Fifteen`](super::Fifteen), in the same order.
///
/// The bound is the Manhattan distance at first. After about a million moves on one board, the
/// board adds the pattern databases of its [`GoalBoard`], which builds them if it has not yet. Both
/// bounds are admissible, so a search stays exact across the change.
///
/// ```
/// use gametree::{IdaStar, Search};
/// use gametree_games::fifteen::{GoalBoard, SlidingPuzzle};
///
/// let goal = GoalBoard::new(3, &[1, 2, 3, 4, 5, 0]).unwrap();
/// let mut board = SlidingPuzzle::new(&goal, &[3, 0, 1, 4, 5, 2]).unwrap();
/// let best = IdaStar::new().search(&mut board)?.proven()?;
/// assert_eq!(best.map(|play| play.score), Some(12));
/// # Ok::<(), gametree::Error>(())
/// ```
#[doc(alias = "24-puzzle", alias = "n-puzzle", alias = "pattern database")]
#[derive(Clone)]
pub struct SlidingPuzzle {
    /// The tile in each cell, and 0 beyond the board.
    tiles: [u8; SLOTS],
    blank: u8,
    is_solvable: bool,
    /// The Manhattan distance of all tiles.
    distance: u16,
    /// The moves that a search tries. There are none on an unsolvable board, and the reverse of the
    /// last move is left out.
    unpruned_moves: u32,
    /// It counts down at each `apply`, and `undo` does not restore it.
    moves_to_next_database: u32,
    /// The databases in use, in the order of the goal's patterns.
    lookups: Vec<[Lookup; 2]>,
    goal: GoalBoard,
}

/// A pattern database, and the index of the current position in it.
#[derive(Clone)]
struct Lookup {
    database: Arc<[u8]>,
    index: u32,
}

impl SlidingPuzzle {
    /// A board from its tiles, row by row with 0 for the blank, if they are the tiles of `goal`.
    #[must_use]
    pub fn new(goal: &GoalBoard, tiles: &[u8]) -> Option<Self> {
        let board = Layout::new(goal.0.layout.columns, tiles)?;
        (tiles.len() == goal.0.layout.tiles.len()).then(|| Self::from_layout(goal, &board))
    }

    pub(super) fn from_layout(goal: &GoalBoard, board: &Layout) -> Self {
        let mut puzzle = Self {
            tiles: std::array::from_fn(|cell| board.tiles.get(cell).copied().unwrap_or(0)),
            blank: board.cell_of(0) as u8,
            is_solvable: board.can_reach(&goal.0.layout),
            distance: board.distance_to(&goal.0.layout) as u16,
            unpruned_moves: 0,
            moves_to_next_database: MOVES_BEFORE_DATABASES,
            lookups: Vec::new(),
            goal: goal.clone(),
        };
        puzzle.allow_every_move();
        puzzle
    }

    /// Uses all the pattern databases from the first move on.
    #[inline]
    #[must_use]
    pub fn with_pattern_databases(mut self) -> Self {
        while self.lookups.len() < self.goal.0.patterns.len() {
            self.add_databases();
        }
        self
    }

    /// Adds the next pair of databases. A sum over only some of the patterns is admissible too.
    #[cold]
    #[inline]
    fn add_databases(&mut self) {
        let goal = &self.goal.0;
        let Some(patterns) = goal.patterns.get(self.lookups.len()) else {
            self.moves_to_next_database = u32::MAX;
            return;
        };
        let board = self.layout();
        self.lookups.push([0, 1].map(|image| {
            let term = |&tile: &u8| goal.index_terms[usize::from(tile)][board.cell_of(tile)][image];
            let pattern = &patterns[image];
            Lookup { database: pattern.database(), index: pattern.tiles.iter().map(term).sum() }
        }));
        self.moves_to_next_database = MOVES_BETWEEN_DATABASES;
    }

    pub(super) fn layout(&self) -> Layout {
        let Layout { columns, ref tiles } = self.goal.0.layout;
        Layout { columns, tiles: (0..tiles.len() as u8).map(|cell| self.tile(cell)).collect() }
    }

    #[inline]
    pub(super) fn tile(&self, cell: u8) -> u8 {
        self.tiles[usize::from(cell) % SLOTS]
    }

    /// The set of cells beside the blank.
    #[inline]
    pub(super) fn movable_cells(&self) -> u32 {
        self.goal.0.neighbours[usize::from(self.blank) % SLOTS]
    }

    #[inline]
    pub(super) fn allow_every_move(&mut self) {
        self.unpruned_moves = if self.is_solvable { self.movable_cells() } else { 0 };
    }

    /// Moves a tile, and updates the indices of its patterns.
    #[inline(always)]
    fn slide(&mut self, from: u8, to: u8) {
        let (from, to) = (usize::from(from) % SLOTS, usize::from(to) % SLOTS);
        let tile = std::mem::take(&mut self.tiles[from]);
        self.tiles[to] = tile;
        if self.lookups.is_empty() {
            return;
        }
        let (goal, tile) = (&*self.goal.0, usize::from(tile) % SLOTS);
        let (lookups, terms) = (&mut self.lookups[..], &goal.index_terms[tile]);
        for (image, &pattern) in goal.pattern_of[tile].iter().enumerate() {
            if let Some(pair) = lookups.get_mut(usize::from(pattern)) {
                pair[image].index = pair[image].index + terms[to][image] - terms[from][image];
            }
        }
    }
}

impl GameState for SlidingPuzzle {
    type Move = u8;
    type Moves = Bits;
    /// The blank, distance and unpruned moves before the move.
    type Undo = (u8, u16, u32);

    #[inline]
    fn moves(&self) -> Bits {
        Bits::new(self.unpruned_moves.into())
    }

    #[inline(always)]
    fn apply(&mut self, from: u8) -> Self::Undo {
        self.moves_to_next_database -= 1;
        if self.moves_to_next_database == 0 {
            self.add_databases();
        }
        let (to, before) = (self.blank, (self.blank, self.distance, self.unpruned_moves));
        let distances = &self.goal.0.distances[usize::from(self.tile(from)) % SLOTS];
        let distance = |cell: u8| u16::from(distances[usize::from(cell) % SLOTS]);
        self.distance = self.distance + distance(to) - distance(from);
        self.blank = from;
        self.allow_every_move();
        self.unpruned_moves &= !(1 << to);
        self.slide(from, to);
        before
    }

    #[inline(always)]
    fn undo(&mut self, from: u8, before: Self::Undo) {
        (self.blank, self.distance, self.unpruned_moves) = before;
        self.slide(self.blank, from);
    }
}

impl Puzzle for SlidingPuzzle {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    #[inline]
    fn move_score(&self, _: u8) -> u32 {
        1
    }

    #[inline]
    fn end_score(&self) -> Option<u32> {
        (self.distance == 0).then_some(0)
    }

    #[inline(always)]
    fn bound(&self) -> Option<u32> {
        let mut sums = [0; 2];
        for pair in &self.lookups {
            for (sum, lookup) in sums.iter_mut().zip(pair) {
                *sum += u32::from(lookup.database[lookup.index as usize]);
            }
        }
        Some(sums[0].max(sums[1]).max(self.distance.into()))
    }
}

impl Keyed for SlidingPuzzle {
    /// Each half has five bits for each of twelve cells, and three bits of the reverse move.
    type Key = (u64, u64);

    /// The pruned reverse move affects the rest of the search, so the key includes it. The first 24
    /// cells determine the last cell, which leaves room for that move.
    #[inline]
    fn key(&self) -> (u64, u64) {
        let reverse_move = (self.movable_cells() & !self.unpruned_moves).trailing_zeros();
        let pack = |high_bits: u32, tiles: &[u8]| {
            tiles.iter().fold(u64::from(high_bits), |key, &tile| key << 5 | u64::from(tile))
        };
        (pack(reverse_move / 8, &self.tiles[..12]), pack(reverse_move % 8, &self.tiles[12..24]))
    }
}

/// Two boards are equal whichever databases they use.
impl PartialEq for SlidingPuzzle {
    fn eq(&self, other: &Self) -> bool {
        (self.tiles, self.unpruned_moves, &self.goal)
            == (other.tiles, other.unpruned_moves, &other.goal)
    }
}

impl fmt::Debug for SlidingPuzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout().tiles.fmt(f)
    }
}
