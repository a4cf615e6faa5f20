//! The backward pass, on a graph of numbered positions.
//!
//! The analysis takes the results in the order of their magnitude, largest first. From the terminal
//! positions of one magnitude it searches backwards, breadth first. A position is solved by the
//! first move that wins for its mover, or by the last of its moves if all of them lose. So a winner
//! gets the largest win and then the quickest, and a loser the smallest loss and then the slowest.
//! A position that is never solved is a draw: neither player can force a result in their favour.

use std::collections::BinaryHeap;

use crate::game::Player;
use crate::run::system::{advise_huge_pages, prefetch, zeroed};
use crate::run::{Charge, ChargedVec, Halt, Limit, Limiter, Memory, SearchFault};

/// The steps of the backward pass between two looks at the clock.
const STEPS_PER_CHECK: usize = 4096;
/// How many positions ahead in its queue the backward pass prefetches the predecessors.
const PREFETCH_DISTANCE: usize = 8;

/// How a position of a [`Tablebase`](crate::Tablebase) ends under perfect play.
///
/// ```
#[doc = include_str!("../../doc_games/nim.txt")]
#[doc = include_str!("../../doc_games/nim_rules.txt")]
/// use gametree::{Retrograde, Search};
///
/// let table = Retrograde::new().solve(&mut Nim { stones: 9, turn: Player::First })?;
/// let ending = table.get(&(8, Player::Second)).unwrap();
/// assert_eq!((ending.value, ending.moves), (1, Some(4)));
/// assert_eq!(ending.value * ending.turn.sign(), -1, "the mover loses");
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias("distance to mate", "dtm", "wdl"))]
pub struct Ending {
    /// The value from the first player's side, with [`turn`](Self::turn) to move.
    pub value: i32,
    /// The moves of both sides to the end of the game, or `None` for a value of 0. Among the moves
    /// that keep the value, the winner takes the quickest and the loser the slowest.
    pub moves: Option<u32>,
    /// Whose move it is. The value for the mover is `value * turn.sign()`.
    ///
    /// [`Retrograde`](crate::Retrograde) also allows a key that leaves out the turn, and describes
    /// the board as the mover sees it. A position then shares its key with the position that has
    /// the colours swapped. The ending describes whichever of the two the search met first, and the
    /// other has the opposite `value`.
    pub turn: Player,
}

impl Ending {
    /// It is an `i64`, because `i32::MIN` has no opposite.
    #[inline]
    pub(crate) fn value_for_mover(self) -> i64 {
        i64::from(self.value) * i64::from(self.turn.sign())
    }
}

/// A move: the number of the position at its other end, and whether it passes the turn.
///
/// The edge holds the change of turn, because both colours may share the key at either end.
#[derive(Clone, Copy)]
pub(super) struct PackedEdge(u32);

impl PackedEdge {
    #[inline(always)]
    pub(super) fn new(position: u32, passes_turn: bool) -> Self {
        Self(position << 1 | u32::from(passes_turn))
    }

    fn position(self) -> usize {
        (self.0 >> 1) as usize
    }

    fn passes_turn(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The positions of a game, by their numbers, and the moves between them.
pub(super) struct MoveGraph {
    /// A position that is not solved has the ending of a draw.
    pub(super) endings: ChargedVec<Ending>,
    /// For each position, the number of its moves that are not known to lose. If it is 0, the
    /// ending is final.
    pub(super) open_moves: ChargedVec<u32>,
    /// Whether every ending is final, the draws too.
    pub(super) is_solved: bool,
    /// The moves of all positions in `expanded`, in the same order.
    edges: ChargedVec<PackedEdge>,
    expanded: ChargedVec<u32>,
    /// The terminal positions that are not drawn: the magnitude of the result, and the number.
    terminals: BinaryHeap<(u32, u32)>,
    terminals_charge: Charge,
}

/// The edges that lead to each position, in compressed sparse rows.
struct Predecessors {
    /// Position `n` has the edges from `offsets[n]` up to `offsets[n + 1]`.
    offsets: Vec<u32>,
    edges: Vec<u32>,
    _charge: Charge,
}

impl MoveGraph {
    pub(super) fn new(memory: &Memory) -> Self {
        Self {
            endings: ChargedVec::new(memory),
            open_moves: ChargedVec::new(memory),
            is_solved: false,
            edges: ChargedVec::new(memory),
            expanded: ChargedVec::new(memory),
            terminals: BinaryHeap::new(),
            terminals_charge: Charge::new(memory),
        }
    }

    /// Adds the position with the next number.
    pub(super) fn add_position(&mut self, turn: Player) -> Result<(), Limit> {
        self.endings.push(Ending { value: 0, moves: None, turn })?;
        self.open_moves.push(u32::MAX)
    }

    /// Adds a move of the position that [`close_position`](Self::close_position) names next.
    #[inline(always)]
    pub(super) fn add_edge(&mut self, edge: PackedEdge) -> Result<(), Limit> {
        self.edges.push(edge)
    }

    /// Gives the last `move_count` edges to a position.
    pub(super) fn close_position(&mut self, position: u32, move_count: u32) -> Result<(), Halt> {
        if move_count == 0 {
            return Err(SearchFault::Stuck.into());
        }
        self.open_moves[position as usize] = move_count;
        Ok(self.expanded.push(position)?)
    }

    /// Makes a position terminal.
    pub(super) fn set_result(&mut self, position: u32, result: i32) -> Result<(), Limit> {
        let ending = &mut self.endings[position as usize];
        (ending.value, ending.moves) = (result, (result != 0).then_some(0));
        self.open_moves[position as usize] = 0;
        if result != 0 {
            let (heap, size) = (&mut self.terminals, size_of::<(u32, u32)>());
            if heap.len() == heap.capacity() {
                self.terminals_charge.grow_list(size, heap.len(), heap.len() + 1, &mut |room| {
                    heap.try_reserve_exact(room - heap.len())
                })?;
            }
            heap.push((result.unsigned_abs(), position));
        }
        Ok(())
    }

    /// Makes every ending final. The graph must hold all moves of all its positions.
    pub(super) fn solve(&mut self, limiter: &mut Limiter) -> Result<(), Halt> {
        let mut watch = Watch { limiter, steps_left: STEPS_PER_CHECK };
        let predecessors = self.transpose(&mut watch)?;
        let mut queue = ChargedVec::new(self.endings.memory());
        while let Some((magnitude, terminal)) = self.terminals.pop() {
            watch.step()?;
            queue.push(terminal)?;
            if self.terminals.peek().is_none_or(|&(next, _)| next < magnitude) {
                self.propagate(&mut queue, &predecessors, &mut watch)?;
                queue.clear();
            }
        }
        self.is_solved = true;
        Ok(())
    }

    /// Reverses the edges by a counting sort, and frees the forward edges.
    fn transpose(&mut self, watch: &mut Watch) -> Result<Predecessors, Limit> {
        let (forward, expanded) = (self.edges.take(), self.expanded.take());
        let mut charge = Charge::new(forward.memory());
        let mut zeros = |len: usize| {
            charge.allocate(len * size_of::<u32>(), || zeroed(len).inspect(advise_huge_pages))
        };
        let mut offsets: Vec<u32> = zeros(self.endings.len() + 1)?;
        let mut edges = zeros(forward.len())?;
        for edge in forward.iter() {
            watch.step()?;
            offsets[edge.position()] += 1;
        }
        let mut total = 0;
        for offset in &mut offsets {
            total += *offset;
            *offset = total;
        }
        // Each row fills from its end, which leaves its offset at its start.
        let mut forward = forward.iter();
        for &parent in expanded.iter() {
            for edge in forward.by_ref().take(self.open_moves[parent as usize] as usize) {
                watch.step()?;
                let offset = &mut offsets[edge.position()];
                *offset -= 1;
                edges[*offset as usize] = PackedEdge::new(parent, edge.passes_turn()).0;
            }
        }
        Ok(Predecessors { offsets, edges, _charge: charge })
    }

    /// Solves every position whose value has the magnitude of the terminal positions in `queue`.
    fn propagate(
        &mut self,
        queue: &mut ChargedVec<u32>,
        Predecessors { offsets, edges, .. }: &Predecessors,
        watch: &mut Watch,
    ) -> Result<(), Halt> {
        let mut done = 0;
        while let Some(child) = queue.get(done).map(|&child| child as usize) {
            done += 1;
            if let Some(&later) = queue.get(done + PREFETCH_DISTANCE) {
                let row = edges.as_ptr().wrapping_add(offsets[later as usize] as usize);
                prefetch::<_, 2>(row.cast::<[u32; 32]>());
                prefetch::<_, 1>(&raw const self.endings[later as usize]);
            }
            let solved = self.endings[child];
            let child_value = solved.value_for_mover();
            for &edge in &edges[offsets[child] as usize..offsets[child + 1] as usize] {
                watch.step()?;
                let parent = PackedEdge(edge).position();
                let open_moves = &mut self.open_moves[parent];
                if *open_moves == 0 {
                    continue;
                }
                let value = if PackedEdge(edge).passes_turn() { -child_value } else { child_value };
                *open_moves = if value > 0 { 0 } else { *open_moves - 1 };
                if *open_moves == 0 {
                    let ending = &mut self.endings[parent];
                    let value = i32::try_from(value * i64::from(ending.turn.sign()));
                    ending.value = value.or(Err(SearchFault::Overflow))?;
                    ending.moves = solved.moves.map(|moves| moves + 1);
                    queue.push(parent as u32)?;
                }
            }
        }
        Ok(())
    }
}

/// Keeps the time limit and reports progress during the backward pass, which counts no nodes.
struct Watch<'a> {
    limiter: &'a mut Limiter,
    steps_left: usize,
}

impl Watch<'_> {
    #[inline(always)]
    fn step(&mut self) -> Result<(), Limit> {
        self.steps_left -= 1;
        if self.steps_left > 0 {
            return Ok(());
        }
        self.steps_left = STEPS_PER_CHECK;
        self.limiter.report_while_idle();
        self.limiter.check_limits()
    }
}
