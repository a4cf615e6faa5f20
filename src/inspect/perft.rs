//! Counting lines, to test a game's moves against published figures.

use crate::game::GameState;
use crate::run::{Halt, Limiter, Limits, Memory};
use crate::walk::{PlainDfs, Visitor};

/// The number of lines of exactly `depth` moves. A line that ends sooner is not counted, so a game
/// that is over must list no moves. Outcomes are no moves, so a line ends at chance.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// assert_eq!(gametree::perft(&mut Stairs { left: 5 }, 3), 7);
/// ```
#[doc(alias = "move path enumeration")]
pub fn perft<G: GameState>(game: &mut G, depth: usize) -> u64 {
    let memory = Memory::new(Some(usize::MAX));
    match perft_within(game, depth, &mut Limiter::new(&Limits::new()), &memory) {
        (lines, Ok(())) => lines,
        // With no limit, only the system can refuse memory. Returning the partial count would be a
        // wrong answer.
        (_, Err(_)) => std::alloc::handle_alloc_error(std::alloc::Layout::new::<G::Undo>()),
    }
}

/// Returns the count so far, and how the walk ended.
pub(crate) fn perft_within<G: GameState>(
    game: &mut G,
    depth: usize,
    limiter: &mut Limiter,
    memory: &Memory,
) -> (u64, Result<(), Halt>) {
    let mut dfs =
        PlainDfs::<G, _>::new(LineCounter { depth, lines: 0 }, (), limiter.duplicate(), memory);
    let ending = dfs.walk(game);

    *limiter = dfs.limiter;
    (dfs.search.lines, ending)
}

/// Applies the last move of each line too (no bulk counting), so that the move is tested.
struct LineCounter {
    depth: usize,
    lines: u64,
}

impl<G: GameState> Visitor<G> for LineCounter {
    type Node = ();

    fn root(&self) {}

    #[inline(always)]
    fn child(&self, _: &G, (): (), _: G::Move) -> Result<(), Halt> {
        Ok(())
    }

    #[inline(always)]
    fn enter(&mut self, _: &G, (): (), depth: usize) -> Result<bool, Halt> {
        self.lines += u64::from(depth == self.depth);
        Ok(depth < self.depth)
    }
}
