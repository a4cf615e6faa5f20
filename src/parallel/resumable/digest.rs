//! The hashes by which a checkpoint recognizes its game. They are part of the file format.

use std::fmt;
use std::io::{self, Write};

use xxhash_rust::xxh64::Xxh64;

use crate::game::{Aim, Puzzle, Widen};
use crate::run::{Limit, Memory};
use crate::walk::UndoStack;

/// A digest covers this many moves of a position, because a game's iterator may be endless.
pub(super) const DIGESTED_MOVES: usize = 64;
/// The number of lines that [`rules_digest`] samples.
const SAMPLED_LINES: usize = 4;
/// The length of a sampled line. It is short, because it ignores the bound.
const SAMPLED_DEPTH: usize = 16;

/// An XXH64 hash of text, which is the same on every system.
pub(crate) struct Digest(Xxh64);

impl Digest {
    pub(super) fn new() -> Self {
        Self(Xxh64::new(0))
    }

    pub(crate) fn of(bytes: &[u8]) -> String {
        let mut digest = Self::new();
        digest.0.update(bytes);
        digest.to_string()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn of_item(item: impl fmt::Debug) -> u64 {
        let mut digest = Self::new();
        digest.add(item);
        digest.0.digest()
    }

    /// Adds the `Debug` text of `item`.
    pub(super) fn add(&mut self, item: impl fmt::Debug) {
        // Writing to a hash cannot fail.
        let _ = write!(self, "{item:?};");
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0.digest())
    }
}

/// A digest of the moves and scores along a few lines. It tells most puzzles and instances apart.
pub(super) fn rules_digest<G: Puzzle>(game: &mut G) -> Result<String, Limit> {
    let (mut stack, mut digest) = (UndoStack::new(&Memory::new(None)), Digest::new());
    digest.add(G::AIM == Aim::Maximize);
    for _ in 0..SAMPLED_LINES {
        let mut played = Ok(());
        while stack.len() < SAMPLED_DEPTH && played.is_ok() {
            digest.add(game.end_score().map(Widen::to_wide));
            let moves: Vec<_> = game.moves().into_iter().take(DIGESTED_MOVES).collect();
            for &mv in &moves {
                digest.add((mv, game.move_score(mv).to_wide()));
            }
            // The digest so far serves as the random number that picks a move.
            let Some(index) = digest.0.digest().checked_rem(moves.len() as u64) else { break };
            played = stack.play(game, moves[index as usize], ());
        }
        stack.unwind(game, 0);
        played?;
    }
    Ok(digest.to_string())
}
