//! The undo stack: the moves from the start to the current position.

use super::Limit;
use super::memory::Memory;
use crate::game::GameState;

/// A move that is applied, with what a search remembers about the position before it.
pub(crate) struct Frame<G: GameState, D> {
    pub(crate) mv: G::Move,
    undo: G::Undo,
    pub(crate) data: D,
    /// The [`Line`]s that already hold this move, as bits.
    copied: u8,
}

pub(crate) struct Stack<G: GameState, D> {
    frames: Vec<Frame<G, D>>,
    /// The greatest length that there is room for and that was reached.
    deepest: usize,
}

impl<G: GameState, D> Stack<G, D> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { frames: Vec::new(), deepest: 0 }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.frames.len()
    }

    #[inline]
    pub(crate) fn deepest(&self) -> usize {
        self.deepest
    }

    pub(crate) fn frames(&mut self) -> &mut [Frame<G, D>] {
        &mut self.frames
    }

    /// Whether [`deepen`](Self::deepen) must come before the next push.
    #[inline]
    pub(crate) fn is_at_deepest(&self) -> bool {
        self.frames.len() == self.deepest
    }

    #[inline]
    pub(crate) fn deepen(&mut self, memory: &Memory) -> Result<(), Limit> {
        memory.make_room(&mut self.frames)?;
        self.deepest += 1;
        Ok(())
    }

    /// Records a move that was just applied.
    #[inline(always)]
    pub(crate) fn push(&mut self, mv: G::Move, undo: G::Undo, data: D) {
        // `deepen` has made room. Saying so lets the compiler build the frame in place.
        assert!(self.frames.len() != self.frames.capacity());
        self.frames.push(Frame { mv, undo, data, copied: 0 });
    }

    /// Applies a move and records it.
    #[inline]
    pub(crate) fn play(
        &mut self,
        game: &mut G,
        mv: G::Move,
        data: D,
        memory: &Memory,
    ) -> Result<(), Limit> {
        if self.is_at_deepest() {
            self.deepen(memory)?;
        }
        let undo = game.apply(mv);
        self.push(mv, undo, data);
        Ok(())
    }

    /// Takes back the last move.
    #[inline(always)]
    pub(crate) fn take_back(&mut self, game: &mut G) -> Option<(G::Move, D)> {
        let Frame { mv, undo, data, .. } = self.frames.pop()?;
        game.undo(mv, undo);
        Some((mv, data))
    }

    /// Takes back moves until `len` are left.
    #[inline]
    pub(crate) fn unwind(&mut self, game: &mut G, len: usize) {
        while self.len() > len {
            self.take_back(game);
        }
    }

    pub(crate) fn free(self, memory: &Memory) {
        memory.free(self.frames);
    }
}

/// The way to the current position: moves made before the stack began, the stack, and one more.
pub(crate) struct Path<'a, G: GameState, D> {
    pub(crate) prefix: &'a [G::Move],
    pub(crate) stack: &'a mut Stack<G, D>,
    pub(crate) last: Option<G::Move>,
}

/// A copy of a path, and what it gains.
pub(crate) struct Line<M> {
    pub(crate) gain: i64,
    pub(crate) moves: Vec<M>,
    bit: u8,
}

impl<M: Copy> Line<M> {
    /// Lines that copy from the same stack need different `id`s, below 8.
    #[inline]
    pub(crate) fn new(id: u8) -> Self {
        Self { gain: super::gain::NO_PLAY, moves: Vec::new(), bit: 1 << id }
    }

    /// Copies only the moves that changed since the last copy, so that a search whose every move
    /// improves the best stays linear.
    #[inline(always)]
    #[allow(clippy::needless_pass_by_value, reason = "taking it apart keeps it out of memory")]
    pub(crate) fn record<G: GameState<Move = M>, D>(&mut self, gain: i64, path: Path<G, D>) {
        self.gain = gain;
        self.copy(path.prefix, path.stack.frames(), path.last);
    }

    #[cold]
    fn copy<G: GameState<Move = M>, D>(
        &mut self,
        prefix: &[M],
        frames: &mut [Frame<G, D>],
        last: Option<M>,
    ) {
        let kept =
            frames.iter().rposition(|frame| frame.copied & self.bit != 0).map_or(0, |i| i + 1);
        if kept == 0 {
            self.moves.clear();
            self.moves.extend_from_slice(prefix);
        }
        self.moves.truncate(prefix.len() + kept);
        self.moves.reserve((frames.len() - kept + 1).max(16));
        for frame in &mut frames[kept..] {
            frame.copied |= self.bit;
            self.moves.push(frame.mv);
        }
        self.moves.extend(last);
    }
}
