//! Othello. It shows passes, an evaluation, and an opponent with a clock.
//!
//! X is the first player. The value is X's final lead in discs, and the winner gets the empty
//! cells.

mod board;
mod text;

use std::ops::RangeInclusive;

use gametree::{Bits, GameState, Keyed, MoveList, Player, TwoPlayer};

use board::{flips, playable, spread};

/// The move of a player who can flip nothing.
pub const PASS: u8 = 64;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const EDGES: u64 = 0xff81_8181_8181_81ff;
/// With so few empty cells, ranking the moves costs more than it saves.
const FEW_EMPTY: u32 = 5;
/// With more, a search has a horizon, and most of its positions lie next to that. There the moves
/// are ranked only by their cells, and the search learns the rest through their slots.
const MANY_EMPTY: u32 = 22;

/// A position. A move is a cell, from 0 for a1 to 63 for h8, or [`PASS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Othello {
    /// The discs of the player to move, and of the other.
    mine: u64,
    theirs: u64,
    /// The cells at which the mover can play.
    options: u64,
    turn: Player,
}

#[inline]
fn count(cells: u64) -> i32 {
    cells.count_ones() as i32
}

impl Othello {
    /// The opening position.
    #[must_use]
    pub fn new() -> Self {
        Self::with(0x0008_1000_0000, 0x0010_0800_0000, Player::First)
    }

    #[inline]
    fn with(mine: u64, theirs: u64, turn: Player) -> Self {
        Self { mine, theirs, options: playable(mine, theirs), turn }
    }

    #[inline]
    fn empty(&self) -> u64 {
        !(self.mine | self.theirs)
    }

    #[inline]
    fn is_middle_game(&self) -> bool {
        self.empty().count_ones() > MANY_EMPTY
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.options == 0 && (self.empty() == 0 || playable(self.theirs, self.mine) == 0)
    }

    #[inline]
    fn after(&self, mv: u8) -> Self {
        let disc = if mv == PASS { 0 } else { 1 << mv };
        let flipped = flips(disc, self.mine, self.theirs);
        Self::with(self.theirs ^ flipped, self.mine | flipped | disc, self.turn.other())
    }

    /// How bad a move looks: it should leave few replies, and none of them a corner.
    #[inline]
    fn drawback(&self, cell: u8) -> u16 {
        let replies = self.after(cell).options;
        (2 * count(replies) + 2 * count(replies & CORNERS) + 3 * count(1 << cell & !CORNERS)) as u16
    }
}

impl Default for Othello {
    fn default() -> Self {
        Self::new()
    }
}

impl GameState for Othello {
    type Move = u8;
    type Moves = MoveList<u8, 24>;
    type Undo = Self;

    #[inline]
    fn moves(&self) -> Self::Moves {
        if self.options == 0 {
            return (!self.is_over()).then_some(PASS).into_iter().collect();
        } else if self.empty().count_ones() <= FEW_EMPTY || self.options.is_power_of_two() {
            return Bits::new(self.options).collect();
        }
        if self.is_middle_game() {
            let exposed = spread(self.empty() & CORNERS) & !CORNERS;
            let classes = [CORNERS, !(CORNERS | exposed), exposed];
            return classes.into_iter().flat_map(|cells| Bits::new(self.options & cells)).collect();
        }
        let rank = |cell| self.drawback(cell) << 8 | u16::from(cell);
        let mut ranked: MoveList<u16, 24> = Bits::new(self.options).map(rank).collect();
        ranked.sort_unstable();
        ranked.iter().map(|&ranked| ranked as u8).collect()
    }

    #[inline]
    fn apply(&mut self, mv: u8) -> Self {
        std::mem::replace(self, self.after(mv))
    }

    #[inline]
    fn undo(&mut self, _: u8, before: Self) {
        *self = before;
    }
}

impl TwoPlayer for Othello {
    #[inline]
    fn turn(&self) -> Player {
        self.turn
    }

    #[inline]
    fn result(&self) -> Option<i32> {
        self.is_over().then(|| {
            let lead = count(self.mine) - count(self.theirs);
            (lead + lead.signum() * count(self.empty())) * self.turn.sign()
        })
    }

    #[inline]
    fn value_range(&self) -> RangeInclusive<i32> {
        -64..=64
    }

    /// Corners, safe edges and moves are good. Discs beside an empty corner or any empty cell are
    /// bad. The discs themselves count only near the end.
    #[inline]
    fn evaluate(&self) -> i32 {
        let lead = |cells: u64| count(self.mine & cells) - count(self.theirs & cells);
        let (empty, mobility) =
            (self.empty(), count(self.options) - count(playable(self.theirs, self.mine)));
        let (exposed, anchored) = (spread(empty & CORNERS), spread(!empty & CORNERS) & EDGES);
        let late = (20 - count(empty)).max(0);
        let eighths = 44 * lead(CORNERS) + 8 * lead(anchored)
            - 20 * lead(exposed & !EDGES)
            - 6 * lead(exposed & EDGES)
            + 10 * mobility
            - 4 * lead(spread(empty))
            + late * lead(u64::MAX) / 3;
        (eighths / 8).clamp(-60, 60) * self.turn.sign()
    }

    #[inline]
    fn move_slot(&self, mv: u8) -> Option<u16> {
        self.is_middle_game().then_some(mv.into())
    }
}

impl Keyed for Othello {
    type Key = (u64, u64, Player);

    #[inline]
    fn key(&self) -> Self::Key {
        (self.mine, self.theirs, self.turn)
    }
}
