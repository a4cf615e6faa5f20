//! Othello. It demonstrates passes, a static evaluation function, and play with a time limit.
//!
//! X is the first player. The value is X's final lead in discs, and the winner gets the empty
//! cells.

mod board;
mod diagram;
mod ggf;
mod text;
mod transcript;

use std::ops::RangeInclusive;

use gametree::{Bits, GameState, Keyed, MoveList, Player, TwoPlayer};

use board::{dilate, flips, playable};

/// The move of a player who can flip nothing.
pub const PASS: u8 = 64;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const EDGES: u64 = 0xff81_8181_8181_81ff;
/// With at most this many empty cells, move ordering costs more than it saves.
const MAX_EMPTY_UNORDERED: u32 = 5;
/// With more empty cells than this, a search is depth-limited, and most of its positions are near
/// the horizon. Moves are then ordered only by their cells, and the history heuristic (`move_slot`)
/// refines that order.
const MAX_EMPTY_ENDGAME: u32 = 22;

/// A position. A move is a cell, from 0 for a1 to 63 for h8, or [`PASS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Othello {
    /// The discs of the player to move. `theirs` has the discs of the opponent.
    mine: u64,
    theirs: u64,
    /// The cells at which the mover can play.
    legal_cells: u64,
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
        Self::from_discs(0x0008_1000_0000, 0x0010_0800_0000, Player::First)
    }

    #[inline]
    fn from_discs(mine: u64, theirs: u64, turn: Player) -> Self {
        Self { mine, theirs, legal_cells: playable(mine, theirs), turn }
    }

    #[inline]
    fn empty(&self) -> u64 {
        !(self.mine | self.theirs)
    }

    #[inline]
    fn is_middle_game(&self) -> bool {
        self.empty().count_ones() > MAX_EMPTY_ENDGAME
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.legal_cells == 0 && (self.empty() == 0 || playable(self.theirs, self.mine) == 0)
    }

    #[inline]
    fn after(&self, mv: u8) -> Self {
        let disc = if mv == PASS { 0 } else { 1 << mv };
        let flipped = flips(disc, self.mine, self.theirs);
        Self::from_discs(self.theirs ^ flipped, self.mine | flipped | disc, self.turn.other())
    }

    /// The key for fastest-first move ordering: a good move leaves few replies, and none in a
    /// corner.
    #[inline]
    fn ordering_penalty(&self, cell: u8) -> u16 {
        let replies = self.after(cell).legal_cells;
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
        if self.legal_cells == 0 {
            return (!self.is_over()).then_some(PASS).into_iter().collect();
        } else if self.empty().count_ones() <= MAX_EMPTY_UNORDERED
            || self.legal_cells.is_power_of_two()
        {
            return Bits::new(self.legal_cells).collect();
        }
        if self.is_middle_game() {
            let near_empty_corner = dilate(self.empty() & CORNERS) & !CORNERS;
            let classes = [CORNERS, !(CORNERS | near_empty_corner), near_empty_corner];
            return classes
                .into_iter()
                .flat_map(|cells| Bits::new(self.legal_cells & cells))
                .collect();
        }
        let rank = |cell| self.ordering_penalty(cell) << 8 | u16::from(cell);
        let mut ranked: MoveList<u16, 24> = Bits::new(self.legal_cells).map(rank).collect();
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

    /// Corners, stable edge discs and mobility are good. Discs next to an empty corner, and
    /// frontier discs (those next to any empty cell), are bad. The disc difference counts only near
    /// the end of the game.
    #[inline]
    fn evaluate(&self) -> i32 {
        let lead = |cells: u64| count(self.mine & cells) - count(self.theirs & cells);
        let (empty, mobility) =
            (self.empty(), count(self.legal_cells) - count(playable(self.theirs, self.mine)));
        let (near_empty_corner, stable_edges) =
            (dilate(empty & CORNERS), dilate(!empty & CORNERS) & EDGES);
        let endgame_weight = (20 - count(empty)).max(0);
        let eighths = 44 * lead(CORNERS) + 8 * lead(stable_edges)
            - 20 * lead(near_empty_corner & !EDGES)
            - 6 * lead(near_empty_corner & EDGES)
            + 10 * mobility
            - 4 * lead(dilate(empty))
            + endgame_weight * lead(u64::MAX) / 3;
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
