//! The undo stack: the moves that are applied, each with the data that undoes it.

use crate::game::{GameState, snapshot};
use crate::run::{Charge, ChargedVec, FREE_BYTES, Limit, Memory};

/// `F` is what a search remembers about the position before each move.
pub(crate) struct UndoStack<G: GameState, F> {
    frames: ChargedVec<(G::Move, F)>,
    undos: ChargedVec<G::Undo>,
    /// The number of levels whose heap has been charged.
    charged_levels: usize,
    /// The heap that those levels own, including the part that is free of charge.
    heap_bytes: usize,
    heap_charge: Charge,
}

impl<G: GameState, F> UndoStack<G, F> {
    #[inline]
    pub(crate) fn new(memory: &Memory) -> Self {
        Self {
            frames: ChargedVec::new(memory),
            undos: ChargedVec::new(memory),
            charged_levels: 0,
            heap_bytes: 0,
            heap_charge: Charge::new(memory),
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.frames.len()
    }

    #[inline]
    pub(crate) fn frames(&mut self) -> &mut [(G::Move, F)] {
        &mut self.frames
    }

    pub(crate) fn moves(&self) -> impl DoubleEndedIterator<Item = G::Move> + ExactSizeIterator {
        self.frames.iter().map(|&(mv, _)| mv)
    }

    /// Makes room for `len` moves in all.
    #[inline]
    pub(super) fn reserve(&mut self, len: usize) -> Result<(), Limit> {
        self.frames.reserve(len)?;
        self.undos.reserve(len)
    }

    /// Charges the heap of each level that is reached for the first time. A level owns the heap of
    /// its `frame` and of its undo data. A snapshot's heap is estimated from that of the `key`.
    pub(crate) fn charge_heap(
        &mut self,
        game: &G,
        (frame, key): (usize, usize),
    ) -> Result<(), Limit> {
        let undo = if snapshot::is_undo::<G>() {
            self.frames.memory().heap_of_state(game, || key)
        } else {
            0
        };
        let bytes_per_level =
            frame.saturating_add(undo).saturating_add(game.heap_bytes_per_move(key).unwrap_or(0));
        let bytes = self.len().saturating_sub(self.charged_levels).saturating_mul(bytes_per_level);
        let total = self.heap_bytes.saturating_add(bytes);
        self.heap_charge.add(total.saturating_sub(FREE_BYTES) - self.heap_charge.bytes())?;
        (self.charged_levels, self.heap_bytes) = (self.charged_levels.max(self.len()), total);
        Ok(())
    }

    /// Whether a level is not yet charged, in a game whose applied moves own heap.
    #[inline(always)]
    pub(crate) fn owes_heap(&self, game: &G) -> bool {
        (snapshot::is_undo::<G>() || game.heap_bytes_per_move(0).is_some())
            && self.len() > self.charged_levels
    }

    /// Records a move that is applied, and for which there is room.
    #[inline]
    pub(super) fn push(&mut self, mv: G::Move, undo: G::Undo, frame: F) {
        self.frames.push_reserved((mv, frame));
        self.undos.push_reserved(undo);
    }

    /// Applies a move and records it.
    #[inline(always)]
    pub(crate) fn play(&mut self, game: &mut G, mv: G::Move, frame: F) -> Result<(), Limit> {
        self.make_room(game)?;
        self.push(mv, game.apply(mv), frame);
        Ok(())
    }

    /// Records a move that is applied, or takes it back if there is no room.
    #[inline]
    pub(super) fn keep(
        &mut self,
        game: &mut G,
        (mv, undo): (G::Move, G::Undo),
        frame: F,
    ) -> Result<(), Limit> {
        let room = self.make_room(game);
        match room {
            Ok(()) => self.push(mv, undo, frame),
            Err(_) => game.undo(mv, undo),
        }
        room
    }

    #[inline(always)]
    fn make_room(&mut self, game: &G) -> Result<(), Limit> {
        if self.owes_heap(game) {
            self.charge_heap(game, (0, 0))?;
        }
        self.reserve(self.len() + 1)
    }

    /// Takes back the last move.
    #[inline]
    pub(crate) fn take_back(&mut self, game: &mut G) -> Option<(G::Move, F)> {
        let (mv, frame) = self.frames.pop()?;
        game.undo(mv, self.undos.pop()?);
        Some((mv, frame))
    }

    /// Takes back moves until `len` are left.
    #[inline]
    pub(crate) fn unwind(&mut self, game: &mut G, len: usize) {
        while self.len() > len {
            self.take_back(game);
        }
    }

    /// Reverses the moves from `depth` on. A recursion that is paused pushes its deepest move
    /// first.
    pub(super) fn reverse_from(&mut self, depth: usize) {
        self.frames[depth..].reverse();
        self.undos[depth..].reverse();
    }

    /// Calls `find` on the position before each move, last move first, until it finds something.
    /// The game is left as it was.
    pub(super) fn search_back<T>(
        &mut self,
        game: &mut G,
        mut find: impl FnMut(&G, &F) -> Option<T>,
    ) -> Option<T> {
        let found = self.frames.iter().rev().find_map(|(mv, frame)| {
            game.undo(*mv, self.undos.pop()?);
            find(game, frame)
        });
        for &(mv, _) in &self.frames[self.undos.len()..] {
            self.undos.push_reserved(game.apply(mv));
        }
        found
    }
}
