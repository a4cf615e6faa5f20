//! Tasks and lines without the game's types, as a file or another process gets them.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

use crate::game::{Aim, GameState, Puzzle, Widen};
use crate::parallel::task::Task;
use crate::run::{Halt, Memory, SearchFault};
use crate::walk::{Branch, UndoStack};

/// A digest covers a position's moves up to this many past those that are named.
const WITNESSES: usize = 64;
/// The lines that `rules_digest` follows, and their length. They are short, as they heed no bound.
const PROBES: (usize, usize) = (4, 16);

/// A hash that is the same on any system and in any release.
pub(crate) struct Digest(Xxh64);

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> String {
        Self::of_all(bytes).to_string()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn of_item(item: impl fmt::Debug) -> u64 {
        let mut digest = Self::of_all(&[]);
        digest.add(item);
        digest.0.digest()
    }

    fn of_all(bytes: &[u8]) -> Self {
        let mut hasher = Xxh64::new(0);
        hasher.update(bytes);
        Self(hasher)
    }

    fn add(&mut self, item: impl fmt::Debug) {
        let _ = write!(self, "{item:?};");
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0.digest())
    }
}

/// A task that names its moves by their index. Places sort in the order of a depth-first search.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    /// For each move: its index, and that of the next to try in its position, if any.
    line: Vec<(usize, Option<usize>)>,
    /// A digest of the moves of each position on the line, in their order.
    order: String,
}

/// Names the move to make in a position, given the depth.
type NextMove<'a, G> = &'a mut dyn FnMut(&G, usize) -> Option<(usize, Option<usize>)>;

/// Follows a line of `length` moves, and restores the game.
fn trace<G: GameState>(
    game: &mut G,
    length: usize,
    step: NextMove<G>,
) -> Result<(Task<G::Move>, Place), Halt> {
    let mut stack = UndoStack::new(&Memory::new(None));
    let (mut task, mut line, mut order) = (Vec::new(), Vec::new(), Digest::of_all(&[]));
    let traced = (0..length).try_for_each(|depth| {
        let (index, next) = step(game, depth)
            .filter(|&(index, next)| next.is_none_or(|next| next > index))
            .ok_or(Halt::Fault(SearchFault::MoveOrder))?;
        let mut named = None;
        for (at, mv) in game
            .moves()
            .into_iter()
            .enumerate()
            .take(next.unwrap_or(index).saturating_add(WITNESSES))
        {
            order.add(mv);
            named = named.or((at == index).then_some(mv));
        }
        let mv = named.ok_or(Halt::Fault(SearchFault::MoveOrder))?;
        task.push(Branch { mv, index, next });
        line.push((index, next));
        Ok::<_, Halt>(stack.play(game, mv, ())?)
    });
    stack.unwind(game, 0);
    traced.map(|()| (task, Place { line, order: order.to_string() }))
}

impl Place {
    pub(super) fn root() -> Self {
        Self { line: Vec::new(), order: Digest::of(&[]) }
    }

    /// The least depth at which it may have a move left to try.
    pub(super) fn floor(&self) -> usize {
        self.line.iter().position(|step| step.1.is_some()).unwrap_or(usize::MAX)
    }

    pub(super) fn of<G: GameState>(game: &mut G, task: &[Branch<G::Move>]) -> Result<Self, Halt> {
        let (again, place) =
            trace(game, task.len(), &mut |_, depth| Some((task[depth].index, task[depth].next)))?;
        let is_same = again.iter().zip(task).all(|(again, before)| again.mv == before.mv);
        if is_same { Ok(place) } else { Err(Halt::Fault(SearchFault::MoveOrder)) }
    }

    pub(crate) fn of_line<G: GameState>(game: &mut G, moves: &[G::Move]) -> Result<Self, Halt> {
        let step: NextMove<G> = &mut |game, depth| {
            Some((game.moves().into_iter().position(|mv| mv == moves[depth])?, None))
        };
        Ok(trace(game, moves.len(), step)?.1)
    }

    pub(crate) fn task<G: GameState>(&self, game: &mut G) -> Result<Task<G::Move>, Halt> {
        let (task, again) = trace(game, self.line.len(), &mut |_, depth| Some(self.line[depth]))?;
        if again == *self { Ok(task) } else { Err(Halt::Fault(SearchFault::MoveOrder)) }
    }
}

/// A digest of the moves and scores along a few lines. It tells most puzzles and instances apart.
pub(super) fn rules_digest<G: Puzzle>(game: &mut G) -> Result<String, Halt> {
    let (mut stack, mut digest) = (UndoStack::new(&Memory::new(None)), Digest::of_all(&[]));
    digest.add(G::AIM == Aim::Maximize);
    for _ in 0..PROBES.0 {
        let mut played = Ok(());
        while stack.len() < PROBES.1 && played.is_ok() {
            digest.add(game.end_score().map(Widen::to_wide));
            let moves: Vec<_> = game.moves().into_iter().take(WITNESSES).collect();
            for &mv in &moves {
                digest.add((mv, game.move_score(mv).to_wide()));
            }
            let Some(drawn) = digest.0.digest().checked_rem(moves.len() as u64) else { break };
            played = stack.play(game, moves[drawn as usize], ());
        }
        stack.unwind(game, 0);
        played?;
    }
    Ok(digest.to_string())
}
